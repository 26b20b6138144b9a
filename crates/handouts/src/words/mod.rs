//! Puts rules into English, with the options' values filled in.
//!
//! A name from the scenario stands between backticks, as in doc comments, and is set in italics.

mod cards;
mod conditions;
mod instructions;
mod lists;
mod offers;
mod steps;
mod values;

use std::collections::BTreeMap;

use scn_ir::*;

pub use self::steps::Step;
use crate::sheet::Sheet;

/// A definition with no doc comment is spelt out where it is used, if it is no longer than this.
const LONGEST_INLINED: usize = 90;
const DEEPEST_INLINED: u8 = 2;

#[derive(Clone)]
pub struct Words<'a> {
    sheet: Sheet<'a>,
    program: &'a KnownProgram,
    names: BTreeMap<LocalId, String>,
    /// The values given to a definition that is being spelt out, where they are fixed.
    known: Vec<(LocalId, i64)>,
    depth: u8,
}

impl<'a> Sheet<'a> {
    pub fn words(self) -> Words<'a> {
        Words {
            sheet: self,
            program: self.program,
            names: BTreeMap::new(),
            known: Vec::new(),
            depth: 0,
        }
    }
}

impl<'a> Words<'a> {
    /// A value, or a condition, unless it names something that the reader may not know.
    pub fn of(&self, expr: &Expr) -> String {
        match (self.sheet.knows_all(expr), &expr.ty) {
            (true, Type::Bool) => self.condition(expr, true),
            (true, _) => self.value(expr),
            (false, Type::Bool) => "the referee says so".to_owned(),
            (false, _) => "what the referee says".to_owned(),
        }
    }

    /// A condition, unless it always holds.
    pub fn proviso<'e>(&self, condition: impl Into<Option<&'e Expr>>) -> Option<String> {
        condition.into().filter(|it| self.fold(it) != Some(1)).map(|it| self.of(it))
    }

    #[must_use]
    pub fn naming(&self, local: LocalId, name: impl Into<String>) -> Self {
        let mut words = self.clone();
        words.names.insert(local, name.into());
        words
    }

    #[must_use]
    pub fn with_parameters(&self, parameters: &[Parameter]) -> Self {
        let mut words = self.clone();
        for (index, Parameter { name, ty }) in (0..).zip(parameters) {
            let is_alone = parameters.iter().filter(|other| other.ty == *ty).count() == 1;
            let name = match name.len() == 1 && is_alone {
                true => format!("the {}", type_noun(self.program, ty)),
                false => local_words(name, ty),
            };
            words.names.insert(LocalId(index), name);
        }
        words
    }

    /// What the first few locals are called.
    pub fn parameter_names(&self) -> Vec<String> {
        self.names.values().cloned().collect()
    }

    /// When a handler runs, and words for the values of its event.
    pub fn occasion(&self, handler: &Handler) -> (String, Self) {
        let event = &self.program[handler.event];
        let words = self.with_parameters(&event.parameters);
        let lead = if handler.before { "Just before" } else { "When" };
        let mut text = match Happening::of(handler.event) {
            Some(Happening::TurnStart) => "At the start of each turn".to_owned(),
            Some(Happening::TurnEnd) => "At the end of each turn".to_owned(),
            Some(Happening::GameEnd) => "At the end of the game".to_owned(),
            Some(Happening::Created) => format!("{lead} a unit comes into play"),
            Some(Happening::Moved) => format!("{lead} a unit moves a step"),
            Some(Happening::Removed) => format!("{lead} a unit is removed"),
            Some(Happening::Revealed) => format!("{lead} a unit is revealed"),
            Some(Happening::Won) => format!("{lead} a side wins"),
            Some(Happening::Lost) => format!("{lead} a side loses"),
            None if !self.sheet.knows(event.rule) => format!("{lead} the referee calls for it"),
            None => {
                format!("{} {}", if handler.before { lead } else { "On" }, self.term(event.rule))
            }
        };
        text.extend(words.proviso(&handler.when).map(|when| format!(", if {when}")));
        text.extend(handler.once.then_some(" (the first time only)"));
        (text, words)
    }

    /// What a row of a table applies to.
    pub fn heading<T>(&self, row: &Row<T>) -> String {
        let pattern = |pattern: &Pattern| match pattern {
            Pattern::Equal(value) => self.of(value),
            Pattern::Between(Some(low), Some(high)) => {
                format!("{} to {}", self.of(low), self.of(high))
            }
            Pattern::Between(Some(low), None) => {
                format!("{} or more", self.of(low).trim_end_matches('+'))
            }
            Pattern::Between(None, Some(high)) => format!("up to {}", self.of(high)),
            Pattern::Between(None, None) => "any".to_owned(),
            Pattern::Kind(kind) => self.kind(*kind),
        };
        let patterns = row.patterns.iter().map(pattern).collect::<Vec<_>>().join(", ");
        match (patterns.is_empty(), self.proviso(&row.when)) {
            (true, None) => "otherwise".to_owned(),
            (true, Some(when)) => format!("if {when}"),
            (false, None) => patterns,
            (false, Some(when)) => format!("{patterns}, if {when}"),
        }
    }

    pub fn kind(&self, kind: KindId) -> String {
        let kind = &self.program[kind];
        match self.sheet.knows(kind.rule) {
            false => "something secret".to_owned(),
            true if kind.unique || kind.title != self.program.name(kind.rule) => kind.title.clone(),
            true => spaced(&kind.title).to_lowercase(),
        }
    }

    pub fn term(&self, rule: RuleId) -> String {
        let name = self.program.name(rule);
        // An `override` leaves the definition that it replaces under the same name, before itself.
        let mut later = self.program.functions.iter().skip_while(|it| it.rule != rule).skip(1);
        let is_replaced = later.any(|function| self.program.name(function.rule) == name);
        match self.sheet.knows(rule) {
            true => format!("`{}{}`", spaced(name), if is_replaced { ", basic form" } else { "" }),
            false => "a secret rule".to_owned(),
        }
    }

    fn fold(&self, expr: &Expr) -> Option<i64> {
        self.sheet.folder().value_with(expr, &self.known)
    }

    fn local(&self, id: LocalId, expr: &Expr) -> String {
        let written = || local_words(&self.program.source_words(expr.span), &expr.ty);
        self.names.get(&id).cloned().unwrap_or_else(written)
    }

    /// The body of a short definition that has no words of its own, as `word` puts it.
    fn inlined(&self, call: &Expr, word: impl Fn(&Self, &Expr) -> String) -> Option<String> {
        let (words, body) = self.entered(call)?;
        Some(word(&words, body)).filter(|text| text.len() <= LONGEST_INLINED)
    }

    fn entered(&self, call: &Expr) -> Option<(Self, &'a Expr)> {
        let Op::Call(function, arguments) = &call.op else { return None };
        let Function { rule, body: FunctionBody::Value(body), .. } = &self.program[*function]
        else {
            return None;
        };
        let rule = &self.program[*rule];
        let is_plain = rule.doc.is_empty() && rule.class == RuleClass::Definition;
        (is_plain && self.depth < DEEPEST_INLINED && self.sheet.knows_all(body)).then(|| {
            let names = (0..).map(LocalId).zip(arguments.iter().map(|it| self.operand(it)));
            let known =
                (0..).zip(arguments).filter_map(|(id, it)| Some((LocalId(id), self.fold(it)?)));
            (
                Self {
                    names: names.collect(),
                    known: known.collect(),
                    depth: self.depth + 1,
                    ..*self
                },
                body,
            )
        })
    }
}

/// `LukkaHero` and `turn_limit` as separate words.
pub fn spaced(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push(' ');
        }
        text.push(if letter == '_' { ' ' } else { letter });
    }
    text
}

pub fn capitalised(text: &str) -> String {
    if text.strip_prefix('d').is_some_and(|it| it.starts_with(|next: char| next.is_ascii_digit())) {
        return text.to_owned();
    }
    let (marks, rest) = text.split_at(text.len() - text.trim_start_matches('`').len());
    let mut letters = rest.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    marks.chars().chain(first).chain(letters).collect()
}

/// "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>, last_joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {last_joint} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn with_article(noun: &str) -> String {
    let is_vowel = noun.starts_with(['a', 'e', 'i', 'o']) || noun.starts_with("und");
    format!("{} {noun}", if is_vowel { "an" } else { "a" })
}

pub fn local_words(name: &str, ty: &Type) -> String {
    let is_thing = ty.is_optional() || ty.is_list();
    match name {
        _ if !is_thing => format!("`{}`", spaced(name)),
        "it" => name.to_owned(),
        "from" => "the origin".to_owned(),
        "to" => "the destination".to_owned(),
        "actor" => "the acting side".to_owned(),
        _ if name.len() == 1 => format!("`{}`", name.to_uppercase()),
        _ => format!("the {}", spaced(name)),
    }
}

fn type_noun(program: &Program, ty: &Type) -> String {
    let noun = match ty {
        Type::Enum(id) => return spaced(&program[*id].name).to_lowercase(),
        Type::List(element) => return format!("set of {}s", type_noun(program, element)),
        Type::Bool => "yes or no",
        Type::Int | Type::Target | Type::Fraction | Type::Nothing => "number",
        Type::Length => "length",
        Type::Dice => "dice",
        Type::Text => "message",
        Type::Side => "side",
        Type::Unit => "unit",
        Type::Kind => "kind",
        Type::Place => "place",
        Type::Point => "point",
        Type::Map => "map",
    };
    noun.to_owned()
}

pub fn possessive(owner: &str) -> String {
    if owner == "it" { "its".to_owned() } else { format!("{owner}’s") }
}

/// The text without what is in brackets.
fn unbracketed(text: &str) -> String {
    let mut depth = 0;
    let is_outside = |&letter: &char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    };
    text.chars().filter(is_outside).collect()
}
