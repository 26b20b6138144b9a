//! The terms found so far for one topic.

use scn_ir::{Program, Topic, Type};

use super::occasion::Slot;
use crate::vocabulary::{Reading, Term, readings};

pub struct TermList<'a> {
    program: &'a Program,
    topic: Topic,
    pub terms: Vec<Term>,
}

impl<'a> TermList<'a> {
    pub fn new(program: &'a Program, topic: Topic) -> Self {
        Self { program, topic, terms: Vec::new() }
    }

    /// `amount` is a text, and whether it is a length.
    pub fn push(
        &mut self,
        amount: Option<(String, bool)>,
        when: Option<String>,
        words: String,
        priority: f32,
    ) {
        let (is_length, amount) = (amount.as_ref().is_some_and(|it| it.1), amount.map(|it| it.0));
        self.terms.push(Term {
            topic: self.topic,
            amount,
            is_length,
            when,
            aim: None,
            stride: None,
            words,
            gist: None,
            is_product: false,
            priority,
            hunch: None,
        });
    }

    /// Gives the last term its gist.
    pub fn means(&mut self, liked: String, disliked: String) {
        if let Some(term) = self.terms.last_mut() {
            term.gist = Some([liked, disliked]);
        }
    }

    /// That a pick has the value `name`, which is `said`.
    pub fn one_value(&mut self, slot: &Slot, name: &str, said: &str, priority: f32) {
        self.add(readings::equal(&slot.text, name, &slot.words, said), priority);
        self.means(format!("prefers {said}"), format!("avoids {said}"));
    }

    pub fn add(&mut self, reading: Reading, priority: f32) {
        match reading {
            Reading::Flag { yes, words_yes, .. } => self.push(None, Some(yes), words_yes, priority),
            Reading::Number { value, is_length, words } => {
                self.push(Some((value, is_length)), None, words, priority)
            }
        }
    }

    pub fn value(&mut self, value: &str, ty: &Type, words: &str, priority: f32) {
        for reading in readings::of_value(self.program, value, ty, words) {
            self.add(reading, priority);
        }
    }

    /// Gives the last term its hunch.
    pub fn starts_at(&mut self, hunch: Option<f32>) {
        if let Some(term) = self.terms.last_mut() {
            term.hunch = hunch;
        }
    }
}
