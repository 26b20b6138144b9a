//! What a roll reads that may differ from game to game, or from turn to turn.

use scn_engine::{Game, Reader};
use scn_ir::*;

/// Each in an author's words, such as "`bonus` is 2".
pub fn of(game: &Game, function: FunctionId) -> Vec<String> {
    let (program, analysis) = (&*game.rules.program, &game.rules.analysis);
    let call = Expr::new(Op::Call(function, Vec::new()), Type::Nothing, Default::default());
    let (view, mut assumed) = (game.view(Reader::Referee), Vec::new());
    for (link, _) in analysis.links_of(program, &call) {
        let (Link::Reads(id) | Link::ReadsModified(id)) = link else { continue };
        if !analysis.is_modified(id) && is_settled_by_setup(program, id, &game.rules.options) {
            continue;
        }
        let name = program.name(program[id].rule);
        let value = view.variables.iter().find(|(known, _)| *known == name);
        let words = match (program[id].owner, value) {
            (Owner::Game, Some((_, value))) => {
                format!("`{name}` = {}", value.to_string().replace('"', ""))
            }
            (Owner::Side, _) => format!("the sides' `{name}`"),
            (Owner::Unit, _) => format!("the units' `{name}`"),
            (Owner::Place, _) => format!("the places' `{name}`"),
            _ => format!("`{name}`"),
        };
        if !assumed.contains(&words) {
            assumed.push(words);
        }
    }
    let others = [
        (
            Effects::READS_UNIT | Effects::READS_UNITS,
            "the units in play and their places".to_owned(),
        ),
        (Effects::USES_SIGHT | Effects::USES_MOVEMENT, "the state of the map".to_owned()),
        (Effects::READS_SCORES, "the scores".to_owned()),
        (Effects::READS_COURSE, format!("turn {}", view.turn)),
    ];
    let effects = analysis.of_function(function);
    assumed.extend(others.into_iter().filter(|(read, _)| effects.intersects(*read)).map(|it| it.1));
    assumed
}

/// Whether nothing sets a field but lines of set-up that always run, and give it a constant.
fn is_settled_by_setup(program: &Program, field: FieldId, options: &[i64]) -> bool {
    let mut settings = 0;
    program.walk(&mut |node| {
        settings += usize::from(
            matches!(node, Node::Stmt(Stmt { act: Act::Set(slot, _), .. }) if slot.field == field),
        );
    });
    let is_constant = |expr: &Expr| program.constant(expr, options).is_some();
    let is_sure = |stmt: &&Stmt| matches!(&stmt.act, Act::Set(slot, value) if slot.field == field && is_constant(value) && slot.of.as_deref().is_none_or(is_constant));
    program[field].pile.is_none()
        && program.setup.iter().flatten().filter(is_sure).count() == settings
}
