//! The built-in book: scores of the first stones under the opening rules.

use std::collections::HashMap;

use once_cell::sync::Lazy;
use trilude_core::text::Charset;

use super::entry::Entry;
use super::key::Key;
use super::rapfi;

static BOOK: Lazy<HashMap<Key, Entry>> = Lazy::new(|| {
    let entries = rapfi::read(&include_bytes!("../../assets/book.db")[..], &Charset::new(None));
    entries.expect("a test reads the built-in book").into_iter().collect()
});

pub fn get(key: &Key) -> Option<&'static Entry> {
    BOOK.get(key)
}
