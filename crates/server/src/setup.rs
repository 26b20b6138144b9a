//! From the host's choice of bots to who sits where.

use std::sync::Arc;

use scn_engine::{Rules, Seed};
use scn_umpire::{SeatPlanner, Seating, Umpire};

use crate::links::Links;
use crate::{Environment, Problem};

/// A game that is ready to start.
pub struct GameSetup {
    pub(crate) seating: Seating,
    /// As the host asked for them.
    pub(crate) bots: Vec<String>,
    pub(crate) seed: Seed,
}

impl GameSetup {
    /// `SEAT=KIND` gives a seat to a bot, and the others are people's. A bare `KIND` only says
    /// which kind the bots are. A seed that is made up cannot be guessed from the dice.
    pub fn new(
        rules: Arc<Rules>,
        bots: &[String],
        seed: Option<Seed>,
        environment: &dyn Environment,
    ) -> Result<Self, Problem> {
        let seed = seed
            .map_or_else(|| getrandom::u64().map(Seed::from_random), Ok)
            .map_err(Problem::cannot_serve)?;
        let planner = SeatPlanner::new(&rules);
        let (lineup, people) = (planner.lineup(bots)?, planner.people(bots)?);
        let seating = Seating { lineup, people, real_dice: false };
        Ok(Self {
            seating: seating.taught(|rules| environment.attach_lesson(rules))?,
            bots: bots.to_vec(),
            seed,
        })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.seating.lineup.rules()
    }

    pub(crate) fn start(&self) -> Result<Umpire, Problem> {
        Umpire::start(self.seating.clone(), self.seed)
            .map_err(|fault| Problem::within(*fault, &self.rules().program.sources))
    }

    pub(crate) fn links(&self, earlier: Option<&Links>) -> Result<Links, Problem> {
        let program = &self.rules().program;
        let people = self.seating.people.iter().map(|&party| program.side_name(party));
        Links::new(&program.title, &people.collect::<Vec<_>>(), earlier)
    }
}
