//! The net that values positions and proposes moves.
//!
//! Each empty point has a vector: the sum of one learned row for each player's shape in each
//! direction. Part of it is mixed with those of the other points on its lines. Rectified, it says
//! what the point is worth. The sum of all points' rectified vectors, each number's highest sum
//! over a region, and the peaks of the mixed numbers feed a small layer. That gives the value, with
//! the help of a second, and also the weights whose product with a point's own vector ranks that
//! point as a move.

mod accumulator;
pub mod file;
mod geometry;
mod head;
pub mod inputs;
mod mixing;
mod network;
mod padding;
mod plane;
mod regions;
pub mod stations;
mod vocabulary;

pub use accumulator::{Accumulator, LOGIT_UNIT};
pub use file::Net;
pub use geometry::{Danger, OFFSETS, offset};
pub use head::{REGION_SCALE, SCORE_SCALE, SUM_SCALE};
pub use mixing::{GATE_LIMIT, fading};
pub use network::Network;
pub use regions::{MOST_PATCHES, Patches};
pub use vocabulary::Vocabulary;
