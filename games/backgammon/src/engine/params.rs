//! The tunable numbers of the search and of the cube's model.

use crate::board::Board;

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
        contact_efficiency = 680, 500, 850;
        /// The efficiency in the shortest races, and in the longest.
        least_race_efficiency = 600, 450, 650;
        most_race_efficiency = 700, 650, 850;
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

    /// How much of a perfectly live cube's worth the mover can expect. Short races swing most.
    #[inline]
    pub fn cube_efficiency(&self, board: Board) -> f32 {
        if board.has_contact() {
            return thousandths(self.contact_efficiency);
        }
        let [least, most] = [self.least_race_efficiency, self.most_race_efficiency];
        (0.55 + 0.00125 * board.mover().pips() as f32).clamp(thousandths(least), thousandths(most))
    }
}

#[inline]
pub fn thousandths(count: i32) -> f32 {
    count as f32 / 1000.0
}
