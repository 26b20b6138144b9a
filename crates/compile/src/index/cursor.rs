//! Where the checker meets [`CURSOR`], it lists the names that it would have accepted.

use scn_ir::builtins::{self, Form};
use scn_ir::{FieldId, Type};

use super::{CURSOR, Sort, Space};
use crate::checker::Checker;
use crate::expr::properties;
use crate::scope::Global;

impl Checker<'_> {
    fn offer(&mut self, written: &str, choices: impl FnOnce(&mut Self) -> Vec<Option<usize>>) {
        if written != CURSOR || self.recorder.is_none() {
            return;
        }
        let mut seen = std::collections::HashSet::new();
        let choices = choices(self).into_iter().flatten().filter(|it| seen.insert(*it)).collect();
        if let Some(recorder) = &mut self.recorder {
            recorder.index.choices = Some(choices);
        }
    }

    /// `what` and `known` are as in [`Checker::find`].
    pub fn offer_known(&mut self, written: &str, what: &str, known: &[String]) {
        self.offer(written, |this| {
            known.iter().map(|name| this.recorder.as_mut()?.found(what, name)).collect()
        });
    }

    pub fn offer_fields(&mut self, written: &str, fields: &[FieldId], holder: &Type) {
        self.offer(written, |this| {
            let mut choices: Vec<_> =
                fields.iter().map(|&field| this.field_symbol(field)).collect();
            choices.extend(properties(holder, this.is_table).map(|row| this.row_symbol(row)));
            choices
        });
    }

    pub fn offer_types<'n>(&mut self, written: &str, built_in: impl Iterator<Item = &'n String>) {
        self.offer(written, |this| {
            let mut choices =
                this.global_symbols(|g| matches!(g, Global::Kind(_) | Global::Enum(_)));
            choices.extend(built_in.map(|name| this.built_in_symbol(Sort::Type, name)));
            choices
        });
    }

    /// The nearest scope comes first.
    pub fn offer_values(&mut self, written: &str) {
        self.offer(written, |this| {
            let locals = (0..this.body.locals.len()).rev();
            let mut choices: Vec<_> = locals.map(|position| this.local_symbol(position)).collect();
            choices.extend(this.body.memory.iter().map(|&field| this.field_symbol(field)));
            choices.extend(this.global_symbols(|_| true));
            for (name, meanings) in this.variants.clone() {
                choices.extend(meanings.iter().map(|(of, _)| this.value_symbol(*of, &name)));
            }
            for form in [Form::Value, Form::Function] {
                choices.extend(
                    builtins::available(form, this.is_table).map(|row| this.row_symbol(row)),
                );
            }
            choices
        });
    }

    fn global_symbols(&self, wanted: impl Fn(&Global) -> bool) -> Vec<Option<usize>> {
        let globals = self.globals.iter().filter(|(_, (global, _))| wanted(global));
        globals.map(|(name, _)| self.recorder.as_ref()?.find(Space::Global, name)).collect()
    }
}
