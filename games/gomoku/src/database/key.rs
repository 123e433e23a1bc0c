//! A position up to symmetry, as bytes.

use trilude_core::Side;

use crate::library::Symmetry;
use crate::{Move, Position, Rule, Rules};

/// Ends the stones of a colour that has passed.
const PASS: [u8; 2] = [0xff; 2];

/// The rule, width and height, then x and y of each black stone and each white one, in order. Of
/// a position's images it is the least. Rapfi's files have the same keys, for the first three rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub(super) Vec<u8>);

/// A key, and how a position lies to the image that the key describes.
#[derive(Clone)]
pub struct Place {
    pub key: Key,
    rules: Rules,
    /// Each of them gives that image. A symmetric position has several.
    symmetries: Vec<Symmetry>,
}

impl Place {
    pub fn of(position: &Position) -> Option<Self> {
        Self::new(position.rules(), position.stones(), position.next_stone())
    }

    /// The place of the position after a stone.
    pub fn after(position: &Position, point: Move) -> Option<Self> {
        let side = position.next_stone();
        Self::new(position.rules(), position.stones().chain([(point, side)]), !side)
    }

    /// `None` if the numbers of stones need more than one pass to explain them.
    pub fn new(
        rules: Rules,
        stones: impl Iterator<Item = (Move, Side)> + Clone,
        turn: Side,
    ) -> Option<Self> {
        let [black, white] = Side::BOTH.map(|side| stones.clone().filter(|s| s.1 == side).count());
        let passed = match black as isize - white as isize - turn.index() as isize {
            0 => None,
            -1 => Some(Side::First),
            1 => Some(Side::Second),
            _ => return None,
        };
        let image = |symmetry: Symmetry| {
            let mut bytes = vec![rules.rule as u8, rules.width, rules.height];
            for side in Side::BOTH {
                let own = stones.clone().filter(|&(_, owner)| owner == side);
                let mut points: Vec<_> = own
                    .map(|(at, _)| symmetry.apply(at, rules))
                    .map(|at| [at.x(), at.y()])
                    .collect();
                points.sort_unstable();
                points.extend((passed == Some(side)).then_some(PASS));
                bytes.extend(points.as_flattened());
            }
            (Key(bytes), symmetry)
        };
        let images: Vec<_> = Symmetry::all(rules).map(image).collect();
        let key = images.iter().map(|(key, _)| key).min()?.clone();
        let symmetries =
            images.iter().filter(|image| image.0 == key).map(|image| image.1).collect();
        Some(Self { key, rules, symmetries })
    }

    /// Reads a key, which need not be the least of its images.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let [rule, width, height, points @ ..] = bytes else {
            return Err("its key is cut short".into());
        };
        let rule = *Rule::ALL.get(usize::from(*rule)).ok_or(format!("there is no rule {rule}"))?;
        let rules =
            Rules::new(rule, (*width).into(), (*height).into()).map_err(|why| why.to_string())?;
        let (points, []) = points.as_chunks::<2>() else {
            return Err("its key is cut short".into());
        };
        let mut stones = Vec::new();
        for (index, &[x, y]) in points.iter().enumerate().filter(|(_, point)| **point != PASS) {
            let point = Move::new(x.into(), y.into()).filter(|&point| rules.contains(point));
            let point = point.ok_or(format!("its stone {x},{y} is off the board"))?;
            if stones.iter().any(|&(other, _)| other == point) {
                return Err(format!("it has two stones on {point}"));
            }
            stones.push((point, Side::BOTH[usize::from(index >= points.len().div_ceil(2))]));
        }
        Self::new(rules, stones.into_iter(), Side::BOTH[points.len() % 2])
            .ok_or_else(|| "one colour has passed more than once".into())
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    /// A point of the position as its entry has it. Points that come to the same give one answer.
    pub fn inward(&self, point: Move) -> Move {
        let images = self.symmetries.iter().map(|symmetry| symmetry.apply(point, self.rules));
        images.min_by_key(|image| (image.x(), image.y())).unwrap_or(point)
    }

    /// A point of the entry, in the position.
    pub fn outward(&self, point: Move) -> Move {
        self.symmetries[0].inverse().apply(point, self.rules)
    }
}

impl Key {
    /// Rapfi knows no caro.
    pub(super) fn is_caro(&self) -> bool {
        Rule::ALL.get(usize::from(self.0[0])).is_some_and(|rule| rule.is_caro())
    }
}
