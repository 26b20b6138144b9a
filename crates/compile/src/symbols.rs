//! What the declarations have named, and what the compiler knows of each beyond its IR.

use std::collections::{BTreeMap, HashMap, HashSet};

use scn_diagnostic::Span;
use scn_ir::*;
use scn_syntax::ast::{self, Name};

use crate::dropping::Dropped;
use crate::entries::Entry;
use crate::errors::Checked;
use crate::namesakes::FullNames;
use crate::none_numbers::NoneNumbers;
use crate::scope::Scope;
use crate::types::{ModifiedRead, Signature, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Option(OptionId),
    Variable(FieldId),
    Function(FunctionId),
    Side(SideId),
    Team(TeamId),
    Kind(KindId),
    Enum(EnumId),
    Map(MapId),
    Place(PlaceNameId),
    Region(PlaceNameId),
    Secret(SecretId),
    /// Its declaration had an error.
    Broken,
}

#[derive(Default)]
pub struct Symbols<'a> {
    pub globals: BTreeMap<String, (Global, Span)>,
    /// Several types may each have a value of one name.
    pub variants: BTreeMap<String, Vec<(EnumId, i64)>>,
    /// The types whose values are on the faces of dice.
    pub face_types: Vec<EnumId>,
    pub fields: Fields,
    pub nones: NoneNumbers,
    pub dropped: Dropped,
    pub full_names: FullNames,

    // Each of these is in the order of the program's table of the same name.
    pub functions: Vec<FunctionState<'a>>,
    pub movements: Vec<MovementState<'a>>,
    pub events: Vec<Signature>,
    pub phases: Vec<Signature>,
    /// An action's unit, its picks, and the values of the event that it interrupts.
    pub actions: Vec<(Signature, Signature, Signature)>,
    /// A question's answer, and what it is about.
    pub questions: Vec<(Ty, Option<Ty>)>,

    /// The event that playing a card raises.
    pub played: Option<EventId>,
    /// Every question met, whether or not it could be checked.
    pub prompts: HashSet<String>,
    /// Each `cancel name`, to check once all timers are known.
    pub cancelled_timers: Vec<Name>,
    /// Each call that gives a procedure modified values, to check once all bodies are known.
    pub handed_reads: Vec<(FunctionId, Vec<Argument>)>,
}

/// A value in a call, and the reads of modified fields that go into it.
pub type Argument = (Expr, Vec<ModifiedRead>);

/// Variables, and the fields of sides, units and places.
#[derive(Default)]
pub struct Fields {
    pub by_name: HashMap<(Owner, String), FieldId>,
    /// By field.
    pub types: Vec<Ty>,
    /// By kind: the fields that it has.
    pub of_kind: Vec<Vec<FieldId>>,
    /// Those marked `each turn`.
    pub resets: Vec<FieldId>,
    /// Those that some modifier changes.
    pub modified: HashSet<FieldId>,
    /// Those whose type could not be found.
    pub broken: HashSet<String>,
    /// Kinds with a parent that could not be found, which may therefore have any field.
    pub orphans: Vec<KindId>,
}

/// A function is checked when it is first needed, which lets its result type go unwritten.
pub struct FunctionState<'a> {
    pub syntax: &'a ast::Function,
    pub signature: Signature,
    pub result: Option<Checked<Ty>>,
    /// The function that it overrides.
    pub previous: Option<FunctionId>,
    pub started: bool,
    /// Assumed of a roll until its body has been seen.
    pub throws_dice: bool,
    /// Those that go into its result.
    pub modified_reads: Vec<ModifiedRead>,
    /// For a table with two axes: the definition that `column` calls, once that is needed.
    pub column_finder: Option<FunctionId>,
}

/// A movement's costs are checked when they are first needed, and its other lines later.
pub struct MovementState<'a> {
    pub entry: Entry<'a>,
    pub progress: Progress,
    /// For it and for each extension, the names that its lines see. None after an error in those.
    pub scopes: Vec<Option<Scope>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Waiting,
    Begun,
    /// Before they were done, something that the costs use took them to be whole.
    NeededAt(Span),
    Done,
}

impl Symbols<'_> {
    pub fn global(&self, name: &str) -> Option<Global> {
        self.globals.get(name).map(|(global, _)| *global)
    }

    /// The record or card that shares this name with a unit or a terrain.
    pub fn namesake(&self, name: &str) -> Option<KindId> {
        match self.global(self.full_names.get(name)?) {
            Some(Global::Kind(kind)) => Some(kind),
            _ => None,
        }
    }

    pub fn is_procedure(&self, id: FunctionId) -> bool {
        self.functions[id.index()].syntax.class == ast::FunctionClass::Procedure
    }
}
