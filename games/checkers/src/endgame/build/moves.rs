//! The moves of a group's armies, as links between rows.
//!
//! What the other side blocks or offers to capture is left to the columns, so these lists serve
//! against every opponent.

use std::ops::Range;

use crate::endgame::layout::geometry::{
    EVERY_WAY, FORWARD, OFF_BOARD, jump, members, neighbour, only,
};
use crate::endgame::layout::{Army, Group, Pair, Strip, WIDTH};

/// A group's armies, as rows and as columns.
pub struct ArmyList {
    pub armies: Vec<Army>,
    pub strips: Vec<Strip>,
}

impl ArmyList {
    pub fn new(group: Group) -> Self {
        let mut armies = Vec::with_capacity(group.size());
        group.armies(0).for_each(|army| armies.push(army));
        let strips = armies.chunks(WIDTH).map(|chunk| Strip::new(chunk.iter().copied())).collect();
        Self { armies, strips }
    }

    pub fn bytes(group: Group) -> usize {
        group.size() * size_of::<Army>() + group.size().div_ceil(WIDTH) * size_of::<Strip>()
    }
}

/// For each row, the rows of one group that a step leads to.
pub struct Links {
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Links {
    fn new(armies: &[Army], pieces: impl Fn(Army) -> u32, ways: Range<usize>) -> Self {
        let (mut starts, mut rows) = (Vec::with_capacity(armies.len() + 1), Vec::new());
        for &army in armies {
            starts.push(rows.len() as u32);
            for from in members(pieces(army)) {
                for to in ways.clone().map(|way| neighbour(from, way)) {
                    if to != OFF_BOARD && army.pieces() & only(to) == 0 {
                        rows.push(army.moved(from, to).rank().1 as u32);
                    }
                }
            }
        }
        starts.push(rows.len() as u32);
        rows.shrink_to_fit();
        Self { starts, rows }
    }

    #[inline]
    pub fn from(&self, row: usize) -> &[u32] {
        &self.rows[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    /// The union of the results that `row`'s steps lead to.
    #[inline]
    pub fn gather(&self, row: usize, results: &[Pair]) -> Pair {
        self.from(row).iter().fold(Pair::default(), |all, &next| all | results[next as usize])
    }
}

/// One army's use of a [`Route`].
pub struct Jumper {
    pub row: u32,
    /// Its row afterwards, above four bits for the ways in which its own pieces would let it
    /// jump on.
    next: u32,
}

impl Jumper {
    #[inline]
    pub fn next_row(&self) -> usize {
        (self.next >> 4) as usize
    }

    #[inline]
    pub fn open_ways(&self) -> usize {
        (self.next & 15) as usize
    }
}

/// A series of jumps by a man or a king, with the armies that have it free of their own pieces.
pub struct Route {
    pub captured: u32,
    pub landings: u32,
    pub end: usize,
    /// The mover's group afterwards.
    pub group: Group,
    pub jumpers: Vec<Jumper>,
    /// The routes that go on from this one by one jump.
    pub longer: Vec<Route>,
}

/// Where a capturing piece has got to.
#[derive(Clone)]
struct Path {
    start: usize,
    end: usize,
    ways: Range<usize>,
    captured: u32,
    landings: u32,
}

impl Path {
    /// The path after one more jump, and the squares that the mover's other pieces must avoid.
    fn extended(&self, way: usize) -> Option<(Self, u32)> {
        let (over, end) = jump(self.end, way).filter(|_| self.ways.contains(&way))?;
        let (captured, landings) = (self.captured | only(over), self.landings | only(end));
        let longer = Self { end, captured, landings, ..self.clone() };
        (captured != self.captured).then_some((longer, (captured | landings) & !only(self.start)))
    }

    /// The routes of up to `jumps` more jumps, for those of `rows` that are free to take them.
    fn routes(&self, armies: &[Army], rows: &[u32], jumps: u8) -> Vec<Route> {
        let route = |(path, clear): (Self, u32)| {
            let free = |&&row: &&u32| armies[row as usize].pieces() & clear == 0;
            let rows: Vec<u32> = rows.iter().filter(free).copied().collect();
            let after = |row: u32| armies[row as usize].moved(path.start, path.end).rank();
            let onward = [0, 1, 2, 3].map(|way| path.extended(way).map_or(u32::MAX, |on| on.1));
            let jumper = |&row: &u32| {
                let pieces = armies[row as usize].pieces();
                let open = |way: usize| u32::from(pieces & onward[way] == 0) << way;
                Jumper { row, next: (after(row).1 as u32) << 4 | EVERY_WAY.map(open).sum::<u32>() }
            };
            Some(Route {
                captured: path.captured,
                landings: path.landings,
                end: path.end,
                group: after(*rows.first()?).0,
                jumpers: rows.iter().map(jumper).collect(),
                longer: path.routes(armies, &rows, jumps - 1),
            })
        };
        let ways = EVERY_WAY.filter(|_| jumps > 0);
        ways.filter_map(|way| self.extended(way)).filter_map(route).collect()
    }
}

/// The steps of a group.
pub struct Steps {
    pub kings: Links,
    /// Into the group that is one row further on.
    pub men: Links,
    /// Into the group with one more king.
    pub crownings: Links,
}

impl Steps {
    pub fn new(armies: &[Army]) -> Self {
        const LAST_ROW: u32 = 0xf << 24;
        Self {
            kings: Links::new(armies, |army| army.kings, EVERY_WAY),
            men: Links::new(armies, |army| army.men & !LAST_ROW, FORWARD),
            crownings: Links::new(armies, |army| army.men & LAST_ROW, FORWARD),
        }
    }

    /// About the memory that they take.
    pub fn bytes(group: Group) -> usize {
        let links = 3 + 2 * group.force.men + 3 * group.force.kings;
        group.size() * usize::from(links) * size_of::<u32>()
    }
}

/// The single jumps of these armies, each with its continuations up to `jumps` jumps in all.
pub fn routes(armies: &[Army], jumps: u8) -> Vec<Route> {
    let mut men: [Vec<u32>; 32] = Default::default();
    let mut kings = men.clone();
    for (row, army) in (0..).zip(armies) {
        members(army.men).for_each(|square| men[square].push(row));
        members(army.kings).for_each(|square| kings[square].push(row));
    }
    let mut routes = Vec::new();
    for (rows_by_square, ways) in [(men, FORWARD), (kings, EVERY_WAY)] {
        for (start, rows) in rows_by_square.iter().enumerate() {
            let path = Path { start, end: start, ways: ways.clone(), captured: 0, landings: 0 };
            routes.extend(path.routes(armies, rows, jumps));
        }
    }
    routes
}

/// About the memory that [`routes`] takes.
pub fn route_bytes(group: Group, jumps: u8) -> usize {
    let (men, kings) = (usize::from(group.force.men), usize::from(group.force.kings));
    let jumpers = (3 * men + 6 * kings) * usize::from(jumps) / 2;
    group.size() * jumpers * size_of::<Jumper>()
}
