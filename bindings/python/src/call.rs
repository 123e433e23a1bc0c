//! What every call needs: errors, limits, and work that Ctrl-C can stop.

use std::fmt::Display;
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use trilude::{Limits, Signals};
use trilude_core::search::STACK_BYTES;
use trilude_core::with;

/// How often Python's signal handlers get their turn during a search.
const SIGNAL_CHECK: Duration = Duration::from_millis(20);

pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Seconds, depth and nodes.
pub type Given = (Option<f64>, Option<i64>, Option<i64>);

pub fn limits((time, depth, nodes): Given) -> PyResult<Limits> {
    let seconds = |time| {
        let time = Duration::try_from_secs_f64(time).ok().filter(|time| !time.is_zero());
        time.ok_or_else(|| refusal("time is a number of seconds above 0"))
    };
    let move_time = time.map(seconds).transpose()?;
    let depth = depth.map(|depth| positive("depth", depth)).transpose()?;
    let nodes = nodes.map(|nodes| positive("nodes", nodes)).transpose()?;
    Ok(with!(Limits::default(), move_time, depth, nodes))
}

pub fn positive<T: TryFrom<i64>>(name: &str, value: i64) -> PyResult<T> {
    let fitting = T::try_from(value).ok().filter(|_| value > 0);
    fitting.ok_or_else(|| refusal(format!("{name} is a whole number from 1 up, not {value}")))
}

/// Does `work` without the GIL, on a stack deep enough for any search. If a signal handler raises
/// meanwhile, as Ctrl-C's does, the work is told to stop and the exception is the result.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Signals) -> PyResult<T> + Send,
) -> PyResult<T> {
    let signals = &Signals::default();
    py.detach(|| {
        std::thread::scope(|scope| {
            let (at_work, done) = channel::bounded::<()>(0);
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let worker = thread.spawn_scoped(scope, move || {
                let _at_work = at_work;
                work(signals)
            })?;
            while done.recv_timeout(SIGNAL_CHECK) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| signals.stop())?;
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

pub fn warn(py: Python, warnings: impl IntoIterator<Item = String>) -> PyResult<()> {
    let warn = py.import("warnings")?.getattr("warn")?;
    warnings.into_iter().try_for_each(|text| warn.call1((text,)).map(drop))
}
