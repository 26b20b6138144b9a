//! What an instruction may do besides giving its value. Where in doubt, it may.

use scn_ir::Program;

use crate::instr::{Change, Control, Instr, Pc, Read};

/// Whether it can neither change anything nor fail.
pub fn is_removable(instr: &Instr) -> bool {
    use Instr::*;
    match instr {
        Const { .. } | Copy { .. } | Compare { .. } | IsKind { .. } | IsRemoved { .. } => true,
        LoadCell { .. } | PlaceOf { .. } | Gap { .. } | ListTop | BeginList | CanEnd => true,
        Constants { .. } | Rest { .. } => true,
        Read(read) => matches!(read, self::Read::Phase | self::Read::Length { .. }),
        Change(change) => matches!(change, self::Change::SaveManner),
        _ => false,
    }
}

/// Whether the conditions of the endings could come out differently after it, or be counted.
pub fn disturbs_endings(instr: &Instr) -> bool {
    use Instr::*;
    match instr {
        Add { .. } | AddConst { .. } | MultiplyConst { .. } | Math { .. } => false,
        MathConst { .. } | Tick | Next { .. } | Count { .. } => false,
        LoadRow { .. } | LoadUnit { .. } | LoadGround { .. } | SideOf { .. } => false,
        Units { .. } | CountUnits { .. } | Roster { .. } | Occupant { .. } => false,
        Release { .. } | Push { .. } | EndList { .. } | LeavePhase { .. } => false,
        Recollect { .. } | Remember { .. } | Toward { .. } | Neighbour { .. } => false,
        // After an ending, none is tested again.
        Control(control) => !matches!(control, self::Control::End { .. }),
        Read(read) => matches!(read, self::Read::LookAs { .. } | self::Read::LookBack { .. }),
        _ => !is_removable(instr),
    }
}

/// Whether it changes the items of a list where they lie.
pub fn rewrites_list(instr: &Instr) -> bool {
    matches!(
        instr,
        Instr::Read(
            Read::KeepWithin { .. }
                | Read::KeepOthers { .. }
                | Read::KeepNearest { .. }
                | Read::KeepPassed { .. }
        ) | Instr::Control(Control::Stir { .. })
    )
}

/// Whether it may leave more temporary list items than there were. `picks_lists` says whether any
/// action has a pick that is a list, and `keeps_lists` whether a routine gives one.
pub fn makes_lists(
    instr: &Instr,
    program: &Program,
    picks_lists: bool,
    keeps_lists: impl Fn(Pc) -> bool,
) -> bool {
    match *instr {
        Instr::Units { .. }
        | Instr::Roster { .. }
        | Instr::EndList { .. }
        | Instr::Constants { .. } => true,
        Instr::Recollect { function, .. } => program[function].result.is_list(),
        Instr::Call { to, .. } => keeps_lists(to),
        Instr::Decide { .. } => picks_lists,
        Instr::Read(Read::Field { field, .. } | Read::KindValue { field, .. }) => {
            program[field].ty.is_list()
        }
        Instr::Read(Read::Builtin { builtin, .. }) => {
            builtin.definition().result.fixed().is_none_or(|ty| ty.is_list())
        }
        Instr::Read(read) => !matches!(
            read,
            Read::Phase
                | Read::LookAs { .. }
                | Read::LookBack { .. }
                | Read::FirstUnit { .. }
                | Read::Length { .. }
                | Read::Contains { .. }
                | Read::Known { .. }
                | Read::Knowers { .. }
                | Read::Locate { .. }
                | Read::LastCell
                | Read::IsCovered { .. }
                | Read::Room { .. }
                | Read::MaskOf { .. }
                | Read::Fail { .. }
        ),
        Instr::Change(change) => matches!(change, Change::Losers | Change::Grant { .. }),
        _ => false,
    }
}
