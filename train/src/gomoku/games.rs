//! Self-play games and their files.
//!
//! After its header, a file has a game on each line: the rule, the size of the board, and the
//! moves. A move that a search chose is followed by `:` and its score; the others were random.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trilude_core::Game;
use trilude_gomoku::{Move, Position, Rules};

use crate::pool;

const HEADER: &str = "trilude gomoku games 1";
const MOST_BYTES: u64 = 1 << 30;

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

pub fn encode(records: &[Record]) -> Vec<u8> {
    let lines = records.iter().map(|record| format!("{record}\n"));
    format!("{HEADER}\n{}", lines.collect::<String>()).into_bytes()
}

/// The games in a file, and its checksum.
fn read_file(path: &Path) -> Result<(Vec<Record>, u32)> {
    let text = trilude_core::text::read(path, MOST_BYTES)?;
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    ensure!(lines.next().is_some_and(|(_, line)| line == HEADER), "it does not begin '{HEADER}'");
    let parse = |(number, line)| Record::parse(line).with_context(|| format!("line {number}"));
    Ok((lines.map(parse).collect::<Result<_>>()?, crc32fast::hash(text.as_bytes())))
}

/// For each folder the games of its finished files, in the order of their names, and a checksum of
/// them all.
pub fn read(folders: &[PathBuf]) -> Result<(Vec<Vec<Record>>, u32)> {
    let mut paths = Vec::new();
    for (place, folder) in folders.iter().enumerate() {
        let entries = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
        let mut found = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        found.retain(|path| path.extension().is_some_and(|extension| extension == "games"));
        found.sort();
        paths.extend(found.into_iter().map(|path| (place, path)));
    }
    let mut records: Vec<_> = folders.iter().map(|_| Vec::new()).collect();
    let mut checksum = crc32fast::Hasher::new();
    pool::in_order(
        &mut vec![(); pool::threads()],
        &mut (0..paths.len() as u64),
        &|(), nth| {
            let (place, path) = &paths[nth as usize];
            Ok((
                *place,
                read_file(path).with_context(|| format!("cannot read {}", path.display()))?,
            ))
        },
        &mut |(place, (games, sum))| {
            records[place].extend(games);
            checksum.update(&sum.to_le_bytes());
            Ok(())
        },
    )?;
    Ok((records, checksum.finalize()))
}
