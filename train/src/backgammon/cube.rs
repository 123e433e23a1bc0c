//! Equities with the cube in a money game, from which the nets learn its efficiency.

use std::sync::LazyLock;

use trilude_backgammon::Rules;
use trilude_backgammon::engine::cube::{Efficiency, Ladder, MatchEquities};
use trilude_backgammon::engine::eval::{Chances, CubeOutputs};
use trilude_core::Side;

/// The outputs of a net that knows nothing of the cube.
pub const NEUTRAL: CubeOutputs = [0.5; _];

static MONEY: LazyLock<Ladder> = LazyLock::new(|| {
    let stakes = Rules::default().stakes();
    MatchEquities::covering(stakes, None).ladder(stakes, Side::First)
});

/// One side's equities with the cube centred, its own, and the opponent's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cubeful(pub [f32; 3]);

impl Cubeful {
    /// For a side on roll that does not double.
    pub fn estimate(chances: Chances, outputs: CubeOutputs) -> Self {
        let equities = MONEY.estimate(chances, Efficiency::learned(outputs));
        Self([equities.centred, equities.owned[0], equities.opposed[0]])
    }

    pub fn flip(self) -> Self {
        let [centred, owned, opposed] = self.0;
        Self([-centred, -opposed, -owned])
    }

    pub fn plus(self, scale: f32, other: Self) -> Self {
        Self(std::array::from_fn(|nth| self.0[nth] + scale * other.0[nth]))
    }

    /// The equities after the cube actions that `judge` makes. Noisy equities must not judge
    /// themselves, as the greater of two would come out too high.
    pub fn after_cube_action(self, judge: Self) -> Self {
        let is_take = 2.0 * judge.0[2] < 1.0;
        let doubled = |equities: Self| if is_take { 2.0 * equities.0[2] } else { 1.0 };
        let doubles = |nth: usize| nth < 2 && doubled(judge) >= judge.0[nth];
        Self(std::array::from_fn(|nth| if doubles(nth) { doubled(self) } else { self.0[nth] }))
    }

    /// The slope, in the sums behind `outputs`, of half the squared error from these equities.
    /// The estimate has the right `chances`, so that the outputs answer for the cube alone.
    pub fn errors(self, chances: Chances, outputs: CubeOutputs) -> CubeOutputs {
        let estimate = Self::estimate(chances, outputs);
        let misses = estimate.plus(-1.0, self).0;
        std::array::from_fn(|nth| {
            // The estimate is linear in each output.
            let mut raised = outputs;
            raised[nth] += 1.0;
            let slopes = Self::estimate(chances, raised).plus(-1.0, estimate).0;
            let slope: f32 = misses.into_iter().zip(slopes).map(|(miss, slope)| miss * slope).sum();
            slope * outputs[nth] * (1.0 - outputs[nth])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn following_the_errors_finds_the_outputs_behind_some_equities() {
        let (chances, hidden) = (Chances::from([0.6, 0.15, 0.0, 0.1, 0.0]), [0.6, 0.4, 0.3]);
        let (target, mut outputs) = (Cubeful::estimate(chances, hidden), NEUTRAL);
        for _ in 0..2000 {
            let errors = target.errors(chances, outputs);
            outputs = std::array::from_fn(|nth| outputs[nth] - 10.0 * errors[nth]);
        }
        assert!(outputs.iter().zip(hidden).all(|(a, b)| (a - b).abs() < 1e-3), "{outputs:?}");
    }

    #[test]
    fn the_judge_chooses_the_actions_and_the_equities_value_them() {
        let equities = Cubeful([0.5, 0.9, 0.7]);
        assert_eq!(equities.after_cube_action(equities).0, [1.0, 1.0, 0.7]);
        assert_eq!(equities.after_cube_action(Cubeful([0.6, 0.7, 0.33])).0, [1.4, 0.9, 0.7]);
    }
}
