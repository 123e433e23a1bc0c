//! The engine's decisions under an opening rule.

mod aim;
mod balance;
mod halving;
mod scout;

use super::Engine;
use super::score::{is_decided, publish};
use crate::database::Place;
use crate::opening::Shape;
use crate::{Move, Position};
use aim::{Aim, Goal};
use halving::{Candidate, Halving};
use scout::Scout;
use trilude_core::job::derive_seed;
use trilude_core::search::Budget;
use trilude_core::{Analysis, Game, Line, Progress, Request, Score, Signals, with};

/// How many candidates are searched to the last depth, where each is one position.
const FINALISTS: usize = 6;
/// The same, where each is a whole set of fifths.
const COSTLY_FINALISTS: usize = 3;
/// A decision gets the time of this many ordinary moves' worth left on the clock.
const MOVES_LEFT: u32 = 12;
/// Swap2 takes a colour rather than place two more stones if it leads by this much.
const CLEAR_LEAD: i32 = 40;
/// A proposal's first two stones lie within this many points of each other.
const SPREAD: u8 = 3;
/// Where any renju opening can be levelled later, the seed draws this many to choose among.
const OPENINGS_DRAWN: usize = 4;
/// A stone that starts a game is drawn from those that score within this of the best.
const TOLERANCE: i32 = 15;

/// An answer that is not found by searching.
fn at_once(mv: Move) -> Analysis<Move> {
    with!(Analysis::default(), lines = vec![Line::new(Score::Centi(0), vec![mv])])
}

/// Selects one of `count` things, by the seed and by how far the game has come.
fn draw(position: &Position, count: usize, seed: u64) -> usize {
    (derive_seed(seed, position.stones().count() as u64) % count as u64) as usize
}

/// One of a proposal's first two stones, which lie near each other. They lie off centre if they
/// may, where Black's lead is small enough for one more stone to level.
pub(super) fn vary(position: &Position, legal: &[Move], seed: u64) -> Move {
    let rules = position.rules();
    let mut points = legal.to_vec();
    points.retain(|point| match position.stones().next() {
        Some((first, _)) => point.distance(first) <= SPREAD,
        None => point.distance(rules.centre()) == rules.width.min(rules.height) / 3,
    });
    let points = if points.is_empty() { legal } else { &points };
    points[draw(position, points.len(), seed)]
}

impl Engine {
    /// Makes the decision that an opening rule asks for. Each line is that one move.
    pub(super) fn decide(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let mut only = position.moves();
        if only.iter().any(|mv| request.allows(mv)) {
            only.retain(|mv| request.allows(mv));
        }
        let limits = self.handicap.map_or(request.limits, |level| level.restrict(request).limits);
        let request = with!(request.clone(), only, limits = super::started(&limits));
        let mut analysis = match (Aim::of(position), &request.only[..]) {
            (_, &[only]) => at_once(only),
            (Aim::Variety, points) => at_once(vary(position, points, self.seed)),
            (Aim::ChooseLast, words) => at_once(words[0]),
            (Aim::Colour, _) => self.choose_colour(position, &request, signals),
            (Aim::Offer, _) => self.offer(position, &request, signals),
            (Aim::Scouted(goal), _) => self.pursue(goal, position, &request, signals, progress),
        };
        analysis.lines.truncate(request.lines.max(1));
        progress(Progress::Iteration(&analysis));
        analysis
    }

    fn scout<'a>(&'a mut self, position: &Position, budget: &'a Budget) -> Scout<'a> {
        Scout::new(
            self.state.searchers(&position.free(), budget).swap_remove(0),
            position,
            &self.knowledge,
        )
    }

    fn choose_colour(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
    ) -> Analysis<Move> {
        let free = position.free();
        let found =
            self.search_knowingly(&free, &Request::new(request.limits), signals, &mut |_| {});
        let known = self.knowledge.move_score(|| Some(Place::of(&free)?.key), found.depth);
        let searched = || found.lines.first().map_or(0, |line| line.score.centi());
        let lead = known.map_or_else(searched, |score| -score);
        let staying = if position.turn() == free.turn() { lead } else { -lead };
        // A narrow lead may be the opponent's preparation, which two more stones leave behind.
        let mut words =
            [(Move::STAY, staying, 0), (Move::SWAP, -staying, 0), (Move::TWO, 0, CLEAR_LEAD)];
        words.sort_by_key(|&(_, score, bonus)| -score - bonus);
        let words = words.into_iter().filter(|(word, ..)| request.allows(word));
        let lines = words.map(|(word, score, _)| Line::new(publish(score), vec![word]));
        with!(found, lines = lines.collect())
    }

    fn offer(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
    ) -> Analysis<Move> {
        // However many there are, the offers together get about two moves' share of the clock.
        let parts = u32::from(position.fifths().unwrap_or(1)).div_ceil(2);
        let mut request = request.clone();
        request.limits.clock.iter_mut().for_each(|clock| clock.remaining /= parts);
        let mut analysis = self.search_knowingly(&position.free(), &request, signals, &mut |_| {});
        analysis.lines.iter_mut().for_each(|line| line.moves.truncate(1));
        analysis
    }

    fn pursue(
        &mut self,
        goal: Goal,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let (seed, stones) = (self.seed, position.stones().count());
        let budget = Budget::new(&request.limits, signals, MOVES_LEFT);
        let mut scout = self.scout(position, &budget);
        let choices = choices(goal, position, &request.only, &mut scout, seed);
        let finalists = match goal {
            Goal::Strongest | Goal::Level { .. } => FINALISTS,
            Goal::LevelFifths { .. } | Goal::Fourth { .. } | Goal::Keep => COSTLY_FINALISTS,
            // These share one search.
            Goal::Count { .. } | Goal::Colour { .. } | Goal::SwapOrTen => choices.len(),
        };
        let analysis = |field: &[Candidate<Move>], depth| {
            let line = |one: &Candidate<Move>| Line::new(publish(one.score), vec![one.choice]);
            let lines = field.iter().take(request.lines.max(1)).map(line).collect();
            let (nodes, elapsed) = (budget.nodes(), budget.elapsed());
            with!(Analysis::default(), lines, depth, selective_depth = depth, nodes, elapsed)
        };
        let mut shared = None;
        let (mut field, depth) = Halving { finalists: finalists.max(request.lines), target: None }
            .run(
                choices,
                &budget,
                |mv, depth| goal.score(&mut scout, mv, depth, &mut shared),
                |field, depth| progress(Progress::Iteration(&analysis(field, depth))),
            );
        drop(scout);
        let best = field[0].score;
        if stones < 3 && !is_decided(best) {
            let level = field.iter().filter(|one| one.score >= best - TOLERANCE).count();
            field[..=draw(position, level, seed)].rotate_right(1);
        }
        analysis(&field, depth)
    }
}

/// The legal moves that are worth a search, the likeliest first.
fn choices(
    goal: Goal,
    position: &Position,
    legal: &[Move],
    scout: &mut Scout,
    seed: u64,
) -> Vec<Move> {
    let stones = position.stones().count();
    let mut choices = legal.to_vec();
    if stones < 3 {
        choices.sort_by_key(|mv| derive_seed(seed, mv.index() as u64));
    }
    let worthy: Vec<_> = match goal {
        Goal::LevelFifths { least, most } if stones < 3 => {
            let mut openings = Shape::of(position.stones()).distinct(choices.iter().copied());
            openings.truncate(if least < most { OPENINGS_DRAWN } else { usize::MAX });
            openings
        }
        Goal::LevelFifths { .. } | Goal::Fourth { .. } => {
            scout.favourites().into_iter().filter(|point| legal.contains(point)).collect()
        }
        Goal::Level { .. } => {
            let near = scout.searcher.board.neighbourhood();
            choices.iter().copied().filter(|&point| near.contains(point)).collect()
        }
        Goal::Count { most } => {
            legal.iter().copied().filter(|word| word.fifths_named() <= Some(most)).collect()
        }
        _ => Vec::new(),
    };
    if worthy.is_empty() { choices } else { worthy }
}
