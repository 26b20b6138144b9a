//! The one analysis of what code reads, writes, throws, asks and can fail at.

mod certainty;
mod classify;

pub use certainty::Certainty;
pub use classify::Link;

use rustc_hash::FxHashSet;
use scn_diagnostic::Span;

use self::classify::{FieldUse, classify};
use crate::*;

/// The effects of a program's code. It is worked out once, in time that grows as the program does.
#[derive(Debug)]
pub struct Analysis {
    /// By field.
    fields: Vec<FieldUse>,
    /// Of each function, and after those of each field's modifiers, with all that they call.
    callees: Vec<Effects>,
    functions: usize,
    everything: Effects,
    has_secret_values: bool,
    has_secret_points: bool,
}

impl Analysis {
    pub fn of(program: &Program) -> Self {
        let fields = FieldUse::of(program);
        let functions = program.functions.len();
        let callees = vec![Effects::empty(); functions + fields.len()];
        let mut analysis = Self {
            fields,
            callees,
            functions,
            everything: declared_effects(program),
            has_secret_values: !program.secrets.is_empty()
                || program.fields.iter().any(|field| field.secret_to.is_some()),
            has_secret_points: can_score_in_secret(program),
        };
        analysis.follow_calls(program);
        program.walk(&mut |node| analysis.everything |= analysis.classify(program, node).0);
        analysis
    }

    fn classify(&self, program: &Program, node: Node<'_>) -> (Effects, Option<Link>) {
        classify(program, &self.fields, node)
    }

    /// The index in `callees` of the code that a link runs on the spot.
    fn callee(&self, link: Option<Link>) -> Option<usize> {
        match link? {
            Link::Calls(function) => Some(function.index()),
            Link::ReadsModified(field) => Some(self.functions + field.index()),
            Link::Reads(_)
            | Link::Sets(_)
            | Link::Raises(_)
            | Link::Plays(_)
            | Link::Ends(_)
            | Link::SetsTimer(_)
            | Link::BreaksOff => None,
        }
    }

    fn follow_calls(&mut self, program: &Program) {
        let mut effects = self.callees.clone();
        let mut callers = vec![Vec::new(); effects.len()];
        let mut note = |caller: usize, node: Node<'_>| {
            let (own, link) = self.classify(program, node);
            effects[caller] |= own;
            self.callee(link).into_iter().for_each(|callee| callers[callee].push(caller));
        };
        for (index, function) in program.functions.iter().enumerate() {
            function.walk(&mut |node| note(index, node));
        }
        for modifier in &program.modifiers {
            for (field, value) in &modifier.changes {
                for expr in modifier.when.iter().chain([value]) {
                    expr.walk(&mut |node| note(self.functions + field.index(), node));
                }
            }
        }
        for (own, function) in effects.iter_mut().zip(&program.functions) {
            *own |= classify::of_entering(program, function);
        }
        // A caller is looked at again only when it has gained a flag, and there are few flags.
        let mut waiting: Vec<usize> = (0..effects.len()).collect();
        while let Some(callee) = waiting.pop() {
            let gained = effects[callee];
            for &caller in &callers[callee] {
                if !effects[caller].contains(gained) {
                    effects[caller] |= gained;
                    waiting.push(caller);
                }
            }
        }
        self.callees = effects;
    }

    /// Of one node and what it calls, without the nodes inside it.
    pub fn of_node(&self, program: &Program, node: Node<'_>) -> Effects {
        let (own, link) = self.classify(program, node);
        own | self.callee(link).map_or(Effects::empty(), |callee| self.callees[callee])
    }

    pub fn of_expr(&self, program: &Program, expr: &Expr) -> Effects {
        let mut effects = Effects::empty();
        expr.walk(&mut |node| effects |= self.of_node(program, node));
        effects
    }

    pub fn of_function(&self, function: FunctionId) -> Effects {
        self.callees[function.index()]
    }

    /// What one node names, if anything.
    pub fn link(&self, program: &Program, node: Node<'_>) -> Option<Link> {
        self.classify(program, node).1
    }

    /// All that some statements name, themselves or through the functions that they call. Each
    /// link comes once, in the order written, with the first place that has it.
    pub fn links<'a>(
        &self,
        program: &'a Program,
        block: impl IntoIterator<Item = &'a Stmt>,
    ) -> Vec<(Link, Span)> {
        let mut waiting = Vec::new();
        block.into_iter().for_each(|stmt| stmt.walk(&mut |node| waiting.push(node)));
        self.links_from(program, waiting)
    }

    /// The same, for an expression.
    pub fn links_of<'a>(&self, program: &'a Program, expr: &'a Expr) -> Vec<(Link, Span)> {
        let mut waiting = Vec::new();
        expr.walk(&mut |node| waiting.push(node));
        self.links_from(program, waiting)
    }

    fn links_from<'a>(
        &self,
        program: &'a Program,
        mut waiting: Vec<Node<'a>>,
    ) -> Vec<(Link, Span)> {
        waiting.reverse();
        let (mut links, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(node) = waiting.pop() {
            let Some(link) = self.link(program, node).filter(|link| seen.insert(*link)) else {
                continue;
            };
            links.push((link, node.span()));
            if let Link::Calls(function) = link {
                let before = waiting.len();
                program[function].walk(&mut |node| waiting.push(node));
                waiting[before..].reverse();
            }
        }
        links
    }

    /// Whether any rule sets a field.
    pub fn is_written(&self, field: FieldId) -> bool {
        self.fields[field.index()].is_written
    }

    /// Whether any modifier changes what a field reads as.
    pub fn is_modified(&self, field: FieldId) -> bool {
        self.fields[field.index()].is_modified
    }

    /// Whether any unit can be masked or hidden.
    pub fn conceals_units(&self) -> bool {
        self.everything.contains(Effects::CONCEALS_UNITS)
    }

    /// Whether the scenario has any way to keep something from a seat.
    pub fn has_secrets(&self) -> bool {
        self.has_secret_values || self.everything.contains(Effects::KEEPS_SECRETS)
    }

    /// Whether a seat could fail to hear of some points.
    pub fn has_secret_points(&self) -> bool {
        self.has_secret_points
    }

    /// Whether code gives the same values whoever is looking. It can, even with secrets, if those
    /// are only in words and orders.
    pub fn reads_alike_for_all(&self) -> bool {
        let hides_scores = self.everything.contains(Effects::KEEPS_SECRETS | Effects::READS_SCORES);
        !(self.has_secret_values || self.conceals_units() || hides_scores)
    }
}

impl Handler {
    /// Its statements: one block, or one for each row of a random event.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (block, rows) = match &self.reaction {
            Reaction::Block(block) => (Some(block), &[][..]),
            Reaction::RandomEvent(table) => (None, &table.rows[..]),
            Reaction::Interrupt(_) | Reaction::Points { .. } => (None, &[][..]),
        };
        block.into_iter().chain(rows.iter().map(|row| &row.result))
    }
}

fn has_secret_rows(handler: &Handler) -> bool {
    match &handler.reaction {
        Reaction::Points { table, .. } => {
            table.rows.iter().any(|row| row.result.secret_to.is_some())
        }
        Reaction::Block(_) | Reaction::RandomEvent(_) | Reaction::Interrupt(_) => false,
    }
}

/// Points are heard of by whoever hears the rule that gives them.
fn can_score_in_secret(program: &Program) -> bool {
    let mut is_narrowed = !program.secrets.is_empty()
        || program.actions.iter().any(|action| action.is_secret)
        || program.handlers.iter().any(has_secret_rows);
    program.walk(&mut |node| {
        is_narrowed |= matches!(
            node,
            Node::Stmt(Stmt { act: Act::Secretly { .. } | Act::Simultaneously { .. }, .. })
        )
    });
    is_narrowed
}

/// What declarations keep secret by themselves, with no statement to say so.
fn declared_effects(program: &Program) -> Effects {
    if program.kinds.iter().any(|kind| kind.mask.is_some() || kind.starts_hidden) {
        Effects::KEEPS_SECRETS | Effects::CONCEALS_UNITS
    } else if program.briefs.iter().any(|brief| brief.to.is_some())
        || program.actions.iter().any(|action| action.is_secret)
        || program.handlers.iter().any(has_secret_rows)
    {
        Effects::KEEPS_SECRETS
    } else {
        Effects::empty()
    }
}
