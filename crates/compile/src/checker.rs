//! The state of one compilation, and the order of its passes.

use std::collections::{BTreeMap, HashMap, HashSet};

use scn_diagnostic::{Code, Diagnostic, Span};
use scn_ir::*;
use scn_syntax::ast::{DeclarationKind as D, Name};

use crate::declare::FunctionState;
use crate::entries::Entry;
use crate::imports::Loaded;
use crate::index::Recorder;
use crate::scope::{Body, Global};
use crate::types::Ty;

/// An error has been reported; whatever depends on this part stays silent.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

/// Named parameters. One whose type could not be worked out has none.
pub type Signature = Vec<(String, Option<Ty>)>;

/// Past this many, further errors are dropped: finding their hints would only take time.
const MAX_DIAGNOSTICS: usize = 100;

pub struct Checker<'a> {
    pub loaded: &'a Loaded,
    /// By file: the offset of each line's end.
    line_ends: Vec<Vec<usize>>,
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    pub is_scenario: bool,
    /// Whether it is played on open tables, where units stand at points and distances are lengths.
    pub is_table: bool,

    pub globals: BTreeMap<String, (Global, Span)>,
    /// Several types may each have a value of one name.
    pub variants: BTreeMap<String, Vec<(EnumId, i64)>>,
    pub fields: HashMap<(Owner, String), FieldId>,
    /// By field.
    pub field_types: Vec<Ty>,
    /// By kind: the fields that it has.
    pub kind_fields: Vec<Vec<FieldId>>,
    /// By function.
    pub functions: Vec<FunctionState<'a>>,
    /// By event.
    pub event_signatures: Vec<Signature>,
    /// By phase.
    pub phase_signatures: Vec<Signature>,
    /// By action: its unit, its picks, and the values of the event that it interrupts.
    pub action_signatures: Vec<(Signature, Signature, Signature)>,
    /// By question: its answer, and what it is about.
    pub question_types: Vec<(Ty, Option<Ty>)>,
    /// The fields marked `each turn`.
    pub resets: Vec<FieldId>,
    /// Each `cancel name`, to check once all timers are known.
    pub cancelled_timers: Vec<Name>,

    // What earlier errors left unknown, so that nothing is reported twice.
    /// Kinds with a parent that could not be found.
    pub orphans: Vec<KindId>,
    /// Fields whose type could not be found.
    pub broken_fields: HashSet<String>,
    /// Every question met, whether or not it could be checked.
    pub prompts: HashSet<String>,

    /// The rule being checked.
    pub body: Body,
    /// How deep the checker's own recursion is.
    pub depth: usize,
    /// Some if an index was asked for.
    pub recorder: Option<Recorder<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(loaded: &'a Loaded) -> Self {
        Self {
            loaded,
            line_ends: (loaded.sources.iter())
                .map(|source| source.text.match_indices('\n').map(|(end, _)| end).collect())
                .collect(),
            program: Program::default(),
            diagnostics: Vec::new(),
            is_scenario: false,
            is_table: false,
            globals: BTreeMap::new(),
            variants: BTreeMap::new(),
            fields: HashMap::new(),
            field_types: Vec::new(),
            kind_fields: Vec::new(),
            functions: Vec::new(),
            event_signatures: Vec::new(),
            phase_signatures: Vec::new(),
            action_signatures: Vec::new(),
            question_types: Vec::new(),
            resets: Vec::new(),
            cancelled_timers: Vec::new(),
            orphans: Vec::new(),
            broken_fields: HashSet::new(),
            prompts: HashSet::new(),
            body: Body::default(),
            depth: 0,
            recorder: None,
        }
    }

    /// Names first, then types, then constants, then code, so that the order of declarations in
    /// a file never matters.
    pub fn check_program(&mut self) {
        let entries = &self.gather(&self.loaded.declarations);
        if let Some(recorder) = &mut self.recorder {
            recorder.declare_all(&self.loaded.declarations, entries);
        }
        self.declare_heading(entries);
        self.declare_enums(entries);
        self.declare_sides(entries);
        self.declare_kinds(entries);
        self.declare_map_names(entries);

        self.declare_options(entries);
        self.declare_variables(entries);
        self.declare_side_fields(entries);
        self.declare_kind_fields(entries);
        self.declare_functions(entries);
        self.declare_events(entries);
        self.declare_phases_and_movements(entries);
        self.declare_endings(entries);

        self.define_options(entries);
        self.define_secrets_and_briefs(entries);
        self.define_variables(entries);
        self.define_sides(entries);
        self.define_kinds(entries);
        self.define_maps(entries);

        self.define_functions();
        self.define_resets();
        self.define_events(entries);
        self.define_modifiers(entries);
        self.define_movements(entries);
        self.define_turn(entries);
        self.define_actions(entries);
        self.define_victory(entries);
        // These two refer to actions, and to the questions that all the code above asks.
        self.define_doctrines(entries);
        self.define_tests(entries);
        self.declare_nameless_rules(entries);
        self.check_cancelled_timers();
    }

    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.has_enough_errors() {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    fn has_enough_errors(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS
    }

    pub fn error(&mut self, code: Code, span: Span, message: &str, hint: &str) -> Reported {
        self.report(Diagnostic::error(code, message).at(span).hint(hint))
    }

    pub fn misplaced(&mut self, span: Span, message: &str, hint: &str) -> Reported {
        self.error(Code::Misplaced, span, message, hint)
    }

    /// Whether `name` may have been declared in a part that had an error.
    pub fn was_broken(&self, name: &str) -> bool {
        self.has_enough_errors() || self.loaded.broken_words.contains(name)
    }

    /// The position of `name` among `known`, or an error that says there is no such `what`.
    pub fn find(&mut self, what: &str, name: &Name, known: &[String]) -> Checked<usize> {
        if let Some(index) = known.iter().position(|known| *known == name.text) {
            self.note_found(what, name);
            return Ok(index);
        }
        self.offer_known(&name.text, what, known);
        if self.was_broken(&name.text) {
            return Err(Reported);
        }
        let code = if what == "event" { Code::UnknownEvent } else { Code::UnknownName };
        let mut error = Diagnostic::error(code, format!("there is no {what} `{}`", name.text))
            .at(name.span)
            .suggest(&name.text, known.iter().map(String::as_str));
        if (1..=20).contains(&known.len()) {
            let known = scn_diagnostic::join_or(known.iter().map(|name| format!("`{name}`")));
            error = error.or_hint(format!("it could be {known}"));
        }
        Err(self.report(error.or_hint("check the spelling, or declare it")))
    }

    /// Like [`Checker::find`], among the names of some rules.
    pub fn find_rule(&mut self, what: &str, name: &Name, rules: Vec<RuleId>) -> Checked<usize> {
        if let Some(index) = rules.iter().position(|&rule| self.program.name(rule) == name.text) {
            self.note_found(what, name);
            return Ok(index);
        }
        let names: Vec<String> = rules.iter().map(|&rule| self.program.name(rule).into()).collect();
        self.find(what, name, &names)
    }

    /// Enters a declaration in the rulebook.
    pub fn rule(&mut self, class: RuleClass, name: &Name, entry: &Entry<'_>) -> RuleId {
        let (mut docs, mut secret_docs) = (Vec::new(), Vec::new());
        for part in entry.parts().filter(|part| !part.doc.is_empty()) {
            match part.secret.filter(|_| part.secret != entry.secret) {
                Some(secret) => secret_docs.push((secret, part.doc.to_owned())),
                None => docs.push(part.doc),
            }
        }
        let rule = self.add_rule(class, name, docs.join("\n").trim_start(), entry.secret);
        self.program.rules[rule.index()].secret_docs = secret_docs;
        rule
    }

    /// Enters the declarations that have no name. Each rule spans the code that it is about.
    fn declare_nameless_rules(&mut self, entries: &[Entry<'a>]) {
        for entry in entries {
            let (class, name) = match entry.kind() {
                D::Turn(_) => (RuleClass::Turn, "The turn"),
                D::Sight { .. } => (RuleClass::Sight, "Sight"),
                D::Winner(_) => (RuleClass::Winner, "Who wins"),
                _ => continue,
            };
            self.rule(class, &Name { text: name.to_owned(), span: entry.declaration.span }, entry);
        }
    }

    pub fn add_rule(
        &mut self,
        class: RuleClass,
        name: &Name,
        doc: &str,
        secret: Option<SecretId>,
    ) -> RuleId {
        let (name, span, doc) = (name.text.clone(), name.span, doc.to_owned());
        self.program.rules.push(Rule { class, name, doc, span, secret, secret_docs: Vec::new() });
        RuleId::new(self.program.rules.len() - 1)
    }

    /// A name for a rule that has none: what it is, and where.
    pub fn name_by_place(&self, what: &str, span: Span) -> Name {
        let file = self.loaded.sources.iter().zip(&self.line_ends).nth(span.file as usize);
        let place = file.map_or(String::new(), |(source, ends)| {
            let line = 1 + ends.partition_point(|&end| end < span.start as usize);
            format!("{}:{line}", source.name.rsplit('/').next().unwrap_or(""))
        });
        Name { text: format!("{what} ({place})"), span }
    }

    pub fn source_text(&self, span: Span) -> &'a str {
        self.loaded.sources.get(span.file as usize).map_or("", |source| source.slice(span))
    }
}
