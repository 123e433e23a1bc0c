//! A fork's chain of donors, spelt out for people.

use super::donors::{Donors, Fork, Link, Sign};
use crate::board::lines::Lines;
use crate::{Move, Position};

/// A window that makes a threat once the signs in it have been played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// The first and the last of its cells: five for a four, the inner four for a three.
    pub ends: [Move; 2],
    /// Its cells as X, M, C and dots, with a dash for each open end of a three.
    pub shape: String,
    /// 10 for each three and 1 for each four that must be played first.
    pub value: u16,
    /// The signs in it that are played first.
    pub needs: Vec<Move>,
    /// The point where it then threatens, which it shares with the next line of the chain.
    pub joint: Move,
    pub makes: Sign,
}

impl Sequence {
    /// 100 for each stone, 10 for each M and 1 for each C.
    pub fn code(&self) -> usize {
        let count = |sign| self.shape.matches(sign).count();
        100 * count('X') + 10 * count('M') + count('C')
    }
}

/// A way to a fork, through any number of donors and one acceptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// Whether it is a delay, played by fours alone, or a dilay.
    pub is_delay: bool,
    /// The attacker's moves, the fork last.
    pub moves: Vec<Move>,
    /// Each comes after those that feed it.
    pub donors: Vec<Sequence>,
    /// The line in which the fork is completed.
    pub acceptor: Sequence,
    /// What the last move makes in its two lines.
    pub fork: [Sign; 2],
}

impl Donors {
    /// The cheapest chain to each fork, delays first, in the position that was last analysed.
    pub fn chains(&self, position: &Position) -> Vec<Chain> {
        let mut forks = self.forks().to_vec();
        forks.sort_by_key(|fork| (!fork.is_delay, fork.value));
        let mut chains = Vec::<Chain>::new();
        for chain in forks.into_iter().map(|fork| self.chain(fork, position.lines())) {
            let has_same_moves =
                |other: &Chain| other.moves.iter().all(|mv| chain.moves.contains(mv));
            if !chains
                .iter()
                .any(|other| other.acceptor.joint == chain.acceptor.joint || has_same_moves(other))
            {
                chains.push(chain);
            }
        }
        chains
    }

    fn chain(&self, fork: Fork, lines: &Lines) -> Chain {
        let mut pair = fork.links.map(|index| self.link(index));
        // The line with the higher code gives, unless it needs no help and so is no donor.
        pair.sort_by_key(|link| {
            std::cmp::Reverse((link.needs.is_empty(), self.sequence(link, None, lines).code()))
        });
        let [giver, acceptor] = pair;
        let mut links = Vec::new();
        self.unfold(giver, &mut links);
        self.unfold(acceptor, &mut links);
        links.pop();
        let joint = acceptor.point;
        let donors = links.iter().filter(|link| !link.needs.is_empty());
        Chain {
            is_delay: fork.is_delay,
            moves: links
                .iter()
                .map(|link| link.point)
                .filter(|&point| point != joint)
                .chain([joint])
                .collect(),
            donors: donors.map(|link| self.sequence(link, None, lines)).collect(),
            acceptor: self.sequence(acceptor, Some(giver.sign), lines),
            fork: [giver.sign, acceptor.sign],
        }
    }

    /// Appends what a link needs and is not listed yet, and then the link.
    fn unfold<'a>(&'a self, link: &'a Link, links: &mut Vec<&'a Link>) {
        for need in link.needs.iter().map(|&index| self.link(index)) {
            if links.iter().all(|known| known.point != need.point) {
                self.unfold(need, links);
            }
        }
        links.push(link);
    }

    /// `accepts` is the sign that another line puts on the link's own point.
    fn sequence(&self, link: &Link, accepts: Option<Sign>, lines: &Lines) -> Sequence {
        let (length, end) = if link.sign == Sign::Four { (5, "") } else { (4, "-") };
        let needs = || link.needs.iter().map(|&index| self.link(index));
        let cells = (0..length).map(|steps| link.start.step(link.direction, steps)).map(|point| {
            let need = needs().find(|need| need.point == point).map(|need| need.sign);
            match need.or(accepts.filter(|_| point == link.point)) {
                Some(Sign::Four) => 'M',
                Some(Sign::Three) => 'C',
                None if lines.is_empty(point) => '.',
                None => 'X',
            }
        });
        Sequence {
            ends: [link.start, link.start.step(link.direction, length - 1)],
            shape: format!("{end}{}{end}", String::from_iter(cells)),
            value: link.value,
            needs: needs().map(|need| need.point).collect(),
            joint: link.point,
            makes: link.sign,
        }
    }
}
