//! A referee steps in while a decision is waiting. The decision is then put again.

use scn_ir::*;

use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::RulingKind;
use scn_bytecode::sides::EVERYONE;
use scn_bytecode::{Rules, parse_plain};
use scn_knowledge::codec::Codec;
use scn_machine::state::{Viewpoint, World};
use scn_machine::{Event, Listener, Luck};
use scn_record::{Line, PileName, Ruling};

use crate::game::Game;

impl Game {
    /// Carries out a ruling and runs to the next step. One that names nothing changes nothing.
    pub fn rule(&mut self, ruling: &Ruling) -> Result<(), Fault> {
        if self.asked().is_none() {
            return Err(illegal("the referee can step in only while a decision is waiting"));
        }
        let (kind, arguments) = self.decode_ruling(ruling)?;
        if kind == RulingKind::Move
            && arguments[1] == NONE
            && self.would_strand_decision(arguments[0])
        {
            return Err(illegal(
                "a decision about this unit is waiting: let it be made first, or remove the unit",
            ));
        }
        if self.journal.keeps_lines() {
            self.journal.keep(Line::Ruling(ruling.clone()));
        }
        let world = &self.runtime.state.world;
        let audience = match kind {
            RulingKind::Move | RulingKind::Remove => world.unit(arguments[0])?.seen,
            RulingKind::Reveal | RulingKind::Award | RulingKind::Card => EVERYONE,
        };
        let context = &self.runtime.state.thread.context;
        self.journal.hear(&self.runtime.rules, world, context, audience, &Event::Ruled);
        self.runtime.enter_ruling(kind, arguments);
        self.run_with(Luck::default())
    }

    /// The rules have already seen to it that a unit which is to act is on the map.
    fn would_strand_decision(&self, unit: i64) -> bool {
        self.rules.program.edition != Edition::FIRST
            && self.all_asked().any(|(asked, _)| asked.subject() == Some((&Type::Unit, unit)))
    }

    fn decode_ruling(&mut self, ruling: &Ruling) -> Result<(RulingKind, [i64; 3]), Fault> {
        let (rules, world) = (&*self.runtime.rules, &mut self.runtime.state.world);
        let codec = Codec { rules, viewpoint: Some(Viewpoint::default()) };
        let (kind, number) = match ruling {
            Ruling::Move { unit, .. } => (RulingKind::Move, unit),
            Ruling::Remove { unit } => (RulingKind::Remove, unit),
            Ruling::Reveal { unit } => (RulingKind::Reveal, unit),
            Ruling::Award { side, points } => {
                let points = parse_plain(&rules.program, &Type::Fraction, points)
                    .ok_or_else(|| illegal("points are a number, such as 2 or -1/2"))?;
                return Ok((RulingKind::Award, [points, rules.party_named(side)?.0.into(), NONE]));
            }
            Ruling::Card { card, from, to } => {
                let values = decode_card(rules, world, card.as_deref(), [from, to])?;
                return Ok((RulingKind::Card, values));
            }
        };
        let unit = (codec.decode(world, &Type::Unit, &(*number).into()))
            .filter(|&unit| world.is_in_play(unit))
            .ok_or_else(|| illegal(format!("there is no unit #{number} in play")))?;
        let Ruling::Move { to, .. } = ruling else { return Ok((kind, [unit, NONE, NONE])) };
        let to = codec.decode(world, world.position_type(), to);
        Ok((kind, [unit, to.ok_or_else(|| illegal("that is not on the map"))?, NONE]))
    }
}

/// The card, and the indices of the piles that it comes from and goes to.
fn decode_card(
    rules: &Rules,
    world: &World,
    card: Option<&str>,
    piles: [&Option<PileName>; 2],
) -> Result<[i64; 3], Fault> {
    let (program, layouts) = (&*rules.program, &rules.layout.piles);
    let [from, to] =
        piles.map(|pile| pile.as_ref().map(|pile| pile_named(rules, pile)).transpose());
    let (from, to) = (from?, to?);
    let named = |name: &str| {
        let mut cards = program.cards.iter().map(|card| card.kind);
        let card = cards.find(|&card| program.name(program[card].rule) == name);
        card.ok_or_else(|| illegal(format!("there is no card `{name}`")))
    };
    let card = card.map(named).transpose()?;
    let sort = card.or(from.map(|pile| layouts[pile].family));
    let holds_others = |pile: usize| sort.is_some_and(|it| !program.is_a(it, layouts[pile].family));
    let is_there = |pile: usize| match card {
        Some(card) => world.piles.stacks[pile].find(card).is_some(),
        None => !world.piles.stacks[world.refill(rules, pile).unwrap_or(pile)].cards.is_empty(),
    };
    if from.is_none() && (card.is_none() || to.is_none()) {
        return Err(illegal(
            "name the pile that the card comes from, or a new card and where it goes",
        ));
    } else if !from.is_none_or(is_there) {
        return Err(illegal("that pile has no such card"));
    } else if to.is_some_and(holds_others) {
        return Err(illegal("that pile holds other cards"));
    }
    Ok([card.map(|card| card.index()), from, to].map(|index| index.map_or(NONE, |it| it as i64)))
}

fn pile_named(rules: &Rules, PileName { name, side }: &PileName) -> Result<usize, Fault> {
    let side = side.as_deref().map(|side| rules.party_named(side)).transpose()?;
    let (program, mut piles) = (&rules.program, rules.layout.piles.iter());
    let found =
        piles.position(|it| it.side == side && program.name(program[it.field].rule) == name);
    found.ok_or_else(|| illegal(format!("there is no such pile as `{name}`")))
}
