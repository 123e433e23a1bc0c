//! Time controls, and the clock that the referee keeps for each player.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Protocols count in milliseconds, and to some of them 0 means no limit.
const SHORTEST_TIME: Duration = Duration::from_millis(1);

/// What an engine may spend. Every limit that is set applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub move_time: Option<Duration>,
    /// What is on the clock: as a control, when the game begins; in a request, now.
    pub clock: Option<Duration>,
    /// Credited after each move.
    pub increment: Duration,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl TimeControl {
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    /// The control with every time and node limit multiplied, for giving odds.
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |time: Duration| time.mul_f64(factor).max(SHORTEST_TIME);
        Self {
            move_time: self.move_time.map(scale),
            clock: self.clock.map(scale),
            increment: self.increment.mul_f64(factor),
            nodes: self.nodes.map(|nodes| (nodes as f64 * factor).ceil() as u64),
            depth: self.depth,
        }
    }

    /// The limits in words, with the clock and the move time as they were typed if that is known.
    pub fn describe(&self, clock: Option<&str>, move_time: Option<&str>) -> String {
        let worked_out = self.clock.map(|base| match self.increment {
            Duration::ZERO => format!("{}s", base.as_secs_f64()),
            increment => format!("{}+{}", base.as_secs_f64(), increment.as_secs_f64()),
        });
        // A bare number is seconds, which only BASE+INC makes plain.
        let with_unit =
            |text: &str| format!("{text}{}", if text.parse::<f64>().is_ok() { "s" } else { "" });
        let move_time = move_time.map(with_unit).or(self.move_time.map(describe_time));
        let parts = [
            clock.map(with_unit).or(worked_out),
            move_time.map(|time| format!("{time} a move")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// A time as the flags read it, to the millisecond.
pub fn describe_time(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis}ms"),
        millis => format!("{}s", millis as f64 / 1000.0),
    }
}

/// One player's clock for one game.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    control: TimeControl,
    margin: Duration,
    /// The time left plus the margin. So the margin is lent once a game, not given on each move.
    credit: Duration,
}

impl Clock {
    pub fn new(control: TimeControl, margin: Duration) -> Self {
        Self { control, margin, credit: control.clock.unwrap_or_default() + margin }
    }

    /// The limits that the player is told.
    pub fn limits(&self) -> TimeControl {
        let left = self.credit.saturating_sub(self.margin).max(SHORTEST_TIME);
        TimeControl { clock: self.control.clock.and(Some(left)), ..self.control }
    }

    /// How long the next move may take before it forfeits; `None` if time is not kept.
    pub fn allowed(&self) -> Option<Duration> {
        let for_move = self.control.move_time.map(|time| time + self.margin);
        for_move.into_iter().chain(self.control.clock.and(Some(self.credit))).min()
    }

    pub fn charge(&mut self, used: Duration) {
        self.credit = self.credit.saturating_sub(used).saturating_add(self.control.increment);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn odds_never_bring_a_limit_down_to_nothing() {
        let control = |move_time, clock, nodes| TimeControl {
            move_time: Some(move_time),
            clock: Some(clock),
            nodes: Some(nodes),
            ..<_>::default()
        };
        assert_eq!(control(MS * 5, MS * 9, 3).scaled(0.1), control(MS, MS, 1));
    }

    #[test]
    fn an_overdraft_is_paid_back_from_the_increment() {
        let control = TimeControl { clock: Some(MS * 100), increment: MS * 10, ..<_>::default() };
        let mut clock = Clock::new(control, MS * 50);
        assert_eq!((clock.limits().clock, clock.allowed()), (Some(MS * 100), Some(MS * 150)));
        clock.charge(MS * 140);
        assert_eq!((clock.limits().clock, clock.allowed()), (Some(MS), Some(MS * 20)));
    }

    #[test]
    fn the_tighter_of_the_turn_and_game_limits_binds() {
        let (move_time, clock) = (Some(MS * 30), Some(MS * 100));
        let mut clock = Clock::new(TimeControl { move_time, clock, ..<_>::default() }, MS * 5);
        assert_eq!(clock.allowed(), Some(MS * 35));
        clock.charge(MS * 90);
        assert_eq!(clock.allowed(), Some(MS * 15));
    }
}
