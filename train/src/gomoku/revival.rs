//! Puts dead hidden units back to work.
//!
//! A unit that never fires gets no gradient, so its weights decay to nothing. It is made the twin
//! of a live one: the two share that unit's output and part a little in their inputs, which leaves
//! the net's answers nearly as they were.

use std::iter::zip;

use rand::{Rng as _, SeedableRng as _};
use trilude_gomoku::net::Net;
use trilude_gomoku::net::file::{PLAYERS, Shape};

use crate::Random;
use crate::learn::dot;

/// A unit is dead if its incoming weights are under this share of the usual size.
const DEAD: f32 = 0.25;
/// Twins' incoming weights move apart by up to this share of their size.
const PARTING: f32 = 0.1;

fn root_mean_square<'a>(numbers: impl ExactSizeIterator<Item = &'a f32>) -> f32 {
    let count = numbers.len() as f32;
    (numbers.map(|number| number * number).sum::<f32>() / count).sqrt()
}

/// Each dead unit with a live one, and the size of that one's incoming weights. Those that sway
/// the outputs most are taken first. One player's weights will do, as all share most of theirs.
fn twins(shape: Shape, weights: &[f32]) -> Vec<(usize, usize, f32)> {
    let parts = shape.parts(weights);
    let size = |unit: usize| root_mean_square(parts.hidden[unit..].iter().step_by(shape.hidden));
    let sway = |unit: usize| {
        let steering = &parts.steering[unit * shape.width..][..shape.width];
        let second = &parts.second[unit * shape.second..][..shape.second];
        let through_second = dot(second, parts.second_value);
        size(unit)
            * ((parts.value[unit] + through_second).abs() + root_mean_square(steering.iter()))
    };
    let least = DEAD * root_mean_square(parts.hidden.iter());
    let (dead, mut live): (Vec<_>, Vec<_>) =
        (0..shape.hidden).partition(|&unit| size(unit) < least);
    live.sort_by(|&a, &b| sway(b).total_cmp(&sway(a)));
    zip(dead, live).map(|(dead, live)| (dead, live, size(live))).collect()
}

pub fn revived(net: &Net) -> Net {
    let (shape, twins) = (net.shape, twins(net.shape, &net.player(0)));
    let mut players: Vec<_> = (0..PLAYERS).map(|player| net.player(player)).collect();
    for weights in &mut players {
        // Every player's twins part in the same way.
        let (parts, mut random) = (shape.parts_mut(weights), Random::seed_from_u64(0));
        for &(dead, live, size) in &twins {
            let layers = [&mut *parts.hidden, &mut *parts.peaks, &mut *parts.regions];
            for row in layers.into_iter().flat_map(|rows| rows.chunks_mut(shape.hidden)) {
                let shift = size * random.random_range(-PARTING..PARTING);
                (row[dead], row[live]) = (row[live] + shift, row[live] - shift);
            }
            parts.hidden_bias[dead] = parts.hidden_bias[live];
            for (outputs, count) in [
                (&mut *parts.value, 1),
                (&mut *parts.steering, shape.width),
                (&mut *parts.second, shape.second),
            ] {
                let row = live * count..(live + 1) * count;
                outputs[row.clone()].iter_mut().for_each(|weight| *weight /= 2.0);
                outputs.copy_within(row, dead * count);
            }
        }
    }
    Net::from_bytes(&shape.encode(&players.concat())).expect("the shape is the same")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use trilude_core::Game as _;
    use trilude_gomoku::board::Board;
    use trilude_gomoku::net::{Accumulator, Network};
    use trilude_gomoku::{Position, Rule, Rules};

    use super::*;

    fn scores(net: &Net) -> Vec<i32> {
        let mut position = Position::start(&Rules::new(Rule::Renju, 15, 15).unwrap());
        let network = Arc::new(Network::new(net, Rule::Renju));
        let score = |mv| {
            position.play_text(mv).unwrap();
            let board = Board::new(&position);
            Accumulator::new(network.clone(), &board).evaluate(&board)
        };
        ["h8", "i9", "j8", "i8", "i7", "k9", "g9", "j6"].map(score).to_vec()
    }

    #[test]
    fn no_unit_is_left_dead_and_the_scores_hardly_move() {
        let (sound, shape) = (Net::embedded(), Net::embedded().shape);
        let mut weights: Vec<_> = (0..PLAYERS).flat_map(|player| sound.player(player)).collect();
        for player in weights.chunks_mut(shape.size()) {
            let parts = shape.parts_mut(player);
            for rows in [parts.hidden, parts.peaks, parts.regions, parts.hidden_bias] {
                rows.chunks_mut(shape.hidden).for_each(|row| row[..4].fill(0.0));
            }
        }
        let net = Net::from_bytes(&shape.encode(&weights)).unwrap();
        assert!(twins(shape, &net.player(0)).len() >= 4);
        let revived = revived(&net);
        assert_eq!(twins(shape, &revived.player(0)), []);
        for (before, after) in zip(scores(&net), scores(&revived)) {
            assert!((before - after).abs() <= 15, "{before} became {after}");
        }
    }
}
