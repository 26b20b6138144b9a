//! Takes declarations out of a scenario: those that a `without` names, and those that an `override`
//! of something with no name replaces.

use scn_diagnostic::{Code, Diagnostic, Span, join_or};
use scn_syntax::ast::{self, Declaration, DeclarationKind as D, ExprKind, Mode, Name};

use crate::errors::Errors;
use crate::keys::{has_no_name, key};
use crate::sources::Sources;

/// A part that has been taken out.
#[derive(Clone, Debug)]
pub struct DroppedPart {
    /// As [`key`] gives them.
    pub what: &'static str,
    pub name: String,
    /// The words that took it out.
    pub by: Span,
}

/// What has been taken out of a scenario.
#[derive(Debug, Default)]
pub struct Dropped {
    pub parts: Vec<DroppedPart>,
    /// Actions that a scenario has no use for, of its own or its packs'. They are never offered, but
    /// its doctrines and tests can name them.
    pub idle_actions: Vec<Name>,
    /// They take no part in a game, but rules can name them.
    pub absent_sides: Vec<Name>,
}

impl Dropped {
    /// If this names a phase that a later file has taken out, the words that did so. Such a phase
    /// is passed over.
    pub fn phase_skipped(&self, name: &Name, sources: &Sources<'_>) -> Option<Span> {
        let part = self.parts.iter().find(|it| (it.what, &it.name) == ("phase", &name.text))?;
        (sources.rank(name.span) < sources.rank(part.by)).then_some(part.by)
    }
}

/// A declaration, and the `secret` block that it stands in.
pub type Standing<'a> = (&'a Declaration, Option<&'a str>);

pub struct Dropper<'r, 'a> {
    all: &'r [Standing<'a>],
    sources: &'r Sources<'r>,
    errors: &'r Errors,
    /// By declaration.
    is_gone: Vec<bool>,
    dropped: Dropped,
}

impl<'r, 'a> Dropper<'r, 'a> {
    /// Carries out each `without` and each `override` of something with no name, in order.
    pub fn run(all: &'r [Standing<'a>], sources: &'r Sources<'r>, errors: &'r Errors) -> Self {
        let (is_gone, dropped) = (vec![false; all.len()], Dropped::default());
        let mut dropper = Self { all, sources, errors, is_gone, dropped };
        for (declaration, _) in all {
            match &declaration.kind {
                D::Without(parts) => parts.iter().for_each(|part| dropper.without(part)),
                kind if declaration.mode == Mode::Override && has_no_name(kind) => {
                    dropper.replace_with(declaration);
                }
                _ => {}
            }
        }
        dropper
    }

    /// For each declaration whether it is gone, and what is known of those that are.
    pub fn finish(self) -> (Vec<bool>, Dropped) {
        (self.is_gone, self.dropped)
    }

    pub fn take_out(&mut self, indices: impl IntoIterator<Item = usize>, by: Span) {
        for index in indices {
            self.is_gone[index] = true;
            if let Some((what, name)) = key(&self.all[index].0.kind) {
                self.dropped.parts.push(DroppedPart { what, name: name.to_owned(), by });
            }
        }
    }

    /// This reaches the `override`s that stand outside any `victory` block.
    pub fn drop_inherited_victory(&mut self, by: Span) {
        let is_inherited = |it: &Declaration| self.sources.is_base_of(it.span, by);
        self.take_out(self.left(|(it, _)| is_inherited(it) && is_of_victory(&it.kind)), by);
    }

    /// Of the declarations that are left, those that pass a test.
    fn left(&self, test: impl Fn(Standing<'a>) -> bool) -> Vec<usize> {
        let all = 0..self.all.len();
        all.filter(|&index| !self.is_gone[index] && test(self.all[index])).collect()
    }

    /// The same, among the scenarios that the file of `by` is based on, without their packs.
    fn inherited(&self, by: Span, test: impl Fn(&D) -> bool) -> Vec<usize> {
        self.left(|(it, _)| {
            self.sources.is_base_of(it.span, by)
                && !self.sources.is_in_pack(it.span)
                && test(&it.kind)
        })
    }

    /// The same, among all that the file of `by` builds on, packs included.
    fn beneath(&self, by: Span, test: impl Fn(Standing<'a>) -> bool) -> Vec<usize> {
        self.left(|it| self.sources.rank(it.0.span) < self.sources.rank(by) && test(it))
    }

    fn replace_with(&mut self, new: &Declaration) {
        match &new.kind {
            D::Brief { to, .. } => self.drop_brief(&audience(to.as_deref()), new.span),
            D::Sight { .. } => self.drop_sight(new.span),
            _ => self.drop_setup(new.span),
        }
    }

    fn without(&mut self, part: &ast::Unwanted) {
        let (sort, name) = (part.sort.as_ref().map(|sort| &*sort.text), &*part.name.text);
        let by = part.sort.as_ref().map_or(part.name.span, |sort| sort.span.to(part.name.span));
        match (sort, name) {
            _ if part.is_quoted => self.drop_named(part, by),
            (None, "setup") => self.drop_setup(by),
            (None, "brief") => self.drop_brief(&[], by),
            (Some("brief"), side) => self.drop_brief(&[side], by),
            (None, "sight") => self.drop_sight(by),
            (None, "victory") => {
                let found = self.beneath(by, |(it, _)| is_of_victory(&it.kind));
                self.drop_all(found, by, "there is no `victory` to take out");
            }
            (Some(word @ ("on" | "before")), event) => {
                let found = self.inherited(by, |kind| {
                    matches!(kind, D::Handler(it)
                        if it.before == (word == "before") && it.trigger.event.text == event)
                });
                self.drop_all(found, by, &format!("no handler `{word} {event}` is inherited"));
            }
            _ => self.drop_named(part, by),
        }
    }

    fn drop_setup(&mut self, by: Span) {
        let found = self.inherited(by, |kind| matches!(kind, D::Setup(_)));
        self.drop_all(found, by, "no set-up is inherited");
    }

    fn drop_sight(&mut self, by: Span) {
        let found = self.beneath(by, |(it, _)| matches!(it.kind, D::Sight { .. }));
        self.drop_all(found, by, "no rule of sight is inherited");
    }

    /// With no sides, it is the brief for everyone.
    fn drop_brief(&mut self, sides: &[&str], by: Span) {
        let found = self.inherited(by, |kind| {
            let D::Brief { to, .. } = kind else { return false };
            let told = audience(to.as_deref());
            told == sides || told.iter().any(|side| sides.contains(side))
        });
        let others = self.inherited(by, |kind| matches!(kind, D::Brief { .. }));
        if !found.is_empty() || others.is_empty() {
            return self.drop_all(found, by, "no brief is inherited");
        }
        let others = others.iter().map(|&it| format!("`{}`", naming(self.all[it].0, self.sources)));
        let whom = if sides.is_empty() { "everyone".to_owned() } else { sides.join(", ") };
        let message = format!("no brief for {whom} is inherited");
        self.errors.error(
            Code::UnknownName,
            by,
            &message,
            &format!("it could be {}", join_or(others)),
        );
    }

    fn drop_all(&mut self, found: Vec<usize>, by: Span, if_none: &str) {
        if found.is_empty() && self.errors.is_all_read() {
            let hint = if self.sources.is_in_spin_off(by) {
                "only what comes from the scenario that this one is based on can be taken out"
            } else {
                "to build on another scenario, write as in: scenario \"Mine\" based on \"troy\""
            };
            self.errors.error(Code::UnknownName, by, if_none, hint);
        }
        self.take_out(found, by);
    }

    fn drop_named(&mut self, part: &ast::Unwanted, by: Span) {
        let (sources, name) = (self.sources, &part.name);
        let is_of_sort = |it: &Declaration| {
            let sort = part.sort.as_ref();
            sort.is_none_or(|sort| keywords(it, sources).any(|word| word == sort.text))
        };
        let is_called = |it: &Declaration| names(&it.kind).contains(&&*name.text);
        let is_meant = |(it, _): Standing<'a>| is_called(it) && is_of_sort(it);
        // What stands beside the `without` may be the new part of that name.
        let mut found = self.beneath(by, is_meant);
        if found.is_empty() {
            found = self.left(is_meant);
        }
        let Some(first) = self.only_sort(&found, part) else {
            if found.is_empty() {
                self.report_unknown(part, &self.left(|(it, _)| is_of_sort(it)));
            }
            return;
        };
        match &first.kind {
            D::Team { sides, .. } => {
                let members = sides.iter().flat_map(|side| names(&side.kind));
                let absent = members.map(|text| Name { text: text.to_owned(), span: name.span });
                self.dropped.absent_sides.extend(absent);
            }
            D::Sides(_) | D::Seats(_) => self.dropped.absent_sides.push(name.clone()),
            D::Action(_) if part.is_quoted && !sources.is_base_of(first.span, by) => {
                self.dropped.idle_actions.push(name.clone());
            }
            D::Secret { .. } => {
                let rank = sources.rank(by);
                let is_own = sources.rank(first.span) >= rank;
                let rules = self.left(|(it, secret)| {
                    secret == Some(&name.text) && (is_own || sources.rank(it.span) < rank)
                });
                self.take_out(rules, by);
            }
            _ => {
                let same = |index: &usize| key(&self.all[*index].0.kind) == key(&first.kind);
                let found: Vec<usize> = found.into_iter().filter(same).collect();
                self.take_out(found, by);
            }
        }
    }

    /// The first of some declarations of one name, if it is plain which sort of them is meant.
    fn only_sort(&self, found: &[usize], part: &ast::Unwanted) -> Option<&'a Declaration> {
        let mut sorts: Vec<&Declaration> = Vec::new();
        for declaration in found.iter().map(|&index| self.all[index].0) {
            if sorts.iter().all(|other| key(&other.kind) != key(&declaration.kind)) {
                sorts.push(declaration);
            }
        }
        let is_action = |it: &&Declaration| part.is_quoted && matches!(it.kind, D::Action(_));
        let is_spelt_so = |it: &&Declaration| is_quoted(it, self.sources) == part.is_quoted;
        if sorts.iter().any(is_spelt_so) {
            sorts.retain(is_spelt_so);
        }
        if sorts.len() <= 1 || sorts.iter().any(is_action) {
            return sorts.iter().copied().find(is_action).or(sorts.first().copied());
        }
        let written = self.sources.text(part.name.span);
        let sort = |it: &&Declaration| keywords(it, self.sources).last().unwrap_or_default();
        let ways = sorts.iter().map(|it| format!("`without {} {written}`", sort(it)));
        let message = format!("several things are called `{}`", part.name.text);
        let hint = format!("write {}", join_or(ways));
        self.errors.error(Code::Ambiguous, part.name.span, &message, &hint);
        None
    }

    /// `others` are the declarations of the sort that it asks for.
    fn report_unknown(&self, part: &ast::Unwanted, others: &[usize]) {
        let Name { text, span } = &part.name;
        let was_dropped = self.dropped.parts.iter().any(|it| it.name == *text);
        if was_dropped || self.errors.was_broken(text) {
            return;
        }
        let error = |message: String| Diagnostic::error(Code::UnknownName, message);
        let known = others.iter().flat_map(|&index| names(&self.all[index].0.kind));
        self.errors.report(match &part.sort {
            Some(sort) if others.is_empty() => {
                error(format!("no declaration starts with `{}`", sort.text))
                    .at(sort.span)
                    .hint("put a comma between two names, as in `without dusk, dawn`")
            }
            sort => {
                let what = sort.as_ref().map_or("part", |sort| &sort.text);
                error(format!("there is no {what} `{text}` to take out"))
                    .at(*span)
                    .suggest(text, known)
                    .or_hint("write its name as it is declared")
            }
        });
    }
}

fn is_of_victory(kind: &D) -> bool {
    matches!(kind, D::Points(_) | D::Ending(_) | D::Grades(_) | D::Winner(_) | D::Victory(_))
}

fn audience(to: Option<&[ast::Expr]>) -> Vec<&str> {
    let sides = to.unwrap_or_default().iter();
    let names = sides.filter_map(|side| match &side.kind {
        ExprKind::Name(name) => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

/// The names that a `without` can call a declaration by.
fn names(kind: &D) -> Vec<&str> {
    match kind {
        D::Seats(names) | D::Sides(ast::Sides { names, .. }) => {
            names.iter().map(|name| name.text.as_str()).collect()
        }
        D::Secret { name, .. } | D::Team { name, .. } => vec![&name.text],
        _ => key(kind).map(|(_, name)| name).into_iter().collect(),
    }
}

/// The words that a declaration starts with, such as `unique` and `unit`.
fn keywords<'s>(declaration: &Declaration, sources: &Sources<'s>) -> impl Iterator<Item = &'s str> {
    let line = sources.text(declaration.span);
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let first = words.next();
    let second =
        words.next().filter(|_| matches!(first, Some("unique" | "default" | "random" | "learned")));
    first.into_iter().chain(second)
}

fn is_quoted(declaration: &Declaration, sources: &Sources<'_>) -> bool {
    match &declaration.kind {
        D::Handler(_) => true,
        _ => {
            let line = sources.text(declaration.span);
            let length = |word| line.find(word).map_or(0, |start| start + str::len(word));
            let rest = keywords(declaration, sources).last().map_or(line, |it| &line[length(it)..]);
            rest.trim_start().starts_with('"')
        }
    }
}

/// What to write after `without` to take a declaration out. Empty if nothing would.
pub fn naming(declaration: &Declaration, sources: &Sources<'_>) -> String {
    match (&declaration.kind, key(&declaration.kind)) {
        (_, Some((_, name))) if is_quoted(declaration, sources) => format!("\"{name}\""),
        (_, Some((_, name))) => name.to_owned(),
        (D::Handler(it), _) => {
            format!("{} {}", if it.before { "before" } else { "on" }, it.trigger.event.text)
        }
        (D::Brief { to, .. }, _) => match audience(to.as_deref()).first() {
            Some(side) => format!("brief for {side}"),
            None => "brief".to_owned(),
        },
        (D::Setup(_), _) => "setup".to_owned(),
        (D::Sight { .. }, _) => "sight".to_owned(),
        _ => String::new(),
    }
}
