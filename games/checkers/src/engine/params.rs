//! The numbers that shape the search, which `trilude tune checkers` adjusts.

trilude_core::params! {
    /// Margins are in hundredths of a man, and depths in plies.
    pub struct Params {
        /// Half the width of the first window round the last depth's score.
        window = 5, 2, 24;
        /// Up to this depth, an evaluation far enough above beta is trusted.
        futility_depth = 7, 0, 10;
        /// How far that is at depth 0.
        futility_base = 5, 0, 40;
        /// How much further for each ply.
        futility_slope = 13, 2, 34;
        /// From this depth, a shallow search that beats beta by a margin is trusted.
        shallow_depth = 5, 2, 12;
        /// The shallow search's part of the depth, in hundredths.
        shallow_part = 43, 10, 70;
        /// Its margin at depth 0.
        shallow_base = 12, 0, 40;
        /// Its margin for each ply.
        shallow_slope = 4, 0, 15;
        /// Late moves are reduced by this many hundredths of ln(depth) × ln(place in the order).
        reduction_scale = 85, 0, 140;
        /// Hundredths of a ply that are added to that.
        reduction_base = 69, -50, 150;
        /// Hundredths of a ply that the best possible history takes off.
        reduction_history = 222, 0, 500;
        /// Hundredths of a ply that are added for every 10 by which the evaluation lies below alpha.
        reduction_deficit = 34, 0, 60;
        /// Up to this depth, only the first few quiet moves are tried.
        late_depth = 2, 0, 8;
        /// How many that is, in tenths, at depth 0.
        late_base = 19, 10, 50;
        /// How many tenths more for each ply.
        late_slope = 23, 2, 40;
        /// From this depth, a node that the table has no move for loses a ply.
        unknown_depth = 6, 2, 12;
        /// What a cut-off adds to a move's history for each ply of depth.
        history_bonus = 170, 20, 400;
        /// From this depth, the table's move is extended if no other comes near it.
        singular_depth = 9, 4, 20;
        /// How near that is.
        singular_margin = 30, 2, 50;
    }
}

impl Params {
    /// These parameters with nothing pruned or reduced.
    pub(super) fn exhaustive(self) -> Self {
        Self {
            futility_depth: 0,
            shallow_depth: i32::MAX,
            reduction_scale: 0,
            reduction_base: 0,
            reduction_history: 0,
            reduction_deficit: 0,
            late_depth: 0,
            unknown_depth: i32::MAX,
            ..self
        }
    }
}
