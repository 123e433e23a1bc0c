//! A throw of two dice.

use std::fmt;

/// A throw, without regard to the order of its dice. It is written high die first: `43`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    high: u8,
    low: u8,
}

impl Dice {
    /// The 21 distinct throws: 11, 21, 22, 31 and so on.
    pub const ALL: [Self; 21] = {
        let mut all = [Self { high: 1, low: 1 }; 21];
        let mut index = 1;
        while index < all.len() {
            let Self { high, low } = all[index - 1];
            all[index] = if low < high {
                Self { high, low: low + 1 }
            } else {
                Self { high: high + 1, low: 1 }
            };
            index += 1;
        }
        all
    };

    /// `None` unless both dice show 1 to 6.
    pub fn new(a: u8, b: u8) -> Option<Self> {
        let (high, low) = (a.max(b), a.min(b));
        (low >= 1 && high <= 6).then_some(Self { high, low })
    }

    /// One of the 36 equally likely throws, chosen by `random` modulo 36.
    #[inline]
    pub fn from_random(random: u64) -> Self {
        let (a, b) = ((random % 6) as u8 + 1, (random / 6 % 6) as u8 + 1);
        Self { high: a.max(b), low: a.min(b) }
    }

    #[inline]
    pub const fn high(self) -> u8 {
        self.high
    }

    #[inline]
    pub const fn low(self) -> u8 {
        self.low
    }

    #[inline]
    pub const fn is_double(self) -> bool {
        self.high == self.low
    }

    /// In how many of 36 ways it is thrown.
    #[inline]
    pub const fn ways(self) -> u8 {
        if self.is_double() { 1 } else { 2 }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.high, self.low)
    }
}
