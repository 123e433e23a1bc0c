//! The variants, which differ in the men that a game begins with.

use std::fmt;
use std::str::FromStr;

use crate::board::{BAR, Board, MEN};
use trilude_core::Error;

/// How the men are set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    #[default]
    Backgammon,
    /// Two more men begin at the back, on the 23 point.
    Nackgammon,
    /// Three men a side, on the 24, 23 and 22 points.
    Hypergammon,
}

impl Variant {
    const ALL: [Self; 3] = [Self::Backgammon, Self::Nackgammon, Self::Hypergammon];
    pub(crate) const NAMES: &[&str] = &["backgammon", "nackgammon", "hypergammon"];

    /// How many men a side has.
    pub const fn men(self) -> u8 {
        match self {
            Self::Hypergammon => 3,
            _ => MEN,
        }
    }

    #[doc(hidden)]
    pub fn start(self) -> Board {
        let stacks: &[(usize, u8)] = match self {
            Self::Backgammon => return Board::START,
            Self::Nackgammon => &[(24, 2), (23, 2), (13, 4), (8, 3), (6, 4)],
            Self::Hypergammon => &[(24, 1), (23, 1), (22, 1)],
        };
        let mut counts = [0; BAR as usize + 1];
        stacks.iter().for_each(|&(point, men)| counts[point] = men);
        Board::new(&counts, &counts).expect("the sides begin on different points")
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |variant: &Self| Self::NAMES[*variant as usize].eq_ignore_ascii_case(text);
        let known = || Error::setting(text, format!("the variants are {}", Self::NAMES.join(", ")));
        Self::ALL.into_iter().find(named).ok_or_else(known)
    }
}
