//! Which games an event has, and in what order.
//!
//! In each round every pairing plays two games from that round's opening or dice, with the seats
//! swapped in between. So an event that is cut short is still even-handed.

use std::sync::Arc;

use super::event::{Event, Format};
use trilude_core::job::Shard;

/// One game that is to be played. All its numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    pub game: u64,
    pub pair: u64,
    pub round: u64,
    /// The engine in the first seat, then the one in the second.
    pub engines: [usize; 2],
}

/// The games of a set of pairings, in order: a whole event, or one round of a Swiss one. A pair is
/// never split between shards.
#[derive(Clone, Debug)]
pub struct Stage {
    pairings: Arc<[[usize; 2]]>,
    /// For each pairing.
    games: u64,
    /// How many stages of this size came before.
    earlier: u64,
    shard: Shard,
    /// How many of its games have been given out or passed over.
    passed: u64,
}

impl Stage {
    /// The whole of an event whose pairings do not depend on its results.
    pub fn fixed(event: &Event, shard: Shard) -> Self {
        let engines = event.engines.len();
        let hosts = if event.format == Format::Gauntlet { 1 } else { engines };
        let pairings = (0..hosts).flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect();
        Self { pairings, games: event.games, earlier: 0, shard, passed: 0 }
    }

    /// The round of a Swiss event that follows so many `earlier` ones.
    pub fn swiss(event: &Event, earlier: u64, pairings: Vec<[usize; 2]>) -> Self {
        let pairings = pairings.into();
        Self { pairings, games: event.games, earlier, shard: Shard::WHOLE, passed: 0 }
    }

    /// How many games the shard has.
    pub fn length(&self) -> u64 {
        match self.shard {
            Shard::WHOLE => self.games * self.pairings.len() as u64,
            _ => self.clone().count() as u64,
        }
    }

    fn fixture(&self, nth: u64) -> Fixture {
        let per_round = self.pairings.len() as u64;
        // With an odd number of games, the pairs of the last round have only one.
        let whole_pairs = self.games / 2 * per_round;
        let (pair, leg) =
            if nth < 2 * whole_pairs { (nth / 2, nth % 2) } else { (nth - whole_pairs, 0) };
        let [a, b] = self.pairings[(pair % per_round) as usize];
        let pair = self.earlier * self.games.div_ceil(2) * per_round + pair;
        Fixture {
            game: self.earlier * self.games * per_round + nth,
            pair,
            round: pair / per_round,
            engines: if leg == 0 { [a, b] } else { [b, a] },
        }
    }
}

impl Iterator for Stage {
    type Item = Fixture;

    fn next(&mut self) -> Option<Fixture> {
        while self.passed < self.games * self.pairings.len() as u64 {
            let fixture = self.fixture(self.passed);
            self.passed += 1;
            if self.shard.owns(fixture.pair) {
                return Some(fixture);
            }
        }
        None
    }
}
