//! What the bots taught themselves, and how that went.

use scn_diagnostic::join_and;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// A digest of the doctrines that it gave.
    pub digest: String,
    /// As `--budget` takes it.
    pub budget: f64,
    pub games: u64,
    pub levelled_off: bool,
    pub plans: Vec<Plan>,
    pub curve: Vec<Stage>,
}

/// One learned doctrine, in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub side: String,
    pub doctrine: String,
    pub sentences: Vec<String>,
}

/// A point of the learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// Those played so far.
    pub games: u64,
    /// Each player's name and win rate.
    pub wins: Vec<(String, f64)>,
    /// The most that a side gained in this stage, as a share of a win.
    pub change: f64,
}

impl Lesson {
    /// Each doctrine once, after the names of the sides that share it.
    pub fn distinct_plans(&self) -> Vec<(String, &Plan)> {
        let alike = self.plans.chunk_by(|one, other| one.doctrine == other.doctrine);
        alike.map(|plans| (join_and(plans.iter().map(|plan| &plan.side)), &plans[0])).collect()
    }

    /// A budget to try if this one was not enough.
    pub fn longer_budget(&self) -> f64 {
        (3.0 * self.budget).ceil()
    }

    pub fn to_json(&self) -> Value {
        json!({
            "budget": self.budget,
            "games": self.games,
            "levelled_off": self.levelled_off,
            "plans": self.plans,
        })
    }
}
