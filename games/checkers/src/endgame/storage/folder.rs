//! The open files of a folder.

use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;
use trilude_tables::{Error, Fault};

use super::{BUILT_IN_PIECES, Kind, SliceFile};
use crate::endgame::layout::{Force, MAX_PIECES, Slice};

type Slot = OnceCell<Result<Box<SliceFile>, Error>>;

/// Opens each file when it is first asked for, and remembers how that went.
pub struct TableFolder {
    folder: PathBuf,
    /// Slices of up to this many pieces come from inside the program.
    built_in: u8,
    /// By pair of forces, then by advance and kind.
    slots: Box<[OnceCell<Box<[Slot]>>]>,
}

impl TableFolder {
    const FORCES: usize = (MAX_PIECES * MAX_PIECES) as usize;

    /// The files in `folder`, and no others.
    pub fn new(folder: &Path) -> Self {
        let slots = (0..Self::FORCES * Self::FORCES).map(|_| OnceCell::new()).collect();
        Self { folder: folder.into(), built_in: 0, slots }
    }

    /// The built-in slices, and those of more pieces in `folder`.
    pub fn with_built_in(folder: &Path) -> Self {
        Self { built_in: BUILT_IN_PIECES, ..Self::new(folder) }
    }

    /// A number that no other file has.
    #[inline]
    pub fn file_number(slice: Slice, kind: Kind) -> u32 {
        (Self::pairing(slice) << 8 | Self::slot(slice, kind)) as u32
    }

    #[inline]
    fn pairing(slice: Slice) -> usize {
        let number = |force: Force| usize::from(force.men * MAX_PIECES + force.kings);
        number(slice.first) * Self::FORCES + number(slice.second)
    }

    #[inline]
    fn slot(slice: Slice, kind: Kind) -> usize {
        2 * usize::from(slice.advance.unwrap_or(0)) + kind as usize
    }

    #[inline]
    fn cell(&self, slice: Slice, kind: Kind) -> &Slot {
        let slots = self.slots[Self::pairing(slice)].get_or_init(|| {
            let count = 2 * (*slice.first.advances().end() + 1);
            (0..count).map(|_| Slot::new()).collect()
        });
        &slots[Self::slot(slice, kind)]
    }

    #[inline]
    pub fn file(&self, slice: Slice, kind: Kind) -> Result<&SliceFile, &Error> {
        let open = || match slice.pieces() <= self.built_in {
            true => SliceFile::built_in(slice, kind),
            false => SliceFile::open(&self.folder, slice, kind),
        };
        self.cell(slice, kind).get_or_init(|| open().map(Box::new)).as_deref()
    }

    /// The file, if it is open already.
    #[inline]
    pub fn open_file(&self, slice: Slice, kind: Kind) -> Option<&SliceFile> {
        self.cell(slice, kind).get()?.as_deref().ok()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn is_missing(&self, slice: Slice, kind: Kind) -> bool {
        self.file(slice, kind).is_err_and(|error| error.fault == Fault::Missing)
    }
}
