//! What an order would do, and whether it could be taken back.

use num_traits::ToPrimitive as _;
use schemars::JsonSchema;
use scn_engine::{Choice, Draw, Forecast, Foresight, Rehearsal, Roll, Shift, Walk};
use scn_playtest::{forecast, odds};
use serde::Serialize;
use ts_rs::TS;

use crate::refusal::Refusal;
use crate::{Umpire, Who};

/// What an order would do, as far as its seat can tell. `walks`, `shifts` and `roll` go up to its
/// first roll, and the rest is of the whole order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct Preview {
    pub walks: Vec<Walk>,
    pub shifts: Vec<Shift>,
    pub roll: Option<RollPreview>,
    #[serde(flatten)]
    pub forecast: Forecast,
    /// Why the order could not be taken back, if that can be told beforehand.
    pub irreversible: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RollPreview {
    pub name: String,
    pub doc: String,
    /// Empty if the odds rest on a secret.
    pub outcomes: Vec<Chance>,
    /// What the odds rest on that the seat does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub secrets: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Chance {
    pub value: String,
    /// Exact, such as "5/12".
    pub p: String,
    pub percent: f64,
}

impl Umpire {
    /// An illegal choice is refused, with the reason.
    pub fn preview(&mut self, who: Who, choice: &Choice) -> Result<Preview, Refusal> {
        self.attend(who)?;
        let seat = self.person(who)?;
        // A value of an open pick becomes an option, which must not stay one.
        let (state, progress) = (self.game.state().clone(), self.game.journal().progress());
        let option = self.game.resolve(choice)?;
        let rules = self.game.rules();
        let rehearsal = self.rehearsal.get_or_insert_with(|| Rehearsal::new(rules.clone()));
        let is_action = rehearsal.take_up(&self.game, option);
        let preview = if is_action { rehearsed(rehearsal) } else { Preview::default() };
        let barrier = self.foresee_barrier(seat, option);
        self.game.rewind(&state, &progress);
        Ok(Preview { irreversible: barrier.map(|it| it.in_advance().to_owned()), ..preview })
    }
}

fn rehearsed(rehearsal: &mut Rehearsal) -> Preview {
    let Foresight { walks, shifts, roll, draw } = Foresight::of(rehearsal);
    let roll = roll.and_then(|roll| rolled(roll, rehearsal));
    let roll = roll.or(draw.map(|draw| drawn(draw, rehearsal.secrets())));
    let forecast = forecast::of(rehearsal, forecast::FULL_EFFORT);
    Preview { walks, shifts, roll, forecast, irreversible: None }
}

fn rolled(roll: Roll, rehearsal: &mut Rehearsal) -> Option<RollPreview> {
    let (game, witness) = rehearsal.stage();
    let odds = odds::at_a_glance(game, roll.start, witness);
    let secrets = Some(rehearsal.secrets().to_vec()).filter(|it| !it.is_empty());
    let outcomes = if secrets.is_none() { odds.ok()?.outcomes } else { Vec::new() };
    let chance = |outcome: odds::Outcome| Chance {
        value: match outcome.value.as_str() {
            "true" => "yes".to_owned(),
            "false" => "no".to_owned(),
            value => value.replace('_', " "),
        },
        p: outcome.chance.to_string(),
        percent: 100.0 * outcome.chance.to_f64().unwrap_or(0.0),
    };
    let outcomes = outcomes.into_iter().map(chance).collect();
    Some(RollPreview { name: roll.name, doc: roll.doc, outcomes, secrets })
}

/// A draw is previewed as a roll is, unless it rests on some secrets.
fn drawn(Draw { pile, odds }: Draw, secrets: &[String]) -> RollPreview {
    let chance = |(value, chance): (String, scn_ir::Fraction)| {
        let (numerator, denominator) = chance.parts();
        Chance {
            value,
            p: chance.to_string(),
            percent: 100.0 * numerator as f64 / denominator as f64,
        }
    };
    RollPreview {
        name: format!("a draw from {pile}"),
        doc: "They go by the cards that you have seen.".to_owned(),
        outcomes: odds.into_iter().filter(|_| secrets.is_empty()).map(chance).collect(),
        secrets: Some(secrets.to_vec()).filter(|it| !it.is_empty()),
    }
}
