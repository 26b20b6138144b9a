//! Which registers each instruction uses, and how.

use super::{Change, Control, Instr, Read, Reg};

pub enum Operand<'i> {
    /// Only read, so any register with the same value would do.
    Value(&'i mut Reg),
    /// So many in a row are read.
    Row(&'i mut Reg, u8),
    /// Read and then written.
    Updated(&'i mut Reg),
    Written(&'i mut Reg),
    /// So many in a row are read, and any from here on may be written.
    Frame(&'i mut Reg, u8),
}

impl<'i> Operand<'i> {
    pub fn first(self) -> &'i mut Reg {
        use Operand::*;
        let (Value(first) | Row(first, _) | Updated(first) | Written(first) | Frame(first, _)) =
            self;
        first
    }
}

fn values<const N: usize>(registers: [&mut Reg; N], visit: &mut impl FnMut(Operand<'_>)) {
    registers.into_iter().for_each(|register| visit(Operand::Value(register)));
}

fn optional<const N: usize>(registers: [&mut Option<Reg>; N], visit: &mut impl FnMut(Operand<'_>)) {
    registers.into_iter().flatten().for_each(|register| visit(Operand::Value(register)));
}

impl Instr {
    /// Visits what is read before what is written.
    pub fn operands(&mut self, mut visit: impl FnMut(Operand<'_>)) {
        use Instr::*;
        let visit = &mut visit;
        match self {
            Const { .. } | Tick | LoadCell { .. } | ListTop | BeginList | BeginOptions => {}
            Fire { .. } | BeginTurn | CanEnd | Constants { .. } | ReturnConst { .. } => {}
            SetCell { .. } | Recall { .. } => {}
            OfferBare { .. } | OfferConstants { .. } | ThrowOne { .. } => {}
            Copy { src: a }
            | AddConst { a, .. }
            | MultiplyConst { a, .. }
            | IsKind { value: a, .. }
            | IsRemoved { unit: a }
            | StoreCell { src: a, .. }
            | LoadRow { owner: a, .. }
            | LoadUnit { unit: a, .. }
            | LoadGround { place: a, .. }
            | SideOf { unit: a }
            | PlaceOf { unit: a }
            | Column { place: a }
            | Row { place: a }
            | Release { mark: a }
            | Push { src: a }
            | EndList { mark: a }
            | MathConst { a, .. }
            | Rest { list: a }
            | Toward { place: a, .. }
            | OfferEach { list: a, .. }
            | LeavePhase { saved: a } => values([a], visit),
            Add { a, b }
            | Math { a, b, .. }
            | Compare { a, b }
            | StoreRow { src: a, owner: b, .. }
            | Gap { a, b, .. }
            | Distance { a, b }
            | OfferPair { a, b, .. }
            | Neighbour { place: a, direction: b } => values([a, b], visit),
            Create { kind, side, at } => values([kind, side, at], visit),
            Units { side, at, .. } => optional([side, at], visit),
            CountUnits { side, .. } | Roster { side, .. } => optional([side], visit),
            Occupant { at, side, .. } => {
                values([at], visit);
                optional([side], visit);
            }
            Offer { args, count, .. } | EnterPhase { args, count, .. } => {
                visit(Operand::Row(args, *count))
            }
            ForgetAnswers => {}
            Recollect { args, count, answer, .. } => {
                visit(Operand::Row(args, *count));
                visit(Operand::Written(answer));
            }
            Remember { args, count, answer, began, .. } => {
                visit(Operand::Row(args, *count));
                values([answer, began], visit);
            }
            Call { args, count, .. } => visit(Operand::Frame(args, *count)),
            Perform { action, args } => {
                values([action], visit);
                visit(Operand::Frame(args, 2));
            }
            Return { src, hands_back, .. } => {
                values([src], visit);
                visit(Operand::Row(&mut 0, *hands_back));
            }
            Next { item, cursor } => {
                visit(Operand::Updated(cursor));
                visit(Operand::Written(item));
            }
            Count { counter, last } => {
                values([last], visit);
                visit(Operand::Updated(counter));
            }
            Decide { side, subject, picks, .. } => {
                values([side], visit);
                optional([subject], visit);
                visit(Operand::Frame(picks, 0));
            }
            Throw { count, threshold, .. } => {
                values([count], visit);
                optional([threshold], visit);
            }
            Read(read) => read.operands(visit),
            Change(change) => change.operands(visit),
            Control(control) => control.operands(visit),
        }
    }
}

impl Read {
    fn operands(&mut self, visit: &mut impl FnMut(Operand<'_>)) {
        use Read::*;
        match self {
            Locate { .. } | LastCell | PlacesOf { .. } | Phase | Knowers { .. } => {}
            Field { owner: a, .. }
            | Known { owner: a, .. }
            | KindValue { kind: a, .. }
            | Length { list: a }
            | EndSorted { mark: a, .. }
            | Nameable { value: a, .. }
            | LookAs { side: a }
            | LookBack { saved: a }
            | MaskOf { sides: a }
            | Fail { value: a, .. } => values([a], visit),
            IsCovered { unit } => values([unit], visit),
            Room { spot: a, unit: b, .. } | Contains { item: a, list: b } | ListsEqual { a, b } => {
                values([a, b], visit)
            }
            Builtin { args, builtin } => {
                args.iter_mut().take(builtin.arity()).for_each(|a| values([a], visit))
            }
            FirstUnit { side, .. } => optional([side], visit),
            Nearest { args, among, .. } => {
                visit(Operand::Row(args, 4));
                among.register().into_iter().for_each(|it| values([it], visit));
            }
            Changed { list, .. } => values([list], visit),
            KeepPassed { list, changed, failed, .. } => values([list, changed, failed], visit),
            KeepNearest { list, count, centre, .. } => values([list, count, centre], visit),
            Way { args, .. } => values(args.each_mut(), visit),
            KeepWithin { list, reach, centre } => values([list, reach, centre], visit),
            KeepOthers { list, unit } => values([list, unit], visit),
            UnitsNear { among, reach, centre, .. } => {
                values([centre], visit);
                optional([reach], visit);
                among.register().into_iter().for_each(|it| values([it], visit));
            }
        }
    }
}

impl Change {
    fn operands(&mut self, visit: &mut impl FnMut(Operand<'_>)) {
        use Change::*;
        match self {
            NoteTrack { .. } | HideRules { .. } | CancelTimer { .. } | SpendOnce { .. } => {}
            Trigger { .. } | SetQuiet(_) | EndWalk | SaveManner | BeginSetup | EndSetup => {}
            Losers | Finish => {}
            Doom { unit: a }
            | Spare { unit: a }
            | Erase { unit: a }
            | Conceal { unit: a, .. }
            | HideField { owner: a, .. }
            | RevealRules { to: a, .. }
            | Insiders { units: a }
            | DealHandles { units: a }
            | UseMap { map: a }
            | RestoreManner { saved: a }
            | SetAudience { mask: a }
            | NarrowAudience { mask: a }
            | SetGrade { side: a, .. }
            | NoteGraded { src: a, .. }
            | Note { src: a, .. }
            | SetMeasure { src: a } => values([a], visit),
            Field { src: a, owner: b, .. }
            | SetSide { unit: a, side: b }
            | SetPlayer { side: a, seat: b }
            | Relocate { unit: a, to: b }
            | Face { unit: a, bearing: b }
            | IsNews { unit: a, to: b }
            | RevealUnit { unit: a, to: b }
            | RevealField { owner: a, to: b, .. }
            | Award { points: a, sides: b, .. }
            | Grant { points: a, side: b } => values([a, b], visit),
            SetWinners { sides } => optional([sides], visit),
            SetTimer { args, count, .. } | Say { args, count, .. } => {
                visit(Operand::Row(args, *count))
            }
        }
    }
}

impl Control {
    fn operands(&mut self, visit: &mut impl FnMut(Operand<'_>)) {
        use Control::*;
        match self {
            BeginHandling | CatchEndTurn(_) | EndTurn { .. } | End { .. } | BeginRound => {}
            EndRound | JoinRounds | OpenPick | AskAgain => {}
            IsPreview | BeginRoll { .. } | EndPreview | MeetSecret { .. } => {}
            Raise { args, count, .. } => visit(Operand::Frame(args, *count)),
            CallQueued { args } | CallTimer { args } => visit(Operand::Frame(args, 0)),
            Draw { list: a, .. } | EndRoll { src: a } => values([a], visit),
            Cards { args, .. } | PutCard { args } => visit(Operand::Row(args, 3)),
            Stir { cursor } => visit(Operand::Updated(cursor)),
            Ask { side, subject, answers, answer, .. } => {
                values([side, subject, answers], visit);
                visit(Operand::Written(answer));
            }
            BeginInterrupt { args, count, .. } | Request { args, count, .. } => {
                visit(Operand::Row(args, *count))
            }
        }
    }
}
