//! Which games an event has, and in what order.
//!
//! In each round every pairing plays two games from that round's opening or dice, with the seats
//! swapped in between. So an event that is cut short is still even-handed.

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

fn pairings(format: Format, engines: usize) -> Vec<[usize; 2]> {
    let hosts = if format == Format::Gauntlet { 1 } else { engines };
    (0..hosts).flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect()
}

/// The shard's games, in order. A pair is never split between shards.
pub fn fixtures(event: &Event, shard: Shard) -> impl Iterator<Item = Fixture> + Send + use<> {
    let games = event.games;
    let pairings = pairings(event.format, event.engines.len());
    let per_round = pairings.len() as u64;
    (0..games.div_ceil(2) * per_round)
        .flat_map(move |pair| {
            let (round, [a, b]) = (pair / per_round, pairings[(pair % per_round) as usize]);
            let legs = (games - 2 * round).min(2) as usize;
            [[a, b], [b, a]].into_iter().take(legs).map(move |engines| (pair, round, engines))
        })
        .zip(0..)
        .map(|((pair, round, engines), game)| Fixture { game, pair, round, engines })
        .filter(move |fixture| shard.owns(fixture.pair))
}

/// How many games the shard has.
pub fn length(event: &Event, shard: Shard) -> u64 {
    match shard {
        Shard::WHOLE => event.games * pairings(event.format, event.engines.len()).len() as u64,
        _ => fixtures(event, shard).count() as u64,
    }
}
