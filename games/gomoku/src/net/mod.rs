//! The net that values positions and proposes moves.
//!
//! Each empty point has a vector: the sum of one learned row for each player's shape in each
//! direction. Rectified, it says what the point is worth where its lines cross. The sum of all
//! points' rectified vectors feeds a small layer that gives the value, and also the weights whose
//! product with a point's own vector ranks that point as a move.

mod accumulator;
pub mod file;
mod geometry;
pub mod inputs;
mod network;
mod vocabulary;

pub use accumulator::{Accumulator, LOGIT_UNIT};
pub use file::Net;
pub use geometry::{Danger, OFFSETS, offset};
pub use network::{Network, SCORE_SCALE, SUM_SCALE};
pub use vocabulary::Vocabulary;
