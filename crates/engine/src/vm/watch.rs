//! Notices when the rules could meet something that one seat does not know, for the sake of undo.
//!
//! Whether a step exposes the seat must not itself depend on a secret. So each test here asks only
//! what could be so from where the seat sits, and until the first one holds, the rules run alike in
//! all the worlds that the seat cannot tell apart.

use scn_ir::*;

use super::{Machine, Registers};
use crate::bytecode::*;
use crate::game::Game;
use crate::state::{Eyes, Reader, Unit, bit};

#[derive(Clone, Copy, Debug)]
pub struct Watch {
    eyes: Eyes,
    /// Whether the rules can ever put a unit out of sight.
    can_hide: bool,
    is_exposed: bool,
}

impl Game {
    /// Does something, and says whether the rules could have met anything unknown to a reader, or
    /// have revealed anything to anyone.
    pub fn watching<T>(&mut self, reader: Reader, run: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let eyes = self.state.world.eyes(reader);
        self.journal.watch =
            Some(Watch { eyes, can_hide: self.rules.can_hide(), is_exposed: false });
        let result = run(self);
        (result, self.journal.watch.take().is_none_or(|watch| watch.is_exposed))
    }
}

impl Machine<'_> {
    #[cold]
    pub(super) fn inspect(&mut self, instr: &Instr, r: &Registers<'_>) {
        let Some(watch) = self.journal.watch.filter(|watch| !watch.is_exposed) else { return };
        let is_exposed = match instr {
            Instr::Change(change) => self.change_exposes(change),
            Instr::Create { .. } => watch.can_hide && self.rules.program.is_on_table(),
            Instr::Control(Control::CallTimer { .. }) => self.rules.has_secrets(),
            _ => self.context.eyes != watch.eyes && self.read_exposes(watch, instr, r),
        };
        self.journal.watch = Some(Watch { is_exposed, ..watch });
    }

    fn change_exposes(&self, change: &Change) -> bool {
        match change {
            Change::RevealUnit { .. }
            | Change::RevealField { .. }
            | Change::RevealRules { .. }
            | Change::Finish => true,
            Change::SetSide { .. } | Change::SetPlayer { .. } => self.rules.has_secrets(),

            _ => false,
        }
    }

    fn read_exposes(&self, watch: Watch, instr: &Instr, r: &Registers<'_>) -> bool {
        let (rules, world, eyes) = (self.rules, &*self.world, watch.eyes);
        let unit = |register: Reg| world.units.get(r[register] as usize);
        let is_unknown = |register| unit(register).is_some_and(|unit| !eyes.knows(unit));
        let is_unseen = |register| unit(register).is_some_and(|unit| !eyes.sees(unit));
        let hides_field = |field, owner| {
            !world.knows_field(rules, eyes, field, owner).unwrap_or(true)
                || rules.layout.fields[field.index()].holds_concealed
                    && self.could_select(watch, None, None, true)
        };
        match *instr {
            Instr::Units { kind, side, .. } | Instr::Read(Read::UnitsNear { kind, side, .. }) => {
                self.could_select(watch, kind, side.map(|side| r[side]), false)
            }
            Instr::IsKind { family: Family::Unit, value, kind, .. } => {
                unit(value).is_some_and(|unit| self.could_be(eyes, unit, kind))
            }
            Instr::LoadUnit { unit: owner, field, .. }
            | Instr::Read(Read::Field { owner, field, .. }) => hides_field(field, r[owner]),
            Instr::SideOf { unit, .. }
            | Instr::PlaceOf { unit, .. }
            | Instr::IsRemoved { unit, .. } => is_unseen(unit),
            Instr::Read(Read::Way { .. } | Read::Room { .. }) => self.could_meet(watch),
            Instr::Read(Read::Known { field, owner, .. }) => {
                self.context.eyes != Eyes::default() || hides_field(field, r[owner])
            }
            Instr::Read(Read::Knowers { secret, .. }) => {
                world.knowers[secret.index()] & eyes.mask == 0
            }
            Instr::Read(Read::Builtin { builtin, args: [first, ..] }) => match builtin {
                Builtin::KnowsSecret(secret) => world.knowers[secret.index()] & eyes.mask == 0,
                Builtin::KindOf | Builtin::IsKnown => is_unknown(first),
                Builtin::IsHidden | Builtin::IsMasked => is_unseen(first),
                Builtin::Score => self.rules.has_secrets(),
                Builtin::Sees | Builtin::Table(Geometry::Sees) => rules.layout.has_secret_terrain,
                Builtin::Reach(_)
                | Builtin::Path(_)
                | Builtin::Travel(_)
                | Builtin::Table(
                    Geometry::Along
                    | Geometry::Route(_)
                    | Geometry::Straight(_)
                    | Geometry::CanStand(_)
                    | Geometry::Travel(_),
                ) => self.could_meet(watch),
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether a selection could hold a unit that the seat would not expect in it.
    fn could_select(
        &self,
        watch: Watch,
        kind: Option<KindId>,
        side: Option<i64>,
        by_identity: bool,
    ) -> bool {
        let (world, eyes) = (&*self.world, watch.eyes);
        let mut seen = world.lookout(eyes).roster.iter().map(|&id| &world.units[id as usize]);
        let is_doubtful = |unit: &Unit| {
            side.is_none_or(|side| side == i64::from(unit.side))
                && kind.map_or(by_identity && !eyes.knows(unit), |kind| {
                    self.could_be(eyes, unit, kind)
                })
        };
        side.is_none_or(|side| bit(side) & eyes.mask == 0)
            && (watch.can_hide || seen.any(is_doubtful))
    }

    /// Whether the seat cannot tell if a unit is of a kind.
    fn could_be(&self, eyes: Eyes, unit: &Unit, kind: KindId) -> bool {
        let (program, mask) = (&self.rules.program, eyes.kind_of(self.rules, unit));
        let lookalikes = program.kinds.iter().filter(|other| {
            !eyes.sees(unit) || other.mask.map_or(NONE, |mask| mask.0.into()) == mask
        });
        let mut answers = lookalikes.map(|other| other.lineage.contains(&kind));
        !eyes.knows(unit) && answers.next().is_some_and(|first| answers.any(|other| other != first))
    }

    /// Whether a way across the map could depend on a secret.
    fn could_meet(&self, watch: Watch) -> bool {
        self.rules.layout.has_secret_terrain || self.could_select(watch, None, None, true)
    }
}
