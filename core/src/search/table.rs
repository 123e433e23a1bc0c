//! The lock-free transposition table.
//!
//! A slot is two atomic words: the entry, and the key XORed with it. A slot that two threads
//! tore between them fails that check and reads as a miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::budget::Budget;
use crate::Error;

/// Four slots fill one cache line.
const BUCKET_WORDS: usize = 8;
const BUCKET_BYTES: usize = BUCKET_WORDS * 8;
const AGES: u8 = 64;
/// When choosing what to evict, each search that has passed counts as this much less depth.
const DEPTH_PER_AGE: i32 = 4;
/// A bound for the same position is kept if it is this much deeper than the new one.
const KEEP_IF_DEEPER_BY: u8 = 4;

/// Clearing wipes a table in place only up to this size, since a clock may be running.
const WIPE_MIB: usize = 128;
/// The start of a table shows how much of it has been written: this many words, or 16 pages.
const SAMPLE_WORDS: usize = 8192;
/// With two entries to a page, nearly every page is in memory.
const BUSY_WORDS: usize = 64;
/// A search of this many nodes for each MiB would touch most small pages anyway,
const NODES_PER_MIB: u64 = 256;
/// and this is many times what the system takes to map a MiB of huge ones.
const TIME_PER_MIB: Duration = Duration::from_millis(1);

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: i16,
    /// The static evaluation.
    pub eval: i16,
    /// The best move in the game's own encoding; 0 for none. It may belong to another position
    /// with the same key, so check it before playing it.
    pub mv: u16,
    pub depth: u8,
    pub bound: Bound,
}

impl Entry {
    /// An estimate, moved to within this entry's bounds.
    #[inline]
    pub fn refine(self, estimate: i32) -> i32 {
        match self.bound {
            Bound::Upper => estimate.min(self.score.into()),
            Bound::Lower => estimate.max(self.score.into()),
            Bound::Exact => self.score.into(),
        }
    }

    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.eval as u16) << 16
            | u64::from(self.mv) << 32
            | u64::from(self.depth) << 48
            | (self.bound as u64) << 56
            | u64::from(age) << 58
    }

    #[inline]
    fn unpack(word: u64) -> Option<Self> {
        let bound = match word >> 56 & 3 {
            0 => return None,
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        let (score, eval) = (word as i16, (word >> 16) as i16);
        Some(Self { score, eval, mv: (word >> 32) as u16, depth: (word >> 48) as u8, bound })
    }
}

/// A transposition table that any number of threads may read and write.
pub struct Table {
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    offset: usize,
    buckets: usize,
    age: u8,
    used: bool,
    has_huge_pages: bool,
}

impl Table {
    /// A table of `mib` MiB. The system maps its zeroed pages only as they are touched.
    pub fn new(mib: usize) -> Result<Self, Error> {
        let buckets = (mib.saturating_mul(1 << 20) / BUCKET_BYTES).max(1);
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box((buckets + 1) * BUCKET_WORDS)
            .map_err(|()| Error::setting(&mib.to_string(), "there are not that many MiB free"))?;
        let offset = words.as_ptr().addr().wrapping_neg() % BUCKET_BYTES / 8;
        Ok(Self { words, offset, buckets, age: 0, used: false, has_huge_pages: false })
    }

    /// Empties the table. A large or little-used one gives its pages back, which is quick. Any
    /// other keeps them, since mapping them again would slow the next game's first moves.
    pub fn clear(&mut self) {
        if !std::mem::take(&mut self.used) {
            return;
        }
        let mib = self.mib();
        let written = self.words.iter().take(SAMPLE_WORDS).filter(|word| word.load(Relaxed) != 0);
        if (mib > WIPE_MIB || !self.has_huge_pages && written.count() < BUSY_WORDS)
            && let Ok(empty) = Self::new(mib)
        {
            *self = empty;
        } else {
            self.words.fill_with(AtomicU64::default);
        }
    }

    /// Call before each search: it makes the older entries the first to be evicted.
    ///
    /// With huge pages the first few probes map the whole table, so they are asked for only when a
    /// search is long enough to bear that.
    pub fn new_search(&mut self, budget: &Budget) {
        self.age = (self.age + 1) % AGES;
        self.used = true;
        let mib = self.mib();
        let is_long = budget.allows(NODES_PER_MIB * mib as u64, TIME_PER_MIB * mib as u32);
        if !self.has_huge_pages && is_long.unwrap_or(mib <= WIPE_MIB) {
            ask_for_huge_pages(&self.words);
            self.has_huge_pages = true;
        }
    }

    fn mib(&self) -> usize {
        (self.buckets * BUCKET_BYTES) >> 20
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let index = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        self.words[self.offset + index * BUCKET_WORDS..][..BUCKET_WORDS].as_chunks().0
    }

    /// Starts loading the key's bucket into the processor's cache.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        let _bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: an SSE intrinsic, which every x86-64 has; a prefetch dereferences nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_bucket.as_ptr().cast());
        }
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let word = data.load(Relaxed);
            if check.load(Relaxed) ^ word == key { Entry::unpack(word) } else { None }
        })
    }

    #[inline]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let word = slot[1].load(Relaxed);
            let Some(old) = Entry::unpack(word) else {
                victim = slot;
                break;
            };
            let searches_ago = self.age.wrapping_sub((word >> 58) as u8) % AGES;
            if slot[0].load(Relaxed) ^ word == key {
                let much_deeper = old.depth.saturating_sub(entry.depth) >= KEEP_IF_DEEPER_BY;
                if much_deeper && searches_ago == 0 && entry.bound != Bound::Exact {
                    return;
                }
                if entry.mv == 0 {
                    entry.mv = old.mv;
                }
                victim = slot;
                break;
            }
            let worth = i32::from(old.depth) - DEPTH_PER_AGE * i32::from(searches_ago);
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let word = entry.pack(self.age);
        victim[0].store(key ^ word, Relaxed);
        victim[1].store(word, Relaxed);
    }
}

/// Only Linux gives them to any program that asks. A refusal costs nothing but speed.
fn ask_for_huge_pages(_words: &[AtomicU64]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE_WORDS: usize = (2 << 20) / 8;
        let skipped = _words.as_ptr().align_offset(8 * PAGE_WORDS).min(_words.len());
        let pages = _words[skipped..].as_chunks::<PAGE_WORDS>().0;
        let start = pages.as_ptr().cast_mut().cast();
        // SAFETY: the range lies within the table's memory, and this advice changes no contents.
        unsafe { libc::madvise(start, size_of_val(pages), libc::MADV_HUGEPAGE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::derive_seed;
    use crate::{Limits, Signals};

    fn entry_for(key: u64) -> Entry {
        let (score, eval) = (key as i16, (key >> 16) as i16);
        Entry { score, eval, mv: (key >> 32) as u16 | 1, depth: 3, bound: Bound::Lower }
    }

    #[test]
    fn an_entry_reads_back_until_cleared() {
        let mut table = Table::new(1).unwrap();
        for count in [1, 5000, 1] {
            let keys = || (0..count).map(|index| derive_seed(1, index));
            table.new_search(&Budget::new(&Limits::nodes(count), &Signals::default(), 1));
            for key in keys() {
                table.store(key, entry_for(key));
                assert_eq!(table.probe(key), Some(entry_for(key)));
                assert_eq!(table.probe(key ^ 1), None);
            }
            table.clear();
            assert!(keys().all(|key| table.probe(key).is_none()));
        }
    }

    #[test]
    fn only_a_search_that_can_bear_the_cost_asks_for_huge_pages() {
        let asks = |mib, limits| {
            let mut table = Table::new(mib).unwrap();
            table.new_search(&Budget::new(&limits, &Signals::default(), 1));
            table.has_huge_pages
        };
        let tenth = Limits::move_time(Duration::from_millis(100));
        for limits in [tenth, Limits::nodes(10_000), Limits::depth(5)] {
            assert!(asks(32, limits) && !asks(256, limits), "{limits:?}");
        }
        assert!(asks(256, Limits::default()));
    }

    #[test]
    fn threads_fighting_over_one_bucket_never_read_a_torn_entry() {
        let table = Table::new(0).unwrap();
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let table = &table;
                scope.spawn(move || {
                    for step in 0..50_000 {
                        let key = derive_seed(7, (step + thread) % 6);
                        assert!(table.probe(key).is_none_or(|entry| entry == entry_for(key)));
                        table.store(key, entry_for(key));
                    }
                });
            }
        });
    }
}
