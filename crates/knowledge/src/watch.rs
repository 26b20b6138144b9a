//! Notices when the rules could meet something that one seat does not know, for the sake of undo.
//!
//! Whether a step exposes the seat must not itself depend on a secret. So each test here asks only
//! what could be so from where the seat sits, and until the first one holds, the rules run alike in
//! all the worlds that the seat cannot tell apart.
//!
//! No match that judges has a wildcard, so a new instruction does not compile until it is judged.

use scn_bytecode::Rules;
use scn_bytecode::instr::*;
use scn_bytecode::sides::Reader;
use scn_ir::*;
use scn_machine::state::{Observer, Registers, Unit, Viewpoint, Visibility, World};
use scn_machine::{Inspector, Runtime};

use crate::unseen::Unseen;

#[derive(Debug)]
pub struct Watch {
    seat: Viewpoint,
    unseen: Unseen,
    exposure: Option<Exposure>,
}

/// What could have told a seat, or anyone else, something new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// The rules have looked where the seat cannot, whether or not anything was there.
    Unseen,
    Reveal,
    Cards,
    Ending,
}

impl Watch {
    pub fn new(game: &Runtime, reader: Reader) -> Self {
        let (rules, world) = (&*game.rules, &game.state.world);
        let viewpoint = world.viewpoint(reader);
        let unseen = Unseen::to(Observer { rules, world, viewpoint });
        Self { seat: viewpoint, unseen, exposure: None }
    }

    /// The first that there has been. Any later one could depend on a secret.
    pub fn exposure(&self) -> Option<Exposure> {
        self.exposure
    }
}

impl Inspector for Watch {
    fn inspect(&mut self, instr: &Instr, registers: &Registers<'_>, running: Observer<'_>) {
        let (Observer { rules, world, viewpoint }, Self { seat, unseen, .. }) = (running, &*self);
        let moment = Moment { rules, world, registers, running: viewpoint, seat: *seat, unseen };
        if self.exposure.is_some() || !moment.exposes(instr) {
            return;
        }
        self.exposure = Some(match instr {
            Instr::Change(Change::Finish) => Exposure::Ending,
            Instr::Change(_) => Exposure::Reveal,
            Instr::Control(Control::Cards { .. } | Control::PutCard { .. }) => Exposure::Cards,
            _ => Exposure::Unseen,
        });
    }
}

/// The game just before an instruction.
struct Moment<'a> {
    rules: &'a Rules,
    world: &'a World,
    registers: &'a Registers<'a>,
    running: Viewpoint,
    seat: Viewpoint,
    unseen: &'a Unseen,
}

impl Moment<'_> {
    fn exposes(&self, instr: &Instr) -> bool {
        use Instr::*;
        match *instr {
            Change(change) => self.change_exposes(change),
            Control(control) => self.control_exposes(control),
            Create { .. } => self.unseen.could_hide() && self.rules.program.is_on_table(),
            // Code that looks as the seat does cannot read what the seat does not know.
            _ if self.running == self.seat => false,
            Read(read) => self.read_exposes(read),
            Units { .. } | Roster { .. } | CountUnits { .. } | Occupant { .. } => {
                self.could_list(instr)
            }
            IsKind { family, value, kind } => {
                family == Family::Unit
                    && self.unit(value).is_some_and(|unit| self.could_be(unit, kind))
            }
            LoadUnit { unit, field, .. } => self.hides_field(field, unit),
            SideOf { unit } | PlaceOf { unit } | IsRemoved { unit } => self.is_unseen(unit),
            Gap { a, b, sites, .. } => {
                sites.0 == Site::Unit && self.is_unseen(a)
                    || sites.1 == Site::Unit && self.is_unseen(b)
            }
            // These read only what is public.
            LoadCell { .. } | LoadRow { .. } | LoadGround { .. } | CanEnd => false,
            Distance { .. } | Neighbour { .. } | Toward { .. } | Column { .. } | Row { .. } => {
                false
            }
            // These read nothing of the game.
            Const { .. }
            | Copy { .. }
            | Add { .. }
            | AddConst { .. }
            | MultiplyConst { .. }
            | Math { .. }
            | MathConst { .. }
            | Compare { .. } => false,
            Call { .. }
            | Perform { .. }
            | Return { .. }
            | ReturnConst { .. }
            | Tick
            | Next { .. }
            | Count { .. } => false,
            StoreCell { .. } | StoreRow { .. } | SetCell { .. } | Recall { .. } => false,
            ListTop
            | Release { .. }
            | BeginList
            | Push { .. }
            | EndList { .. }
            | Constants { .. }
            | Rest { .. } => false,
            BeginOptions | Offer { .. } | OfferBare { .. } | OfferPair { .. } | Decide { .. } => {
                false
            }
            // Under an inspector nothing is remembered, so it sees every read.
            Recollect { .. } | Remember { .. } | ForgetAnswers => false,
            OfferEach { .. } | OfferConstants { .. } => false,
            Throw { .. }
            | ThrowOne { .. }
            | Fire { .. }
            | BeginTurn
            | EnterPhase { .. }
            | LeavePhase { .. } => false,
        }
    }

    fn read_exposes(&self, read: Read) -> bool {
        use Read::*;
        match read {
            Builtin { builtin, args: [first, ..] } => self.builtin_exposes(builtin, first),
            Field { field, owner } => self.hides_field(field, owner),
            Known { field, owner } => {
                self.running != Viewpoint::default() || self.hides_field(field, owner)
            }
            FirstUnit { .. } | UnitsNear { .. } | Nearest { .. } => {
                self.could_list(&Instr::Read(read))
            }
            // It stands in for a condition that could read anything of units that another seat sees.
            Changed { .. } => {
                let mut fields = self.rules.layout.stored(Owner::Unit);
                self.unseen.could_meet(self.observer())
                    || fields.any(|(_, it, _)| it.secret_to.is_some())
            }
            KeepPassed { .. } => false,
            // Its items were judged as they were listed.
            KeepNearest { centre, sites, .. } => sites.1 == Site::Unit && self.is_unseen(centre),
            Way { .. } | Room { .. } | IsCovered { .. } => self.could_meet(),
            Knowers { secret } => self.is_unknown_secret(secret),
            KindValue { .. } | Locate { .. } | LastCell | PlacesOf { .. } | Phase => false,
            KeepWithin { .. }
            | KeepOthers { .. }
            | Length { .. }
            | Contains { .. }
            | ListsEqual { .. }
            | EndSorted { .. } => false,
            Nameable { .. } | LookAs { .. } | LookBack { .. } | MaskOf { .. } | Fail { .. } => {
                false
            }
        }
    }

    /// Goes by the table of built-ins. One that reads a unit takes it first.
    fn builtin_exposes(&self, builtin: Builtin, first: Reg) -> bool {
        if let Builtin::KnowsSecret(secret) = builtin {
            return self.is_unknown_secret(secret);
        }
        let has = |effects| builtin.effects().intersects(effects);
        has(Effects::READS_KIND) && self.unit(first).is_some_and(|unit| !self.seat.knows(unit))
            || has(Effects::READS_UNIT) && self.is_unseen(first)
            || has(Effects::READS_UNITS | Effects::USES_MOVEMENT) && self.could_meet()
            || has(Effects::USES_SIGHT | Effects::READS_PLACE_FIELDS)
                && self.rules.layout.has_secret_terrain
            || has(Effects::READS_SCORES) && self.rules.analysis.has_secret_points()
            || has(Effects::READS_FIELDS) && self.rules.analysis.has_secrets()
    }

    fn change_exposes(&self, change: Change) -> bool {
        use Change::*;
        match change {
            RevealUnit { .. } | RevealField { .. } | RevealRules { .. } | Finish => true,
            SetSide { .. } | SetPlayer { .. } => !self.rules.analysis.reads_alike_for_all(),
            Field { .. }
            | NoteTrack { .. }
            | Note { .. }
            | Relocate { .. }
            | Face { .. }
            | EndWalk
            | Doom { .. }
            | Spare { .. }
            | Erase { .. }
            | UseMap { .. } => false,
            // Whether a concealed unit is news to some sides is a secret even from its owner.
            IsNews { unit, .. } => {
                self.unit(unit).is_some_and(|it| it.visibility != Visibility::Public)
            }
            Conceal { .. }
            | HideField { .. }
            | HideRules { .. }
            | Insiders { .. }
            | DealHandles { .. } => false,
            Award { .. }
            | Grant { .. }
            | SetTimer { .. }
            | CancelTimer { .. }
            | SpendOnce { .. }
            | Trigger { .. } => false,
            SaveManner
            | RestoreManner { .. }
            | SetAudience { .. }
            | NarrowAudience { .. }
            | SetQuiet(_)
            | Say { .. } => false,
            BeginSetup
            | EndSetup
            | SetGrade { .. }
            | NoteGraded { .. }
            | SetWinners { .. }
            | Losers
            | SetMeasure { .. } => false,
        }
    }

    fn control_exposes(&self, control: Control) -> bool {
        use Control::*;
        match control {
            // A card that moves may be seen by someone who did not see it before.
            Cards { .. } | PutCard { .. } => true,
            // A timer may have been set in secret.
            CallTimer { .. } => self.rules.analysis.has_secrets(),
            Raise { .. }
            | BeginHandling
            | CallQueued { .. }
            | CatchEndTurn(_)
            | EndTurn { .. }
            | End { .. } => false,
            Draw { .. } | Stir { .. } | BeginRound | EndRound | JoinRounds | Request { .. } => {
                false
            }
            BeginInterrupt { .. } | OpenPick | Ask { .. } | AskAgain => false,
            IsPreview | BeginRoll { .. } | EndRoll { .. } | EndPreview | MeetSecret { .. } => false,
        }
    }

    fn unit(&self, register: Reg) -> Option<&Unit> {
        self.world.units.get(self.registers[register] as usize)
    }

    fn is_unseen(&self, register: Reg) -> bool {
        self.unit(register).is_some_and(|unit| !self.seat.sees(unit))
    }

    fn is_unknown_secret(&self, secret: SecretId) -> bool {
        self.world.knowers[secret.index()] & self.seat.mask == 0
    }

    fn hides_field(&self, field: FieldId, owner: Reg) -> bool {
        !self.world.knows_field(self.rules, self.seat, field, self.registers[owner]).unwrap_or(true)
            || self.rules.layout.fields[field.index()].holds_concealed
                && self.unseen.could_meet(self.observer())
    }

    fn observer(&self) -> Observer<'_> {
        Observer { rules: self.rules, world: self.world, viewpoint: self.seat }
    }

    fn could_list(&self, instr: &Instr) -> bool {
        self.unseen.could_list(self.observer(), instr, self.registers)
    }

    fn could_be(&self, unit: &Unit, kind: KindId) -> bool {
        !self.seat.knows(unit) && self.observer().cannot_tell(unit, kind)
    }

    /// Whether a way across the map could depend on a secret.
    fn could_meet(&self) -> bool {
        self.rules.layout.has_secret_terrain || self.unseen.could_meet(self.observer())
    }
}
