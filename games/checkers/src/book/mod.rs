//! The opening book: searched boards, and the scores that they back up to each other.

mod file;
pub mod grow;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::Move;
use super::board::Board;
use trilude_core::job::derive_seed;
use trilude_core::{Line, Score};

/// A move and its worth to the player who makes it.
pub type Scored = (Move, i32);

/// Boards without kings, so that no line in it can repeat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Book {
    /// The best few moves of each board, best first, as its own search scored them.
    searched: HashMap<Board, Vec<Scored>>,
}

impl Book {
    /// The book that comes with the engine.
    pub fn embedded() -> Arc<Self> {
        static BOOK: Lazy<Arc<Book>> = Lazy::new(|| {
            let bytes = include_bytes!("../../assets/checkers.book");
            Book::from_bytes(bytes).expect("a test loads the embedded book").into()
        });
        BOOK.clone()
    }

    /// How many boards it holds.
    pub fn size(&self) -> usize {
        self.searched.len()
    }

    /// Adds the boards of another book that this one lacks.
    pub fn merge(&mut self, other: Self) {
        for (board, moves) in other.searched {
            self.searched.entry(board).or_insert(moves);
        }
    }

    /// The book's moves for a board, best first, each with the line that its score comes from.
    pub fn lines(&self, board: &Board) -> Vec<Line<Move>> {
        let mut minimax = Minimax::new(&self.searched);
        let moves = minimax.moves(board);
        let line = |(first, score): Scored| {
            let (mut moves, mut board) = (vec![first], board.after(first));
            while let Some(&(mv, _)) = minimax.moves(&board).first() {
                moves.push(mv);
                board = board.after(mv);
            }
            Line::new(Score::Centi(score), moves)
        };
        moves.into_iter().map(line).collect()
    }

    /// One of the lines that score within `margin` of the best.
    pub fn choose(&self, board: &Board, margin: i32, seed: u64) -> Option<Line<Move>> {
        let mut lines = self.lines(board);
        let best = lines.first()?.score.centi();
        lines.retain(|line| line.score.centi() >= best - margin);
        let chosen = derive_seed(seed, board.key()) % lines.len() as u64;
        Some(lines.swap_remove(chosen as usize))
    }
}

/// Backs scores up through a set of searched boards, visiting each once.
struct Minimax<'a> {
    searched: &'a HashMap<Board, Vec<Scored>>,
    values: HashMap<Board, i32>,
}

impl<'a> Minimax<'a> {
    fn new(searched: &'a HashMap<Board, Vec<Scored>>) -> Self {
        Self { searched, values: HashMap::new() }
    }

    /// A board's moves, best first. A move to another searched board takes that board's value.
    fn moves(&mut self, board: &Board) -> Vec<Scored> {
        let mut moves = self.searched.get(board).cloned().unwrap_or_default();
        for (mv, score) in &mut moves {
            *score = self.value(&board.after(*mv)).map_or(*score, |value| -value);
        }
        moves.sort_by_key(|&(_, score)| Reverse(score));
        moves
    }

    fn value(&mut self, board: &Board) -> Option<i32> {
        if let Some(&value) = self.values.get(board) {
            return Some(value);
        }
        let (_, value) = *self.moves(board).first()?;
        self.values.insert(*board, value);
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves that lead to a board, and its own moves with their scores.
    type Entry<'a> = (&'a [&'a str], &'a [(&'a str, i32)]);

    fn book(entries: &[Entry]) -> Book {
        let entry = |&(path, moves): &Entry| {
            let play = |board: Board, text: &&str| board.after(board.parse_move(text).unwrap());
            let board = path.iter().fold(Board::START, play);
            let scored = |&(text, score)| (board.parse_move(text).unwrap(), score);
            (board, moves.iter().map(scored).collect())
        };
        Book { searched: entries.iter().map(entry).collect() }
    }

    #[test]
    fn a_deeper_refutation_changes_the_choice_and_variety_keeps_to_its_margin() {
        let book = book(&[
            (&[], &[("11-15", 9), ("9-14", 5), ("11-16", 3)]),
            (&["11-15"], &[("23-19", 40), ("22-18", -9)]),
        ]);
        let choices = |margin| {
            let choose = |seed| book.choose(&Board::START, margin, seed).unwrap().moves;
            let mut lines: Vec<_> = (0..40).map(|seed| format!("{:?}", choose(seed))).collect();
            lines.sort();
            lines.dedup();
            lines
        };
        assert_eq!(choices(0), ["[9-14]"]);
        assert_eq!(choices(2), ["[11-16]", "[9-14]"]);
        assert_eq!(choices(45), ["[11-15, 23-19]", "[11-16]", "[9-14]"]);
    }

    #[test]
    fn the_embedded_book_covers_every_three_move_opening() {
        let book = Book::embedded();
        assert!(grow::openings().iter().all(|board| !book.lines(board).is_empty()));
        assert_eq!(Book::from_bytes(&book.to_bytes()).as_ref(), Ok(&*book));
    }
}
