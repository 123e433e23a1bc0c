//! The numbers that shape the search.
//!
//! Depths are in sixteenths of a ply, margins are scores, and the priorities of moves are policy
//! logits in units of [`LOGIT_UNIT`](crate::net::LOGIT_UNIT).

/// One ply of depth.
pub const PLY: i32 = 16;

/// Depth given back for a forced block, on top of the ply that it does not cost.
pub const BLOCK_EXTENSION: i32 = 4;
/// A node fails high at once if its estimate beats beta by this much for each ply of depth.
pub const FUTILITY_PER_PLY: i32 = 55;
/// The same margin grows by this if the opponent threatens an open four.
pub const FUTILITY_IN_DANGER: i32 = 100;
/// Up to this depth, a node far below alpha gets only a search for fours.
pub const RAZOR_DEPTH: i32 = 56;
pub const RAZOR_BASE: i32 = 50;
pub const RAZOR_PER_PLY: i32 = 60;
/// The most fours that one node tries in search of a win.
pub const FOURS_PER_NODE: i32 = 24;

pub const NULL_MOVE_DEPTH: i32 = 128;
pub const NULL_MOVE_REDUCTION: i32 = 56;
/// From this depth, a node that the table has no move for is searched less deep.
pub const UNKNOWN_NODE_DEPTH: i32 = 64;
pub const UNKNOWN_NODE_REDUCTION: i32 = 12;

/// From this depth, the table's move is extended if all others fall well short of it.
pub const SINGULAR_DEPTH: i32 = 112;
pub const SINGULAR_MARGIN_PER_PLY: i32 = 5;
pub const SINGULAR_EXTENSION: i32 = 16;

/// The moves that a node tries, in sixteenths: a base, and more for each ply and its square.
pub const MOVES_BASE: i32 = 32;
pub const MOVES_PER_PLY: i32 = 20;
pub const MOVES_PER_SQUARED_PLY: i32 = 2;
/// A move is skipped if its priority is this far below the best: a base, and more for each ply.
pub const GAP_BASE: i32 = 250;
pub const GAP_PER_PLY: i32 = 70;

/// Late moves lose depth: this for each doubling of the depth times each doubling of the count,
pub const LATE_REDUCTION: i32 = 3;
/// and this for each unit of logit below the best,
pub const GAP_REDUCTION: i32 = 6;
/// and this where a cutoff was expected,
pub const CUT_NODE_REDUCTION: i32 = 14;
/// and this for a four that only puts off answering a threat,
pub const DELAYING_REDUCTION: i32 = 16;
/// but this much less on the principal variation.
pub const PRINCIPAL_RELIEF: i32 = 12;

/// The most priority that a point gains or loses by its record of cutoffs.
pub const HISTORY_WEIGHT: i32 = 200;
/// What one cutoff adds to that record for each ply of depth, out of 16,384.
pub const HISTORY_PER_PLY: i32 = 300;
/// Priority for the move that last cut off at the same ply.
pub const KILLER_BONUS: i32 = 100;
/// Priority for the move that last refuted the opponent's move.
pub const COUNTER_BONUS: i32 = 100;

/// The first window at the root lies this far on each side of the last score.
pub const ASPIRATION: i32 = 30;
/// Late moves lose this much less depth at the root.
pub const ROOT_RELIEF: i32 = 20;

/// From this depth, donor analysis helps to order the moves.
pub const DONOR_DEPTH: i32 = 80;
/// Priority for a move that starts a delay, a chain of fours to a fork,
pub const DELAY_BONUS: i32 = 128;
/// and for one that starts a dilay, a chain with a three in it.
pub const DILAY_BONUS: i32 = 48;
/// From this score the root asks the prover for a win,
pub const PROVER_SCORE: i32 = 300;
/// and gives it one node for this many that the last depth took.
pub const NODES_PER_PROVER_NODE: i32 = 8;
