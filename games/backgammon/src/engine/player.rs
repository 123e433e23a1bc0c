//! The engine as a player: its options, and the search that each decision gets.

use std::path::Path;
use std::sync::Once;

use super::cache::Cache;
use super::cube::{CubeEquities, MatchEquities};
use super::decide::{self, Assessment, Rated};
use super::eval::{Chances, Nets};
use super::knowledge::Knowledge;
use super::lookahead::Lookahead;
use super::params::Params;
use super::resign;
use super::root::EvalContext;
use crate::board::Board;
use crate::position::{Action, Move, Phase, Position};
use crate::race::Tables;
use trilude_core::search::{Budget, Param, Tunable};
use trilude_core::with;
use trilude_core::{Analysis, Error, Limits, OptionSpec, OptionValue, Progress, Request, Signals};
use trilude_nn::file::{self, NET_FILE};

/// For each of [`OptionSpec::LEVELS`]: the depth, and the most by which an equity is misjudged.
const LEVELS: [(u32, f32); 5] = [(1, 0.5), (1, 0.2), (1, 0.08), (1, 0.0), (3, 0.0)];
/// A ply costs some twenty times the last, so one more than this would take days.
const DEEPEST: u32 = 8;
/// How many more decisions a player expects in a game; it shares the clock out.
const DECISIONS_LEFT: u32 = 40;

/// A backgammon player: nets, look-ahead over the dice, bear-off tables and the cube.
///
/// Unless it is given a depth or a number of nodes, it searches as deep as its `Level` does, and
/// time only cuts that short.
pub struct Engine {
    knowledge: Knowledge,
    pub(super) threads: usize,
    level: usize,
    seed: u64,
    resigns: bool,
    /// The chances after each move that the last search ranked.
    chances: Vec<(Move, Chances)>,
}

impl Default for Engine {
    fn default() -> Self {
        let (knowledge, level) = (Knowledge::default(), LEVELS.len() - 1);
        Self { knowledge, threads: 1, level, seed: 0, resigns: false, chances: Vec::new() }
    }
}

impl Engine {
    /// The mover's cubeless chances after one of the moves that the last search ranked.
    #[doc(hidden)]
    pub fn chances(&self, mv: Move) -> Option<Chances> {
        self.chances.iter().find(|&&(ranked, _)| ranked == mv).map(|&(_, chances)| chances)
    }

    #[doc(hidden)]
    pub fn tables(&self) -> &Tables {
        &self.knowledge.tables
    }

    /// The user's match equity table, if there is one.
    #[doc(hidden)]
    pub fn match_equities(&self) -> Option<&MatchEquities> {
        self.knowledge.match_equities.as_ref()
    }

    /// Values a position as it stood before any dice or double that it shows.
    #[doc(hidden)]
    pub fn assess(&self, position: &Position, limits: &Limits) -> Assessment {
        let signals = Signals::default();
        let budget = Budget::new(limits, &signals, 1);
        let context = EvalContext { stops_early: false, ..self.context(limits, 1) };
        decide::assess(&self.lookahead(position, &budget), position, &context)
    }

    /// By the nets and tables alone, whatever the level.
    pub(super) fn static_cube_equities(&self, position: &Position) -> CubeEquities {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::default(), &signals, 1);
        decide::assess(&self.lookahead(position, &budget), position, &EvalContext::plain(1)).cube
    }

    pub(super) fn lookahead<'a>(
        &'a self,
        position: &Position,
        budget: &'a Budget,
    ) -> Lookahead<'a> {
        Lookahead::new(&self.knowledge, position.stakes(), position.roller(), budget)
    }

    fn context(&self, limits: &Limits, lines: usize) -> EvalContext {
        let (level_depth, noise) = LEVELS[self.level];
        let is_full = self.level == LEVELS.len() - 1;
        let asked = limits.depth.or(limits.nodes.map(|_| DEEPEST));
        let depth = asked.unwrap_or(level_depth).min(if is_full { DEEPEST } else { level_depth });
        let (threads, seed) = (self.threads, self.seed);
        EvalContext { depth, stops_early: asked.is_none(), lines, threads, noise, seed }
    }
}

impl trilude_core::Engine for Engine {
    type Game = Position;

    fn options() -> Vec<OptionSpec> {
        vec![
            OptionSpec::HASH,
            OptionSpec::THREADS,
            OptionSpec::LEVEL,
            OptionSpec::TABLES,
            OptionSpec::text("MatchEquityTable"),
            OptionSpec::switch("Resign", false),
            OptionSpec::number("Seed", 0, 0, i32::MAX as i64),
            NET_FILE,
        ]
    }

    fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error> {
        let knowledge = &mut self.knowledge;
        match (name, value) {
            ("Hash", OptionValue::Number(mib)) => knowledge.cache = Cache::new(mib as usize)?,
            ("Threads", OptionValue::Number(threads)) => self.threads = threads as usize,
            ("Level", OptionValue::Choice(level)) => self.level = level,
            ("Tables", OptionValue::Text(path)) if path.is_empty() => {
                knowledge.tables = Tables::default();
            }
            ("Tables", OptionValue::Text(path)) => {
                knowledge.tables = Tables::open(Path::new(&path));
            }
            ("MatchEquityTable", OptionValue::Text(path)) => {
                let table = (!path.is_empty()).then(|| MatchEquities::open(Path::new(&path)));
                knowledge.match_equities =
                    table.transpose().map_err(|reason| Error::setting(&path, reason))?;
            }
            ("NetFile", OptionValue::Text(path)) => {
                knowledge.nets = file::open(&path, Nets::from_bytes)?.map(Box::new);
            }
            ("Resign", OptionValue::Switch(resigns)) => self.resigns = resigns,
            ("Seed", OptionValue::Number(seed)) => self.seed = seed as u64,
            _ => return Err(Error::setting(name, "no such option")),
        }
        knowledge.generation += 1;
        Ok(())
    }

    fn new_game(&mut self) {
        self.knowledge.generation += 1;
    }

    fn search(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        if request.limits.is_timed() {
            solve_small_table_early();
        }
        let budget = Budget::new(&request.limits, signals, DECISIONS_LEFT);
        let search = self.lookahead(position, &budget);
        let mut analysis = with!(Analysis::default(), source = search.source(position.board()));
        let mut chances = Vec::new();
        let mut report = |depth: u32, options: Vec<Rated>| {
            let shown = options.iter().take(request.lines.max(1));
            analysis.lines = shown.map(Rated::line).collect();
            (analysis.depth, analysis.selective_depth) = (depth, depth);
            (analysis.nodes, analysis.elapsed) = (budget.nodes(), budget.elapsed());
            chances = options.iter().map(|option| (option.mv, option.chances)).collect();
            progress(Progress::Iteration(&analysis));
        };
        let context = self.context(&request.limits, request.lines);
        if let Some(dice) = position.dice() {
            decide::choose_play(&search, position, dice, request, &context, &mut report);
        } else if position.phase() == Phase::Doubled || position.has_cube_decision() {
            decide::choose_cube_action(&search, position, request, &context, &mut report);
        }
        self.chances = chances;
        if self.resigns
            && request.only.is_empty()
            && position.dice().is_some()
            && let Some(loss) = resign::certain_loss(position)
        {
            analysis.lines.truncate(1);
            analysis.lines[0].moves = vec![Move(Action::Resign(loss))];
        }
        for warning in self.tables().take_warnings() {
            progress(Progress::Warning(&warning));
        }
        with!(analysis, nodes = budget.nodes(), elapsed = budget.elapsed())
    }
}

#[doc(hidden)]
impl Tunable for Engine {
    const PARAMS: &[Param] = Params::ALL;

    fn tune(&mut self, values: &[i32]) -> Result<(), Error> {
        self.knowledge.params = Params::from_values(values)?;
        self.knowledge.generation += 1;
        Ok(())
    }
}

/// The built-in two-sided table is solved at its first probe, which takes tens of milliseconds.
/// On the clock that is done in the background, long before a bear-off needs it.
fn solve_small_table_early() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let last_man = std::array::from_fn(|place| u8::from(place == 1));
        let probe = move || Board::new(&last_man, &last_man).map(|b| Tables::default().probe(b));
        // Without the thread, the first probe does the work.
        std::thread::Builder::new().spawn(probe).ok();
    });
}
