//! Threat analysis: donors that hint at forced wins, and a prover that settles them.

mod attacks;
mod chain;
pub mod codes;
mod defend;
mod donors;
mod proof;
mod prover;
mod stone_board;
mod tree;
mod vcf;
mod vct;
mod windows;
mod zone;

pub use chain::{Chain, Sequence};
pub use defend::{Defences, after_a_pass};
pub use donors::{Depth, Donors, Sign};
pub use proof::MAX_PROOF_MOVES;
pub use prover::{Kind, Prover, Verdict};
