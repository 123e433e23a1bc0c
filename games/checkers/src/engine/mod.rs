//! The checkers player: its options, and the way from a request to an answer.

mod knowledge;
mod level;
mod ordering;
mod params;
mod root;
mod score;
mod search;
mod solving;
mod voting;

#[doc(hidden)]
pub use solving::Solution;

use self::knowledge::Knowledge;
use self::level::Handicap;
use self::params::Params;
use self::root::Root;
use self::search::{Node, Search, Shared, Worker};
use super::board::Board;
use super::endgame::Tables;
use super::eval::Network;
use super::{Move, Position};
use parking_lot::Mutex;
use trilude_core::search::table::Table;
use trilude_core::search::{Budget, Param, Tunable, run_threads};
use trilude_core::with;
use trilude_core::{
    Analysis, Clock, Error, Game as _, Limits, Line, OptionSpec, OptionValue, Progress, Request,
    Score, Signals,
};
use trilude_nn::file::{self, NET_FILE};

/// Seeds the choice among book moves, and the weaker levels' mistakes.
const SEED: OptionSpec = OptionSpec::number("Seed", 0, 0, i32::MAX as i64);
/// Off, no move is pruned or reduced, so that sacrifices are found at their true depth.
const SELECTIVE: OptionSpec = OptionSpec::switch("Selective", true);
/// How much the engine seeks, on a game's clock, the boards that are hard to judge.
const CONTEMPT: OptionSpec = OptionSpec::number("Contempt", DEFAULT_CONTEMPT as i64, -200, 200);
const DEFAULT_CONTEMPT: i32 = 50;
/// On a clock, a forced move is searched only this deep, for its score.
const FORCED_MOVE_DEPTH: u32 = 4;
/// An increment is ample if no more than this many of it make up the clock.
const AMPLE_INCREMENTS: u32 = 200;

/// The checkers engine.
pub struct Engine {
    net: Network,
    params: Params,
    selective: bool,
    contempt: i32,
    table: Table,
    /// One for each thread.
    workers: Vec<Worker>,
    knowledge: Knowledge,
    handicap: Option<Handicap>,
    seed: u64,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            net: Network::embedded(),
            params: Params::default(),
            selective: true,
            contempt: DEFAULT_CONTEMPT,
            table: Table::new(OptionSpec::DEFAULT_HASH_MIB).expect("the default table is small"),
            workers: vec![Worker::new(Network::embedded())],
            knowledge: Knowledge::default(),
            handicap: None,
            seed: 0,
        }
    }
}

/// A search that has to be made.
struct Task<'a> {
    position: &'a Position,
    /// The moves to choose among; there is at least one.
    moves: Vec<Move>,
    request: &'a Request<Move>,
    budget: &'a Budget<'a>,
    /// The tables' lines for all moves, where they give results but cannot choose the move.
    verdicts: Vec<Line<Move>>,
}

impl Engine {
    #[doc(hidden)]
    pub fn set_net(&mut self, net: impl Into<Network>) {
        let net = net.into();
        self.workers.fill_with(|| Worker::new(net.clone()));
        self.net = net;
        self.table.clear();
    }

    #[doc(hidden)]
    pub fn tables(&self) -> &Tables {
        &self.knowledge.tables
    }

    /// The board that the net judged last: after a search to a node limit, a fair sample of those
    /// that a search meets.
    #[doc(hidden)]
    pub fn last_leaf(&self) -> Option<Board> {
        self.workers[0].evaluator.last
    }

    /// Answers from the book or the tables, or else leaves in `task` the moves that they allow.
    fn look_up(&self, task: &mut Task) -> Option<(&'static str, Vec<Line<Move>>)> {
        let Task { position, request, budget, .. } = *task;
        if let Some(line) = self.knowledge.book_line(position.board(), request, self.seed) {
            return Some(("book", vec![line]));
        }
        if position.board().piece_count() > self.knowledge.pieces {
            return None;
        }
        let mut advice = self.tables().advise(position, &task.moves, &|| budget.spend(0))?;
        if advice.settled {
            advice.lines.truncate(request.lines.max(1));
            return Some(("endgame tables", advice.lines));
        }
        task.moves = advice.lines[..advice.keeping].iter().map(|line| line.moves[0]).collect();
        task.verdicts = advice.lines;
        None
    }

    fn think(&mut self, task: &Task, report: &mut dyn FnMut(&Analysis<Move>)) -> Analysis<Move> {
        let Task { position, moves, request, budget, .. } = task;
        let (handicap, timed) = (self.handicap, request.limits.is_timed());
        let contempt = if request.limits.clock.is_some() { self.contempt } else { 0 };
        self.table.new_search(budget);
        let mut prober = self.knowledge.prober(position, timed);
        if handicap.is_some() {
            prober.switch_off();
        }
        let params = if self.selective { self.params } else { self.params.exhaustive() };
        let shared = Shared { table: &self.table, prober, params, contempt, budget };
        let forced = moves.len() == 1 && timed;
        let last_depth = forced.then_some(FORCED_MOVE_DEPTH).or(handicap.map(|level| level.depth));
        let wanted = if handicap.is_some() { moves.len() } else { request.lines };
        let with_root = |worker: &mut Worker, work: &mut dyn FnMut(&mut Root)| {
            let search = Search::new(worker, shared, position);
            work(&mut Root::new(search, Node::root(position), moves, wanted));
        };
        let summarise = |root: &Root| task.summarise(root, handicap, self.seed);

        let (mut analysis, mut main, helpers) = (Analysis::default(), None, Mutex::new(Vec::new()));
        let lead = |worker: &mut Worker| {
            with_root(worker, &mut |root| {
                root.iterative_deepening(budget, last_depth, |root| report(&summarise(root)));
                budget.end();
                (analysis, main) = (summarise(root), Some(root.ballot()));
            });
        };
        let help = |index, worker: &mut Worker| {
            with_root(worker, &mut |root| {
                let ballot = root.helper_deepening(index);
                helpers.lock().extend(ballot);
            })
        };
        let threads = if last_depth.is_some() { 1 } else { self.workers.len() };
        run_threads(&mut self.workers[..threads], lead, help);
        (analysis.nodes, analysis.elapsed) = (budget.nodes(), budget.elapsed());
        let (main, helpers) = (main.filter(|_| wanted <= 1), helpers.into_inner());
        if let Some(winner) = main.and_then(|main| voting::overrule(&main, &helpers)) {
            analysis.lines[0] = task.line(winner.score, winner.line.clone());
            report(&analysis);
        }
        analysis
    }
}

impl Task<'_> {
    /// The tables' verdict stands in for the search's score, unless that ends the game.
    fn line(&self, score: i32, moves: Vec<Move>) -> Line<Move> {
        let verdict = self.verdicts.iter().find(|line| line.moves[0] == moves[0]);
        let score = match (score::to_public(score), verdict) {
            (score @ (Score::Win(_) | Score::Loss(_)), _) | (score, None) => score,
            (_, Some(verdict)) => verdict.score,
        };
        Line::new(score, moves)
    }

    fn summarise(&self, root: &Root, handicap: Option<Handicap>, seed: u64) -> Analysis<Move> {
        let mut best = root.best().to_vec();
        if let Some(handicap) = handicap {
            handicap.misjudge(&mut best, seed ^ self.position.board().key());
        }
        let unsearched = self.verdicts.iter().skip(self.moves.len()).cloned();
        let lines = best.into_iter().map(|root| self.line(root.score, root.line)).chain(unsearched);
        with!(
            Analysis::default(),
            lines = lines.take(self.request.lines.max(1)).collect(),
            depth = root.depth,
            selective_depth = root.search.deepest_ply as u32,
            nodes = self.budget.nodes(),
            elapsed = self.budget.elapsed(),
            source = None
        )
    }
}

/// Over how many more moves the clock is to be spread. Games are decided early, so the ending is
/// left to an increment that can carry it.
fn moves_left(position: &Position, limits: &Limits) -> u32 {
    let pieces = position.board().piece_count();
    let is_ample = |clock: Clock| clock.increment >= clock.remaining / AMPLE_INCREMENTS;
    if limits.clock.is_some_and(is_ample) { 4 + pieces / 3 } else { 10 + pieces / 2 }
}

#[doc(hidden)]
impl Tunable for Engine {
    const PARAMS: &[Param] = Params::ALL;

    fn tune(&mut self, values: &[i32]) -> Result<(), Error> {
        self.params = Params::from_values(values)?;
        Ok(())
    }
}

impl trilude_core::Engine for Engine {
    type Game = Position;

    fn options() -> Vec<OptionSpec> {
        let own =
            [OptionSpec::HASH, OptionSpec::THREADS, OptionSpec::LEVEL, SEED, SELECTIVE, CONTEMPT];
        own.into_iter().chain(knowledge::OPTIONS).chain([NET_FILE]).collect()
    }

    fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error> {
        match (name, value) {
            ("Hash", OptionValue::Number(mib)) => self.table = Table::new(mib as usize)?,
            ("Threads", OptionValue::Number(count)) => {
                self.workers.resize_with(count as usize, || Worker::new(self.net.clone()));
            }
            ("Level", OptionValue::Choice(level)) => self.handicap = Handicap::of_level(level),
            ("Seed", OptionValue::Number(seed)) => self.seed = seed as u64,
            ("Selective", OptionValue::Switch(on)) => self.selective = on,
            ("Contempt", OptionValue::Number(part)) => self.contempt = part as i32,
            ("NetFile", OptionValue::Text(path)) => {
                self.set_net(
                    file::open(&path, Network::from_bytes)?.unwrap_or_else(Network::embedded),
                );
            }
            (_, value) => self.knowledge.apply_option(name, value)?,
        }
        // What was found under other settings may not hold under these.
        self.table.clear();
        Ok(())
    }

    fn new_game(&mut self) {
        self.table.clear();
        self.workers.iter_mut().for_each(Worker::forget);
    }

    fn search(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let budget = &Budget::new(&request.limits, signals, moves_left(position, &request.limits));
        let mut moves = position.moves();
        if moves.iter().any(|mv| request.allows(mv)) {
            moves.retain(|mv| request.allows(mv));
        }
        if moves.is_empty() {
            return Analysis::default();
        }
        let mut task = Task { position, moves, request, budget, verdicts: Vec::new() };
        let known = if self.handicap.is_none() { self.look_up(&mut task) } else { None };
        let mut report = |analysis: &Analysis<Move>| progress(Progress::Iteration(analysis));
        let analysis = match known {
            Some((source, lines)) => {
                let (source, elapsed) = (Some(source), budget.elapsed());
                let analysis = with!(Analysis::default(), lines, source, elapsed);
                report(&analysis);
                analysis
            }
            None => self.think(&task, &mut report),
        };
        for warning in self.tables().take_warnings() {
            progress(Progress::Warning(&warning));
        }
        analysis
    }
}
