//! One side's pieces, and their number among those like them.

use std::fmt;
use std::ops::RangeInclusive;

use trilude_tables::rank::{binomial, next_avoiding, rank_avoiding, unrank_avoiding};

use super::geometry::{CROWNING_ROW, members, only};

/// The most pieces in an army.
pub const MAX_ARMY: u8 = 7;
/// The row from which a man crowns.
pub const LAST_ROW: u8 = 6;
const MAN_SQUARES: usize = 28;
const ADVANCES: usize = (MAX_ARMY * LAST_ROW) as usize + 1;

/// `WAYS[men][limit][advance]`: how many placements of so many men on the squares below `limit`
/// have rows that add up to `advance`.
static WAYS: [[[u32; ADVANCES]; MAN_SQUARES + 1]; MAX_ARMY as usize + 1] = {
    let mut ways = [[[0; ADVANCES]; MAN_SQUARES + 1]; MAX_ARMY as usize + 1];
    ways[0][0][0] = 1;
    let mut square = 0;
    while square < MAN_SQUARES {
        let mut entry = 0;
        while entry < ways.len() * ADVANCES {
            let (men, advance) = (entry / ADVANCES, entry % ADVANCES);
            ways[men][square + 1][advance] = ways[men][square][advance];
            if men > 0 && advance >= square / 4 {
                ways[men][square + 1][advance] += ways[men - 1][square][advance - square / 4];
            }
            entry += 1;
        }
        square += 1;
    }
    ways
};

/// Where one side's pieces stand, seen from its own end of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Army {
    pub men: u32,
    pub kings: u32,
}

impl Army {
    #[inline]
    pub fn pieces(self) -> u32 {
        self.men | self.kings
    }

    /// The same pieces seen from the other end of the board.
    #[inline]
    pub fn turned(self) -> Self {
        Self { men: self.men.reverse_bits(), kings: self.kings.reverse_bits() }
    }

    #[inline]
    pub fn without(self, squares: u32) -> Self {
        Self { men: self.men & !squares, kings: self.kings & !squares }
    }

    /// The army after the piece on `from` has gone to `to`, and crowned if it may.
    #[inline]
    pub fn moved(self, from: usize, to: usize) -> Self {
        let (rest, to) = (self.without(only(from)), only(to));
        let crowned = if self.kings & only(from) != 0 { to } else { to & CROWNING_ROW };
        Self { men: rest.men | (to ^ crowned), kings: rest.kings | crowned }
    }

    /// The army's group and its number there.
    ///
    /// Numbers rise with the men's mask, then the kings'. Taking the piece on a given square away
    /// from several armies therefore keeps their order, which captures by the word rely on.
    #[inline]
    pub fn rank(self) -> (Group, usize) {
        let (mut men, mut advance, mut rank) = (0, 0, 0);
        for square in members(self.men) {
            men += 1;
            advance += square / 4;
            rank += WAYS[men][square][advance] as usize;
        }
        let force = Force { men: men as u8, kings: self.kings.count_ones() as u8 };
        let rank = rank * force.king_placements() + rank_avoiding(self.kings, self.men) as usize;
        (Group { force, advance: advance as u8 }, rank)
    }
}

/// How many men and kings a side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Force {
    pub men: u8,
    pub kings: u8,
}

impl Force {
    /// Every force of so many pieces, those with fewer men first.
    pub fn all(pieces: u8) -> impl Iterator<Item = Self> + Clone {
        (0..=pieces).map(move |men| Self { men, kings: pieces - men })
    }

    #[inline]
    pub fn pieces(self) -> u8 {
        self.men + self.kings
    }

    /// What the rows of the men can add up to. A row holds four.
    #[inline]
    pub fn advances(self) -> RangeInclusive<u8> {
        let overflow = self.men.saturating_sub(4);
        overflow..=self.men * LAST_ROW - overflow
    }

    /// The force's groups, the most advanced first.
    pub fn groups(self) -> impl Iterator<Item = Group> {
        self.advances().rev().map(move |advance| Group { force: self, advance })
    }

    /// The group with this advance, if there can be one.
    pub fn group(self, advance: i32) -> Option<Group> {
        let advance = u8::try_from(advance).ok().filter(|sum| self.advances().contains(sum))?;
        Some(Group { force: self, advance })
    }

    #[inline]
    fn king_placements(self) -> usize {
        binomial(32 - u32::from(self.men), self.kings.into()) as usize
    }
}

impl fmt::Display for Force {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}m{}k", self.men, self.kings)
    }
}

/// The armies of one force whose men's rows have one sum. Only a conversion leaves a group, and
/// none returns to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Group {
    pub force: Force,
    pub advance: u8,
}

impl Group {
    #[inline]
    pub fn size(self) -> usize {
        self.men_placements() * self.force.king_placements()
    }

    #[inline]
    fn men_placements(self) -> usize {
        WAYS[usize::from(self.force.men)][MAN_SQUARES][usize::from(self.advance)] as usize
    }

    /// The group's armies in order, from number `first` on.
    pub fn armies(self, first: usize) -> impl Iterator<Item = Army> {
        let placements = self.force.king_placements();
        (first / placements..self.men_placements()).flat_map(move |rank| {
            let men = self.men(rank as u32);
            let skipped = first.saturating_sub(rank * placements) as u32;
            let kings = unrank_avoiding(skipped, self.force.kings.into(), men);
            std::iter::successors(Some(kings), move |&kings| next_avoiding(kings, men))
                .map(move |kings| Army { men, kings })
        })
    }

    fn men(self, mut rank: u32) -> u32 {
        let (mut left, mut advance) = (usize::from(self.force.men), usize::from(self.advance));
        let mut men = 0;
        for square in (0..MAN_SQUARES).rev() {
            if let Some(rest) = rank.checked_sub(WAYS[left][square][advance]) {
                men |= only(square);
                (rank, left, advance) = (rest, left - 1, advance - square / 4);
            }
        }
        men
    }

    /// The group after a man has gone `rows` rows forward without crowning.
    pub fn advanced(self, rows: u8) -> Option<Self> {
        self.force.group(i32::from(self.advance + rows))
    }

    /// The group after a man has gone `rows` rows forward and crowned.
    pub fn crowned(self, rows: u8) -> Option<Self> {
        let force = Force { men: self.force.men.checked_sub(1)?, kings: self.force.kings + 1 };
        let start = (LAST_ROW + 1).checked_sub(rows)?;
        force.group(i32::from(self.advance) - i32::from(start))
    }

    /// The groups that may be left when `count` pieces, but not all, have been captured.
    pub fn reduced(self, count: u8) -> impl Iterator<Item = Self> {
        let Force { men, kings } = self.force;
        let losses = Force::all(count)
            .filter(move |lost| lost.men <= men && lost.kings <= kings && count < men + kings);
        losses.flat_map(move |lost| {
            let force = Force { men: men - lost.men, kings: kings - lost.kings };
            // A man on its back row cannot be jumped.
            (lost.men..=lost.men * LAST_ROW)
                .filter_map(move |rows| force.group(i32::from(self.advance) - i32::from(rows)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_number_every_army_once_and_in_order() {
        for force in (1..=3).flat_map(Force::all).chain([Force { men: 5, kings: 0 }]) {
            let mut total = 0;
            for group in force.groups() {
                let armies: Vec<Army> = group.armies(0).collect();
                assert_eq!(armies.len(), group.size());
                assert!(armies.is_sorted_by(|a, b| (a.men, a.kings) < (b.men, b.kings)));
                for (rank, &army) in armies.iter().enumerate() {
                    assert_eq!(army.rank(), (group, rank));
                    assert_eq!(group.armies(rank).next(), Some(army));
                }
                total += armies.len();
            }
            assert_eq!(total, binomial(28, force.men.into()) as usize * force.king_placements());
        }
    }
}
