//! Writes records in another format, and finds out what that has cost by reading them back.

use std::collections::{BTreeMap, BTreeSet};

use trilude_core::Plugin;
use trilude_core::record::{Record, RecordError};
use trilude_core::text::Encoding;

use super::ANALYSIS_TAG;
use super::format::Format;
use super::recorded::Recorded;
use super::source::{Hints, Source};

/// Tags that only repeat what a record says in its fields, or that describe the file itself.
const REDUNDANT_TAGS: [&str; 23] = [
    "FF",
    "GM",
    "CA",
    "AP",
    "SZ",
    "RU",
    "PB",
    "PW",
    "RE",
    "AB",
    "AW",
    "PL",
    "ST",
    "Black",
    "White",
    "Result",
    "Crawford",
    "Jacoby",
    "Beaver",
    "CubeLimit",
    "Variation",
    "Player 1",
    "Player 2",
];

pub(crate) struct Converted {
    pub bytes: Vec<u8>,
    pub games: usize,
    /// What the records had and the file has not, in a few words each.
    pub lost: Vec<String>,
    /// Why the file cannot be read again in full, as when a game has outgrown a limit.
    pub unreadable: Option<RecordError>,
}

/// `format` is one of [`Recorded::WRITTEN`].
pub(crate) fn convert<G: Recorded>(
    records: impl Iterator<Item = Record<G>>,
    format: Format,
    encoding: &'static Encoding,
) -> Result<Converted, RecordError> {
    let (mut before, mut after) = (Inventory::default(), Inventory::default());
    let bytes = G::write(format, records.inspect(|record| before.add(record)), encoding)?;
    let encoding = (format == Format::Lib).then(|| encoding.name().to_owned());
    let hints = Hints { format: Some(format), encoding, ..Hints::default() };
    let source = Source::open(&bytes[..], &hints).map_err(|error| RecordError::new(0, error))?;
    let mut unreadable = None;
    for game in G::read(source) {
        match game {
            Ok(record) => after.add(&record),
            Err(error) => _ = unreadable.get_or_insert(error),
        }
    }
    let lost = if unreadable.is_none() { before.beyond(&after) } else { Vec::new() };
    Ok(Converted { bytes, games: before.games, lost, unreadable })
}

/// How much of each kind of thing some records hold.
#[derive(Default)]
struct Inventory {
    games: usize,
    counts: BTreeMap<&'static str, usize>,
    tags: BTreeSet<String>,
    rules: BTreeSet<String>,
}

impl Inventory {
    fn add<G: Plugin>(&mut self, record: &Record<G>) {
        let mut count = |kind, number: usize| *self.counts.entry(kind).or_default() += number;
        let said = |text: &String| usize::from(!text.is_empty());
        let mut end = record.start.clone();
        let mut foul = None;
        for mv in record.main.moves() {
            foul = end.admit(mv);
            end.play(mv).ok();
        }
        count("results", record.result.or(foul).or(end.outcome()).iter().count());
        let is_named = |name: &&String| !name.is_empty() && !G::SIDES.contains(&name.as_str());
        count("players' names", record.players.iter().filter(is_named).count());
        count("the length of the opening", record.opening.min(1));
        count("variations", record.main.lines().skip(1).count());
        let mut tags: Vec<_> = record.tags.iter().collect();
        for line in record.main.lines() {
            count("comments", said(&line.comment));
            for step in &line.steps {
                count("comments", said(&step.comment));
                count("marks", said(&step.marks));
                count("times", usize::from(step.millis > 0));
                count("analysis", step.tags.get(ANALYSIS_TAG).iter().count());
                tags.extend(step.tags.iter());
            }
        }
        for (name, _) in tags {
            if name != ANALYSIS_TAG && !REDUNDANT_TAGS.contains(&name) && !self.tags.contains(name)
            {
                self.tags.insert(name.into());
            }
        }
        self.rules.extend(G::describe_rules(&record.start.rules_in_force()));
        self.games += 1;
    }

    /// What this has and `other` lacks.
    fn beyond(&self, other: &Self) -> Vec<String> {
        let is_merged = other.games < self.games;
        // Where games become one tree, equal lines and comments are kept once.
        let is_lost = |&(kind, &count): &(&&str, &usize)| match other.counts.get(kind) {
            Some(&kept) if is_merged && ["comments", "variations"].contains(kind) => {
                kept == 0 && count > 0
            }
            kept => kept.is_none_or(|&kept| kept < count),
        };
        let mut lost: Vec<_> =
            self.counts.iter().filter(is_lost).map(|(kind, _)| kind.to_string()).collect();
        lost.extend(is_merged.then(|| "the division into games".into()));
        for (kind, own, kept) in
            [("the rule", &self.rules, &other.rules), ("the tags", &self.tags, &other.tags)]
        {
            let names: Vec<_> = own.difference(kept).map(String::as_str).collect();
            lost.extend((!names.is_empty()).then(|| format!("{kind} {}", names.join(" "))));
        }
        lost
    }
}
