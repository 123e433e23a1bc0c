//! From cubeless chances to equities with the cube, for money and at a match score.
//!
//! Every equity here is scaled so that winning the cube's present value is 1 and losing it is -1.

mod decision;
mod efficiency;
mod ladder;
mod met;
mod met_xml;
mod rung;
#[cfg(test)]
mod tests;

pub use decision::CubeEquities;
pub use efficiency::Efficiency;
pub use ladder::{Equities, Ladder};
pub use met::MatchEquities;
