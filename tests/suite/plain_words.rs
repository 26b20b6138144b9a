//! Nothing that a player of a bundled scenario reads has source code, a file name or an inner name.

use std::collections::BTreeSet;
use std::sync::Arc;

use scn_engine::{Choice, Rules, Stream};
use scn_ir::Clearance;
use scn_rulebook::{Book, Survey, wordless};
use scn_umpire::{Seating, Umpire, Who};
use serde_json::{Value, json};

use crate::support::*;

/// The keys whose strings are for people. Others, such as `name` and `kind`, are for programs.
const READ: [&str; 21] = [
    "title",
    "story",
    "briefs",
    "doc",
    "words",
    "note",
    "headings",
    "rows",
    "secret",
    "text",
    "prompt",
    "label",
    "reason",
    "phase",
    "ending",
    "meaning",
    "states",
    "secrets",
    "irreversible",
    "description",
    "value",
];

/// How many decisions of each scenario are looked at closely.
const DECISIONS: usize = 40;

/// The first word of a text that only a programmer would write.
fn inner_name(text: &str) -> Option<&str> {
    let is_inner = |word: &&str| {
        let letters: Vec<char> = word.chars().collect();
        let is_joined = |pair: &[char]| pair[0].is_lowercase() && pair[1].is_uppercase();
        // A call has a bracket straight after its name.
        let is_call = |pair: &[char]| pair[0].is_alphabetic() && pair[1] == '(';
        letters.windows(2).any(|pair| is_joined(pair) || is_call(pair))
            || ["_", "`", ".scn", "{", "}", "==", "!=", "<=", ">="]
                .iter()
                .any(|it| word.contains(it))
    };
    text.split_whitespace().find(is_inner)
}

#[derive(Default)]
struct Findings(BTreeSet<String>);

impl Findings {
    fn text(&mut self, place: &str, text: &str) {
        let found = inner_name(text).filter(|word| !self.0.iter().any(|it| it.contains(word)));
        self.0.extend(found.map(|word| format!("{place}: {word}, in \"{text}\"")));
    }

    fn json(&mut self, place: &str, value: &Value, is_read: bool) {
        match value {
            Value::String(text) if is_read => self.text(place, text),
            Value::Array(items) => items.iter().for_each(|item| self.json(place, item, is_read)),
            Value::Object(fields) => {
                // These hold the scenario's values by name.
                let is_raw = |key: &str| matches!(key, "fields" | "variables" | "choice" | "rules");
                for (key, value) in fields.iter().filter(|(key, _)| !is_raw(key)) {
                    // A `card` is what a unit's card says, or else the name of a playing card.
                    let is_card = key == "card" && value.is_array();
                    self.json(place, value, is_card || READ.contains(&key.as_str()));
                }
            }
            _ => {}
        }
    }

    #[track_caller]
    fn assert_none(self) {
        assert!(self.0.is_empty(), "{}", Vec::from_iter(self.0).join("\n"));
    }
}

#[test]
fn the_search_knows_each_sort_of_inner_name() {
    for text in ["On removed (loads.scn:77)", "a legal `spot`", "LukkaHero", "held_on", "min(a, b)"]
    {
        assert!(inner_name(text).is_some(), "{text}");
    }
    assert_eq!(inner_name("Attack (Lukka hero #3) at C4: 2d6 rolls 3, 4 = 7"), None);
}

#[test]
fn every_rulebook_is_in_plain_words_and_lacks_none() {
    let mut findings = Findings::default();
    for (name, rules) in scenarios() {
        // Between them these two have nearly every rule.
        let switches = rules.program.options.iter().zip(&rules.options);
        let flipped = switches
            .map(|(it, &value)| if it.ty == scn_ir::Type::Bool { 1 - value } else { value });
        let flipped = Rules::for_brief_use(rules.program.clone(), flipped.collect()).ok();
        for rules in
            [rules.clone()].into_iter().chain(flipped.filter(|it| it.options != rules.options))
        {
            let survey = Survey::of(&rules);
            let program = survey.known_to(Clearance::referee());
            findings.json(name, &json!(Book::of(&survey, &program)), false);
            findings.text(name, &program.story);
            program.briefs.iter().for_each(|brief| findings.text(name, &brief.text));
            let lacking = wordless(&survey).into_iter();
            findings.0.extend(
                lacking.map(|it| format!("{name}: no words for the {} {}", it.what, it.title)),
            );
        }
    }
    findings.assert_none();
}

#[test]
fn every_printed_page_is_in_plain_words() {
    let mut findings = Findings::default();
    for (name, rules) in scenarios() {
        for page in scn_handouts::pages(rules).unwrap() {
            let after_tags = page.html.split('<').filter(|piece| !piece.starts_with("style"));
            for (_, text) in after_tags.filter_map(|piece| piece.split_once('>')) {
                findings.text(&format!("{name}, {}", page.file), text);
            }
        }
    }
    findings.assert_none();
}

#[test]
fn every_log_is_in_plain_words() {
    let mut findings = Findings::default();
    for (name, rules) in scenarios() {
        for lineup in lineups(rules) {
            for entry in played(&lineup, 1).journal().entries() {
                let texts = entry.seen_as.values().chain([&entry.text]);
                texts.for_each(|text| findings.text(name, text));
            }
        }
    }
    findings.assert_none();
}

#[test]
fn every_decision_refusal_and_preview_is_in_plain_words() {
    let mut findings = Findings::default();
    scenarios().for_each(|(name, rules)| look_while_playing(name, rules, &mut findings));
    findings.assert_none();
}

/// Plays at random, and looks closely whenever something is asked or offered for the first time.
fn look_while_playing(name: &str, rules: &Arc<Rules>, findings: &mut Findings) {
    let people = rules.players().collect();
    let seating = Seating { lineup: lineup(rules, "doctrine"), people, real_dice: false };
    let (mut umpire, mut lots) = (Umpire::start(seating, 1).unwrap(), Stream::new(1));
    let mut met = BTreeSet::new();
    for _ in 0..DECISIONS {
        let Some(asked) = umpire.asked_people().next() else { break };
        let scene = umpire.scene(asked);
        findings.json(name, &json!(scene), false);
        let options = &scene.view.decision.as_ref().unwrap().options;
        for offer in options {
            if let Choice::Action(action, picks) = &offer.choice
                && met.insert(action.clone())
            {
                let wrong = Choice::Action(action.clone(), vec![Value::Null; picks.len()]);
                preview(&mut umpire, asked, &offer.choice, name, findings);
                preview(&mut umpire, asked, &wrong, name, findings);
            }
        }
        umpire.choose(asked, &options[lots.below(options.len())].choice).unwrap();
    }
}

fn preview(umpire: &mut Umpire, who: Who, choice: &Choice, name: &str, findings: &mut Findings) {
    match umpire.preview(who, choice) {
        Ok(preview) => {
            findings.json(name, &json!(preview), false);
            preview.roll.iter().for_each(|roll| findings.text(name, &roll.name));
            preview.shifts.iter().for_each(|shift| findings.text(name, &shift.name));
        }
        Err(refusal) => findings.text(name, &refusal.reason),
    }
}
