//! A game as front ends use it: the interpreter with its journal, rulings, replays and tests.
//! It also passes on what they need from the crates beneath it.
//!
//! Internal to `scn`: nothing here is a stable API.

mod census;
mod game;
mod replay;
mod ruling;
mod script;
mod seats;

pub use census::Spot;
pub use game::Game;
pub use replay::Replay;
pub use scn_bytecode::fault::Fault;
pub use scn_bytecode::sides::{Mask, Reader};
pub use scn_bytecode::{Board, Rules, allowed_values, parse_option, parse_plain, show_plain};
pub use scn_knowledge::account::{Account, PlayerSources};
pub use scn_knowledge::cards::{CardChance, CardFace, PileView};
pub use scn_knowledge::decision::{Choice, Decision, Offer};
pub use scn_knowledge::facts::{Fact, RouteView};
pub use scn_knowledge::forms::{Candidate, Form, NextPick, PickForm};
pub use scn_knowledge::gate::{BackdropView, CounterView, KnownMap, PictureView};
pub use scn_knowledge::mending;
pub use scn_knowledge::narration::Tone;
pub use scn_knowledge::observation::{
    Impression, Look, Moment, Observations, ShownCard, Situation, picture,
};
pub use scn_knowledge::preview::{
    Branch, Consequence, Draw, Forecast, Foresight, Fork, Prospects, Rehearsal, Roll, Shift, Walk,
};
pub use scn_knowledge::progress::{
    GoalView, ProgressView, ScoreView, SourceView, TimerView, TrackView,
};
pub use scn_knowledge::view::{
    BaseView, MapView, PieceView, PlaceView, RegionView, ShapeView, SideView, UnitView, View,
};
pub use scn_knowledge::watch::Exposure;
pub use scn_machine::state::{State, Visibility, World};
pub use scn_machine::{
    DoctrinePlayer, Evaluation, Inspector, Luck, Outcome, Progress, Runtime, Standing, Step,
    Stream, derive_seed,
};
pub use scn_record::{
    Checkpoint, Entry, Header, Instruction, Journal, JournalProgress, Line, Message, Record,
    Ruling, Seed, Summary,
};
pub use scn_space::coordinates::Coordinate;
pub use script::{Request, Script, Wanted};
