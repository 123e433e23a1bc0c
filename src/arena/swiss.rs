//! The Swiss system: who meets whom in each round, and the final order with its tie-breaks.
//!
//! The list of engines is the seeding. A game gives 1 for a win and a half for a draw, and a bye
//! counts as winning all of a round's games.

use std::cmp::Reverse;

use serde::Serialize;

/// The search for a round's pairings allows one more rematch each time it has tried this many.
const PATIENCE: u32 = 20_000;

#[derive(Clone, Debug)]
pub struct Swiss {
    cards: Vec<Card>,
    /// Of each pairing.
    games: u64,
    /// How many rounds have been paired.
    pub round: u64,
}

/// One engine's rounds so far.
#[derive(Clone, Debug, Default)]
struct Card {
    /// The opponent, or none for a bye, and the half points scored.
    rounds: Vec<(Option<usize>, u64)>,
    wins: u64,
    /// How many more rounds it began in the first seat than in the second, and whether the last.
    seats: (i64, bool),
}

impl Card {
    fn halves(&self) -> u64 {
        self.rounds.iter().map(|(_, halves)| halves).sum()
    }

    fn has_met(&self, opponent: Option<usize>) -> bool {
        self.rounds.iter().any(|&(met, _)| met == opponent)
    }
}

/// An engine's line in the final order, which goes by these figures in turn and then by seeding.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub engine: usize,
    pub points: f64,
    /// Buchholz without the weakest opponent.
    pub buchholz_cut_1: f64,
    /// The sum of its opponents' points. A bye stands for an opponent with its own points.
    pub buchholz: f64,
    /// The sum of each opponent's points times the points scored against it.
    pub sonneborn_berger: f64,
    pub wins: u64,
    pub byes: usize,
}

impl Swiss {
    pub fn new(engines: usize, games: u64) -> Self {
        Self { cards: vec![Card::default(); engines], games, round: 0 }
    }

    /// Pairs the next round, from the top board down. The engine that sits first stands first.
    pub fn pair(&mut self) -> Vec<[usize; 2]> {
        let mut order: Vec<_> = (0..self.cards.len()).collect();
        order.sort_by_key(|&engine| Reverse(self.cards[engine].halves()));
        let found = (0..).find_map(|rematches| self.search(&order, rematches, &mut { PATIENCE }));
        let mut pairings = found.expect("with enough rematches, the first attempt succeeds");
        pairings.reverse();
        for (board, pairing) in pairings.iter_mut().enumerate() {
            let [higher, lower] = pairing.map(|engine| self.cards[engine].seats);
            if higher > lower || higher == lower && board % 2 == 1 {
                pairing.reverse();
            }
            let [first, second] = *pairing;
            for (engine, opponent, is_first) in [(first, second, true), (second, first, false)] {
                let card = &mut self.cards[engine];
                card.rounds.push((Some(opponent), 0));
                card.seats = (card.seats.0 + if is_first { 1 } else { -1 }, is_first);
            }
        }
        self.round += 1;
        for card in self.cards.iter_mut().filter(|card| card.rounds.len() < self.round as usize) {
            card.rounds.push((None, 2 * self.games));
        }
        pairings
    }

    /// Pairings for these engines, which come best first, from the bottom board up.
    fn search(
        &self,
        engines: &[usize],
        rematches: u32,
        tries: &mut u32,
    ) -> Option<Vec<[usize; 2]>> {
        let Some((&top, rest)) = engines.split_first() else { return Some(Vec::new()) };
        *tries = tries.checked_sub(1)?;
        let without = |engines: &[usize], gone| -> Vec<_> {
            engines.iter().copied().filter(|&engine| engine != gone).collect()
        };
        if engines.len() % 2 == 1 {
            let mut byes =
                engines.iter().rev().filter(|&&engine| !self.cards[engine].has_met(None));
            return byes.find_map(|&bye| self.search(&without(engines, bye), rematches, tries));
        }
        // The top half of a score group meets its bottom half. Failing that, an engine meets one of
        // its own half, and then one from further down.
        let halves = self.cards[top].halves();
        let peers = rest.iter().take_while(|&&other| self.cards[other].halves() == halves).count();
        let mut candidates = rest.to_vec();
        let middle = peers.saturating_sub(1) / 2;
        candidates[..middle].reverse();
        candidates[..peers].rotate_left(middle);
        let has_met = |other| self.cards[top].has_met(Some(other));
        candidates.sort_by_cached_key(|&other| has_met(other));
        candidates.into_iter().find_map(|other| {
            let rematches = rematches.checked_sub(has_met(other).into())?;
            let mut pairings = self.search(&without(rest, other), rematches, tries)?;
            pairings.push([top, other]);
            Some(pairings)
        })
    }

    /// Counts a game of the present round, which `engine` won (1), drew (0) or lost (-1).
    pub fn add(&mut self, engine: usize, sign: i64) {
        let card = &mut self.cards[engine];
        card.wins += u64::from(sign > 0);
        card.rounds.last_mut().expect("a round is paired").1 += (sign + 1) as u64;
    }

    /// The engines, the best first.
    pub fn places(&self) -> Vec<Place> {
        let points = |engine: usize| self.cards[engine].halves() as f64 / 2.0;
        let place = |(engine, card): (usize, &Card)| {
            let met = || {
                let rounds = card.rounds.iter();
                rounds.map(move |&(other, halves)| (points(other.unwrap_or(engine)), halves))
            };
            let buchholz: f64 = met().map(|(points, _)| points).sum();
            let weakest = met().map(|(points, _)| points).reduce(f64::min).unwrap_or(0.0);
            Place {
                engine,
                points: points(engine),
                buchholz_cut_1: buchholz - weakest,
                buchholz,
                sonneborn_berger: met().map(|(points, halves)| points * halves as f64 / 2.0).sum(),
                wins: card.wins,
                byes: card.rounds.iter().filter(|(other, _)| other.is_none()).count(),
            }
        };
        let mut places: Vec<_> = self.cards.iter().enumerate().map(place).collect();
        let key = |p: &Place| (p.points, p.buchholz_cut_1, p.buchholz, p.sonneborn_berger, p.wins);
        places.sort_by(|a, b| key(b).partial_cmp(&key(a)).expect("the figures are finite"));
        places
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use trilude_core::job::derive_seed;

    /// Plays a round of single games, and returns its pairings.
    fn play(swiss: &mut Swiss, mut sign: impl FnMut(usize, usize) -> i64) -> Vec<[usize; 2]> {
        let pairings = swiss.pair();
        for &[a, b] in &pairings {
            let sign = sign(a, b);
            swiss.add(a, sign);
            swiss.add(b, -sign);
        }
        pairings
    }

    fn by_seeding(a: usize, b: usize) -> i64 {
        if a < b { 1 } else { -1 }
    }

    #[test]
    fn the_halves_of_each_score_group_meet_and_seats_alternate() {
        let mut swiss = Swiss::new(8, 1);
        assert_eq!(play(&mut swiss, by_seeding), [[0, 4], [5, 1], [2, 6], [7, 3]]);
        assert_eq!(play(&mut swiss, by_seeding), [[0, 2], [3, 1], [4, 6], [7, 5]]);
        assert_eq!(play(&mut swiss, by_seeding)[0], [1, 0]);
    }

    #[test]
    fn ties_are_broken_by_the_opponents_points() {
        let mut swiss = Swiss::new(5, 1);
        assert_eq!(play(&mut swiss, by_seeding), [[0, 2], [3, 1]]);
        assert_eq!(play(&mut swiss, by_seeding), [[1, 0], [2, 4]]);
        let figures = |place: &Place| {
            (
                place.engine,
                place.points,
                place.buchholz_cut_1,
                place.buchholz,
                place.sonneborn_berger,
            )
        };
        assert_eq!(
            swiss.places().iter().map(figures).collect::<Vec<_>>(),
            [
                (0, 2.0, 1.0, 2.0, 2.0),
                (1, 1.0, 2.0, 3.0, 1.0),
                (2, 1.0, 2.0, 3.0, 1.0),
                (3, 1.0, 1.0, 2.0, 1.0),
                (4, 1.0, 1.0, 2.0, 1.0),
            ]
        );
    }

    #[test]
    fn all_play_in_every_round_and_none_meet_again_in_the_first_half_of_the_most_rounds() {
        for engines in (2_usize..=13).chain([256]) {
            let (mut swiss, mut met, mut games) = (Swiss::new(engines, 1), HashSet::new(), 0);
            for round in 1..engines.next_multiple_of(2).min(14) {
                let pairings = play(&mut swiss, |_, _| {
                    games += 1;
                    (derive_seed(engines as u64, games) % 3) as i64 - 1
                });
                let seated: HashSet<_> = pairings.as_flattened().iter().collect();
                assert_eq!(seated.len(), engines / 2 * 2);
                for &[a, b] in &pairings {
                    assert!(met.insert([a.min(b), a.max(b)]) || round > engines.div_ceil(2));
                }
            }
            assert!(swiss.places().iter().all(|place| place.byes <= engines % 2));
        }
    }
}
