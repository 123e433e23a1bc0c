//! Janowski's model of the cube, extended to match scores.
//!
//! A dead cube makes equity a straight line in the chance of winning. A perfectly live one bends
//! that line at each side's cashing point, which follows from the line one cube value higher.
//! Real equity lies between the two, at a share called the cube's efficiency.

use super::decision::CubeEquities;
use super::efficiency::Efficiency;
use super::rung::{Line, NO_GAMMONS, Rung, TINY, total};
use crate::engine::eval::Chances;
use crate::stakes::Stakes;
use trilude_core::Side;

/// The cube values, from the present one up, whose equities a search carries.
pub const LEVELS: usize = 4;
/// The cube values from which cashing points are worked out. Each has a quarter of the effect of
/// the one below.
const RUNGS: usize = 6;

/// Who holds the cube, seen by one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holder {
    Nobody,
    Mover,
    Opponent,
}

/// One side's equity for each place that the cube can reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Equities {
    pub centred: f32,
    /// By how often the cube has been turned from its present value.
    pub owned: [f32; LEVELS],
    pub opposed: [f32; LEVELS],
}

impl Equities {
    /// The other side's equities.
    #[inline]
    pub fn flip(self) -> Self {
        let Self { centred, owned, opposed } = self;
        Self { centred: -centred, owned: opposed.map(|e| -e), opposed: owned.map(|e| -e) }
    }

    #[inline]
    pub fn combine(self, other: Self, with: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            centred: with(self.centred, other.centred),
            owned: std::array::from_fn(|level| with(self.owned[level], other.owned[level])),
            opposed: std::array::from_fn(|level| with(self.opposed[level], other.opposed[level])),
        }
    }
}

/// What one side plays for at each value of the cube, from the present one up: gnubg's `cubeinfo`,
/// with the match equities looked up.
#[derive(Clone, Copy)]
pub struct Ladder {
    rungs: [Rung; RUNGS],
    /// The lines of a game with no gammons.
    plain: [Line; LEVELS],
    holder: Holder,
    /// Whether gammons are void while the cube stays where it is.
    jacoby: bool,
    beavers: bool,
}

impl Ladder {
    /// `worth` is what it means to `side`, on any scale, if a player wins so many points.
    pub fn new(stakes: Stakes, side: Side, worth: impl Fn(Side, u32) -> f64) -> Self {
        let (won, lost) = (worth(side, stakes.cube), worth(!side, stakes.cube));
        let scaled = |worth: f64| ((2.0 * worth - won - lost) / (won - lost).max(1e-12)) as f32;
        let rungs: [Rung; RUNGS] = std::array::from_fn(|level| {
            let turned = Stakes { cube: stakes.cube << level, cube_owner: None, ..stakes };
            let results = |winner| [1, 2, 3].map(|kind| scaled(worth(winner, turned.cube * kind)));
            let (wins, losses) = (results(side), results(!side));
            // A gammon is worth what a single game would be with the cube turned.
            let (gain, risk) = (wins[1] - wins[0], losses[0] - losses[1]);
            Rung {
                wins,
                losses,
                bargain: (gain - risk) / (gain + risk).max(TINY),
                mover_live: level + 1 < RUNGS && turned.has_live_cube(side),
                opponent_live: level + 1 < RUNGS && turned.has_live_cube(!side),
            }
        });
        let plain = std::array::from_fn(|level| {
            let line = |above, rung: &Rung| Some(rung.line(NO_GAMMONS, NO_GAMMONS, above));
            rungs[level..].iter().rev().fold(None, line).expect("a level has its rung")
        });
        let holder = match stakes.cube_owner {
            None => Holder::Nobody,
            Some(owner) if owner == side => Holder::Mover,
            Some(_) => Holder::Opponent,
        };
        let jacoby = stakes.jacoby && holder == Holder::Nobody;
        Self { rungs, plain, holder, jacoby, beavers: stakes.may_beaver() }
    }

    /// Whether either side could gain by doubling, now or later.
    pub fn is_live(&self) -> bool {
        self.mover_may_double() || self.holder != Holder::Mover && self.rungs[0].opponent_live
    }

    pub fn mover_may_double(&self) -> bool {
        self.holder != Holder::Opponent && self.rungs[0].mover_live
    }

    /// Whether the cube could be turned as often as a search can tell.
    pub fn is_unlimited(&self) -> bool {
        self.rungs[..LEVELS].iter().all(|rung| rung.mover_live && rung.opponent_live)
    }

    /// An equity of the game with the cube turned once, on this ladder's scale.
    pub fn rescale_doubled(&self, equity: f32) -> f32 {
        let (won, lost) = (self.rungs[1].wins[0], self.rungs[1].losses[0]);
        (won + lost + equity * (won - lost)) / 2.0
    }

    /// The equity with the cube where it is.
    #[inline]
    pub fn present(&self, equities: &Equities) -> f32 {
        match self.holder {
            Holder::Nobody => equities.centred,
            Holder::Mover => equities.owned[0],
            Holder::Opponent => equities.opposed[0],
        }
    }

    /// The equity if the cube is never turned.
    #[inline]
    pub fn cubeless(&self, chances: Chances) -> f32 {
        let Rung { wins, losses, .. } = self.rungs[0];
        total(wins, [chances.win, chances.win_gammon, chances.win_backgammon])
            + total(losses, [1.0 - chances.win, chances.lose_gammon, chances.lose_backgammon])
    }

    /// The equities of a side on roll that does not double this turn.
    #[inline]
    pub fn estimate(&self, chances: Chances, efficiency: Efficiency) -> Equities {
        let win = chances.win;
        let shares = |all: f32, gammon, backgammon| {
            let scale = 1.0 / all.max(TINY);
            [1.0, f32::min(gammon * scale, 1.0), f32::min(backgammon * scale, 1.0)]
        };
        let wins = shares(win, chances.win_gammon, chances.win_backgammon);
        let losses = shares(1.0 - win, chances.lose_gammon, chances.lose_backgammon);

        let mut equities = Equities::default();
        let mut above: Option<Line> = None;
        for (level, rung) in self.rungs.iter().enumerate().rev() {
            let line = *above.insert(rung.line(wins, losses, above));
            let Line { lost, won, .. } = line;
            if level >= LEVELS {
                continue;
            }

            let dead = lost.equity_towards(won, win);
            let own = efficiency.of(0, rung.bargain.max(0.0));
            let other = efficiency.of(1, (-rung.bargain).max(0.0));
            let owning = line.at(win, lost, line.cash) - dead;
            let opposing = line.at(win, line.take, won) - dead;
            // The line gives every win the same share of gammons, and at some scores never cashes
            // for that. But the wins that come with no threat of a gammon are still cashed.
            let [cashes, drops] = rung.plain_cashes(win, &line, &self.plain[level]);
            let more = own * (efficiency.floor * (1.0 - wins[1]) * cashes - owning).max(0.0);
            let less = other * (efficiency.floor * (1.0 - losses[1]) * drops - opposing).min(0.0);
            equities.owned[level] = dead + own * owning + more;
            equities.opposed[level] = dead + other * opposing + less;
            if level == 0 {
                let limit = if self.jacoby { 1.0 } else { f32::MAX };
                let limited = |equity: f32| equity.clamp(-limit, limit);
                let (live, dead) = (limited(line.at(win, line.take, line.cash)), limited(dead));
                let shared = dead + (own + other) / 2.0 * (live - dead);
                let lean = (own - other) / 2.0 * (owning - opposing);
                let rest = efficiency.centred * owning.min(-opposing).max(0.0);
                equities.centred = limited(shared + lean + rest + more + less);
            }
        }
        self.after_free_doubles(equities)
    }

    /// An opponent who loses the match anyway will double at once, and so wastes none of the cube.
    #[inline]
    fn after_free_doubles(&self, mut equities: Equities) -> Equities {
        for level in 0..LEVELS - 1 {
            let (rung, above) = (&self.rungs[level], &self.rungs[level + 1]);
            if rung.opponent_live && rung.wins[0] == above.wins[0] {
                let doubled = equities.owned[level + 1].max(rung.losses[0]);
                equities.opposed[level] = equities.opposed[level].min(doubled);
                if level == 0 {
                    equities.centred = equities.centred.min(doubled);
                }
            }
        }
        equities
    }

    /// The mover's choice, given its equities if it does not double.
    #[inline]
    pub fn choice(&self, undoubled: &Equities) -> CubeEquities {
        CubeEquities { no_double: self.present(undoubled), ..self.choice_at(0, undoubled) }
    }

    #[inline]
    fn choice_at(&self, level: usize, undoubled: &Equities) -> CubeEquities {
        let double_take = undoubled.opposed[level + 1];
        CubeEquities {
            no_double: undoubled.owned[level],
            double_take,
            double_pass: self.rungs[level].wins[0],
            double_beaver: self.beavers.then_some(2.0 * double_take),
        }
    }

    /// The equities once the mover has doubled wherever that gains.
    #[inline]
    pub fn after_cube_action(&self, mut equities: Equities) -> Equities {
        for level in (0..LEVELS - 1).filter(|&level| self.rungs[level].mover_live) {
            let doubled = self.choice_at(level, &equities).doubled();
            equities.owned[level] = equities.owned[level].max(doubled);
            if level == 0 {
                equities.centred = equities.centred.max(doubled);
            }
        }
        equities
    }
}
