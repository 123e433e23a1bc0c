//! The file in which `play --save` keeps a game or match in progress.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use trilude_core::record::Record;
use trilude_core::{Plugin, rules};

use crate::{Outcome, Side};

pub(crate) const VERSION: u32 = 1;
/// A hundred times what the longest match needs.
pub(crate) const MAX_BYTES: u64 = 32 << 20;
const ENGINE_NAME: &str = "Trilude";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub version: u32,
    pub game: String,
    /// The rule flags, which `start` may not carry.
    pub flags: Vec<String>,
    pub start: String,
    /// At the start, before any swap of an opening rule.
    pub engine_is_first: bool,
    /// `None` where an operator types the dice.
    pub dice_seed: Option<u64>,
    pub moves: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
}

/// A move or a throw.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub text: String,
    /// Whether a person entered it, so that `undo` goes back to just before it.
    pub typed: bool,
}

/// An end of the last game that no move shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    FirstResigned,
    SecondResigned,
    DrawAgreed,
}

impl Ending {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::FirstResigned => Outcome::win(Side::Second, 1, "resignation"),
            Self::SecondResigned => Outcome::win(Side::First, 1, "resignation"),
            Self::DrawAgreed => Outcome::draw("agreement"),
        }
    }
}

impl Saved {
    pub fn parse(text: &str) -> Result<Self> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        let version = &json["version"];
        ensure!(*version == VERSION, "its version is {version}, and this program reads {VERSION}");
        Ok(serde_json::from_value(json)?)
    }

    /// The position before the first entry.
    pub fn start<G: Plugin>(&self) -> Result<G> {
        ensure!(self.game == G::NAME, "it holds a game of {}", self.game);
        let flags = self.flags.iter().map(|flag| flag.trim_start_matches('-'));
        let settings: Vec<_> =
            flags.map(|flag| flag.split_once('=').unwrap_or((flag, "true"))).collect();
        Ok(G::parse(&self.start, &rules::read::<G>(&settings)?)?)
    }

    /// The game, or each game of the match that has begun. `seated` gives a game's true start,
    /// from the position before its first entry and the one after.
    pub(super) fn records<G: Plugin>(&self, seated: impl Fn(G, &G) -> G) -> Result<Vec<Record<G>>> {
        let new_game = |start| {
            let mut record = Record::new(start);
            record.players[usize::from(!self.engine_is_first)] = ENGINE_NAME.into();
            record
        };
        let mut position: G = self.start()?;
        let (mut records, mut record) = (Vec::new(), new_game(position.clone()));
        for (number, Entry { text, .. }) in (1..).zip(&self.moves) {
            let place = || format!("move {number}");
            let after = position.after_typed(text).with_context(place)?;
            if record.main.steps.is_empty() {
                position = seated(position, &after);
                record.start = position.clone();
            }
            record.main.check_room(0)?;
            let mv = record.main.push(position.parse_move(text).with_context(place)?).mv;
            if G::swaps_sides(mv) {
                record.players.reverse();
            }
            record.result = after.outcome();
            position = match after.next_in_match() {
                Some(next) => {
                    records.push(std::mem::replace(&mut record, new_game(next.clone())));
                    next
                }
                None => after,
            };
        }
        record.result = record.result.or(self.ending.map(Ending::outcome));
        if records.is_empty() || !record.main.steps.is_empty() {
            records.push(record);
        }
        Ok(records)
    }
}
