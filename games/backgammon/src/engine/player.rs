//! The engine as a player: its options, and the search that each decision gets.

use std::path::Path;
use std::sync::Once;

use super::cache::Cache;
use super::cube::{CubeEquities, MatchEquities};
use super::decide::{Assessment, Decision, Ranking, Rated};
use super::eval::{Chances, Nets};
use super::knowledge::Knowledge;
use super::lookahead::Lookahead;
use super::params::Params;
use super::resign;
use super::roller::Roller;
use super::root::EvalContext;
use crate::board::Board;
use crate::position::{Action, Move, Position};
use crate::race::Tables;
use trilude_core::search::{Budget, Param, Tunable};
use trilude_core::with;
use trilude_core::{Analysis, Error, Limits, OptionSpec, OptionValue, Progress, Request, Signals};
use trilude_nn::file::{self, NET_FILE};

/// A choice of the option `Level`.
struct Level {
    depth: u32,
    /// The most by which an equity is misjudged.
    noise: f32,
    roller: Option<Roller>,
}

const LEVEL_NAMES: [&str; LEVELS.len()] =
    ["beginner", "casual", "club", "expert", "full", "roller", "roller-plus"];
const LEVELS: [Level; 7] = [
    Level { depth: 1, noise: 0.5, roller: None },
    Level { depth: 1, noise: 0.2, roller: None },
    Level { depth: 1, noise: 0.08, roller: None },
    Level { depth: 1, noise: 0.0, roller: None },
    Level { depth: 3, noise: 0.0, roller: None },
    Level { depth: 3, noise: 0.0, roller: Some(Roller::PLAIN) },
    Level { depth: 3, noise: 0.0, roller: Some(Roller::PLUS) },
];
/// The default level. It and those above it search as deep as they are asked to.
const FULL: usize = 4;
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
        let (knowledge, level) = (Knowledge::default(), FULL);
        Self { knowledge, threads: 1, level, seed: 0, resigns: false, chances: Vec::new() }
    }
}

impl Engine {
    /// The mover's cubeless chances after one of the moves that the last search ranked.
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

    /// The chances and the cube decision of the side on roll, as the position stood before any
    /// dice or double that it shows. With no limits it looks as far as the `Level` does.
    pub fn assess(&self, position: &Position, limits: &Limits) -> Assessment {
        self.assess_until(position, limits, &Signals::default())
    }

    /// [`Engine::assess`], which a stop cuts short.
    pub fn assess_until(
        &self,
        position: &Position,
        limits: &Limits,
        signals: &Signals,
    ) -> Assessment {
        let context = EvalContext { stops_early: false, ..self.context(limits, 1) };
        let budget = Budget::new(limits, signals, 1);
        let search = self.lookahead(position, &budget);
        Decision { search, position, context, roller: self.roller() }.assess()
    }

    #[doc(hidden)]
    pub fn static_chances(&self, board: Board) -> Chances {
        self.knowledge.static_verdict(board).chances
    }

    /// What its `Level` rolls out, if anything.
    #[doc(hidden)]
    pub fn roller(&self) -> Option<Roller> {
        LEVELS[self.level].roller
    }

    /// Rolls out exactly these legal plays, with the same dice, and gives them in the same order.
    #[doc(hidden)]
    pub fn roll_plays(&self, position: &Position, plays: &[Move], roller: Roller) -> Vec<Rated> {
        let context = EvalContext { threads: self.threads, ..EvalContext::plain(1) };
        self.think(position, context, Some(roller), |it| it.roll_plays(plays))
    }

    /// [`Engine::assess`] by rollouts, whatever the level.
    #[doc(hidden)]
    pub fn roll_cube(&self, position: &Position, roller: Roller) -> Assessment {
        let context = EvalContext { threads: self.threads, ..EvalContext::plain(2) };
        self.think(position, context, Some(roller), |it| it.assess())
    }

    /// By the nets and tables alone, whatever the level.
    pub(super) fn static_cube_equities(&self, position: &Position) -> CubeEquities {
        self.think(position, EvalContext::plain(1), None, |it| it.assess().cube)
    }

    /// Asks about a decision with no limit of time.
    fn think<T>(
        &self,
        position: &Position,
        context: EvalContext,
        roller: Option<Roller>,
        ask: impl FnOnce(&Decision) -> T,
    ) -> T {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::default(), &signals, 1);
        ask(&Decision { search: self.lookahead(position, &budget), position, context, roller })
    }

    pub(super) fn lookahead<'a>(
        &'a self,
        position: &Position,
        budget: &'a Budget,
    ) -> Lookahead<'a> {
        Lookahead::new(&self.knowledge, position.stakes(), position.roller(), budget)
    }

    fn context(&self, limits: &Limits, lines: usize) -> EvalContext {
        let Level { depth: usual, noise, roller } = LEVELS[self.level];
        // A Roller level spends its nodes on rollouts.
        let asked = limits.depth.or(limits.nodes.filter(|_| roller.is_none()).map(|_| DEEPEST));
        let depth = asked.unwrap_or(usual).min(if self.level >= FULL { DEEPEST } else { usual });
        let (threads, seed) = (self.threads, self.seed);
        EvalContext {
            depth,
            stops_early: asked.is_none(),
            is_paced: true,
            lines,
            filter: None,
            threads,
            noise,
            seed,
        }
    }
}

impl trilude_core::Engine for Engine {
    type Game = Position;

    fn options() -> Vec<OptionSpec> {
        vec![
            OptionSpec::HASH,
            OptionSpec::THREADS,
            OptionSpec::choice("Level", LEVEL_NAMES[FULL], &LEVEL_NAMES),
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
        let (search, roller) = (self.lookahead(position, &budget), self.roller());
        let mut analysis = with!(Analysis::default(), source = search.source(position.board()));
        let mut chances = Vec::new();
        let mut report = |Ranking { moves, depth, source }| {
            analysis.lines = moves.iter().take(request.lines.max(1)).map(Rated::line).collect();
            (analysis.depth, analysis.selective_depth, analysis.source) = (depth, depth, source);
            (analysis.nodes, analysis.elapsed) = (budget.nodes(), budget.elapsed());
            chances = moves.iter().map(|rated| (rated.mv, rated.chances)).collect();
            progress(Progress::Iteration(&analysis));
        };
        let context = self.context(&request.limits, request.lines);
        Decision { search, position, context, roller }.rank(request, &mut report);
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
