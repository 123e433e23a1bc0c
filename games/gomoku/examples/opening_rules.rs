//! Measures the engine's decisions under opening rules: against random ones, and against its own.
//!
//! Usage: `opening_rules PAIRS DECISION_NODES MOVE_NODES [RULE...]`

use std::error::Error;

use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game, Limits, Plugin, Request, Side, rules};
use trilude_gomoku::{Engine, Move, OpeningRule, Position, Rules};

/// A game this long is a draw.
const MAX_STONES: usize = 150;

struct Table {
    /// That of the player who opens, and the other's.
    engines: [Engine; 2],
    decision: Request<Move>,
    play: Request<Move>,
}

impl Table {
    /// The scores of the player who opens and of the one who ends as Black. The `random` player
    /// draws each decision of the opening from the legal ones, and then plays as the other does.
    fn game(&mut self, rules: &Rules, random: Option<usize>, seed: u64) -> [f64; 2] {
        for engine in &mut self.engines {
            engine.new_game();
            engine.set_option("Seed", &seed.to_string()).expect("the seed is small");
        }
        let (mut position, mut black) = (Position::start(rules), 0);
        for step in 0.. {
            if position.outcome().is_some() || position.stones().count() >= MAX_STONES {
                break;
            }
            let (player, is_opening) =
                (black ^ position.turn().index(), position.phase().is_some());
            let mv = if is_opening && random == Some(player) {
                let moves = position.moves();
                moves[derive_seed(!seed, step) as usize % moves.len()]
            } else {
                let request = if is_opening { &self.decision } else { &self.play };
                self.engines[player].analyse(&position, request).best_move().expect("play goes on")
            };
            position.play(mv).expect("the move is legal");
            black ^= usize::from(Position::swaps_sides(mv));
        }
        let winner = position.outcome().and_then(|outcome| outcome.winner);
        let for_black = winner.map_or(0.5, |winner| f64::from(winner == Side::First));
        [if black == 0 { for_black } else { 1.0 - for_black }, for_black]
    }
}

/// The mean in percent, with the half width of its 95% interval.
fn percent(scores: &[f64]) -> String {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count;
    format!("{:.0} ± {:.0}", 100.0 * mean, 196.0 * (variance / count).sqrt())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [pairs, decision, play, names @ ..] = &arguments[..] else {
        return Err("usage: opening_rules PAIRS DECISION_NODES MOVE_NODES [RULE...]".into());
    };
    let request = |nodes: &str| nodes.parse().map(|nodes| Request::new(Limits::nodes(nodes)));
    let mut table =
        Table { engines: <_>::default(), decision: request(decision)?, play: request(play)? };
    for engine in &mut table.engines {
        engine.set_option("Hash", "2")?;
        engine.set_option("OpeningBook", "false")?;
    }
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let pairs: u64 = pairs.parse()?;

    println!("| Rule | Against random | as opener | as second | Self-play: opener | Black |");
    for &name in if names.is_empty() { &OpeningRule::NAMES[1..] } else { &names } {
        let rules = rules::read::<Position>(&[("opening-rule", name)])?;
        let first: Vec<_> = (0..pairs).map(|seed| table.game(&rules, Some(1), seed)[0]).collect();
        let second: Vec<_> =
            (0..pairs).map(|seed| 1.0 - table.game(&rules, Some(0), seed)[0]).collect();
        let own = (0..2 * pairs).map(|seed| table.game(&rules, None, seed).into());
        let (opener, black) = own.unzip::<f64, f64, _, _>();
        let columns = [[&first[..], &second].concat(), first, second, opener, black];
        println!("| {name} | {} |", columns.map(|scores| percent(&scores)).join(" | "));
    }
    Ok(())
}
