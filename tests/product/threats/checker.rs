//! A plain checker of proof trees. It shares no code with the product, not even the rules.

use sgf_parse::unknown_game::Prop;
use sgf_parse::{GameTree, SgfNode, SgfProp};

pub type Point = (i32, i32);
pub const BLACK: u8 = 1;
pub const WHITE: u8 = 2;
const EMPTY: u8 = 0;
const WALL: u8 = 3;
const DIRECTIONS: [Point; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

fn step((x, y): Point, (dx, dy): Point, steps: i32) -> Point {
    (x + dx * steps, y + dy * steps)
}

fn point(name: &str) -> Point {
    (i32::from(name.as_bytes()[0] - b'a'), name[1..].parse::<i32>().unwrap() - 1)
}

pub struct Board {
    cells: [[u8; 22]; 22],
    size: i32,
    is_renju: bool,
    is_caro: bool,
    /// Whether six win, by colour.
    six_wins: [bool; 3],
}

impl Board {
    /// Reads `SIDE:BLACK:WHITE`, and returns the side to move too.
    pub fn parse(text: &str, rule: &str, size: i32) -> (Self, u8) {
        let six_wins = matches!(rule, "freestyle" | "caro-overline");
        let mut board = Self {
            cells: [[EMPTY; _]; _],
            size,
            is_renju: rule == "renju",
            is_caro: rule.starts_with("caro"),
            six_wins: [false, six_wins, six_wins || rule == "renju"],
        };
        for (list, colour) in text.split(':').skip(1).zip([BLACK, WHITE]) {
            list.split_terminator(',').for_each(|name| board.set(point(name), colour));
        }
        (board, if text.starts_with('b') { BLACK } else { WHITE })
    }

    #[inline]
    fn at(&self, (x, y): Point) -> u8 {
        let is_inside = x >= 0 && y >= 0 && x < self.size && y < self.size;
        if is_inside { self.cells[y as usize][x as usize] } else { WALL }
    }

    fn set(&mut self, (x, y): Point, colour: u8) {
        self.cells[y as usize][x as usize] = colour;
    }

    fn with<T>(&mut self, at: Point, colour: u8, work: impl FnOnce(&mut Self) -> T) -> T {
        self.set(at, colour);
        let result = work(self);
        self.set(at, EMPTY);
        result
    }

    fn empties(&self) -> Vec<Point> {
        let all = (0..self.size * self.size).map(|at| (at % self.size, at / self.size));
        all.filter(|&at| self.at(at) == EMPTY).collect()
    }

    /// The length of the row that a stone here makes, and the two points beyond its ends.
    #[inline]
    fn row(&self, at: Point, direction: Point, colour: u8) -> (i32, [Point; 2]) {
        let (mut back, mut on) = (-1, 1);
        while self.at(step(at, direction, back)) == colour {
            back -= 1;
        }
        while self.at(step(at, direction, on)) == colour {
            on += 1;
        }
        (on - back - 1, [step(at, direction, back), step(at, direction, on)])
    }

    fn wins_along(&self, at: Point, direction: Point, colour: u8) -> bool {
        match self.row(at, direction, colour) {
            (..5, _) => false,
            (5, ends) => !(self.is_caro && ends.iter().all(|&end| self.at(end) == 3 - colour)),
            _ => self.six_wins[usize::from(colour)],
        }
    }

    fn wins(&self, at: Point, colour: u8) -> bool {
        self.at(at) == EMPTY && DIRECTIONS.iter().any(|&line| self.wins_along(at, line, colour))
    }

    /// The points that complete a five through the stone on `at`, in one direction.
    fn fives_along(&self, at: Point, direction: Point) -> impl Iterator<Item = Point> {
        let colour = self.at(at);
        let ends = self.row(at, direction, colour).1.into_iter();
        ends.filter(move |&end| self.at(end) == EMPTY && self.wins_along(end, direction, colour))
    }

    fn fives_through(&self, at: Point) -> Vec<Point> {
        DIRECTIONS.into_iter().flat_map(|line| self.fives_along(at, line)).collect()
    }

    fn is_straight_four(&self, at: Point, direction: Point) -> bool {
        self.row(at, direction, BLACK).0 == 4 && self.fives_along(at, direction).count() == 2
    }

    fn is_real_three(&mut self, at: Point, direction: Point) -> bool {
        self.row(at, direction, BLACK).1.into_iter().any(|next| {
            self.at(next) == EMPTY
                && self.with(next, BLACK, |board| board.is_straight_four(at, direction))
                && !self.wins(next, BLACK)
                && self.is_legal(next, BLACK)
        })
    }

    fn is_legal(&mut self, at: Point, colour: u8) -> bool {
        if self.at(at) != EMPTY {
            return false;
        }
        if !self.is_renju || colour == WHITE || self.wins(at, BLACK) {
            return true;
        }
        self.with(at, BLACK, |board| {
            let fours = DIRECTIONS.map(|line| {
                board.fives_along(at, line).count() - usize::from(board.is_straight_four(at, line))
            });
            DIRECTIONS.iter().all(|&line| board.row(at, line, BLACK).0 < 6)
                && fours.iter().sum::<usize>() < 2
                && DIRECTIONS.iter().filter(|&&line| board.is_real_three(at, line)).count() < 2
        })
    }

    fn all_fives(&self, colour: u8) -> Vec<Point> {
        self.empties().into_iter().filter(|&at| self.wins(at, colour)).collect()
    }

    /// The legal moves of the defender after which none of `fives` wins.
    fn blocks(&mut self, fives: &[Point], attacker: u8) -> Vec<Point> {
        // A stone spoils a five only by standing in it or closing it.
        let five = fives[0];
        let ends = DIRECTIONS.map(|line| self.row(five, line, attacker).1);
        let mut points = [&[five], ends.as_flattened()].concat();
        points.retain(|&at| {
            self.at(at) == EMPTY
                && self.with(at, 3 - attacker, |board| {
                    !fives.iter().any(|&five| board.wins(five, attacker))
                })
                && self.is_legal(at, 3 - attacker)
        });
        points
    }

    /// Whether the side to move wins with at most this many fours, by trying everything.
    pub fn has_vcf(&mut self, colour: u8, fours: u32) -> bool {
        let enemy = 3 - colour;
        let threats = self.all_fives(enemy);
        let wins_with = |board: &mut Self, at| {
            let fives = board.fives_through(at);
            !fives.is_empty()
                && !threats.iter().any(|&five| board.wins(five, enemy))
                && (board.blocks(&fives, colour).into_iter())
                    .all(|block| board.with(block, enemy, |board| board.has_vcf(colour, fours - 1)))
        };
        !self.all_fives(colour).is_empty()
            || fours > 0
                && self.empties().into_iter().any(|at| {
                    self.with(at, colour, |board| !board.fives_through(at).is_empty())
                        && self.is_legal(at, colour)
                        && self.with(at, colour, |board| wins_with(board, at))
                })
    }

    /// Whether `tree`, which begins with a move of the attacker's, wins against every defence.
    pub fn is_proved_by(&mut self, tree: &Tree, attacker: u8) -> bool {
        self.attack(tree, attacker, &self.all_fives(3 - attacker))
    }

    /// `threats` are the points where the defender could make five.
    fn attack(&mut self, tree: &Tree, attacker: u8, threats: &[Point]) -> bool {
        let Some(at) = tree.mv.filter(|&at| self.is_legal(at, attacker)) else { return false };
        self.wins(at, attacker)
            || self.with(at, attacker, |board| {
                !threats.iter().any(|&five| board.wins(five, 3 - attacker))
                    && board.defend(tree, attacker, at)
            })
    }

    fn defend(&mut self, tree: &Tree, attacker: u8, last: Point) -> bool {
        let defender = 3 - attacker;
        let fives = self.fives_through(last);
        let defences =
            if fives.is_empty() { self.empties() } else { self.blocks(&fives, attacker) };
        let rest = tree.next.iter().find(|reply| reply.stands_for_the_rest);
        let answer = |reply: Option<&Tree>, board: &mut Self, threats: &[Point]| {
            let next = reply.and_then(|reply| reply.next.first());
            next.is_some_and(|next| board.attack(next, attacker, threats))
        };
        let beats_a_pass = !self.is_renju || !fives.is_empty() || answer(rest, self, &[]);
        beats_a_pass
            && defences.into_iter().all(|at| {
                let reply = tree.next.iter().find(|reply| reply.mv == Some(at)).or(rest);
                self.with(at, defender, |board| answer(reply, board, &board.fives_through(at)))
                    || !self.is_legal(at, defender)
            })
    }
}

/// A move, `None` for a pass, and the moves that may follow it.
#[derive(Clone)]
pub struct Tree {
    pub mv: Option<Point>,
    pub stands_for_the_rest: bool,
    pub next: Vec<Tree>,
}

impl Tree {
    /// The proofs in an SGF file, whose games begin with set-up stones.
    pub fn read_all(sgf: &str) -> Vec<Self> {
        let first_move = |game| match game {
            GameTree::Unknown(root) => {
                let size = root.get_property("SZ").unwrap().to_string();
                // The parser gives every size as columns and rows.
                let rows = size.trim_end_matches(']').rsplit([':', '[']).next().unwrap();
                Self::new(&root.children[0], rows.parse().unwrap())
            }
            GameTree::GoGame(_) => panic!("a gomoku record is marked as go"),
        };
        sgf_parse::parse(sgf).unwrap().into_iter().map(first_move).collect()
    }

    fn new(node: &SgfNode<Prop>, size: i32) -> Self {
        let mv = node.properties().find(|property| ["B", "W"].contains(&&*property.identifier()));
        let mv = match mv.unwrap().to_string().as_bytes()[2..] {
            [x, y, b']'] => Some((i32::from(x - b'a'), size - 1 - i32::from(y - b'a'))),
            _ => None,
        };
        let stands_for_the_rest = node.get_property("C").is_some();
        Self {
            mv,
            stands_for_the_rest,
            next: node.children().map(|child| Self::new(child, size)).collect(),
        }
    }
}
