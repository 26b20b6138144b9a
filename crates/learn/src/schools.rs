//! Sides that the rules treat alike learn one doctrine between them, from all their games.

use scn_ir::*;

use crate::survey::Survey;

pub fn schools(program: &Program, survey: &Survey, pupils: &[SideId]) -> Vec<Vec<SideId>> {
    let named = named_in_victory(program);
    let has_decided = |side: &SideId| survey.topics[side.index()].iter().any(|it| it.decisions > 0);
    let are_alike = |a: SideId, b: SideId| {
        let parts = |sides: &[SideId]| sides.contains(&a) != sides.contains(&b);
        !named.contains(&a)
            && !named.contains(&b)
            && (program[a].role == SideRole::Seat) == (program[b].role == SideRole::Seat)
            && !program.teams.iter().any(|team| parts(&team.sides))
            && !program.secrets.iter().any(|secret| parts(&secret.known_to))
    };
    let mut schools: Vec<Vec<SideId>> = Vec::new();
    // A seat that only plays a side has nothing of its own to learn.
    for &side in pupils.iter().filter(|it| program[**it].role != SideRole::Seat || has_decided(it))
    {
        match schools.iter_mut().find(|school| are_alike(school[0], side)) {
            Some(school) => school.push(side),
            None => schools.push(vec![side]),
        }
    }
    schools
}

/// The sides that have a way to win or to score, or an action, of their own.
fn named_in_victory(program: &Program) -> Vec<SideId> {
    let mut exprs: Vec<&Expr> = program.winner.iter().collect();
    exprs.extend(program.endings.iter().flat_map(|it| it.when.iter().chain(&it.won_by)));
    exprs.extend(program.grades.iter().map(|grades| &grades.sides));
    exprs.extend(program.actions.iter().flat_map(|action| &action.by));
    for handler in &program.handlers {
        if let Reaction::Points { to, .. } = &handler.reaction {
            exprs.push(to);
        }
    }
    let mut named = Vec::new();
    for expr in exprs {
        expr.walk(&mut |node| {
            if let Node::Expr(Expr { op: Op::Const(side), ty: Type::Side, .. }) = node {
                named.extend(u32::try_from(*side).map(SideId));
            }
        });
    }
    named
}
