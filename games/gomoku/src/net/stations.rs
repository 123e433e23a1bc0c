//! The points between which the net passes numbers. A *station* is an empty point, seen along a
//! line in which a stone of either player there would make an open two or better.

use std::hint::select_unpredictable;

use super::vocabulary::Vocabulary;
use crate::board::lines::{LINES, Line, Lines};
use crate::board::{Board, Direction, Pattern, PointSet};
use crate::moves::STRIDE;
use crate::{Move, Rules};
use trilude_core::Side;

/// The most stations on a line.
pub const LONGEST: usize = Rules::MAX_SIZE as usize;
/// The most on a board.
pub const MOST: usize = 4 * LONGEST * LONGEST;
/// Every point has a [`place`] below this.
pub const PLACES: usize = 512;
/// The kinds of gap between two stations: none, one or more stones of each colour, or else
/// [`BROKEN`].
pub const GAPS: usize = 10;
/// A gap with an empty point in it.
const BROKEN: usize = GAPS - 1;
/// The gap before a line's first station, which nothing crosses.
pub const EDGE: usize = GAPS;
/// Few lines have more stations than this.
const USUAL: usize = 8;

/// A number for a point, closer packed than its index so that a column fits the first cache.
#[inline]
pub fn place(point: Move) -> usize {
    (point.index() - point.index() / STRIDE * (STRIDE - LONGEST - 1)) % PLACES
}

/// The kind of a gap for `side`, given its kind for Black.
#[inline]
pub fn gap_for(side: Side, gap: usize) -> usize {
    if side == Side::First || gap >= BROKEN { gap } else { gap % 3 * 3 + gap / 3 }
}

#[derive(Clone, Copy)]
pub struct Station {
    pub point: Move,
    pub place: u16,
    /// Each side's word along the line.
    pub words: [u16; 2],
    /// What lies between it and the station before.
    pub gap: u8,
}

/// The part of the board that the stones bear on.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// Every point that has a word is among these.
    pub points: PointSet,
    /// By direction, a bit for each line with a stone.
    lines: [u64; 4],
}

impl Reach {
    pub fn of(board: &Board) -> Self {
        board.stones().into_iter().fold(Self::default(), Self::with)
    }

    #[inline]
    pub fn with(mut self, mv: Move) -> Self {
        if !mv.is_pass() {
            self.points = self.points | PointSet::star(mv);
            for direction in Direction::ALL {
                self.lines[direction as usize] |= 1 << Lines::locate(mv, direction).0;
            }
        }
        self
    }
}

/// The low bit of each cell of a line.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

#[derive(Clone, Copy)]
struct Listing {
    /// The line as it was when its stations were listed.
    cells: u64,
    count: usize,
    stations: [Station; LONGEST],
}

/// Lists the stations under one rule, and again only for a line that has changed.
pub struct Stations {
    /// Two for each line, by whether it has an odd number of stones, so that undoing a move finds
    /// the listings from before it.
    listings: Vec<Listing>,
    /// The first `count` are those of the lines with enough to hear from each other, end to end.
    all: Box<[Station]>,
    count: usize,
}

impl Default for Stations {
    fn default() -> Self {
        let nowhere = Station { point: Move::PASS, place: 0, words: [0; 2], gap: 0 };
        let wall = Listing { cells: u64::MAX, count: 0, stations: [nowhere; _] };
        Self { listings: vec![wall; 8 * LINES], all: vec![nowhere; MOST + USUAL].into(), count: 0 }
    }
}

impl Stations {
    #[inline(always)]
    pub fn follow(&mut self, board: &Board, reach: &Reach, vocabularies: &[Vocabulary; 2]) {
        let (mut live, mut count) = ([0; 4 * LINES], 0);
        for direction in Direction::ALL {
            let mut lines = reach.lines[direction as usize];
            while lines != 0 {
                let line = lines.trailing_zeros() as usize;
                lines &= lines - 1;
                let cells = board.lines().words()[direction as usize][line];
                // A stone has one bit set, and a cell of wall two.
                let nth = 2 * (direction as usize * LINES + line) + cells.count_ones() as usize % 2;
                let listing = &mut self.listings[nth];
                if listing.cells != cells {
                    listing.cells = cells;
                    listing.list(board, direction, line, vocabularies);
                }
                live[count % (4 * LINES)] = nth as u16;
                count += usize::from(listing.count > 1);
            }
        }
        let mut end = 0;
        for &nth in &live[..count] {
            let Listing { count, ref stations, .. } = self.listings[usize::from(nth)];
            self.all[end..][..USUAL].copy_from_slice(&stations[..USUAL]);
            if count > USUAL {
                self.all[end..][..count].copy_from_slice(&stations[..count]);
            }
            end += count;
        }
        self.count = end;
    }

    /// Line after line, each in order. One loop over them is a little quicker than one for each
    /// line, whose end the processor cannot foresee.
    #[inline(always)]
    pub fn all(&self) -> &[Station] {
        &self.all[..self.count]
    }
}

impl Listing {
    /// Whether a point is a station is hard to predict, so nothing branches on it.
    #[inline(always)]
    fn list(
        &mut self,
        board: &Board,
        direction: Direction,
        line: usize,
        vocabularies: &[Vocabulary; 2],
    ) {
        let (low, high) = (self.cells & LOW_BITS, self.cells >> 1 & LOW_BITS);
        let (black, white, empty) = (low & !high, high & !low, !(low | high) & LOW_BITS);
        let spread = |cells: u64, bits: u32| cells | cells << bits | cells >> bits;
        let mut near = spread(spread(black | white, 2), 6) & empty;
        let (tables, mut past_last, mut count) = (board.tables(), 0, 0);
        while near != 0 {
            let bit = near & near.wrapping_neg();
            near ^= bit;
            let cell = bit.trailing_zeros() as usize / 2;
            let shapes = tables.shapes(Line::at(self.cells, cell).window(0));
            let between = (bit - 1) & past_last;
            let stones = |stones: u64| (stones & between).count_ones().min(2) as u8;
            let gap = (3 * stones(black) + stones(white)).max(stones(empty).min(1) * BROKEN as u8);
            let point = Lines::point(direction, line, cell);
            let words = [0, 1].map(|side| vocabularies[side].word(shapes[side]) as u16);
            self.stations[count] = Station { point, place: place(point) as u16, words, gap };
            let pattern = |side: Side| tables.pattern_of_shape(shapes[side.index()], side) as u8;
            let is_station = pattern(Side::First).max(pattern(Side::Second)) >= Pattern::Two as u8;
            count += usize::from(is_station);
            past_last = select_unpredictable(is_station, (bit << 1).wrapping_neg(), past_last);
        }
        (self.count, self.stations[0].gap) = (count, EDGE as u8);
    }
}
