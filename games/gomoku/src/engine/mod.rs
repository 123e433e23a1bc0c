//! The gomoku engine: its options, and one search from request to answer.

mod chains;
mod correction;
mod growing;
mod knowledge;
mod level;
mod opening;
mod ordering;
mod proving;
mod rankings;
mod root;
mod score;
mod search;
pub mod tactics;
mod tuning;

use std::sync::Arc;

#[doc(hidden)]
pub use growing::Growth;
pub use score::win_rate;

use super::board::Board;
use super::net::{Accumulator, Net, Network};
use super::threats::{Donors, Prover};
use super::{Move, Position, Rule};
use knowledge::Knowledge;
use level::Handicap;
use ordering::History;
use proving::ProofAttempt;
use rankings::Rankings;
use root::Root;
use score::WON;
use search::Searcher;
use trilude_core::search::table::Table;
use trilude_core::search::{Budget, Instant, NodeCounter, Param, Tunable, run_threads};
use trilude_core::with;
use trilude_core::{
    Analysis, Error, Game, Limits, OptionSpec, OptionValue, Progress, Request, Signals,
};
use trilude_nn::file::{self, NET_FILE};
use tuning::Params;

/// Varies the weaker levels' moves and the openings that the engine proposes.
const SEED: OptionSpec = OptionSpec::number("Seed", 0, 0, i32::MAX as i64);
/// Whether donor analysis guides the search and the prover looks for wins.
const DONORS: OptionSpec = OptionSpec::switch("Donors", true);
/// The file of an analysis database, which is created if there is none.
const DATABASE: OptionSpec = OptionSpec::text("Database");
const DATABASE_READ_ONLY: OptionSpec = OptionSpec::switch("DatabaseReadOnly", false);
/// Whether the decisions of an opening rule use the built-in book.
const BOOK: OptionSpec = OptionSpec::switch("OpeningBook", true);
/// The prover gets one part in this many of `Hash`, up to a limit, as it reads no clock while it
/// thins out its tree.
const PROVER_SHARE: usize = 8;
const MOST_PROVER_MIB: usize = 32;
/// The threads' rankings get one part in this many between them, up to a limit.
const RANKINGS_SHARE: usize = 6;
const MOST_RANKING_MIB: usize = 160;
/// About a fifth of a millisecond.
const NODES_PER_CLOCK_CHECK: u32 = 256;
/// The clock is shared out as if this many more moves needed thought.
const MOVES_LEFT: usize = 18;

/// Plays gomoku, renju and caro, under the rules of the position that it is given.
pub struct Engine {
    state: SearchState,
    /// Whether the last search ended with a win.
    has_won: bool,
    handicap: Option<Handicap>,
    seed: u64,
    knowledge: Knowledge,
}

/// What the searching threads keep from move to move.
struct SearchState {
    table: Table,
    prover: Prover,
    /// One for each thread.
    memories: Vec<(History, Rankings)>,
    /// The MiB that their rankings share.
    ranking_mib: usize,
    /// The user's net, in place of the built-in one.
    net: Option<Net>,
    networks: [Option<Arc<Network>>; Rule::ALL.len()],
    uses_donors: bool,
    params: Params,
}

/// Divides `Hash` between the table, the prover and the rankings.
fn allocate(mib: usize) -> Result<(Table, Prover, usize), Error> {
    let proving = (mib / PROVER_SHARE).min(MOST_PROVER_MIB);
    let ranking = (mib / RANKINGS_SHARE).min(MOST_RANKING_MIB);
    Ok((Table::new(mib - proving - ranking)?, Prover::new(proving), ranking))
}

impl Default for Engine {
    fn default() -> Self {
        let (table, prover, ranking_mib) =
            allocate(OptionSpec::DEFAULT_HASH_MIB).expect("the default table fits in memory");
        let state = SearchState {
            table,
            prover,
            memories: vec![(History::default(), Rankings::new(ranking_mib << 20))],
            ranking_mib,
            net: None,
            networks: Default::default(),
            uses_donors: true,
            params: Params::default(),
        };
        Self { state, has_won: false, handicap: None, seed: 0, knowledge: Knowledge::default() }
    }
}

impl SearchState {
    /// Shares out the rankings' MiB anew. The threads that stay keep their histories.
    fn share_out(&mut self, threads: usize) {
        let mut histories = std::mem::take(&mut self.memories).into_iter().map(|old| old.0);
        let bytes = (self.ranking_mib << 20) / threads;
        let memory = || (histories.next().unwrap_or_default(), Rankings::new(bytes));
        self.memories.resize_with(threads, memory);
    }

    /// Starts a search: one searcher for each thread.
    fn searchers<'a>(&'a mut self, position: &Position, budget: &'a Budget) -> Vec<Searcher<'a>> {
        let rule = position.rules().rule;
        let network = self.networks[rule as usize].get_or_insert_with(|| {
            Arc::new(match &self.net {
                Some(net) => Network::new(net, rule),
                None => Network::new(&Net::embedded(), rule),
            })
        });
        self.table.new_search(budget);
        let mut prover = self.uses_donors.then_some(&mut self.prover);
        let searcher = |memory: &'a mut (History, Rankings)| {
            memory.0.fade();
            let board = Board::new(position);
            let net = Accumulator::new(network.clone(), &board);
            let counter = NodeCounter::new(budget, NODES_PER_CLOCK_CHECK);
            let mut searcher = Searcher::new(board, net, &self.table, memory, counter, self.params);
            searcher.donors = self.uses_donors.then(Donors::new);
            searcher.prover = prover.take();
            searcher
        };
        self.memories.iter_mut().map(searcher).collect()
    }
}

/// The same limits, with the watch started now if it was not running yet.
fn started(limits: &Limits) -> Limits {
    with!(*limits, started = limits.started.or_else(|| Some(Instant::now())))
}

impl Engine {
    /// `None` stands for the built-in net.
    #[doc(hidden)]
    pub fn set_net(&mut self, net: Option<Net>) {
        (self.state.net, self.state.networks) = (net, Default::default());
        // These hold the other net's answers.
        self.state.table.clear();
        self.state.memories.iter_mut().for_each(|(_, rankings)| rankings.clear());
    }

    fn search_fully(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let legal = position.moves();
        if legal.is_empty() {
            return Analysis::default();
        }
        let limits = started(&request.limits);
        let budget = Budget::new(&limits, signals, MOVES_LEFT.min(legal.len().div_ceil(2)) as u32);
        let mut attempt = (request.lines <= 1).then(|| ProofAttempt::new(position, self.has_won));
        let mut searchers = self.state.searchers(position, &budget);
        let start = Root::new(&mut searchers[0], &legal, request);
        let mut root = start.clone();
        let lead = |searcher: &mut Searcher| {
            root.deepen(searcher, &budget, 1, limits.is_timed(), &mut |root, searcher| {
                if let Some(attempt) = &mut attempt {
                    attempt.advance(root, searcher);
                }
                progress(Progress::Iteration(&root.analysis(searcher, &budget)));
            });
            budget.end();
        };
        // Every other helper takes two plies at a time, so that the threads drift apart.
        run_threads(&mut searchers, lead, |index, searcher| {
            start.clone().deepen(searcher, &budget, 1 + index as u32 % 2, false, &mut |_, _| {});
        });
        searchers.truncate(1);
        self.has_won = root.score() >= WON;
        root.analysis(&mut searchers[0], &budget)
    }
}

#[doc(hidden)]
impl Tunable for Engine {
    const PARAMS: &[Param] = Params::ALL;

    fn tune(&mut self, values: &[i32]) -> Result<(), Error> {
        self.state.params = Params::from_values(values)?;
        Ok(())
    }
}

impl trilude_core::Engine for Engine {
    type Game = Position;

    fn options() -> Vec<OptionSpec> {
        vec![
            OptionSpec::HASH,
            OptionSpec::THREADS,
            OptionSpec::LEVEL,
            SEED,
            DONORS,
            NET_FILE,
            BOOK,
            DATABASE,
            DATABASE_READ_ONLY,
        ]
    }

    fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error> {
        match (name, value) {
            ("Hash", OptionValue::Number(mib)) => {
                let state = &mut self.state;
                (state.table, state.prover, state.ranking_mib) = allocate(mib as usize)?;
                state.share_out(state.memories.len());
            }
            ("Threads", OptionValue::Number(threads)) => self.state.share_out(threads as usize),
            ("Level", OptionValue::Choice(level)) => self.handicap = Handicap::of(level),
            ("Donors", OptionValue::Switch(on)) => self.state.uses_donors = on,
            ("OpeningBook", OptionValue::Switch(on)) => self.knowledge.uses_book = on,
            ("Database", OptionValue::Text(path)) => self.knowledge.open(&path)?,
            ("DatabaseReadOnly", OptionValue::Switch(on)) => self.knowledge.is_read_only = on,
            ("Seed", OptionValue::Number(seed)) => self.seed = seed as u64,
            ("NetFile", OptionValue::Text(path)) => {
                self.set_net(file::open(&path, Net::from_bytes)?)
            }
            _ => return Err(Error::setting(name, "no such option")),
        }
        Ok(())
    }

    fn new_game(&mut self) {
        self.state.table.clear();
        self.state.prover.clear();
        self.has_won = false;
        self.state.memories.iter_mut().for_each(|(history, _)| *history = History::default());
    }

    fn search(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        if position.phase().is_some() {
            return self.decide(position, request, signals, progress);
        }
        let Some(handicap) = self.handicap else {
            return self.search_knowingly(position, request, signals, progress);
        };
        let mut analysis =
            self.search_fully(position, &handicap.restrict(request), signals, &mut |_| {});
        handicap.choose(&mut analysis, request.lines, self.seed ^ Board::new(position).key());
        progress(Progress::Iteration(&analysis));
        analysis
    }
}
