//! A program made ready to run under one choice of options. Games share it and never change it.

mod board;
mod layout;
mod options;
mod reach;

pub use board::Board;
pub use layout::{FieldLayout, Start, StateLayout};
pub use options::{allowed_values, parse_option};

use std::sync::{Arc, OnceLock};

use scn_diagnostic::Code;
use scn_ir::*;

use crate::fault::{Fault, fault};
use crate::lower::Use;
use crate::state::{Mask, World, sides_in};
use crate::{bytecode, lower, optimise};

#[derive(Debug)]
pub struct Rules {
    pub program: Arc<Program>,
    pub options: Vec<i64>,
    /// By map.
    pub boards: Vec<Board>,
    pub(crate) layout: StateLayout,
    pub(crate) code: bytecode::Code,
    /// By kind, then by ancestor.
    kinship: Vec<bool>,
    /// The sides and seats that take part.
    pub(crate) present: Mask,
    seated: Mask,
    playing: Mask,
    /// By side: the seat that it starts with.
    pub(crate) first_players: Vec<u8>,
    /// Copied at the start of each game.
    pub(crate) start: World,
    pub(crate) purpose: Use,
    /// Nothing if they cannot be made.
    for_playouts: OnceLock<Option<Arc<Self>>>,
}

impl Rules {
    pub fn new(program: Arc<Program>, options: Vec<i64>) -> Result<Arc<Self>, Fault> {
        Self::lowered_for(Use::Play, program, options)
    }

    /// The same rules with optimised code, which is made when first asked for. It plays the same
    /// games, but takes no rulings, cannot be watched for undo, and says less about a fault.
    pub fn for_playouts(self: &Arc<Self>) -> Arc<Self> {
        let make =
            || Self::lowered_for(Use::Playouts, self.program.clone(), self.options.clone()).ok();
        let made = (self.purpose == Use::Play).then(|| self.for_playouts.get_or_init(make));
        made.and_then(Option::as_ref).unwrap_or(self).clone()
    }

    /// Rules for the same worlds, whose code stops at each roll.
    pub(crate) fn for_rehearsal(&self) -> Result<Arc<Self>, Fault> {
        Self::lowered_for(Use::Rehearsal, self.program.clone(), self.options.clone())
    }

    fn lowered_for(
        purpose: Use,
        program: Arc<Program>,
        options: Vec<i64>,
    ) -> Result<Arc<Self>, Fault> {
        let constants = Constants { program: &program, options: &options };
        let mut layout = StateLayout::new(constants)?;
        let boards: Vec<Board> = program
            .maps
            .iter()
            .map(|map| Board::new(map, &layout, constants))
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

        let code = lower::lower(purpose, constants, &layout, &boards)?;
        let start = World::default();
        let mut rules = Self {
            program,
            options,
            boards,
            layout,
            code,
            kinship,
            present,
            seated,
            playing,
            first_players,
            start,
            purpose,
            for_playouts: OnceLock::new(),
        };
        rules.start = World::new(&rules)?;
        if purpose == Use::Playouts {
            rules.code = optimise::optimise(&rules);
        }
        rules.code.pad();
        Ok(Arc::new(rules))
    }

    #[inline]
    pub(crate) fn is_a(&self, kind: i64, ancestor: KindId) -> bool {
        let row = (kind as usize).wrapping_mul(self.program.kinds.len());
        kind >= 0 && self.kinship.get(row.wrapping_add(ancestor.index())) == Some(&true)
    }

    pub(crate) fn has_secrets(&self) -> bool {
        let (program, layout) = (&self.program, &self.layout);
        let has_secret_points = |handler: &Handler| match &handler.reaction {
            Reaction::Points { table, .. } => {
                table.rows.iter().any(|row| row.result.secret_to.is_some())
            }
            _ => false,
        };
        layout.conceals
            || !program.secrets.is_empty()
            || layout.fields.iter().any(|field| field.secret_to.is_some())
            || program.handlers.iter().any(has_secret_points)
    }

    /// The sides and seats that take part under these options.
    #[inline]
    pub fn parties(&self) -> impl Iterator<Item = SideId> + use<> {
        sides_in(self.present)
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
}

/// Works out a program's constants under the chosen options.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'a> {
    pub program: &'a Program,
    pub options: &'a [i64],
}

impl Constants<'_> {
    pub fn value(self, expr: &Expr) -> Result<i64, Fault> {
        self.program.constant(expr, self.options).ok_or_else(|| Self::failed(expr))
    }

    pub fn start(self, expr: &Expr) -> Result<Start, Fault> {
        if !expr.ty.is_list() {
            return self.value(expr).map(Start::Value);
        }
        let items =
            self.program.constant_list(expr, self.options).ok_or_else(|| Self::failed(expr))?;
        Ok(Start::List(items))
    }

    fn failed(expr: &Expr) -> Fault {
        let hint = "it divides by zero or grows too big";
        fault(Code::Arithmetic, "this cannot be worked out with these options", hint)
            .at(expr.span)
            .into()
    }
}
