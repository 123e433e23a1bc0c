//! Self-play games and their files.
//!
//! After its header, a file has a game on each line: the rule, the size of the board, and the
//! moves. A move that a search chose is followed by `:` and its score; the others were random.

use std::fmt::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilude_core::Game;
use trilude_gomoku::{Move, Position, Rules};

const HEADER: &str = "trilude gomoku games 1";

pub struct Record {
    pub rules: Rules,
    /// Each move, with its score for the mover unless it was random.
    pub plies: Vec<(Move, Option<i32>)>,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.rules.rule, self.rules.width)?;
        self.plies.iter().try_for_each(|(mv, score)| match score {
            Some(score) => write!(f, " {mv}:{score}"),
            None => write!(f, " {mv}"),
        })
    }
}

impl Record {
    fn parse(line: &str) -> Result<Self> {
        let mut words = line.split_whitespace();
        let rule = words.next().context("no rule")?.parse()?;
        let size = words.next().context("no size")?.parse()?;
        let rules = Rules::new(rule, size, size)?;
        let mut position = Position::start(&rules);
        let ply = |word: &str| {
            let (mv, score) =
                word.split_once(':').map_or((word, None), |(mv, score)| (mv, Some(score)));
            Ok((position.play_text(mv)?, score.map(str::parse).transpose()?))
        };
        Ok(Self { rules, plies: words.map(ply).collect::<Result<_>>()? })
    }
}

pub fn write(path: &Path, records: &[Record]) -> Result<()> {
    let mut text = format!("{HEADER}\n");
    records.iter().try_for_each(|record| writeln!(text, "{record}"))?;
    trilude_core::job::write_atomically(path, text.as_bytes())
        .with_context(|| path.display().to_string())
}

/// The games of every finished file in a folder, in the order of their names.
pub fn read_folder(folder: &Path) -> Result<Vec<Record>> {
    let entries = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "games"));
    paths.sort();
    let mut records = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let mut lines = (1..).zip(text.lines());
        ensure!(lines.next() == Some((1, HEADER)), "{}: not games of this version", path.display());
        for (number, line) in lines {
            records
                .push(Record::parse(line).with_context(|| format!("{}:{number}", path.display()))?);
        }
    }
    Ok(records)
}
