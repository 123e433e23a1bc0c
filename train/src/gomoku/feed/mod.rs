//! What `train/distil` reads from this program's standard output. The two change together, and
//! nothing that passes between them is stored.

mod branches;
mod row;

use std::io::{Write as _, stdout};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use trilude_core::{Game as _, Side};
use trilude_gomoku::board::shape::{ARMS, Arm, SHAPES};
use trilude_gomoku::board::{Board, Pattern};
use trilude_gomoku::net::Vocabulary;
use trilude_gomoku::net::file::player;
use trilude_gomoku::net::inputs::question;
use trilude_gomoku::{Position, Rule};

use super::fit::label;
use super::games::{self, Record};
use super::openings::MIX;
use super::weights::read_net;
use crate::pool;
use row::Row;

/// The λ of each of a position's targets.
const LAMBDAS: [f32; 3] = [0.85, 0.5, 0.95];
/// A position is left out if trying so many fours wins it.
const FOURS: u32 = 24;

#[derive(clap::Subcommand)]
pub enum Feed {
    /// How each side reads a line under each rule, as JSON
    Vocabularies,
    /// The positions of games, with their targets and the moves that followed
    Games { folder: PathBuf },
    /// Batches, without end, of the positions that a net's policy reaches from those of games
    Branches {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
        #[arg(long)]
        net: PathBuf,
        #[arg(long)]
        batch: usize,
    },
}

impl Feed {
    pub fn run(&self, seed: u64) -> Result<()> {
        match self {
            Self::Vocabularies => {
                let all = Rule::ALL.map(|rule| Side::BOTH.map(|side| vocabulary(rule, side)));
                Ok(serde_json::to_writer(stdout(), all.as_flattened())?)
            }
            Self::Games { folder } => {
                let games = read(std::slice::from_ref(folder))?;
                let parts: Vec<_> = games.chunks(100).collect();
                pool::in_order(
                    &mut vec![(); pool::threads()],
                    &mut (0..parts.len() as u64),
                    &|(), nth| Ok(parts[nth as usize].iter().flat_map(positions).collect()),
                    &mut write,
                )
            }
            Self::Branches { folders, net, batch } => {
                branches::run(&read(folders)?, &read_net(net)?, *batch, seed)
            }
        }
    }
}

/// The games that have one of self-play's rules and sizes.
fn read(folders: &[PathBuf]) -> Result<Vec<Record>> {
    let is_usual = |game: &Record| MIX.contains(&(game.rules.rule, game.rules.width.into()));
    Ok(games::read(folders)?.0.into_iter().flatten().filter(is_usual).collect())
}

fn write(rows: Vec<Row>) -> Result<()> {
    Ok(stdout().write_all(bytemuck::cast_slice(&rows))?)
}

/// `arms` has the number of the arm that five cells make, given two bits for each and the nearest
/// lowest. `words` has, for each pair of arms, the outline and the pattern in one number, or -1.
fn vocabulary(rule: Rule, side: Side) -> Value {
    let vocabulary = Vocabulary::new(rule, side);
    let arm = |cells: usize| Arm::read((0..5).map(|nth| cells >> (2 * nth) & 3), side, rule);
    let word = |shape| {
        let parts = vocabulary.word(shape).checked_sub(1).map(|nth| vocabulary.parts[nth]);
        parts.map_or(-1, |(outline, pattern)| (outline * Pattern::ALL.len() + pattern) as i32)
    };
    let words: Vec<_> = (0..SHAPES).map(word).collect();
    json!({
        "player": player(rule, side),
        "arms": (0..1 << 10).map(|cells| arm(cells).number()).collect::<Vec<_>>(),
        "words": words.chunks(ARMS).collect::<Vec<_>>(),
    })
}

fn positions(game: &Record) -> Vec<Row> {
    let labelled = LAMBDAS.map(|lambda| label(game, lambda).plies);
    let (mut board, mut rows) = (Board::new(&Position::start(&game.rules)), Vec::new());
    for (ply, &(mv, score)) in game.plies.iter().enumerate() {
        if let Some(question) = score.and_then(|_| question(&mut board, FOURS)) {
            let results = labelled.each_ref().map(|plies| plies[ply].1.map_or(0.5, |l| l.result));
            let sequel = game.plies[ply..].iter().map(|ply| ply.0);
            rows.push(Row::new(&board, question, results, sequel));
        }
        board.make(mv);
    }
    rows
}
