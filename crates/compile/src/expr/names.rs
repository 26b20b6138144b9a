//! What a bare name stands for.

use scn_diagnostic::{Code, Diagnostic, Span, join_and};
use scn_ir::builtins::{Composed, Form, Meaning};
use scn_ir::*;
use scn_space::coordinates::Coordinate;
use scn_syntax::ast::Name;

use super::coordinates;
use crate::errors::{Checked, Reported};
use crate::lookup::Lookup;
use crate::scope::Scope;
use crate::symbols::Global;
use crate::types::{Ty, Typed, applied, constants, kind_value};

/// The names in scope at one place in a rule.
pub struct Names<'c> {
    pub lookup: Lookup<'c>,
    pub scope: &'c mut Scope,
}

impl Names<'_> {
    /// Whether a bare name is a call of a function, with nothing nearer of that name.
    pub fn is_function(&self, name: &str, want: Option<&Ty>) -> bool {
        matches!(self.lookup.symbols.global(name), Some(Global::Function(_)))
            && !self.scope.has_local(name)
            && self.variable(name).is_none()
            && self.wanted_variant(name, want).is_none()
    }

    /// The value of this name in the type that is wanted.
    pub fn wanted_variant(&self, name: &str, want: Option<&Ty>) -> Option<(EnumId, i64)> {
        let mut meanings = self.lookup.symbols.variants.get(name)?.iter().copied();
        meanings.find(|(id, _)| want.is_some_and(|ty| ty.base == Type::Enum(*id)))
    }

    /// What a name that is no function's stands for.
    pub fn value(&mut self, name: &str, want: Option<&Ty>, span: Span) -> Checked<Typed> {
        if let Some(position) = self.scope.position(name) {
            self.lookup.notes.local(&mut self.scope.locals[position], span);
            let value = self.scope.read(self.lookup.errors, position, span)?;
            return Ok(match self.scope.dwindling.contains(&self.scope.locals[position].id) {
                true => Typed { expr: self.scope.still_in_play(value.expr), ..value },
                false => value,
            });
        }
        if let Some(field) = self.variable(name) {
            self.lookup.notes.field(field, span);
            return Ok(self.lookup.read(Slot { field, of: None }, span));
        }
        let meanings = self.lookup.symbols.variants.get(name).cloned().unwrap_or_default();
        let variant = |this: &mut Self, &(id, value): &(EnumId, i64)| {
            this.lookup.notes.value(id, name, span);
            Ok(Typed::new(Op::Const(value), Type::Enum(id), span))
        };
        if let Some(meaning) = self.wanted_variant(name, want) {
            return variant(self, &meaning);
        }
        if let Some(global) = self.lookup.symbols.global(name) {
            let name = Name { text: name.to_owned(), span };
            if let Some(record) = want.and_then(|ty| self.lookup.namesake(&name, ty)) {
                return Ok(kind_value(record, span));
            }
            self.lookup.notes.global(&name.text, span);
            return self.global_value(global, &name, want);
        }
        // A result such as `A1` does not hide the cell of that name.
        if want.is_some_and(|ty| ty.base == Type::Place)
            && !meanings.is_empty()
            && let Some(cell) = self.coordinate(name, span)
        {
            return cell;
        }
        match meanings.as_slice() {
            [] => {}
            [only] => return variant(self, only),
            // A scenario's own `north` is more likely meant than the built-in one.
            [(DIRECTION, _), own] => return variant(self, own),
            several => {
                let types = join_and(
                    several.iter().map(|(id, _)| format!("`{}`", self.lookup.program[*id].name)),
                );
                let message = format!("`{name}` is a value of both {types}");
                let hint = "write which type is meant, as in `define x: TYPE = ...`";
                return self.lookup.errors.refuse(Code::WrongType, span, &message, hint);
            }
        }
        // A scenario's own names come first, so that a new built-in never breaks a file.
        if let Some(row) =
            builtins::available(Form::Value, self.lookup.is_table).find(|it| it.name == name)
        {
            self.lookup.notes.row(row, span);
            return self.built_in_value(row.meaning, span);
        }
        self.lookup.notes.offer_values(name, self.lookup.symbols, self.scope);
        self.coordinate(name, span).unwrap_or_else(|| Err(self.unknown_name(name, span)))
    }

    /// A variable or a doctrine's memory.
    fn variable(&self, name: &str) -> Option<FieldId> {
        let remembered = self
            .scope
            .memory
            .iter()
            .rev()
            .find(|&&field| self.lookup.program.name(self.lookup.program[field].rule) == name);
        remembered.copied().or(match self.lookup.symbols.global(name) {
            Some(Global::Variable(field)) => Some(field),
            _ => None,
        })
    }

    fn global_value(&mut self, global: Global, name: &Name, want: Option<&Ty>) -> Checked<Typed> {
        let span = name.span;
        Ok(match global {
            Global::Option(id) => {
                Typed::new(Op::Option(id), self.lookup.program[id].ty.clone(), span)
            }
            Global::Variable(field) => self.lookup.read(Slot { field, of: None }, span),

            Global::Side(id) => Typed::new(Op::Const(id.0.into()), Type::Side, span),
            Global::Team(id) => {
                Typed::new(Op::Builtin(Builtin::Team(id), Vec::new()), Type::Side.list(), span)
            }
            Global::Map(id) => Typed::new(Op::Const(id.0.into()), Type::Map, span),
            Global::Place(id) => Typed::new(Op::NamedPlace(id), Type::Place, span),
            Global::Region(_)
                if let Some((id, value)) = self.lookup.types().region_value(&name.text)
                    && want.is_some_and(|ty| ty.base == Type::Enum(id)) =>
            {
                Typed::new(Op::Const(value as i64), Type::Enum(id), span)
            }
            Global::Region(id) => applied(Builtin::Region(id), Vec::new(), span),
            Global::Enum(id) => self.all_variants(id, span),
            Global::Kind(id)
                if want.is_some_and(|ty| ty.base == Type::Kind)
                    || self.lookup.program[id].class == KindClass::Record =>
            {
                kind_value(id, span)
            }
            Global::Kind(id) => self.everything_of(self.lookup.types().instance_of(id), span),
            Global::Secret(_) => {
                let hint = format!("write `reveal {0}`, or ask `known({0})`", name.text);
                let message = "a secret is not a value";
                return self.lookup.errors.refuse(Code::WrongType, span, message, &hint);
            }
            Global::Function(_) | Global::Broken => return Err(Reported),
        })
    }

    fn built_in_value(&mut self, meaning: Meaning, span: Span) -> Checked<Typed> {
        let all = |count: usize, ty: Type| constants(0..count, ty.into(), span);
        Ok(match meaning {
            Meaning::Plain(builtin) => applied(builtin, Vec::new(), span),
            Meaning::Composed(Composed::Units) => self.everything_of(Type::Unit.into(), span),
            Meaning::Composed(Composed::Places) => self.everything_of(Type::Place.into(), span),
            Meaning::Composed(Composed::Directions) => self.all_variants(DIRECTION, span),
            Meaning::Composed(Composed::Maps) => all(self.lookup.program.maps.len(), Type::Map),
            Meaning::Composed(Composed::Everyone) => {
                all(self.lookup.program.sides.len(), Type::Side)
            }
            _ => return Err(Reported),
        })
    }

    fn all_variants(&self, id: EnumId, span: Span) -> Typed {
        constants(0..self.lookup.program[id].variants.len(), Type::Enum(id).into(), span)
    }

    /// All the units or places of a type.
    pub fn everything_of(&mut self, ty: Ty, span: Span) -> Typed {
        let source = match ty.base {
            Type::Place => Source::Places(ty.kind),
            _ => Source::Units(Box::new(UnitSource { kind: ty.kind, ..UnitSource::default() })),
        };
        let selection = Selection::all(source, self.scope.unnamed_local());
        Typed::new(Op::Select(Box::new(selection)), ty.list(), span)
    }

    /// `the Captain`: the first one in play, or none.
    pub fn the(&mut self, name: &Name) -> Checked<Typed> {
        let kind = self.lookup.kind_named(name)?;
        let ty = self.lookup.types().instance_of(kind);
        let all = self.everything_of(ty.clone(), name.span);
        Ok(Typed::new(Op::Reduce(Reduction::First, Box::new(all.expr)), ty, name.span))
    }

    /// None if `name` is not a coordinate at all.
    pub fn coordinate(&mut self, name: &str, span: Span) -> Option<Checked<Typed>> {
        let Lookup { program, errors, is_table, .. } = self.lookup;
        let name = Coordinate::parse(name).filter(|_| !program.maps.is_empty() && !is_table)?;
        Some(coordinates::cell(program, errors, name, span))
    }

    fn unknown_name(&mut self, name: &str, span: Span) -> Reported {
        if self.lookup.errors.was_broken(name) || self.lookup.symbols.fields.broken.contains(name) {
            return Reported;
        }
        let locals = self.scope.locals.iter().map(|local| local.name.as_str());
        let memory = self
            .scope
            .memory
            .iter()
            .map(|&field| self.lookup.program.name(self.lookup.program[field].rule));
        let declared = self
            .lookup
            .symbols
            .globals
            .keys()
            .chain(self.lookup.symbols.variants.keys())
            .map(String::as_str);
        let words = builtins::available(Form::Value, self.lookup.is_table)
            .map(|row| row.name)
            .chain(["true", "false", "none"]);
        let known: Vec<&str> = locals
            .chain(memory)
            .chain(declared)
            .chain(words.map(|word| -> &str { word }))
            .collect();
        let has_field =
            |owner| self.lookup.symbols.fields.by_name.contains_key(&(owner, name.to_owned()));
        let error =
            Diagnostic::error(Code::UnknownName, format!("nothing is called `{name}`")).at(span);
        let error =
            if [Owner::Unit, Owner::Place, Owner::Side, Owner::Record].into_iter().any(has_field) {
                let owner = self.scope.locals.last().map_or("it", |local| &local.name);
                error.hint(format!("`{name}` is a field, so say whose, as in `{owner}.{name}`"))
            } else if name == "it" {
                let rule = "`it` stands for each item inside a selection that does not name them";
                error.hint(match self.scope.locals.last() {
                    Some(local) => format!("did you mean `{}`? {rule}", local.name),
                    None => rule.to_owned(),
                })
            } else {
                error.suggest(name, known).or_hint("check the spelling, or declare it")
            };
        self.lookup.errors.report(error)
    }
}
