//! A referee steps in while a decision is waiting. The decision is then put again.

use scn_ir::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bytecode::{FRAME, Pc, RulingKind, SINK};
use crate::fault::{Fault, illegal};
use crate::game::Game;
use crate::journal::Tone;
use crate::lower::Use;
use crate::save::Line;
use crate::state::{EVERYONE, Eyes, Frame, Lists, Thread};
use crate::values::{Codec, parse_plain};

/// A unit is given by the referee's number for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ruling {
    /// To a place or a point, or with null off the map.
    Move {
        unit: u32,
        to: Value,
    },
    Remove {
        unit: u32,
    },
    Reveal {
        unit: u32,
    },
    /// The points are an exact number, such as "2" or "-1/2".
    Award {
        side: String,
        points: String,
    },
}

impl Game {
    /// Carries out a ruling and runs to the next step. One that names nothing changes nothing.
    pub fn rule(&mut self, ruling: &Ruling) -> Result<(), Fault> {
        let again = self.place_to_ask_again()?;
        let (kind, arguments) = self.decode_ruling(ruling)?;
        if self.journal.keeps_lines() {
            self.journal.keep(Line::Ruling(ruling.clone()));
        }
        let world = &self.state.world;
        let audience = match kind {
            RulingKind::Move | RulingKind::Remove => world.unit(arguments[0])?.seen,
            RulingKind::Reveal | RulingKind::Award => EVERYONE,
        };
        self.journal.note(&self.rules, world, &Lists::default(), audience, Tone::Order, &|_| {
            Some("The referee steps in".to_owned())
        });

        let Thread { stack, context } = &mut self.state.thread;
        let (base, list_mark) = (context.base + FRAME as u32, context.lists.items.len() as u32);
        context.frames.push(Frame { pc: again, base: context.base, result: SINK, list_mark });
        (context.pc, context.base) = (self.rules.code.entries.rulings[kind as usize], base);
        stack.truncate(base as usize);
        stack.extend(arguments);
        self.run()
    }

    fn place_to_ask_again(&self) -> Result<Pc, Fault> {
        if self.rules.purpose == Use::Playouts {
            return Err(illegal("the referee cannot step into a playout"));
        }
        if self.state.rounds.are_running() {
            return Err(illegal("the referee must wait until all the secret orders are in"));
        }
        let waiting = self.asked().map(|asked| self.rules.code.packets[asked.context.pc as usize]);
        waiting
            .and_then(|mut packet| packet.instr.again_mut().copied())
            .ok_or_else(|| illegal("the referee can step in only while a decision is waiting"))
    }

    fn decode_ruling(&mut self, ruling: &Ruling) -> Result<(RulingKind, [i64; 2]), Fault> {
        let (rules, world) = (&*self.rules, &mut self.state.world);
        let codec = Codec { rules, eyes: Some(Eyes::default()) };
        let (kind, number) = match ruling {
            Ruling::Move { unit, .. } => (RulingKind::Move, unit),
            Ruling::Remove { unit } => (RulingKind::Remove, unit),
            Ruling::Reveal { unit } => (RulingKind::Reveal, unit),
            Ruling::Award { side, points } => {
                let points = parse_plain(&rules.program, &Type::Fraction, points)
                    .ok_or_else(|| illegal("points are a number, such as 2 or -1/2"))?;
                return Ok((RulingKind::Award, [points, rules.party_named(side)?.0.into()]));
            }
        };
        let unit = (codec.decode(world, &Type::Unit, &(*number).into()))
            .filter(|&unit| world.is_in_play(unit))
            .ok_or_else(|| illegal(format!("there is no unit #{number} in play")))?;
        let Ruling::Move { to, .. } = ruling else { return Ok((kind, [unit, NONE])) };
        let to = codec.decode(world, world.position_type(), to);
        Ok((kind, [unit, to.ok_or_else(|| illegal("that is not on the map"))?]))
    }
}
