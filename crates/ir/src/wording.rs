//! What an author writes for players, and how its values are filled in for one reader.

use scn_diagnostic::join_and;
use serde::{Deserialize, Serialize};

use crate::*;

/// A doc comment or a brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub about: Worded,
    /// The secret that it is written in.
    pub secret: Option<SecretId>,
    /// Above a kind: it, and the fields whose starting values are the first locals.
    pub own_fields: Option<(KindId, Vec<FieldId>)>,
    pub passages: Vec<Passage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Worded {
    Story,
    /// By its position among the briefs.
    Brief(usize),
    Rule(RuleId),
}

/// A paragraph, or an item of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// An empty line stands before it.
    pub is_set_off: bool,
    /// It is there only if all of these hold.
    pub when: Vec<Expr>,
    pub phrases: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    Words(String),
    Value(Expr),
    Either {
        condition: Expr,
        yes: Vec<Phrase>,
        no: Vec<Phrase>,
    },
    /// Some words for each item of a list.
    Each {
        binder: LocalId,
        list: Expr,
        phrases: Vec<Phrase>,
    },
}

/// A chapter of the rulebook that the author has made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub rule: RuleId,
    /// A constant.
    pub when: Option<Expr>,
}

impl Program {
    /// Gives the story, the briefs and the rules the words that have been filled in for them.
    pub fn set_words(&mut self, words: Vec<(Worded, String)>) {
        self.story.clear();
        self.briefs.iter_mut().for_each(|brief| brief.text.clear());
        self.rules.iter_mut().for_each(|rule| rule.doc.clear());
        for (about, words) in words.into_iter().filter(|(_, words)| !words.is_empty()) {
            let text = match about {
                Worded::Story => Some(&mut self.story),
                Worded::Brief(index) => self.briefs.get_mut(index).map(|brief| &mut brief.text),
                Worded::Rule(rule) => Some(&mut self.rules[rule.index()].doc),
            };
            let Some(text) = text else { continue };
            *text = if text.is_empty() { words } else { format!("{text}\n\n{words}") };
        }
    }
}

impl Wording {
    pub fn filled_in(&self, settler: &Settler<'_>) -> String {
        let own =
            self.own_fields.iter().flat_map(|(kind, fields)| fields.iter().map(|it| (*kind, *it)));
        let start = |(index, (kind, field))| Some((LocalId(index), settler.start(kind, field)?));
        let locals = (0..).zip(own).filter_map(start).collect();
        let holds = |when: &Expr| settler.settle(when, &locals).is_some_and(|it| it.items() != [0]);
        let (mut text, mut is_set_off) = (String::new(), false);
        for passage in &self.passages {
            is_set_off |= passage.is_set_off;
            let mut words = in_words(&passage.phrases, settler, &locals);
            if passage.phrases.len() > 1 {
                words = words.split_whitespace().collect::<Vec<_>>().join(" ");
            }
            if passage.when.iter().all(holds) && !matches!(&*words, "" | "-") {
                text += if is_set_off { "\n\n" } else { "\n" };
                text += &words;
                is_set_off = false;
            }
        }
        text.trim_start_matches('\n').to_owned()
    }
}

fn in_words(phrases: &[Phrase], settler: &Settler<'_>, locals: &SettledLocals) -> String {
    let phrase = |phrase: &Phrase| {
        Some(match phrase {
            Phrase::Words(words) => words.clone(),
            Phrase::Value(value) => {
                settler.program().settled_in_words(&value.ty, &settler.settle(value, locals)?)
            }
            Phrase::Either { condition, yes, no } => {
                let holds = settler.settle(condition, locals)?.items() != [0];
                in_words(if holds { yes } else { no }, settler, locals)
            }
            Phrase::Each { binder, list, phrases } => {
                let one = |&item: &i64| {
                    let locals = [&locals[..], &[(*binder, Settled::One(item))]].concat();
                    in_words(phrases, settler, &locals)
                };
                join_and(settler.settle(list, locals)?.items().iter().map(one))
            }
        })
    };
    // A field that is secret from the reader has no local.
    let unknown = || "a secret".to_owned();
    phrases.iter().map(|it| phrase(it).unwrap_or_else(unknown)).collect()
}
