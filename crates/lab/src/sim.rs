//! Many games under one setting, and the checks behind their verdict.

use scn_engine::Fault;
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, Tally};
use scn_report::{Results, Shard, Study};

use crate::conditions::check_games;
use crate::examiner::Examiner;
use crate::{Conditions, Finished, Stage, Teacher, faults};

#[derive(Clone, Copy, Debug)]
pub struct Sim {
    pub games: u64,
    /// Whether the learner gets a whole budget to overturn the result.
    pub challenge: bool,
    pub shard: Option<Shard>,
    /// Whether the results need the pictures of the maps, as a page does.
    pub with_maps: bool,
}

pub struct Simulated {
    pub results: Results,
    /// The bots that played, with which any of the games can be played again.
    pub lineup: Lineup,
}

impl Sim {
    pub async fn run(
        self,
        conditions: &Conditions,
        teacher: &Teacher,
    ) -> Result<Finished<Simulated>, Fault> {
        check_games(self.games, 1)?;
        let novices = conditions.lineup(conditions.rules.clone())?;
        let taught = teacher.teach(novices, conditions.budget).await?;
        let lineup = &taught.lineup;
        let baseline = (!lineup.forbidden().is_empty()).then(|| lineup.unrestricted());
        let whole = Batch {
            baseline: baseline.as_ref(),
            ..Batch::new(lineup, conditions.seed, self.games)
        };
        let batch = self.shard.map_or(whole, |shard| whole.share(shard.index - 1, shard.of));
        (teacher.on_stage)(Stage::Games(batch.games()));
        let tally = teacher.crew.play(batch).await;

        let budget = taught.lesson.as_ref().map(|_| format!("--budget {}", taught.budget.units()));
        let (mut faults, mut checks) = (faults(&tally, &budget.unwrap_or_default()), None);
        // The checks are the same for every shard, so only the first makes them.
        if !teacher.crew.is_stopped() && batch.first == 0 && tally.finished() > 0 {
            match Examiner::new(teacher, &taught, self.games, self.challenge).checks().await {
                Ok(made) => checks = made,
                Err(fault) => faults.extend((!teacher.crew.is_stopped()).then_some(*fault)),
            }
        }
        let mapped = if self.with_maps { &tally } else { &Tally::default() };
        let study = Study::new(&batch, mapped, conditions.invocation.clone(), taught.summary());
        let found = Simulated { results: Results { study, tally, checks }, lineup: lineup.clone() };
        Ok(Finished::new(found, lineup.rules(), faults))
    }
}
