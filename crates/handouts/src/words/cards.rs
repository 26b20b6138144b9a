//! What is done with cards.

use scn_ir::*;

use super::{Words, possessive};

impl Words<'_> {
    /// `side` is its owner, if it has one.
    pub(super) fn pile(&self, field: FieldId, side: &Expr) -> String {
        let title = self.program[field].pile.as_ref().map_or("", |pile| &pile.title);
        match self.program[field].owner {
            Owner::Side => format!("{} {title}", possessive(&self.operand(side))),
            _ => format!("the {title}"),
        }
    }

    /// As an instruction.
    pub(super) fn transfer(&self, transfer: CardAct, [from, to, cards]: &[Expr; 3]) -> String {
        let source = transfer.from.map(|pile| self.pile(pile, from));
        let noun = |pile: FieldId| self.program[pile].pile.as_ref().map(|it| it.family);
        let noun = transfer.from.and_then(noun).map_or("card", |it| self.program.card_word(it));
        let what = match (transfer.which, source) {
            (WhichCards::All, None) => String::new(),
            (WhichCards::All, Some(pile)) => format!(" all of {pile}"),
            (_, None) => format!(" a new {}", self.value(cards)),
            (WhichCards::Named, Some(pile)) => format!(" {} from {pile}", self.value(cards)),
            (_, Some(pile)) if self.fold(cards) == Some(1) => format!(" a {noun} from {pile}"),
            (_, Some(pile)) => format!(" {} {noun}s from {pile}", self.operand(cards)),
        };
        let verb = match transfer.verb {
            CardVerb::Reveal => return format!("show{what} to {}", self.value(to)),
            CardVerb::Draw => "draw",
            CardVerb::Play => "play",
            CardVerb::Discard => "discard",
            CardVerb::Put => "put",
            CardVerb::Shuffle => "shuffle",
        };
        let Some(target) = transfer.to.map(|pile| self.pile(pile, to)) else {
            return format!("{verb}{what} out of the game");
        };
        let joint = match transfer.end {
            _ if what.is_empty() => "",
            PileEnd::Top => " onto",
            PileEnd::Bottom => " under",
            PileEnd::Mixed => " into",
        };
        format!("{verb}{what}{joint} {target}")
    }
}
