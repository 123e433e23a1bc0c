//! Donor analysis: which threats lead to which, and where they end in a fork.
//!
//! An empty point is signed M if a stone there makes a four, and C if it makes an open three.
//! Either can be played with tempo, so a line that crosses it may count it as a stone. Such a
//! line is a donor: it signs its own free points, and those feed further donors. A point with
//! signs from two lines is a fork. Chains whose forced replies get in each other's way are
//! dropped, but counter-threats are ignored, so what comes out is a hint and not a proof.

use arrayvec::ArrayVec;

use super::codes::*;
use super::stone_board::for_each_line;
use super::windows::{Counts, Windows, cell, cells, span};
use crate::board::lines::Lines;
use crate::board::{CELLS, Direction, Tables, renju};
use crate::{Move, Position, Rule, Rules};
use trilude_core::Side;

/// More links or forks than this are ignored, so that the analysis allocates nothing.
const MAX_LINKS: usize = 2048;
const MAX_FORKS: usize = 512;

/// What a stone on a signed point makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// M.
    Four,
    /// C.
    Three,
}

impl Sign {
    /// What it costs to play such a point. The defender has a choice against a three.
    const fn value(self) -> u16 {
        match self {
            Self::Four => 1,
            Self::Three => 10,
        }
    }
}

/// A set of points, folded so that only points at least eleven apart are confused.
type Footprint = u128;

fn footprint(point: Move) -> Footprint {
    1 << ((u32::from(point.x()) + 11 * u32::from(point.y())) % Footprint::BITS)
}

/// One sign on one point, and how to get there.
#[derive(Clone, Debug)]
pub struct Link {
    pub point: Move,
    pub direction: Direction,
    pub sign: Sign,
    /// The donor's first cell: of five for a four, of the inner four for a three.
    pub start: Move,
    /// The links to play first, as indices. None if the stones alone make the sign.
    pub needs: ArrayVec<u16, 3>,
    /// The cost of all that must be played first.
    pub value: u16,
    pub needs_threes: bool,
    /// The attacker's points, this one included, and those of all the forced replies.
    gains: Footprint,
    replies: Footprint,
}

impl Link {
    fn clashes(&self, gains: Footprint, replies: Footprint) -> bool {
        self.gains & replies | self.replies & gains != 0
    }
}

/// Two signs on one point, of which at least one is donated.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub links: [u16; 2],
    pub value: u16,
    /// Whether fours alone lead to it, and it has a four itself. Otherwise it is a dilay.
    pub is_delay: bool,
}

/// How far to chain.
#[derive(Clone, Copy)]
pub struct Depth {
    /// How many donors may feed one another.
    pub donors: u32,
    /// The dearest donor: 10 for each three to be played first, and 1 for each four.
    pub value: u16,
}

impl Depth {
    /// One donor on either side of a fork, which takes a few microseconds.
    pub const QUICK: Self = Self { donors: 1, value: 11 };
    /// One donor on either side of a fork, with up to two threes in it.
    pub const SHALLOW: Self = Self { donors: 1, value: 20 };
    /// Until no donor has anything new to give.
    pub const FULL: Self = Self { donors: u32::MAX, value: 1000 };
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// One more than the index of the cheapest link, by direction and sign; 0 for none.
    links: [[u16; 2]; 4],
    code: u16,
    chains_begun: u16,
    donations: [u8; 2],
}

/// The analysis of one side's threats. One value serves any number of positions.
pub struct Donors {
    links: Vec<Link>,
    forks: Vec<Fork>,
    marks: Box<[Marks; CELLS]>,
    /// For each line, its cells that are signed by a line in another direction.
    crossed: [[u64; 64]; 4],
    /// Whether only a four and a three make a fork, as for Black in renju.
    has_fouls: bool,
}

impl Donors {
    pub(crate) fn new() -> Self {
        Self {
            links: Vec::with_capacity(MAX_LINKS),
            forks: Vec::with_capacity(MAX_FORKS),
            marks: Box::new([Marks::default(); CELLS]),
            crossed: [[0; _]; 4],
            has_fouls: false,
        }
    }

    /// The analysis of a position for `side`.
    pub fn of(position: &Position, side: Side, depth: Depth) -> Self {
        let mut donors = Self::new();
        donors.analyse(position.lines(), position.rules(), side, depth);
        donors
    }

    /// Analyses the threats of `side`, as if it were to move.
    pub fn analyse(&mut self, lines: &Lines, rules: Rules, side: Side, depth: Depth) {
        for link in self.links.drain(..) {
            self.marks[link.point.index()] = Marks::default();
        }
        self.forks.clear();
        self.crossed = [[0; _]; 4];
        self.has_fouls = (rules.rule, side) == (Rule::Renju, Side::First);
        self.sign_stones(lines, rules, side);
        let mut known = 0;
        for _ in 0..depth.donors {
            let changed = self.cross(known);
            known = self.links.len();
            for direction in Direction::ALL {
                let mut left = changed[direction as usize];
                while left != 0 {
                    let line = left.trailing_zeros() as usize;
                    left &= left - 1;
                    let word = lines.words()[direction as usize][line];
                    let windows = Windows::of(word, side, rules.rule);
                    self.donate(direction, line, &windows, (known, depth.value));
                }
            }
            if self.links.len() == known {
                break;
            }
        }
        self.find_forks();
    }

    /// How good a point is to attack on: 100 for each three that it makes, 1000 for each four
    /// and 5000 for an open four. A lone three or four in a chain is raised to just under a fork.
    #[inline]
    pub fn code(&self, point: Move) -> u16 {
        self.marks[point.index()].code
    }

    /// How many chains begin on this point, the cheap ones counting for more.
    #[inline]
    pub fn chains_begun(&self, point: Move) -> u16 {
        self.marks[point.index()].chains_begun
    }

    /// How many lines give this point a sign once some fours are played, by [`Sign`].
    #[inline]
    pub fn donations(&self, point: Move) -> [u8; 2] {
        self.marks[point.index()].donations
    }

    pub fn forks(&self) -> &[Fork] {
        &self.forks
    }

    pub fn link(&self, index: u16) -> &Link {
        &self.links[usize::from(index)]
    }

    /// Signs the points that threaten with the stones as they stand.
    fn sign_stones(&mut self, lines: &Lines, rules: Rules, side: Side) {
        let (tables, has_fouls) = (Tables::of(rules.rule), self.has_fouls);
        for_each_line(lines, rules, side, 2, |direction, line, windows| {
            let (runs, in_run) = (windows.open_runs(), Counts::of::<4>(windows.own));
            let fours = windows.live & Counts::of::<5>(windows.own).exactly(3);
            let threes = runs & in_run.exactly(2);
            let mut free = windows.gaps(fours) | span::<4>(threes) & windows.empty;
            for at in cells(free) {
                let point = Lines::point(direction, line, at);
                if has_fouls && renju::is_forbidden(tables, lines, point) {
                    free &= !cell(at);
                    continue;
                }
                self.marks[point.index()].code += match cell(at) {
                    here if here & span::<4>(runs & in_run.exactly(3)) != 0 => OPEN_FOUR,
                    here if here & windows.gaps(fours) != 0 => FOUR,
                    _ => THREE,
                };
            }
            for (sign, starts) in [(Sign::Four, fours), (Sign::Three, threes)] {
                for start in cells(starts) {
                    let donor = Donor { direction, line, start, sign };
                    self.sign(donor, &windows, donor.body() & free, &[]);
                }
            }
        });
    }

    /// Shows the links from index `first` on to the lines that cross them. Returns those lines.
    fn cross(&mut self, first: usize) -> [u64; 4] {
        let mut changed = [0; 4];
        for link in &self.links[first..] {
            for direction in Direction::ALL.into_iter().filter(|&other| other != link.direction) {
                let (line, at) = Lines::locate(link.point, direction);
                self.crossed[direction as usize][line] |= cell(at);
                changed[direction as usize] |= 1 << line;
            }
        }
        changed
    }

    /// Lets a line's windows count signs as stones, using the first `known` links.
    fn donate(
        &mut self,
        direction: Direction,
        line: usize,
        windows: &Windows,
        (known, most): (usize, u16),
    ) {
        let crossed = self.crossed[direction as usize][line];
        let signs = windows.own | crossed;
        let fours = windows.live
            & Counts::of::<5>(signs).at_least(3)
            & !Counts::of::<5>(windows.own).at_least(3);
        let threes = windows.open_runs()
            & Counts::of::<4>(signs).at_least(2)
            & !Counts::of::<4>(windows.own).at_least(2);
        if fours | threes == 0 {
            return;
        }
        // The cheapest way to play each signed cell: its price above, its link below.
        let mut offers = [u32::MAX; 32];
        for at in cells(crossed) {
            offers[at] = self.cheapest(Lines::point(direction, line, at), direction, known);
        }
        for (sign, starts) in [(Sign::Four, fours), (Sign::Three, threes)] {
            for start in cells(starts) {
                let donor = Donor { direction, line, start, sign };
                let mut free = donor.body() & windows.empty;
                let (mut needs, mut value) = (ArrayVec::<u16, 3>::new(), 0);
                // A donor of either sign is left with two free cells.
                for _ in 2..free.count_ones() {
                    let Some(at) = cells(free).min_by_key(|&at| offers[at]) else { break };
                    free &= !cell(at);
                    value += offers[at] >> 16;
                    needs.push(offers[at] as u16);
                }
                if value <= most.into() {
                    self.sign(donor, windows, free, &needs);
                }
            }
        }
    }

    fn cheapest(&self, point: Move, except: Direction, known: usize) -> u32 {
        let links = self.links_on(point).filter(|&index| usize::from(index) < known);
        let offers = links.filter(|&index| self.link(index).direction != except).map(|index| {
            let link = self.link(index);
            u32::from(link.value + link.sign.value()) << 16 | u32::from(index)
        });
        offers.min().unwrap_or(u32::MAX)
    }

    fn links_on(&self, point: Move) -> impl Iterator<Item = u16> + use<> {
        let slots: [u16; 8] = bytemuck::cast(self.marks[point.index()].links);
        slots.into_iter().filter_map(|slot| slot.checked_sub(1))
    }

    /// Signs the `free` cells of a donor that is complete once `needs` are played.
    fn sign(&mut self, donor: Donor, windows: &Windows, free: u64, needs: &[u16]) {
        let Donor { direction, line, sign, .. } = donor;
        let point = |at| Lines::point(direction, line, at);
        let (mut gains, mut replies, mut value, mut needs_threes) = (0, 0, 0, false);
        let mut open = donor.reach() & windows.empty;
        for need in needs.iter().map(|&index| self.link(index)) {
            if need.clashes(gains, replies) {
                return;
            }
            (gains, replies) = (gains | need.gains, replies | need.replies);
            value += need.value + need.sign.value();
            needs_threes |= need.needs_threes || need.sign == Sign::Three;
            open &= !cell(Lines::locate(need.point, direction).1);
        }
        let open = cells(open).fold(0, |all, at| all | footprint(point(at)));
        if open & (gains | replies) != 0 {
            return;
        }
        for at in cells(free).map(point) {
            let slot = &mut self.marks[at.index()].links[direction as usize][sign as usize];
            let old = slot.checked_sub(1).map(|index| self.links[usize::from(index)].value);
            if old.is_some_and(|old| old <= value) || self.links.len() == MAX_LINKS {
                continue;
            }
            self.links.push(Link {
                point: at,
                direction,
                sign,
                start: point(donor.start),
                needs: needs.iter().copied().collect(),
                value,
                needs_threes,
                gains: gains | footprint(at),
                replies: replies | open & !footprint(at),
            });
            *slot = self.links.len() as u16;
            // A sign that is only made cheaper has been counted, if it needs no threes.
            if value > 0 && !needs_threes && old.is_none_or(|old| old >= Sign::Three.value()) {
                let donations = &mut self.marks[at.index()].donations[sign as usize];
                *donations = donations.saturating_add(1);
            }
        }
    }

    fn find_forks(&mut self) {
        for index in 0..self.links.len() as u16 {
            let link = self.link(index);
            let slots = self.marks[link.point.index()].links;
            if link.needs.is_empty()
                || slots[link.direction as usize][link.sign as usize] != index + 1
            {
                continue;
            }
            for other in self.links_on(link.point).filter(|&other| other < index) {
                if let Some(fork) = self.join([other, index])
                    && self.forks.len() < MAX_FORKS
                {
                    self.forks.push(fork);
                    self.credit(fork);
                }
            }
        }
    }

    fn join(&self, links: [u16; 2]) -> Option<Fork> {
        let [a, b] = links.map(|index| self.link(index));
        let has_four = a.sign == Sign::Four || b.sign == Sign::Four;
        let is_fork = a.direction != b.direction
            && !(self.has_fouls && a.sign == b.sign)
            && !a.clashes(b.gains, b.replies);
        let is_delay = has_four && !a.needs_threes && !b.needs_threes;
        is_fork.then_some(Fork { links, value: a.value + b.value, is_delay })
    }

    /// Writes a fork's code and its count of chains on the points that its chain can begin with.
    fn credit(&mut self, fork: Fork) {
        let [a, b] = fork.links.map(|index| self.link(index));
        let joint = a.point;
        let has_four = a.sign == Sign::Four || b.sign == Sign::Four;
        // Once the donor's threes are played, the acceptor's side of it is a delay.
        let ends_in_delay =
            has_four && [a, b].iter().any(|link| link.value > 0 && !link.needs_threes);
        let chains_begun = match fork.value {
            _ if fork.is_delay => 8,
            ..20 if has_four => 4,
            ..20 => 2,
            _ => 1,
        };
        let joint = &mut self.marks[joint.index()].code;
        if fork.is_delay && (THREE..DELAY_BY_THREE).contains(joint) {
            *joint = DELAY_BY_THREE;
        }
        for index in fork.links {
            for_each_start(&self.links, index, &mut |start| {
                let marks = &mut self.marks[start.index()];
                marks.chains_begun = marks.chains_begun.saturating_add(chains_begun);
                marks.code = match marks.code {
                    THREE if !ends_in_delay => DILAY_BY_THREE,
                    THREE | DILAY_BY_THREE => TWO_DILAYS,
                    FOUR | DILAY_BY_FOUR if fork.is_delay => DELAY_BY_FOUR,
                    FOUR => DILAY_BY_FOUR,
                    other => other,
                };
            });
        }
    }
}

/// Visits what a link needs played that needs nothing itself.
fn for_each_start(links: &[Link], index: u16, visit: &mut impl FnMut(Move)) {
    for &need in &links[usize::from(index)].needs {
        match &links[usize::from(need)] {
            link if link.needs.is_empty() => visit(link.point),
            _ => for_each_start(links, need, visit),
        }
    }
}

/// A window that gives a sign.
#[derive(Clone, Copy)]
struct Donor {
    direction: Direction,
    line: usize,
    start: usize,
    sign: Sign,
}

impl Donor {
    /// The cells that take its stones.
    fn body(self) -> u64 {
        match self.sign {
            Sign::Four => span::<5>(cell(self.start)),
            Sign::Three => span::<4>(cell(self.start)),
        }
    }

    /// The body, and for a three its two open ends.
    fn reach(self) -> u64 {
        match self.sign {
            Sign::Four => self.body(),
            Sign::Three => span::<6>(cell(self.start - 1)),
        }
    }
}
