//! Families, and how a family and a rank are spelled in plain text.
//!
//! Rank 1 is the capital and rank 2 the small letter. From rank 3 on, where print uses italics,
//! bold and colours, the letters go on alternating and the rank follows: `A3`, `a4`, `A5`. An
//! underlined family is followed by `_`.

use std::fmt;

/// What tells apart the families of doublets that share a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Plain,
    Underlined,
    Dotted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    /// The character of its first rank.
    pub letter: char,
    pub mark: Mark,
}

/// The families whose ranks are not just a capital and its small letter.
const LADDERS: [&[char]; 4] = [&['U', 'V', 'u', 'v'], &['$', '%'], &['@', '#'], &['&']];

impl Family {
    pub const fn plain(letter: char) -> Self {
        Self { letter, mark: Mark::Plain }
    }

    /// The characters of its ranks, which repeat from there on.
    fn ladder(self) -> Vec<char> {
        let special = LADDERS.iter().find(|ladder| ladder[0] == self.letter);
        special
            .map_or(vec![self.letter, self.letter.to_ascii_lowercase()], |ladder| ladder.to_vec())
    }

    fn suffix(self) -> &'static str {
        ["", "_", "."][self.mark as usize]
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter, self.suffix())
    }
}

/// A play's name, without its roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub family: Family,
    /// From 1.
    pub rank: usize,
}

impl Name {
    /// Reads a name such as `S`, `%`, `O_` or `f_4`. A rank in digits overrides the letter's.
    pub fn read(text: &str) -> Option<Self> {
        let mut rest = text.chars();
        let first = rest.next()?;
        let (mark, digits) = match rest.as_str().split_at_checked(1) {
            Some(("_", digits)) => (Mark::Underlined, digits),
            Some((".", digits)) => (Mark::Dotted, digits),
            _ => (Mark::Plain, rest.as_str()),
        };
        let special = LADDERS.iter().find(|ladder| ladder.contains(&first));
        let family = Family { letter: special.map_or(first.to_ascii_uppercase(), |l| l[0]), mark };
        let rank = match digits {
            "" => 1 + family.ladder().iter().position(|&letter| letter == first)?,
            _ => digits.parse().ok().filter(|&rank| rank > 0)?,
        };
        Some(Self { family, rank })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ladder = self.family.ladder();
        write!(f, "{}{}", ladder[(self.rank - 1) % ladder.len()], self.family.suffix())?;
        if self.rank > ladder.len() { write!(f, "{}", self.rank) } else { Ok(()) }
    }
}
