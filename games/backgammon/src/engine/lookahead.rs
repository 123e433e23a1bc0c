//! Values a position by averaging over the 21 throws, some plies deep.
//!
//! Below the root each throw is played as the static evaluation prefers. Equities are carried for
//! every place that the cube can reach, so one search serves both double and no double.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::cube::{Equities, Ladder, MatchEquities};
use super::eval::{Candidate, Chances, Turn, Verdict};
use super::knowledge::{Knowledge, chances_of};
use super::value::Value;
use crate::board::{Board, Dice, Play};
use crate::hypergammon::Values;
use crate::race::{Cubeful, Probe, Source};
use crate::stakes::Stakes;
use crate::variant::Variant;
use trilude_core::Side;
use trilude_core::job::derive_seed;
use trilude_core::search::Budget;

/// A play, and what it is worth to the side that makes it.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub play: Play,
    pub after: Board,
    pub value: Value,
}

/// One side's view of a search for fixed stakes. Threads share it.
#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    pub knowledge: &'a Knowledge,
    pub budget: &'a Budget<'a>,
    /// The mover's first.
    ladders: [Ladder; 2],
    /// Keeps the cache entries of other stakes, and of the other side, apart.
    salts: [u64; 2],
    /// Whether the two-sided tables' money equities hold.
    is_plain_money: bool,
    stakes: Stakes,
}

impl<'a> Lookahead<'a> {
    pub fn new(knowledge: &'a Knowledge, stakes: Stakes, mover: Side, budget: &'a Budget) -> Self {
        let table = MatchEquities::covering(stakes, knowledge.match_equities.as_ref());
        let sides = [mover, !mover];
        let ladders = sides.map(|side| table.ladder(stakes, side));
        let salts = sides.map(|side| {
            let mut hasher = DefaultHasher::new();
            (knowledge.generation, stakes, side).hash(&mut hasher);
            hasher.finish()
        });
        let is_plain_money = stakes.is_money() && ladders[0].is_unlimited();
        Self { knowledge, budget, ladders, salts, is_plain_money, stakes }
    }

    /// The same search, seen by the other side.
    pub fn flip(&self) -> Self {
        let ([mover, opponent], [salt, other_salt]) = (self.ladders, self.salts);
        Self { ladders: [opponent, mover], salts: [other_salt, salt], ..*self }
    }

    /// What the mover plays for.
    pub fn ladder(&self) -> &Ladder {
        &self.ladders[0]
    }

    pub fn turn(&self, board: Board) -> Turn<'a> {
        Turn::new(self.knowledge.nets(), board)
    }

    /// The table that knows `board`, if one does.
    pub fn source(&self, board: Board) -> Option<&'static str> {
        let race = || self.knowledge.tables.probe(board).map(|probe| probe.source.name());
        let is_solved = board.result().is_none() && self.hypergammon(board, 0).is_some();
        is_solved.then_some("hypergammon table").or_else(race)
    }

    /// In hypergammon, the value of a side on roll that does not double: by the rules if the game
    /// is over, and else by the table. `side` is 0 for the mover and 1 for the opponent.
    #[inline]
    fn hypergammon(&self, board: Board, side: usize) -> Option<Value> {
        if self.stakes.variant != Variant::Hypergammon {
            return None;
        }
        let estimate = |chances| self.estimate(side, board, Verdict { chances, cube: None });
        if let Some(points) = board.result_with(self.stakes.variant.men()) {
            return Some(estimate(Chances::certain(points)));
        }
        let Values { chances, owned, opposed, centred, jacoby } =
            self.knowledge.tables.hypergammon(board)?;
        let centred = if self.stakes.jacoby { jacoby } else { centred };
        let equities = equities_of(Cubeful { owned, centred, opposed });
        let exact = self.is_plain_money.then_some(Value { chances: chances.into(), equities });
        Some(exact.unwrap_or_else(|| estimate(chances.into())))
    }

    /// The value of a side on roll that does not double, by the model of the cube.
    #[inline]
    fn estimate(&self, side: usize, board: Board, verdict: Verdict) -> Value {
        let (chances, efficiency) =
            (verdict.chances, self.knowledge.params.cube_efficiency(board, verdict));
        Value { chances, equities: self.ladders[side].estimate(chances, efficiency) }
    }

    /// Whether looking further ahead could not change the value of `board`.
    pub fn is_exact(&self, board: Board) -> bool {
        if board.result().is_none() && self.hypergammon(board, 0).is_some() {
            return self.is_plain_money || self.stakes.is_money() && !self.ladder().is_live();
        }
        let knows_all = |probe: Probe| {
            probe.source == Source::TwoSided && (self.is_plain_money || !self.ladder().is_live())
        };
        board.result().is_some() || self.knowledge.tables.probe(board).is_some_and(knows_all)
    }

    /// The static value of a mover who is on roll and does not double.
    pub fn static_value(&self, board: Board) -> Value {
        if let Some(value) = self.hypergammon(board, 0) {
            return value;
        }
        let verdict = self.knowledge.static_verdict(board);
        match self.knowledge.tables.no_double(board).filter(|_| self.is_plain_money) {
            Some(exact) => Value { chances: verdict.chances, equities: equities_of(exact) },
            None => self.estimate(0, board, verdict),
        }
    }

    /// The static value of a play, the opponent's cube action included.
    #[inline]
    pub fn static_choice(&self, Candidate { play, after, chances, cube }: Candidate) -> Choice {
        let (board, ladder) = (after.flip(), &self.ladders[1]);
        if let Some(Value { chances, equities }) = self.hypergammon(board, 1) {
            let equities = ladder.after_cube_action(equities);
            return Choice { play, after, value: Value { chances, equities }.flip() };
        }
        let probe = self.knowledge.tables.probe(board);
        let chances = probe.map_or(chances.flip(), chances_of);
        let equities = match probe.and_then(|probe| probe.cubeful) {
            Some(exact) if self.is_plain_money => equities_of(exact),
            _ => ladder
                .after_cube_action(self.estimate(1, board, Verdict { chances, cube }).equities),
        };
        Choice { play, after, value: Value { chances, equities }.flip() }
    }

    /// The best play of a throw by the static evaluation. Its equities with the cube elsewhere
    /// are those of whichever play is best there.
    #[inline]
    pub fn choose(&self, turn: &mut Turn, dice: Dice) -> Choice {
        let ladder = self.ladder();
        let rank = |value: &Value| (ladder.present(&value.equities), value.chances.equity());
        let mut best: Option<Choice> = None;
        let consider = |candidate| {
            let choice = self.static_choice(candidate);
            let old = best.unwrap_or(choice);
            let mut better = if rank(&choice.value) > rank(&old.value) { choice } else { old };
            better.value.equities = old.value.equities.combine(choice.value.equities, f32::max);
            best = Some(better);
        };
        if self.stakes.variant == Variant::Hypergammon {
            turn.for_each_play(dice, consider);
        } else {
            turn.for_each_contender(dice, |chances| ladder.cubeless(chances), consider);
        }
        best.expect("every throw has a play, if only a pass")
    }

    /// The value of one throw, with `plies` more throws after it. `None` if the search must end.
    pub fn value_of_throw(&self, turn: &mut Turn, dice: Dice, plies: u32) -> Option<Value> {
        let choice = self.choose(turn, dice);
        if plies == 0 || self.is_exact(choice.after.flip()) {
            return Some(choice.value);
        }
        let opponent = self.flip();
        Some(opponent.after_cube_action(opponent.average(choice.after.flip(), plies)?).flip())
    }

    /// The value once the mover has doubled wherever that gains.
    pub fn after_cube_action(&self, undoubled: Value) -> Value {
        Value { equities: self.ladder().after_cube_action(undoubled.equities), ..undoubled }
    }

    /// The value of a mover who does not double, over `plies` throws, at least one. `None` if the
    /// search must end.
    pub fn average(&self, board: Board, plies: u32) -> Option<Value> {
        let key = board.key() ^ derive_seed(self.salts[0], plies.into());
        if let Some(value) = self.knowledge.cache.get(key) {
            return Some(value);
        }
        let mut turn = self.turn(board);
        let mut values = [Value::default(); 21];
        for (value, dice) in values.iter_mut().zip(Dice::ALL) {
            *value = self.value_of_throw(&mut turn, dice, plies - 1)?;
        }
        let mean = Value::mean(&values);
        self.knowledge.cache.put(key, mean);
        (!self.budget.spend(turn.take_evaluations().into())).then_some(mean)
    }
}

/// For money, turning the cube doubles every equity.
fn equities_of(exact: Cubeful) -> Equities {
    let levels = |equity: f32| std::array::from_fn(|level| equity * (1 << level) as f32);
    Equities { centred: exact.centred, owned: levels(exact.owned), opposed: levels(exact.opposed) }
}
