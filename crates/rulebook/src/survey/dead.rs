//! The parts of a rule that never run with these options.

use std::collections::HashSet;

use scn_ir::*;

use super::fold::Folder;

/// The addresses of the nodes that a walk is to pass over.
#[derive(Default)]
pub struct Dead(HashSet<usize>);

impl Dead {
    pub fn holds(&self, node: Node<'_>) -> bool {
        self.0.contains(&Self::address(node))
    }

    fn address(node: Node<'_>) -> usize {
        match node {
            Node::Expr(expr) => std::ptr::from_ref(expr).addr(),
            Node::Stmt(stmt) => std::ptr::from_ref(stmt).addr(),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        expr.walk(&mut |node| self.0.extend([Self::address(node)]));
    }

    fn block(&mut self, block: &Block) {
        block.iter().for_each(|stmt| stmt.walk(&mut |node| self.0.extend([Self::address(node)])));
    }
}

pub fn prune_expr(program: &Program, folder: &Folder<'_>, expr: &Expr, dead: &mut Dead) {
    match &expr.op {
        Op::And(both) | Op::Or(both) if folder.value(expr).is_some() => dead.expr(&both[1]),
        Op::If(parts) => {
            if let Some(holds) = folder.value(&parts[0]) {
                dead.expr(&parts[if holds != 0 { 2 } else { 1 }]);
            }
        }
        // To ask about a kind or a map is not to use it.
        Op::Compare(_, both) => {
            both.iter().filter(|it| matches!(it.op, Op::Const(_))).for_each(|it| dead.expr(it))
        }
        // Nor is it to read a value that a whole family inherits.
        Op::KindValue(_, kind) if let Op::Const(parent) = kind.op => {
            let family =
                program.kinds.iter().filter(|it| it.lineage.contains(&KindId(parent as u32)));
            if family.count() > 1 {
                dead.expr(kind);
            }
        }
        Op::Select(selection) => {
            let Source::List(list) = &selection.source else { return };
            let (Op::List(items), Some(filter)) = (&list.op, &selection.filter) else { return };
            // A filter over all the kinds of something is there to leave out the parents.
            let is_parent = |item: &Expr, value: i64| {
                let heirs =
                    program.kinds.iter().filter(|it| it.lineage.contains(&KindId(value as u32)));
                item.ty == Type::Kind && items.first() == Some(item) && heirs.count() == items.len()
            };
            for item in items {
                if let Some(value) = folder.value(item)
                    && (folder.value_with(filter, &[(selection.binder, value)]) == Some(0)
                        || (items.len() > 1 && is_parent(item, value)))
                {
                    dead.expr(item);
                }
            }
        }
        _ => {}
    }
}

pub fn prune_stmt(folder: &Folder<'_>, stmt: &Stmt, dead: &mut Dead) {
    match &stmt.act {
        Act::If { branches, otherwise } => {
            let mut is_settled = false;
            for (condition, body) in branches {
                let holds = folder.value(condition);
                if is_settled || holds == Some(0) {
                    dead.expr(condition);
                    dead.block(body);
                }
                is_settled |= holds == Some(1);
            }
            if is_settled {
                dead.block(otherwise);
            }
        }
        Act::For { list, body, .. } if folder.is_empty(list) => dead.block(body),
        Act::While { condition, body } if !folder.may_hold(condition) => dead.block(body),
        _ => {}
    }
}

/// Whether the rest of the block never runs, as after `if not SWITCH { return }`.
pub fn always_returns(folder: &Folder<'_>, stmt: &Stmt) -> bool {
    let Act::If { branches, .. } = &stmt.act else { return false };
    branches.first().is_some_and(|(condition, body)| {
        matches!(body.last(), Some(Stmt { act: Act::Return(_), .. }))
            && folder.value(condition) == Some(1)
    })
}

/// Those nodes of a walk that can run.
pub fn without_dead<'n>(
    program: &Program,
    folder: &Folder<'_>,
    mut nodes: Vec<Node<'n>>,
) -> Vec<Node<'n>> {
    let mut dead = Dead::default();
    nodes.retain(|&node| {
        let is_dead = dead.holds(node);
        match node {
            _ if is_dead => {}
            Node::Expr(expr) => prune_expr(program, folder, expr, &mut dead),
            Node::Stmt(stmt) => prune_stmt(folder, stmt, &mut dead),
        }
        !is_dead
    });
    nodes
}
