//! Engines written for CheckerBoard. They are libraries, so a child process hosts each one.

mod host;

use std::time::Duration;

use anyhow::anyhow;

use super::{Choice, Player, Turn};
use crate::Game;
use crate::arena::clock::TimeControl;
use crate::arena::entrant::Entrant;
use crate::arena::fault::{Fault, Offence, quote};
use crate::arena::history::History;
use crate::arena::link::Link;
pub use host::host;
use host::{Call, Cells, MARK, Return};
use trilude_checkers::Position;
use trilude_checkers::board::Board;
use trilude_checkers::squares::column_and_row;

/// The API's colours, by [`crate::Side::index`].
const COLOURS: [i32; 2] = [2, 1];
const MAN: i32 = 4;
const KING: i32 = 8;
/// In `info`: this is the first search of a game.
const NEW_GAME: i32 = 1;
/// The documented size of a command, less its NUL. Cake overflows beyond it.
const COMMAND_BYTES: usize = 255;
/// On a clock, an engine is asked to aim for this part of it, plus the increment.
const MOVES_LEFT: u32 = 25;

pub struct CheckerBoard<'a> {
    entrant: &'a Entrant,
    is_new_game: bool,
    reads_clock: bool,
}

impl<'a> CheckerBoard<'a> {
    pub fn new(entrant: &'a Entrant) -> Self {
        Self { entrant, is_new_game: true, reads_clock: true }
    }
}

fn call(link: &mut Link, call: &Call) -> Result<Return, Fault> {
    link.send(serde_json::to_string(call).expect("a call is plain data"));
    link.until(|line| match serde_json::from_str(line.strip_prefix(MARK)?).ok()? {
        Ok(returned) => Some(Ok(returned)),
        Err::<_, String>(why) => Some(Err(Fault::Setup(anyhow!(why)))),
    })
}

/// The reply to a command, if the engine knows it.
fn command(link: &mut Link, text: String) -> Result<Option<String>, Fault> {
    let returned = call(link, &Call::Command(text))?;
    Ok((returned.value != 0).then_some(returned.text))
}

fn cells(board: &Board) -> Cells {
    let mut cells = Cells::default();
    for (square, piece) in (1..=32).filter_map(|square| Some((square, board.piece_at(square)?))) {
        // CheckerBoard counts columns from the diagram's right.
        let (column, row) = column_and_row(square);
        cells[7 - column][row] = COLOURS[piece.side.index()] | if piece.king { KING } else { MAN };
    }
    cells
}

/// The king moves that could lead to a repetition: as many of the latest as fit in a command.
fn game_history(position: &Position) -> String {
    let (mut board, moves) = position.since_conversion();
    let moves: Vec<_> = moves.collect();
    let texts: Vec<_> = moves.iter().map(|mv| format!(" {}-{}", mv.from(), mv.to())).collect();
    for (skipped, &mv) in moves.iter().enumerate() {
        let text = format!("set gamehist {board}{}", texts[skipped..].concat());
        if text.len() <= COMMAND_BYTES {
            return text;
        }
        board = board.after(mv);
    }
    format!("set gamehist {board}")
}

/// Whether the engine of this name can be told a clock. Cake keeps none, and takes a bit of the
/// clock's unit for an order to score every move, which costs it depth.
fn reads_clock(name: &str) -> bool {
    !name.trim_start().to_ascii_lowercase().starts_with("cake")
}

/// The seconds to aim for, and a clock as the API packs it into `info` and `moreinfo`.
fn time_arguments(limits: &TimeControl, reads_clock: bool) -> (f64, i32, i32) {
    let share = limits.clock.map(|left| (left / MOVES_LEFT + limits.increment).min(left / 4));
    let seconds = limits.move_time.into_iter().chain(share).min().unwrap_or_default().as_secs_f64();
    let Some(left) = limits.clock.filter(|_| reads_clock && limits.move_time.is_none()) else {
        return (seconds, 0, 0);
    };
    let count = |time: Duration, unit: i32| time.as_millis() / 10_u128.pow(unit as u32 - 1);
    let fits = |&unit: &i32| count(left.max(limits.increment), unit) <= u16::MAX.into();
    let unit = (1..3).find(fits).unwrap_or(3);
    let field = |time| count(time, unit).min(u16::MAX.into()) as u32;
    (seconds, unit << 2, (field(left) << 16 | field(limits.increment)) as i32)
}

impl Player<Position> for CheckerBoard<'_> {
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault> {
        let name = command(link, "name".into())?;
        self.reads_clock = name.as_deref().is_none_or(reads_clock);
        let hash = self.entrant.hash_mib().map(|mib| ("hashsize".into(), mib.to_string()));
        for (key, value) in hash.iter().chain(&self.entrant.options) {
            // Engines are careless with this return value, so it cannot show a mistyped option.
            command(link, format!("set {key} {value}"))?;
        }
        Ok(name)
    }

    fn new_game(&mut self, _: &mut Link, _: &History<Position>) -> Result<(), Fault> {
        self.is_new_game = true;
        Ok(())
    }

    fn choose(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        let position = &turn.history.position;
        let (board, side) = (position.board(), position.turn());
        command(link, game_history(position))?;
        let (seconds, clock_info, more_info) = time_arguments(&turn.limits, self.reads_clock);
        let info = clock_info | if std::mem::take(&mut self.is_new_game) { NEW_GAME } else { 0 };
        let (before, colour) = (Box::new(cells(board)), COLOURS[side.index()]);
        let returned =
            call(link, &Call::GetMove { cells: before, colour, seconds, info, more_info })?;
        let found =
            position.moves().into_iter().find(|&mv| cells(&board.after(mv)) == returned.cells);
        found.map(Choice::bare).ok_or_else(|| {
            let said = quote(&returned.text);
            Offence::IllegalMove.because(format!("no legal move gives its board; it said {said}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_lie_where_checkerboard_has_them() {
        let cells = cells(&"B:W29,K32:B1,K4,5".parse().unwrap());
        assert_eq!(
            [cells[6][0], cells[0][0], cells[7][1], cells[7][7], cells[1][7]],
            [6, 10, 6, 5, 9]
        );
    }

    #[test]
    fn a_clock_is_packed_in_the_finest_unit_that_fits() {
        let packed = |seconds| {
            let (clock, increment) = (Some(Duration::from_secs(seconds)), Duration::from_secs(1));
            let (_, info, more) =
                time_arguments(&TimeControl { clock, increment, ..<_>::default() }, true);
            (info, more as u32 >> 16, more & 0xffff)
        };
        assert_eq!(packed(60), (4, 60_000, 1000));
        assert_eq!(packed(66), (8, 6600, 100));
        assert_eq!(packed(9000), (12, 65_535, 10));
    }

    #[test]
    fn cake_gets_its_share_of_a_long_clock_and_no_bit_that_it_would_misread() {
        let limits = TimeControl { clock: Some(Duration::from_secs(100)), ..<_>::default() };
        assert_eq!(time_arguments(&limits, reads_clock("Cake 1.89g")), (4.0, 0, 0));
        assert_eq!(time_arguments(&limits, reads_clock("Kingsrow 1.19e")), (4.0, 8, 10_000 << 16));
    }
}
