//! Gomoku in the arena, with the swap2 opening.

use anyhow::{Context, Result, bail};

use super::{Archive, Contest, Entry};
use crate::arena::fault::Offence;
use crate::arena::history::History;
use crate::arena::players::Player;
use crate::arena::players::gomocup::Gomocup;
use crate::arena::players::uci::Uci;
use crate::arena::referee::{Halt, Referee};
use crate::arena::result::GameResult;
use crate::arena::{Entrant, Protocol, Terms, openings};
use crate::{Game, Outcome, Side};
use trilude_gomoku::records::{Record, sgf};
use trilude_gomoku::{Move, Position, Rules};

impl Contest for Position {
    type Archive = Sgf;

    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a> {
        if entrant.protocol == Protocol::Gomocup || terms.is_swap2() {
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
        if referee.event().terms.is_swap2() {
            swap2(referee)?;
        }
        referee.play_out(seed)
    }

    fn plies(history: &History<Self>) -> usize {
        history.start.stones().count() + history.moves.len()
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

/// The first player places three stones. The second takes Black, or plays on as White, or adds two
/// stones and leaves that choice to the first. Whoever has White then moves.
///
/// An opening of three stones stands in for the first step.
fn swap2(referee: &mut Referee<Position>) -> Result<(), Halt> {
    if referee.history.position.stones().next().is_none() {
        decide(referee, Side::First, &[3])?;
    }
    let mut placed = decide(referee, Side::Second, &[0, 1, 2])?;
    if placed == 2 {
        // The player who chooses sits as White.
        referee.swap_colours();
        placed = decide(referee, Side::Second, &[0, 1])?;
    }
    if placed == 0 {
        referee.swap_colours();
    }
    Ok(())
}

/// Has `side` place one of the `allowed` numbers of stones, and returns which.
fn decide(referee: &mut Referee<Position>, side: Side, allowed: &[usize]) -> Result<usize, Halt> {
    let stones = referee.ask(side, |player, link, turn| player.swap2(link, turn))?;
    if !allowed.contains(&stones.len()) {
        let detail = format!("it placed {} stones where swap2 allows {allowed:?}", stones.len());
        return Err(Halt(side, Offence::IllegalMove.because(detail)));
    }
    stones.iter().try_for_each(|&stone| referee.play(side, stone))?;
    Ok(stones.len())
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
            sgf::write(&record)
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        Entry { file: "games.sgf".into(), is_first, text: records.into_iter().map(write).collect() }
    }
}
