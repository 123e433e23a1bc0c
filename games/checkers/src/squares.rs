//! Sets of squares as bits.
//!
//! Square 1 is bit 0, and an unused bit follows every second row. With those three gaps every
//! diagonal step is a shift by 4 or 5, and a step off the side of the board lands in a gap.

/// A set of squares in the padded layout.
pub type Bits = u64;

/// The two shifts that step one square towards White's side; their reverses step back.
pub const STEPS: [u32; 2] = [4, 5];
/// All 32 squares.
pub const ALL: Bits = spread(u32::MAX);
/// Squares 1 to 4, where White crowns.
pub const BLACK_HOME: Bits = spread(0xf);
/// Squares 29 to 32, where Black crowns.
pub const WHITE_HOME: Bits = spread(0xf << 28);

/// Pads a mask in which square `n` is bit `n - 1`.
#[inline]
pub const fn spread(mask: u32) -> Bits {
    let mask = mask as u64;
    mask & 0xff | (mask & 0xff00) << 1 | (mask & 0xff_0000) << 2 | (mask & 0xff00_0000) << 3
}

/// The inverse of [`spread`].
#[inline]
pub const fn pack(bits: Bits) -> u32 {
    (bits & 0xff | bits >> 1 & 0xff00 | bits >> 2 & 0xff_0000 | bits >> 3 & 0xff00_0000) as u32
}

/// The set that holds only the square with this number, 1 to 32.
#[inline]
pub const fn bit(number: u8) -> Bits {
    spread(1 << (number - 1))
}

/// The number, 1 to 32, of the square at this bit index.
#[inline]
pub const fn number(index: u32) -> u8 {
    (index - index / 9 + 1) as u8
}

/// The bit indices of a set, lowest first.
#[inline]
pub fn indices(mut bits: Bits) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// The square numbers of a set, lowest first.
pub fn numbers(bits: Bits) -> impl Iterator<Item = u8> {
    indices(bits).map(number)
}

/// The column and row of a square in the usual diagram, which has square 1 in the top row.
pub const fn column_and_row(number: u8) -> (usize, usize) {
    let (row, place) = ((number as usize - 1) / 4, (number as usize - 1) % 4);
    (2 * place + 1 - row % 2, row)
}
