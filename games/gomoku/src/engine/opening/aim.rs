//! What each decision of an opening rule aims at.
//!
//! Whoever chooses colours last gets the better one, so the other player can do no better than to
//! leave them level. Every role follows from that.

use super::scout::Scout;
use crate::opening::Phase;
use crate::{Move, OpeningRule, Position};
use trilude_core::{Game, Side};

/// More fifths than this are not worth naming: Black has hardly so many moves that do not lose.
const MOST_FIFTHS: u8 = 12;
/// The first of swap2's two added stones gives this much away, so that many a second can level it.
const SLACK: i32 = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// An early stone of a proposal, which a later one will make up for.
    Variety,
    /// A swap that leaves a later choice of colour to this player.
    ChooseLast,
    /// The better colour, with free play to follow.
    Colour,
    /// The best fifth that can still be offered.
    Offer,
    /// One of those that only [`Scout`] can weigh.
    Scouted(Goal),
}

/// `fifths` is how many are to be offered, and `most` how many may be named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The best stone, where nobody can swap.
    Strongest,
    /// The stone that leaves its colour this far behind.
    Level { slack: i32 },
    /// The stone after which the fifths are level, if as many are offered as suits best.
    LevelFifths { least: u8, most: u8 },
    /// The fourth stone that is best for White.
    Fourth { fifths: u8 },
    /// The number of fifths that is level.
    Count { most: u8 },
    /// The better colour, with fifths to be offered.
    Colour { holds: Side, fifths: u8 },
    /// Taraguchi's choice between a last swap and ten fifths.
    SwapOrTen,
    /// The offer that is worst for Black.
    Keep,
}

impl Aim {
    pub fn of(position: &Position) -> Self {
        let phases: Vec<_> = position.phases().collect();
        let has_later_choice = phases[1..].iter().any(|phase| matches!(phase, Phase::Choice(_)));
        let (stones, rule) = (position.stones().count(), position.rules().opening);
        let named = |most: u8| most.min(MOST_FIFTHS);
        Self::Scouted(match (&phases[..], position.fifths()) {
            ([Phase::Stone(_), ..], _) if stones < 2 && has_later_choice => return Self::Variety,
            // Taraguchi's fifth can be levelled if a few fifths favour Black, and ten do not.
            ([Phase::Stone(_), ..], _) if rule == OpeningRule::Taraguchi10 && stones < 4 => {
                Goal::LevelFifths { least: 3, most: 6 }
            }
            ([Phase::Stone(_), Phase::Count(most), ..], _)
            | ([Phase::Stone(_), Phase::Choice(_), _, Phase::Count(most), ..], _) => {
                Goal::LevelFifths { least: 1, most: named(*most) }
            }
            ([Phase::Stone(_), Phase::Choice(_), ..], Some(fifths)) => {
                Goal::LevelFifths { least: fifths, most: fifths }
            }
            ([Phase::Stone(_), Phase::Choice(_), ..], None) => Goal::Level { slack: 0 },
            ([Phase::Stone(_), Phase::Offer, ..], Some(fifths)) => Goal::Fourth { fifths },
            ([Phase::Stone(_), ..], _) if has_later_choice => Goal::Level { slack: SLACK },
            ([Phase::Count(most), ..], _) => Goal::Count { most: named(*most) },
            ([Phase::Choice(Some(_)), ..], _) if rule == OpeningRule::Taraguchi10 => {
                Goal::SwapOrTen
            }
            ([Phase::Choice(_), ..], _) if has_later_choice => return Self::ChooseLast,
            ([Phase::Choice(_), ..], Some(fifths)) => {
                Goal::Colour { holds: position.turn(), fifths }
            }
            ([Phase::Choice(_), ..], None) => return Self::Colour,
            ([Phase::Offer, ..], _) => return Self::Offer,
            ([Phase::Keep, ..], _) => Goal::Keep,
            _ => Goal::Strongest,
        })
    }
}

/// The scores of [`Scout::offers`] at one depth, which all the words of a decision share.
pub type Shared = Option<(u32, Vec<i32>)>;

impl Goal {
    /// What `mv` is worth to the player who decides.
    pub fn score(
        self,
        scout: &mut Scout,
        mv: Move,
        depth: u32,
        shared: &mut Shared,
    ) -> Option<i32> {
        let mut offers = |scout: &mut Scout, most: u8, count: u8| {
            if shared.as_ref().is_none_or(|(known, _)| *known != depth) {
                *shared = Some((depth, scout.offers(most, depth)?));
            }
            shared.as_ref().map(|(_, scores)| scores[usize::from(count.min(most)) - 1])
        };
        Some(match self {
            Self::Strongest => scout.score(mv, None, depth)?,
            Self::Keep => -scout.score(mv, None, depth)?,
            Self::Level { slack } => -(scout.score(mv, Some(0), depth)? + slack).abs(),
            Self::LevelFifths { least, most } => {
                let scores = scout.after(mv, |scout| scout.offers(most, depth))?;
                scores[usize::from(least) - 1..].iter().map(|score| -score.abs()).max()?
            }
            Self::Fourth { fifths } => -scout.after(mv, |scout| scout.offering(fifths, depth))?,
            Self::Count { most } => -offers(scout, most, mv.fifths_named()?)?.abs(),
            Self::Colour { holds, fifths } => {
                let takes_black = (holds == Side::First) == (mv == Move::STAY);
                offers(scout, fifths, fifths)? * if takes_black { 1 } else { -1 }
            }
            // Whoever places the fifth can level the game, unless even the best one leaves Black
            // behind. A swap hands that task over.
            Self::SwapOrTen => match mv {
                Move::SWAP => (-offers(scout, 10, 1)?).max(0),
                Move::STAY => offers(scout, 10, 1)?.min(0),
                _ => offers(scout, 10, 10)?,
            },
        })
    }
}
