//! Numbers the ways in which a few men can stand.

use std::cmp::Reverse;

use crate::board::{BAR, Board, Men};

const PLACES: usize = BAR as usize + 1;

/// The places of up to three men, highest first. A man that a side does not have is off.
pub type Places = [u8; 3];

/// Every side of so many men, in the order of its pips and then of its places.
pub struct Sides {
    pub all: Vec<Places>,
    numbers: Vec<u16>,
}

pub fn pips(places: Places) -> usize {
    places.into_iter().map(usize::from).sum()
}

fn key(places: Places) -> usize {
    places.into_iter().fold(0, |key, place| key * PLACES + usize::from(place))
}

fn counts(places: Places) -> [u8; PLACES] {
    let mut counts = [0; PLACES];
    places.into_iter().for_each(|place| counts[usize::from(place)] += 1);
    counts
}

/// `None` if the sides share a point, or if neither has a man left.
pub fn board(roller: Places, other: Places) -> Option<Board> {
    Board::new(&counts(roller), &counts(other)).ok()
}

impl Sides {
    pub fn new(men: u8) -> Self {
        let below = |man: u8, highest: u8| 0..=if man < men { highest } else { 0 };
        let pairs = below(0, BAR).flat_map(|a| below(1, a).map(move |b| (a, b)));
        let mut all: Vec<_> =
            pairs.flat_map(|(a, b)| below(2, b).map(move |c| [a, b, c])).collect();
        all.sort_by_key(|&places| pips(places));
        let mut numbers = vec![0; PLACES.pow(3)];
        (0..).zip(&all).for_each(|(number, &places)| numbers[key(places)] = number);
        Self { all, numbers }
    }

    /// The number of a side, whose places may come in any order.
    pub fn number(&self, mut places: Places) -> usize {
        places.sort_unstable_by_key(|&place| Reverse(place));
        self.numbers[key(places)].into()
    }

    /// The number of a side that has no more men in play than these sides have.
    pub fn number_of(&self, men: Men) -> usize {
        let (mut places, mut count, mut occupied) = ([0; 3], 0, men.occupied());
        while let Some(place) = occupied.checked_ilog2() {
            let stack = usize::from(men.at(place as u8));
            places[count..count + stack].fill(place as u8);
            (count, occupied) = (count + stack, occupied ^ 1 << place);
        }
        self.numbers[key(places)].into()
    }
}
