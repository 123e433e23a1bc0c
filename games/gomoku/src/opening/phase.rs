//! Each opening rule, as a list of who does what.

use std::fmt;

use trilude_core::Side;

use crate::{Move, OpeningRule, Rules};

/// Where a stone may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Anywhere,
    /// At most this far from the centre.
    Within(u8),
    /// Further than this from the centre.
    Beyond(u8),
    /// On the two outermost lines.
    Rim,
}

impl Zone {
    pub fn contains(self, rules: Rules, point: Move) -> bool {
        let is_outer = |at: u8, side: u8| at < 2 || at >= side - 2;
        match self {
            Self::Anywhere => true,
            Self::Within(reach) => point.distance(rules.centre()) <= reach,
            Self::Beyond(reach) => point.distance(rules.centre()) > reach,
            Self::Rim => is_outer(point.x(), rules.width) || is_outer(point.y(), rules.height),
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Anywhere => f.write_str("anywhere"),
            Self::Within(0) => f.write_str("on the centre"),
            Self::Within(reach) => write!(f, "inside the central {0}x{0}", 2 * reach + 1),
            Self::Beyond(reach) => write!(f, "outside the central {0}x{0}", 2 * reach + 1),
            Self::Rim => f.write_str("on the two outermost lines"),
        }
    }
}

/// What the player in turn must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Place the next stone, whichever colour that has.
    Stone(Zone),
    /// Swap or stay, or make this third choice.
    Choice(Option<Move>),
    /// Name how many fifths are to be offered, up to this many.
    Count(u8),
    /// Offer a point for the fifth stone.
    Offer,
    /// Keep one of the offers.
    Keep,
}

/// A phase, and the colour that its player holds at the time.
pub type Step = (Side, Phase);

const BLACK: Side = Side::First;
const WHITE: Side = Side::Second;
const ANYWHERE: Phase = Phase::Stone(Zone::Anywhere);
const CHOICE: Phase = Phase::Choice(None);
const OFFER: Step = (BLACK, Phase::Offer);
const KEEP: Step = (WHITE, Phase::Keep);

const fn within(by: Side, reach: u8) -> Step {
    (by, Phase::Stone(Zone::Within(reach)))
}

const fn pro(reach: u8) -> [Step; 3] {
    [within(BLACK, 0), (WHITE, ANYWHERE), (BLACK, Phase::Stone(Zone::Beyond(reach)))]
}

pub fn steps(rule: OpeningRule) -> &'static [Step] {
    const FREELY: Step = (BLACK, ANYWHERE);
    // One of the 26 openings.
    const FIRST: Step = within(BLACK, 0);
    const SECOND: Step = within(BLACK, 1);
    const THIRD: Step = within(BLACK, 2);
    const FOURTH: Step = (WHITE, ANYWHERE);
    const TARAGUCHI: &[Step] = &[
        within(BLACK, 0),
        (WHITE, CHOICE),
        within(WHITE, 1),
        (BLACK, CHOICE),
        within(BLACK, 2),
        (WHITE, CHOICE),
        within(WHITE, 3),
        (BLACK, Phase::Choice(Some(Move::fifths(10)))),
        within(BLACK, 4),
        (WHITE, CHOICE),
    ];
    match rule {
        OpeningRule::Free => &[],
        OpeningRule::Swap => &[FREELY, FREELY, FREELY, (WHITE, CHOICE)],
        OpeningRule::Swap2 => &[FREELY, FREELY, FREELY, (WHITE, Phase::Choice(Some(Move::TWO)))],
        OpeningRule::Pro => const { &pro(2) },
        OpeningRule::LongPro => const { &pro(3) },
        OpeningRule::OuterOpen => &[(BLACK, Phase::Stone(Zone::Rim))],
        OpeningRule::Rif => &[FIRST, SECOND, THIRD, (WHITE, CHOICE), FOURTH, OFFER, KEEP],
        OpeningRule::Yamaguchi => &[
            FIRST,
            SECOND,
            THIRD,
            (BLACK, Phase::Count(Move::MAX_FIFTHS)),
            (WHITE, CHOICE),
            FOURTH,
            OFFER,
            KEEP,
        ],
        OpeningRule::Soosorv8 => &[
            FIRST,
            SECOND,
            THIRD,
            (WHITE, CHOICE),
            FOURTH,
            (WHITE, Phase::Count(8)),
            (BLACK, CHOICE),
            OFFER,
            KEEP,
        ],
        OpeningRule::Taraguchi10 => TARAGUCHI,
    }
}

/// What follows a third choice, in place of the rest of the rule.
pub fn steps_after(third_choice: Move) -> &'static [Step] {
    match third_choice {
        Move::TWO => &[(WHITE, ANYWHERE), (WHITE, ANYWHERE), (BLACK, CHOICE)],
        _ => &[OFFER, KEEP],
    }
}
