//! The numbers that shape the search, which `trilude tune checkers` adjusts.

trilude_core::params! {
    /// Margins are in hundredths of a man, and depths in plies.
    pub struct Params {
        /// Half the width of the first window round the last depth's score.
        window = 6, 2, 24;
        /// Up to this depth, an evaluation far enough above beta is trusted.
        futility_depth = 7, 0, 10;
        /// How far that is at depth 0.
        futility_base = 3, 0, 40;
        /// How much further for each ply.
        futility_slope = 13, 2, 34;
        /// From this depth, a shallow search that beats beta by a margin is trusted.
        shallow_depth = 6, 2, 12;
        /// The shallow search's part of the depth, in hundredths.
        shallow_part = 38, 10, 70;
        /// Its margin at depth 0.
        shallow_base = 10, 0, 40;
        /// Its margin for each ply.
        shallow_slope = 4, 0, 15;
        /// Late moves are reduced by this many hundredths of ln(depth) × ln(place in the order).
        reduction_scale = 76, 0, 140;
        /// Hundredths of a ply that are added to that.
        reduction_base = -10, -150, 150;
        /// Hundredths of a ply that the best possible history takes off.
        reduction_history = 251, 0, 500;
        /// Hundredths of a ply that are added for every 10 by which the evaluation lies below alpha.
        reduction_deficit = 26, 0, 60;
        /// Up to this depth, only the first few quiet moves are tried, and those that offer a piece.
        late_depth = 2, 0, 8;
        /// How many that is, in tenths, at depth 0.
        late_base = 30, 10, 60;
        /// How many tenths more for each ply.
        late_slope = 31, 2, 60;
        /// From this depth, a node that the table has no move for loses a ply.
        unknown_depth = 5, 2, 12;
        /// What a cut-off adds to a move's history for each ply of depth.
        history_bonus = 490, 20, 1000;
        /// From this depth, the table's move is extended if no other comes near it.
        singular_depth = 9, 4, 20;
        /// How near that is.
        singular_margin = 30, 2, 50;
        /// How much further above beta an evaluation must be if a capture is threatened.
        futility_threatened = 16, 0, 100;
        /// Up to this depth, an evaluation far enough below alpha is trusted.
        razor_depth = 3, 0, 8;
        /// How far that is for each ply.
        razor_slope = 22, 5, 80;
        /// Hundredths of a ply by which a move on the principal variation is reduced less,
        reduction_principal = 156, 0, 400;
        /// and one that threatens a capture.
        reduction_threat = 91, 0, 300;
        /// How many tenths of a move fewer are tried for every 20 that the evaluation lies below alpha.
        late_deficit = 18, 0, 40;
        /// What a move's history loses for each point that it scores below the evaluation,
        history_shortfall = 4, 0, 20;
        /// beyond this many.
        history_slack = 2, -20, 30;
    }
}

impl Params {
    /// These parameters with nothing pruned or reduced.
    pub(super) fn exhaustive(self) -> Self {
        Self {
            futility_depth: -1,
            razor_depth: -1,
            shallow_depth: i32::MAX,
            reduction_scale: 0,
            reduction_base: 0,
            reduction_history: 0,
            reduction_deficit: 0,
            late_depth: -1,
            unknown_depth: i32::MAX,
            ..self
        }
    }
}
