//! Who plays, for each way of asking.

use scn_playtest::Lineup;
use scn_testing::compile;

const RULES: &str = r#"
scenario "Three"
seat North
side Red played by North
side Blue
side Wolves unplayed
turn { wait }
phase wait { nothing }
victory { ending "Dusk" after 1 turns drawn }
doctrine Bold for Red {}
"#;

#[test]
fn a_playing_side_with_no_doctrine_learns_unless_it_is_told_otherwise() {
    let rules = compile(RULES);
    let cases = [
        ("", "Blue"),
        ("doctrine", "Blue"),
        ("Blue=doctrine", "Blue"),
        ("search", "Blue"),
        ("Blue=search Red=search", "Blue"),
        ("random", ""),
        ("random doctrine", ""),
        ("random Blue=search", ""),
        ("learned", "North Red Blue"),
        ("Red=learned", "North Red Blue"),
        ("Red=learned Blue=random", "Red"),
        ("Red=learned Red=search Blue=random", "Red"),
    ];
    for (requests, learners) in cases {
        let words: Vec<&str> = requests.split_whitespace().collect();
        let lineup = Lineup::new(rules.clone(), &words).unwrap();
        let names: Vec<&str> =
            lineup.untaught().map(|side| rules.program.side_name(side)).collect();
        assert_eq!(names.join(" "), learners, "{requests}");
    }
    let refusal = Lineup::new(rules, &["Wolves=learned"]).unwrap_err();
    assert!(refusal.message.contains("does not play to win"));
}
