//! Points of the board, which are also the moves, and the four directions between them.

use std::fmt;
use std::str::FromStr;

use super::Rules;
use trilude_core::Error;

/// The distance between rows in the grid that holds every board.
pub const STRIDE: usize = 32;
/// The grid has this many cells of wall on each side of the largest board.
pub const MARGIN: usize = 5;
/// The length of an array that is indexed by [`Move::index`].
pub const CELLS: usize = STRIDE * STRIDE;

/// Moves that are no points take the first cells of the wall: these words, then numbers of fifths.
const WORDS: [&str; 4] = ["pass", "swap", "stay", "two"];
const FIFTHS: u16 = WORDS.len() as u16;

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// x grows.
    Row,
    /// y grows.
    Column,
    /// x and y grow.
    Diagonal,
    /// x grows and y shrinks.
    Antidiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::Antidiagonal];

    #[inline]
    const fn stride(self) -> i32 {
        const ROW: i32 = STRIDE as i32;
        [1, ROW, 1 + ROW, 1 - ROW][self as usize]
    }
}

/// A point to put a stone on, or a pass. It is written `h8`: the letter is x, the number y + 1.
///
/// Under an opening rule it may also be a word: `swap`, `stay`, `two`, or `fifths1` and so on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    /// Giving up the turn, which renju allows.
    pub const PASS: Self = Self(0);

    /// Changing colours with the opponent, where an opening rule allows it.
    #[doc(hidden)]
    pub const SWAP: Self = Self(1);
    /// Keeping one's colour.
    #[doc(hidden)]
    pub const STAY: Self = Self(2);
    /// Swap2's choice to add two stones.
    #[doc(hidden)]
    pub const TWO: Self = Self(3);
    /// The most fifths that may be named: the smallest board has no more that are not symmetric.
    #[doc(hidden)]
    pub const MAX_FIFTHS: u8 = 20;

    /// Naming how many fifths are to be offered, at most [`Move::MAX_FIFTHS`].
    #[doc(hidden)]
    pub const fn fifths(count: u8) -> Self {
        assert!(count <= Self::MAX_FIFTHS);
        Self(FIFTHS + count as u16)
    }

    /// The number of fifths, if that is what this names.
    #[doc(hidden)]
    pub fn fifths_named(self) -> Option<u8> {
        self.0.checked_sub(FIFTHS).filter(|_| !self.is_point()).map(|count| count as u8)
    }

    /// Whether it is neither a pass nor a word.
    #[inline]
    #[doc(hidden)]
    pub const fn is_point(self) -> bool {
        self.0 as usize >= MARGIN * STRIDE
    }

    /// The point in column `x` and row `y`, counted from 0, if the largest board has it.
    pub fn new(x: usize, y: usize) -> Option<Self> {
        (x.max(y) < Rules::MAX_SIZE.into()).then(|| Self::at(x as u8, y as u8))
    }

    /// As [`Move::new`], for coordinates that are known to fit.
    #[inline]
    #[doc(hidden)]
    pub const fn at(x: u8, y: u8) -> Self {
        Self::from_index((y as usize + MARGIN) * STRIDE + x as usize + MARGIN)
    }

    /// The column, from 0. That of a pass is off every board.
    #[inline]
    pub const fn x(self) -> u8 {
        (self.index() % STRIDE).wrapping_sub(MARGIN) as u8
    }

    /// The row, from 0. That of a pass is off every board.
    #[inline]
    pub const fn y(self) -> u8 {
        (self.index() / STRIDE).wrapping_sub(MARGIN) as u8
    }

    #[inline]
    pub const fn is_pass(self) -> bool {
        self.0 == Self::PASS.0
    }

    /// The cell of the grid: below [`CELLS`], and 0 for a pass.
    #[inline]
    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as usize % CELLS
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// The cell `steps` further along a line. Up to [`MARGIN`] steps either way from a point of
    /// the board stay in the grid, though they may end in its wall.
    #[inline]
    #[doc(hidden)]
    pub const fn step(self, direction: Direction, steps: i32) -> Self {
        Self((self.0 as i32 + direction.stride() * steps) as u16)
    }

    /// The number of king's moves between two points.
    #[inline]
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(word) = WORDS.get(self.index()) {
            return f.pad(word);
        }
        if let Some(count) = self.fifths_named() {
            return f.pad(&format!("fifths{count}"));
        }
        let column = char::from(b'a'.wrapping_add(self.x()));
        f.pad(&format!("{column}{}", self.y().wrapping_add(1)))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.trim().to_ascii_lowercase();
        let malformed = || Error::mv(text, "a move is a letter and a number, such as h8");
        if let Some(index) = WORDS.iter().position(|&known| known == word) {
            return Ok(Self::from_index(index));
        }
        if let Some(count) = word.strip_prefix("fifths") {
            let count = count.trim().parse().ok().filter(|n| (1..=Self::MAX_FIFTHS).contains(n));
            let range = || format!("the number of fifths is from 1 to {}", Self::MAX_FIFTHS);
            return count.map(Self::fifths).ok_or_else(|| Error::mv(text, range()));
        }
        match word.as_bytes() {
            [letter @ b'a'..=b'z', b'0'..=b'9', ..] => {
                let row: usize = word[1..].parse().map_err(|_| malformed())?;
                Self::new((letter - b'a').into(), row.wrapping_sub(1))
                    .ok_or_else(|| Error::mv(text, "it is off the board"))
            }
            _ => Err(malformed()),
        }
    }
}
