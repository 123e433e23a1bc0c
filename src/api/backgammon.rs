//! The men and dice of a backgammon position, rollouts, pipples and Nactation.

use std::io;

use trilude_backgammon::board::{Board, Men};
use trilude_backgammon::engine::cube::CubeEquities;
use trilude_backgammon::engine::eval::Chances;
use trilude_backgammon::engine::rollout::{Estimate, Ledger, Rollout, Settings};
use trilude_backgammon::nactation::{Names, Spelling};
use trilude_backgammon::position::Action;
use trilude_backgammon::race::outfield::{self, Method};
use trilude_backgammon::race::{PIPS_PER_ROLL, Rolls, side};
use trilude_backgammon::{Engine, Move, Position};
use trilude_core::job::Shard;
use trilude_core::{Error, Game, Side, Signals};

pub(crate) const MOST_TRIALS: u64 = 10_000_000;
pub(crate) const DEEPEST: u32 = 4;

/// A side's men by place, in its own numbering: off at 0, the points 1 to 24, and the bar at 25.
///
/// ```
/// use trilude::backgammon::{self, Position, Rules};
/// use trilude::{Game, Side};
///
/// let position = Position::parse("31P-62", &Rules::default())?;
/// assert_eq!(backgammon::men(&position, Side::Second)[5], 2);
/// assert_eq!(backgammon::pips(&position, Side::Second), 163);
/// assert_eq!(backgammon::dice(&position), Some([6, 2]));
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn men(position: &Position, side: Side) -> [u8; 26] {
    let mut counts = position.board_of(side).mover().counts();
    counts[0] = position.off(side);
    counts
}

/// A side's pip count.
pub fn pips(position: &Position, side: Side) -> u32 {
    position.board_of(side).mover().pips()
}

/// The dice that are to be played, the higher first.
pub fn dice(position: &Position) -> Option<[u8; 2]> {
    position.dice().map(|dice| [dice.high(), dice.low()])
}

/// The cubeless chances of the side about to roll, by the bare nets or a bear-off table. Both sides
/// are given as [`men`] gives them, and whatever a side lacks of 15 men is off.
///
/// ```
/// use trilude::backgammon::{self, Engine};
///
/// let on = |point| std::array::from_fn(|place| u8::from(place == point));
/// let chances = backgammon::evaluate(&Engine::default(), &on(6), &on(1))?;
/// assert!((chances.win - 0.75).abs() < 1e-3);
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn evaluate(engine: &Engine, mover: &[u8; 26], opponent: &[u8; 26]) -> Result<Chances, Error> {
    let refuse = |error| Error::position(&format!("{mover:?}"), error);
    Ok(engine.static_chances(Board::new(mover, opponent).map_err(refuse)?))
}

/// What to roll out, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RolloutRequest {
    /// The games for each play or cube action, from 2 to ten million; 1296 by default.
    pub trials: u64,
    /// Selects the dice.
    pub seed: u64,
    /// The depth at which the games are played, from 1 to 4.
    pub depth: u32,
    /// The turns after which a game is evaluated instead of played on.
    pub truncation: Option<u32>,
    /// The plays to compare. With none, the `top` plays that look best are.
    pub plays: Vec<Move>,
    pub top: usize,
    /// Ends the rollout once the equities have this standard error, and drops plays on the way
    /// that are clearly worse.
    pub target_error: Option<f32>,
}

impl Default for RolloutRequest {
    fn default() -> Self {
        let (truncation, plays, target_error) = (None, Vec::new(), None);
        Self { trials: 1296, seed: 1, depth: 1, truncation, plays, top: 3, target_error }
    }
}

impl RolloutRequest {
    /// Checks the request, and gives the plays or cube actions that it compares.
    pub(crate) fn moves(
        &self,
        engine: &mut Engine,
        position: &Position,
    ) -> Result<Vec<Move>, Error> {
        let refuse = |value: &dyn ToString, reason| Err(Error::setting(&value.to_string(), reason));
        if position.outcome().is_some() {
            return Err(Error::position(&position.to_string(), "the game is over"));
        } else if !(2..=MOST_TRIALS).contains(&self.trials) {
            return refuse(&self.trials, "a rollout has from 2 to ten million trials");
        } else if !(1..=DEEPEST).contains(&self.depth) {
            return refuse(&self.depth, "a rollout's depth is from 1 to 4");
        } else if let Some(error) = self.target_error.filter(|error| !(1e-9..=1.0).contains(error))
        {
            return refuse(&error, "a target error is above 0 and at most 1");
        } else if self.plays.is_empty() {
            return Ok(engine.moves_to_roll_out(position, self.top));
        }
        let legal = position.dice().map_or(Vec::new(), |_| position.moves());
        match self.plays.iter().find(|mv| !legal.contains(mv)) {
            Some(&mv) => Err(Error::mv(&position.format_move(mv), "it is not a play of the dice")),
            None => Ok(self.plays.clone()),
        }
    }

    pub(crate) fn rollout<'a>(
        &self,
        engine: &'a Engine,
        position: &'a Position,
        moves: &'a [Move],
    ) -> Rollout<'a> {
        let Self { trials, seed, depth, truncation, .. } = *self;
        let rollout =
            Rollout::new(engine, position, moves, Settings { trials, seed, depth, truncation });
        self.target_error.into_iter().fold(rollout, Rollout::until)
    }
}

/// What a rollout has found, for the side on roll.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RolloutResult {
    /// The plays, best first; or without dice `roll`, and then `double` where the cube allows it.
    pub lines: Vec<(Move, Estimate)>,
    /// The cube decision, where there is one.
    pub cube: Option<CubeEquities>,
    /// The games played for each move that was not dropped.
    pub trials: u64,
}

impl RolloutResult {
    pub(crate) fn new(rollout: &Rollout, moves: &[Move], ledger: &Ledger) -> Self {
        let estimates = ledger.estimates();
        let cube = rollout.cube_equities(&estimates);
        let mut lines: Vec<_> = moves.iter().copied().zip(estimates).collect();
        if let [Move(Action::Play(_)), ..] = moves {
            lines.sort_by(|a, b| b.1.equity.total_cmp(&a.1.equity));
        }
        Self { lines, cube, trials: ledger.trials() }
    }
}

/// Plays a position out many times, on the engine's threads. The result depends on the request
/// alone. `progress` gets the result so far now and then, and a stop makes that the answer.
///
/// ```
/// use trilude::backgammon::{self, Engine, Position, RolloutRequest, Rules};
/// use trilude::{Game, Signals};
///
/// let position = Position::parse("31", &Rules::default())?;
/// let mut request = RolloutRequest::default();
/// (request.trials, request.truncation) = (36, Some(4));
/// let (mut engine, signals) = (Engine::default(), Signals::default());
/// let result = backgammon::rollout(&mut engine, &position, &request, &signals, &mut |_| {})?;
/// assert_eq!(position.format_move(result.lines[0].0), "8/5 6/5");
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn rollout(
    engine: &mut Engine,
    position: &Position,
    request: &RolloutRequest,
    signals: &Signals,
    progress: &mut dyn FnMut(&RolloutResult),
) -> Result<RolloutResult, Error> {
    let moves = request.moves(engine, position)?;
    let rollout = request.rollout(engine, position, &moves);
    let mut ledger = rollout.ledger();
    let report = |ledger: &Ledger| {
        progress(&RolloutResult::new(&rollout, &moves, ledger));
        if signals.is_stopped() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    };
    // A new and whole rollout can only fail by that stop.
    rollout.run(&mut ledger, Shard::WHOLE, report).ok();
    Ok(RolloutResult::new(&rollout, &moves, &ledger))
}

/// The rolls that one side of a race needs to bear off.
#[derive(Clone, Debug)]
pub struct SideCount {
    pub(crate) men: Men,
    pub(crate) rolls: Rolls,
    pub(crate) method: Method,
}

impl SideCount {
    pub(crate) fn new(engine: &Engine, men: Men) -> Self {
        let (rolls, method) = outfield::rolls(engine.tables(), men);
        Self { men, rolls, method }
    }

    /// The mean number of rolls, in hundredths.
    pub fn pipples(&self) -> f64 {
        100.0 * self.rolls.mean
    }

    /// The mean number of rolls, times the 49/6 pips of a mean roll.
    pub fn effective_pips(&self) -> f64 {
        PIPS_PER_ROLL * self.rolls.mean
    }

    /// The effective pips less the pips.
    pub fn wastage(&self) -> f64 {
        self.effective_pips() - f64::from(self.men.pips())
    }

    /// Each number of rolls that it may need, with its chance.
    pub fn distribution(&self) -> impl Iterator<Item = (usize, f64)> {
        self.rolls.chances()
    }

    /// Its chance of winning when on roll, if both sides play for the fewest rolls.
    pub fn beats(&self, other: &Self) -> f64 {
        self.rolls.beats(&other.rolls)
    }

    /// False where no table covers the side and it is too large to solve, so that it was simulated.
    pub fn is_exact(&self) -> bool {
        self.method != Method::Simulated
    }
}

/// Counts one side, given as its men from the ace point up: `412052` or `0,0,0,0,3,12`.
///
/// ```
/// use trilude::backgammon::{self, Engine};
///
/// let side = backgammon::count_side(&Engine::default(), "000001")?;
/// assert!((side.pipples() - 125.0).abs() < 0.01);
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn count_side(engine: &Engine, text: &str) -> Result<SideCount, Error> {
    Ok(SideCount::new(engine, side::read(text)?))
}

/// Counts the side on roll, and the other, in a position without contact.
pub fn count_race(engine: &Engine, position: &Position) -> Result<[SideCount; 2], Error> {
    let (board, refuse) = (position.board(), |why| Error::position(&position.to_string(), why));
    if board.result().is_some() {
        Err(refuse("the game is over"))
    } else if board.has_contact() {
        Err(refuse("this is no race: the sides have yet to pass each other"))
    } else {
        Ok([board.mover(), board.opponent()].map(|men| SideCount::new(engine, men)))
    }
}

/// The roll and customary Nactation name of a legal play; `None` for any other move.
///
/// ```
/// use trilude::Game;
/// use trilude::backgammon::{self, Position, Rules};
///
/// let position = Position::parse("31", &Rules::default())?;
/// let play = backgammon::read_nactation(&position, "P")?;
/// assert_eq!(position.format_move(play), "8/5 6/5");
/// assert_eq!(backgammon::nactate(&position, play).as_deref(), Some("31P"));
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn nactate(position: &Position, mv: Move) -> Option<String> {
    Names::of(position)?.write(mv, Spelling::Customary)
}

/// The play that a Nactation name stands for, with or without its roll: `31P` or `P`.
pub fn read_nactation(position: &Position, name: &str) -> Result<Move, Error> {
    let dice = position.dice().ok_or_else(|| Error::mv(name, "there are no dice to play"))?;
    let rolls = [dice.to_string(), format!("{}{}", dice.low(), dice.high())];
    let letter =
        rolls.iter().find_map(|roll| name.trim().strip_prefix(roll)).unwrap_or(name.trim());
    let play =
        Names::new(position.board(), dice).read(letter).map_err(|why| Error::mv(name, why))?;
    Ok(Move(Action::Play(play)))
}
