//! The numbers that shape the search, which `trilude tune gomoku` adjusts.

use crate::net::LOGIT_UNIT;

/// One ply of depth.
pub const PLY: i32 = 16;

trilude_core::params! {
    /// Depths are in sixteenths of a ply, margins are scores, and the priorities of moves are
    /// policy logits in units of [`LOGIT_UNIT`].
    pub struct Params {
        /// Depth given back for a forced block, on top of the ply that it does not cost.
        block_extension = 4, 0, 12;
        /// Depth given back for answering a threat.
        answer_extension = 10, 0, 15;
        /// A node fails high at once if its estimate beats beta by this much for each ply of depth.
        futility_per_ply = 43, 15, 120;
        /// The same margin grows by this if the opponent threatens an open four.
        futility_in_danger = 107, 0, 300;
        /// Up to this depth, a node far below alpha gets only a search for fours.
        razor_depth = 59, 0, 128;
        razor_base = 95, 0, 200;
        razor_per_ply = 99, 10, 200;
        /// The most fours that one node tries in search of a win.
        fours_per_node = 24, 4, 64;

        null_move_depth = 128, 48, 224;
        null_move_reduction = 56, 16, 112;
        /// From this depth, a node that the table has no move for is searched less deep.
        unknown_node_depth = 87, 40, 160;
        unknown_node_reduction = 5, 0, 32;

        /// From this depth, the table's move is extended if all others fall well short of it.
        singular_depth = 80, 64, 192;
        singular_margin_per_ply = 3, 1, 16;
        singular_extension = 10, 0, 20;

        /// The moves that a node tries, in sixteenths: a base, and more for each ply and its square.
        moves_base = 43, 16, 96;
        moves_per_ply = 13, 0, 56;
        moves_per_squared_ply = 1, 0, 8;
        /// A move is skipped if its priority is this far below the best: a base, and more for each ply.
        gap_base = 173, 50, 550;
        gap_per_ply = 83, 10, 160;

        /// Late moves lose depth: this for each doubling of the depth times each doubling of the count,
        late_reduction = 1, 0, 8;
        /// and this for each unit of logit below the best,
        gap_reduction = 8, 0, 16;
        /// and this where a cutoff was expected,
        cut_node_reduction = 12, 0, 40;
        /// and this for a four that only puts off answering a threat,
        delaying_reduction = 25, 0, 48;
        /// but this much less on the principal variation.
        principal_relief = 10, 0, 40;

        /// The most priority that a point gains or loses by its record of cutoffs.
        history_weight = 278, 0, 500;
        /// What one cutoff adds to that record for each ply of depth, out of 16,384.
        history_per_ply = 432, 50, 800;
        /// Priority for the move that last cut off at the same ply.
        killer_bonus = 62, 0, 300;
        /// Priority for the move that last refuted the opponent's move.
        counter_bonus = 116, 0, 300;

        /// The first window at the root lies this far on each side of the last score.
        aspiration = 57, 5, 120;
        /// Late moves lose this much less depth at the root.
        root_relief = 14, 0, 48;

        /// From this depth, donor analysis looks for both sides' chains.
        donor_depth = 104, 32, 176;
        /// Priority for a move that starts a delay, a chain of fours to a fork,
        delay_bonus = 169, 0, 384;
        /// and for one that starts a dilay, a chain with a three in it.
        dilay_bonus = -20, -96, 192;
        /// From this score the root looks won,
        prover_score = 300, 50, 650;
        /// and gives the prover one node for this many that the last depth took.
        nodes_per_prover_node = 8, 2, 26;
        /// Any other root gives it one for this many,
        nodes_per_root_check = 32, 8, 96;
        /// and a node of the principal variation one for this many times its ply.
        nodes_per_line_check = 16, 4, 64;

        /// Depth for which a node in danger goes on beyond the horizon.
        danger_horizon = 9, 0, 24;
        /// The margin of futility counts this much less depth if the estimate has risen,
        futility_improving = 16, 0, 32;
        /// and its part for each ply grows by this every four plies.
        futility_growth = 19, 0, 48;
        /// The table's move loses this if it is not singular.
        plural_reduction = 7, 0, 32;
        /// Late moves lose this in any node,
        base_reduction = -10, -32, 16;
        /// and this where the table has a move,
        known_reduction = 5, 0, 32;
        /// and up to this in a node far below alpha,
        deficit_reduction = 25, 0, 80;
        /// where the gap that skips a move is up to this much narrower.
        deficit_gap = 228, 0, 560;
        /// Where there is no danger, a four loses this much more depth,
        four_reduction = 10, 0, 48;
        /// and a three this much less.
        three_relief = 6, 0, 32;

        /// From this depth, a node passes to see whether the opponent would win by fours.
        threat_depth = 96, 32, 192;
        /// If so, its moves gain this depth,
        threat_extension = 5, 0, 12;
        /// and the point of the first four this priority.
        threat_bonus = 121, 0, 400;
        /// Priority for the point on which a delay or dilay of the opponent's starts,
        spoil_bonus = 102, 0, 320;
        /// and depth for the moves of a node in which there is one.
        dilay_extension = 3, 0, 12;
        /// A move that starts one of its own loses this much less depth.
        chain_relief = 16, 0, 32;

        /// The weights, out of 128, of the estimate's mean errors after the opponent's last move,
        correct_last = 46, 0, 240;
        /// after one's own,
        correct_own = 58, 0, 240;
        /// and after both.
        correct_pair = 66, 0, 240;
        /// The share, out of 256, that a new error has in those means: a base, and more for each ply.
        correct_base = 11, 0, 32;
        correct_rate = 7, 0, 32;
    }
}

impl Params {
    /// How far above beta an estimate must be to stand in for a search of this depth.
    #[inline]
    pub fn futility_margin(&self, depth: i32) -> i32 {
        let depth = depth.max(0);
        (self.futility_per_ply + self.futility_growth * depth / (4 * PLY)) * depth / PLY
    }

    /// How many moves a node tries once it has one that does not lose.
    #[inline]
    pub fn move_limit(&self, depth: i32) -> i32 {
        (self.moves_base
            + (self.moves_per_ply + self.moves_per_squared_ply * depth / PLY) * depth / PLY)
            / 16
    }

    /// The depth that a move loses for coming after `count` others and `gap` below the best.
    #[inline]
    pub fn late_reduction(&self, depth: i32, count: i32, gap: i32) -> i32 {
        /// Sixteen times the binary logarithm, straight between powers of two.
        fn log(number: i32) -> i32 {
            let whole = number.ilog2();
            16 * (whole as i32 - 1) + ((16 * number) >> whole)
        }
        let plies = (log(depth.max(PLY)) - log(PLY)) * log(count + 1);
        self.late_reduction * plies / 256 + self.gap_reduction * gap / LOGIT_UNIT
    }
}
