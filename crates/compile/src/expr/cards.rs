//! What is asked of piles of cards, and what is done with them.

use scn_diagnostic::{Code, Span, join_or};
use scn_ir::*;
use scn_syntax::ast;

use super::ExprChecker;
use crate::errors::Checked;
use crate::types::{Ty, Typed, builtin, compare, int};

/// A pile as it is written somewhere.
#[derive(Clone)]
struct NamedPile {
    field: FieldId,
    /// Its side, or none for a shared pile.
    side: Expr,
    pile: Pile,
    span: Span,
}

impl NamedPile {
    /// None if the value is not simply a pile.
    fn of(program: &Program, value: &Expr) -> Option<Self> {
        let Op::Field(Slot { field, of }) = &value.op else { return None };
        let side = of.as_deref().cloned().unwrap_or(Expr::blank(Type::Side, value.span));
        Some(Self { field: *field, side, pile: program[*field].pile.clone()?, span: value.span })
    }

    fn card(&self) -> Ty {
        Ty { base: Type::Kind, kind: Some(self.pile.family) }
    }
}

/// `count` or `any` of a pile. Its size is no secret, so these do not read its cards.
pub fn measured(program: &Program, how: Reduction, list: &Expr) -> Option<Expr> {
    let NamedPile { field, side, span, .. } = NamedPile::of(program, list)?;
    let size = builtin(Builtin::PileSize(field), vec![side], Type::Int, span);
    match how {
        Reduction::Count => Some(size),
        Reduction::Any => Some(compare(Comparison::Greater, size, int(0, span))),
        _ => None,
    }
}

/// Refuses to give a position in a deck, where no card has one until it is drawn.
pub fn refuse_position(exprs: &ExprChecker<'_, '_>, list: &Expr) -> Checked<()> {
    if NamedPile::of(&exprs.draft.program, list).is_none_or(|it| !it.pile.sort.is_stock()) {
        return Ok(());
    }
    let message = "which card comes next is not settled until it is drawn";
    let hint = "write `let card = draw from PILE to ANOTHER`, and `put` it back if need be";
    Err(exprs.errors.misplaced(list.span, message, hint))
}

/// Copies of a card are one option, and not several.
pub fn without_copies(program: &Program, list: Expr, item: &Ty) -> Expr {
    if item.kind.is_none_or(|kind| program.card(kind.0.into()).is_none()) {
        return list;
    }
    let (ty, span) = (list.ty.clone(), list.span);
    builtin(Builtin::Distinct, vec![list], ty, span)
}

pub fn chance(
    exprs: &mut ExprChecker<'_, '_>,
    card: &ast::Expr,
    pile: &ast::Expr,
) -> Checked<Typed> {
    let pile = named_pile(exprs, pile)?;
    let card = exprs.expr_as(card, pile.card())?;
    let op = Op::Builtin(Builtin::DrawChance(pile.field), vec![card, pile.side]);
    Ok(Typed::new(op, Type::Fraction, pile.span))
}

/// Whether a pile has any cards.
pub fn has_any(exprs: &mut ExprChecker<'_, '_>, pile: &ast::Expr) -> Checked<Expr> {
    let NamedPile { field, side, span, .. } = named_pile(exprs, pile)?;
    let size = builtin(Builtin::PileSize(field), vec![side], Type::Int, span);
    Ok(compare(Comparison::Greater, size, int(0, span)))
}

fn named_pile(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<NamedPile> {
    let value = exprs.expr(written, None)?;
    NamedPile::of(&exprs.draft.program, &value.expr).ok_or_else(|| {
        let hand = exprs.draft.program.piles().find(|(_, pile)| pile.sort == PileSort::Hand);
        let hint = match hand.filter(|_| value.is(&Type::Side)) {
            Some((id, _)) => {
                let program = &exprs.draft.program;
                let side = exprs.draft.sources.text(written.span);
                format!("write `{side}.{}`", program.name(program[id].rule))
            }
            None => "name a `deck`, `bag`, `hand`, `discards` or `pile`".to_owned(),
        };
        exprs.types().expected("a pile of cards", &value, &hint)
    })
}

/// `shuffle PILE`. None if the value is not a pile.
pub fn shuffle(program: &Program, value: &Expr) -> Option<Expr> {
    let pile = NamedPile::of(program, value)?;
    let (to, span) = (Some(pile.field), pile.span);
    let transfer = CardAct {
        verb: CardVerb::Shuffle,
        which: WhichCards::All,
        from: None,
        to,
        end: PileEnd::Mixed,
    };
    let values = [Expr::blank(Type::Side, span), pile.side, int(0, span)];
    Some(Expr::new(Op::Cards(transfer, Box::new(values)), Type::Kind, span))
}

/// Gives the last card that is moved.
pub fn transfer(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Transfer,
    span: Span,
) -> Checked<Typed> {
    exprs.scope.needs(exprs.errors, Effects::CHANGES, span)?;
    if let Some(ast::Selector::ChosenBy(side)) = written.selector.as_deref() {
        let hint = "write `let card = choose \"Question\" by SIDE from PILE`, and `put` that card";
        return Err(exprs.errors.misplaced(side.span, "a card that is drawn is not chosen", hint));
    }
    let from = written.from.as_ref().map(|from| named_pile(exprs, from)).transpose()?;
    let to = written.to.first().filter(|_| written.verb != ast::Verb::Reveal);
    let to = to.map(|to| named_pile(exprs, to)).transpose()?;
    let card = from.as_ref().or(to.as_ref()).map(NamedPile::card);
    let (which, cards, from) = source(exprs, written, from, card, span)?;
    let to = match (to, &from, written.verb) {
        (None, Some(from), ast::Verb::Draw | ast::Verb::Play | ast::Verb::Discard) => {
            discards(exprs, from, written.verb, span)?
        }
        (to, ..) => to,
    };
    if let (Some(from), Some(to)) = (&from, &to)
        && from.pile.family != to.pile.family
    {
        let hint = "to mix two sorts of card, have both inherit from one `card`";
        return exprs.errors.refuse(Code::WrongType, to.span, "this pile holds other cards", hint);
    }
    let (verb, end) = verb_and_end(exprs, written.verb, to.as_ref())?;
    let field = |pile: &Option<NamedPile>| pile.as_ref().map(|it| it.field);
    let transfer = CardAct { verb, which, from: field(&from), to: field(&to), end };
    let ty = from.as_ref().or(to.as_ref()).map_or(Type::Kind.into(), NamedPile::card);
    let side = |pile: Option<NamedPile>| pile.map_or(Expr::blank(Type::Side, span), |it| it.side);
    let whither = match verb {
        CardVerb::Reveal if written.to.is_empty() => {
            builtin(Builtin::Sides, Vec::new(), Type::Side.list(), span)
        }
        CardVerb::Reveal => exprs.sides(&written.to)?,
        _ => side(to),
    };
    Ok(Typed::new(Op::Cards(transfer, Box::new([side(from), whither, cards])), ty, span))
}

/// Which cards are taken, their number or their list, and the pile that they come from.
fn source(
    exprs: &mut ExprChecker<'_, '_>,
    written: &ast::Transfer,
    from: Option<NamedPile>,
    card: Option<Ty>,
    span: Span,
) -> Checked<(WhichCards, Expr, Option<NamedPile>)> {
    if let Some(ast::Selector::AtRandom(words)) = written.selector.as_deref() {
        if from.as_ref().is_some_and(|it| !it.pile.sort.is_mixed()) {
            let hint = "take `random(PILE)` from it, which is one card";
            return Err(exprs.errors.misplaced(
                *words,
                "this pile gives its top cards first",
                hint,
            ));
        }
        let count = exprs.optional(written.cards.as_ref(), Type::Int)?.unwrap_or(int(1, span));
        if written.verb == ast::Verb::Play && count.op != Op::Const(1) {
            let (message, hint) = ("cards are played one at a time", "put this line in a `repeat`");
            return exprs.errors.refuse(Code::WrongType, count.span, message, hint);
        }
        return Ok((WhichCards::Next, count, from));
    }
    let Some(cards) = &written.cards else { return Ok((WhichCards::Next, int(1, span), from)) };
    let is_list = matches!(cards.kind, ast::ExprKind::List(_));
    let want = card.clone().map(|card| if is_list { card.list() } else { card });
    let want = want.filter(|_| written.verb != ast::Verb::Draw);
    let value = exprs.expr(cards, want.as_ref())?;
    let whole = NamedPile::of(&exprs.draft.program, &value.expr);
    let (message, hint) = match (written.verb, value.is(&Type::Int), whole, card) {
        (ast::Verb::Draw, true, ..) => return Ok((WhichCards::Next, value.expr, from)),
        (verb, true, ..)
            if verb != ast::Verb::Play
                && verb != ast::Verb::Reveal
                && from.as_ref().is_some_and(|it| it.pile.sort.is_stock()) =>
        {
            return Ok((WhichCards::Next, value.expr, from));
        }
        (ast::Verb::Draw, ..) => (
            "`draw` takes a number of cards, as they come",
            "to take a certain card, write `put CARD from PILE in ANOTHER`",
        ),
        (ast::Verb::Reveal, true, ..) => {
            ("this does not say which cards", "name one, as in `reveal random(PILE) from PILE`")
        }
        (_, true, ..) => (
            "this does not say which cards",
            "follow the number with `at random`, or with `chosen by SIDE`",
        ),
        (ast::Verb::Play, ..) if value.expr.ty.is_list() => {
            ("cards are played one at a time", "go through them with `for`")
        }
        _ if written.is_new && from.is_some() => {
            ("a new card comes from no pile", "leave out `new`, or `from` and its pile")
        }
        (_, _, Some(whole), _) if from.is_none() && !written.is_new => {
            return Ok((WhichCards::All, int(0, span), Some(whole)));
        }
        _ if from.is_none() && !written.is_new => (
            "this does not say where the card is",
            "add `from PILE` after it; to add a card to the game, write `put new CARD in PILE`",
        ),
        (.., card) => {
            let card = card.unwrap_or(Type::Kind.into());
            let list = match value.expr.ty.is_list() {
                true => exprs.types().convert(value, card.list())?,
                false => {
                    let one = exprs.types().convert(value, card)?;
                    Expr::new(Op::List(vec![one]), Type::Kind.list(), cards.span)
                }
            };
            return Ok((WhichCards::Named, list, from));
        }
    };
    exprs.errors.refuse(Code::WrongType, cards.span, message, hint)
}

/// Where the cards of a pile go when they are used. With none, they leave the game.
fn discards(
    exprs: &ExprChecker<'_, '_>,
    from: &NamedPile,
    verb: ast::Verb,
    span: Span,
) -> Checked<Option<NamedPile>> {
    let program = &exprs.draft.program;
    let is_candidate = |(id, pile): &(FieldId, &Pile)| match from.pile.refill {
        Some(refill) => refill == *id,
        None => pile.sort == PileSort::Discards && pile.family == from.pile.family,
    };
    let mut candidates: Vec<_> = program.piles().filter(is_candidate).collect();
    if candidates.len() > 1 {
        let is_alike = |&(_, other): &(_, KindId)| {
            from.pile.of.iter().any(|it| exprs.types().kinds_overlap(Some(it.1), Some(other)))
        };
        candidates.retain(|(_, pile)| pile.of.iter().any(is_alike));
    }
    let hint = match candidates[..] {
        [] if verb != ast::Verb::Discard => return Ok(None),
        [] => format!("declare `discards of {}`", program.name(program[from.pile.family].rule)),
        [(field, pile)] if program[field].owner == Owner::Game => {
            let side = Expr::blank(Type::Side, span);
            return Ok(Some(NamedPile { field, side, pile: pile.clone(), span }));
        }
        [(field, pile)] if program[from.field].owner == Owner::Side => {
            return Ok(Some(NamedPile {
                field,
                side: from.side.clone(),
                pile: pile.clone(),
                span,
            }));
        }
        _ => {
            let ending = |&(id, _): &(FieldId, &Pile)| {
                let side = if program[id].owner == Owner::Side { "SIDE." } else { "" };
                format!("`to {side}{}`", program.name(program[id].rule))
            };
            format!("end the line with {}", join_or(candidates.iter().map(ending)))
        }
    };
    exprs.errors.refuse(Code::Incomplete, span, "it is not clear where this card goes", &hint)
}

fn verb_and_end(
    exprs: &ExprChecker<'_, '_>,
    written: ast::Verb,
    to: Option<&NamedPile>,
) -> Checked<(CardVerb, PileEnd)> {
    let is_mixed = to.is_some_and(|it| it.pile.sort.is_mixed());
    let usual = if is_mixed { PileEnd::Mixed } else { PileEnd::Top };
    Ok(match (written, to) {
        (ast::Verb::PutOnTop | ast::Verb::PutUnder, Some(to)) if !to.pile.sort.has_order() => {
            let message = "a hand or a bag has no top and no bottom";
            return Err(exprs.errors.misplaced(to.span, message, "write `in`"));
        }
        (ast::Verb::Draw, _) => (CardVerb::Draw, usual),
        (ast::Verb::Play, _) => (CardVerb::Play, usual),
        (ast::Verb::Discard, _) => (CardVerb::Discard, usual),
        (ast::Verb::PutIn | ast::Verb::Remove, _) => (CardVerb::Put, usual),
        (ast::Verb::PutOnTop, _) => (CardVerb::Put, PileEnd::Top),
        (ast::Verb::PutUnder, _) => (CardVerb::Put, PileEnd::Bottom),
        (ast::Verb::Shuffle, _) => (CardVerb::Shuffle, PileEnd::Mixed),
        (ast::Verb::Reveal, _) => (CardVerb::Reveal, usual),
    })
}
