//! The kinds of position and of decision by which errors are sorted.

use trilude_backgammon::Move;
use trilude_backgammon::board::{Board, HOME};
use trilude_backgammon::position::Action;

/// The throws of both players that make up the opening.
const OPENING_THROWS: usize = 6;
/// A side's points in the opponent's home board, a bit each.
const FAR_HOME: u32 = 0b11_1111 << 19;
const OWN_HOME: u32 = 0b11_1111 << 1;
const FAR_BAR_POINT: u8 = 18;
/// From the opponent's bar point to the 4-point.
const ADVANCED: u32 = 0b1111 << FAR_BAR_POINT;
/// How far behind in the race a side with two anchors must be to play a back game.
const BACK_GAME_PIPS: u32 = 50;
/// A blitz needs this many points at home, and this many men up to the 11-point.
const BLITZ_POINTS: u32 = 3;
const BLITZ_MEN: u8 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PositionKind {
    Opening,
    Blitz,
    HoldingGame,
    BackGame,
    MiddleGame,
    Race,
    BearOff,
}

impl PositionKind {
    pub const ALL: [Self; 7] = [
        Self::Opening,
        Self::Blitz,
        Self::HoldingGame,
        Self::BackGame,
        Self::MiddleGame,
        Self::Race,
        Self::BearOff,
    ];

    /// `throws` counts from the opening position, if the game began there. A position with contact
    /// is of one kind for both sides.
    pub fn of(board: Board, throws: Option<usize>) -> Self {
        let either = |test: fn(Board) -> bool| test(board) || test(board.flip());
        if !board.has_contact() {
            if board.mover().rearmost() <= HOME { Self::BearOff } else { Self::Race }
        } else if throws.is_some_and(|throws| throws <= OPENING_THROWS) {
            Self::Opening
        } else if either(plays_back_game) {
            Self::BackGame
        } else if either(is_blitzed) {
            Self::Blitz
        } else if either(holds) {
            Self::HoldingGame
        } else {
            Self::MiddleGame
        }
    }

    pub fn name(self) -> &'static str {
        ["opening", "blitz", "holding game", "back game", "middle game", "race", "bear-off"]
            [self as usize]
    }
}

fn plays_back_game(board: Board) -> bool {
    let (own, other) = (board.mover(), board.opponent());
    (own.made() & FAR_HOME).count_ones() >= 2 && own.pips() >= other.pips() + BACK_GAME_PIPS
}

fn is_blitzed(board: Board) -> bool {
    let (own, other) = (board.mover(), board.opponent());
    let is_exposed = own.made() & FAR_HOME == 0
        && (own.bar() > 0 || (own.occupied() & FAR_HOME).count_ones() > 1);
    let in_zone: u8 = (1..=11).map(|point| other.at(point)).sum();
    is_exposed && (other.made() & OWN_HOME).count_ones() >= BLITZ_POINTS && in_zone >= BLITZ_MEN
}

/// Whether the mover keeps an anchor against an opponent whose back men have escaped, or are safe
/// on an advanced anchor as the mover's are.
fn holds(board: Board) -> bool {
    let (own, other) = (board.mover(), board.opponent());
    let is_mutual = [own, other].iter().all(|men| men.made() & ADVANCED & 1 << men.rearmost() != 0);
    is_mutual || own.made() & (FAR_HOME | ADVANCED) != 0 && other.rearmost() < FAR_BAR_POINT
}

/// What a player chose to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecisionKind {
    Play,
    NoDouble,
    Double,
    Take,
    Pass,
    Beaver,
}

impl DecisionKind {
    pub const ALL: [Self; 6] =
        [Self::Play, Self::NoDouble, Self::Double, Self::Take, Self::Pass, Self::Beaver];

    pub fn of(mv: Move) -> Self {
        match mv.0 {
            Action::Roll => Self::NoDouble,
            Action::Double => Self::Double,
            Action::Take => Self::Take,
            Action::Drop => Self::Pass,
            Action::Beaver => Self::Beaver,
            _ => Self::Play,
        }
    }

    pub fn name(self) -> &'static str {
        ["checker play", "no double", "double", "take", "pass", "beaver"][self as usize]
    }

    /// What it is called when it was wrong.
    pub fn error_name(self) -> &'static str {
        [
            "checker play",
            "missed double",
            "wrong double",
            "wrong take",
            "wrong drop",
            "wrong beaver",
        ][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use trilude_backgammon::{Position, Rules};

    use super::*;
    use crate::Game;

    #[test]
    fn textbook_positions_have_their_kinds_for_both_sides() {
        for (men, kind) in [
            ("bB-B--C-B---eD---c-e----B-", PositionKind::Blitz),
            ("---BBbD-C---bD---cbbbb----", PositionKind::HoldingGame),
            ("-b-bBCC-C---cD---bbbb-----", PositionKind::BackGame),
            ("-b---BD-B---eE---c-e----B-", PositionKind::MiddleGame),
            ("---BBCD-D--------ddcbb----", PositionKind::Race),
            ("-BBBCCC------------cccbbb-", PositionKind::BearOff),
        ] {
            let board = Position::parse(men, &Rules::default()).unwrap().board();
            assert_eq!([board, board.flip()].map(|board| PositionKind::of(board, None)), [kind; 2]);
        }
        assert_eq!(PositionKind::of(Board::START, Some(1)), PositionKind::Opening);
    }
}
