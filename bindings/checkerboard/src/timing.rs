//! Reads the time limits and flags that `getmove` is given.

use std::ffi::c_int;
use std::time::{Duration, Instant};

use trilude_core::{Clock, Limits};

const NEW_GAME: c_int = 1;
const EXACT_TIME: c_int = 2;
/// An average time is treated as an even share of this many moves' time, of which a troubled move
/// may take more than its share.
const AVERAGE_OVER: u32 = 5;
/// Longer than the GUI's "infinite", and short enough to multiply.
const MOST_SECONDS: f64 = 1e8;
const OVERHEAD: Duration = Duration::from_millis(3);

pub fn is_new_game(info: c_int) -> bool {
    info & NEW_GAME != 0
}

/// Whether these [`limits`] are a game's clock, and no time for one move.
pub fn is_game_clock(limits: &Limits) -> bool {
    limits.clock.is_some_and(|clock| clock.moves_to_go.is_none())
}

pub fn limits(seconds: f64, info: c_int, more_info: c_int) -> Limits {
    let time = Duration::try_from_secs_f64(seconds.clamp(0.0, MOST_SECONDS)).unwrap_or_default();
    let mut limits = Limits::default();
    (limits.overhead, limits.started) = (OVERHEAD, Some(Instant::now()));
    match info >> 2 & 3 {
        0 if info & EXACT_TIME != 0 => limits.move_time = Some(time),
        0 => {
            let mut clock = Clock::new(time * AVERAGE_OVER, Duration::ZERO);
            clock.moves_to_go = Some(AVERAGE_OVER);
            limits.clock = Some(clock);
        }
        scale => {
            let unit = Duration::from_millis(10_u64.pow(scale as u32 - 1));
            let (remaining, increment) = (more_info as u32 >> 16, more_info as u32 & 0xffff);
            limits.clock = Some(Clock::new(unit * remaining, unit * increment));
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_incremental_time_is_a_games_clock() {
        let kinds = [0, EXACT_TIME, 1 << 2].map(|info| is_game_clock(&limits(1.0, info, 9 << 16)));
        assert_eq!(kinds, [false, false, true]);
    }

    #[test]
    fn a_clock_with_its_top_bit_set_is_not_negative() {
        let clock = limits(1.0, 2 << 2, (60_000_u32 << 16 | 50) as c_int).clock;
        assert_eq!(clock, Some(Clock::new(Duration::from_secs(600), Duration::from_millis(500))));
    }

    #[test]
    fn senseless_times_mean_no_time() {
        for seconds in [f64::NAN, -1.0, f64::NEG_INFINITY] {
            assert_eq!(limits(seconds, EXACT_TIME, 0).move_time, Some(Duration::ZERO));
        }
    }
}
