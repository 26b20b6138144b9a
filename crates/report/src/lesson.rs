//! What the bots taught themselves, and how that went.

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
    /// How much the play moved in this stage, from 0 to 1.
    pub change: f64,
}

impl Lesson {
    /// "Red", or "Red, plan 2 of 3" where a side mixes several.
    pub fn heading(&self, plan: &Plan) -> String {
        let own: Vec<&Plan> = self.plans.iter().filter(|other| other.side == plan.side).collect();
        match own.iter().position(|other| other.doctrine == plan.doctrine) {
            Some(index) if own.len() > 1 => {
                format!("{}, plan {} of {}", plan.side, index + 1, own.len())
            }
            _ => plan.side.clone(),
        }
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
