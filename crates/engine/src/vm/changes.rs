//! Instructions that change units, fields and timers.

use scn_ir::*;

use super::reads::memory_cell;
use super::{Machine, Registers};
use crate::bytecode::Change;
use crate::fault::{Fault, nothing_there, runaway};
use crate::journal::Tone;
use crate::naming::Namer;
use crate::state::{self, Life, Manner, Mask, bit};

const MAX_TIMERS: usize = 10_000;

/// What anything that may write in the log costs, read or not, so that a runaway log stays small.
pub const LOG_STEPS: i64 = 20;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn change(&mut self, change: &Change, r: &Registers<'_>) -> Result<i64, Fault> {
        let manner = &mut self.context.manner;
        match *change {
            Change::Field { src, field, owner } => self.write(field, r[owner], r[src])?,
            Change::NoteTrack { field } => self.note_value(field, 0, state::EVERYONE, "is now")?,
            Change::SetSide { unit, side } => self.change_side(r[unit], r[side])?,
            Change::SetPlayer { side, seat } => self.change_player(r[side], r[seat])?,
            Change::Relocate { unit, to } => self.relocate(r[unit], r[to])?,
            Change::Face { unit, bearing } => {
                self.world.unit_mut(r[unit])?.facing = r[bearing].rem_euclid(360) as u16
            }
            Change::EndWalk => self.end_walk(),
            Change::Doom { unit } => {
                let unit = self
                    .world
                    .units
                    .get_mut(r[unit] as usize)
                    .filter(|unit| unit.life == Life::InPlay);
                return Ok(unit.map(|unit| unit.life = Life::Doomed).is_some().into());
            }
            Change::Spare { unit } => self.world.unit_mut(r[unit])?.life = Life::InPlay,
            Change::Erase { unit } => {
                self.note_unit(r[unit], |_, name| format!("{name} is removed"))?;
                self.world.erase(r[unit])?;
                self.caches.rosters.strike(r[unit]);
            }

            Change::IsNews { unit, to } => return Ok(self.is_news(r[unit], r[to] as Mask).into()),
            Change::RevealUnit { unit, to } => self.reveal_unit(r[unit], r[to] as Mask)?,
            Change::Conceal { unit, wholly } => self.conceal(r[unit], wholly)?,
            Change::RevealField { field, owner, to } => {
                self.reveal_field(field, r[owner], r[to] as Mask)?
            }
            Change::HideField { field, owner } => self.hide_field(field, r[owner])?,
            Change::RevealRules { secret, to } => self.reveal_rules(secret, r[to] as Mask),
            Change::HideRules { secret } => {
                self.world.knowers[secret.index()] =
                    state::mask_of(&self.rules.program[secret].known_to) | state::REFEREE;
            }
            Change::Insiders { units } => return Ok(self.insiders(r[units]).into()),
            Change::DealHandles { units } => self.deal_handles(r[units])?,

            Change::SetTimer { timer, args, count } => self.set_timer(timer, r.row(args, count))?,
            Change::CancelTimer { timer } => self.world.timers.retain(|set| set.timer != timer),
            Change::SpendOnce { rule } => {
                let fresh = !self.world.spent.contains(&rule);
                self.world.spent.extend(fresh.then_some(rule));
                return Ok(fresh.into());
            }
            Change::Trigger { rule } => self.note_trigger(rule),

            Change::SaveManner => return Ok(manner.pack()),
            Change::RestoreManner { saved } => *manner = Manner::unpack(r[saved]),
            Change::SetAudience { mask } => manner.audience = r[mask] as Mask,
            Change::NarrowAudience { mask } => manner.audience &= r[mask] as Mask,
            Change::Hush(quiet) => manner.quiet = quiet,
            Change::Say { message, args, count } => self.say(message, r.row(args, count)),

            Change::UseMap { map } => self.use_map(r[map])?,
            Change::Award { rule, points, sides } => self.award(rule, [r[points], r[sides]])?,
            Change::Grant { points, side } => {
                // The referee's points are entered under the side's own rule.
                let rule = self.rules.program.sides[self.world.side(r[side])?].rule;
                let sides = self.context.lists.add([r[side]])?;
                self.award(rule, [r[points], sides])?
            }
            Change::BeginSetup => self.world.in_setup = true,
            Change::EndSetup => {
                self.world.in_setup = false;
                self.world.label_seats(self.rules);
            }
            Change::SetGrade { side, grade } => {
                let side = self.world.side(r[side])?;
                self.world.grades.push((SideId::new(side), grade));
            }
            Change::NoteMark { table, src } => self.world.marks.push((table, r[src])),
            Change::SetWinners { sides } => self.set_winners(sides.map(|sides| r[sides]))?,
            Change::Losers => return self.losers(),
            Change::SetMeasure { src } => self.world.measures.push(r[src]),
            Change::Finish => self.finish(),
        }
        Ok(0)
    }

    /// Writes a line in the log of each reader in `audience`, as that reader sees things.
    #[inline]
    pub(super) fn note(
        &mut self,
        audience: Mask,
        tone: Tone,
        line: impl Fn(&Namer<'_>) -> Option<String>,
    ) {
        if self.journal.is_read() {
            self.write_line(audience, tone, &line);
        }
    }

    #[inline(never)]
    fn write_line(
        &mut self,
        audience: Mask,
        tone: Tone,
        line: &dyn Fn(&Namer<'_>) -> Option<String>,
    ) {
        if tone == Tone::Story || !self.context.manner.quiet {
            self.end_walk();
            self.journal.note(self.rules, self.world, &self.context.lists, audience, tone, line);
        }
    }

    /// Tells everyone who sees a unit what has become of it.
    #[inline]
    pub(super) fn note_unit(
        &mut self,
        unit: i64,
        line: impl Fn(&Namer<'_>, String) -> String,
    ) -> Result<(), Fault> {
        self.spend(LOG_STEPS)?;
        let seen = self.world.unit(unit)?.seen;
        self.note(seen, Tone::Effect, move |namer| Some(line(namer, namer.unit(unit))));
        Ok(())
    }

    fn say(&mut self, message: u32, values: &[i64]) {
        let (parts, audience) =
            (&self.rules.code.messages[message as usize], self.context.manner.audience);
        // A message for some sides alone is meant to tell them what others do not know.
        self.journal.disclose(if audience == state::EVERYONE { 0 } else { audience });
        self.note(audience, Tone::Story, |namer| Some(namer.text(parts, values)));
    }

    fn write(&mut self, id: FieldId, owner: i64, value: i64) -> Result<(), Fault> {
        let field = &self.rules.layout.fields[id.index()];
        let (cell, store) = match field.owner {
            Owner::Doctrine => {
                (memory_cell(&self.context.memory, field.offset)?, &mut self.context.memory)
            }
            _ => (
                self.world.cell(self.rules, id, owner)?.ok_or_else(|| nothing_there("a field"))?,
                &mut self.world.store,
            ),
        };
        self.caches.table.edition += u64::from(field.owner == Owner::Place);
        if field.is_list {
            let items = self.context.lists.get(value);
            store.set_list(cell, items);
            self.context.fuel -= items.len() as i64 / 16;
        } else {
            store.cells[cell] = value;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn create(&mut self, kind: i64, side: i64, mut at: i64) -> Result<i64, Fault> {
        self.caches.rosters.forget();
        let is_table = !self.world.crowds.is_empty();
        let unit = self.world.create(self.rules, kind, side, if is_table { NONE } else { at })?;
        if is_table {
            at = self.room_for(self.rules.program.first_movement(), unit, at)?;
            self.world.relocate(unit, at)?;
        }
        self.note_unit(unit, move |namer, name| {
            let owner = if side == NONE {
                String::new()
            } else {
                format!(" for {}", namer.show(&Type::Side, side))
            };
            let place =
                if at == NONE { String::new() } else { format!(" at {}", namer.position(at)) };
            format!("{name} enters play{owner}{place}")
        })?;
        Ok(unit)
    }

    fn relocate(&mut self, unit: i64, to: i64) -> Result<(), Fault> {
        self.spend(LOG_STEPS)?;
        if self.journal.is_read()
            && !self.context.manner.quiet
            && self.context.walker.is_none_or(|(walker, _)| walker != unit)
        {
            self.end_walk();
            self.context.walker = Some((unit, self.world.unit(unit)?.at));
        }
        self.world.relocate(unit, to)
    }

    #[inline]
    pub(super) fn end_walk(&mut self) {
        if let Some((id, from)) = self.context.walker {
            self.context.walker = None;
            self.note_walk(id, from);
        }
    }

    #[inline(never)]
    fn note_walk(&mut self, id: i64, from: i64) {
        let Some(&state::Unit { at: to, seen, .. }) = self.world.units.get(id as usize) else {
            return;
        };
        let line = |namer: &Namer<'_>| {
            let (unit, place) = (namer.unit(id), |place| namer.position(place));
            Some(match (from, to) {
                _ if from == to => return None,
                (NONE, _) => format!("{unit} is placed at {}", place(to)),
                (_, NONE) => format!("{unit} leaves the map from {}", place(from)),
                _ => format!("{unit} moves from {} to {}", place(from), place(to)),
            })
        };
        self.journal.note(self.rules, self.world, &self.context.lists, seen, Tone::Effect, &line);
    }

    fn change_side(&mut self, id: i64, side: i64) -> Result<(), Fault> {
        let side = if side == NONE { NONE } else { self.world.side(side)? as i64 };
        let unit = self.world.unit_mut(id)?;
        if i64::from(unit.side) == side {
            return Ok(());
        }
        (unit.side, unit.seen, unit.known) =
            (side as i32, unit.seen | bit(side), unit.known | bit(side));
        let layout = &self.rules.layout;
        for (_, _, offset) in
            layout.stored(Owner::Unit).filter(|(_, field, _)| field.secret_to.is_some())
        {
            self.world.store.cells[layout.units.row(id as usize) + offset + 1] |=
                i64::from(bit(side));
        }
        self.update_lookouts(id);
        self.journal.disclose(bit(side));
        self.note_unit(id, |namer, name| {
            format!("{name} now belongs to {}", namer.show(&Type::Side, side))
        })
    }

    fn change_player(&mut self, side: i64, seat: i64) -> Result<(), Fault> {
        let (index, named) = (self.world.side(side)?, self.world.side(seat)?);
        // A side that has no seat of its own stands for whoever plays it.
        let seat = if self.rules.seats().any(|seat| seat.index() == named) {
            named as u8
        } else {
            self.world.players[named]
        };
        if std::mem::replace(&mut self.world.players[index], seat) != seat {
            self.spend(LOG_STEPS)?;
            self.world.update_sight();
            self.caches.rosters.forget();
            self.journal.disclose(bit(seat.into()));
            self.note(state::EVERYONE, Tone::Effect, |namer| {
                Some(format!(
                    "{} now plays {}",
                    namer.show(&Type::Side, seat.into()),
                    namer.show(&Type::Side, side)
                ))
            });
        }
        Ok(())
    }

    fn set_timer(&mut self, timer: TimerId, row: &[i64]) -> Result<(), Fault> {
        let &[turns, owner, ref captures @ ..] = row else { return Ok(()) };
        if self.world.timers.len() == MAX_TIMERS {
            return Err(runaway(format!("more than {MAX_TIMERS} timers are waiting at once")));
        }
        if owner == NONE || self.world.is_in_play(owner) {
            let (due, audience) =
                (self.world.turn.saturating_add(turns.max(0)), self.context.manner.audience);
            self.world.timers.push(state::Timer {
                timer,
                due,
                owner,
                audience,
                captures: captures.to_vec(),
            });
        }
        Ok(())
    }
}
