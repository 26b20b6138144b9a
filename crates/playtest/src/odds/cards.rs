//! Odds that rest on how the cards were dealt in set-up, for which one deal cannot stand.

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Reader};
use scn_ir::*;

use super::{Odds, ratio, summarise};

/// None if the function reads no card that was dealt unseen. `random(PILE)` and `chance` are
/// answered over all deals, as a spectator would reckon them, and anything else is refused.
pub fn over_all_deals(game: &Game, function: FunctionId) -> Result<Option<Odds>, Fault> {
    let (rules, world) = (&**game.rules(), &game.state.world);
    let (program, piles) = (&*rules.program, &world.piles);
    // The spectator's tally has pools only once cards have moved unseen.
    if piles.tallies.last().is_none_or(|tally| tally.heaps.len() == piles.stacks.len()) {
        return Ok(None);
    }
    let onlooker = world.viewpoint(Reader::Spectator);
    let constant = |expr: &Expr| program.constant(expr, &rules.options);
    let pile = |field: FieldId, side: Option<&Expr>| {
        world.pile(rules, field, side.map_or(Some(NONE), constant)?).ok()
    };
    let exact = |chance: Fraction| ratio(chance.parts().0, chance.parts().1);
    let body = match &program[function].body {
        FunctionBody::Value(value) => Some(&value.op),
        _ => None,
    };
    let results: Option<Vec<_>> = match body {
        Some(Op::Random(list)) if let Op::Field(slot) = &list.op => {
            pile(slot.field, slot.of.as_deref()).map(|pile| {
                let odds = piles.odds_if_shuffled(&world.sight, onlooker.mask, pile).into_iter();
                let outcome = |card: KindId| (None, card.0.into(), program[card].title.clone());
                odds.map(|(card, chance)| (outcome(card), exact(chance))).collect()
            })
        }
        Some(Op::Builtin(Builtin::DrawChance(field), values)) => {
            pile(*field, values.get(1)).zip(constant(&values[0])).map(|(pile, kind)| {
                let odds = world.draw_odds(rules, onlooker, pile).into_iter();
                let fitting = odds.filter(|(card, _)| program.is_a(*card, KindId(kind as u32)));
                let sum = fitting.fold(ratio(0, 1), |sum, (_, chance)| sum + exact(chance));
                vec![((Some(sum.clone()), 0, sum.to_string()), ratio(1, 1))]
            })
        }
        _ => None,
    };
    if let Some(results) = results.filter(|results| !results.is_empty()) {
        return Ok(Some(summarise(results.into_iter().collect(), false)));
    }
    if !reads_unseen_cards(game, function) {
        return Ok(None);
    }
    let error = Diagnostic::error(Code::Misplaced, "these odds depend on how the cards are dealt");
    let hint = "ask for `random(PILE)` or `chance(CARD, PILE)` by itself; \
                for anything else, write a `measure` and run `scn sim`";
    Err(error.hint(hint).into())
}

fn reads_unseen_cards(game: &Game, function: FunctionId) -> bool {
    let program = &*game.rules().program;
    let (mut waiting, mut called, mut reads) = (vec![function], vec![function], false);
    while let Some(function) = waiting.pop() {
        program[function].walk(&mut |node| {
            let Node::Expr(Expr { op, .. }) = node else { return };
            match op {
                Op::Field(Slot { field, .. }) | Op::Builtin(Builtin::DrawChance(field), _) => {
                    reads |= program[*field].pile.as_ref().is_some_and(|it| it.face != PileFace::Up)
                }
                Op::Call(callee, _) if !called.contains(callee) => {
                    called.push(*callee);
                    waiting.push(*callee);
                }
                _ => {}
            }
        });
    }
    reads
}
