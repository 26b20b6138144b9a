//! What the checker tells the index as it resolves each name. Without an index, these do nothing.

use petgraph::unionfind::UnionFind;
use scn_diagnostic::Span;
use scn_ir::builtins::{self, Definition, Form};
use scn_ir::{EnumId, FieldId, Owner, RuleId};
use scn_syntax::ast::Name;

use super::{Index, Recorder, Sort, Space};
use crate::checker::Checker;
use crate::scope::Global;

impl Checker<'_> {
    /// `span` is a use of whatever `symbol` gives.
    fn note(&mut self, span: Span, symbol: impl FnOnce(&mut Self) -> Option<usize>) {
        if self.recorder.is_some()
            && let Some(symbol) = symbol(self)
            && let Some(recorder) = &mut self.recorder
        {
            recorder.mention(symbol, span, false);
        }
    }

    pub fn note_global(&mut self, name: &str, span: Span) {
        self.note(span, |this| this.recorder.as_ref()?.find(Space::Global, name));
    }

    pub fn note_built_in(&mut self, sort: Sort, name: &str, span: Span) {
        self.note(span, |this| this.built_in_symbol(sort, name));
    }

    pub fn note_built_in_row(&mut self, row: &Definition, span: Span) {
        self.note(span, |this| this.row_symbol(row));
    }

    pub fn note_value(&mut self, of: EnumId, name: &str, span: Span) {
        self.note(span, |this| this.value_symbol(of, name));
    }

    pub fn note_field(&mut self, field: FieldId, span: Span) {
        self.note(span, |this| this.field_symbol(field));
    }

    pub fn note_local(&mut self, position: usize, span: Span) {
        self.note(span, |this| this.local_symbol(position));
    }

    /// `what` is as in [`Checker::find`].
    pub fn note_found(&mut self, what: &str, name: &Name) {
        self.note(name.span, |this| this.recorder.as_mut()?.found(what, &name.text));
    }

    pub fn note_throw(&mut self, span: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.index.throws.push(span);
        }
    }

    /// Questions and timers are declared by the code that uses them.
    pub fn note_declared(&mut self, sort: Sort, name: &Name) {
        if let Some(recorder) = &mut self.recorder {
            let symbol = recorder.symbol(Space::of(sort), sort, &name.text);
            recorder.mention(symbol, name.span, true);
        }
    }

    /// The innermost local called `name` is declared where `name` is written.
    pub fn note_binding(&mut self, name: &Name) {
        let Some(recorder) = &mut self.recorder else { return };
        let locals = &mut self.body.locals;
        let Some(position) = locals.iter().rposition(|local| local.name == name.text) else {
            return;
        };
        let symbol = recorder.symbol(Space::At(name.span), Sort::Local, &name.text);
        recorder.mention(symbol, name.span, true);
        locals[position].symbol = Some(symbol);
        self.local_symbol(position);
    }

    /// The locals that no name declares yet are the parameters of this event, phase or action.
    pub fn note_parameters_of(&mut self, sort: Sort, rule: RuleId) {
        let Some(recorder) = &self.recorder else { return };
        let lent = recorder.parameters.get(&(sort, self.program[rule].name.clone()));
        for name in lent.cloned().unwrap_or_default() {
            let local = self.body.locals.iter().rfind(|local| local.name == name.text);
            if local.is_some_and(|local| local.symbol.is_none()) {
                self.note_binding(&name);
            }
        }
    }

    /// The last local stands for a field, as its bare name does in a modifier.
    pub fn note_alias(&mut self, field: FieldId) {
        let symbol = self.field_symbol(field);
        if let Some(local) = self.body.locals.last_mut() {
            local.symbol = symbol;
        }
    }

    pub(super) fn built_in_symbol(&mut self, sort: Sort, name: &str) -> Option<usize> {
        Some(self.recorder.as_mut()?.symbol(Space::BuiltIn(sort), sort, name))
    }

    /// The rows of one name and form are one symbol, which tells of them all.
    pub(super) fn row_symbol(&mut self, row: &Definition) -> Option<usize> {
        let sort = match row.form {
            Form::Function => Sort::Function,
            Form::Property => Sort::Field,
            Form::Value | Form::State | Form::Unnamed => Sort::Variable,
        };
        let id = self.built_in_symbol(sort, row.name)?;
        let symbol = &mut self.recorder.as_mut()?.index.symbols[id];
        if symbol.doc.is_empty() {
            let rows =
                builtins::available(row.form, self.is_table).filter(|it| it.name == row.name);
            let (forms, docs): (Vec<_>, Vec<_>) = rows.map(|it| (it.written(), it.doc())).unzip();
            (symbol.signature, symbol.doc) = (forms.join("\n"), docs.join("\n\n"));
        }
        Some(id)
    }

    pub(super) fn value_symbol(&mut self, of: EnumId, name: &str) -> Option<usize> {
        let space = Space::ValuesOf(self.program[of].name.clone());
        Some(self.recorder.as_mut()?.symbol(space, Sort::Value, name))
    }

    pub(super) fn field_symbol(&self, field: FieldId) -> Option<usize> {
        let (recorder, field) = (self.recorder.as_ref()?, &self.program[field]);
        let rule = &self.program[field.rule];
        let space = match field.owner {
            Owner::Game => Space::Global,
            Owner::Doctrine => Space::At(rule.span),
            owner => Space::Fields(owner),
        };
        recorder.find(space, &rule.name)
    }

    /// A local that nobody declares, such as `it`, gets a symbol when it is first used.
    pub(super) fn local_symbol(&mut self, position: usize) -> Option<usize> {
        let ty = self.body.locals[position].ty.as_ref().map(|ty| self.describe(ty));
        let (recorder, local) = (self.recorder.as_mut()?, &mut self.body.locals[position]);
        let id = *local.symbol.get_or_insert_with(|| recorder.add(Sort::Local, &local.name));
        let symbol = &mut recorder.index.symbols[id];
        if symbol.sort == Sort::Local {
            symbol.ty = symbol.ty.take().or(ty);
        }
        Some(id)
    }

    /// Adds what is known only once everything is checked.
    pub fn take_index(&mut self) -> Option<Index> {
        let mut recorder = self.recorder.take()?;
        for (name, (global, _)) in &self.globals {
            if let Global::Function(id) = global
                && let Some(symbol) = recorder.find(Space::Global, name)
            {
                recorder.index.symbols[symbol].ty = self.result_of(*id).map(|ty| self.describe(ty));
            }
        }
        for event in &self.program.events {
            let name = self.program.name(event.rule);
            let Some(symbol) = recorder.find(Space::Of(Sort::Event), name) else { continue };
            let symbol = &mut recorder.index.symbols[symbol];
            if symbol.signature == name && !event.parameters.is_empty() {
                let names: Vec<&str> = event.parameters.iter().map(|p| p.name.as_str()).collect();
                symbol.signature = format!("{name}({})", names.join(", "));
            }
        }
        recorder.join_locals();
        Some(recorder.finish())
    }
}

impl Recorder<'_> {
    /// A part is checked once for each action that inherits it, so one name in it can stand for
    /// a local of each. Those must keep one name between them, which makes them one symbol.
    fn join_locals(&mut self) {
        let Index { symbols, mentions, .. } = &mut self.index;
        let mut same = UnionFind::new(symbols.len());
        mentions.sort_by_key(|mention| mention.span);
        for [one, other] in mentions.array_windows().filter(|[one, other]| one.span == other.span) {
            if [one, other].iter().all(|mention| symbols[mention.symbol].sort == Sort::Local) {
                same.union(one.symbol, other.symbol);
            }
        }
        mentions.iter_mut().for_each(|mention| mention.symbol = same.find_mut(mention.symbol));
    }

    pub(super) fn found(&mut self, what: &str, name: &str) -> Option<usize> {
        let is_track = |symbol: &usize| self.index.symbols[*symbol].sort == Sort::Track;
        let sort = match what {
            "event" if let Some(track) = self.find(Space::Global, name).filter(is_track) => {
                return Some(track);
            }
            "event" => Sort::Event,
            "phase" => Sort::Phase,
            "movement" => Sort::Movement,
            "doctrine" => Sort::Doctrine,
            "timer" => Sort::Timer,
            "action part" => Sort::Section,
            "look" => Sort::Look,
            "ending" => Sort::Ending,
            "action or question" if self.find(Space::Of(Sort::Action), name).is_none() => {
                Sort::Question
            }
            "action" | "action or question" => Sort::Action,
            _ => return self.find(Space::Global, name),
        };
        Some(self.symbol(Space::Of(sort), sort, name))
    }
}
