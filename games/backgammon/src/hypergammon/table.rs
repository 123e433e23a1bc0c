//! The file of hypergammon's values. docs/backgammon.md gives its layout.

use std::io;
use std::path::{Path, PathBuf};

use trilude_core::job::derive_seed;
use trilude_tables::{AtomicFile, Cache, Error, Format, Writer};

use super::sides::{self, Sides};
use crate::board::{Board, Dice};

const FORMAT: Format = Format { kind: *b"HYPR", version: 1 };
pub const MOST_MEN: u8 = 3;
/// A certainty.
pub(super) const CERTAIN: i32 = u16::MAX as i32;
/// An equity of 1. Three times it fits 16 bits.
pub(super) const UNIT: i32 = 10_800;
/// Rollers whose records are kept in memory, of 58 KiB each.
const CACHED_BLOCKS: usize = 1024;
/// About how many values [`Table::verify`] works out again.
const SAMPLE: u64 = 20_000;
/// What the last sweep of the solver and rounding may come to.
const TOLERANCE: f32 = 4e-4;

/// One position, for a roller who throws without doubling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Record {
    /// The five cubeless chances, of [`CERTAIN`].
    pub chances: [u16; 5],
    /// In [`UNIT`]s, with the cube owned, opposed, centred, and centred under the Jacoby rule.
    pub equities: [i16; 4],
}

const RECORD_BYTES: usize = size_of::<Record>();

impl Record {
    /// A roller who has lost so many points.
    pub fn lost(points: i32) -> Self {
        let certain = |kind| if points >= kind { u16::MAX } else { 0 };
        let equities = [points, points, points, 1].map(|points| (-points * UNIT) as i16);
        Self { chances: [0, 0, 0, certain(2), certain(3)], equities }
    }

    /// The equities once the roller has doubled wherever that gains.
    pub fn after_cube_action(self) -> [i16; 4] {
        let [owned, opposed, centred, jacoby] = self.equities;
        let doubled = (2 * i32::from(opposed)).clamp(i16::MIN.into(), UNIT) as i16;
        [owned.max(doubled), opposed, centred.max(doubled), jacoby.max(doubled)]
    }

    /// The cubeless equity, of [`CERTAIN`].
    pub fn cubeless(self) -> i32 {
        let [win, gammon, backgammon, lose_gammon, lose_backgammon] = self.chances.map(i32::from);
        2 * win - CERTAIN + gammon + backgammon - lose_gammon - lose_backgammon
    }

    fn to_bytes(self) -> [u8; RECORD_BYTES] {
        bytemuck::cast(bytemuck::cast::<_, [u16; 9]>(self).map(u16::to_le_bytes))
    }

    fn from_bytes(bytes: [u8; RECORD_BYTES]) -> Self {
        bytemuck::cast(bytemuck::cast::<_, [[u8; 2]; 9]>(bytes).map(u16::from_le_bytes))
    }
}

/// What a position is worth for money to a roller who throws without doubling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values {
    pub chances: [f32; 5],
    pub owned: f32,
    pub opposed: f32,
    pub centred: f32,
    /// With the cube centred, under the Jacoby rule.
    pub jacoby: f32,
}

/// Where the table for so many men a side is kept.
pub fn path(tables: &Path, men: u8) -> PathBuf {
    tables.join("backgammon").join(format!("hypergammon-{men}.tbl"))
}

/// An open file: a finished table, or a build's state.
pub struct Table {
    file: trilude_tables::Table,
    men: u8,
    sides: Sides,
    cache: Cache<Vec<Record>>,
}

impl Table {
    /// Writes a block for each roller, and how many sweeps the solver has made.
    pub(super) fn write<'a>(
        path: &Path,
        men: u8,
        sweeps: u8,
        rows: impl Iterator<Item = &'a [Record]>,
    ) -> Result<(), Error> {
        let write = || -> io::Result<()> {
            let mut writer = Writer::new(AtomicFile::create(path)?, FORMAT)?;
            for row in rows {
                let bytes: Vec<_> = row.iter().map(|record| record.to_bytes()).collect();
                writer.push(bytes.as_flattened())?;
            }
            writer.finish(&[men, sweeps])?.commit()
        };
        write().map_err(|cause| Error::unwritable(path.display(), &cause))
    }

    pub fn open(path: &Path, men: u8) -> Result<Self, Error> {
        let (file, sides) = (trilude_tables::Table::open(path, FORMAT)?, Sides::new(men));
        let is_named = matches!(*file.metadata(), [stored, _] if stored == men);
        if !is_named || file.block_count() != sides.all.len() {
            return Err(file.corrupt("it holds another table than its name says"));
        }
        Ok(Self { file, men, sides, cache: Cache::new(CACHED_BLOCKS) })
    }

    pub fn bytes(&self) -> u64 {
        self.file.size()
    }

    /// How many records it has, those of sides that share a point included.
    pub fn records(&self) -> usize {
        self.sides.all.len().pow(2)
    }

    pub fn sweeps(&self) -> u8 {
        self.file.metadata()[1]
    }

    pub(super) fn row(&self, roller: usize) -> Result<Vec<Record>, Error> {
        let block = self.file.block(roller)?;
        if block.len() != self.sides.all.len() * RECORD_BYTES {
            return Err(self.file.corrupt(format!("block {roller} has the wrong length")));
        }
        Ok(block.as_chunks().0.iter().copied().map(Record::from_bytes).collect())
    }

    fn record(&self, board: Board) -> Result<Record, Error> {
        let [roller, other] =
            [board.mover(), board.opponent()].map(|men| self.sides.number_of(men));
        self.cache.get_or_load(roller as u64, || self.row(roller), |row| row[other])
    }

    /// Looks up a board of this table's game on which the roller has a man left.
    pub fn probe(&self, board: Board) -> Result<Values, Error> {
        let record = self.record(board)?;
        let chances = record.chances.map(|chance| f32::from(chance) / CERTAIN as f32);
        let [owned, opposed, centred, jacoby] = record.equities.map(|e| f32::from(e) / UNIT as f32);
        Ok(Values { chances, owned, opposed, centred, jacoby })
    }

    /// Checks every checksum, and a sample of the equities against those a throw later, found with
    /// the game's own generator of plays rather than the solver's. Returns the size of the sample.
    pub fn verify(&self) -> Result<usize, Error> {
        let (all, mut checked) = (&self.sides.all, 0);
        (0..all.len()).try_for_each(|roller| self.row(roller).map(drop))?;
        for (number, &other) in (1..).zip(&all[1..]) {
            for draw in 0..SAMPLE.div_ceil(all.len() as u64) {
                let roller = all[1 + (derive_seed(number, draw) % (all.len() as u64 - 1)) as usize];
                let Some(board) = sides::board(roller, other) else { continue };
                let stored = self.record(board)?;
                let stored = figures(stored.equities, stored.cubeless());
                let mut pairs = stored.into_iter().zip(self.after_the_throw(board)?);
                if pairs.any(|(stored, found)| (stored - found).abs() > TOLERANCE) {
                    let what = format!("{roller:?} against {other:?}");
                    return Err(self.file.corrupt(format!("its value for {what} is wrong")));
                }
                checked += 1;
            }
        }
        Ok(checked)
    }

    fn after_the_throw(&self, board: Board) -> Result<[f32; 5], Error> {
        let mut means = [0.0; 5];
        for dice in Dice::ALL {
            let mut lowest = [f32::MAX; 5];
            for (_, after) in board.plays(dice) {
                let reply = match after.result_with(self.men) {
                    Some(points) => Record::lost(points),
                    None => self.record(after.flip())?,
                };
                let reply = figures(reply.after_cube_action(), reply.cubeless());
                lowest = std::array::from_fn(|index| lowest[index].min(reply[index]));
            }
            lowest.swap(0, 1);
            for (mean, reply) in means.iter_mut().zip(lowest) {
                *mean -= reply * f32::from(dice.ways()) / 36.0;
            }
        }
        Ok(means)
    }
}

/// The four cubeful equities and the cubeless one.
fn figures(cubeful: [i16; 4], cubeless: i32) -> [f32; 5] {
    let [a, b, c, d] = cubeful.map(|equity| f32::from(equity) / UNIT as f32);
    [a, b, c, d, cubeless as f32 / CERTAIN as f32]
}
