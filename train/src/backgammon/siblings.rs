//! Samples for the screen, whose job is to rank the plays of one throw as the large net would.

use rand::Rng;
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::engine::eval::{Candidate, Chances, Nets, Turn};

use super::samples::Sample;

/// How many plays of one throw are compared.
pub const GROUP: usize = 4;

/// The plays of a random throw that pass the screen today and at least one that is drawn at
/// random, valued by the large net. `None` if the throw leaves the screen nothing to decide.
pub fn group(nets: &Nets, board: Board, random: &mut impl Rng) -> Option<Vec<Sample>> {
    let dice = Dice::from_random(random.random());
    let plays = board.plays(dice);
    if plays.len() < GROUP {
        return None;
    }
    let mut turn = Turn::new(nets, board);
    let mut group = Vec::with_capacity(GROUP);
    turn.for_each_contender(dice, Chances::equity, |candidate| group.push(candidate));
    group.truncate(GROUP - 1);
    group.resize_with(GROUP, || {
        let (play, after) = plays[random.random_range(0..plays.len())];
        turn.evaluate(play, after)
    });
    let sample = |Candidate { after, chances, .. }: Candidate| {
        after.has_contact().then(|| Sample {
            board: after.flip(),
            target: chances.flip(),
            cubeful: None,
        })
    };
    group.into_iter().map(sample).collect()
}
