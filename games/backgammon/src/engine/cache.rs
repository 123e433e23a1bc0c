//! The lock-free cache of positions that have been searched.
//!
//! A slot is a value and the key XORed with it, so one that two threads tore reads as a miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::value::Value;
use trilude_core::Error;

const VALUE_WORDS: usize = size_of::<Value>() / 8;

pub struct Cache {
    slots: Box<[[AtomicU64; VALUE_WORDS + 1]]>,
}

impl Cache {
    /// A cache of `mib` MiB. The system maps its zeroed pages only as they are touched.
    pub fn new(mib: usize) -> Result<Self, Error> {
        let count = (mib.saturating_mul(1 << 20) / (8 * (VALUE_WORDS + 1))).max(1);
        let slots = bytemuck::try_zeroed_slice_box(count)
            .map_err(|()| Error::setting(&mib.to_string(), "there are not that many MiB free"))?;
        Ok(Self { slots })
    }

    fn slot(&self, key: u64) -> &[AtomicU64; VALUE_WORDS + 1] {
        &self.slots[((u128::from(key) * self.slots.len() as u128) >> 64) as usize]
    }

    pub fn get(&self, key: u64) -> Option<Value> {
        let [check, words @ ..] = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        (seal(key, &words) == check).then(|| bytemuck::cast(words))
    }

    pub fn put(&self, key: u64, value: Value) {
        let words: [u64; VALUE_WORDS] = bytemuck::cast(value);
        let [check, rest @ ..] = self.slot(key);
        check.store(seal(key, &words), Relaxed);
        rest.iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
    }
}

/// Words of a value often repeat, and would cancel without the rotation.
fn seal(key: u64, words: &[u64; VALUE_WORDS]) -> u64 {
    words.iter().fold(key, |seal, word| seal.rotate_left(9) ^ word)
}
