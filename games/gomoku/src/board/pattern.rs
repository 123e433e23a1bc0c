//! What a stone on an empty point would make: along one line, and along all four together.

/// What a stone would make along one line. Each kind is defined by the best that one more stone
/// can turn it into, so overlines and caro's closed fives are accounted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pattern {
    /// No five can be made here.
    Dead,
    /// An overline or two fours in this line, for Black in renju.
    Foul,
    ClosedOne,
    One,
    ClosedTwo,
    /// One more stone makes a three.
    Two,
    /// One more stone makes a four, but not an open one.
    ClosedThree,
    /// One more stone makes an open four.
    Three,
    /// One more stone makes five, and the opponent can prevent it.
    Four,
    /// One more stone makes five, and no single stone prevents it.
    OpenFour,
    Five,
}

impl Pattern {
    pub const ALL: [Self; 11] = [
        Self::Dead,
        Self::Foul,
        Self::ClosedOne,
        Self::One,
        Self::ClosedTwo,
        Self::Two,
        Self::ClosedThree,
        Self::Three,
        Self::Four,
        Self::OpenFour,
        Self::Five,
    ];

    /// What a line is if one more stone can make it `self`.
    pub(super) fn one_stone_short(self) -> Self {
        match self {
            Self::Five => Self::Four,
            Self::OpenFour => Self::Three,
            Self::Four => Self::ClosedThree,
            Self::Three => Self::Two,
            Self::ClosedThree => Self::ClosedTwo,
            Self::Two => Self::One,
            Self::ClosedTwo | Self::One | Self::ClosedOne => Self::ClosedOne,
            Self::Dead | Self::Foul => Self::Dead,
        }
    }
}

/// What a stone would make in all four directions together, weakest first.
///
/// In renju, Black's points with two threes keep their class although most are forbidden: only
/// `Board::is_forbidden` can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Threat {
    None,
    /// An overline or two fours, for Black in renju.
    Foul,
    Three,
    DoubleThree,
    Four,
    FourThree,
    /// An open four or two fours: five follows unless the opponent makes five first.
    OpenFour,
    Five,
}

impl Threat {
    pub(super) const ALL: [Self; 8] = [
        Self::None,
        Self::Foul,
        Self::Three,
        Self::DoubleThree,
        Self::Four,
        Self::FourThree,
        Self::OpenFour,
        Self::Five,
    ];

    /// `has_fouls` is for Black in renju.
    pub(super) fn combine(patterns: [Pattern; 4], has_fouls: bool) -> Self {
        let count = |kind| patterns.iter().filter(|&&pattern| pattern == kind).count();
        let open_fours = count(Pattern::OpenFour);
        let fours = count(Pattern::Four) + open_fours;
        match (fours, count(Pattern::Three)) {
            _ if count(Pattern::Five) > 0 => Self::Five,
            _ if has_fouls && (fours > 1 || count(Pattern::Foul) > 0) => Self::Foul,
            _ if fours > 1 || open_fours > 0 => Self::OpenFour,
            (0, 0) => Self::None,
            (0, 1) => Self::Three,
            (0, _) => Self::DoubleThree,
            (_, 0) => Self::Four,
            _ => Self::FourThree,
        }
    }
}
