//! A throw as text.

use crate::board::Dice;

/// Reads a throw, `31` or `3-1`, with its dice in either order.
pub fn read_dice(text: &str) -> Option<Dice> {
    let (&[a, b] | &[a, b'-', b]) = text.as_bytes() else { return None };
    Dice::new(a.wrapping_sub(b'0'), b.wrapping_sub(b'0'))
}
