//! The numbers that shape the search, which `trilude tune checkers` adjusts.

trilude_core::params! {
    /// Margins are in hundredths of a man, and depths in plies.
    pub struct Params {
        /// Half the width of the first window round the last depth's score.
        window = 9, 2, 24;
        /// Up to this depth, an evaluation far enough above beta is trusted.
        futility_depth = 6, 0, 10;
        /// How far that is at depth 0.
        futility_base = 3, 0, 40;
        /// How much further for each ply.
        futility_slope = 6, 2, 34;
        /// From this depth, a shallow search that beats beta by a margin is trusted.
        shallow_depth = 8, 2, 12;
        /// The shallow search's part of the depth, in hundredths.
        shallow_part = 37, 10, 70;
        /// Its margin at depth 0.
        shallow_base = 13, 0, 40;
        /// Its margin for each ply.
        shallow_slope = 1, 0, 15;
        /// Late moves are reduced by this many hundredths of ln(depth) × ln(place in the order).
        reduction_scale = 64, 0, 140;
        /// Hundredths of a ply that are added to that.
        reduction_base = 0, -150, 150;
        /// Hundredths of a ply that the best possible history takes off.
        reduction_history = 352, 0, 500;
        /// Hundredths of a ply that are added for every 10 by which the evaluation lies below alpha.
        reduction_deficit = 38, 0, 60;
        /// Up to this depth, only the first few quiet moves are tried, and those that offer a piece.
        late_depth = 1, 0, 8;
        /// How many that is, in tenths, at depth 0.
        late_base = 55, 10, 60;
        /// How many tenths more for each ply.
        late_slope = 23, 2, 60;
        /// From this depth, a node that the table has no move for loses a ply.
        unknown_depth = 10, 2, 12;
        /// What a cut-off adds to a move's history for each ply of depth.
        history_bonus = 346, 20, 1000;
        /// From this depth, the table's move is extended if no other comes near it.
        singular_depth = 17, 4, 20;
        /// How near that is.
        singular_margin = 43, 2, 50;
        /// How much further above beta an evaluation must be if a capture is threatened.
        futility_threatened = 35, 0, 100;
        /// Up to this depth, an evaluation far enough below alpha is trusted.
        razor_depth = 7, 0, 8;
        /// How far that is for each ply.
        razor_slope = 15, 5, 80;
        /// Hundredths of a ply by which a move on the principal variation is reduced less,
        reduction_principal = 170, 0, 400;
        /// and one that threatens a capture.
        reduction_threat = 24, 0, 300;
        /// How many tenths of a move fewer are tried for every 20 that the evaluation lies below alpha.
        late_deficit = 22, 0, 40;
        /// What a move's history loses for each point that it scores below the evaluation,
        history_shortfall = 4, 0, 20;
        /// beyond this many.
        history_slack = 2, -20, 30;
        /// Hundredths by which margins are scaled where the net has no doubt,
        caution_base = 12, 10, 120;
        /// and tenths of a hundredth more for each point of doubt.
        caution_slope = 37, 0, 120;
        /// Hundredths of a ply by which a move is reduced more for each point less of doubt,
        reduction_calm = 14, 0, 30;
        /// if it offers a piece,
        reduction_offer = 37, -200, 200;
        /// if it is a king's,
        reduction_king = 56, -200, 200;
        /// and at the root.
        reduction_root = 48, -300, 300;
        /// From this depth, a shallow search that falls short of alpha by a margin is trusted.
        low_depth = 3, 2, 12;
        /// Its margin at depth 0.
        low_base = 27, 0, 50;
        /// Its margin for each ply.
        low_slope = 4, 0, 15;
        /// Further below alpha than this, a late move is skipped even if it offers a piece.
        late_offer = 29, 0, 99;
        /// The hundredths of its margin that an evaluation keeps when it is trusted.
        futility_kept = 40, 0, 100;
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
            reduction_calm: 0,
            reduction_offer: 0,
            reduction_king: 0,
            reduction_root: 0,
            low_depth: i32::MAX,
            late_depth: -1,
            unknown_depth: i32::MAX,
            ..self
        }
    }
}
