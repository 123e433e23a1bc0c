//! Ratings for an event of several engines: the Bradley-Terry model, fitted by Zermelo's iteration.

/// Engines that met are given one more drawn game, which keeps a clean sweep's rating finite.
const PRIOR_POINTS: f64 = 0.5;
const MAX_ROUNDS: u32 = 100_000;
const SETTLED: f64 = 1e-9;

/// Elo ratings with a mean of 0. `points[a][b]` is what `a` scored against `b`, a draw being half.
pub fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    let engines = points.len();
    let mut strength = vec![1.0_f64; engines];
    for _ in 0..MAX_ROUNDS {
        let mut change: f64 = 0.0;
        for a in 0..engines {
            let (mut scored, mut expected) = (0.0, 0.0);
            for b in (0..engines).filter(|&b| points[a][b] + points[b][a] > 0.0) {
                let games = points[a][b] + points[b][a] + 2.0 * PRIOR_POINTS;
                scored += points[a][b] + PRIOR_POINTS;
                expected += games * strength[a] / (strength[a] + strength[b]);
            }
            if expected > 0.0 {
                strength[a] *= scored / expected;
                change = change.max((scored / expected - 1.0).abs());
            }
        }
        if change < SETTLED {
            break;
        }
    }
    let elo = || strength.iter().map(|strength| 400.0 * strength.log10());
    let mean = elo().sum::<f64>() / engines as f64;
    elo().map(|rating| rating - mean).collect()
}

#[cfg(test)]
mod tests {
    use super::super::expected_score;
    use super::*;

    #[test]
    fn known_ratings_are_recovered_even_from_a_gauntlet() {
        let truth = [150.0, -200.0, 20.0, 30.0];
        for gauntlet in [false, true] {
            let met = |a: usize, b: usize| a != b && (!gauntlet || a == 0 || b == 0);
            let scored = |a, b| f64::from(met(a, b)) * 1e6 * expected_score(truth[a] - truth[b]);
            let points: Vec<_> = (0..4).map(|a| (0..4).map(|b| scored(a, b)).collect()).collect();
            for (found, truth) in ratings(&points).iter().zip(truth) {
                assert!((found - truth).abs() < 0.01, "{found} {truth}");
            }
        }
    }

    #[test]
    fn a_sweep_is_finite() {
        let found = ratings(&[vec![0.0, 4.5], vec![0.0, 0.0]]);
        assert!((found[0] - 200.0).abs() < 0.01, "{found:?}");
    }
}
