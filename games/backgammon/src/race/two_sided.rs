//! Solves bear-offs for both sides at once: exact money equities with and without the cube.
//!
//! Sides are ordered by men and then by pips. Those of one such layer cannot move to each other,
//! so one side's plays are weighed against a strip of eight opponents in one vector operation.

use std::collections::TryReserveError;
use std::ops::Range;

use super::index::{Goal, Numbered, arrangements};
use crate::board::{Dice, HOME, Men};

/// The most men a side that a two-sided table holds. No gammon is possible with so few.
pub const MOST_MEN: u8 = 11;
/// An equity of one cube.
pub const UNIT: i16 = i16::MAX;

const STRIP: usize = 8;
const THROWS: i32 = 36;

/// The roller's equities, its own cube action included: cubeless, owning the cube, with it in the
/// centre, and with the opponent owning it.
pub type Cell = [i16; 4];
type Strip = [i16; 4 * STRIP];

/// How many sides have up to `men` men, all at home.
pub const fn sides(men: u8) -> usize {
    arrangements(HOME, men)
}

/// The order of the sides. That for fewer men is the start of that for more.
pub struct Order {
    /// By one-sided number.
    places: Vec<u16>,
    /// Every side but the first, which has no men.
    sides: Vec<Numbered<'static>>,
    layers: Vec<Range<usize>>,
}

impl Order {
    pub fn new(men: u8) -> Self {
        let mut sides: Vec<_> = Goal::AllOff.positions(HOME).filter(|s| s.left() <= men).collect();
        let layer = |side: &Numbered| (side.left(), side.men().pips());
        sides.sort_by_cached_key(layer);
        let mut places = vec![0; Goal::AllOff.count(HOME)];
        (1..).zip(&sides).for_each(|(place, side)| places[side.index] = place);
        let mut end = 1;
        let next_range = |layer: &[Numbered]| {
            end += layer.len();
            end - layer.len()..end
        };
        let layers = sides.chunk_by(|a, b| layer(a) == layer(b)).map(next_range).collect();
        Self { places, sides, layers }
    }

    /// The place of a side that the order covers.
    #[inline]
    pub fn place(&self, men: Men) -> usize {
        self.places[Goal::AllOff.index(men)].into()
    }

    /// The side at a place other than 0.
    pub fn side(&self, place: usize) -> Option<Men> {
        Some(self.sides.get(place.checked_sub(1)?)?.men())
    }

    /// For each side and throw, the places of the sides that it can lead to.
    fn plays(&self) -> Vec<[Vec<u16>; 21]> {
        let place = |&index: &u32| self.places[index as usize];
        let mut moves: Vec<[Vec<u16>; 6]> = vec![std::array::from_fn(|_| vec![0])];
        let by_die = |side: &Numbered| side.successors().map(|s| s.iter().map(place).collect());
        moves.extend(self.sides.iter().map(by_die));
        let distinct = |mut places: Vec<u16>| {
            places.sort_unstable();
            places.dedup();
            places
        };
        let play = |side: usize, dice: &[u8]| {
            dice.iter().fold(vec![side as u16], |places, &die| {
                let next = |&from: &u16| &moves[usize::from(from)][usize::from(die) - 1];
                distinct(places.iter().flat_map(next).copied().collect())
            })
        };
        let throw = |side, dice: Dice| match (dice.high(), dice.low()) {
            (high, _) if dice.is_double() => play(side, &[high; 4]),
            (high, low) => distinct([play(side, &[high, low]), play(side, &[low, high])].concat()),
        };
        (0..moves.len()).map(|side| Dice::ALL.map(|dice| throw(side, dice))).collect()
    }
}

/// The cells of every pair of sides, by their places in an [`Order`].
pub struct Grid {
    sides: usize,
    /// By strip of rollers, then by opponent.
    strips: Vec<Strip>,
}

impl Grid {
    /// A grid in which only the finished games are filled in.
    pub fn new(men: u8) -> Result<Self, TryReserveError> {
        let mut grid = Self { sides: sides(men), strips: Vec::new() };
        let strips = grid.sides.div_ceil(STRIP) * grid.sides;
        grid.strips.try_reserve_exact(strips)?;
        grid.strips.resize(strips, [-UNIT; 4 * STRIP]);
        Ok(grid)
    }

    #[inline]
    pub fn get(&self, roller: usize, other: usize) -> Cell {
        self.strips[roller / STRIP * self.sides + other].as_chunks().0[roller % STRIP]
    }

    #[inline]
    pub fn set(&mut self, roller: usize, other: usize, cell: Cell) {
        self.strips[roller / STRIP * self.sides + other].as_chunks_mut().0[roller % STRIP] = cell;
    }

    /// Solves every pair of `rollers` and `others`, whose successors must all be known.
    fn solve(&mut self, rollers: Range<usize>, others: Range<usize>, plays: &[[Vec<u16>; 21]]) {
        for strip in others.start / STRIP..others.end.div_ceil(STRIP) {
            for roller in rollers.clone() {
                let replies = &self.strips[strip * self.sides..][..self.sides];
                let sums = best_replies(replies, &plays[roller]);
                for (other, &sum) in (strip * STRIP..).zip(sums.as_chunks().0) {
                    if others.contains(&other) {
                        self.set(roller, other, with_cube_action(before_the_throw(sum)));
                    }
                }
            }
        }
    }
}

/// For each opponent and cube, its equity after the best play, added up over the throws.
#[inline]
fn best_replies(replies: &[Strip], plays: &[Vec<u16>; 21]) -> [i32; 4 * STRIP] {
    // Two passes, so that the compiler gives each the full width of its vectors.
    let mut lowest = [[UNIT; 4 * STRIP]; 21];
    for (lowest, plays) in lowest.iter_mut().zip(plays) {
        *lowest = plays.iter().fold([UNIT; 4 * STRIP], |lowest, &after| {
            let reply = &replies[usize::from(after)];
            std::array::from_fn(|lane| lowest[lane].min(reply[lane]))
        });
    }
    let mut sums = [0; 4 * STRIP];
    for (dice, lowest) in Dice::ALL.iter().zip(&lowest) {
        for (sum, &lowest) in sums.iter_mut().zip(lowest) {
            *sum += i32::from(lowest) * i32::from(dice.ways());
        }
    }
    sums
}

/// The roller's equities if it does not double, from the opponent's, added up over the throws.
#[inline]
fn before_the_throw([cubeless, owned, centred, opposed]: [i32; 4]) -> Cell {
    // Raised above zero, so that the division rounds to the nearest.
    let raised = |sum: i32| (THROWS * i32::from(UNIT) + THROWS / 2 - sum) as u32 / THROWS as u32;
    [cubeless, opposed, centred, owned].map(|sum| (raised(sum) as i32 - i32::from(UNIT)) as i16)
}

#[inline]
fn with_cube_action([cubeless, owned, centred, opposed]: Cell) -> Cell {
    let doubled = opposed.saturating_mul(2);
    [cubeless, owned.max(doubled), centred.max(doubled), opposed]
}

/// Fills grids, one number of men at a time.
pub struct Solver {
    pub order: Order,
    plays: Vec<[Vec<u16>; 21]>,
}

impl Solver {
    pub fn new(men: u8) -> Self {
        let order = Order::new(men);
        Self { plays: order.plays(), order }
    }

    /// Solves the pairs whose later side has its place in `places`, given all earlier ones.
    /// `progress` is told of the pairs as they are done.
    pub fn solve(&self, grid: &mut Grid, places: Range<usize>, mut progress: impl FnMut(usize)) {
        for layer in self.order.layers.iter().filter(|layer| places.contains(&layer.start)) {
            grid.solve(layer.clone(), 1..layer.start, &self.plays);
            for rollers in self.order.layers.iter().take_while(|rollers| rollers.end <= layer.end) {
                grid.solve(rollers.clone(), layer.clone(), &self.plays);
            }
            progress(layer.end.pow(2) - layer.start.pow(2));
        }
    }
}
