//! The piles of cards in a game: one for each shared pile, and one for each side of any other.

use scn_diagnostic::Code;
use scn_ir::*;

use crate::fault::{Fault, fault};
use crate::sides::{EVERYONE, Mask, REFEREE};

#[derive(Clone, Debug)]
pub struct PileLayout {
    pub field: FieldId,
    pub side: Option<SideId>,
    pub sort: PileSort,
    pub family: KindId,
    /// The sides that see every card in it.
    pub watchers: Mask,
    /// The cards that it starts with, in the order of their kinds.
    pub stock: Vec<KindId>,
}

pub(super) fn lay_out(program: &Program, options: &[i64]) -> Result<Vec<PileLayout>, Fault> {
    let (mut piles, mut total) = (Vec::new(), 0_usize);
    for (field, pile) in program.piles() {
        let sides: Vec<_> = match program[field].owner {
            Owner::Side => (0..program.sides.len()).map(SideId::new).map(Some).collect(),
            _ => vec![None],
        };
        for side in sides {
            let mut stock = Vec::new();
            let is_seat = side.is_some_and(|side| program[side].role == SideRole::Seat);
            for (card, copies) in program.stock(pile, side, options).filter(|_| !is_seat) {
                total = total.saturating_add(copies as usize);
                if total > MAX_CARDS {
                    let message = format!("the decks and bags hold more than {MAX_CARDS} cards");
                    let error = fault(Code::TooBig, message, "give the cards fewer `copies`");
                    return Err(error.at(program[program[card].rule].span).into());
                }
                stock.extend(std::iter::repeat_n(card, copies as usize));
            }
            let watchers = match (pile.face, side) {
                (PileFace::Up, _) => EVERYONE,
                (PileFace::ToOwner, Some(side)) => REFEREE | 1 << side.0,
                _ => REFEREE,
            };
            piles.push(PileLayout {
                field,
                side,
                sort: pile.sort,
                family: pile.family,
                watchers,
                stock,
            });
        }
    }
    Ok(piles)
}
