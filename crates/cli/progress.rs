//! Long work under a progress bar. indicatif draws nothing where standard error is not a terminal.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use scn::Error;
use scn::internal::{Task, Teacher, batch_runner, error_in};
use scn_diagnostic::printable;
use scn_engine::Rules;
use scn_learn::Budget;

use crate::output::remark;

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
        let mut teacher = Teacher::new(batch_runner(threads.map_or(0, usize::from))?);
        let [for_steps, for_tasks] = [bars.clone(), bars.clone()];
        teacher.runner.progress = Box::new(move |steps| for_steps.advance(steps));
        teacher.on_task = Box::new(move |task| for_tasks.show(task));
        Ok(Self { teacher, bars })
    }

    /// Lets Ctrl-C stop the work and not the program, so that the results so far can be shown. In
    /// the first lesson there are none, and it does not wait for the learner to notice.
    pub fn catch_interrupt(self) -> Self {
        let (stop, bars) = (self.teacher.runner.stop.clone(), self.bars.clone());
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

    pub fn expect_games(&self, games: u64) {
        self.bars.games.set_length(games);
        self.bars.games.reset_eta();
    }

    /// Takes the bar off the screen, and gives whether the work was cut short.
    pub fn end(&self) -> bool {
        self.bars.games.finish_and_clear();
        self.teacher.runner.is_stopped()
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

    fn show(&self, task: Option<Task>) {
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
    let attached = Progress::new(None)?.teacher.attach(rules, budget);
    attached.map_err(|fault| error_in(&rules.program.sources, [*fault]))
}
