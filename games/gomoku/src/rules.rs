//! The variants: what wins, and on which board.

use std::fmt;
use std::str::FromStr;

use super::Move;
use trilude_core::Error;

/// What counts as a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Exactly five in a row.
    Standard,
    /// Black needs exactly five, and may not make an overline, two fours or two threes.
    Renju,
    /// Exactly five that the opponent's stones do not close at both ends.
    Caro,
    /// As [`Rule::Caro`], but six or more always win.
    CaroOverline,
}

impl Rule {
    #[doc(hidden)]
    pub const ALL: [Self; 5] =
        [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::CaroOverline];
    /// What the rules are called, in the order of [`Rule::ALL`].
    #[doc(hidden)]
    pub const NAMES: [&str; 5] = ["freestyle", "standard", "renju", "caro", "caro-overline"];

    /// The rule's number in the Gomocup protocol.
    pub const fn gomocup_code(self) -> u32 {
        match self {
            Self::Freestyle => 0,
            Self::Standard => 1,
            Self::Renju => 4,
            Self::Caro => 9,
            Self::CaroOverline => 8,
        }
    }

    /// The rule with this number in the Gomocup protocol.
    pub fn from_gomocup_code(code: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.gomocup_code() == code)
    }

    pub(crate) const fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroOverline)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads a rule's name or its Gomocup number.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let named = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        named
            .map(|index| Self::ALL[index])
            .or_else(|| Self::from_gomocup_code(text.parse().ok()?))
            .ok_or_else(|| {
                Error::setting(text, format!("the rules are {}", Self::NAMES.join(", ")))
            })
    }
}

/// How the first stones are placed, and the colours chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OpeningRule {
    /// The players move in turn from the first stone.
    #[default]
    Free,
    Swap,
    Swap2,
    Pro,
    LongPro,
    OuterOpen,
    Rif,
    Yamaguchi,
    Soosorv8,
    Taraguchi10,
}

impl OpeningRule {
    pub const ALL: [Self; 10] = [
        Self::Free,
        Self::Swap,
        Self::Swap2,
        Self::Pro,
        Self::LongPro,
        Self::OuterOpen,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosorv8,
        Self::Taraguchi10,
    ];
    /// What they are called, in the order of [`OpeningRule::ALL`].
    pub const NAMES: [&str; 10] = [
        "free",
        "swap",
        "swap2",
        "pro",
        "long-pro",
        "outer-open",
        "rif",
        "yamaguchi",
        "soosorv-8",
        "taraguchi-10",
    ];

    /// The rule that it is played with.
    pub fn usual_rule(self) -> Option<Rule> {
        match self {
            Self::Free => None,
            Self::Rif | Self::Yamaguchi | Self::Soosorv8 | Self::Taraguchi10 => Some(Rule::Renju),
            _ => Some(Rule::Standard),
        }
    }

    /// The shortest side of a board with room for its zones.
    pub fn min_size(self) -> u8 {
        if matches!(self, Self::Free | Self::Swap | Self::Swap2) { Rules::MIN_SIZE } else { 9 }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for OpeningRule {
    type Err = Error;

    /// Reads a name as people write it: `Soosõrv-8`, `Long Pro`, `swap 2`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_lowercase().replace('õ', "o").replace([' ', '-', '_'], "");
        let named = Self::NAMES.iter().position(|name| plain(name) == plain(text));
        named.map(|index| Self::ALL[index]).ok_or_else(|| {
            Error::setting(text, format!("the opening rules are {}", Self::NAMES.join(", ")))
        })
    }
}

/// A rule and a board. The default is freestyle on 15 by 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    pub rule: Rule,
    pub width: u8,
    pub height: u8,
    #[doc(hidden)]
    pub opening: OpeningRule,
}

impl Default for Rules {
    fn default() -> Self {
        Self { rule: Rule::Freestyle, width: 15, height: 15, opening: OpeningRule::Free }
    }
}

impl Rules {
    /// The shortest side that a board may have.
    pub const MIN_SIZE: u8 = 5;
    /// The longest side that a board may have.
    pub const MAX_SIZE: u8 = 22;

    /// Checks the size of the board.
    pub fn new(rule: Rule, width: usize, height: usize) -> Result<Self, Error> {
        let side = |length: usize| match u8::try_from(length) {
            Ok(length @ Self::MIN_SIZE..=Self::MAX_SIZE) => Ok(length),
            _ => Err(Error::setting(
                &length.to_string(),
                format!("a board's side is from {} to {}", Self::MIN_SIZE, Self::MAX_SIZE),
            )),
        };
        Ok(Self { rule, width: side(width)?, height: side(height)?, ..Self::default() })
    }

    /// The nearest rules with a valid size, since anyone may have written to the fields.
    pub(crate) fn clamped(self) -> Self {
        let side = |length: u8| length.clamp(self.opening.min_size(), Self::MAX_SIZE);
        Self { width: side(self.width), height: side(self.height), ..self }
    }

    /// Whether `point` is on the board.
    #[doc(hidden)]
    pub fn contains(self, point: Move) -> bool {
        point.x() < self.width && point.y() < self.height
    }

    /// Every point of the board, row by row.
    #[doc(hidden)]
    pub fn points(self) -> impl Iterator<Item = Move> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Move::at(x, y)))
    }

    pub(crate) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    pub(crate) fn centre(self) -> Move {
        Move::at(self.width / 2, self.height / 2)
    }
}
