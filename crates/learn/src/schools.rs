//! Sides that the rules treat alike learn one doctrine between them, from all their games.

use std::collections::BTreeSet;

use scn_ir::*;

use crate::survey::Survey;
use crate::text::replacing_words;
use crate::victory::{scorings, sides_in};

pub fn schools(program: &Program, survey: &Survey, pupils: &[SideId]) -> Vec<Vec<SideId>> {
    let has_decided = |side: &SideId| survey.topics[side.index()].iter().any(|it| it.decisions > 0);
    let are_alike = |a: SideId, b: SideId| {
        let parts = |sides: &[SideId]| sides.contains(&a) != sides.contains(&b);
        let are_twins = || {
            let [ours, theirs] = [a, b].map(|side| &survey.kinds[side.index()]);
            let are_armed_alike =
                2 * ours.intersection(theirs).count() >= ours.len().max(theirs.len());
            are_armed_alike && mirror_each_other(program, [a, b])
        };
        (!is_privileged(program, a) && !is_privileged(program, b) || are_twins())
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

/// Each way to win or to score, as the expressions that say whose it is and those that say the rest.
fn privileges(program: &Program) -> Vec<(Vec<&Expr>, Vec<&Expr>)> {
    let mut all = vec![(Vec::from_iter(&program.winner), Vec::new())];
    all.extend(
        program.endings.iter().map(|it| (it.when.iter().chain(&it.won_by).collect(), vec![])),
    );
    all.extend(program.grades.iter().map(|it| (vec![&it.sides], it.table.by.iter().collect())));
    all.extend(scorings(program).map(|it| (vec![it.to], it.terms)));
    all
}

fn is_privileged(program: &Program, side: SideId) -> bool {
    let whose = privileges(program).into_iter().flat_map(|(whose, _)| whose);
    let actors = program.actions.iter().flat_map(|action| &action.by);
    whose.chain(actors).flat_map(sides_in).any(|named| named == side)
}

/// Whether two sides' privileges read the same with their names exchanged. Two bots that learned such
/// a game apart would differ by luck, and a fair game would seem to favour one.
fn mirror_each_other(program: &Program, pair: [SideId; 2]) -> bool {
    let is_for_one = |by: &Expr| pair.iter().filter(|it| sides_in(by).contains(it)).count() == 1;
    let [a, b] = pair.map(|side| program.side_name(side));
    // The order of the parts of an `or` makes no difference.
    let reading = |changes: &[(&str, &str)]| {
        let parts = |expr: &&Expr| {
            let text = replacing_words(&program.source_words(expr.span), changes);
            BTreeSet::from_iter(text.split(" or ").map(String::from))
        };
        let all = privileges(program).into_iter();
        BTreeSet::from_iter(
            all.map(|(whose, rest)| Vec::from_iter(whose.iter().chain(&rest).map(parts))),
        )
    };
    !program.actions.iter().flat_map(|action| &action.by).any(is_for_one)
        && reading(&[(a, b), (b, a)]) == reading(&[])
}
