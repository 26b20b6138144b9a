//! What this machine lends the lab: its threads, and the user's cache.

use scn_diagnostic::{Code, Diagnostic};
use scn_lab::{Cache, Crew, Teacher};
use scn_playtest::sim::{BatchRunner, Threads};

use crate::error::{Error, error_in};

/// Tells this build from any other that might learn or play differently.
pub const PLAY_BUILD: &str = env!("SCN_PLAY_BUILD");

struct Lessons(scn_files::Cache);

impl Cache for Lessons {
    fn get(&self, key: &str) -> Option<String> {
        self.0.get(&format!("{PLAY_BUILD}{key}"))
    }

    fn put(&self, key: &str, text: &str) {
        self.0.put(&format!("{PLAY_BUILD}{key}"), text);
    }
}

/// One that works on so many threads, as [`batch_runner`] counts them.
pub fn teacher(threads: usize) -> Result<Teacher, Error> {
    let cache = Lessons(scn_files::Cache::named("lessons"));
    Ok(Teacher::new(Crew::alone(batch_runner(threads)?), cache))
}

struct Pool(rayon::ThreadPool);

impl Threads for Pool {
    fn broadcast(&self, work: &(dyn Fn() + Sync)) {
        self.0.broadcast(|_| work());
    }
}

/// Plays on so many threads, or for 0 on one for each core.
pub fn batch_runner(threads: usize) -> Result<BatchRunner, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        let message = format!("cannot start {threads} threads: {error}");
        error_in(&[], [Diagnostic::error(Code::TooBig, message).hint("ask for fewer")])
    })?;
    Ok(BatchRunner::new(Pool(pool)))
}
