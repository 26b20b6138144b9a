//! What a doctrine could say, proposed from the rules as source text.
//!
//! Nothing here needs to be sure that a line makes sense: the compiler refuses those that do not,
//! and a trial drops those that fail or say nothing. In a text, `$` stands for the unit that acts.

mod aims;
mod burden;
mod errands;
mod gauges;
mod helpers;
mod hunches;
mod lines;
mod margins;
mod mentions;
mod mining;
mod objectives;
mod posts;
mod quoting;
mod readings;
mod setting;
mod terms;

pub use helpers::{Helpers, unused_name};
pub use margins::{Margin, margins};

use scn_bytecode::Rules;
use scn_ir::{ActionId, KindId, SideId, Topic, Type};

use self::setting::Setting;
use crate::survey::Survey;

pub struct Vocabulary {
    pub aims: Vec<Aim>,
    pub proposals: Vec<Proposal>,
    pub terms: Vec<Term>,
    pub gauges: Vec<Gauge>,
}

/// Somewhere that a unit may want to go, or to keep away from. It is found once for each decision.
#[derive(Clone)]
pub struct Aim {
    /// Of the memory that holds its spot.
    pub name: String,
    /// A unit, a place or a point.
    pub ty: Type,
    pub thing: String,
    /// Its cell, or its point on a table.
    pub spot: String,
    pub words: String,
    pub landmark: Option<Landmark>,
    /// The topic of what a unit goes there to do.
    pub errand: Option<usize>,
    pub priority: f32,
}

/// An aim that never moves.
#[derive(Clone, PartialEq)]
pub enum Landmark {
    Named(String),
    Terrain(KindId),
}

/// A `consider` line.
#[derive(Clone)]
pub struct Proposal {
    pub action: ActionId,
    pub pick: String,
    pub list: String,
    pub aim: Option<usize>,
}

/// A number that can differ from one option to another. With no amount it is 1 or 0.
#[derive(Clone)]
pub struct Term {
    pub topic: Topic,
    pub amount: Option<String>,
    pub is_length: bool,
    pub when: Option<String>,
    pub aim: Option<usize>,
    /// If it is how much nearer a move comes to its aim: the most that it usually is.
    pub stride: Option<f32>,
    /// The amount, as in "the victim's wounds"; the condition; or the aim that it comes nearer to.
    pub words: String,
    /// Of a pick's own value: what a bot that likes the term does, and one that dislikes it.
    pub gist: Option<[String; 2]>,
    /// Whether it is a picked number times another.
    pub is_product: bool,
    pub priority: f32,
    /// The weight that it starts with, for 1 or for a full move. Without one it has to earn a line.
    pub hunch: Option<f32>,
}

/// Something that is the same for all the options of a decision, from which conditions are made.
#[derive(Clone)]
pub struct Gauge {
    pub reading: Reading,
    pub needs_subject: bool,
    pub aim: Option<usize>,
    /// Limits that are worth trying, whatever values a trial finds.
    pub limits: Vec<f32>,
    /// Whether it is the turns that would be left before the deadline on reaching its aim.
    pub is_time_to_spare: bool,
    pub priority: f32,
}

/// A condition or a number, with words for it.
#[derive(Clone)]
pub enum Reading {
    Flag { yes: String, no: String, words_yes: String, words_no: String },
    Number { value: String, is_length: bool, words: String },
}

impl Reading {
    pub fn text(&self) -> &str {
        match self {
            Self::Flag { yes: text, .. } | Self::Number { value: text, .. } => text,
        }
    }

    pub fn words(&self) -> &str {
        match self {
            Self::Flag { words_yes: words, .. } | Self::Number { words, .. } => words,
        }
    }
}

impl Vocabulary {
    /// It names nothing that these sides may not know of, and nothing that only doctrines use.
    pub fn propose(rules: &Rules, survey: &Survey, helpers: &Helpers, sides: &[SideId]) -> Self {
        let setting = Setting::new(rules, survey, helpers, sides);
        let aims = aims::propose(&setting);
        let gauges = gauges::propose(&setting, &aims);
        let (terms, proposals) = terms::propose(&setting, &aims, &gauges);
        Self { aims, proposals, terms, gauges }
    }
}

/// The first few by priority, without any that repeat another's key.
fn best<T>(mut items: Vec<T>, most: usize, rank: impl Fn(&T) -> (f32, &str)) -> Vec<T> {
    items.sort_by(|a, b| rank(b).0.total_cmp(&rank(a).0));
    let mut keys = std::collections::BTreeSet::new();
    items.retain(|item| keys.insert(rank(item).1.to_owned()));
    items.truncate(most);
    items
}
