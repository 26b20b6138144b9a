//! Many games for each setting of some options.

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::Fault;
use scn_playtest::Lineup;
use scn_playtest::sim::{Batch, Tally};
use scn_playtest::sweep::{OptionSpace, Setting};
use scn_report::{Results, Study, SweptValue, words};

use crate::adapter::{Adapter, faults_at};
use crate::conditions::check_games;
use crate::{Conditions, Finished, Stage, Teacher};

const MAX_SETTINGS: u64 = 2000;

#[derive(Clone, Debug)]
pub struct Sweep {
    /// As `--vary` takes them.
    pub vary: Vec<String>,
    /// For each setting.
    pub games: u64,
}

impl Sweep {
    pub async fn run(
        &self,
        conditions: &Conditions,
        teacher: &Teacher,
    ) -> Result<Finished<scn_report::Sweep>, Fault> {
        check_games(self.games, 1)?;
        let (space, crew) = (&conditions.space(&self.vary)?, &teacher.crew);
        let settings = outward(space)?;
        (teacher.on_stage)(Stage::Games(self.games.saturating_mul(space.size())));
        let mut adapter = Adapter::new(teacher, space, conditions.budget, space.size());
        let (mut sweep, mut faults) = (scn_report::Sweep::default(), Vec::new());
        for some in settings.chunks(crew.width()) {
            let novices = some.iter().map(|(_, setting)| conditions.lineup_at(space, setting));
            let mut sound: Vec<(usize, &Setting, Lineup)> = Vec::new();
            for ((index, setting), taught) in
                some.iter().zip(adapter.teach(novices.collect()).await)
            {
                match taught {
                    Ok(lineup) => sound.push((*index, setting, lineup)),
                    // A stop in the middle of a lesson says nothing against the setting.
                    Err(_) if crew.is_stopped() && !sweep.rows.is_empty() => {}
                    Err(fault) => faults.push(*fault),
                }
            }
            if crew.is_stopped() {
                break;
            }
            let batches = sound.iter().map(|it| Batch::new(&it.2, conditions.seed, self.games));
            let batches: Vec<_> = batches.collect();
            let tallies = crew.play_all(&batches).await;
            for ((batch, (index, setting, _)), tally) in batches.iter().zip(&sound).zip(tallies) {
                faults.extend(faults_at(space, setting, batch.lineup, &tally));
                let study =
                    Study::new(batch, &Tally::default(), conditions.invocation.clone(), None);
                sweep.add(*index, values(space, setting), &Results { study, tally, checks: None });
            }
        }
        match faults.first() {
            Some(fault) if sweep.rows.is_empty() => Err(fault.clone().into()),
            _ => Ok(Finished::new(sweep, &space.base, faults)),
        }
    }
}

/// Bots adapt best in small steps, so the settings are played outward from the usual one. Each has
/// its place in the table.
fn outward(space: &OptionSpace) -> Result<Vec<(usize, Setting)>, Fault> {
    if space.size() > MAX_SETTINGS {
        let count = words::count(space.size());
        let message = format!("that is {count} settings, and the most is {MAX_SETTINGS}");
        let hint =
            "take longer steps, as in `--vary gold=0..100:10`, or let `scn tune` search them";
        return Err(Diagnostic::error(Code::TooBig, message).hint(hint).into());
    }
    let grid = space.grid(|axis| (0..axis.values.len()).collect());
    let mut settings: Vec<_> = grid.into_iter().enumerate().collect();
    let distance = |setting: &Setting| space.distance(&space.base.options, &space.options(setting));
    settings.sort_by(|one, other| distance(&one.1).total_cmp(&distance(&other.1)));
    Ok(settings)
}

fn values(space: &OptionSpace, setting: &[usize]) -> Vec<(String, SweptValue)> {
    let numbers = (space.axes.iter().zip(setting))
        .map(|(axis, &index)| space.number(axis, axis.values[index]));
    let value = |((name, text), number)| (name, SweptValue { text, number });
    space.words(setting).into_iter().zip(numbers).map(value).collect()
}
