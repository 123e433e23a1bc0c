//! RenLib's .lib, .pos, .bdt, .rif and PlayOK's text, as the first byte chooses. What is read must
//! be written and read back.
#![no_main]

#[path = "../../tests/common/round_trip.rs"]
#[allow(dead_code)]
mod round_trip;
use round_trip::{bdt, lib, playok, pos, rif};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, bytes)) = bytes.split_first() {
        [lib, pos, bdt, rif, playok][usize::from(choice % 5)](bytes);
    }
});
