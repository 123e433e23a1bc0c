//! What a game is played for: the match, the score and the cube.

use crate::variant::Variant;
use trilude_core::{Error, Side};

/// The longest match, in points.
pub const LONGEST_MATCH: u32 = 99;
/// The highest cube that a GNU match ID can hold.
pub const HIGHEST_CUBE: u32 = 1 << 15;
/// The cube's limit where a position states none.
const USUAL_CUBE_LIMIT: u32 = 1 << 10;

/// The terms of play for positions that carry none. The default is money play with neither the
/// Jacoby rule nor beavers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// The points that win the match, up to 99; 0 for money play.
    pub match_length: u32,
    /// The points won so far, by [`Side::index`].
    pub score: [u32; 2],
    /// The cube's value, a power of two.
    pub cube: u32,
    /// `None` while the cube is in the centre.
    pub cube_owner: Option<Side>,
    /// With one player a point from the match: the Crawford game has been played. A turned cube
    /// implies it.
    pub post_crawford: bool,
    /// In money play, gammons count only once the cube has been turned.
    pub jacoby: bool,
    /// In money play, the taker may redouble at once and keep the cube.
    pub beavers: bool,
    /// The doubler may answer a beaver by redoubling once more. It implies beavers.
    pub raccoons: bool,
    /// Nobody may double. Gammons still count.
    pub cubeless: bool,
    /// The text of a position never states it.
    pub variant: Variant,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            match_length: 0,
            score: [0, 0],
            cube: 1,
            cube_owner: None,
            post_crawford: false,
            jacoby: false,
            beavers: false,
            raccoons: false,
            cubeless: false,
            variant: Variant::Backgammon,
        }
    }
}

impl Rules {
    /// Refuses terms under which no game can be played. [`trilude_core::Game::parse`] checks this
    /// itself; [`trilude_core::Game::start`], which cannot fail, takes the nearest terms that pass.
    pub fn check(&self) -> Result<(), Error> {
        let Self { match_length, score: [first, second], cube, .. } = self;
        let terms = format!("match {match_length}, score {first}-{second}, cube {cube}");
        self.stakes().checked().map(drop).map_err(|reason| Error::setting(&terms, reason))
    }

    /// The stakes as stated, not yet checked.
    #[doc(hidden)]
    pub fn stakes(&self) -> Stakes {
        let mut stakes = Stakes {
            match_length: self.match_length,
            score: self.score,
            crawford: false,
            jacoby: self.jacoby,
            beavers: self.beavers || self.raccoons,
            raccoons: self.raccoons,
            variant: self.variant,
            cube: self.cube,
            cube_owner: self.cube_owner,
            cube_limit: if self.cubeless { 1 } else { USUAL_CUBE_LIMIT },
        };
        let unturned = self.cube == 1 && self.cube_owner.is_none();
        stakes.crawford = !self.post_crawford && unturned && stakes.at_match_point() == 1;
        stakes
    }

    /// The valid stakes nearest to these terms.
    pub(super) fn nearest_stakes(&self) -> Stakes {
        let match_length = self.match_length.min(LONGEST_MATCH);
        let score = self.score.map(|points| points.min(match_length.wrapping_sub(1)));
        let cube = self.cube.min(HIGHEST_CUBE).next_power_of_two();
        Self { match_length, score, cube, ..*self }.stakes().without_idle_rules()
    }
}

/// The match, score and cube of one game. Those of a position have passed [`Stakes::checked`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stakes {
    /// 0 for money play.
    pub match_length: u32,
    /// By [`Side::index`], as it stood when this game began.
    pub score: [u32; 2],
    /// Whether this is the Crawford game.
    pub crawford: bool,
    pub jacoby: bool,
    pub beavers: bool,
    pub raccoons: bool,
    pub variant: Variant,
    /// The cube's value; while a double is offered, its value before that double.
    pub cube: u32,
    pub cube_owner: Option<Side>,
    /// The cube is not turned beyond this; 1 in cubeless play.
    pub cube_limit: u32,
}

impl Stakes {
    /// Refuses impossible stakes, and switches off rules that do not apply to them.
    pub fn checked(self) -> Result<Self, String> {
        let Self { match_length, score: [first, second], cube, .. } = self;
        let stakes = self.without_idle_rules();
        let is_cube = |value: u32| value.is_power_of_two() && value <= HIGHEST_CUBE;
        if match_length > LONGEST_MATCH {
            Err(format!("a match is to at most {LONGEST_MATCH} points, not {match_length}"))
        } else if !self.is_money() && first.max(second) >= match_length {
            Err(format!("at {first}-{second} a match to {match_length} is over"))
        } else if !is_cube(cube) || !is_cube(self.cube_limit) {
            Err(format!("the cube and its limit are powers of two from 1 to {HIGHEST_CUBE}"))
        } else if stakes.crawford && cube > 1 {
            Err("the cube cannot have been turned in the Crawford game".into())
        } else {
            Ok(stakes)
        }
    }

    fn without_idle_rules(mut self) -> Self {
        let money_with_cube = self.is_money() && !self.is_cubeless();
        self.jacoby &= money_with_cube;
        self.beavers &= money_with_cube;
        self.raccoons &= self.beavers;
        self.crawford &= self.at_match_point() > 0;
        self
    }

    pub fn is_money(&self) -> bool {
        self.match_length == 0
    }

    pub fn is_cubeless(&self) -> bool {
        self.cube_limit == 1
    }

    /// The points that `side` still needs; `None` in money play.
    pub fn away(&self, side: Side) -> Option<u32> {
        (!self.is_money()).then(|| self.match_length.saturating_sub(self.score[side.index()]))
    }

    /// How many players are one point from the match.
    pub(crate) fn at_match_point(&self) -> usize {
        [Side::First, Side::Second].into_iter().filter(|&side| self.away(side) == Some(1)).count()
    }

    /// Whether the rules let `side` double at the start of its turn.
    pub fn may_double(&self, side: Side) -> bool {
        !self.crawford && self.cube < self.cube_limit && self.cube_owner != Some(!side)
    }

    /// Whether `side` may double, and the cube is not already enough to win it the match.
    pub fn has_live_cube(&self, side: Side) -> bool {
        self.may_double(side) && self.away(side).is_none_or(|away| self.cube < away)
    }

    /// Whether a double, once offered, may be beavered.
    pub fn may_beaver(&self) -> bool {
        self.beavers && self.cube * 4 <= self.cube_limit
    }

    /// Whether the beaver that has brought the cube to its value may be raccooned.
    pub fn may_raccoon(&self) -> bool {
        self.raccoons && self.cube < self.cube_limit
    }

    /// What a win is worth: `kind` is 1, 2 for a gammon or 3 for a backgammon.
    pub fn points(&self, kind: u32) -> u32 {
        let gammons_count = !self.jacoby || self.cube_owner.is_some();
        self.cube * if gammons_count { kind } else { 1 }
    }

    /// The score once `winner` has won `points` in this game.
    pub fn score_after(&self, winner: Side, points: u32) -> [u32; 2] {
        let mut score = self.score;
        score[winner.index()] = score[winner.index()].saturating_add(points);
        score
    }

    /// The stakes of the game that follows, or `None` if this one wins the match.
    pub fn next_game(&self, winner: Side, points: u32) -> Option<Self> {
        let score = self.score_after(winner, points);
        let mut next = Self { score, cube: 1, cube_owner: None, ..*self };
        next.crawford = self.at_match_point() == 0 && next.at_match_point() == 1;
        (next.away(winner) != Some(0)).then_some(next)
    }
}
