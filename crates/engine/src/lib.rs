//! The interpreter. It knows the IR, and nothing of the syntax or of any scenario.
//!
//! Internal to `scn`: nothing here is a stable API.

mod aids;
mod bytecode;
mod census;
mod decision;
mod evaluation;
mod fault;
mod game;
mod journal;
mod lower;
mod mind;
mod naming;
mod observation;
mod optimise;
mod order;
mod outcome;
mod random;
mod rulebook;
mod rules;
mod ruling;
mod save;
mod script;
mod state;
mod values;
mod view;
mod vm;

pub use aids::*;
pub use census::Spot;
pub use decision::{Choice, Decision, Offer};
pub use evaluation::{Evaluation, Progress};
pub use fault::Fault;
pub use game::{Game, Step};
pub use journal::{Entry, Journal, Mark, Tone};
pub use mind::Mind;
pub use observation::{Impression, Observations, Sighting};
pub use outcome::{Outcome, Standing};
pub use random::{Luck, Stream, derive_seed};
pub use rulebook::{KindCard, RuleView, Rulebook};
pub use rules::{Board, Rules, allowed_values, parse_option};
pub use ruling::Ruling;
pub use save::{Checkpoint, Header, Line, Message, Record, Summary};
pub use script::{Request, Script, Wanted};
pub use state::{Mask, Reader, State, Visibility};
pub use values::show_plain;
pub use view::*;
