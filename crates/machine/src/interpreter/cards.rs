//! Instructions that move cards and show them.

use scn_bytecode::fault::{Fault, fault, nothing_there, runaway};
use scn_bytecode::sides::{EVERYONE, Mask, bit};
use scn_diagnostic::Code;
use scn_ir::*;

use crate::events::{CardMove, Event};
use crate::interpreter::chance::outcome;
use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::random::Luck;
use crate::state::{Card, Chance, Namer, Pending, Preview, Viewpoint, World};

/// `values` are the owners of the two piles, and a number or a list of cards. Gives the last card
/// that was taken, or nothing if it must wait. It is then run again, and goes on where it stopped.
#[inline(never)]
pub fn transfer(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    transfer: CardAct,
    values: &[i64],
) -> Result<Option<i64>, Fault> {
    let &[from_side, to_side, cards] = values else { return Err(nothing_there("a pile")) };
    let CardAct { verb, which, end, .. } = transfer;
    let pile = |field: Option<FieldId>, side| field.map(|it| env.world.pile(env.rules, it, side));
    let from = pile(transfer.from, from_side).transpose()?;
    let to = pile(transfer.to, to_side).transpose()?;
    let moving = CardMove { verb, from, to, end };
    env.caches.answers.forget();
    let is_done = match (which, from) {
        (WhichCards::Named, Some(pile)) if verb == CardVerb::Reveal => {
            let sides = env.context.lists.get(to_side).iter().fold(0, |all, &it| all | bit(it));
            let sides =
                if sides & env.rules.present == env.rules.present { EVERYONE } else { sides };
            return reveal(env, log, pile, Some(cards), sides).map(|()| Some(NONE));
        }
        (WhichCards::Named, _) => take_named(env, log, moving, cards)?,
        (WhichCards::Next, Some(pile)) => take_next(env, log, luck, moving, pile, Some(cards))?,
        (WhichCards::All, Some(pile)) => take_next(env, log, luck, moving, pile, None)?,
        (_, None) => true,
    };
    if !is_done {
        return Ok(None);
    }
    let last = env.world.piles.taken().last().map_or(NONE, |card| card.kind.0.into());
    put_down(env, log, moving, which)?;
    Ok(Some(last))
}

/// The referee's `put`. `values` are a card, or none for the next, and the indices of two piles.
/// Gives nothing if it must wait.
#[cold]
pub fn put(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    values: &[i64],
) -> Result<Option<i64>, Fault> {
    let &[card, from, to] = values else { return Err(nothing_there("a pile")) };
    let [from, to] = [from, to].map(|pile| usize::try_from(pile).ok());
    let is_mixed = to.is_some_and(|to| env.rules.layout.piles[to].sort.is_mixed());
    let end = if is_mixed { PileEnd::Mixed } else { PileEnd::Top };
    let moving = CardMove { verb: CardVerb::Put, from, to, end };
    env.caches.answers.forget();
    let is_done = match from.filter(|_| card == NONE) {
        Some(pile) => take_next(env, log, luck, moving, pile, Some(1))?,
        None => {
            let list = env.context.lists.add([card])?;
            take_named(env, log, moving, list)?
        }
    };
    is_done.then(|| put_down(env, log, moving, WhichCards::Next).map(|()| NONE)).transpose()
}

/// The sides that see each card of a move, whichever it is.
fn seers(world: &World, moving: CardMove) -> Mask {
    let watchers =
        |pile: Option<usize>| pile.map_or(EVERYONE, |it| world.piles.stacks[it].watchers);
    watchers(moving.from)
        | watchers(moving.to)
        | if moving.verb == CardVerb::Play { EVERYONE } else { 0 }
}

/// A preview cannot go past a card that its seat does not see.
fn ends_preview(env: &mut Env<'_>, pile: usize) -> bool {
    let ends = env.context.preview != Preview::No
        && !env.world.piles.stacks[pile].is_all_seen(env.context.viewpoint.mask);
    if ends {
        env.context.pending = Pending::UnseenCards(pile as u32);
    }
    ends
}

fn take_named(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    moving: CardMove,
    list: i64,
) -> Result<bool, Fault> {
    if moving.from.is_some_and(|pile| ends_preview(env, pile)) {
        return Ok(false);
    }
    let seers = seers(env.world, moving);
    for card in named(env, list)? {
        let Some(pile) = moving.from else {
            if env.world.piles.count() >= MAX_CARDS {
                return Err(runaway(format!("there are more than {MAX_CARDS} cards in the game")));
            }
            env.world.piles.take_new(card);
            continue;
        };
        // Where the card lay is a secret, which the order of the others would give away.
        if env.world.piles.stacks[pile].watchers != EVERYONE {
            env.world.piles.loosen(pile);
        }
        let index =
            env.world.piles.stacks[pile].find(card).ok_or_else(|| lacks(env, pile, card))?;
        // Those who saw the card where it lay learn only now that it is the one that was chosen.
        let stack = &env.world.piles.stacks[pile];
        let shown =
            stack.cards.iter().filter(|it| it.kind == card).fold(0, |all, it| all | it.shown);
        log.disclose(if stack.watchers == EVERYONE { EVERYONE } else { shown & seers });
        take(env, log, pile, index, seers)?;
    }
    Ok(true)
}

/// The cards of a list. Drawing from an empty pile gives none, which is passed over.
fn named(env: &Env<'_>, list: i64) -> Result<Vec<KindId>, Fault> {
    let card = |&kind: &i64| env.rules.program.card(kind).map(|it| it.kind);
    let items = env.context.lists.get(list).iter().filter(|&&item| item != NONE);
    items.map(|item| card(item).ok_or_else(|| nothing_there("a card"))).collect()
}

/// Takes so many cards from the top of a pile, or with no `count` all of them.
fn take_next(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    luck: &mut Luck<'_>,
    moving: CardMove,
    pile: usize,
    count: Option<i64>,
) -> Result<bool, Fault> {
    let is_preview = env.context.preview != Preview::No;
    let is_face_up = |to: usize| env.world.piles.stacks[to].watchers == EVERYONE;
    let keeps_order = moving.end != PileEnd::Mixed && moving.to.is_some_and(|to| !is_face_up(to));
    while count.is_none_or(|count| (env.world.piles.taken().len() as i64) < count) {
        if let Some(refill) = env.world.refill(env.rules, pile).filter(|_| count.is_some()) {
            shuffle_in(env, log, refill, pile)?;
        }
        let (stack, mut seers) = (&env.world.piles.stacks[pile], seers(env.world, moving));
        let top = stack.top();
        if let [only] = stack.cards[top.clone()] {
            seers |= only.shown;
        }
        let chance = Chance::Card { pile: pile as u32, outcomes: top.len() as u32, seers };
        let is_unseen = |card| !stack.is_seen(card, env.context.viewpoint.mask);
        let is_lot = top.len() > 1 && (count.is_some() || keeps_order);
        if top.is_empty() {
            break;
        } else if let Some(lot) = env.context.answer.take_if(|_| is_preview) {
            take(env, log, pile, top.start + lot as usize % top.len(), seers)?;
            continue;
        } else if is_preview && (is_lot || stack.cards[top.clone()].iter().any(is_unseen)) {
            env.context.pending =
                count.map_or(Pending::UnseenCards(pile as u32), |_| Pending::Chance(chance));
            return Ok(false);
        }
        let lot = if is_lot { outcome(env.context, luck, chance, top.len()) } else { Some(0) };
        let Some(lot) = lot else { return Ok(false) };
        take(env, log, pile, top.start + lot % top.len(), seers)?;
    }
    Ok(true)
}

fn take(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    pile: usize,
    index: usize,
    seers: Mask,
) -> Result<(), Fault> {
    let card = env.world.piles.take(&env.world.sight, pile, index, seers);
    note_shown(env, log, pile, card, seers);
    env.spend(10)?;
    env.lengthen(1)
}

/// Tells of the seats that did not see a card as it lay, and see it now.
fn note_shown(env: &Env<'_>, log: &mut Log<'_>, pile: usize, card: Card, seers: Mask) {
    if let Some(listener) = &mut log.listener {
        let stack = &env.world.piles.stacks[pile];
        for (seat, &mask) in env.world.sight.iter().enumerate() {
            if seers & mask != 0 && !stack.is_seen(&card, mask) {
                listener.show_card(SideId::new(seat), pile, card.kind);
            }
        }
    }
}

/// Refills a pile in the middle of a draw. The cards that are already drawn stay out of it.
fn shuffle_in(env: &mut Env<'_>, log: &mut Log<'_>, from: usize, to: usize) -> Result<(), Fault> {
    let moving =
        CardMove { verb: CardVerb::Shuffle, from: Some(from), to: Some(to), end: PileEnd::Mixed };
    let (drawn, seers) = (env.world.piles.taken().len(), seers(env.world, moving));
    while let Some(last) = env.world.piles.stacks[from].cards.len().checked_sub(1) {
        take(env, log, from, last, seers)?;
    }
    tell(env, log, EVERYONE, moving, drawn)?;
    while env.world.piles.taken().len() > drawn {
        env.world.piles.put(drawn, Some(to), PileEnd::Mixed);
    }
    Ok(())
}

/// Everyone sees the size of each pile, so everyone is told of each move, even in `secretly`.
fn put_down(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    moving: CardMove,
    which: WhichCards,
) -> Result<(), Fault> {
    let count = env.world.piles.taken().len();
    if count > 0 || moving.verb == CardVerb::Shuffle && moving.from.is_none() {
        tell(env, log, EVERYONE, moving, 0)?;
    }
    // Cards that are drawn are laid down one by one. Others keep their order.
    let last_first = moving.end == PileEnd::Top && which != WhichCards::Next;
    for left in (0..count).rev() {
        env.world.piles.put(if last_first { left } else { 0 }, moving.to, moving.end);
    }
    if let Some(pile) = moving.to.filter(|_| moving.verb == CardVerb::Shuffle) {
        env.world.piles.shuffle(pile);
    }
    Ok(())
}

/// Tells of the cards that have been taken, from the one with this index on.
fn tell(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    audience: Mask,
    moving: CardMove,
    first: usize,
) -> Result<(), Fault> {
    if log.is_read() {
        let cards = &env.world.piles.taken()[first..].to_vec();
        log.tell(env, audience, Event::Cards { moving, cards });
    }
    env.spend_on_line()
}

/// Shows some sides a list of the cards in a pile, or with none all of them.
pub fn reveal(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    pile: usize,
    list: Option<i64>,
    to: Mask,
) -> Result<(), Fault> {
    if env.context.preview != Preview::No {
        return Ok(());
    }
    let stack = &env.world.piles.stacks[pile];
    let mut places: Vec<usize> = stack.parts().flatten().collect();
    if let Some(list) = list {
        let mut rest = std::mem::take(&mut places);
        for card in named(env, list)? {
            let found = rest.iter().position(|&index| stack.cards[index].kind == card);
            places.push(rest.remove(found.ok_or_else(|| lacks(env, pile, card))?));
        }
    }
    let (watchers, mut cards) = (stack.watchers, Vec::new());
    for index in places {
        let card = env.world.piles.stacks[pile].cards[index];
        note_shown(env, log, pile, card, to);
        env.world.piles.stacks[pile].cards[index].shown |= to;
        cards.push(Card { shown: to | watchers, ..card });
    }
    env.world.piles.look(&env.world.sight, pile);
    if !cards.is_empty() {
        let moving =
            CardMove { verb: CardVerb::Reveal, from: Some(pile), to: None, end: PileEnd::Top };
        log.tell(env, env.context.manner.audience | to, Event::Cards { moving, cards: &cards });
    }
    env.spend(10 * cards.len() as i64)?;
    env.spend_on_line()
}

#[cold]
fn lacks(env: &Env<'_>, pile: usize, card: KindId) -> Fault {
    let namer = Namer::new(env.rules, env.world, Viewpoint::default(), &env.context.lists);
    let message = format!("there is no {} in {}", env.rules.program[card].title, namer.pile(pile));
    let hint = "take a card from the pile that it is in now, or ask `CARD is in PILE` first";
    fault(Code::NothingThere, message, hint)
}
