//! Legal plays, one for each distinct resulting board.

use std::fmt;

use arrayvec::ArrayVec;

use super::dice::Dice;
use super::places::{BAR, HOME, OFF, across};
use super::sides::Board;

/// More than the plays of one throw that move a man twice or bear one off.
const MOST_AMBIGUOUS: usize = 64;

/// One man moved by one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub from: u8,
    pub die: u8,
}

impl Step {
    /// The point that it lands on, or [`OFF`].
    #[inline]
    pub const fn to(self) -> u8 {
        self.from.saturating_sub(self.die)
    }
}

/// Up to four steps, a byte each, in an order in which they can be played.
///
/// The generator gives one play for each resulting board, always the same one, so its plays
/// can be compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Play(u32);

impl Play {
    /// The play of a side that cannot move.
    pub const PASS: Self = Self(0);

    #[inline]
    pub fn steps(self) -> impl Iterator<Item = Step> + Clone {
        let count = 4 - self.0.leading_zeros() / 8;
        let bytes = (0..count).rev().map(move |index| (self.0 >> (8 * index)) as u8);
        bytes.map(|byte| Step { from: byte >> 3, die: byte & 7 })
    }

    #[inline]
    const fn then(self, step: Step) -> Self {
        Self(self.0 << 8 | (step.from << 3 | step.die) as u32)
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.steps()).finish()
    }
}

impl Board {
    /// Calls `visit` with each legal play and the board after it, still seen by the side that
    /// moved. A side that cannot move has the one play [`Play::PASS`].
    #[inline]
    pub fn for_each_play(self, dice: Dice, mut visit: impl FnMut(Play, Board)) {
        let start = Partial::new(self);
        if dice.is_double() {
            start.play_double(dice.high(), start.playable(dice.high()), BAR, &mut visit);
        } else if !start.play_both(dice, &mut visit) {
            start.play_one(dice, &mut visit);
        }
    }

    /// What [`Board::for_each_play`] visits.
    pub fn plays(self, dice: Dice) -> Vec<(Play, Board)> {
        let mut plays = Vec::new();
        self.for_each_play(dice, |play, board| plays.push((play, board)));
        plays
    }

    /// The board after one of [`Board::plays`], still seen by the side that moved.
    #[must_use]
    pub fn after(self, play: Play) -> Self {
        play.steps().try_fold(self, Self::step).expect("the steps of a legal play are legal")
    }

    /// The board after one step, if that step, taken alone, is legal.
    pub fn step(self, step: Step) -> Option<Self> {
        let start = Partial::new(self);
        let in_range = step.from <= BAR && (1..=6).contains(&step.die);
        (in_range && start.sources(step.die) >> step.from & 1 != 0).then(|| start.then(step).board)
    }
}

/// A play under way. The sets of points are in the mover's numbering.
#[derive(Clone, Copy)]
struct Partial {
    board: Board,
    play: Play,
    occupied: u32,
    /// Points that the opponent has not made.
    open: u32,
    blots: u32,
}

impl Partial {
    #[inline]
    fn new(board: Board) -> Self {
        let open = across(!board.opponent.made());
        let blots = across(board.opponent.occupied()) & open;
        Self { board, play: Play::PASS, occupied: board.mover.occupied(), open, blots }
    }

    /// The places from which a man can move `die` pips.
    #[inline]
    fn sources(&self, die: u8) -> u32 {
        let sources = self.occupied & self.open << die;
        if self.occupied >> BAR != 0 {
            sources & 1 << BAR
        } else if self.occupied >> (HOME + 1) != 0 || self.occupied == 0 {
            sources
        } else {
            let bears_off = self.occupied.ilog2().min(die.into());
            sources | self.occupied & 1 << bears_off
        }
    }

    #[inline]
    fn steps(&self, die: u8, among: u32) -> impl Iterator<Item = Step> + use<> {
        let mut sources = self.sources(die) & among;
        std::iter::from_fn(move || {
            let from = sources.checked_ilog2()? as u8;
            sources ^= 1 << from;
            Some(Step { from, die })
        })
    }

    #[inline]
    fn then(mut self, step: Step) -> Self {
        let to = step.to();
        self.board.mover = self.board.mover.moved(step.from, to);
        let emptied = u32::from(self.board.mover.at(step.from) == 0);
        self.occupied = (self.occupied ^ emptied << step.from | 1 << to) & !(1 << OFF);
        if self.blots >> to & 1 != 0 {
            self.blots ^= 1 << to;
            self.board.opponent = self.board.opponent.moved(BAR - to, BAR);
        }
        self.play = self.play.then(step);
        self
    }

    /// How many of a double's four steps can be played. No step ever prevents another, so any
    /// order finds the number.
    fn playable(mut self, die: u8) -> u8 {
        for played in 0..4 {
            match self.steps(die, !0).next() {
                Some(step) => self = self.then(step),
                None => return played,
            }
        }
        4
    }

    /// Moving the rearmost men first reaches each board once.
    fn play_double(self, die: u8, left: u8, highest: u8, visit: &mut impl FnMut(Play, Board)) {
        if left == 0 {
            return visit(self.play, self.board);
        }
        for step in self.steps(die, (2 << highest) - 1) {
            self.then(step).play_double(die, left - 1, step.from, visit);
        }
    }

    /// Visits the plays of both dice, and returns whether there are any.
    fn play_both(self, dice: Dice, visit: &mut impl FnMut(Play, Board)) -> bool {
        // For each start of the low die, the starts of the high die that went with it.
        let mut paired = [0u32; 32];
        let mut ambiguous = ArrayVec::<Board, MOST_AMBIGUOUS>::new();
        let mut any = false;
        for (first_die, second_die) in [(dice.high(), dice.low()), (dice.low(), dice.high())] {
            let high_first = first_die > second_die;
            for first in self.steps(first_die, !0) {
                let half = self.then(first);
                let fresh = if high_first { !0 } else { !paired[usize::from(first.from)] };
                for second in half.steps(second_die, fresh) {
                    let whole = half.then(second);
                    if high_first {
                        paired[usize::from(second.from)] |= 1 << first.from;
                    }
                    let chained = first.to() == second.from || second.to() == first.from;
                    if chained || first.to() == OFF || second.to() == OFF {
                        if ambiguous.contains(&whole.board) {
                            continue;
                        }
                        ambiguous.push(whole.board);
                    }
                    any = true;
                    visit(whole.play, whole.board);
                }
            }
        }
        any
    }

    /// Where only one die can be played, it must be the higher if that can.
    fn play_one(self, dice: Dice, visit: &mut impl FnMut(Play, Board)) {
        match [dice.high(), dice.low()].into_iter().find(|&die| self.sources(die) != 0) {
            Some(die) => {
                self.steps(die, !0)
                    .map(|step| self.then(step))
                    .for_each(|p| visit(p.play, p.board));
            }
            None => visit(Play::PASS, self.board),
        }
    }
}
