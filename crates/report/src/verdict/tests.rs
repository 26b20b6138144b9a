use scn_engine::Seed;
use scn_playtest::sim::{SeatTally, Tally};

use super::*;
use crate::study::SideEntry;
use crate::{Invocation, Lesson, RuleEntry, Study};

/// Red wins so many in a hundred of 1,000 games, and Blue the rest.
fn tally(red: u64) -> Tally {
    let seat = |wins: u64| SeatTally { games: 1000, wins: 10 * wins, ..SeatTally::default() };
    Tally {
        games: 1000,
        seats: vec![seat(red), seat(100 - red)],
        fired: vec![1],
        ..Tally::default()
    }
}

fn wins(red: u64) -> Wins {
    Wins::of(&tally(red))
}

fn answer(before: u64, after: u64) -> Answer {
    Answer { player: 1, is_thorough: true, before: wins(before), after: wins(after) }
}

/// Red wins 70%, and every check bears that out.
fn sound(bot: Bot) -> Results {
    let side = |name: &str| SideEntry {
        name: name.to_owned(),
        title: name.to_owned(),
        colour: String::new(),
        bots: Vec::new(),
        bot: Some(bot),
        search: None,
    };
    let lesson = Lesson {
        digest: String::new(),
        budget: 70.0,
        games: 9000,
        levelled_off: true,
        plans: Vec::new(),
        curve: Vec::new(),
    };
    let gold = RuleEntry {
        id: 0,
        name: "Gold".to_owned(),
        class: RuleClass::PointsRow,
        file: String::new(),
        line: 1,
        text: String::new(),
        is_from_pack: false,
    };
    let study = Study {
        title: String::new(),
        sources: String::new(),
        seed: Seed(1),
        games: 1000,
        invocation: Invocation { scenario: "a b.scn".to_owned(), ..Invocation::default() },
        lesson: (bot == Bot::Learned).then_some(lesson),
        options: Vec::new(),
        forbidden: Vec::new(),
        sides: vec![side("Red"), side("Blue")],
        doctrines: Vec::new(),
        endings: Vec::new(),
        measures: Vec::new(),
        grades: Vec::new(),
        rules: vec![gold],
        keeps_score: true,
        maps: Vec::new(),
    };
    let checks = Checks {
        edges: vec![Edge { player: 0, against_random: true, bot: wins(95), random: wins(20) }],
        skill: Some(Skill { random: wins(20), early: wins(66), late: wins(70) }),
        answers: vec![answer(70, 64)],
    };
    Results { study, tally: tally(70), checks: Some(checks) }
}

fn checks(results: &mut Results) -> &mut Checks {
    results.checks.as_mut().unwrap()
}

#[test]
fn a_result_that_every_check_bears_out_is_firm() {
    for bot in [Bot::Learned, Bot::Written] {
        let verdict = sound(bot).verdict();
        assert_eq!(verdict.trust, Trust::Firm);
        assert_eq!(verdict.summary, "It favours Red, with 2.3 wins for each one for Blue.");
    }
}

#[test]
fn each_flaw_lowers_the_trust_and_is_named_first() {
    use Bot::{Learned, Random, Written};
    type Flaw = fn(&mut Results);
    let cases: [(Bot, Flaw, Trust, &str); 15] = [
        (Random, |_| {}, Trust::None, "Moves for Red and Blue were picked at random"),
        (Learned, |it| it.tally.errors = 1000, Trust::None, "No game was played"),
        (Learned, |it| it.tally.errors = 1, Trust::Tentative, "1 game stopped"),
        (Learned, |it| it.checks = None, Trust::Tentative, "not checked"),
        (Learned, |it| it.tally.fired[0] = 0, Trust::Tentative, "never brought about \"Gold\""),
        (Learned, |it| checks(it).edges[0].bot = wins(22), Trust::Tentative, "22% for Red against"),
        (
            Learned,
            |it| it.study.lesson.as_mut().unwrap().levelled_off = false,
            Trust::Tentative,
            "try `--budget 210`",
        ),
        (
            Learned,
            |it| checks(it).skill.as_mut().unwrap().early = wins(50),
            Trust::Tentative,
            "moves with skill",
        ),
        (Learned, |it| checks(it).answers[0] = answer(70, 50), Trust::Tentative, "a weakness"),
        (Learned, |it| checks(it).answers[0] = answer(68, 57), Trust::Tentative, "a weakness"),
        (Learned, |it| checks(it).answers[0] = answer(70, 30), Trust::None, "overturns"),
        (
            Written,
            |it| checks(it).answers[0] = answer(70, 50),
            Trust::None,
            "`scn learn 'a b.scn' --for Blue --against doctrine`",
        ),
        (Written, |it| checks(it).answers[0] = answer(90, 70), Trust::Tentative, "a weakness"),
        (Written, |it| checks(it).answers.clear(), Trust::Tentative, "'a b.scn' --challenge`"),
        (Written, |it| checks(it).answers[0].is_thorough = false, Trust::Tentative, "--challenge"),
    ];
    for (bot, flaw, trust, words) in cases {
        let mut results = sound(bot);
        flaw(&mut results);
        let verdict = results.verdict();
        assert!(verdict.trust == trust && verdict.reasons[0].text.contains(words), "{verdict:?}");
        assert_eq!(verdict.summary.contains("favours"), trust != Trust::None);
    }
}

#[test]
fn a_few_wins_among_many_draws_favour_nobody() {
    let mut results = sound(Bot::Learned);
    (results.tally.seats[0].wins, results.tally.seats[1].wins, results.tally.draws) = (40, 2, 958);
    assert_eq!(results.verdict().summary, "It is nearly always a draw: 96% of the games are.");
}
