//! Finds which of the fields that hold numbers must tell `none` from 0.
//!
//! Such a field has a flag beside it. Any other keeps `none` simply as 0, and costs nothing more.

use std::collections::{BTreeSet, HashSet};

use scn_ir::{FieldId, Owner, Program, Type};

#[derive(Default)]
pub struct NoneNumbers {
    /// By owner and name: those that an earlier reading has found to need a flag.
    flagged: HashSet<(Owner, String)>,
    /// Those that a rule asks `is none` of.
    pub asked: BTreeSet<FieldId>,
    /// Each field that is set to the value of another, and then that other.
    pub copies: BTreeSet<(FieldId, FieldId)>,
}

/// Whether it is a type that has no `none` among its own values, and can have one in a field.
pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Fraction | Type::Length | Type::Dice)
}

impl NoneNumbers {
    pub fn needs_flag(&self, owner: Owner, name: &str) -> bool {
        self.flagged.contains(&(owner, name.to_owned()))
    }

    /// None if no field needs a flag.
    pub fn for_second_reading(&self, program: &Program) -> Option<Self> {
        let (mut waiting, mut flagged) = (Vec::from_iter(self.asked.clone()), HashSet::new());
        while let Some(field) = waiting.pop() {
            if flagged.insert((program[field].owner, program.name(program[field].rule).to_owned()))
            {
                let sources = self.copies.range((field, FieldId(0))..=(field, FieldId(u32::MAX)));
                waiting.extend(sources.map(|&(_, source)| source));
            }
        }
        (!flagged.is_empty()).then(|| Self { flagged, ..Self::default() })
    }
}
