//! One side of a race, taken by itself.

use crate::board::{BAR, Board, BoardError, HOME, MEN, Men};
use trilude_core::Error;

const NO_MEN: [u8; BAR as usize + 1] = [0; BAR as usize + 1];

/// The men on the ace point, the two point and so on. `None` for more than 15 men or 24 points,
/// or for no men at all.
pub fn from_points(points: &[u8]) -> Option<Men> {
    let mut counts = NO_MEN;
    counts[1..BAR.into()].get_mut(..points.len())?.copy_from_slice(points);
    Board::new(&counts, &NO_MEN).ok().map(Board::mover)
}

/// A board on which `men`, not yet all off, move and meet no opponent.
pub fn alone(men: Men) -> Board {
    Board::new(&men.counts(), &NO_MEN).expect("one side with men left makes a board")
}

/// The board on which `roller` is to throw against `other`.
pub fn against(roller: Men, other: Men) -> Result<Board, BoardError> {
    Board::new(&roller.counts(), &other.counts())
}

/// How many men are still to bear off.
#[inline]
pub fn left(men: Men) -> u8 {
    MEN - men.off()
}

/// Whether `text` is meant as a side rather than as a whole position.
pub fn resembles(text: &str) -> bool {
    text.starts_with('[') || text.bytes().take_while(|&c| c != b',').all(|c| c.is_ascii_digit())
}

/// Reads `412052`, `[412052]` or `0,0,0,0,3,12`: men from the ace point to the six point. More
/// points may follow, with commas.
pub fn read(text: &str) -> Result<Men, Error> {
    let refuse = |reason| Error::position(text, reason);
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let points: Option<Vec<u8>> = if inner.contains(',') {
        inner.split(',').map(|count| count.trim().parse::<u8>().ok()).collect()
    } else {
        let digits = inner.chars().map(|digit| digit.to_digit(10).map(|count| count as u8));
        digits.collect::<Option<Vec<_>>>().filter(|points| points.len() == usize::from(HOME))
    };
    let points = points.filter(|points| (HOME.into()..BAR.into()).contains(&points.len()));
    let points = points.ok_or_else(|| {
        refuse("a side is six digits such as 412052, or 6 to 24 counts such as 0,0,0,0,3,12")
    })?;
    from_points(&points).ok_or_else(|| refuse("a side has from 1 to 15 men"))
}

/// Writes `[412052]`, with commas where digits will not do.
pub fn write(men: Men) -> String {
    let counts: Vec<_> = (1..=men.rearmost().max(HOME)).map(|p| men.at(p).to_string()).collect();
    let digits = counts.concat();
    format!("[{}]", if digits.len() == usize::from(HOME) { digits } else { counts.join(",") })
}
