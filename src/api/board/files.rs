//! Records in and out. A file comes with each request that is about it, in base64.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context as _, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde_json::{Value, json};
use trilude_core::record::{Record, RecordError, Variation, stated};

use super::call::{Call, Engines};
use super::hosted::Hosted;
use super::position::{Place, read_rules};
use crate::page::{Ending, Lister, Sheet, Shown, match_report};
use crate::review::{Format, Hints, Judge, Review, Source};

/// How finely the progress of one game's review is told.
const TICKS_PER_GAME: usize = 100;

#[derive(Deserialize)]
struct Upload<'a> {
    name: &'a str,
    data: &'a str,
}

pub(super) fn source(call: &Call) -> Result<Source<'static>> {
    let Upload { name, data } = call.field("file")?;
    let hints = Hints { name: Some(name.into()), ..Hints::default() };
    Ok(Source::open(Cursor::new(BASE64_STANDARD.decode(data)?), &hints)?)
}

/// Answers the request that names no game: which game a file holds.
pub fn identify(call: &Call) -> Result<Value> {
    let Source { game, format, .. } = source(call)?;
    Ok(json!({ "game": game.name(), "isLibrary": format == Format::Lib }))
}

fn games<'a, G: Hosted>(
    call: &Call<'a>,
) -> Result<impl Iterator<Item = Result<Record<G>, RecordError>> + use<'a, G>> {
    let (source, signals) = (source(call)?, call.signals);
    ensure!(source.game.name() == G::NAME, "it holds {}", source.game.name());
    Ok(G::read(source).take_while(|_| !signals.is_stopped()))
}

pub(super) fn list<G: Hosted>(call: &Call) -> Result<Value> {
    let mut lister = Lister::default();
    let headings: Vec<_> = games::<G>(call)?.map(|game| lister.add(game.as_ref())).collect();
    match &headings[..] {
        [] => bail!("there is no game in it"),
        [only] if let Some(error) = &only.error => bail!("{error}"),
        _ => Ok(json!(headings)),
    }
}

pub(super) fn sheet<G: Hosted>(call: &Call) -> Result<Value> {
    let record = games::<G>(call)?.nth(call.field("index")?).context("there is no such game")??;
    Ok(json!(Sheet::new(&Review::new(record))))
}

/// Reviews the game or the match that begins at `index`. Each game is news as soon as it is done.
pub(super) fn review<G: Hosted>(engines: &Engines<G>, call: &mut Call) -> Result<Value> {
    let first: usize = call.field("index")?;
    let mut lister = Lister::default();
    let records = games::<G>(call)?.skip(first).map_while(Result::ok);
    let of_match = records.take_while(|record| lister.add(Ok(record)).group == 0);
    let mut reviews: Vec<_> = of_match.map(Review::new).collect();
    let mut judge = G::Judge::new(engines.fresh()?, None);
    let total = reviews.len() * TICKS_PER_GAME;
    for (nth, review) in reviews.iter_mut().enumerate() {
        review.use_stored();
        if review.findings.is_none() {
            let mut progress = |done: usize, of: usize| {
                let done = nth * TICKS_PER_GAME + done * TICKS_PER_GAME / of.max(1);
                (call.news)(json!({ "done": done, "total": total }));
            };
            ensure!(review.analyse(&mut judge, call.signals, &mut progress), "it was stopped");
        }
        (call.news)(json!({ "index": first + nth, "sheet": Sheet::new(review) }));
    }
    Ok(json!(match_report(first, &reviews)))
}

/// What the file's games played in a position, or in any for which `is_same` holds.
pub(super) fn played<G: Hosted>(call: &Call, is_same: fn(&G, &G) -> bool) -> Result<Value> {
    let wanted = &Place::<G>::of(call)?.position;
    let mut found = Vec::<(G::Move, Option<usize>)>::new();
    for Record { start: mut position, main, result, .. } in games::<G>(call)?.flatten() {
        let next = main.moves().find(|&mv| {
            let is_there = is_same(&position, wanted);
            position.admit(mv);
            position.play(mv).is_ok() && is_there
        });
        let column = result.map(|result| result.winner.map_or(1, |winner| 2 * winner.index()));
        found.extend(next.map(|mv| (mv, column)));
    }
    let row = |mv| {
        let games = found.iter().filter(|game| game.0 == mv);
        let results =
            [0, 1, 2].map(|column| games.clone().filter(|it| it.1 == Some(column)).count());
        let (Shown { text, path }, games) = (Shown::new(wanted, mv), games.count());
        (games > 0)
            .then(|| json!({ "move": text, "path": path, "games": games, "results": results }))
    };
    let mut moves: Vec<_> = wanted.moves().into_iter().filter_map(row).collect();
    moves.sort_by_key(|row| std::cmp::Reverse(row["games"].as_u64()));
    Ok(json!({ "comments": [], "moves": moves }))
}

#[derive(Deserialize)]
struct Played {
    rules: BTreeMap<String, String>,
    start: String,
    players: [String; 2],
    ending: Option<Ending>,
    plies: Vec<Written>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    #[serde(rename = "move")]
    text: String,
    comment: String,
    marks: String,
    alternatives: Vec<Vec<Written>>,
}

fn variation<G: Hosted>(mut position: G, plies: Vec<Written>) -> Result<Variation<G::Move>> {
    let mut line = Variation::default();
    for Written { text, comment, marks, alternatives } in plies {
        let mv = position.read_recorded(&text)?;
        let step = line.push(mv);
        (step.comment, step.marks) = (comment, marks);
        for alternative in alternatives {
            step.alternatives.push(variation(position.clone(), alternative)?);
        }
        if position.admit(mv).is_none() {
            position.play(mv)?;
        }
    }
    Ok(line)
}

/// Games as a file in their game's usual format.
pub(super) fn write<G: Hosted>(call: &Call) -> Result<Value> {
    let (mut write, mut text) = (G::writer(), String::new());
    for Played { rules, start, players, ending, plies } in call.field::<Vec<_>>("games")? {
        let start = G::parse(&start, &read_rules::<G>(rules)?)?;
        let main = variation(start.clone(), plies)?;
        let result = ending.map(|ending| stated(ending.side(), ending.points));
        text += &write(&G::for_file(Record { players, result, main, ..Record::new(start) }));
    }
    Ok(json!({ "extension": G::FORMAT.extension(), "text": text }))
}
