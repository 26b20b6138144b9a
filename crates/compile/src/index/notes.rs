//! What the compiler tells the index as it resolves each name. Where it meets [`CURSOR`], it lists
//! the names that it would have accepted.

use std::cell::RefCell;
use std::collections::HashSet;

use petgraph::unionfind::UnionFind;
use scn_diagnostic::Span;
use scn_ir::builtins::{self, Definition, Form};
use scn_ir::{EnumId, FieldId, Owner, Program, RuleId, Type};
use scn_syntax::ast::Name;

use super::{CURSOR, Index, Recorder, Sort, Space};
use crate::scope::{Local, Scope};
use crate::symbols::{Global, Symbols};
use crate::types::properties;

/// Without a recorder, each of its methods does nothing.
#[derive(Clone, Copy)]
pub struct Notes<'c> {
    pub recorder: Option<&'c RefCell<Recorder>>,
    pub program: &'c Program,
    pub is_table: bool,
}

impl Notes<'_> {
    fn record(self, write: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = self.recorder {
            write(&mut recorder.borrow_mut());
        }
    }

    /// `span` is a use of whatever `symbol` gives.
    fn used(self, span: Span, symbol: impl FnOnce(&mut Recorder) -> Option<usize>) {
        self.record(|it| symbol(it).into_iter().for_each(|id| it.mention(id, span, false)));
    }

    pub fn global(self, name: &str, span: Span) {
        self.used(span, |it| it.find(Space::Global, name));
    }

    pub fn built_in(self, sort: Sort, name: &str, span: Span) {
        self.used(span, |it| Some(it.built_in(sort, name)));
    }

    pub fn row(self, row: &Definition, span: Span) {
        self.used(span, |it| Some(it.row(row, self.is_table)));
    }

    pub fn value(self, of: EnumId, name: &str, span: Span) {
        self.used(span, |it| Some(it.value(self.program, of, name)));
    }

    pub fn field(self, field: FieldId, span: Span) {
        self.used(span, |it| it.field_symbol(self.program, field));
    }

    /// The last local that was bound is a field's bare name.
    pub fn stands_for_field(self, scope: &mut Scope, field: FieldId) {
        self.record(|it| {
            let Some(local) = scope.locals.last_mut() else { return };
            local.symbol = it.field_symbol(self.program, field);
        });
    }

    pub fn local(self, local: &mut Local, span: Span) {
        self.used(span, |it| Some(it.local(self.program, local)));
    }

    /// `what` is the sort of thing that was looked for, as an error would call it.
    pub fn found(self, what: &str, name: &Name) {
        self.used(name.span, |it| it.found(what, &name.text));
    }

    pub fn throw(self, span: Span) {
        self.record(|it| it.index.throws.push(span));
    }

    /// Questions and timers are declared by the code that uses them.
    pub fn declared(self, sort: Sort, name: &Name) {
        self.record(|it| {
            let symbol = it.symbol(Space::of(sort), sort, &name.text);
            it.mention(symbol, name.span, true);
        });
    }

    pub fn binding(self, scope: &mut Scope, name: &Name) {
        self.record(|it| {
            let Some(position) = scope.position(&name.text) else { return };
            let symbol = it.symbol(Space::At(name.span), Sort::Local, &name.text);
            it.mention(symbol, name.span, true);
            scope.locals[position].symbol = Some(symbol);
            it.local(self.program, &mut scope.locals[position]);
        });
    }

    /// The locals that no name declares yet are the parameters of this event, phase or action.
    pub fn parameters_of(self, scope: &mut Scope, sort: Sort, rule: RuleId) {
        let Some(recorder) = self.recorder else { return };
        let lent =
            recorder.borrow().parameters.get(&(sort, self.program[rule].name.clone())).cloned();
        for name in lent.unwrap_or_default() {
            if scope.position(&name.text).is_some_and(|it| scope.locals[it].symbol.is_none()) {
                self.binding(scope, &name);
            }
        }
    }

    /// The last local stands for a field, as its bare name does in a modifier.
    pub fn alias(self, scope: &mut Scope, field: FieldId) {
        if let Some(local) = scope.locals.last_mut() {
            self.record(|it| local.symbol = it.field_symbol(self.program, field));
        }
    }

    fn offer(self, written: &str, choices: impl FnOnce(&mut Recorder) -> Vec<usize>) {
        if written == CURSOR {
            let mut seen = HashSet::new();
            self.record(|it| {
                it.index.choices =
                    Some(choices(it).into_iter().filter(|&id| seen.insert(id)).collect());
            });
        }
    }

    pub fn offer_known(self, written: &str, what: &str, known: &[String]) {
        self.offer(written, |it| known.iter().filter_map(|name| it.found(what, name)).collect());
    }

    pub fn offer_fields(self, written: &str, fields: &[FieldId], holder: &Type) {
        self.offer(written, |it| {
            let mut choices: Vec<_> =
                fields.iter().filter_map(|&field| it.field_symbol(self.program, field)).collect();
            choices.extend(properties(holder, self.is_table).map(|row| it.row(row, self.is_table)));
            choices
        });
    }

    pub fn offer_types<'n>(
        self,
        written: &str,
        symbols: &Symbols<'_>,
        built_in: impl Iterator<Item = &'n String>,
    ) {
        self.offer(written, |it| {
            let mut choices =
                it.globals(symbols, |g| matches!(g, Global::Kind(_) | Global::Enum(_)));
            choices.extend(built_in.map(|name| it.built_in(Sort::Type, name)));
            choices
        });
    }

    /// The nearest scope comes first.
    pub fn offer_values(self, written: &str, symbols: &Symbols<'_>, scope: &mut Scope) {
        self.offer(written, |it| {
            let (program, locals) = (self.program, scope.locals.iter_mut().rev());
            let mut choices: Vec<_> = locals.map(|local| it.local(program, local)).collect();
            choices
                .extend(scope.memory.iter().filter_map(|&field| it.field_symbol(program, field)));
            choices.extend(it.globals(symbols, |_| true));
            for (name, meanings) in &symbols.variants {
                choices.extend(meanings.iter().map(|(of, _)| it.value(program, *of, name)));
            }
            for form in [Form::Value, Form::Function] {
                choices.extend(
                    builtins::available(form, self.is_table).map(|row| it.row(row, self.is_table)),
                );
            }
            choices
        });
    }
}

impl Recorder {
    /// Adds what is known only once everything is checked.
    pub(crate) fn finish(mut self, program: &Program, symbols: &Symbols<'_>) -> Index {
        for (name, (global, _)) in &symbols.globals {
            if let Global::Function(id) = global
                && let Some(Ok(result)) = &symbols.functions[id.index()].result
                && let Some(symbol) = self.find(Space::Global, name)
            {
                self.index.symbols[symbol].ty = Some(result.describe(program));
            }
        }
        for event in &program.events {
            let name = program.name(event.rule);
            let Some(symbol) = self.find(Space::Of(Sort::Event), name) else { continue };
            let symbol = &mut self.index.symbols[symbol];
            if symbol.signature == name && !event.parameters.is_empty() {
                let names: Vec<&str> = event.parameters.iter().map(|p| p.name.as_str()).collect();
                symbol.signature = format!("{name}({})", names.join(", "));
            }
        }
        self.join_locals();
        self.index.mentions.sort_by_key(|mention| (mention.span, !mention.declares));
        self.index.mentions.dedup_by_key(|mention| mention.span);
        self.index
    }

    fn globals(&self, symbols: &Symbols<'_>, wanted: impl Fn(&Global) -> bool) -> Vec<usize> {
        let globals = symbols.globals.iter().filter(|(_, (global, _))| wanted(global));
        globals.filter_map(|(name, _)| self.find(Space::Global, name)).collect()
    }

    fn built_in(&mut self, sort: Sort, name: &str) -> usize {
        self.symbol(Space::BuiltIn(sort), sort, name)
    }

    /// The rows of one name and form are one symbol, which tells of them all.
    fn row(&mut self, row: &Definition, is_table: bool) -> usize {
        let sort = match row.form {
            Form::Function => Sort::Function,
            Form::Property => Sort::Field,
            Form::Value | Form::State | Form::Unnamed => Sort::Variable,
        };
        let id = self.built_in(sort, row.name);
        let symbol = &mut self.index.symbols[id];
        if symbol.doc.is_empty() {
            let rows = builtins::available(row.form, is_table).filter(|it| it.name == row.name);
            let (forms, docs): (Vec<_>, Vec<_>) = rows.map(|it| (it.written(), it.doc())).unzip();
            (symbol.signature, symbol.doc) = (forms.join("\n"), docs.join("\n\n"));
        }
        id
    }

    fn value(&mut self, program: &Program, of: EnumId, name: &str) -> usize {
        self.symbol(Space::ValuesOf(program[of].name.clone()), Sort::Value, name)
    }

    fn field_symbol(&self, program: &Program, field: FieldId) -> Option<usize> {
        let rule = &program[program[field].rule];
        let space = match program[field].owner {
            Owner::Game => Space::Global,
            Owner::Doctrine => Space::At(rule.span),
            owner => Space::Fields(owner),
        };
        self.find(space, &rule.name)
    }

    /// A local that nobody declares, such as `it`, gets a symbol when it is first used.
    fn local(&mut self, program: &Program, local: &mut Local) -> usize {
        let id = *local.symbol.get_or_insert_with(|| self.add(Sort::Local, &local.name));
        let symbol = &mut self.index.symbols[id];
        if symbol.sort == Sort::Local && symbol.ty.is_none() {
            symbol.ty = local.ty.as_ref().map(|ty| ty.describe(program));
        }
        id
    }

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

    fn found(&mut self, what: &str, name: &str) -> Option<usize> {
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
            "look" | "colour" | "size" | "part of a counter" => Sort::Look,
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
