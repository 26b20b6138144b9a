//! Parts of the rules that are worked out by themselves, to show how a game stands.

use scn_ir::*;

use super::grounds::{Ground, Grounds};
use super::routines::heads;
use super::tracing::{Binding, Bindings, Tracer};

pub type ReadingId = usize;

/// Each is lowered to a routine that is given one side or unit.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    /// A list gives its length. The local, if any, holds what the routine is given.
    Value(&'a Expr, Option<LocalId>),
    /// The title of a side's grade, or none if the table does not grade it.
    Grade(&'a Grades),
}

#[derive(Default)]
pub struct Readings<'a> {
    pub list: Vec<Reading<'a>>,
    pub grounds: Vec<Grounds>,
}

impl<'a> Readings<'a> {
    pub fn add(&mut self, tracer: &mut Tracer<'a>, reading: Reading<'a>) -> ReadingId {
        let (exprs, given): (Vec<_>, _) = match reading {
            Reading::Value(expr, given) => (vec![expr], given),
            Reading::Grade(it) => (heads(&it.table).chain([&it.sides]).collect(), Some(LocalId(0))),
        };
        let given = given.map(|local| (local, Binding::held(LocalId(0), Grounds::new())));
        let locals: Bindings = given.into_iter().collect();
        let grounds = exprs.into_iter().flat_map(|expr| tracer.of_expr(expr, &locals));
        // A reading counts the points that its reader knows of, as the scores that they see do.
        self.grounds.push(grounds.filter(|&it| it != Ground::Scores).collect());
        self.list.push(reading);
        self.list.len() - 1
    }
}
