//! RenLib's .lib, .pos, .bdt, .rif, PlayOK's text and Rapfi's .db, as the first byte chooses. The
//! games that are read must be written and read back.
#![no_main]

#[path = "../../tests/common/round_trip.rs"]
#[allow(dead_code)]
mod round_trip;
use round_trip::{bdt, lib, playok, pos, rif};
use trilude_core::text::Charset;
use trilude_gomoku::database::rapfi;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    match [lib, pos, bdt, rif, playok].get(usize::from(choice % 6)) {
        Some(read) => _ = read(bytes),
        None => _ = rapfi::read(bytes, &Charset::default()),
    }
});
