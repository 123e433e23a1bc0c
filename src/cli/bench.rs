//! `trilude bench`: fixed searches, whose node count is a fingerprint of the engine.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::thinking::{Thinking, think};
use super::{Answer, Globals};
use crate::games::GameName;
use crate::{Analysis, Engine, Game, Limits, Request};
use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_core::with;
use trilude_gomoku as gomoku;
use trilude_gomoku::Rule;

const CHECKERS_DEPTH: u32 = 19;
const CHECKERS: [&str; 5] = [
    "startpos",
    "W:W17,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,6,7,8,9,10,11,12,13",
    "B:W18,19,21,23,24,26,29,30,31,32:B1,2,3,4,6,7,9,10,11,12",
    "B:W13,17,19,21,22,23,26:B1,2,6,9,10,12,14",
    "W:WK2,10,20,21:B1,3,K22,K23",
];

const GOMOKU_DEPTH: u32 = 9;
const GOMOKU: [(Rule, &str); 5] = [
    (Rule::Freestyle, "c3e5d7"),
    (Rule::Freestyle, "b12d11e13f10c9"),
    (Rule::Standard, "m3k4l6j6m8"),
    (Rule::Renju, "h8i9j10i7i8"),
    (Rule::Caro, "d4e4f6e7c6"),
];

const BACKGAMMON_DEPTH: u32 = 3;
const BACKGAMMON: [&str; 5] = [
    "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10",
    "XGID=-a----E-CAA-fC---c-e----B-:0:0:1:55:1:0:0:9:10",
    "XGID=-b---BD-B---cD---cbcb--AA-:0:0:1:21:0:0:0:0:10",
    "XGID=--BBBBC-----bB----bcdBbb--:1:-1:1:62:2:4:0:7:10",
    "XGID=-a-BBBD-B--aaB---bbcbbA---:0:0:1:00:0:0:0:0:10",
];

/// Run fixed searches, and print their nodes and speed
#[derive(clap::Args)]
#[command(after_help = "Each game has its own fixed depth, which a limit replaces.

Examples:
  trilude bench
  trilude bench gomoku --threads 2 --time 1s")]
pub struct Args {
    /// The game [default: all three]
    #[arg(ignore_case = true)]
    game: Option<GameName>,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let mut total = Analysis::<()>::default();
    for game in GameName::ALL.into_iter().filter(|&game| args.game.is_none_or(|only| only == game))
    {
        let bench = Bench { thinking: &args.thinking, globals };
        let (nodes, time) = match game {
            GameName::Checkers => {
                bench.run::<checkers::Engine>(CHECKERS.map(|fen| ((), fen)), CHECKERS_DEPTH)
            }
            GameName::Gomoku => {
                let positions =
                    GOMOKU.map(|(rule, moves)| (with!(gomoku::Rules::default(), rule), moves));
                bench.run::<gomoku::Engine>(positions, GOMOKU_DEPTH)
            }
            GameName::Backgammon => bench.run::<backgammon::Engine>(
                BACKGAMMON.map(|id| (Default::default(), id)),
                BACKGAMMON_DEPTH,
            ),
        }?;
        total.nodes += nodes;
        total.elapsed += time;
    }
    let (nodes, nps) = (total.nodes, total.nodes_per_second());
    let json = json!({ "nodes": nodes, "nps": nps });
    Ok(globals.print(&Answer { text: format!("{nodes} nodes {nps} nps"), json })?)
}

struct Bench<'a> {
    thinking: &'a Thinking,
    globals: &'a Globals,
}

impl Bench<'_> {
    /// The nodes and the time of all searches.
    fn run<E: Engine>(
        &self,
        positions: impl IntoIterator<Item = (<E::Game as Game>::Rules, &'static str)>,
        depth: u32,
    ) -> Result<(u64, Duration)> {
        // The user's own tables would change the fingerprint.
        let mut engine: E = self.thinking.configure(E::default())?;
        let request = Request::new(self.thinking.given_limits().unwrap_or(Limits::depth(depth)));
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for (rules, text) in positions {
            engine.new_game();
            let analysis = think(&mut engine, &E::Game::parse(text, &rules)?, &request);
            let (game, depth, nps) = (E::Game::NAME, analysis.depth, analysis.nodes_per_second());
            self.globals.print(&Answer {
                text: format!("{game:10} depth {depth:2} {:>10} nodes {nps:>9} nps  {text}", analysis.nodes),
                json: json!({ "game": game, "position": text, "depth": depth, "nodes": analysis.nodes, "nps": nps }),
            })?;
            nodes += analysis.nodes;
            time += analysis.elapsed;
        }
        Ok((nodes, time))
    }
}
