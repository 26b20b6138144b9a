//! All that the games of one scenario share.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Game, Journal, Rules};
use scn_ir::SideId;
use scn_playtest::Lineup;

use crate::actions::Numbering;
use crate::observation::Layout;
use crate::survey::Survey;

/// A survey may not have met the most points that can be had.
const POINTS_MARGIN: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoff {
    /// 1 for a win and -1 for a loss. Where nobody wins, or every one of several does, 0.
    Wins,
    Points,
}

pub struct Arena {
    /// The bots of the seats that do not play to win.
    pub(crate) lineup: Lineup,
    pub(crate) numbering: Numbering,
    pub(crate) layout: Layout,
    pub(crate) players: Vec<SideId>,
    pub payoff: Payoff,
    /// Whether the payoffs of each game of the survey added up to nothing.
    pub is_zero_sum: bool,
    /// No payoff is expected to be further from zero.
    pub greatest_payoff: f64,
}

impl Arena {
    /// With no payoff given, it is the points where they are stakes, which always add up to nothing.
    pub fn new(rules: Arc<Rules>, payoff: Option<Payoff>) -> Result<Self, Fault> {
        let players: Vec<SideId> = rules.players().collect();
        if players.is_empty() {
            let message =
                format!("nobody plays {} to win, so it has no agents", rules.program.title);
            return Err(Diagnostic::error(Code::NothingThere, message).into());
        }
        let lineup = Lineup::new(rules.clone(), &["random"])?;
        let survey = Survey::take(&lineup)?;
        let adds_to_nothing = |payoff: Payoff| {
            survey.results.iter().all(|game| payoff.of(game).iter().sum::<f64>().abs() < 1e-9)
        };
        let points = survey.results.iter().flatten().map(|(points, _)| points.abs());
        let most_points = points.fold(0.0, f64::max);
        let has_stakes = most_points > 0.0 && adds_to_nothing(Payoff::Points);
        let payoff = payoff.unwrap_or(if has_stakes { Payoff::Points } else { Payoff::Wins });
        let mut game = Game::new(rules, Journal::off());
        game.start()?;
        Ok(Self {
            numbering: Numbering::new(&survey),
            layout: Layout::new(&game, survey.most_units + survey.most_units.div_ceil(4)),
            is_zero_sum: players.len() > 1 && adds_to_nothing(payoff),
            greatest_payoff: match payoff {
                Payoff::Wins => 1.0,
                Payoff::Points => (POINTS_MARGIN * most_points).max(1.0),
            },
            lineup,
            players,
            payoff,
        })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.lineup.rules()
    }

    pub fn player_names(&self) -> Vec<&str> {
        self.players.iter().map(|&seat| self.rules().program.side_name(seat)).collect()
    }

    pub fn action_count(&self) -> usize {
        self.numbering.count()
    }

    /// The choices that always have the same number, in that order, as a record writes them.
    pub fn catalogue(&self) -> &[String] {
        &self.numbering.catalogue
    }

    pub fn observation_names(&self) -> &[String] {
        &self.layout.names
    }
}

impl Payoff {
    /// From each player's points, and whether it won.
    pub(crate) fn of(self, results: &[(f64, bool)]) -> Vec<f64> {
        let winners = results.iter().filter(|(_, has_won)| *has_won).count();
        let is_drawn = winners == 0 || (winners > 1 && winners == results.len());
        let payoff = |&(points, has_won): &(f64, bool)| match self {
            Self::Points => points,
            Self::Wins if is_drawn => 0.0,
            Self::Wins if has_won => 1.0,
            Self::Wins => -1.0,
        };
        results.iter().map(payoff).collect()
    }
}
