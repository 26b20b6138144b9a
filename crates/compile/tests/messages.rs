//! The compiler's messages, each beside the source in `cases/` that draws it.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use scn_diagnostic::render_all;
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
