//! `trilude backgammon tables`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, Result, bail};
use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use trilude_tables::Fault;

use super::hypergammon;
use crate::cli::values::thread_count;
use crate::cli::{Answer, Globals};
use trilude_backgammon::race::build::{build, slices};
use trilude_backgammon::race::slice::{BUILT_IN, Kind, Slice};
use trilude_backgammon::race::verify::verify;
use trilude_backgammon::race::{Goal, Tables, embedded};
use trilude_core::job::write_atomically;

/// Build, list and check the larger bear-off tables, and hypergammon's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon tables build --points 10 --men 8
  trilude backgammon tables build --hypergammon --threads 2
  trilude backgammon tables verify")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build tables. Finished files are kept, so the same command resumes after a kill
    Build(Build),
    /// List the tables that are there
    Stats,
    /// Check every checksum, and work out a sample of each file's values again
    Verify,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true, args = ["points", "men", "hypergammon", "embedded"])]
struct Build {
    /// One-sided tables, with gammons, for 15 men on up to this many points (6 to 12)
    #[arg(long, visible_alias = "one-sided", value_name = "N", value_parser = |text: &str| level(text, Kind::OneSided(Goal::AllOff)))]
    points: Option<u8>,
    /// Two-sided tables, with the cube, for up to this many men a side at home (6 to 11)
    #[arg(long, visible_alias = "two-sided", value_name = "N", value_parser = |text: &str| level(text, Kind::TwoSided))]
    men: Option<u8>,
    /// Solve hypergammon: 193 MB on disk, and 365 MB of memory meanwhile. Play uses the table of 3 men
    #[arg(long, value_name = "MEN", num_args = 0..=1, default_missing_value = "3", value_parser = clap::value_parser!(u8).range(1..=3))]
    hypergammon: Option<u8>,
    /// Solve hypergammon with this many threads [default: all cores]
    #[arg(long, value_name = "N", requires = "hypergammon", value_parser = thread_count())]
    threads: Option<u16>,
    /// Write the table that the program embeds, games/backgammon/assets/bearoff.bin
    #[arg(long, value_name = "FILE", hide = true)]
    embedded: Option<PathBuf>,
}

fn level(text: &str, kind: Kind) -> Result<u8, String> {
    let levels = kind.levels();
    let level = text.parse().ok().filter(|level| levels.contains(level));
    level.ok_or_else(|| format!("expected a number from {} to {}", levels.start(), levels.end()))
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let folder = globals.tables();
    match args.command {
        Command::Build(Build { points, men, hypergammon, threads, embedded }) => {
            if let Some(men) = hypergammon {
                globals.print(&hypergammon::build(&folder, men, threads)?)?;
            }
            if let Some(path) = embedded {
                write_atomically(&path, &embedded::rebuild())
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            let wanted = |kind| Some((kind, if kind == Kind::TwoSided { men? } else { points? }));
            let mut series = Kind::ALL.into_iter().filter_map(wanted);
            series.try_for_each(|(kind, level)| build_series(&folder, kind, level, globals))
        }
        Command::Stats => stats(&folder, globals),
        Command::Verify => verify_all(&folder, globals),
    }
}

fn build_series(folder: &Path, kind: Kind, level: u8, globals: &Globals) -> Result<()> {
    let (start, last) = (Instant::now(), Slice { kind, level });
    let positions: usize = slices(kind, level).map(Slice::records).sum();
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}% {eta}")?;
    let bar = ProgressBar::new(positions as u64).with_style(style).with_prefix(last.to_string());
    let built = build(folder, kind, level, &mut |done| bar.inc(done as u64));
    bar.finish_and_clear();
    let built: Vec<_> = built?.iter().map(Slice::to_string).collect();
    let (kept, seconds) =
        (slices(kind, level).count() - built.len(), start.elapsed().as_secs_f64());
    Ok(globals.print(&Answer {
        text: format!(
            "up to {last}: {positions} positions; {} files built and {kept} kept in {seconds:.2} s",
            built.len()
        ),
        json: json!({
            "table": last.to_string(),
            "positions": positions,
            "built": built,
            "kept": kept,
            "seconds": seconds,
        }),
    })?)
}

fn contents(Slice { kind, level }: Slice) -> String {
    let reach = if level == BUILT_IN { "up to " } else { "" };
    match kind {
        Kind::OneSided(Goal::AllOff) => format!("rolls to bear off, from {reach}point {level}"),
        Kind::OneSided(Goal::FirstOff) => {
            format!("rolls to save the gammon, from {reach}point {level}")
        }
        Kind::TwoSided => format!("equities with {reach}{level} men"),
    }
}

fn stats(folder: &Path, globals: &Globals) -> Result<()> {
    for slice in Slice::all() {
        let (place, bytes) = match slice.open(folder) {
            Ok(file) => (slice.path(folder).display().to_string(), Some(file.table.size())),
            Err(error) if error.fault != Fault::Missing => {
                let error = error.to_string();
                let json = json!({ "table": slice.to_string(), "error": error });
                globals.print(&Answer { text: error, json })?;
                continue;
            }
            Err(_) if slice.level == BUILT_IN => ("built in".into(), None),
            Err(_) => continue,
        };
        let (name, positions) = (slice.to_string(), slice.records());
        let size = bytes.map_or(String::new(), |bytes| ByteSize(bytes).to_string());
        globals.print(&Answer {
            text: format!(
                "{name:13}{positions:>9} positions {size:>10}  {}; {place}",
                contents(slice)
            ),
            json: json!({ "table": name, "positions": positions, "bytes": bytes, "place": place }),
        })?;
    }
    Ok(hypergammon::stats(folder).try_for_each(|answer| globals.print(&answer))?)
}

fn verify_all(folder: &Path, globals: &Globals) -> Result<()> {
    let tables = Tables::open(folder);
    let (mut sound, mut damaged) = (0, 0);
    let races = Slice::all().map(|slice| (slice.to_string(), verify(folder, &tables, slice)));
    for (name, verdict) in races.chain(hypergammon::verify(folder)) {
        let answer = match verdict {
            Err(error) if error.fault == Fault::Missing => continue,
            Err(error) => {
                damaged += 1;
                let error = error.to_string();
                Answer { json: json!({ "table": name, "ok": false, "error": error }), text: error }
            }
            Ok(checked) => {
                sound += 1;
                Answer {
                    text: format!("{name}: sound; {checked} values worked out again"),
                    json: json!({ "table": name, "ok": true, "checked": checked }),
                }
            }
        };
        globals.print(&answer)?;
    }
    if damaged > 0 {
        bail!("{damaged} of the files failed; `tables build` replaces those that are damaged");
    } else if sound == 0 {
        notice!("there are no backgammon tables in {}", folder.display());
    }
    Ok(())
}
