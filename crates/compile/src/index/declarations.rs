//! Enters what the declarations name, before any of them is checked.

use scn_diagnostic::Span;
use scn_ir::Owner;
use scn_syntax::ast::{self, Declaration, DeclarationKind as D, Member, Mode, Name, StmtKind};

use super::{CURSOR, Heading, Recorder, Sort, Space};
use crate::entries::Entry;
use crate::keys::key;

impl Recorder {
    pub fn declare_all(&mut self, declarations: &[Declaration], entries: &[Entry<'_>]) {
        let mut all = Vec::new();
        flatten(declarations, &mut all);
        all.sort_by_key(|declaration| declaration.mode != Mode::New);
        for declaration in &all {
            self.declaration(declaration);
            self.members(&declaration.kind);
        }
        for declaration in all {
            if let D::Without(parts) = &declaration.kind {
                parts.iter().for_each(|part| self.unwanted(part));
            }
        }
        entries.iter().for_each(|entry| self.lend_parameters(entry));
        entries.iter().for_each(|entry| self.lend_inherited(entry));
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let (line, mode) = (declaration.span, declaration.mode);
        let (sort, names) = named(&declaration.kind);
        if names.is_empty() && !matches!(declaration.kind, D::Language(_) | D::Without(_)) {
            let title = self.text(line).to_owned();
            self.index.outline.push(Heading { title, sort, name: line, line: Some(line) });
        }
        let space = match sort {
            Sort::Rule => Space::Rules(key(&declaration.kind).map_or("", |(what, _)| what)),
            _ => Space::of(sort),
        };
        for name in names {
            if name.text == CURSOR && mode != Mode::New {
                let alike = self.ids.iter().filter(|((other, _), symbol)| {
                    *other == space && self.index.symbols[**symbol].sort == sort
                });
                self.index.choices = Some(alike.map(|(_, symbol)| *symbol).collect());
                continue;
            }
            let symbol = self.symbol(space.clone(), sort, &name.text);
            self.mention(symbol, name.span, mode != Mode::Extend);
            let (title, signature) =
                (name.text.clone(), self.text(line).trim_end_matches([' ', '=']).to_owned());
            self.index.outline.push(Heading { title, sort, name: name.span, line: Some(line) });
            let symbol = &mut self.index.symbols[symbol];
            if mode != Mode::Extend {
                symbol.signature = signature;
            }
            if mode == Mode::Extend {
                symbol.doc =
                    format!("{}\n\n{}", symbol.doc, declaration.doc.text).trim().to_owned();
            } else if !declaration.doc.is_empty() {
                symbol.doc.clone_from(&declaration.doc.text);
            }
        }
    }

    fn unwanted(&mut self, part: &ast::Unwanted) {
        let symbols = &self.index.symbols;
        let is_part = |(space, _): &(Space, String), symbol: usize| {
            let sort = symbols[symbol].sort;
            matches!(space, Space::Global | Space::Of(_) | Space::Rules(_))
                && sort != Sort::Place
                && sort.is_quoted() == part.is_quoted
        };
        let parts = self.ids.iter().filter(|(key, symbol)| is_part(key, **symbol));
        let mut parts: Vec<usize> = parts.map(|(_, symbol)| *symbol).collect();
        parts.sort_by_key(|&symbol| (symbols[symbol].sort != Sort::Action, symbol));
        if part.name.text == CURSOR {
            self.index.choices = Some(parts);
        } else if let Some(&symbol) = parts.iter().find(|&&it| symbols[it].name == part.name.text) {
            self.mention(symbol, part.name.span, false);
        }
    }

    fn members(&mut self, kind: &D) {
        match kind {
            D::Enum { name, variants }
            | D::Option(ast::OptionDecl {
                name, ty: Some(ast::OptionType::OneOf(variants)), ..
            }) => {
                for ast::Variant { name: variant, doc, .. } in variants {
                    let (space, signature) = (
                        Space::ValuesOf(name.text.clone()),
                        format!("{}: {}", variant.text, name.text),
                    );
                    self.member(space, Sort::Value, variant, signature, &doc.text);
                }
            }
            D::Pile(pile) if !pile.is_shared() => {
                let signature = format!("{}: list of {}", pile.name.text, pile.of.text);
                self.member(Space::Fields(Owner::Side), Sort::Field, &pile.name, signature, "");
            }
            D::Sides(sides) => self.fields(Owner::Side, &sides.members),
            D::Kind(kind) if kind.class == ast::KindClass::Terrain => {
                self.fields(Owner::Place, &kind.members);
            }
            D::Kind(kind)
                if !matches!(kind.class, ast::KindClass::Unit | ast::KindClass::Trait) =>
            {
                self.fields(Owner::Record, &kind.members);
            }
            D::Kind(kind) => self.fields(Owner::Unit, &kind.members),
            D::Doctrine(doctrine) => {
                for field in &doctrine.memory {
                    self.field(Space::At(field.name.span), Sort::Variable, field);
                }
            }
            D::Map(map) => {
                for entry in &map.legend {
                    let Some(name) = &entry.name else { continue };
                    let signature = format!("{}: {}", name.text, entry.terrain.text);
                    let title = entry.title.as_ref().map_or("", |title| &title.text);
                    self.member(Space::Global, Sort::Place, name, signature, title);
                }
                for ast::Region { name, doc, .. } in &map.regions {
                    let signature = format!("region {}", name.text);
                    self.member(Space::Global, Sort::Place, name, signature, &doc.text);
                }
            }
            _ => {}
        }
    }

    fn fields(&mut self, owner: Owner, members: &[Member]) {
        for member in members {
            if let Member::Field(field) = member {
                self.field(Space::Fields(owner), Sort::Field, field);
            }
        }
    }

    fn field(&mut self, space: Space, sort: Sort, field: &ast::Field) {
        let last: Span = field.default.as_ref().map_or(field.ty.name.span, |value| value.span);
        let signature = self.text(field.name.span.to(last)).lines().next().unwrap_or("").to_owned();
        self.member(space, sort, &field.name, signature, &field.doc.text);
    }

    /// Several declarations may share a member. The first describes it.
    fn member(&mut self, space: Space, sort: Sort, name: &Name, signature: String, doc: &str) {
        let symbol = self.symbol(space, sort, &name.text);
        self.mention(symbol, name.span, true);
        let title = name.text.clone();
        self.index.outline.push(Heading { title, sort, name: name.span, line: None });
        let symbol = &mut self.index.symbols[symbol];
        if symbol.signature == symbol.name {
            symbol.signature = signature;
        }
        if symbol.doc.is_empty() {
            doc.clone_into(&mut symbol.doc);
        }
    }

    fn lend_parameters(&mut self, entry: &Entry<'_>) {
        let mut names: Vec<Name> = Vec::new();
        for part in entry.parts() {
            let (parameters, body) = match part.kind() {
                D::Event(event) => (event.parameters.as_slice(), [].as_slice()),
                D::Phase(phase) => (phase.parameters.as_slice(), [].as_slice()),
                D::Action(action) => (action.subject.as_slice(), action.body.as_slice()),
                _ => return,
            };
            for ast::Parameter { name, .. } in parameters {
                // An extension may repeat them.
                let first = names.iter().find(|first| first.text == name.text);
                let symbol =
                    self.symbol(Space::At(first.unwrap_or(name).span), Sort::Local, &name.text);
                self.mention(symbol, name.span, first.is_none());
                if first.is_none() {
                    names.push(name.clone());
                }
            }
            names.extend(body.iter().filter_map(|stmt| match &stmt.kind {
                StmtKind::PickFrom { name, .. } | StmtKind::PickAny { name, .. } => {
                    Some(name.clone())
                }
                _ => None,
            }));
        }
        if let (sort, [name]) = named(entry.kind()) {
            self.parameters.insert((sort, name.text.clone()), names);
        }
    }

    /// An action also has the names of the parts that it inherits, and of the event it interrupts.
    fn lend_inherited(&mut self, entry: &Entry<'_>) {
        let D::Action(action) = entry.kind() else { return };
        let trigger = action.occasion.as_ref().map(|occasion| &occasion.trigger);
        let written = trigger.iter().flat_map(|trigger| trigger.parameters.iter().flatten());
        let mut names: Vec<Name> = written.map(|parameter| parameter.name.clone()).collect();
        let parents = action.parents.iter().rev().map(|parent| (Sort::Section, parent));
        for (sort, name) in parents.chain(trigger.map(|trigger| (Sort::Event, &trigger.event))) {
            names.extend(
                self.parameters.get(&(sort, name.text.clone())).into_iter().flatten().cloned(),
            );
        }
        self.parameters.entry((Sort::Action, action.name.text.clone())).or_default().extend(names);
    }
}

impl Space {
    /// Where a declaration of this sort is entered.
    pub(super) fn of(sort: Sort) -> Self {
        use Sort::*;
        match sort {
            Option | Variable | Track | Function | Side | Kind | Type | Map | Place | Secret => {
                Self::Global
            }
            _ => Self::Of(sort),
        }
    }
}

fn flatten<'d>(declarations: &'d [Declaration], all: &mut Vec<&'d Declaration>) {
    for declaration in declarations {
        all.push(declaration);
        if let D::Victory(inner) | D::Team { sides: inner, .. } | D::Secret { rules: inner, .. } =
            &declaration.kind
        {
            flatten(inner, all);
        }
    }
}

fn named(kind: &D) -> (Sort, &[Name]) {
    let (sort, name) = match kind {
        D::Seats(names) | D::Sides(ast::Sides { names, .. }) => return (Sort::Side, names),
        D::Team { name, .. } => (Sort::Side, name),
        D::Option(option) => (Sort::Option, &option.name),
        D::Enum { name, .. } => (Sort::Type, name),
        D::Kind(kind) => (Sort::Kind, &kind.name),
        D::Pile(pile) if pile.is_shared() => (Sort::Variable, &pile.name),
        D::Variable(field) => (Sort::Variable, &field.name),
        D::Track(track) => (Sort::Track, &track.name),
        D::Function(function) => (Sort::Function, &function.name),
        D::Event(event) => (Sort::Event, &event.name),
        D::Movement(movement) => (Sort::Movement, &movement.name),
        D::Map(map) => (Sort::Map, &map.name),
        D::Phase(phase) => (Sort::Phase, &phase.name),
        D::Action(action) if action.is_part => (Sort::Section, &action.name),
        D::Action(action) => (Sort::Action, &action.name),
        D::Ending(ending) => (Sort::Ending, &ending.name),
        D::Measure { name, .. } => (Sort::Measure, name),
        D::Secret { name, .. } => (Sort::Secret, name),
        D::Doctrine(doctrine) => (Sort::Doctrine, &doctrine.name),
        D::Handler(ast::Handler { name: Some(name), .. })
        | D::Setup(ast::Setup { name: Some(name), .. })
        | D::RandomEvent(ast::RandomEvent { name, .. })
        | D::Modifier(ast::Modifier { name, .. })
        | D::Schedule(ast::Schedule { name, .. })
        | D::Points(ast::Points { name, .. })
        | D::Section { name, .. }
        | D::Grades(ast::Grades { name, .. }) => (Sort::Rule, name),
        _ => return (Sort::Section, &[]),
    };
    (sort, std::slice::from_ref(name))
}
