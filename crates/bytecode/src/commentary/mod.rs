//! What is read from the rules before play, so that a game can be explained as it goes: how each
//! roll is made up, what the endings measure, and what all those values rest on.
//!
//! None of it changes how a game is played.

mod fields;
mod goals;
mod grounds;
mod labels;
mod readings;
mod rolls;
mod routines;
mod timers;
mod tracing;
mod walk;

use scn_ir::{Analysis, Program};

pub use self::fields::{Condition, FieldRole};
pub use self::goals::{Aim, Goal, Goals, Reckoning, TurnLimit};
pub use self::grounds::{Ground, Grounds, ModifierGrounds, Whose};
pub use self::labels::Label;
use self::readings::Readings;
pub use self::readings::{Reading, ReadingId};
pub use self::rolls::{Columns, Formula, Handover, Note, Notes, Roll, Sort, Term};
pub use self::timers::Countdown;
use self::tracing::Tracer;

#[derive(Debug, Default)]
pub struct Commentary {
    pub rolls: Vec<Roll>,
    pub handovers: Vec<Handover>,
    /// What each `Note` instruction reports.
    pub notes: Vec<Note>,
    pub goals: Goals,
    /// By timer. None for one that could be set or stopped in secret.
    pub countdowns: Vec<Option<Countdown>>,
    /// By modifier.
    pub modifiers: Vec<ModifierGrounds>,
    /// By field.
    pub fields: Vec<FieldRole>,
    pub conditions: Vec<Condition>,
    /// By reading: what it rests on, with the side or unit that it is given as local 0.
    pub reading_grounds: Vec<Grounds>,
}

/// What lowering must add to the code for a commentary.
pub struct Hooks<'a> {
    pub notes: Notes,
    pub readings: Vec<Reading<'a>>,
}

impl Commentary {
    pub fn of<'a>(
        program: &'a Program,
        analysis: &'a Analysis,
        options: &'a [i64],
    ) -> (Self, Hooks<'a>) {
        let routines = routines::all(program);
        let mut tracer = Tracer::new(program, analysis, options, &routines);
        let (rolls, handovers, mut notes) = walk::find_rolls(&mut tracer, &routines);
        let mut readings = Readings::default();
        let commentary = Self {
            rolls,
            handovers,
            notes: notes.take_list(),
            goals: goals::find(&mut tracer, &routines, &mut readings),
            countdowns: timers::find(&mut tracer, &routines),
            modifiers: program.modifiers.iter().map(|it| tracer.of_modifier(it)).collect(),
            fields: fields::roles(program),
            conditions: fields::conditions(&mut tracer, &mut readings),
            reading_grounds: readings.grounds,
        };
        (commentary, Hooks { notes, readings: readings.list })
    }
}
