//! What the design checks find. What a case in `cases/` lacks to be a scenario is added after it.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use scn_diagnostic::render_all;
use scn_ir::{OptionId, Program, Type};
use scn_testing::cases::{Case, cases_in, verified};
use scn_testing::scenario;

/// The option and value of a setting such as `weather=dry`.
fn fixed(program: &Program, setting: &str) -> (OptionId, i64) {
    let (name, value) = setting.split_once('=').unwrap();
    let option = program.options.iter().position(|it| program.name(it.rule) == name).unwrap();
    let Type::Enum(ty) = program.options[option].ty else { panic!("{name} has no named values") };
    (OptionId::new(option), program[ty].variants.iter().position(|it| it == value).unwrap() as i64)
}

fn findings(case: &Case) -> String {
    let flag = |flag: &str| case.command.as_ref()?.split_once(flag)?.1.split_whitespace().next();
    let compiled = case.compile();
    let fixed =
        Vec::from_iter(flag("--set").map(|it| fixed(compiled.program.as_ref().unwrap(), it)));
    let games = flag("--play").map_or(0, |games| games.parse().unwrap());
    let found = scn_check::check_with(
        &compiled,
        scn_check::Request { fixed: &fixed, games, teacher: None },
    );
    render_all(&[compiled.diagnostics, found].concat(), &compiled.sources, false)
}

#[test]
fn each_case_draws_its_own_messages_and_no_others() {
    let cases: Vec<Case> = cases_in("crates/check/tests").into_iter().map(Case::framed).collect();
    for (topic, shown) in verified(&cases, findings) {
        insta::assert_snapshot!(topic, shown, topic);
    }
}

/// The checks see through the packs, procedures and switches of a real scenario.
#[test]
fn holes_that_are_cut_in_the_bundled_scenarios_are_found() {
    let cuts = [
        ("thief", "d6 <= units", "d6 <= 0", "never-succeeds"),
        ("thief", "vanishing, production, ", "vanishing, ", "unreachable-phase"),
        ("thief", "came_out = true", "nothing", "never-set"),
        ("pike-block", "won by Defenders", "won by Attackers", "cannot-win"),
        ("brain-harvest", "(share - price_of_master(c)) /", "share /", "over-budget"),
        ("expedition", "Column.budget >= Trackers.price", "Column.budget >= 0", "over-budget"),
        ("palantir", "\nturn {", "\nsetup { say \"{stones_taken}\" }\nturn {", "secret-said"),
    ];
    for (name, from, to, code) in cuts {
        let mut sources = scenario(name).program.sources.clone();
        let source = sources.iter_mut().find(|source| source.text.contains(from)).expect(from);
        source.text = source.text.replace(from, to);
        let entry = Some(sources[0].name.as_str());
        let request = scn_compile::Request { entry, ..Default::default() };
        let found = scn_check::check(&scn_compile::compile(request, &sources));
        assert!(found.iter().any(|it| it.code.name() == code), "{name}, {from}: {found:#?}");
    }
}
