//! Follows a rehearsal instruction by instruction. It counts the work, and notes what the order
//! reads that its seat does not know.

use scn_bytecode::instr::{Change, Control, Family, Instr, Read};
use scn_bytecode::sides::bit;
use scn_ir::*;
use scn_machine::Inspector;
use scn_machine::state::{Lists, Namer, Observer, Registers, Viewpoint, World};

use crate::unseen::Unseen;

// Work is counted in plain instructions. These stand for many, and are priced by what the seat can
// see, so that a secret has no bearing on how far a preview gets.
const ROUTE_WORK: u64 = 600;
const LOOK_WORK: u64 = 25;
const CHANGE_WORK: u64 = 8;

#[derive(Clone, Debug, Default)]
pub struct Witness {
    seat: Viewpoint,
    unseen: Unseen,
    pub work: u64,
    /// What has been read as a stand-in, in the seat's words, such as "Blue's offer".
    pub secrets: Vec<String>,
    pub doubts: Doubts,
    /// The world just before this branch first read a stand-in.
    pub cut: Option<Box<World>>,
    pub trail: Trail,
    /// How many `LookAs` deep the offer of an interrupt is. It is let pass whatever that reads.
    offer_depth: u32,
    follows_interrupt: bool,
}

/// What a rehearsal has gone on without, and could have made a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubts {
    pub units: bool,
    pub rules: bool,
    pub points: bool,
}

/// What has happened along one branch that the world does not show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trail {
    /// The secrets that the seat would be shown, in words.
    pub learnt: Vec<String>,
    /// Each unit that an event with a body has been raised for.
    pub events: Vec<(i64, EventId)>,
    pub has_chance: bool,
    pub has_sought_way: bool,
    pub ends_turn: bool,
    pub leads_to_orders: bool,
}

impl Witness {
    pub fn of(seat: Observer<'_>) -> Self {
        Self { seat: seat.viewpoint, unseen: Unseen::to(seat), ..Self::default() }
    }

    /// Ends the branch here, for want of something that the seat does not know.
    pub fn meet_secret(&mut self, name: String, world: &World) {
        self.cut.get_or_insert_with(|| Box::new(world.clone()));
        if !self.secrets.contains(&name) {
            self.secrets.push(name);
        }
    }

    /// Whether the instruction only works out what an interrupt would offer.
    fn is_in_offer(&mut self, instr: &Instr) -> bool {
        let begins = matches!(instr, Instr::Control(Control::BeginInterrupt { .. }));
        let follows_interrupt = std::mem::replace(&mut self.follows_interrupt, begins);
        match instr {
            Instr::Read(Read::LookAs { .. }) if follows_interrupt || self.offer_depth > 0 => {
                self.offer_depth += 1
            }
            Instr::Read(Read::LookBack { .. }) => {
                self.offer_depth = self.offer_depth.saturating_sub(1)
            }
            _ => {}
        }
        self.offer_depth > 0
    }

    fn note_doubts(&mut self, instr: &Instr, registers: &Registers<'_>, seat: Observer<'_>) {
        let Self { doubts, unseen, .. } = self;
        let is_in_the_way = || seat.rules.program.is_on_table() && unseen.could_hide();
        doubts.units = doubts.units
            || match *instr {
                Instr::Read(Read::Way { .. }) => is_in_the_way(),
                Instr::Read(Read::Builtin { builtin, .. }) => {
                    builtin.effects().contains(Effects::READS_UNITS) && unseen.could_hide()
                }
                // Another's field that holds a concealed unit reads as none.
                Instr::Read(Read::Field { field, owner }) => {
                    seat.rules.layout.fields[field.index()].holds_concealed
                        && !is_own(seat, field, registers[owner])
                        && unseen.could_meet(seat)
                }
                _ => unseen.could_list(seat, instr, registers),
            };
        match *instr {
            Instr::Control(Control::MeetSecret { ends_preview: false }) => doubts.rules = true,
            Instr::Read(Read::Builtin { builtin, .. }) => {
                doubts.points |= builtin.effects().contains(Effects::READS_SCORES)
                    && seat.rules.analysis.has_secret_points()
            }
            _ => {}
        }
    }

    fn note_trail(&mut self, instr: &Instr, registers: &Registers<'_>, seat: Observer<'_>) {
        let (trail, is_told) =
            (&mut self.trail, |to| registers[to] as u32 & seat.viewpoint.mask != 0);
        let learnt = match *instr {
            Instr::Change(Change::RevealUnit { unit, to }) if is_told(to) => {
                unknown_identity(seat, registers[unit], None)
            }
            Instr::Change(Change::RevealField { field, owner, to }) if is_told(to) => {
                unknown_value(seat, field, registers[owner])
            }
            _ => None,
        };
        if let Some(learnt) = learnt.filter(|it| !trail.learnt.contains(it)) {
            trail.learnt.push(learnt);
        }
        match *instr {
            Instr::Control(Control::Raise { to, args, .. }) => {
                let mut events = seat.rules.code.as_written.unit_events.iter();
                let event = events.find(|&&(_, start)| start == to);
                trail.events.extend(event.map(|&(event, _)| (registers[args], event)));
            }
            Instr::Throw { count, .. } => trail.has_chance |= registers[count] > 0,
            Instr::ThrowOne { .. } => trail.has_chance = true,
            Instr::Control(Control::Draw { list, .. } | Control::Stir { cursor: list }) => {
                trail.has_chance |= Lists::range(registers[list]).len() > 1
            }
            Instr::Read(Read::Way { .. }) => trail.has_sought_way = true,
            Instr::Control(Control::EndTurn { .. }) => trail.ends_turn = true,
            Instr::Control(Control::EndPreview) => trail.leads_to_orders = true,
            _ => {}
        }
    }
}

impl Inspector for Witness {
    fn inspect(&mut self, instr: &Instr, registers: &Registers<'_>, running: Observer<'_>) {
        let seat = Observer { viewpoint: self.seat, ..running };
        self.work += work_of(instr, seat);
        if self.is_in_offer(instr) {
            return;
        }
        if let Some(name) = stand_in(instr, registers, seat) {
            self.meet_secret(name, seat.world);
        }
        if self.cut.is_none() {
            self.note_doubts(instr, registers, seat);
            self.note_trail(instr, registers, seat);
        }
    }
}

fn work_of(instr: &Instr, seat: Observer<'_>) -> u64 {
    let units = || seat.world.numbering(seat.viewpoint).roster.len() as u64;
    let route = || ROUTE_WORK + seat.world.occupants.len() as u64;
    match *instr {
        Instr::Read(Read::Way { .. }) => route(),
        Instr::Read(Read::Builtin { builtin, .. }) => match builtin.effects() {
            effects if effects.contains(Effects::USES_MOVEMENT) => route(),
            effects if effects.intersects(Effects::USES_SIGHT | Effects::READS_UNITS) => LOOK_WORK,
            _ => CHANGE_WORK,
        },
        Instr::Read(Read::UnitsNear { .. } | Read::Nearest { .. }) => LOOK_WORK,
        Instr::Read(Read::Room { .. }) | Instr::Create { .. } => 4 * LOOK_WORK,
        Instr::Units { .. } | Instr::Roster { .. } => 2 + units() / 8,
        Instr::Change(Change::Relocate { .. } | Change::Erase { .. }) => CHANGE_WORK,
        _ => 1,
    }
}

/// What an instruction is about to go by that the seat does not know, in words.
fn stand_in(instr: &Instr, registers: &Registers<'_>, seat: Observer<'_>) -> Option<String> {
    let is_unknown =
        |secret: SecretId| seat.world.knowers[secret.index()] & seat.viewpoint.mask == 0;
    let secret_rule = || Some("a secret rule".to_owned());
    match *instr {
        Instr::LoadUnit { unit: owner, field, .. } | Instr::Read(Read::Field { field, owner }) => {
            unknown_value(seat, field, registers[owner])
        }
        Instr::IsKind { family: Family::Unit, value, kind } => {
            unknown_identity(seat, registers[value], Some(kind))
        }
        Instr::Read(Read::Builtin { builtin: Builtin::KindOf, args: [unit, ..] }) => {
            unknown_identity(seat, registers[unit], None)
        }
        // The seat would come to know the unit, and take its stand-ins for the truth.
        Instr::Change(Change::SetSide { unit, .. }) => {
            let (unit, fields) = (registers[unit], seat.rules.layout.stored(Owner::Unit));
            let mut secrets = fields.filter(|(_, field, _)| field.secret_to.is_some());
            unknown_identity(seat, unit, None)
                .or_else(|| secrets.find_map(|(field, ..)| unknown_value(seat, field, unit)))
        }
        Instr::Change(Change::RevealRules { secret, .. }) if is_unknown(secret) => secret_rule(),
        Instr::Control(Control::MeetSecret { ends_preview: true }) => secret_rule(),
        _ => None,
    }
}

fn unknown_identity(seat: Observer<'_>, id: i64, kind: Option<KindId>) -> Option<String> {
    let Observer { rules, world, viewpoint } = seat;
    let unit = world.units.get(id as usize).filter(|unit| !viewpoint.knows(unit))?;
    kind.is_none_or(|kind| seat.cannot_tell(unit, kind)).then(|| {
        format!("what {} is", Namer::new(rules, world, viewpoint, &Lists::default()).unit(id))
    })
}

fn unknown_value(seat: Observer<'_>, field: FieldId, owner: i64) -> Option<String> {
    let Observer { rules, world, viewpoint } = seat;
    let is_known = world.knows_field(rules, viewpoint, field, owner).unwrap_or(true);
    (!is_known)
        .then(|| Namer::new(rules, world, viewpoint, &Lists::default()).field_name(field, owner))
}

fn is_own(seat: Observer<'_>, field: FieldId, owner: i64) -> bool {
    let side = match seat.rules.program[field].owner {
        Owner::Unit => seat.world.unit(owner).map_or(NONE, |unit| unit.side.into()),
        Owner::Side => owner,
        _ => NONE,
    };
    bit(side) & seat.viewpoint.mask != 0
}
