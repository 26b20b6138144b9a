//! The compiler's messages, each beside the source in `cases/` that draws it.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use scn_compile::Request;
use scn_diagnostic::{Source, render_all};
use scn_ir::Edition;
use scn_testing::cases::{Case, cases_in, verified};

fn messages(case: &Case) -> String {
    let compiled = case.compile();
    render_all(&compiled.diagnostics, &compiled.sources, false)
}

#[test]
fn each_case_reports_its_own_mistakes_and_no_others() {
    for (topic, shown) in verified(&cases_in("crates/compile/tests"), messages) {
        insta::assert_snapshot!(topic, shown, topic);
    }
}

/// The first release accepted every case in `meanings.cases`.
#[test]
fn sources_that_the_first_release_stored_are_spared_the_later_refusals() {
    let mut cases = cases_in("crates/compile/tests");
    cases.retain(|case| case.topic == "meanings");
    assert!(!cases.is_empty());
    for case in cases {
        let request =
            Request { entry: Some("case.scn"), edition: Edition::FIRST, ..Request::default() };
        let compiled =
            scn_compile::compile(request, &vec![Source::new("case.scn", &case.files[0].1)]);
        assert_eq!(compiled.diagnostics, [], "{}", case.text);
    }
}
