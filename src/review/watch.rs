//! How a running analysis is followed and stopped.

use trilude_core::game::MoveOf;

use crate::{Engine, Line, Progress, Request, Signals};

/// The link between the analysis of one game and whoever asked for it.
pub(crate) struct Watch<'a> {
    pub signals: &'a Signals,
    /// What the user should know, each once.
    pub warnings: Vec<String>,
    progress: &'a mut dyn FnMut(usize, usize),
}

impl<'a> Watch<'a> {
    pub fn new(signals: &'a Signals, progress: &'a mut dyn FnMut(usize, usize)) -> Self {
        Self { signals, warnings: Vec::new(), progress }
    }

    /// Says that `done` of `total` units of work are done.
    pub fn report(&mut self, done: usize, total: usize) {
        (self.progress)(done, total);
    }

    /// Whether the findings are no longer wanted.
    pub fn is_stopped(&self) -> bool {
        self.signals.is_stopped()
    }

    /// An engine's lines, best first.
    pub fn search<E: Engine>(
        &mut self,
        engine: &mut E,
        position: &E::Game,
        request: &Request<MoveOf<E>>,
    ) -> Vec<Line<MoveOf<E>>> {
        let analysis = engine.search(position, request, self.signals, &mut |progress| {
            if let Progress::Warning(warning) = progress
                && self.warnings.iter().all(|known| known != warning)
            {
                self.warnings.push(warning.to_owned());
            }
        });
        analysis.lines
    }
}
