//! Shuffles that are computed place by place, so they need no memory, no serial pass and no room
//! in a checkpoint.

use trilude_core::job::derive_seed;

/// A random order of `0..length`.
#[derive(Clone, Copy)]
pub struct Shuffle {
    length: u64,
    bits: u32,
    keys: [u64; 4],
}

impl Shuffle {
    pub fn new(length: usize, seed: u64) -> Self {
        let keys = [0, 1, 2, 3].map(|round| derive_seed(seed, round));
        Self { length: length as u64, bits: length.next_power_of_two().ilog2(), keys }
    }

    /// What comes at this place.
    #[inline]
    pub fn at(&self, place: usize) -> usize {
        // Each round permutes the numbers of so many bits. Repeating them until the number is in
        // range again permutes the range.
        let (mut number, mask) = (place as u64, (1 << self.bits) - 1);
        assert!(number < self.length);
        loop {
            for key in self.keys {
                number = number.wrapping_mul(key | 1).wrapping_add(key >> 32) & mask;
                number ^= number >> self.bits.div_ceil(2);
            }
            if number < self.length {
                return number as usize;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(length: usize, seed: u64) -> Vec<usize> {
        (0..length).map(|place| Shuffle::new(length, seed).at(place)).collect()
    }

    #[test]
    fn everything_comes_once_and_neighbours_part() {
        for length in (0..70).chain([4096, 4097]) {
            let mut order = order(length, length as u64);
            order.sort_unstable();
            assert!(order.into_iter().eq(0..length));
        }
        assert_ne!(order(100, 1), order(100, 2));
        // Two random places lie a third of the length apart.
        let gaps: usize = order(9000, 1).windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
        assert!((2900..3100).contains(&(gaps / 9000)), "{gaps}");
    }
}
