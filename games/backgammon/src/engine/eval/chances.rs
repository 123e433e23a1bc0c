//! The five chances that describe a position without the cube.

use std::ops::{Add, Mul, Sub};

/// One side's cubeless chances. Wins include gammons, and gammons include backgammons.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Chances {
    pub win: f32,
    pub win_gammon: f32,
    pub win_backgammon: f32,
    pub lose_gammon: f32,
    pub lose_backgammon: f32,
}

impl Chances {
    /// The fields' names, in order.
    pub const NAMES: [&str; 5] =
        ["win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon"];

    /// A game that is over, with `points` won: negative for a loss.
    #[inline]
    pub fn certain(points: i32) -> Self {
        [points > 0, points > 1, points > 2, points < -1, points < -2].map(f32::from).into()
    }

    /// The other side's chances.
    #[inline]
    #[must_use]
    pub fn flip(self) -> Self {
        Self {
            win: 1.0 - self.win,
            win_gammon: self.lose_gammon,
            win_backgammon: self.lose_backgammon,
            lose_gammon: self.win_gammon,
            lose_backgammon: self.win_backgammon,
        }
    }

    /// The mean points won, with no cube.
    #[inline]
    pub fn equity(self) -> f32 {
        (2.0 * self.win - 1.0)
            + (self.win_gammon - self.lose_gammon)
            + (self.win_backgammon - self.lose_backgammon)
    }

    /// The nearest chances that are possible, for estimates that luck adjustment has pushed out
    /// of range.
    #[must_use]
    pub fn clamped(self) -> Self {
        let win = self.win.clamp(0.0, 1.0);
        let win_gammon = self.win_gammon.clamp(0.0, win);
        let lose_gammon = self.lose_gammon.clamp(0.0, 1.0 - win);
        let win_backgammon = self.win_backgammon.clamp(0.0, win_gammon);
        let lose_backgammon = self.lose_backgammon.clamp(0.0, lose_gammon);
        Self { win, win_gammon, win_backgammon, lose_gammon, lose_backgammon }
    }

    /// In the order of the fields.
    #[inline]
    pub fn to_array(self) -> [f32; 5] {
        [self.win, self.win_gammon, self.win_backgammon, self.lose_gammon, self.lose_backgammon]
    }
}

impl From<[f32; 5]> for Chances {
    #[inline]
    fn from([win, win_gammon, win_backgammon, lose_gammon, lose_backgammon]: [f32; 5]) -> Self {
        Self { win, win_gammon, win_backgammon, lose_gammon, lose_backgammon }
    }
}

impl Add for Chances {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (a, b) = (self.to_array(), other.to_array());
        std::array::from_fn(|i| a[i] + b[i]).into()
    }
}

impl Sub for Chances {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Chances {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        self.to_array().map(|chance| chance * factor).into()
    }
}
