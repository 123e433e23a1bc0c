//! Checkers in the arena.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Archive, Contest, Entry};
use crate::arena::entrant::{Entrant, Protocol};
use crate::arena::history::{History, Script};
use crate::arena::openings;
use crate::arena::players::Player;
use crate::arena::players::checkerboard::CheckerBoard;
use crate::arena::players::hub::Hub;
use crate::arena::players::uci::Uci;
use crate::arena::referee::Oracle;
use crate::arena::result::GameResult;
use crate::arena::terms::Terms;
use trilude_checkers::Position;
use trilude_checkers::endgame::Tables;
use trilude_checkers::records::{self, Record};

impl Contest for Position {
    type Archive = Pdn;

    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a> {
        match entrant.protocol {
            Protocol::Hub => Box::new(Hub(entrant)),
            Protocol::CheckerBoard => Box::new(CheckerBoard::new(entrant)),
            _ => Box::new(Uci::new(entrant, terms)),
        }
    }

    fn read_openings(text: &str, (): &()) -> Result<Vec<Script>> {
        let is_pdn =
            |line: &str| line.trim_start().starts_with('[') || line.trim_end().ends_with('*');
        if !text.lines().any(is_pdn) {
            return openings::read_lines(text, |line| Self::read_opening(line, &()));
        }
        let script = |record: Record| {
            let mut history = History::new(record.start);
            let played = record.main.moves().try_for_each(|mv| history.play(mv));
            let opening = played.map_err(Into::into).and_then(|()| openings::playable(history));
            opening.with_context(|| format!("line {}", record.line))
        };
        records::Reader::new(text.as_bytes()).map(|record| script(record?)).collect()
    }

    fn oracle(tables: &Path) -> Option<Box<Oracle<Self>>> {
        let tables = Tables::open(tables, Tables::DEFAULT_CACHE_MIB);
        Some(Box::new(move |position| tables.adjudicate(position)))
    }
}

/// All the games in one file.
#[derive(Default)]
pub struct Pdn {
    has_begun: bool,
}

impl Archive<Position> for Pdn {
    fn enter(&mut self, result: &GameResult, records: Vec<Record>) -> Entry {
        let write = |mut record: Record| {
            record.tags.push("Event", "Trilude match");
            record.tags.push("Round", result.game);
            records::write(&record)
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        Entry { file: "games.pdn".into(), is_first, text: records.into_iter().map(write).collect() }
    }
}
