//! Instructions that change the game.

pub mod course;
mod secrets;
pub mod units;

use scn_bytecode::fault::{Fault, nothing_there, runaway};
use scn_bytecode::instr::Change;
use scn_bytecode::sides::{EVERYONE, Manner, Mask, REFEREE, mask_of};
use scn_ir::*;

use crate::events::Event;
use crate::interpreter::env::Env;
use crate::interpreter::log::Log;
use crate::interpreter::queries;
use crate::interpreter::trace;
use crate::state::{Life, Preview, Registers, Timer};

const MAX_TIMERS: usize = 10_000;

#[inline(always)]
pub fn run_change(
    env: &mut Env<'_>,
    log: &mut Log<'_>,
    change: &Change,
    r: &Registers<'_>,
) -> Result<i64, Fault> {
    if !leaves_answers(change) {
        env.caches.answers.forget();
    }
    if env.context.preview != Preview::No && secrets::would_tell_preview(env, change, r) {
        return Ok(0);
    }
    let manner = &mut env.context.manner;
    match *change {
        Change::Field { src, field, owner } => write(env, field, r[owner], r[src])?,
        Change::NoteTrack { field } => {
            env.spend_on_line()?;
            log.tell(env, EVERYONE, Event::TrackMoved(field));
        }
        Change::Note { note, src } => log.note(env, note, r[src]),
        Change::SetSide { unit, side } => units::change_side(env, log, r[unit], r[side])?,
        Change::SetPlayer { side, seat } => units::change_player(env, log, r[side], r[seat])?,
        Change::Relocate { unit, to } => units::relocate(env, log, r[unit], r[to])?,
        Change::Face { unit, bearing } => {
            env.world.unit_mut(r[unit])?.facing = r[bearing].rem_euclid(360) as u16
        }
        Change::EndWalk => {
            env.lengthen(1)?;
            log.end_walk(env)
        }
        Change::Doom { unit } => {
            let unit =
                env.world.units.get_mut(r[unit] as usize).filter(|unit| unit.life == Life::InPlay);
            return Ok(unit.map(|unit| unit.life = Life::Doomed).is_some().into());
        }
        Change::Spare { unit } => env.world.unit_mut(r[unit])?.life = Life::InPlay,
        Change::Erase { unit } => {
            log.tell_of_unit(env, r[unit], Event::Removed(r[unit]))?;
            env.world.erase(r[unit])?;
            env.caches.rosters.update(env.rules, env.world, r[unit]);
        }

        Change::IsNews { unit, to } => {
            return Ok(secrets::is_news(env, r[unit], r[to] as Mask).into());
        }
        Change::RevealUnit { unit, to } => secrets::reveal_unit(env, log, r[unit], r[to] as Mask)?,
        Change::Conceal { unit, wholly } => secrets::conceal(env, log, r[unit], wholly)?,
        Change::RevealField { field, owner, to } => {
            secrets::reveal_field(env, log, field, r[owner], r[to] as Mask)?
        }
        Change::HideField { field, owner } => secrets::hide_field(env, field, r[owner])?,
        Change::RevealRules { secret, to } => {
            secrets::reveal_rules(env, log, secret, r[to] as Mask)
        }
        Change::HideRules { secret } => {
            env.caches.table.edition += 1;
            env.world.knowers[secret.index()] =
                mask_of(&env.rules.program[secret].known_to) | REFEREE;
        }
        Change::Insiders { units } => return Ok(secrets::insiders_of(env, r[units]).into()),
        Change::DealHandles { units } => secrets::deal_handles(env, log, r[units])?,

        Change::SetTimer { timer, args, count } => set_timer(env, timer, r.row(args, count))?,
        Change::CancelTimer { timer } => env.world.timers.retain(|set| set.timer != timer),
        Change::SpendOnce { rule } => return Ok(env.world.spent.insert(rule).into()),
        Change::Trigger { rule } => {
            trace::note_trigger(env.context, rule);
            log.count(rule);
        }

        Change::SaveManner => return Ok(manner.pack()),
        Change::RestoreManner { saved } => *manner = Manner::unpack(r[saved]),
        Change::SetAudience { mask } => manner.audience = r[mask] as Mask,
        Change::NarrowAudience { mask } => manner.audience &= r[mask] as Mask,
        Change::SetQuiet(quiet) => manner.quiet = quiet,
        Change::Say { message, args, count } => say(env, log, message, r.row(args, count))?,

        Change::UseMap { map } => course::use_map(env, log, r[map])?,
        Change::Award { rule, points, sides } => {
            course::award(env, log, rule, [r[points], r[sides]])?
        }
        Change::Grant { points, side } => {
            // The referee's points are entered under the side's own rule. A seat with no side of its
            // own keeps them, since the rules may count its points and not its side's.
            let (program, side) = (&env.rules.program, env.world.side(r[side])?);
            let seat = usize::from(env.world.players[side]);
            let is_kept =
                program.sides[seat].role == SideRole::Seat && program.edition != Edition::FIRST;
            let rule = program.sides[side].rule;
            let sides = env.context.lists.add([if is_kept { seat } else { side } as i64])?;
            course::award(env, log, rule, [r[points], sides])?
        }
        Change::BeginSetup => env.world.in_setup = true,
        Change::EndSetup => {
            env.world.in_setup = false;
            env.world.label_seats(env.rules);
        }
        Change::SetGrade { side, grade } => {
            let side = env.world.side(r[side])?;
            env.world.grades.push((SideId::new(side), grade));
        }
        Change::NoteGraded { table, src } => env.world.graded.push((table, r[src])),
        Change::SetWinners { sides } => course::set_winners(env, sides.map(|sides| r[sides]))?,
        Change::Losers => return course::list_losers(env),
        Change::SetMeasure { src } => env.world.measures.push(r[src]),
        Change::Finish => course::finish_game(env, log),
    }
    Ok(0)
}

/// Whether what remembered definitions gave still holds after it. Setting a field that one of them
/// reads is followed by an instruction of its own.
#[inline(always)]
fn leaves_answers(change: &Change) -> bool {
    use Change::*;
    matches!(
        change,
        Field { .. }
            | NoteTrack { .. }
            | Note { .. }
            | EndWalk
            | IsNews { .. }
            | Insiders { .. }
            | Award { .. }
            | SetTimer { .. }
            | CancelTimer { .. }
            | SpendOnce { .. }
            | Trigger { .. }
            | SaveManner
            | RestoreManner { .. }
            | SetAudience { .. }
            | NarrowAudience { .. }
            | SetQuiet(_)
            | Say { .. }
    )
}

fn say(env: &mut Env<'_>, log: &mut Log<'_>, message: u32, values: &[i64]) -> Result<(), Fault> {
    env.spend_on_line()?;
    let (parts, audience) =
        (&env.rules.code.messages[message as usize], env.context.manner.audience);
    // A message for some sides alone is meant to tell them what others do not know.
    log.disclose(if audience == EVERYONE { 0 } else { audience });
    log.tell(env, audience, Event::Said { parts, values });
    Ok(())
}

fn write(env: &mut Env<'_>, id: FieldId, owner: i64, value: i64) -> Result<(), Fault> {
    let field = &env.rules.layout.fields[id.index()];
    let (cell, store) = match field.owner {
        Owner::Doctrine => {
            (queries::memory_cell(&env.context.memory, field.offset)?, &mut env.context.memory)
        }
        _ => (
            env.world.cell(env.rules, id, owner)?.ok_or_else(|| nothing_there("a field"))?,
            &mut env.world.store,
        ),
    };
    env.caches.table.edition += u64::from(field.owner == Owner::Place);
    if field.is_list {
        let items = env.context.lists.get(value);
        store.set_list(cell, items);
        env.context.fuel -= items.len() as i64 / 16;
    } else {
        store.cells[cell] = value;
    }
    Ok(())
}

fn set_timer(env: &mut Env<'_>, timer: TimerId, row: &[i64]) -> Result<(), Fault> {
    let &[turns, owner, ref captures @ ..] = row else { return Ok(()) };
    if env.world.timers.len() == MAX_TIMERS {
        return Err(runaway(format!("more than {MAX_TIMERS} timers are waiting at once")));
    }
    if owner == NONE || env.world.is_in_play(owner) {
        let (due, audience) =
            (env.world.turn.saturating_add(turns.max(0)), env.context.manner.audience);
        env.world.timers.push_back(Timer {
            timer,
            due,
            owner,
            audience,
            captures: captures.to_vec(),
        });
    }
    Ok(())
}
