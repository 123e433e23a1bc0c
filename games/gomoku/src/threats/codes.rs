//! The numbers that donor analysis writes on a point.

/// What a line adds to the code of a point where it makes a three,
pub const THREE: u16 = 100;
/// a four,
pub const FOUR: u16 = 1000;
/// and an open four.
pub const OPEN_FOUR: u16 = 5000;

// The codes of points in a chain. Each ranks just under the real forks, 200 and 1100.
pub const DILAY_BY_THREE: u16 = 197;
pub const TWO_DILAYS: u16 = 198;
pub const DELAY_BY_THREE: u16 = 199;
pub const DILAY_BY_FOUR: u16 = 1097;
pub const DELAY_BY_FOUR: u16 = 1098;
