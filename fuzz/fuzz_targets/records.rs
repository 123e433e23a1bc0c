//! PDN, SGF, psq and .mat, as the first byte chooses. What is read must be written and read back.
#![no_main]

#[path = "../../tests/common/round_trip.rs"]
#[allow(dead_code)]
mod round_trip;
use round_trip::{mat, pdn, psq, sgf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, bytes)) = bytes.split_first() {
        [pdn, sgf, psq, mat][usize::from(choice % 4)](bytes);
    }
});
