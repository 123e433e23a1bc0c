//! What `INFO` has said, and the limits and table size that follow from it.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use trilude_core::with;
use trilude_protocols::gomocup::Info;

use super::manager::Manager;
use crate::{Clock, Limits, OptionSpec};
use trilude_gomoku::Rule;

/// The time for a move where the manager sets no limit of any kind.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// Held back from each move, with a hundredth of the turn limit, for the way to the referee.
const OVERHEAD: Duration = Duration::from_millis(5);
/// What the process needs beside its transposition table, and what each thread adds to that.
const RESERVED_MIB: u64 = 20;
const THREAD_MIB: u64 = 2;
/// About what one thread writes to its table in a second. A table much larger than a move can
/// fill only costs page faults.
const HASH_MIB_PER_SECOND: f64 = 32.0;
/// The largest table that is taken unasked where memory is unlimited.
const GENEROUS_HASH_MIB: u64 = 1024;

/// What the engine may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    pub hash_mib: u64,
    pub threads: u64,
}

impl Default for Resources {
    fn default() -> Self {
        Self { hash_mib: OptionSpec::DEFAULT_HASH_MIB as u64, threads: 1 }
    }
}

/// `None` stands for no limit throughout.
#[derive(Debug, Default)]
pub struct Settings {
    pub rule: Rule,
    pub ponders: bool,
    pub detail: u32,
    pub manager: Manager,
    /// The last `INFO rule` that was known.
    rule_code: u32,
    turn: Option<Duration>,
    game: Option<Duration>,
    /// The last `time_left`, until a move has been charged to it.
    told: Option<i64>,
    /// The clock by our own watch, for managers that do not send `time_left` with every move.
    left: Option<Duration>,
    increment: Duration,
    depth: Option<u32>,
    /// In the manager's unit.
    nodes: Option<u64>,
    memory_mib: Option<u64>,
    hash_mib: Option<u64>,
    threads: u32,
}

/// The bit of `INFO rule` for the game that goes on after a five.
const CONTINUOUS: u32 = 2;

/// Longer than any game, and short enough that sums cannot overflow.
fn millis(time: u64) -> Duration {
    Duration::from_millis(time.min(u32::MAX.into()))
}

impl Settings {
    pub fn inform(&mut self, info: Info) {
        let positive = |number: i64| u64::try_from(number).ok().filter(|&number| number > 0);
        match info {
            Info::TimeoutTurn(time) => self.turn = Some(millis(time)),
            Info::TimeoutMatch(time) => {
                self.game = (time > 0).then(|| millis(time));
                self.reset_clock();
            }
            Info::TimeLeft(time) => self.told = Some(time),
            Info::TimeIncrement(time) => self.increment = millis(time),
            Info::MaxMemory(bytes) => self.memory_mib = (bytes > 0).then_some(bytes >> 20),
            Info::HashSize(kib) => self.hash_mib = (kib > 0).then_some(kib >> 10),
            Info::MaxDepth(depth) => {
                self.depth = positive(depth).map(|depth| depth.try_into().unwrap_or(u32::MAX));
            }
            Info::MaxNode(nodes) => self.nodes = positive(nodes),
            Info::ThreadNum(threads) => self.threads = threads.min(OptionSpec::MAX_THREADS),
            Info::Pondering(ponders) => self.ponders = ponders,
            Info::ShowDetail(detail) => self.detail = detail,
            Info::Rule(_) | Info::Other { .. } => {}
        }
    }

    /// Yixin-Board sends 2 for renju, and Piskvork may add 1 to its 4. Who sent a 2 may only show
    /// later, so [`Settings::check_rule`] refuses the continuous game.
    pub fn set_rule(&mut self, code: u32) -> Result<()> {
        let plain = if matches!(code, 2 | 5 | 7) { 4 } else { code & !CONTINUOUS };
        self.rule = Rule::from_gomocup_code(plain)
            .with_context(|| format!("rule {code} is not supported; 0, 1, 4, 8 and 9 are"))?;
        self.rule_code = code;
        Ok(())
    }

    pub fn check_rule(&self) -> Result<()> {
        let code = self.rule_code;
        ensure!(
            code & CONTINUOUS == 0 || code == 2 && self.manager.calls_renju_2(),
            "rule {code} is a continuous game, which is not supported; renju is rule 4"
        );
        Ok(())
    }

    pub fn reset_clock(&mut self) {
        self.left = self.game;
    }

    fn time_left(&self) -> Option<Duration> {
        match self.told {
            Some(Info::UNLIMITED_TIME..) => None,
            Some(time) => Some(millis(time.max(0) as u64)),
            None => self.left,
        }
    }

    /// Takes a move's time off the clock.
    pub fn charge(&mut self, time: Duration) {
        self.left = self.time_left().map(|left| left.saturating_sub(time) + self.increment);
        self.told = None;
    }

    pub fn limits(&self) -> Limits {
        let limits = with!(
            Limits::default(),
            depth = self.depth,
            nodes = self.nodes.map(|nodes| nodes.saturating_mul(self.manager.node_unit())),
            move_time = self.turn,
            clock = self.time_left().map(|left| Clock::new(left, self.increment)),
            overhead = OVERHEAD + self.turn.unwrap_or(DEFAULT_TURN).min(DEFAULT_TURN) / 100,
            started = None
        );
        with!(
            limits,
            move_time = limits.move_time.or(limits.is_unlimited().then_some(DEFAULT_TURN))
        )
    }

    pub fn resources(&self) -> Resources {
        let room = self.memory_mib.map_or(u64::MAX, |mib| mib.saturating_sub(RESERVED_MIB));
        let threads = u64::from(self.threads).min(room / 2 / THREAD_MIB).max(1);
        let wanted = self.hash_mib.unwrap_or_else(|| {
            // A move is seldom given more than a tenth of the game.
            let times = [self.turn, self.game.map(|game| game / 10)];
            let seconds = times.into_iter().flatten().min().unwrap_or_default().as_secs_f64();
            let useful = (seconds * HASH_MIB_PER_SECOND) as u64 * threads;
            useful.next_power_of_two().clamp(Resources::default().hash_mib, GENEROUS_HASH_MIB)
        });
        let fitting = wanted.min(room.saturating_sub(threads * THREAD_MIB));
        Resources { hash_mib: fitting.clamp(1, OptionSpec::MAX_HASH_MIB), threads }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(lines: &[&str]) -> Settings {
        let mut settings = Settings::default();
        lines.iter().for_each(|line| settings.inform(line.parse().unwrap()));
        settings
    }

    fn clock(settings: &Settings) -> Option<u128> {
        settings.limits().clock.map(|clock| clock.remaining.as_millis())
    }

    #[test]
    fn the_clock_runs_on_by_itself_until_the_manager_corrects_it() {
        let mut settings = settings(&["timeout_match 1000", "time_increment 50"]);
        settings.charge(Duration::from_millis(300));
        assert_eq!(clock(&settings), Some(750));
        settings.inform(Info::TimeLeft(-20));
        settings.reset_clock();
        assert_eq!(clock(&settings), Some(0));
        settings.inform(Info::TimeLeft(Info::UNLIMITED_TIME));
        assert_eq!(clock(&settings), None);
    }

    #[test]
    fn a_search_always_has_some_limit() {
        let limits = settings(&["timeout_match 0", "max_node -1", "max_depth 0"]).limits();
        assert_eq!(limits.move_time, Some(DEFAULT_TURN));
        assert_eq!(settings(&["max_node 10"]).limits().move_time, None);
    }

    #[test]
    fn the_table_and_the_threads_stay_within_the_memory_limit() {
        let resources = |lines| settings(lines).resources();
        let gomocup = resources(&["timeout_turn 30000", "max_memory 367001600"]);
        assert_eq!(gomocup, Resources { hash_mib: 328, threads: 1 });
        let tight = resources(&["hash_size 1048576", "thread_num 99", "max_memory 33554432"]);
        assert_eq!(tight, Resources { hash_mib: 6, threads: 3 });
        assert_eq!(resources(&["timeout_turn 100", "max_memory 0"]), Resources::default());
    }
}
