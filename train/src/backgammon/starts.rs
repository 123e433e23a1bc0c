//! Where self-play games begin.
//!
//! Games from the opening seldom reach deep back games, primes far from home or a man hit after
//! others are off, and a net that never sees those misplays them and so sees them even less.

use rand::Rng;
use trilude_backgammon::board::{BAR, Board, HOME, MEN, Men};

type Counts = [u8; 26];

/// A board to start from: in three games of ten the usual one.
pub fn choose(random: &mut impl Rng) -> Board {
    loop {
        let usual = Men::START.counts();
        let (a, b) = match random.random_range(0..100) {
            0..4 => return race(random),
            4..34 => (usual, usual),
            34..39 => (sent_back(random, 2), sent_back(random, 2)),
            39..46 => (sent_back(random, 6), sent_back(random, 1)),
            46..85 => (back_game(random), coming_home(random)),
            85..93 => (prime(random), straggling(random)),
            93..95 => (prime(random), trapped(random)),
            95..98 => (prime(random), prime(random)),
            _ => (scattered(random), scattered(random)),
        };
        // The two sides are drawn apart, and most often want one point between them.
        match Board::new(&a, &b) {
            Ok(board) if random.random() => return board,
            Ok(board) => return board.flip(),
            Err(_) => {}
        }
    }
}

/// A race of any length, sometimes against a gammon.
pub fn race(random: &mut impl Rng) -> Board {
    let border = random.random_range(1..24);
    let [a, b] = [border, 24 - border].map(|room| {
        let mut counts = [0; 26];
        let men = if random.random_bool(0.7) { MEN } else { random.random_range(1..MEN) };
        let (home, rear) = (random.random_range(0..=men), random.random_range(1..=room));
        fill(&mut counts, random, home, 1, (1, room.min(HOME)));
        fill(&mut counts, random, men, 1, (1, rear));
        counts
    });
    Board::new(&a, &b).expect("the sides keep to their own parts of the board")
}

/// Puts men, `group` at a time, on random places from `low` to `high` until there are `total`.
fn fill(counts: &mut Counts, random: &mut impl Rng, total: u8, group: u8, (low, high): (u8, u8)) {
    while let missing @ 1.. = total.saturating_sub(counts[1..].iter().sum()) {
        counts[usize::from(random.random_range(low..=high))] += group.min(missing);
    }
}

/// The usual men, with up to `most` of them sent back.
fn sent_back(random: &mut impl Rng, most: u8) -> Counts {
    let mut counts = Men::START.counts();
    for _ in 0..random.random_range(1..=most) {
        let from = [6, 8, 13, 13][random.random_range(0..4)];
        counts[from] = counts[from].saturating_sub(1);
    }
    fill(&mut counts, random, MEN, 1, (20, BAR));
    counts
}

/// Two anchors or more, and the other men anywhere on their way round.
fn back_game(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    for anchor in rand::seq::index::sample(random, 5, 2) {
        counts[20 + anchor] = 2;
    }
    let back = random.random_range(4..=11u8).min(random.random_range(4..=11));
    let (group, front) = (random.random_range(1..=2), random.random_range(8..=18));
    fill(&mut counts, random, back, group, (19, 24));
    counts[usize::from(HOME)] = 2;
    fill(&mut counts, random, MEN.min(back + 6), 2, (3, 8));
    fill(&mut counts, random, MEN, 1, (4, front));
    counts
}

/// A side that has escaped, or nearly, and is building its board.
fn coming_home(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    counts[usize::from(HOME)] = 3;
    counts[8] = 2;
    fill(&mut counts, random, 11, 2, (4, 13));
    let rear = random.random_range(9..=22);
    fill(&mut counts, random, MEN, 1, (6, rear));
    counts
}

/// Four to six points in a row, near home or still to be rolled there.
fn prime(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    let lowest = if random.random_bool(0.55) { 1..=5 } else { 6..=15 };
    let lowest = random.random_range(lowest);
    counts[lowest..lowest + random.random_range(4..=6)].fill(2);
    fill(&mut counts, random, MEN, 1, (lowest as u8 + 1, 24));
    counts
}

/// A side that was bearing off when one or two of its men were hit.
fn straggling(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    counts[usize::from(BAR)] = random.random_range(1..=2);
    let (left, highest) = (random.random_range(3..=MEN), random.random_range(2..=HOME));
    fill(&mut counts, random, left, 1, (1, highest));
    counts
}

/// A side whose board has crashed while up to three of its men wait behind a prime.
fn trapped(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    let (back, highest) = (random.random_range(1..=3), random.random_range(2..=HOME));
    fill(&mut counts, random, back, 1, (14, BAR));
    fill(&mut counts, random, MEN, 1, (1, highest));
    counts
}

fn scattered(random: &mut impl Rng) -> Counts {
    let mut counts = [0; 26];
    let (group, highest) = (random.random_range(1..=4), random.random_range(HOME..=BAR));
    fill(&mut counts, random, MEN - 2, group, (1, highest));
    fill(&mut counts, random, MEN, 1, (1, BAR));
    counts
}
