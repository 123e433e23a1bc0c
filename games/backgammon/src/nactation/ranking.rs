//! Hit/More/Six: the order of the plays within a family.

use std::cmp::{Ordering, Reverse};
use std::fmt;

use arrayvec::ArrayVec;

use super::facts::{Facts, OUTER};
use crate::board::{BAR, HOME};

const HOME_POINTS: u32 = (1 << (HOME + 1)) - 2;
/// The highest point that counts as owned.
const LAST_OWNED: u8 = 22;

/// What puts one play ahead of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    Hit,
    More,
    SixPoints,
    SixLandings,
    /// All the conventions tie, and the play that moves men from farther back goes first.
    Rearmost,
    /// The next play would win head to head, but the two are in a cycle.
    Cycle,
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hit => "Hit",
            Self::More => "More",
            Self::SixPoints => "Six (points)",
            Self::SixLandings => "Six (landings)",
            Self::Rearmost => "rearmost man",
            Self::Cycle => "cycle",
        })
    }
}

/// A play by each convention in turn. Greater is better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merit {
    home_points: u32,
    hit_count: u32,
    hits: u32,
    pub points: u32,
    /// The owned points, with the highest bit for the one nearest the six point.
    near_six: u64,
    /// The landings at home, on the far side and in the outer board, the one that counts first.
    landings: [ArrayVec<u8, 4>; 3],
    rearmost: Reverse<u128>,
}

/// Greater nearer the six point; at equal distance, greater for the lower point.
fn nearness(point: u8) -> u8 {
    2 * (BAR - point.abs_diff(HOME)) + u8::from(point < HOME)
}

impl Merit {
    pub fn of(facts: &Facts) -> Self {
        let made = facts.after.made();
        let owned = || (1..=LAST_OWNED).filter(|point| made >> point & 1 != 0);
        Self {
            home_points: (made & HOME_POINTS).count_ones(),
            hit_count: facts.hits.count_ones(),
            hits: facts.hits,
            points: owned().count() as u32,
            near_six: owned().map(|point| 1 << nearness(point)).sum(),
            landings: landings(facts),
            rearmost: Reverse(facts.after.bits()),
        }
    }

    /// Which of two plays of a family ranks higher, and why. This is no total order, because
    /// home points count only between plays that hit differently.
    fn against(&self, other: &Self) -> (Ordering, Convention) {
        let hit = |merit: &Self| (merit.home_points, merit.hit_count, merit.hits);
        let same_hits = self.hits == other.hits;
        let conventions = [
            (if same_hits { Ordering::Equal } else { hit(self).cmp(&hit(other)) }, Convention::Hit),
            (self.points.cmp(&other.points), Convention::More),
            (self.near_six.cmp(&other.near_six), Convention::SixPoints),
            (self.landings.cmp(&other.landings), Convention::SixLandings),
        ];
        let decisive = conventions.into_iter().find(|(order, _)| order.is_ne());
        decisive.unwrap_or((self.rearmost.cmp(&other.rearmost), Convention::Rearmost))
    }

    /// Why this play is ranked just above `next`.
    pub fn ahead_of(&self, next: &Self) -> Convention {
        match self.against(next) {
            (Ordering::Less, _) => Convention::Cycle,
            (_, convention) => convention,
        }
    }
}

/// Where men land or touch down as blots or spares.
fn landings(facts: &Facts) -> [ArrayVec<u8, 4>; 3] {
    let mut points: ArrayVec<u8, 4> = facts.portions.iter().map(|step| step.to()).collect();
    points.sort_unstable();
    let (mut home, mut far, mut outer) = (ArrayVec::new(), ArrayVec::new(), ArrayVec::new());
    for men in points.chunk_by(|a, b| a == b) {
        let point = men[0];
        let makes_it = point <= LAST_OWNED && facts.made() >> point & 1 != 0;
        let builders = if makes_it { 2 - facts.before.at(point) } else { 0 };
        for _ in usize::from(builders)..men.len() {
            match point {
                ..=HOME => home.push(nearness(point)),
                // The wrinkle: here farther is better, judged on the lowest landing first.
                _ if point <= OUTER => outer.push(point),
                _ => far.push(nearness(point)),
            }
        }
    }
    home.reverse();
    [home, far, outer]
}

/// Sorts the members of a family, best first, by how many of the others each beats. That is
/// the order of Hit/More/Six wherever it has one. Within a cycle, equal scores are settled by
/// counting home points first, as if the plays hit differently.
pub fn rank(members: &mut [usize], merits: &[Merit]) {
    let rivals = members.to_vec();
    members.sort_by_cached_key(|&member| {
        let beats = |&&rival: &&usize| merits[member].against(&merits[rival]).0.is_gt();
        Reverse((rivals.iter().filter(beats).count(), &merits[member]))
    });
}
