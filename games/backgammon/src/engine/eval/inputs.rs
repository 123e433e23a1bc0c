//! How a board is shown to the nets.
//!
//! Each man is one input, chosen by its place and by how many men lie under it, so moving a man
//! changes two inputs. Features that are slow to learn from the men alone come after them.

use arrayvec::ArrayVec;

use super::features::{self, SIDE_FEATURES, share};
use super::outlook::{COUNTS, Outlook};
use super::patterns::{PATTERNS, patterns};
use crate::board::{BAR, Board, MEN, OFF, Play};
use trilude_nn::{Input, vectorised};

/// On a point or the bar, the men from this one up share an input.
const HEIGHTS: u8 = 6;
const SIDE_INPUTS: u16 = (BAR * HEIGHTS + MEN) as u16;
/// The first input of the side on roll, and of the side that waits.
const ON_ROLL: u16 = 0;
const WAITING: u16 = SIDE_INPUTS;

pub const SCREEN_INPUTS: usize = 2 * SIDE_INPUTS as usize;
pub const RACE_INPUTS: usize = SCREEN_INPUTS + 1;
pub const CONTACT_INPUTS: usize = RACE_INPUTS + 2 * SIDE_FEATURES;
/// The further inputs of a contact net that is shown each side's outlook: both sides' counts of
/// throws with their timing, and then both sides' patterns.
pub const OUTLOOK_INPUTS: usize = 2 * (COUNTS + 1 + PATTERNS);
const FIRST_PATTERN: usize = CONTACT_INPUTS + 2 * (COUNTS + 1);
/// More pips of timing than this look alike.
const MOST_TIMING: u32 = 100;

/// Room for all the men and all the features.
pub type Inputs =
    ArrayVec<Input, { 2 * MEN as usize + CONTACT_INPUTS - SCREEN_INPUTS + OUTLOOK_INPUTS }>;

/// The patterns of the side on roll and of the other.
pub type Patterns = [u128; 2];

/// The input of the man at `place` that has `under` men below it.
#[inline]
fn man(side: u16, place: u8, under: u8, value: i16) -> Input {
    let row = match place {
        OFF => BAR * HEIGHTS + under,
        _ => (place - 1) * HEIGHTS + under.min(HEIGHTS - 1),
    };
    Input { row: side + u16::from(row), value }
}

/// Adds every man of a board whose mover is on roll.
#[inline]
pub fn push_men(board: Board, inputs: &mut Inputs) {
    for (side, men) in [(ON_ROLL, board.mover()), (WAITING, board.opponent())] {
        let mut places = men.occupied() | 1 << OFF;
        while places != 0 {
            let place = places.trailing_zeros() as u8;
            inputs.extend((0..men.at(place)).map(|under| man(side, place, under, Input::ONE)));
            places &= places - 1;
        }
    }
}

/// Adds what `play` changes, as the side that is then on roll sees it. `stacks` counts the men of
/// the side that plays and of the other, before the play.
#[inline(always)]
pub fn push_play(mut stacks: [[u8; 26]; 2], play: Play, inputs: &mut Inputs) {
    let mut shift = |side, counts: &mut [u8; 26], from: u8, to: u8| {
        counts[usize::from(from)] -= 1;
        let [left, joined] = [from, to].map(|place| counts[usize::from(place)]);
        counts[usize::from(to)] += 1;
        let change = [man(side, from, left, -Input::ONE), man(side, to, joined, Input::ONE)];
        inputs.try_extend_from_slice(&change).expect("a play moves at most eight men");
    };
    let [mover, opponent] = &mut stacks;
    for step in play.steps() {
        shift(WAITING, mover, step.from, step.to());
        if step.to() != OFF && opponent[usize::from(BAR - step.to())] != 0 {
            shift(ON_ROLL, opponent, BAR - step.to(), BAR);
        }
    }
}

/// Adds the one feature of a race.
#[inline]
pub fn push_race_features(board: Board, inputs: &mut Inputs) {
    let value = (features::race_lead(board) * f32::from(Input::ONE)) as i16;
    inputs.push(Input { row: SCREEN_INPUTS as u16, value });
}

/// Adds the features of a position with contact. Outlooks are added too if the sums have some
/// patterns `known`, which may be none.
#[inline]
pub fn push_contact_features(board: Board, known: Option<Patterns>, inputs: &mut Inputs) {
    push_race_features(board, inputs);
    vectorised(
        #[inline(always)]
        || {
            let sides = outlooks(board);
            let values = [
                features::contact(&sides[0], sides[1].men),
                features::contact(&sides[1], sides[0].men),
            ];
            push_nonzero::<{ 2 * SIDE_FEATURES }>(RACE_INPUTS, values.as_flattened(), inputs);
            if let Some(known) = known {
                push_outlooks(&sides, known, inputs);
            }
        },
    );
}

#[inline(always)]
fn push_outlooks(sides: &[Outlook; 2], known: Patterns, inputs: &mut Inputs) {
    let (mut values, mut bits) = ([[0; COUNTS + 1]; 2], [0; 2]);
    for (nth, side) in sides.iter().enumerate() {
        let timing;
        (bits[nth], timing) = patterns(side);
        for (value, count) in values[nth].iter_mut().zip(side.counts()) {
            *value = share(count, 36);
        }
        values[nth][COUNTS] = share(timing, MOST_TIMING);
    }
    push_nonzero::<{ 2 * (COUNTS + 1) }>(CONTACT_INPUTS, values.as_flattened(), inputs);
    push_changes(known, bits, inputs);
}

/// Adds both sides' patterns, and returns them.
#[inline]
pub fn push_patterns(board: Board, inputs: &mut Inputs) -> Patterns {
    let bits = outlooks(board).each_ref().map(|side| patterns(side).0);
    push_changes(Patterns::default(), bits, inputs);
    bits
}

#[inline(always)]
fn outlooks(board: Board) -> [Outlook; 2] {
    let (mover, opponent) = (board.mover(), board.opponent());
    [Outlook::new(mover, opponent), Outlook::new(opponent, mover)]
}

#[inline(always)]
fn push_changes(old: Patterns, new: Patterns, inputs: &mut Inputs) {
    for (side, (old, new)) in old.into_iter().zip(new).enumerate() {
        let mut changed = old ^ new;
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize;
            let value = if new >> bit & 1 != 0 { Input::ONE } else { -Input::ONE };
            inputs.push(Input { row: (FIRST_PATTERN + side * PATTERNS + bit) as u16, value });
            changed &= changed - 1;
        }
    }
}

/// Adds those of the `N` values that are not zero, from row `first` on.
#[inline(always)]
fn push_nonzero<const N: usize>(first: usize, values: &[i16], inputs: &mut Inputs) {
    // Zeros come and go unpredictably, so they are overwritten instead of branched around.
    let mut live = [Input::default(); N];
    let mut count = 0;
    for (row, &value) in (first as u16..).zip(values) {
        live[count] = Input { row, value };
        count += usize::from(value != 0);
    }
    inputs.try_extend_from_slice(&live[..count]).expect("there is room for every feature");
}
