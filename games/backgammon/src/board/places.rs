//! The places where men can stand.

/// The place of men that are borne off. Each side counts its points from 1 to 24 towards it.
pub const OFF: u8 = 0;
/// The place of men on the bar.
pub const BAR: u8 = 25;
/// How many men a side has.
pub const MEN: u8 = 15;
/// The highest point of the home board.
pub const HOME: u8 = 6;

/// Turns a set of points, bit `p` for point `p`, into the other side's numbering. The bar is
/// dropped.
#[inline]
pub const fn across(points: u32) -> u32 {
    const POINTS: u32 = (1 << BAR) - 2;
    (points & POINTS).reverse_bits() >> (31 - BAR)
}
