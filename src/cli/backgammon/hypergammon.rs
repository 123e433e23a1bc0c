//! Hypergammon's part of `trilude backgammon tables`.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use bytesize::ByteSize;
use indicatif::ProgressBar;
use serde_json::json;
use trilude_tables::{Error, Fault};

use crate::cli::Answer;
use trilude_backgammon::hypergammon::{self, MOST_MEN, Sweep, Table};

fn open(folder: &Path, men: u8) -> (String, Result<Table, Error>) {
    (format!("hypergammon-{men}"), Table::open(&hypergammon::path(folder, men), men))
}

/// Keeps a table that is there and sound.
pub fn build(folder: &Path, men: u8, threads: Option<u16>) -> Result<Answer> {
    let start = Instant::now();
    let is_kept = open(folder, men).1.and_then(|table| table.verify()).is_ok();
    if !is_kept {
        let threads = threads.map_or(std::thread::available_parallelism()?.get(), Into::into);
        let bar = ProgressBar::new_spinner().with_message("the first sweep");
        let built = hypergammon::build(folder, men, threads, &mut |Sweep { number, change }| {
            bar.set_message(format!(
                "sweep {number} moved equities by {change:.4}; 0.0001 is the end"
            ));
            true
        });
        bar.finish_and_clear();
        built?;
    }
    let (name, table) = open(folder, men);
    let (table, seconds) = (table?, start.elapsed().as_secs_f64());
    let (done, sweeps) = (if is_kept { "kept" } else { "built" }, table.sweeps());
    Ok(Answer {
        text: format!("{name}: solved by {sweeps} sweeps; {done} in {seconds:.2} s"),
        json: json!({
            "table": name,
            "positions": table.records(),
            "built": if is_kept { vec![] } else { vec![&name] },
            "kept": u8::from(is_kept),
            "sweeps": sweeps,
            "seconds": seconds,
        }),
    })
}

pub fn stats(folder: &Path) -> impl Iterator<Item = Answer> {
    (1..=MOST_MEN).filter_map(|men| match open(folder, men) {
        (_, Err(error)) if error.fault == Fault::Missing => None,
        (name, Err(error)) => {
            let error = error.to_string();
            Some(Answer { json: json!({ "table": name, "error": error }), text: error })
        }
        (name, Ok(table)) => {
            let (positions, bytes) = (table.records(), table.bytes());
            let place = hypergammon::path(folder, men).display().to_string();
            let size = ByteSize(bytes).to_string();
            Some(Answer {
                text: format!("{name:13}{positions:>9} positions {size:>10}  equities; {place}"),
                json: json!({ "table": name, "positions": positions, "bytes": bytes, "place": place }),
            })
        }
    })
}

/// Each table's name, and how many of its values were worked out again.
pub fn verify(folder: &Path) -> impl Iterator<Item = (String, Result<usize, Error>)> {
    let tables = (1..=MOST_MEN).map(|men| open(folder, men));
    tables.map(|(name, table)| (name, table.and_then(|table| table.verify())))
}
