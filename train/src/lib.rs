//! What the trainers share.

use trilude_core::stats::Pairs;

/// Sums up a duel from the challenger's results in each pair of games, each 0, 0.5 or 1. The
/// margin is the 95% interval, with a pair as one observation.
pub fn duel_summary(pairs: &[[f32; 2]]) -> String {
    let count = |result| pairs.as_flattened().iter().filter(|&&game| game == result).count();
    let mut margins = Pairs::default();
    for [first, second] in pairs {
        margins.add((2.0 * (first + second - 1.0)) as i64, 1);
    }
    let (wins, draws, losses) = (count(1.0), count(0.5), count(0.0));
    format!("+{wins} ={draws} -{losses}: {} Elo", margins.elo().format(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo() {
        let pairs = [[1.0, 1.0], [0.5, 0.5], [1.0, 1.0], [1.0, 0.0]].repeat(25);
        assert_eq!(duel_summary(&pairs), "+125 =50 -25: +190.8 +/- 45.9 Elo");
    }
}
