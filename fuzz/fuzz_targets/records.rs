//! The four record readers, each of which also checks that what it writes reads back.
#![no_main]

#[path = "../../tests/common/round_trip.rs"]
#[allow(dead_code)]
mod round_trip;
use round_trip::{mat, pdn, psq, sgf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for read in [pdn, sgf, psq, mat] {
        read(bytes);
    }
});
