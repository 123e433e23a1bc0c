//! Self-play.

use std::path::Path;

use anyhow::{Context as _, Result};
use rand::Rng;
use trilude_core::job::Shard;
use trilude_core::search::Budget;
use trilude_core::{Engine as _, Game, Limits, Line, Request, Score, Signals};
use trilude_gomoku::board::Board;
use trilude_gomoku::net::Net;
use trilude_gomoku::threats::Prover;
use trilude_gomoku::{Engine, Move, Position};

use super::games::{self, Record};
use super::openings::{FAIR_SCORE, opening, random_near, rules_of_game};
use crate::selfplay::{self, Part};
use crate::{Random, pool};

const GAMES_PER_FILE: u64 = 100;
const PROVER_MIB: usize = 2;
/// Most games stop here, as the drawn ones would otherwise take most of the time.
const USUAL_PLIES: usize = 80;
const LONG_GAME_CHANCE: f64 = 0.15;
/// The chance of a random move, which shows the net the lopsided positions that searches meet.
const RANDOM_MOVE_CHANCE: f64 = 0.02;
/// A game stops once five is this few plies away.
const PLAIN_WIN: u32 = 7;

#[derive(clap::Args)]
#[group(id = "selfplay")]
pub struct Settings {
    /// How many games to play, rounded up to a hundred
    #[arg(long, default_value_t = 1000)]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    /// The prover's nodes for each move, to find the wins that the search has missed
    #[arg(long, default_value_t = 0)]
    proof_nodes: u64,
}

impl Settings {
    pub fn play(&self, net: &Net, (seed, shard): (u64, Shard), out: &Path) -> Result<()> {
        let Self { nodes, proof_nodes, .. } = *self;
        let mut players = pool::states(|| {
            let mut engine = Engine::default();
            engine.set_net(Some(net.clone()));
            engine.set_option("Hash", &(1 + nodes / 5000).min(256).to_string())?;
            // Its hints would be learned as part of the policy, and then counted twice.
            engine.set_option("Donors", "off")?;
            let prover = (proof_nodes > 0).then(|| Prover::new(PROVER_MIB));
            Ok(Player { engine, nodes, prover, proof_nodes })
        })?;
        std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
        let part = |file| Part {
            path: out.join(format!("{seed}-{file:06}.games")),
            games: (file * GAMES_PER_FILE..(file + 1) * GAMES_PER_FILE).collect(),
        };
        let files = (0..self.games.div_ceil(GAMES_PER_FILE)).filter(|&file| shard.owns(file));
        selfplay::play_parts(&mut players, &files.map(part).collect::<Vec<_>>(), seed)
    }
}

struct Player {
    engine: Engine,
    nodes: u64,
    prover: Option<Prover>,
    proof_nodes: u64,
}

impl Player {
    fn choose(&mut self, position: &Position) -> Line<Move> {
        // Any time limit makes the engine play a forced move at once.
        let mut limits = Limits::nodes(self.nodes);
        limits.move_time = Some(std::time::Duration::from_secs(3600));
        let line = self.engine.analyse(position, &Request::new(limits)).lines.remove(0);
        let (Some(prover), Score::Centi(_)) = (&mut self.prover, line.score) else {
            return line;
        };
        let signals = Signals::default();
        let budget = Budget::new(&Limits::nodes(self.proof_nodes), &signals, 1);
        let win = prover.glance(&Board::new(position), &mut Prover::counter(&budget));
        win.map_or(line, |(mv, plies)| Line::new(Score::Win(plies as u32), vec![mv]))
    }
}

impl selfplay::Player for Player {
    type Record = Record;

    fn play(&mut self, number: u64, random: &mut Random) -> Result<Record> {
        let rules = rules_of_game(number);
        self.engine.new_game();
        self.prover.iter_mut().for_each(Prover::clear);
        let mut position = opening(&mut self.engine, rules, random)?;
        let mut plies: Vec<_> = position.stones().map(|(mv, _)| (mv, None)).collect();
        let length = if random.random_bool(LONG_GAME_CHANCE) {
            usize::from(rules.width).pow(2)
        } else {
            USUAL_PLIES
        };
        while position.outcome().is_none() && plies.len() < length {
            let last = plies[plies.len() - 1].0;
            let line = self.choose(&position);
            let is_calm = line.moves.len() > 1 && line.score.centi().abs() < FAIR_SCORE;
            let strays = is_calm && random.random_bool(RANDOM_MOVE_CHANCE);
            let ply = match strays.then(|| random_near(&position, last, 2, random)).flatten() {
                Some(mv) => (mv, None),
                None => (line.moves[0], Some(line.score.centi())),
            };
            position.play(ply.0)?;
            plies.push(ply);
            if matches!(line.score, Score::Win(..=PLAIN_WIN)) {
                break;
            }
        }
        Ok(Record { rules, plies })
    }

    fn encode(records: &[Record]) -> Vec<u8> {
        games::encode(records)
    }
}

#[cfg(test)]
mod tests {
    use trilude_gomoku::{Rule, Rules};

    use super::*;

    #[test]
    fn the_prover_finds_the_win_that_a_short_search_has_missed() {
        let rules = Rules::new(Rule::Renju, 15, 15).unwrap();
        let position = Position::parse("k4m3h1m5l5j3j6k3l3", &rules).unwrap();
        let wins = [None, Some(Prover::new(PROVER_MIB))].map(|prover| {
            let (engine, proof_nodes) = (Engine::default(), 1000);
            let line = Player { engine, nodes: 10, prover, proof_nodes }.choose(&position);
            matches!(line.score, Score::Win(_))
        });
        assert_eq!(wins, [false, true]);
    }
}
