//! The sheets that share a file, and the order in which they can be built.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::{Force, MAX_PIECES, Place, Sheet};
use crate::board::Board;

/// From this many pieces on, each advance of the first force has a file of its own.
const SPLIT_FROM: u8 = 7;

/// One force against another, with either to move: the unit of building and of storage.
///
/// The first force has more pieces, or as many and at least as many men. Its name is `2m1k-0m2k`
/// for two men and a king against two kings, and ends in `-a5` if it holds only the positions in
/// which the rows of the first force's men add up to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub first: Force,
    pub second: Force,
    pub advance: Option<u8>,
}

impl Slice {
    /// Every slice of up to `pieces` pieces and `side` a side, each after those that it needs.
    pub fn all(pieces: u8, side: u8) -> Vec<Self> {
        let mut slices = BTreeSet::new();
        let pieces = pieces.min(MAX_PIECES);
        for first in (1..pieces.min(side.saturating_add(1))).flat_map(Force::all) {
            let fewer = 1..=first.pieces().min(pieces - first.pieces());
            for second in fewer.flat_map(Force::all) {
                for waiter in second.groups() {
                    slices.extend(first.groups().map(|mover| Self::of(Sheet { mover, waiter })));
                }
            }
        }
        slices.into_iter().collect()
    }

    /// The slice that holds a board, unless it has too many pieces or a side has none.
    pub fn holding(board: &Board) -> Option<Self> {
        Place::of(board).map(|place| Self::of(place.sheet))
    }

    #[inline]
    pub fn of(sheet: Sheet) -> Self {
        let Sheet { mover, waiter } = if Self::side(sheet) == 0 { sheet } else { sheet.mirror() };
        let split = mover.force.pieces() + waiter.force.pieces() >= SPLIT_FROM;
        Self { first: mover.force, second: waiter.force, advance: split.then_some(mover.advance) }
    }

    /// 0 if the first force of its slice is to move in `sheet`, and 1 if the second is. Between
    /// equal forces the less advanced is the first.
    #[inline]
    pub fn side(sheet: Sheet) -> usize {
        let [mover, waiter] = [sheet.mover, sheet.waiter]
            .map(|group| (group.force.pieces(), group.force.men, Reverse(group.advance)));
        usize::from(mover < waiter)
    }

    #[inline]
    pub fn pieces(self) -> u8 {
        self.first.pieces() + self.second.pieces()
    }

    /// The sheets in the order of the file. Each round needs only rounds before it.
    pub(crate) fn rounds(self) -> impl Iterator<Item = Vec<Sheet>> {
        let movers = self.first.groups();
        let movers =
            movers.filter(move |group| self.advance.is_none_or(|sum| sum == group.advance));
        movers
            .flat_map(move |mover| self.second.groups().map(move |waiter| Sheet { mover, waiter }))
            .filter(|&sheet| Self::side(sheet) == 0)
            .map(Sheet::round)
    }

    pub(crate) fn sheets(self) -> impl Iterator<Item = Sheet> {
        self.rounds().flatten()
    }

    /// The entries of its sheets, positions or not.
    pub fn entries(self) -> u64 {
        self.sheets().map(Sheet::entries).sum()
    }

    /// The positions, with Black to move, among these entries. Entries are numbered sheet by sheet
    /// and column by column, and must be given in rising order.
    pub fn boards(self, entries: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Board> {
        let (mut sheets, mut first) = (self.sheets().peekable(), 0);
        entries.into_iter().filter_map(move |entry| {
            while let Some(passed) = sheets.next_if(|sheet| entry >= first + sheet.entries()) {
                first += passed.entries();
            }
            let sheet = *sheets.peek()?;
            let (entry, rows) = (entry.checked_sub(first)?, sheet.mover.size() as u64);
            Place { sheet, row: (entry % rows) as usize, column: (entry / rows) as usize }.board()
        })
    }

    /// About how many positions it holds.
    pub fn positions(self) -> u64 {
        self.sheets().map(Sheet::positions).sum()
    }

    /// The other slices that one move may lead to.
    pub fn needs(self) -> BTreeSet<Self> {
        let reached = self.sheets().flat_map(Sheet::successors).map(Self::of);
        reached.filter(|&slice| slice != self).collect()
    }

    /// This slice and all that it needs, directly or not, each after those that it needs.
    pub fn with_needs(self) -> Vec<Self> {
        let (mut found, mut open) = (BTreeSet::from([self]), vec![self]);
        while let Some(slice) = open.pop() {
            open.extend(slice.needs().into_iter().filter(|&need| found.insert(need)));
        }
        found.into_iter().collect()
    }

    fn order(&self) -> impl Ord + use<> {
        let Self { first, second, advance } = *self;
        (self.pieces(), second.pieces(), first.men, Reverse(advance), second.men)
    }
}

/// A slice comes after all that it needs.
impl Ord for Slice {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for Slice {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = self.advance.map(|advance| format!("-a{advance}")).unwrap_or_default();
        f.pad(&format!("{}-{}{part}", self.first, self.second))
    }
}

impl FromStr for Slice {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let read = || {
            let force = |text: &str| {
                let (men, kings) = text.strip_suffix('k')?.split_once('m')?;
                let count = |text: &str| text.parse().ok().filter(|&count| count < MAX_PIECES);
                let force = Force { men: count(men)?, kings: count(kings)? };
                (1..MAX_PIECES).contains(&force.pieces()).then_some(force)
            };
            let mut parts = name.split('-');
            let (first, second) = (force(parts.next()?)?, force(parts.next()?)?);
            let mover = match parts.next() {
                Some(part) => first.group(part.strip_prefix('a')?.parse().ok()?),
                None => first.groups().next(),
            };
            let slice = Self::of(Sheet { mover: mover?, waiter: second.groups().next()? });
            (slice.pieces() <= MAX_PIECES && slice.to_string() == name).then_some(slice)
        };
        read().ok_or_else(|| "expected the name of a slice, such as 2m1k-0m2k".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slice_follows_its_needs_and_reads_its_own_name() {
        for slice in Slice::all(MAX_PIECES, MAX_PIECES) {
            assert!(slice.needs().iter().all(|need| *need < slice), "{slice}");
            assert!(slice.sheets().all(|sheet| Slice::of(sheet) == slice), "{slice}");
            assert_eq!(slice.to_string().parse(), Ok(slice));
        }
        for name in ["", "0m1k-0m2k", "1m0k-0m0k", "0m4k-0m3k", "0m1k-0m1k-a0", "7m7k-1m0k-a9"] {
            assert!(name.parse::<Slice>().is_err(), "{name}");
        }
    }
}
