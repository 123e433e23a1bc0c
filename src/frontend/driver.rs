//! The line to the GUI, which stays responsive while the engine thinks.
//!
//! A front end is a loop over [`Driver::next_line`] that calls [`Driver::search`] to think.
//! Lines that arrive meanwhile keep their order and wait, except as their [`Urgency`] says.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufReader, Read, Write};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, select};
use trilude_core::with;
use trilude_protocols::lines::{LineTooLong, Lines};

use crate::{Analysis, Engine, Game, Line, Progress, Request, Score, Signals};
use trilude_core::game::MoveOf;
use trilude_core::search::STACK_BYTES;

/// How long a search may go on once input has ended, so that a piped script gets real answers.
const GRACE_AT_END_OF_INPUT: Duration = Duration::from_secs(1);
/// The same once told to quit. Gomocup's referee allows half a second to exit.
const GRACE_AT_QUIT: Duration = Duration::from_millis(200);
/// With this much input waiting, a search is stopped rather than more being stored.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// What a line means to a search that is running when it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// It waits its turn.
    Later,
    /// It is handed over at once as [`Event::Line`], unless one of the kinds below is waiting.
    Now,
    /// It starts a search of its own. It waits its turn, but stops an endless search.
    Search,
    /// It stops every search asked for before it. When its turn comes it has nothing left to do.
    Stop,
    /// It stops an endless search, and gives each other a moment to finish.
    Quit,
}

/// What a front end hears of during a search.
pub enum Event<'a, M> {
    /// A line of [`Urgency::Now`].
    Line(&'a str),
    Progress(Progress<'a, M>),
}

/// Hears a search's progress, on the search's thread.
pub type Listener<'a, M> = &'a mut dyn FnMut(Progress<M>);

/// One search to run.
pub struct Task<'a, G: Game> {
    pub position: &'a G,
    pub request: &'a Request<G::Move>,
    pub signals: &'a Signals,
    /// Whether a move that is found early is kept back until the stop or the ponder hit.
    pub holds_answer: bool,
}

/// Where protocol lines go.
pub struct Output(Box<dyn Write>);

impl Output {
    /// Writes one line. If nobody is listening any more, input is about to end too.
    pub fn send(&mut self, message: impl Display) {
        let line = format!("{message}\n");
        self.0.write_all(line.as_bytes()).and_then(|()| self.0.flush()).ok();
    }
}

type Input = Result<String, LineTooLong>;

pub struct Driver {
    pub output: Output,
    input: Receiver<Input>,
    has_input_ended: bool,
    waiting: Waiting,
}

/// The search thread's messages.
enum Report<M> {
    Iteration(Analysis<M>),
    Warning(String),
}

impl Driver {
    pub fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> Self {
        let (sender, receiver) = channel::bounded(16);
        std::thread::spawn(move || {
            let lines = Lines::new(BufReader::new(input));
            let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(String::is_empty));
            lines.try_for_each(|line| sender.send(line))
        });
        Self {
            output: Output(Box::new(output)),
            input: receiver,
            has_input_ended: false,
            waiting: Waiting::default(),
        }
    }

    pub fn send(&mut self, message: impl Display) {
        self.output.send(message);
    }

    /// The next line that is not blank; `None` at the end of input.
    pub fn next_line(&mut self) -> Option<Input> {
        self.waiting.remove(0).or_else(|| self.input.recv().ok())
    }

    /// Whether input stays open for `time` without bringing a line.
    pub fn is_silent_for(&mut self, time: Duration) -> bool {
        if !self.waiting.lines.is_empty() {
            return false;
        }
        let line = self.input.recv_timeout(time).map(|line| self.unread(line));
        line.is_err_and(|error| error.is_timeout())
    }

    /// Puts back the line that was just taken.
    pub fn unread(&mut self, line: Input) {
        self.waiting.push_front(line);
    }

    /// Runs a search on a thread of its own, and meanwhile reads input, sorting it by `urgency`.
    ///
    /// Should the search panic, that is reported as a warning and a legal move is still given.
    pub fn search<E: Engine>(
        &mut self,
        engine: &mut E,
        task: &Task<E::Game>,
        urgency: impl Fn(&str) -> Urgency,
        on_event: impl FnMut(&mut Output, Event<MoveOf<E>>),
    ) -> Analysis<MoveOf<E>> {
        let &Task { position, request, signals, .. } = task;
        let search = |progress: Listener<_>| engine.search(position, request, signals, progress);
        self.think(search, task, urgency, on_event)
    }

    /// As [`Driver::search`], for any work that answers the task and heeds its signals.
    pub fn think<G: Game>(
        &mut self,
        work: impl FnOnce(Listener<G::Move>) -> Analysis<G::Move> + Send,
        task: &Task<G>,
        urgency: impl Fn(&str) -> Urgency,
        mut on_event: impl FnMut(&mut Output, Event<G::Move>),
    ) -> Analysis<G::Move> {
        let (sender, reports) = channel::unbounded();
        let think = move || {
            work(&mut |progress| {
                let report = match progress {
                    Progress::Iteration(analysis) => Report::Iteration(analysis.clone()),
                    Progress::Warning(text) => Report::Warning(text.to_owned()),
                    _ => return,
                };
                sender.send(report).ok();
            })
        };
        let analysis = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thinker = thread.spawn_scoped(scope, think).ok()?;
            self.attend(task, reports, urgency, &mut on_event);
            thinker.join().ok()
        });
        analysis.unwrap_or_else(|| {
            let warning = Progress::Warning("the search failed, so any legal move is played");
            on_event(&mut self.output, Event::Progress(warning));
            any_legal_move(task.position, task.request)
        })
    }

    /// Serves input and reports until the search has ended and its answer may be given.
    fn attend<G: Game>(
        &mut self,
        task: &Task<G>,
        mut reports: Receiver<Report<G::Move>>,
        urgency: impl Fn(&str) -> Urgency,
        on_event: &mut impl FnMut(&mut Output, Event<G::Move>),
    ) {
        let signals = task.signals;
        let holds_answer = task.holds_answer && task.position.outcome().is_none();
        let is_unlimited = task.request.limits.is_unlimited();
        let (mut is_thinking, mut deadline, mut looked_at) = (true, None::<Instant>, 0);
        let no_input = channel::never();
        loop {
            while let Some(line) = self.waiting.take_urgent(&mut looked_at) {
                on_event(&mut self.output, Event::Line(&line));
            }
            let is_endless = is_unlimited || signals.is_pondering();
            let grace = if self.waiting.has(Urgency::Quit) {
                Some(GRACE_AT_QUIT)
            } else {
                self.has_input_ended.then_some(GRACE_AT_END_OF_INPUT)
            };
            deadline = deadline.or(grace.map(|grace| Instant::now() + grace));
            // An unlimited search whose answer is not held ends by itself, as backgammon's does.
            let never_ends = is_endless && (holds_answer || signals.is_pondering());
            if self.waiting.has(Urgency::Stop)
                || self.waiting.bytes > MAX_WAITING_BYTES
                || never_ends && (grace.is_some() || self.waiting.has(Urgency::Search))
            {
                signals.stop();
            }
            if !is_thinking && (signals.is_stopped() || !(holds_answer && is_endless)) {
                return;
            }
            let is_reading = !self.has_input_ended && self.waiting.bytes <= MAX_WAITING_BYTES;
            let timer = deadline.filter(|_| !signals.is_stopped());
            select! {
                recv(if is_reading { &self.input } else { &no_input }) -> line => match line {
                    Ok(line) => {
                        let urgency = line.as_deref().map_or(Urgency::Later, &urgency);
                        self.waiting.push_back(line, urgency);
                    }
                    Err(_) => self.has_input_ended = true,
                },
                recv(reports) -> report => match report {
                    Ok(report) => on_event(&mut self.output, Event::Progress(report.as_progress())),
                    Err(_) => (is_thinking, reports) = (false, channel::never()),
                },
                recv(timer.map_or_else(channel::never, channel::at)) -> _ => signals.stop(),
            }
        }
    }
}

impl<M> Report<M> {
    fn as_progress(&self) -> Progress<'_, M> {
        match self {
            Self::Iteration(analysis) => Progress::Iteration(analysis),
            Self::Warning(text) => Progress::Warning(text),
        }
    }
}

fn any_legal_move<G: Game>(position: &G, request: &Request<G::Move>) -> Analysis<G::Move> {
    let mv = position.moves().into_iter().find(|mv| request.allows(mv));
    let lines = mv.map(|mv| Line::new(Score::Centi(0), vec![mv]));
    with!(Analysis::default(), lines = lines.into_iter().collect())
}

/// The lines that arrived during a search and have not had their turn.
#[derive(Default)]
struct Waiting {
    lines: VecDeque<(Input, Urgency)>,
    /// How many there are of each urgency.
    counts: [usize; 5],
    bytes: usize,
}

impl Waiting {
    fn has(&self, urgency: Urgency) -> bool {
        self.counts[urgency as usize] > 0
    }

    fn size(line: &Input) -> usize {
        size_of::<(Input, Urgency)>() + line.as_ref().map_or(0, String::len)
    }

    fn push_back(&mut self, line: Input, urgency: Urgency) {
        self.counts[urgency as usize] += 1;
        self.bytes += Self::size(&line);
        self.lines.push_back((line, urgency));
    }

    fn push_front(&mut self, line: Input) {
        self.push_back(line, Urgency::Later);
        self.lines.rotate_right(1);
    }

    fn remove(&mut self, index: usize) -> Option<Input> {
        let (line, urgency) = self.lines.remove(index)?;
        self.counts[urgency as usize] -= 1;
        self.bytes -= Self::size(&line);
        Some(line)
    }

    /// The next line that may be handled during the search. The first `looked_at` may not.
    fn take_urgent(&mut self, looked_at: &mut usize) -> Option<String> {
        loop {
            match self.lines.get(*looked_at)?.1 {
                Urgency::Later => *looked_at += 1,
                Urgency::Now => return self.remove(*looked_at)?.ok(),
                Urgency::Search | Urgency::Stop | Urgency::Quit => return None,
            }
        }
    }
}
