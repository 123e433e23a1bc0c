//! Where games begin: the user's file of openings, or a built-in set.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::event::Event;
use super::games::Contest;
use super::history::{History, Script};
use super::openings::{lines, playable};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// The event's openings, in the order of its rounds. There is at least one.
pub fn load<G: Contest>(
    event: &Event,
    file: Option<&Path>,
    rules: &G::Rules,
) -> Result<Vec<Script>> {
    let mut openings = match file {
        Some(path) => from_file::<G>(event, path, rules)
            .with_context(|| format!("cannot use the openings in {}", path.display()))?,
        None if event.terms.has_opening_rule() => Vec::new(),
        // Small boards have no room for some of them.
        None => lines(G::built_in_openings(rules))
            .filter_map(|(_, line)| G::read_opening(line, rules).and_then(playable).ok())
            .collect(),
    };
    if openings.is_empty() {
        openings.push(History::new(G::start(rules)).script);
    }
    if event.shuffle || file.is_none() {
        openings.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(!event.seed));
    }
    Ok(openings)
}

fn from_file<G: Contest>(event: &Event, path: &Path, rules: &G::Rules) -> Result<Vec<Script>> {
    ensure!(!event.terms.is_match(), "a backgammon match starts from the opening position");
    let openings = G::read_openings(&trilude_core::text::read(path, MAX_FILE_BYTES)?, rules)?;
    ensure!(!openings.is_empty(), "there are none");
    Ok(openings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use trilude_checkers as checkers;
    use trilude_gomoku as gomoku;

    fn positions<G: Contest>(text: &str) -> Result<Vec<String>> {
        let rules = G::Rules::default();
        let end = |script| History::<G>::replay(script, &rules).unwrap().position.to_string();
        Ok(G::read_openings(text, &rules)?.iter().map(end).collect())
    }

    #[test]
    fn every_way_to_write_a_checkers_opening_gives_its_position() {
        let fen = "B:W19,21,22,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15";
        let lines = format!(
            "# Two moves\r\n\r\n11-15 23-19\r\n1. 11-15, 23-19 # again\r\n\"{fen}\";\r\nstartpos moves 11-15 23-19"
        );
        assert_eq!(positions::<checkers::Position>(&lines).unwrap(), [fen; 4]);
        let pdn = format!("[FEN \"{fen}\"] *\n[Event \"x\"]\n1. 11-15 {{best}} 23-19 *\n");
        assert_eq!(positions::<checkers::Position>(&pdn).unwrap(), [fen; 2]);
    }

    #[test]
    fn offsets_count_from_the_centre() {
        let text = "0,0, 1,-2,  -7,7\nh8i6a15\nH8 I6 A15\n0;0;1;-2;-7;7\n";
        assert_eq!(positions::<gomoku::Position>(text).unwrap(), ["h8i6a15"; 4]);
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, expected) in [
            ("0,0\n\n0,0, 8,0", "line 3: 8,0 is off the board"),
            ("0,0, 1", "line 1: an offset lacks its second number"),
            ("h8a1i8a2j8a3k8a4l8", "line 1: the game is already over"),
            ("My openings\nh8", "line 1: bad position"),
        ] {
            let error = format!("{:#}", positions::<gomoku::Position>(text).unwrap_err());
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
