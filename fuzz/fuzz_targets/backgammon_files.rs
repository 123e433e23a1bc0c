//! XG's, BGBlitz's and GNU Backgammon's files, as the first byte chooses. What is read must be
//! written as SGF that can be read.
#![no_main]

use trilude_backgammon::records::{bgf, sgf, xg};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let games = match choice % 3 {
        0 => xg::read(bytes),
        1 => bgf::read(bytes),
        _ => sgf::Reader::new(bytes).collect(),
    };
    for record in games.into_iter().flatten() {
        let text = sgf::Writer::default().write(&record);
        let again = sgf::Reader::new(text.as_bytes()).next().expect("a game is written");
        assert!(again.is_ok(), "{again:?} in {text}");
    }
});
