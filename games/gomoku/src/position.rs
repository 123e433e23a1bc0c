//! A game in progress: its stones, its legal moves and its end.

use std::fmt;

use super::board::lines::Lines;
use super::board::{Pattern, Tables, renju};
use super::opening::{self, Opening, Phase};
use super::{Move, OpeningRule, Rule, Rules, notation};
use trilude_core::{Error, Game, Outcome, Side};

/// A gomoku position under its rules.
///
/// It is written as the moves so far, `h8i9j10`, or as the side to move, the black stones and
/// the white stones, `w:h8,j10:i9`.
///
/// Under an opening rule each decision is a move, as in `h8h9j10,swap,i9`, and the side in turn is
/// the colour then held by the player who must decide.
///
/// ```
/// use trilude_core::Game;
/// use trilude_gomoku::{Position, Rules};
///
/// let mut position = Position::parse("h8a1i8a2j8a3k8a4", &Rules::default())?;
/// position.play_text("l8")?;
/// assert!(position.outcome().is_some());
/// # Ok::<(), trilude_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    rules: Rules,
    lines: Box<Lines>,
    /// The colour of the next stone.
    turn: Side,
    opening: Opening,
    /// Every stone and pass, oldest first.
    history: Vec<(Move, Side)>,
    /// How many of those were set up rather than played; `None` for a game from the start.
    set_up: Option<usize>,
    outcome: Option<Outcome>,
}

impl Position {
    /// Sets up any number of stones of each colour.
    pub fn from_stones(
        rules: &Rules,
        turn: Side,
        stones: impl IntoIterator<Item = (Move, Side)>,
    ) -> Result<Self, Error> {
        let mut position = Self { turn, ..Self::start(rules) };
        for (point, side) in stones {
            position.check_free(point).map_err(|why| Error::position(&point.to_string(), why))?;
            position.lines.toggle(point, side);
            position.history.push((point, side));
        }
        if !position.history.is_empty() || turn != Side::First {
            position.set_up = Some(position.history.len());
            // Only a swap may begin from stones that came in no order.
            let may_swap = matches!(rules.opening, OpeningRule::Swap | OpeningRule::Swap2);
            if may_swap && position.history.len() == 3 && turn == Side::Second {
                position.opening = Opening::at_choice(rules.opening);
            } else {
                position = position.free();
            }
        }
        let five =
            |side| position.stones().find(|&(at, owner)| owner == side && position.wins(at, side));
        position.outcome = match (five(Side::First), five(Side::Second)) {
            (Some(_), Some((point, _))) => {
                return Err(Error::position(&point.to_string(), "both sides have five in a row"));
            }
            (black, white) => position.ending(black.or(white).map(|(_, side)| side)),
        };
        Ok(position)
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whose stone is on a point.
    pub fn stone(&self, point: Move) -> Option<Side> {
        self.lines.stone(point)
    }

    /// The stones, oldest first.
    pub fn stones(&self) -> impl DoubleEndedIterator<Item = (Move, Side)> + Clone + '_ {
        self.history.iter().copied().filter(|(mv, _)| !mv.is_pass())
    }

    /// The empty points that renju forbids to Black, whoever is to move.
    pub fn forbidden(&self) -> Vec<Move> {
        self.rules.points().filter(|&point| self.is_forbidden(point)).collect()
    }

    /// Whether this is an empty point that renju forbids to Black, whoever is to move.
    #[doc(hidden)]
    pub fn is_forbidden(&self, point: Move) -> bool {
        self.lines.is_empty(point) && renju::is_forbidden(self.tables(), &self.lines, point)
    }

    /// Removes any one stone and gives the turn to its owner. A refusal changes nothing.
    pub fn take_back(&mut self, point: Move) -> Result<(), Error> {
        let Some(owner) = self.stone(point) else {
            return Err(Error::mv(&point.to_string(), "there is no stone to take back"));
        };
        let was_played = self.phase().is_none()
            && self.history.len() > self.set_up.unwrap_or(0) + self.opening.stones();
        if was_played && self.history.last() == Some(&(point, owner)) {
            self.history.pop();
            self.lines.toggle(point, owner);
            (self.turn, self.outcome) = (owner, None);
        } else {
            let others = self.stones().filter(|&(other, _)| other != point);
            *self = Self::from_stones(&self.free().rules, owner, others)?;
        }
        Ok(())
    }

    /// The moves that were played, passes included, if the game began on an empty board.
    #[doc(hidden)]
    pub fn record(&self) -> Option<impl Iterator<Item = Move> + '_> {
        self.set_up.is_none().then(|| self.history.iter().map(|&(mv, _)| mv))
    }

    /// The board as text, with a mark of the caller's choice on any empty point.
    #[doc(hidden)]
    pub fn marked_diagram(&self, mark: impl Fn(Move) -> Option<char>) -> String {
        notation::diagram(self, mark)
    }

    /// The same stones with no opening rule: the next one is simply to be played.
    #[doc(hidden)]
    #[must_use]
    pub fn free(&self) -> Self {
        let rules = Rules { opening: OpeningRule::Free, ..self.rules };
        Self { rules, opening: Opening::default(), ..self.clone() }
    }

    /// The colour of the next stone. In an opening, the player in turn may hold the other.
    #[doc(hidden)]
    pub fn next_stone(&self) -> Side {
        self.turn
    }

    /// What the opening rule asks for now; `None` once play is free.
    #[doc(hidden)]
    pub fn phase(&self) -> Option<Phase> {
        self.opening.phase()
    }

    /// This phase and the later ones, unless a third choice leads elsewhere.
    pub(crate) fn phases(&self) -> impl Iterator<Item = Phase> {
        self.opening.steps().iter().map(|&(_, phase)| phase)
    }

    /// How many fifths the opening rule asks for, once that is known.
    #[doc(hidden)]
    pub fn fifths(&self) -> Option<u8> {
        self.opening.fifths()
    }

    /// The fifths on offer, until one is kept.
    #[doc(hidden)]
    pub fn offers(&self) -> &[Move] {
        self.opening.offers()
    }

    /// Which of renju's 26 openings the game began with, such as `D4 Kagetsu`.
    pub fn opening_name(&self) -> Option<&'static str> {
        let mut moves = self.record()?;
        opening::name(self.rules, [moves.next()?, moves.next()?, moves.next()?])
    }

    /// As [`Position::record`], with an opening's other decisions among the moves. Those are `false`.
    pub(crate) fn decisions(&self) -> Option<impl Iterator<Item = (Move, bool)> + '_> {
        let later = self.record()?.skip(self.opening.stones()).map(|mv| (mv, true));
        Some(self.opening.decisions().iter().copied().chain(later))
    }

    pub(crate) fn opening(&self) -> &Opening {
        &self.opening
    }

    /// A player who may stay and then give a point may just give the point. This is the position
    /// between the two.
    fn stayed_for(&self, mv: Move) -> Option<Self> {
        matches!(self.phase()?, Phase::Choice(_) if mv.is_point()).then_some(())?;
        let mut stayed = self.clone();
        stayed.opening.advance(Move::STAY);
        (stayed.turn() == self.turn()).then_some(stayed)
    }

    pub(super) fn lines(&self) -> &Lines {
        &self.lines
    }

    fn tables(&self) -> &'static Tables {
        Tables::of(self.rules.rule)
    }

    fn wins(&self, point: Move, side: Side) -> bool {
        !point.is_pass()
            && self.tables().patterns(&self.lines, point, side).contains(&Pattern::Five)
    }

    fn ending(&self, has_five: Option<Side>) -> Option<Outcome> {
        match (has_five, self.history.last_chunk()) {
            (Some(side), _) => Some(Outcome::win(side, 1, "five in a row")),
            (_, Some([(Move::PASS, _), (Move::PASS, _)])) => Some(Outcome::draw("both passed")),
            _ => (self.stones().count() == self.rules.area()).then(|| Outcome::draw("full board")),
        }
    }

    fn check_free(&self, point: Move) -> Result<(), String> {
        if !self.rules.contains(point) {
            Err(format!("it is off the {}x{} board", self.rules.width, self.rules.height))
        } else if !self.lines.is_empty(point) {
            Err("the point is taken".into())
        } else {
            Ok(())
        }
    }

    /// Says why a move is illegal.
    pub(super) fn check(&self, mv: Move) -> Result<(), String> {
        match mv {
            _ if self.outcome.is_some() => Err("the game is over".into()),
            _ if let Some(stayed) = self.stayed_for(mv) => stayed.check(mv),
            _ if self.phase().is_some() || !(mv.is_point() || mv.is_pass()) => {
                if mv.is_point() {
                    self.check_free(mv)?;
                }
                self.opening.check(mv, self.rules, self.stones())
            }
            Move::PASS if self.rules.rule == Rule::Renju => Ok(()),
            Move::PASS => Err("only renju allows a pass".into()),
            _ if self.turn == Side::First && self.is_forbidden(mv) => {
                Err("the point is forbidden to Black".into())
            }
            _ => self.check_free(mv),
        }
    }
}

impl Game for Position {
    const NAME: &'static str = "gomoku";
    const SIDES: [&'static str; 2] = ["Black", "White"];

    type Move = Move;
    type Rules = Rules;

    fn start(rules: &Rules) -> Self {
        let rules = rules.clamped();
        let lines = Box::new(Lines::new(rules));
        let (opening, history) = (Opening::new(rules.opening), Vec::new());
        Self { rules, lines, turn: Side::First, opening, history, set_up: None, outcome: None }
    }

    fn parse(text: &str, rules: &Rules) -> Result<Self, Error> {
        notation::parse(text, rules)
    }

    fn turn(&self) -> Side {
        self.opening.steps().first().map_or(self.turn, |&(holder, _)| holder)
    }

    /// Renju's pass is always legal, but listed only when Black has no point left to play on.
    fn moves(&self) -> Vec<Move> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        match self.phase() {
            None => {}
            Some(Phase::Choice(_) | Phase::Count(_)) => return self.opening.words(),
            Some(_) => return self.rules.points().filter(|&at| self.check(at).is_ok()).collect(),
        }
        let is_legal = |&point: &Move| {
            self.lines.is_empty(point) && !(self.turn == Side::First && self.is_forbidden(point))
        };
        let points: Vec<_> = self.rules.points().filter(is_legal).collect();
        if points.is_empty() { vec![Move::PASS] } else { points }
    }

    fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let is_count =
            matches!(self.phase(), Some(Phase::Count(_))) && text.trim().parse::<u8>().is_ok();
        let mv = if is_count { format!("fifths{text}").parse()? } else { text.parse()? };
        self.check(mv).map_err(|why| Error::mv(text, why))?;
        Ok(mv)
    }

    fn format_move(&self, mv: Move) -> String {
        mv.to_string()
    }

    fn play(&mut self, mv: Move) -> Result<(), Error> {
        self.check(mv).map_err(|why| Error::mv(&mv.to_string(), why))?;
        if let Some(stayed) = self.stayed_for(mv) {
            *self = stayed;
        }
        if !self.opening.advance(mv) {
            return Ok(());
        }
        if !mv.is_pass() {
            self.lines.toggle(mv, self.turn);
        }
        self.history.push((mv, self.turn));
        self.outcome = self.ending(self.wins(mv, self.turn).then_some(self.turn));
        self.turn = !self.turn;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn diagram(&self) -> String {
        let board = notation::diagram(self, |point| {
            let offer = self.offers().contains(&point).then_some('?');
            offer.or(self.is_forbidden(point).then_some('#'))
        });
        let is_named = self.rules.opening.usual_rule() == Some(Rule::Renju);
        match self.opening_name().filter(|_| is_named) {
            Some(name) => format!("{board}{name}\n"),
            None => board,
        }
    }

    fn is_pass(mv: Move) -> bool {
        mv.is_pass()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(words) = self.decisions().filter(|_| self.opening.stones() > 0) else {
            return f.pad(&notation::format(&self.free()));
        };
        // Stones run together, and commas set the other decisions apart.
        let text: String = words
            .map(|(mv, is_stone)| if is_stone { mv.to_string() } else { format!(",{mv},") })
            .collect();
        f.pad(text.replace(",,", ",").trim_end_matches(','))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { rule, width, height, .. } = self.rules;
        write!(f, "{self} ({rule}, {width}x{height})")
    }
}
