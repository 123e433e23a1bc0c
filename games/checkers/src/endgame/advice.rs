//! Chooses moves by the tables.

use std::cmp::Reverse;

use super::layout::Place;
use super::{Miss, Tables, Value, Wdl};
use crate::board::Board;
use crate::position::QUIET_PLY_LIMIT;
use crate::{Move, Position};
use trilude_core::{Game, Line, Outcome, Score};

/// What a move is worth to the player who makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveValue {
    pub mv: Move,
    /// Its MTC counts the move itself, so it is 1 for a conversion.
    pub value: Value,
}

/// What the tables say at the root of a search.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Every candidate, best first.
    pub lines: Vec<Line<Move>>,
    /// How many of them have the best result.
    pub keeping: usize,
    /// Whether the first is known to be the best of those, so that no search is needed.
    pub settled: bool,
}

impl Value {
    fn score(self) -> Score {
        match self.wdl {
            Wdl::Win => Score::TableWin(self.mtc),
            Wdl::Draw => Score::TableDraw,
            Wdl::Loss => Score::TableLoss(self.mtc),
        }
    }

    /// Whether the 40-move rule ends the game in `position` before the conversion can be forced.
    pub fn is_too_slow(self, position: &Position) -> bool {
        self.mtc.is_some_and(|mtc| position.quiet_plies() + mtc as usize > QUIET_PLY_LIMIT)
    }
}

impl Tables {
    /// Ranks `candidates`, if the tables cover them all. Faults become warnings. `give_up` ends
    /// the optional work: making up for a missing MTC file, and extending the best line.
    pub fn advise(
        &self,
        position: &Position,
        candidates: &[Move],
        give_up: &dyn Fn() -> bool,
    ) -> Option<Advice> {
        let board = position.board();
        if board.piece_count() > self.max_pieces() {
            return None;
        }
        self.recover_mtc(board, give_up).inspect_err(|miss| self.report(miss)).ok()?;
        let ranked = self.rank(position, candidates).inspect_err(|miss| self.report(miss)).ok()?;
        let best = ranked.first()?;
        let keeping = ranked.iter().take_while(|other| other.value.wdl == best.value.wdl).count();
        let settled = (best.value.wdl, best.value.mtc) == (Wdl::Win, Some(1))
            || ranked[..keeping].iter().all(|keeper| keeper.value.mtc.is_some());
        let line = |ranked: &MoveValue| Line::new(ranked.value.score(), vec![ranked.mv]);
        let mut lines: Vec<_> = ranked.iter().map(line).collect();
        if best.value.wdl != Wdl::Draw {
            let rest = self.best_play(board.after(best.mv));
            let plies = best.value.mtc.map_or(0, |mtc| mtc as usize - 1);
            let in_time = std::iter::repeat_with(give_up).take_while(|&late| !late).take(plies);
            lines[0].moves.extend(in_time.zip(rest).map(|(_, mv)| mv));
        }
        Some(Advice { lines, keeping, settled })
    }

    /// If the MTC of `board` cannot be read, works it out from the WDL files, along with that of
    /// all positions before the next conversion. After `give_up` the work goes on unattended.
    pub fn recover_mtc(&self, board: &Board, give_up: &dyn Fn() -> bool) -> Result<(), Miss> {
        if let (Err(miss), Some(place)) = (self.mtc(board, self.wdl(board)?), Place::of(board)) {
            self.report_damage(&miss);
            self.recovery.solve(self.files.folder(), place.sheet, give_up);
        }
        Ok(())
    }

    /// The values of `moves`, best first. A damaged MTC file becomes a warning.
    ///
    /// A win goes by least MTC, a loss by most, and a draw by the opponent's ways to go wrong.
    /// The least MTC is also the best chance against the 40-move counter, in time or not.
    pub fn rank(&self, position: &Position, moves: &[Move]) -> Result<Vec<MoveValue>, Miss> {
        let board = position.board();
        let mut ranked = Vec::with_capacity(moves.len());
        for &mv in moves {
            let next = board.after(mv);
            let wdl = -self.wdl(&next)?;
            let onward = self.mtc(&next, -wdl).inspect_err(|miss| self.report_damage(miss)).ok();
            let mtc = match wdl {
                Wdl::Draw => Some(0),
                _ if board.converts(mv) => Some(1),
                _ => onward.map(|mtc| mtc + 1),
            };
            // Lower is better. An unknown distance ranks as a very long one.
            let [plies, onward] = [mtc, onward].map(|mtc| mtc.map_or(i64::MAX, i64::from));
            let next_is_late = onward > QUIET_PLY_LIMIT as i64;
            let order = match wdl {
                Wdl::Win => {
                    let repeats = allows_repetition(position, mv, 1);
                    [repeats.into(), plies, next_is_late.into(), balance(&next), onward]
                }
                Wdl::Loss => {
                    let repeats = allows_repetition(position, mv, 0);
                    [(!repeats).into(), -plies, (!next_is_late).into(), balance(&next), -onward]
                }
                Wdl::Draw => {
                    let (wrong, right) = self.replies(&next);
                    [-wrong, right, balance(&next), 0, 0]
                }
            };
            ranked.push(((Reverse(wdl), order), MoveValue { mv, value: Value { wdl, mtc } }));
        }
        ranked.sort_by_key(|&(order, _)| order);
        Ok(ranked.into_iter().map(|(_, value)| value).collect())
    }

    /// Best play from `board`, with no draw by rule, for as long as the tables give it.
    pub fn best_play(&self, mut board: Board) -> impl Iterator<Item = Move> {
        std::iter::from_fn(move || {
            let position = Position::new(board);
            let best = self.rank(&position, &position.moves()).ok()?.first()?.mv;
            board = board.after(best);
            Some(best)
        })
    }

    /// The result of a game, where the tables leave no doubt of it. A win that cannot convert
    /// before the 40-move rule applies has to be played out.
    pub fn adjudicate(&self, position: &Position) -> Option<Outcome> {
        const REASON: &str = "endgame tables";
        let board = position.board();
        if board.piece_count() > self.max_pieces() {
            return None;
        }
        let value = self.value(board).inspect_err(|miss| self.report_damage(miss)).ok()?;
        let winner = match value.wdl {
            Wdl::Draw => return Some(Outcome::draw(REASON)),
            Wdl::Win => board.turn(),
            Wdl::Loss => !board.turn(),
        };
        let in_time = value.mtc.is_some() && !value.is_too_slow(position);
        in_time.then_some(Outcome::win(winner, 1, REASON))
    }

    /// How many moves in a drawn position lose, and how many do not.
    fn replies(&self, board: &Board) -> (i64, i64) {
        let moves = board.moves();
        let loses = |&&mv: &&Move| self.wdl(&board.after(mv)) == Ok(Wdl::Win);
        let wrong = moves.iter().filter(loses).count();
        (wrong as i64, (moves.len() - wrong) as i64)
    }

    fn report(&self, miss: &Miss) {
        if let Miss::Table(error) = miss {
            self.warn(error);
        }
    }

    fn report_damage(&self, miss: &Miss) {
        if !miss.is_absence() {
            self.report(miss);
        }
    }
}

/// Whether `mv`, or a line of up to `replies` more plies, brings a board up for the third time.
fn allows_repetition(position: &Position, mv: Move, replies: u32) -> bool {
    // Eight plies are the fewest that can show a board three times.
    if position.quiet_plies() + (replies as usize) < 7 || position.board().converts(mv) {
        return false;
    }
    let mut next = position.clone();
    next.play(mv).is_ok()
        && (next.earlier_boards().filter(|old| old == next.board()).count() >= 2
            || replies > 0
                && next
                    .moves()
                    .into_iter()
                    .any(|reply| allows_repetition(&next, reply, replies - 1)))
}

/// The mover's lead in pieces once all pending captures are made. It keeps a winner from giving
/// pieces away only because it can afford to.
fn balance(board: &Board) -> i64 {
    const GAME_OVER: i64 = 100;
    if !board.can_move() {
        return -GAME_OVER;
    }
    if board.has_capture() {
        return board
            .moves()
            .into_iter()
            .map(|mv| -balance(&board.after(mv)))
            .fold(-GAME_OVER, i64::max);
    }
    let own = board.masks()[board.turn().index()].count_ones();
    2 * i64::from(own) - i64::from(board.piece_count())
}
