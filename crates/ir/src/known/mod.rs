//! The program as one reader knows it.
//!
//! Whatever speaks to a reader is handed a [`KnownProgram`]. It is a copy from which all that the
//! reader may not know has been removed, so no mistake in a rulebook or a handout can show it.

mod clearance;
mod code;
mod declarations;
mod text;

use std::ops::Deref;

pub use self::clearance::{Clearance, Vocabulary};
use crate::{Program, RuleId};

/// Only [`Program::known_to`] makes one, and it holds nothing of the program that it came from.
///
/// Ids mean what they do in that program. A declaration that the reader does not know keeps its
/// place, with no name, words, values or code.
#[derive(Debug)]
pub struct KnownProgram {
    program: Program,
    options: Vec<i64>,
    clearance: Clearance,
    /// By rule.
    is_known: Vec<bool>,
}

impl Program {
    /// What a reader with this clearance may know of the program, under these options.
    pub fn known_to(&self, clearance: Clearance, options: &[i64]) -> KnownProgram {
        let (mut program, mut options) = (self.clone(), options.to_vec());
        let mut is_known = clearance.known_rules(self);
        if clearance.is_referee {
            declarations::fill_in_words(&mut program, &options, &clearance, None);
        } else {
            let mut censor = code::Censor::new(self, &options, &clearance, &is_known);
            censor.program(&mut program);
            declarations::censor_values(&mut program, &censor);
            declarations::fill_in_words(
                &mut program,
                &options,
                &clearance,
                Some(censor.vocabulary),
            );
            text::keep_what_is_used(&mut program, &censor);
            censor.unreached_rules(&program).iter().for_each(|rule| is_known[rule.index()] = false);
            declarations::blank_unknown(&mut program, &mut options, &clearance, &is_known);
        }
        KnownProgram { program, options, clearance, is_known }
    }
}

impl Deref for KnownProgram {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl KnownProgram {
    pub fn clearance(&self) -> &Clearance {
        &self.clearance
    }

    /// By option: its value, or a blank if the reader does not know the option.
    pub fn option_values(&self) -> &[i64] {
        &self.options
    }

    pub fn knows(&self, rule: RuleId) -> bool {
        self.is_known[rule.index()]
    }

    /// Tells which code names only things that the reader knows.
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary::new(&self.program, &self.clearance, &self.is_known)
    }
}
