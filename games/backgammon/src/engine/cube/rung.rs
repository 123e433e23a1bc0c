//! What is at stake with the cube on one value, and the equity that a live cube has there.

/// Keeps divisions finite where a result is impossible or nothing is at stake.
pub const TINY: f32 = 1e-7;

/// Of one side's wins, the shares that are at least single games, gammons and backgammons.
pub type Shares = [f32; 3];
pub const NO_GAMMONS: Shares = [1.0, 0.0, 0.0];

#[derive(Clone, Copy)]
pub struct Rung {
    /// The equity of a single game, a gammon and a backgammon.
    pub wins: [f32; 3],
    pub losses: [f32; 3],
    /// Whether the side could gain by doubling, if it had access to the cube.
    pub mover_live: bool,
    pub opponent_live: bool,
    /// By how much a double would gain the mover more than it risks, from -1 to 1: 0 for money.
    pub bargain: f32,
}

impl Rung {
    /// The line for these shares of the wins and losses, given that of the next value up.
    #[inline]
    pub fn line(&self, wins: Shares, losses: Shares, above: Option<Line>) -> Line {
        let (lost, won) =
            (Point(0.0, total(self.losses, losses)), Point(1.0, total(self.wins, wins)));
        let cash =
            above.filter(|_| self.mover_live).map(|up| up.take.reaching(up.won, self.wins[0]));
        let take = above
            .filter(|_| self.opponent_live)
            .map(|up| up.lost.reaching(up.cash, self.losses[0]));
        // Nobody cashes where playing on for a gammon is worth more.
        let gain = |point: &Point| point.1 - lost.equity_towards(won, point.0);
        Line {
            lost,
            take: take.filter(|take| gain(take) < 0.0).unwrap_or(lost),
            cash: cash.filter(|cash| gain(cash) > 0.0).unwrap_or(won),
            won,
        }
    }

    /// The mover's gain, and its loss, if it or the opponent cashes at the points of the `plain`
    /// line, which has no gammons, instead of risking the ends of `line`.
    #[inline]
    pub fn plain_cashes(&self, win: f32, line: &Line, plain: &Line) -> [f32; 2] {
        // The chance of reaching the cashing point, and of then losing without a cube.
        let saved = |win: f32, cash: f32| (win * (1.0 - cash) / cash.max(TINY)).min(1.0 - win);
        [
            saved(win, plain.cash.0) * (self.wins[0] - line.lost.1),
            saved(1.0 - win, 1.0 - plain.take.0) * (self.losses[0] - line.won.1),
        ]
    }
}

/// A chance of winning and the equity that goes with it.
#[derive(Clone, Copy)]
pub struct Point(f32, f32);

impl Point {
    #[inline]
    pub fn equity_towards(self, other: Self, chance: f32) -> f32 {
        self.1 + (other.1 - self.1) * (chance - self.0).abs() / (other.0 - self.0).abs().max(TINY)
    }

    /// Where the rising line from here to `other` reaches `equity`.
    #[inline]
    fn reaching(self, other: Self, equity: f32) -> Self {
        let share = (equity - self.1) / (other.1 - self.1).max(TINY);
        Self(self.0 + (other.0 - self.0) * share.clamp(0.0, 1.0), equity)
    }
}

/// The corners of the equity of a live cube on one value.
#[derive(Clone, Copy)]
pub struct Line {
    pub lost: Point,
    /// Where the opponent cashes.
    pub take: Point,
    pub cash: Point,
    pub won: Point,
}

impl Line {
    /// The equity at `chance` if the line bends at `low` and `high`.
    #[inline]
    pub fn at(&self, chance: f32, low: Point, high: Point) -> f32 {
        let (from, to) = if chance <= low.0 {
            (self.lost, low)
        } else if chance >= high.0 {
            (self.won, high)
        } else {
            (low, high)
        };
        from.equity_towards(to, chance)
    }
}

/// The worth of results whose chances each include the next.
#[inline]
pub fn total([single, gammon, backgammon]: [f32; 3], chances: [f32; 3]) -> f32 {
    single * chances[0] + (gammon - single) * chances[1] + (backgammon - gammon) * chances[2]
}
