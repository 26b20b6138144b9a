//! How a game came out.

use scn_ir::{EndingId, Fraction, RuleId, SideId, Type};

use scn_bytecode::Rules;
use scn_bytecode::sides::REFEREE;

use crate::state::World;

#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    rules: &'a Rules,
    world: &'a World,
    pub ending: EndingId,
}

/// One player's result.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    /// The side that the player goes by.
    pub side: SideId,
    pub name: &'a str,
    pub title: &'a str,
    pub score: Fraction,
    pub grade: Option<&'a str>,
    pub won: bool,
}

impl<'a> Outcome<'a> {
    pub fn of(rules: &'a Rules, world: &'a World) -> Option<Self> {
        Some(Self { rules, world, ending: world.ending.filter(|_| world.is_over)? })
    }

    pub fn ending_name(self) -> &'a str {
        self.rules.program.name(self.rules.program[self.ending].rule)
    }

    pub fn is_turn_limit(self) -> bool {
        self.rules.program[self.ending].after_turns.is_some()
    }

    pub fn turns(self) -> i64 {
        self.world.turn
    }

    pub fn decisions(self) -> u32 {
        self.world.decisions
    }

    /// In the order in which their sides are declared.
    pub fn standings(self) -> impl Iterator<Item = Standing<'a>> {
        let Self { rules, world, .. } = self;
        rules.parties().filter_map(move |side| {
            let seat = rules.players().find(|&seat| world.goes_by(seat) == side)?.index();
            Some(Standing {
                side,
                name: rules.program.side_name(side),
                title: &rules.program[side].title,
                score: world.seat_score(seat, REFEREE).unwrap_or(Fraction::ZERO),
                grade: world.text(&rules.program, world.grade(world.stakes[seat].into())),
                won: world.has_won(seat),
            })
        })
    }

    pub fn has_won(self, seat: SideId) -> bool {
        self.world.has_won(seat.index())
    }

    /// The points that each rule has given each side, or each player by the name that it goes by.
    pub fn credits(self) -> impl Iterator<Item = (SideId, RuleId, Fraction)> {
        let Self { rules, world, .. } = self;
        world.ledger.iter().map(move |(credit, &points)| {
            let is_theirs = |seat: &SideId| {
                [seat.0, world.stakes[seat.index()].into()].contains(&credit.side.0)
            };
            let seat = credit.kept_by.or_else(|| rules.players().find(is_theirs));
            (
                seat.map_or(credit.side, |seat| world.goes_by(seat)),
                credit.rule,
                Fraction::unpack(points),
            )
        })
    }

    /// For each table of grades that goes by a number: its index, and what a side was graded on.
    pub fn graded_values(self) -> impl Iterator<Item = (usize, Fraction)> {
        self.world.graded.iter().filter_map(move |&(table, value)| {
            let by = self.rules.program.grades[table as usize].table.by.as_ref()?;
            let number = match by.ty {
                Type::Int => Fraction::new(value, 1),
                Type::Fraction => Some(Fraction::unpack(value)),
                _ => None,
            };
            Some((table as usize, number?))
        })
    }

    pub fn measures(self) -> impl Iterator<Item = (RuleId, Fraction)> {
        let rules = self.rules.program.measures.iter().map(|measure| measure.rule);
        rules.zip(self.world.measures.iter().map(|&value| Fraction::unpack(value)))
    }
}
