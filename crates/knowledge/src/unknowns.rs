//! Notes each time that a preview reads a stand-in for something that its seat does not know.

use scn_bytecode::instr::{Family, Instr, Read};
use scn_ir::{Builtin, FieldId, KindId};
use scn_machine::Inspector;
use scn_machine::state::{Lists, Namer, Observer, Registers, Viewpoint};

#[derive(Debug, Default)]
pub struct Unknowns {
    seat: Viewpoint,
    names: Vec<String>,
}

impl Unknowns {
    pub fn of(seat: Viewpoint) -> Self {
        Self { seat, names: Vec::new() }
    }

    /// In the seat's words, such as "Blue's offer".
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl Inspector for Unknowns {
    fn inspect(&mut self, instr: &Instr, registers: &Registers<'_>, running: Observer<'_>) {
        let (seat, lists) = (Observer { viewpoint: self.seat, ..running }, &Lists::default());
        let Observer { rules, world, viewpoint } = seat;
        let namer = Namer::new(rules, world, viewpoint, lists);
        let identity = |id: i64, kind: Option<KindId>| {
            let unit = world.units.get(id as usize).filter(|unit| !viewpoint.knows(unit))?;
            kind.is_none_or(|kind| seat.cannot_tell(unit, kind))
                .then(|| format!("what {} is", namer.unit(id)))
        };
        let value = |field: FieldId, owner: i64| {
            let is_known = world.knows_field(rules, viewpoint, field, owner).unwrap_or(true);
            (!is_known).then(|| namer.field_name(field, owner))
        };
        let name = match *instr {
            Instr::LoadUnit { unit: owner, field, .. }
            | Instr::Read(Read::Field { field, owner }) => value(field, registers[owner]),
            Instr::IsKind { family: Family::Unit, value, kind } => {
                identity(registers[value], Some(kind))
            }
            Instr::Read(Read::Builtin { builtin: Builtin::KindOf, args: [unit, ..] }) => {
                identity(registers[unit], None)
            }
            _ => None,
        };
        if let Some(name) = name.filter(|name| !self.names.contains(name)) {
            self.names.push(name);
        }
    }
}
