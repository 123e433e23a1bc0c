//! The files of the larger tables.
//!
//! A file holds what its level adds to the levels below: the sides whose rearmost man is on that
//! point, or the pairs whose larger side has that many men. Its records are of one length, in
//! compressed blocks of a fixed number.

use std::fmt;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use trilude_tables::{AtomicFile, Error, Format, Table, Writer};

use super::index::{Goal, MOST_POINTS};
use super::one_sided::row_bytes;
use super::two_sided::{Cell, MOST_MEN, sides};

const FORMAT: Format = Format { kind: *b"RACE", version: 1 };
/// The subfolder of the user's tables.
const FOLDER: &str = "backgammon";
/// The level that the program has with no files. Its file holds the lower levels too.
pub const BUILT_IN: u8 = 6;
/// About how much a block holds.
const BLOCK_BYTES: usize = 4096;

/// A series of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    OneSided(Goal),
    TwoSided,
}

impl Kind {
    pub const ALL: [Self; 3] =
        [Self::OneSided(Goal::AllOff), Self::OneSided(Goal::FirstOff), Self::TwoSided];

    /// The points of one-sided tables, or the men of two-sided ones, that can be built.
    pub const fn levels(self) -> RangeInclusive<u8> {
        match self {
            Self::OneSided(_) => BUILT_IN..=MOST_POINTS,
            Self::TwoSided => BUILT_IN..=MOST_MEN,
        }
    }

    /// Its place in [`Kind::ALL`].
    pub const fn index(self) -> usize {
        match self {
            Self::OneSided(goal) => goal as usize,
            Self::TwoSided => 2,
        }
    }
}

/// One file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub kind: Kind,
    pub level: u8,
}

impl Slice {
    /// Every file that there can be, each after those that it depends on.
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.into_iter().flat_map(|kind| kind.levels().map(move |level| Self { kind, level }))
    }

    pub fn path(self, tables: &Path) -> PathBuf {
        tables.join(FOLDER).join(format!("{self}.tbl"))
    }

    /// The numbers of the sides that this level adds.
    #[inline]
    pub fn sides(self) -> Range<usize> {
        let count = |level| match self.kind {
            Kind::OneSided(goal) => goal.count(level),
            Kind::TwoSided => sides(level),
        };
        (if self.level == BUILT_IN { 0 } else { count(self.level - 1) })..count(self.level)
    }

    pub fn records(self) -> usize {
        let Range { start, end } = self.sides();
        if self.kind == Kind::TwoSided { end * end - start * start } else { end - start }
    }

    pub fn record_bytes(self) -> usize {
        match self.kind {
            Kind::OneSided(goal) => row_bytes(goal, self.level),
            Kind::TwoSided => size_of::<Cell>(),
        }
    }

    pub fn records_per_block(self) -> usize {
        BLOCK_BYTES / self.record_bytes()
    }

    /// The roller and opponent of each record of a two-sided file.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        let Range { start, end } = self.sides();
        let others = move |roller| if roller < start { start..end } else { 0..end };
        (0..end).flat_map(move |roller| others(roller).map(move |other| (roller, other)))
    }

    /// The place of a pair among [`Slice::pairs`].
    #[inline]
    pub fn record_of(self, roller: usize, other: usize) -> usize {
        let Range { start, end } = self.sides();
        roller * end + other - start * start.min(roller + 1)
    }

    fn metadata(self) -> [u8; 2] {
        [self.kind.index() as u8, self.level]
    }

    /// Writes the file, which takes its name only once it is whole.
    pub fn write<R: AsRef<[u8]>>(
        self,
        tables: &Path,
        records: impl Iterator<Item = R>,
    ) -> Result<(), Error> {
        let path = self.path(tables);
        let write = || -> io::Result<()> {
            let mut writer = Writer::new(AtomicFile::create(&path)?, FORMAT)?;
            let (record_bytes, mut block) = (self.record_bytes(), Vec::new());
            let full = self.records_per_block() * record_bytes;
            for record in records {
                block.extend_from_slice(&record.as_ref()[..record_bytes]);
                if block.len() == full {
                    writer.push_compressed(&block)?;
                    block.clear();
                }
            }
            if !block.is_empty() {
                writer.push_compressed(&block)?;
            }
            writer.finish(&self.metadata())?.commit()
        };
        write().map_err(|cause| Error::unwritable(path.display(), &cause))
    }

    pub fn open(self, tables: &Path) -> Result<SliceFile, Error> {
        let table = Table::open(&self.path(tables), FORMAT)?;
        let blocks = self.records().div_ceil(self.records_per_block());
        if table.metadata() != self.metadata() || table.block_count() != blocks {
            return Err(table.corrupt("it holds another table than its name says"));
        }
        Ok(SliceFile { slice: self, table })
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let series = ["one-sided", "gammon", "two-sided"][self.kind.index()];
        write!(f, "{series}-{:02}", self.level)
    }
}

/// An open file.
pub struct SliceFile {
    slice: Slice,
    pub table: Table,
}

impl SliceFile {
    /// The records of one block, checked.
    pub fn block(&self, number: usize) -> Result<Vec<u8>, Error> {
        let per_block = self.slice.records_per_block();
        let block = self.table.block(number)?;
        let records = per_block.min(self.slice.records() - number * per_block);
        if block.len() != records * self.slice.record_bytes() {
            return Err(self.table.corrupt(format!("block {number} has the wrong length")));
        }
        Ok(block.into_owned())
    }

    /// Reads every record in turn.
    pub fn for_each_record(&self, mut visit: impl FnMut(&[u8])) -> Result<(), Error> {
        for number in 0..self.table.block_count() {
            self.block(number)?.chunks(self.slice.record_bytes()).for_each(&mut visit);
        }
        Ok(())
    }
}

pub fn cell_to_bytes(cell: Cell) -> [u8; size_of::<Cell>()] {
    bytemuck::cast(cell.map(i16::to_le_bytes))
}

#[inline]
pub fn cell_from_bytes(record: &[u8]) -> Cell {
    std::array::from_fn(|n| i16::from_le_bytes([record[2 * n], record[2 * n + 1]]))
}
