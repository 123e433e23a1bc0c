//! Positions and moves as protocols spell them, for the front ends and the arena alike.

pub mod fibs;
pub mod gomocup;
pub mod hub;
