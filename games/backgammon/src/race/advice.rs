//! What a count tells a player.

use std::fmt;

/// A method's cube action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    pub double: bool,
    pub redouble: bool,
    pub take: bool,
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roller = match (self.double, self.redouble) {
            (_, true) => "redouble",
            (true, false) => "double but no redouble",
            (false, false) => "no double",
        };
        write!(f, "{roller}, {}", if self.take { "take" } else { "pass" })
    }
}

/// What a method makes of a race.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    /// The roller's and the other's, as they are compared.
    pub counts: [f64; 2],
    /// The roller's chance, where the method gives one.
    pub win: Option<f64>,
    pub advice: Advice,
}
