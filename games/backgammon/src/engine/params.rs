//! The tunable numbers of the search and of the cube's model.

use super::cube::Efficiency;
use super::eval::Verdict;
use crate::board::Board;

/// The least efficiency that the terms of the formula can add up to.
const LEAST_EFFICIENCY: f32 = 0.3;

trilude_core::params! {
    /// Margins of equity and efficiencies are in thousandths.
    pub struct Params {
        /// The most plays that are searched to depth 2, and how far behind the best they may be.
        depth_2_plays = 12, 2, 24;
        depth_2_margin = 180, 20, 400;
        depth_3_plays = 5, 2, 12;
        depth_3_margin = 60, 10, 200;
        /// The same for every later depth, in races too.
        deeper_plays = 3, 2, 8;
        deeper_margin = 30, 5, 100;
        /// The race net is cheap, and can misjudge stacked boards by more than those margins.
        race_depth_2_plays = 20, 2, 40;
        race_depth_2_margin = 400, 20, 800;
        race_depth_3_plays = 10, 2, 20;
        race_depth_3_margin = 200, 10, 400;
        /// A cube decision that is this plain at depth 2 is searched no further.
        plain_cube_margin = 180, 20, 400;
        /// The cube's efficiency with contact, where no net gives it: a base,
        contact_efficiency = 680, 500, 850;
        /// more for every hundred pips that the holder's opponent has to go,
        efficiency_per_pips = 190, 0, 300;
        /// and less if all the holder's wins are gammons.
        efficiency_per_gammons = 745, 0, 1000;
        /// What the usual efficiency gains, in any position, if doubling risks nothing at the score.
        efficiency_per_cheapness = 150, 0, 300;
        /// The efficiency in the shortest races, and in the longest.
        least_race_efficiency = 600, 450, 650;
        most_race_efficiency = 700, 650, 850;
        /// The share of its worth in wins without a gammon that the cube has at least.
        efficiency_floor = 550, 0, 1000;
    }
}

/// Which plays go on to a depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveFilter {
    pub most: usize,
    /// How far behind the best they may be.
    pub margin: f32,
}

impl Params {
    /// For a depth of 2 or more.
    pub fn move_filter(&self, board: Board, depth: u32) -> MoveFilter {
        let (most, margin) = match (depth, board.has_contact()) {
            (2, true) => (self.depth_2_plays, self.depth_2_margin),
            (3, true) => (self.depth_3_plays, self.depth_3_margin),
            (2, false) => (self.race_depth_2_plays, self.race_depth_2_margin),
            (3, false) => (self.race_depth_3_plays, self.race_depth_3_margin),
            _ => (self.deeper_plays, self.deeper_margin),
        };
        MoveFilter { most: most as usize, margin: thousandths(margin) }
    }

    /// The contact net's efficiency, or else a formula's. The plays of a race differ by less than
    /// the noise in a net's efficiency would add.
    #[inline]
    pub fn cube_efficiency(&self, board: Board, verdict: Verdict) -> Efficiency {
        let formula = || self.efficiency_formula(board, verdict);
        let efficiency =
            verdict.cube.filter(|_| board.has_contact()).map_or_else(formula, Efficiency::learned);
        let [cheapness, floor] =
            [self.efficiency_per_cheapness, self.efficiency_floor].map(thousandths);
        Efficiency { cheapness, floor, ..efficiency }
    }

    /// Short games and those with many gammons swing most, and waste most of the cube.
    fn efficiency_formula(&self, board: Board, Verdict { chances, .. }: Verdict) -> Efficiency {
        if !board.has_contact() {
            let [least, most] =
                [self.least_race_efficiency, self.most_race_efficiency].map(thousandths);
            let by_length = 0.55 + 0.00125 * board.mover().pips() as f32;
            return Efficiency::fixed(by_length.clamp(least, most));
        }
        let sides = [(chances, board.opponent()), (chances.flip(), board.mover())];
        let base = sides.map(|(chances, other)| {
            let gammons = chances.win_gammon / chances.win.max(f32::EPSILON);
            let sum = thousandths(self.contact_efficiency)
                + thousandths(self.efficiency_per_pips) * other.pips() as f32 / 100.0
                - thousandths(self.efficiency_per_gammons) * gammons;
            sum.clamp(LEAST_EFFICIENCY, 1.0)
        });
        Efficiency { base, ..Efficiency::default() }
    }
}

#[inline]
pub fn thousandths(count: i32) -> f32 {
    count as f32 / 1000.0
}
