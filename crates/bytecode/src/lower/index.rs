//! The declarations that lowering looks up, in the order in which they apply. Those that the
//! options switch off are left out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use scn_ir::*;

pub struct Index<'a> {
    /// By event: its `on` handlers, and its `before` handlers.
    handlers: Vec<[Vec<usize>; 2]>,
    /// By field.
    modifiers: Vec<Vec<(&'a Modifier, &'a Expr)>>,
    /// Those without a subject, and those with one.
    actions: [Vec<ActionId>; 2],
    pub conditional_endings: Vec<(EndingId, &'a Expr)>,
}

impl<'a> Index<'a> {
    pub fn new(program: &'a Program, options: &[i64]) -> Self {
        let mut handlers = vec![[Vec::new(), Vec::new()]; program.events.len()];
        let mut by_priority: Vec<_> = program.handlers.iter().enumerate().collect();
        by_priority.sort_by_key(|(_, handler)| Reverse(handler.priority));
        for (index, handler) in by_priority {
            if !handler.when.as_ref().is_some_and(|when| is_plainly_false(program, when, options)) {
                handlers[handler.event.index()][usize::from(handler.before)].push(index);
            }
        }

        let mut modifiers = vec![Vec::new(); program.fields.len()];
        let mut by_priority: Vec<_> = program.modifiers.iter().collect();
        by_priority.sort_by_key(|modifier| Reverse(modifier.priority));
        for modifier in by_priority {
            for (field, value) in &modifier.changes {
                modifiers[field.index()].push((modifier, value));
            }
        }

        let mut actions = [Vec::new(), Vec::new()];
        for (index, action) in program.actions.iter().enumerate() {
            if action.interrupts.is_none() && !program.is_switched_off(action, options) {
                actions[usize::from(action.subject.is_some())].push(ActionId::new(index));
            }
        }

        let conditional_endings = (program.endings.iter().enumerate())
            .filter(|(_, ending)| ending.is_sudden())
            .filter_map(|(index, ending)| Some((EndingId::new(index), ending.when.as_ref()?)))
            .collect();
        Self { handlers, modifiers, actions, conditional_endings }
    }

    /// Higher priority first, then in source order.
    pub fn handlers(&self, event: EventId, before: bool) -> &[usize] {
        &self.handlers[event.index()][usize::from(before)]
    }

    /// Each with the value that it gives the field: higher priority first, then in source order.
    pub fn modifiers(&self, field: FieldId) -> &[(&'a Modifier, &'a Expr)] {
        &self.modifiers[field.index()]
    }

    /// The actions that have a subject, or that have none. Interrupts are not among them.
    pub fn actions_on_offer(&self, with_subject: bool) -> &[ActionId] {
        &self.actions[usize::from(with_subject)]
    }
}

/// A condition that only a secret makes false stays, or a preview would tell that it is.
fn is_plainly_false(program: &Program, condition: &Expr, options: &[i64]) -> bool {
    let mut nodes = Vec::new();
    program.constant(condition, options) == Some(0) && {
        condition.walk(&mut |node| nodes.push(node));
        secrets_used(program, nodes).is_empty()
    }
}

/// The secrets whose options or definitions give a value to some code, or to what it calls.
pub fn secrets_used<'a>(program: &'a Program, mut unread: Vec<Node<'a>>) -> BTreeSet<SecretId> {
    let (mut secrets, mut called) = (BTreeSet::new(), BTreeSet::new());
    while let Some(node) = unread.pop() {
        match node {
            Node::Expr(Expr { op: Op::Option(id), .. }) => {
                secrets.extend(program[program[*id].rule].secret)
            }
            Node::Expr(Expr { op: Op::Call(id, _), ty, .. })
                if *ty != Type::Nothing && called.insert(id) =>
            {
                secrets.extend(program[program[*id].rule].secret);
                program[*id].walk(&mut |node| unread.push(node));
            }
            _ => {}
        }
    }
    secrets
}
