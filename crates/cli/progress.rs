//! Long work under a progress bar. indicatif draws nothing where standard error is not a terminal.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Error;
use crate::internal::{error_in, teacher};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use scn_diagnostic::printable;
use scn_engine::{Fault, Rules};
use scn_lab::{Stage, Task, Teacher};
use scn_learn::Budget;

use crate::cli::output::remark;

/// Lessons and games, and the bars that show how far they have come.
pub struct Progress {
    pub teacher: Teacher,
    bars: Arc<Bars>,
}

struct Bars {
    screen: MultiProgress,
    games: ProgressBar,
    /// While there is one, all progress is its own.
    task: Mutex<Option<ProgressBar>>,
}

impl Progress {
    /// With no number of threads, there is one for each core.
    pub fn new(threads: Option<u16>) -> Result<Self, Error> {
        let screen = MultiProgress::new();
        let games = screen.add(bar(0, "{bar:40} {human_pos}/{human_len} games, {eta} left"));
        let bars = Arc::new(Bars { screen, games, task: Mutex::default() });
        let mut teacher = teacher(threads.map_or(0, usize::from))?;
        let [for_steps, for_tasks] = [bars.clone(), bars.clone()];
        teacher.crew.runner.progress = Box::new(move |steps| for_steps.advance(steps));
        teacher.on_stage = Box::new(move |stage| for_tasks.show(stage));
        Ok(Self { teacher, bars })
    }

    /// Lets Ctrl-C stop the work and not the program, so that the results so far can be shown. In
    /// the first lesson there are none, and it does not wait for the learner to notice.
    pub fn catch_interrupt(self) -> Self {
        let (stop, bars) = (self.teacher.crew.runner.stop.clone(), self.bars.clone());
        // Where no handler can be set, Ctrl-C simply ends the program, as a second one always does.
        ctrlc::set_handler(move || {
            if bars.is_before_games() {
                bars.screen.clear().ok();
                remark(
                    "Stopped while the bots were learning. A smaller `--budget` takes less time.",
                );
                std::process::exit(1);
            }
            if stop.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })
        .ok();
        self
    }

    /// Does some work under these rules to its end, and takes the bar off the screen.
    pub fn wait_for<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
        rules: &Rules,
    ) -> Result<T, Error> {
        let result = pollster::block_on(work);
        self.end();
        result.map_err(|fault| error_in(&rules.program.sources, [*fault]))
    }

    pub fn end(&self) {
        self.bars.games.finish_and_clear();
    }
}

impl Bars {
    fn is_before_games(&self) -> bool {
        let task = self.task.lock().unwrap_or_else(PoisonError::into_inner);
        task.is_some() && self.games.position() == 0
    }

    fn advance(&self, steps: u64) {
        let task = self.task.lock().unwrap_or_else(PoisonError::into_inner);
        task.as_ref().unwrap_or(&self.games).inc(steps);
    }

    fn show(&self, stage: Stage) {
        let task = match stage {
            Stage::Games(games) => {
                self.games.set_length(games);
                return self.games.reset_eta();
            }
            Stage::Started(task) => Some(task),
            Stage::Ended => None,
        };
        let new = task.map(|Task { label, steps }| {
            let bar = self.screen.add(bar(steps, "{bar:40} {percent:>3}% {wide_msg}"));
            bar.set_message(printable(&label).to_string());
            bar
        });
        let mut task = self.task.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(old) = std::mem::replace(&mut *task, new) {
            old.finish_and_clear();
            self.screen.remove(&old);
        }
    }
}

fn bar(steps: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The same rules with a lesson attached, for a single game.
pub fn attach_lesson(rules: &Arc<Rules>, budget: Budget) -> Result<Arc<Rules>, Error> {
    let progress = Progress::new(None)?;
    progress.wait_for(progress.teacher.attach(rules, budget), rules)
}
