//! Gomoku in the arena, under any opening rule.

use anyhow::{Context, Result, bail};

use super::{Archive, Contest, Entry};
use crate::arena::entrant::{Entrant, Protocol};
use crate::arena::history::History;
use crate::arena::openings;
use crate::arena::players::Player;
use crate::arena::players::gomocup::Gomocup;
use crate::arena::players::uci::Uci;
use crate::arena::referee::{Halt, Referee};
use crate::arena::result::GameResult;
use crate::arena::terms::Terms;
use crate::{Game, Outcome};
use trilude_core::Plugin;
use trilude_gomoku::opening::record::to_stones;
use trilude_gomoku::records::{Record, sgf};
use trilude_gomoku::{Move, OpeningRule, Position, Rules};

impl Contest for Position {
    type Archive = Sgf;

    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a> {
        if entrant.protocol == Protocol::Gomocup {
            Box::new(Gomocup::new(entrant))
        } else {
            Box::new(Uci::new(entrant, terms))
        }
    }

    fn read_opening(line: &str, rules: &Rules) -> Result<History<Self>> {
        if line.contains(char::is_alphabetic) {
            return openings::read_line(line, rules);
        }
        let mut history = History::new(Self::start(rules));
        offsets(line, rules)?.into_iter().try_for_each(|mv| history.play(mv))?;
        Ok(history)
    }

    fn conduct(referee: &mut Referee<Self>, seed: u64) -> Result<Outcome, Halt> {
        referee.begin()?;
        while referee.history.position.phase().is_some() {
            let side = referee.history.position.turn();
            let choice = referee.ask(side, |player, link, turn| {
                player.reseed(link, seed);
                player.choose(link, turn)
            })?;
            referee.play(side, choice.mv)?;
            if Self::swaps_sides(choice.mv) {
                referee.swap_colours();
            }
        }
        referee.play_out(seed)
    }

    fn plain(&self) -> Self {
        self.free()
    }

    fn plies(history: &History<Self>) -> usize {
        history.position.stones().count() + history.moves.iter().filter(|mv| mv.is_pass()).count()
    }
}

/// Reads Gomocup's `dx,dy, dx,dy`: distances from the centre of the board.
fn offsets(line: &str, rules: &Rules) -> Result<Vec<Move>> {
    let numbers = openings::words(line).map(|word| word.parse::<i8>().ok());
    let numbers: Vec<_> =
        numbers.collect::<Option<_>>().context("expected offsets such as -1,0, 2,1")?;
    let (pairs, []) = numbers.as_chunks() else { bail!("an offset lacks its second number") };
    let point = |&[dx, dy]: &[i8; 2]| {
        let along =
            |side: u8, offset| (side / 2).checked_add_signed(offset).filter(|&at| at < side);
        let point = along(rules.width, dx).zip(along(rules.height, dy));
        point.map(|(x, y)| Move::at(x, y)).with_context(|| format!("{dx},{dy} is off the board"))
    };
    pairs.iter().map(point).collect()
}

/// All the games in one file.
#[derive(Default)]
pub struct Sgf {
    has_begun: bool,
}

impl Archive<Position> for Sgf {
    fn enter(&mut self, result: &GameResult, records: Vec<Record>) -> Entry {
        let write = |mut record: Record| {
            record.tags.push("RO", result.game);
            // Release d568cb7 kept only the stones of a swap2 game, so who swapped is not known.
            let is_bare = record.start.phase().is_some()
                && record.main.moves().all(|mv| mv.is_point() || mv.is_pass());
            if is_bare && record.start.rules().opening == OpeningRule::Swap2 {
                record.start = record.start.free();
            }
            sgf::write(&to_stones(record))
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        Entry { file: "games.sgf".into(), is_first, text: records.into_iter().map(write).collect() }
    }
}
