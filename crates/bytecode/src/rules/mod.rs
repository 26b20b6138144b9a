//! A program made ready to run under one choice of options. Games share it and never change it.

mod board;
mod constants;
mod layout;
mod piles;

pub use board::{Board, MAX_UNITS};
pub use layout::{FieldLayout, RowLayout, StateLayout};
pub use piles::PileLayout;

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use scn_diagnostic::Code;
use scn_ir::*;

use self::constants::Constants;
use crate::fault::{Fault, fault};
use crate::instr;
use crate::sides::{Mask, Reader, sides_in};

#[derive(Debug)]
pub struct Rules {
    pub program: Arc<Program>,
    pub options: Vec<i64>,
    pub analysis: Analysis,
    /// By map.
    pub boards: Vec<Board>,
    pub layout: StateLayout,
    pub code: instr::Code,
    /// What a faster engine has made of the code, kept here for all the games under these rules.
    pub translation: OnceLock<Arc<dyn Any + Send + Sync>>,
    /// Worked out when it is first asked for.
    pub(crate) hiding: OnceLock<Hiding>,
    /// By kind, then by ancestor.
    kinship: Vec<bool>,
    /// The sides and seats that take part.
    pub present: Mask,
    seated: Mask,
    playing: Mask,
    /// By side: the seat that it starts with.
    pub first_players: Vec<u8>,
    /// The program as the latest few readers knew it. Making one means copying the program.
    known: Mutex<VecDeque<Arc<KnownProgram>>>,
}

/// Which units can be out of a seat's sight without its having seen them go.
#[derive(Debug, Default)]
pub struct Hiding {
    /// The kinds that start hidden, and can come into play under these options.
    pub kinds: Vec<KindId>,
    /// Whether one stretch of the rules both creates units and hides them, so that a unit of any
    /// kind may be gone before anyone has seen it.
    pub takes_newcomers: bool,
}

impl Rules {
    /// The rules with no code yet.
    pub(crate) fn laid_out(program: Arc<Program>, options: Vec<i64>) -> Result<Self, Fault> {
        let analysis = Analysis::of(&program);
        let constants = Constants { program: &program, options: &options };
        let mut layout = StateLayout::new(constants, &analysis)?;
        let boards: Vec<Board> = program
            .maps
            .iter()
            .map(|map| Board::new(map, &mut layout, constants))
            .collect::<Result<_, _>>()?;
        layout.make_room_for_places(boards.iter().map(Board::place_count).max().unwrap_or(0));

        let (mut present, mut first_players) = (0, Vec::new());
        for (index, side) in program.sides.iter().enumerate() {
            let takes_part = side.when.as_ref().map_or(Ok(1), |when| constants.value(when))?;
            present |= Mask::from(takes_part != 0) << index;
            let player = match &side.role {
                SideRole::PlayedBy(seat) => usize::try_from(constants.value(seat)?).ok(),
                _ => None,
            };
            first_players
                .push(player.filter(|&seat| seat < program.sides.len()).unwrap_or(index) as u8);
        }

        let those = |all: Mask, test: &dyn Fn(SideId) -> bool| {
            sides_in(all).filter(|&side| test(side)).fold(0, |mask, side| mask | 1 << side.0)
        };
        let seated =
            those(present, &|side| usize::from(first_players[side.index()]) == side.index());
        let playing = those(seated, &|seat| program[seat].role != SideRole::Unplayed);

        let kinds = program.kinds.len();
        let mut kinship = vec![false; kinds * kinds];
        for (index, kind) in program.kinds.iter().enumerate() {
            kind.lineage
                .iter()
                .for_each(|ancestor| kinship[index * kinds + ancestor.index()] = true);
        }

        Ok(Self {
            program,
            options,
            analysis,
            boards,
            layout,
            code: Default::default(),
            translation: OnceLock::new(),
            hiding: OnceLock::new(),
            kinship,
            present,
            seated,
            playing,
            first_players,
            known: Mutex::default(),
        })
    }

    #[inline]
    pub fn is_a(&self, kind: i64, ancestor: KindId) -> bool {
        let row = (kind as usize).wrapping_mul(self.program.kinds.len());
        kind >= 0 && self.kinship.get(row.wrapping_add(ancestor.index())) == Some(&true)
    }

    /// Whether every unit that there could be is of this kind, to whoever looks.
    pub(crate) fn is_every_unit(&self, kind: KindId) -> bool {
        let mut units = self.program.kinds.iter().filter(|it| it.class == KindClass::Unit);
        !self.layout.conceals && units.all(|unit| unit.lineage.contains(&kind))
    }

    /// What a reader with this clearance may know of the program.
    pub fn known_to(&self, clearance: Clearance) -> Arc<KnownProgram> {
        let mut kept = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|known| *known.clearance() == clearance);
        let known = (found.and_then(|index| kept.remove(index)))
            .unwrap_or_else(|| Arc::new(self.program.known_to(clearance, &self.options)));
        kept.push_front(known.clone());
        // Enough for every seat, the spectators and the referee.
        kept.truncate(self.program.sides.len() + 2);
        known
    }

    /// The sides and seats that take part under these options.
    #[inline]
    pub fn parties(&self) -> impl Iterator<Item = SideId> + use<> {
        sides_in(self.present)
    }

    /// The parties that are sides, and not only seats.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = SideId> {
        self.parties().filter(|&side| self.program[side].role != SideRole::Seat)
    }

    /// The members of a team that take part.
    pub fn team(&self, team: TeamId) -> impl Iterator<Item = SideId> {
        self.parties().filter(move |side| self.program[team].sides.contains(side))
    }

    /// Those who decide.
    #[inline]
    pub fn seats(&self) -> impl Iterator<Item = SideId> + use<> {
        sides_in(self.seated)
    }

    /// The seats that play to win.
    #[inline]
    pub fn players(&self) -> impl Iterator<Item = SideId> + use<> {
        sides_in(self.playing)
    }

    /// The present side or seat of this name, in any case.
    pub fn party_named(&self, name: &str) -> Result<SideId, Fault> {
        let name_of = |side: SideId| self.program.side_name(side);
        let exact = self.parties().find(|&side| name_of(side) == name);
        exact.or(self.parties().find(|&side| name_of(side).eq_ignore_ascii_case(name))).ok_or_else(
            || {
                let names = || self.parties().map(name_of);
                let error = fault(Code::UnknownName, format!("there is no seat `{name}`"), "");
                error
                    .suggest(name, names())
                    .or_hint(format!("it could be {}", scn_diagnostic::join_or(names())))
                    .into()
            },
        )
    }

    /// The name that a log entry has for a reader. No side can have the spectator's.
    pub fn reader_name(&self, reader: Reader) -> Option<&str> {
        match reader {
            Reader::Referee => None,
            Reader::Spectator => Some("*"),
            Reader::Seat(seat) => Some(self.program.side_name(seat)),
        }
    }
}
