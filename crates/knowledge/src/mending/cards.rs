//! Deals an imagined game's cards so that those which a seat is about to see can turn up.
//!
//! A seat sees so little of a deal that guessing it would hardly ever do. But it is told later of
//! each card that came into its sight, and from which pile, so that card can be put there in time.

use scn_bytecode::sides::Reader;
use scn_ir::*;
use scn_machine::state::{Chance, Pending, World};
use scn_machine::{Runtime, Stream};

use crate::observation::ShownCard;

/// The cards that are to be seen next from the piles that the waiting step could take from.
/// `shown` are all that the seat goes on to see, and `step` counts the steps that it has witnessed
/// once this one is taken.
pub fn expected(
    game: &Runtime,
    reader: Reader,
    shown: &[ShownCard],
    step: usize,
) -> Vec<ShownCard> {
    let (piles, mask) = (&game.rules.layout.piles, game.state.world.viewpoint(reader).mask);
    let mut expected: Vec<_> = shown.iter().copied().take_while(|it| it.step <= step).collect();
    let decider = game.asked().map(|asked| SideId(asked.question.side.into()));
    let Some(decider) = decider.filter(|side| mask >> side.0 & 1 == 0) else { return expected };
    // What another side chooses from its hand may be put face down, and shown long after.
    let is_theirs =
        |it: &&ShownCard| piles[it.pile].side == Some(decider) && !piles[it.pile].sort.is_stock();
    let next = shown.iter().find(is_theirs).filter(|_| offers_cards(game));
    let chosen = shown
        .iter()
        .filter(is_theirs)
        .take_while(|it| next.is_some_and(|next| next.step == it.step));
    for card in chosen {
        let holds = |&pile: &usize| {
            let (own, other) = (&piles[card.pile], &piles[pile]);
            (own.side, own.family, other.sort) == (other.side, other.family, PileSort::Hand)
        };
        let stacks = &game.state.world.piles.stacks;
        let hand = (0..piles.len()).filter(holds).max_by_key(|&pile| stacks[pile].cards.len());
        if let Some(same) = expected.iter().position(|it| it == card) {
            expected.remove(same);
        }
        let is_there = !stacks[card.pile].cards.is_empty();
        let pile = hand.filter(|_| !is_there).unwrap_or(card.pile);
        expected.push(ShownCard { pile, ..*card });
    }
    expected
}

/// Whether the waiting decision is among cards, or would be with others in the hand.
fn offers_cards(game: &Runtime) -> bool {
    let Some(asked) = game.asked() else { return false };
    let options = &asked.context.options;
    options.is_open || (0..options.entries.len()).any(|index| !cards_of(game, index).is_empty())
}

/// The cards that an option names, or that an outcome draws.
fn cards_of(game: &Runtime, index: usize) -> Vec<i64> {
    let (world, context) = (&game.state.world, &game.state.thread.context);
    if let Pending::Chance(Chance::Card { pile, .. }) = context.pending {
        let stack = &world.piles.stacks[pile as usize];
        return Vec::from_iter(stack.cards[stack.top()].get(index).map(|card| card.kind.0.into()));
    }
    let items = |(ty, value): (&Type, i64)| match ty {
        Type::Kind => vec![value],
        _ if ty.element() == Some(&Type::Kind) => context.options.lists.get(value).to_vec(),
        _ => Vec::new(),
    };
    let values = game.asked().into_iter().flat_map(|asked| asked.values(index)).flat_map(items);
    values.filter(|&kind| game.rules.program.card(kind).is_some()).collect()
}

/// The world with the cards dealt anew, if some that are expected are not where they will be seen.
pub fn dealt_for(
    game: &Runtime,
    reader: Reader,
    expected: &[ShownCard],
    stream: &mut Stream,
) -> Option<World> {
    let (world, mask) = (&game.state.world, game.state.world.viewpoint(reader).mask);
    let wanted: Vec<_> = expected.iter().map(|it| (it.pile, it.card)).collect();
    let is_missing = |&(pile, kind): &(usize, KindId)| {
        let stack = &world.piles.stacks[pile];
        let unseen = || stack.cards.iter().filter(|card| !stack.is_seen(card, mask));
        let copies = wanted.iter().filter(|it| **it == (pile, kind)).count();
        unseen().filter(|card| card.kind == kind).count() < copies.min(unseen().count())
    };
    wanted.iter().any(is_missing).then(|| {
        let (mut dealt, seen) = (world.clone(), world.piles.seen_by(&world.sight, mask));
        dealt.piles.deal((&game.rules.layout.piles, &world.sight, mask), &seen, &wanted, stream);
        dealt
    })
}

/// Keeps those of some options or outcomes that name the most of the expected cards, in order.
pub fn keep_likeliest(game: &Runtime, expected: &[ShownCard], ways: &mut Vec<usize>) {
    let decider = game.asked().map(|asked| SideId(asked.question.side.into()));
    let could_be_named = |it: &&ShownCard| match decider {
        Some(_) => game.rules.layout.piles[it.pile].side == decider,
        None => game.state.world.piles.stacks[it.pile].find(it.card).is_none(),
    };
    let cards: Vec<i64> =
        expected.iter().filter(could_be_named).map(|it| it.card.0.into()).collect();
    let matches = |way: usize| {
        let mut named = cards_of(game, way);
        let mut strike =
            |card: &&i64| named.iter().position(|it| it == *card).map(|at| named.remove(at));
        cards.iter().take_while(|card| strike(card).is_some()).count()
    };
    // An option that names no card is as likely as it was: a card may be played after it.
    let most = ways.iter().map(|&way| matches(way)).max().unwrap_or(0);
    ways.retain(|&way| matches(way) == most || cards_of(game, way).is_empty());
}
