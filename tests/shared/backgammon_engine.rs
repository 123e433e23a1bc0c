//! The backgammon nets and match equities against other programs' rollouts.

use trilude::Game;
use trilude::backgammon::{Position, Rules};
use trilude_backgammon::engine::cube::MatchEquities;
use trilude_backgammon::engine::eval::Nets;

use crate::data;

/// Where Debian's `gnubg-data` puts it; the variable `KAZAROSS_XG2` names another place.
const KAZAROSS_XG2: &str = "/usr/share/gnubg/met/Kazaross-XG2.xml";

fn mean_error_in_win(file: &str) -> f32 {
    let rows = data::rows(file);
    let errors = rows.iter().map(|row| {
        let position = Position::parse(&row["xgid"], &Rules::default()).unwrap();
        (Nets::embedded().evaluate(position.board()).win - row["win"].parse::<f32>().unwrap()).abs()
    });
    errors.sum::<f32>() / rows.len() as f32
}

#[test]
fn the_bare_net_is_close_to_rollouts() {
    let error = mean_error_in_win("backgammon/rollouts.tsv");
    assert!(error <= 0.0069, "{error}");
}

#[test]
fn the_bare_net_is_close_to_rollouts_in_back_games() {
    let error = mean_error_in_win("backgammon/rollouts_backgame.tsv");
    assert!(error <= 0.009, "{error}");
}

#[test]
fn match_equities_are_within_a_point_of_kazaross_xg2() {
    let path = std::env::var("KAZAROSS_XG2").unwrap_or(KAZAROSS_XG2.into());
    let xml = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let number = |text: &str| text.split('<').next().unwrap().trim().parse::<f64>().unwrap();
    let row = |text: &str| text.split("<me>").skip(1).map(number).collect::<Vec<_>>();
    let rows: Vec<_> = xml.split("<row>").skip(1).map(row).collect();

    let error = |need: u32, other: u32, post_crawford: bool, known: f64| {
        let score = [25 - need, 25 - other];
        let mut rules = Rules::default();
        (rules.match_length, rules.score, rules.post_crawford) = (25, score, post_crawford);
        (MatchEquities::covering(rules.stakes(), None).chance(rules.stakes(), trilude::Side::First)
            - known)
            .abs()
    };
    let mut worst = 0f64;
    for (index, need) in (1..=15).enumerate() {
        worst = worst.max(error(need, 1, true, rows[25][index]));
        for (other, &known) in (1..=15).zip(&rows[index]) {
            worst = worst.max(error(need, other, false, known));
        }
    }
    println!("the largest difference is {worst:.4}");
    assert!(worst <= 0.01, "{worst}");
}
