//! The threads that batches of games are played on.

use scn_diagnostic::{Code, Diagnostic};
use scn_playtest::sim::{BatchRunner, Threads};

use crate::error::{Error, error_in};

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
