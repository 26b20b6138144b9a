//! Long work, during which other Python threads run and Ctrl-C is heard.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Room for the deepest nesting that the compiler allows.
const STACK_SIZE: usize = 64 << 20;
const SIGNAL_CHECK: Duration = Duration::from_millis(50);

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The work's way back to the thread that waits for it.
#[derive(Clone)]
pub struct Caller {
    /// It is set when nobody waits any more.
    pub stop: Arc<AtomicBool>,
    errands: Sender<Option<Errand>>,
}

impl Caller {
    /// Runs some Python there, where signals arrive. None if it raised, which also ends the wait.
    pub fn run<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        let errand: Errand = Box::new(move |py| errand(py).map(|result| drop(reply.send(result))));
        self.errands.send(Some(errand)).ok()?;
        answer.recv().ok()
    }
}

/// Does the work on a thread of its own. An interrupt does not wait for it to notice.
pub fn patiently<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Caller) -> T + Send + 'static,
) -> PyResult<T> {
    let (errands, inbox) = mpsc::channel();
    let (stop, inbox) = (Arc::<AtomicBool>::default(), Mutex::new(inbox));
    let caller = Caller { stop: stop.clone(), errands };
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let result = work(caller.clone());
        caller.errands.send(None).ok();
        result
    })?;
    let next = || inbox.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_CHECK);
    loop {
        let heard = match py.detach(next) {
            Ok(Some(errand)) => errand(py),
            Err(RecvTimeoutError::Timeout) => py.check_signals(),
            Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
        };
        heard.inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
    }
    thread.join().map_err(|_| PyRuntimeError::new_err("this is a fault in scn; please report it"))
}
