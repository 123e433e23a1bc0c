//! `trilude review`.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::json;
use trilude_tables::AtomicFile;

use super::thinking::Thinking;
use super::{Answer, Globals, Usage};
use crate::review::{Format, Judge, Page, Review, Reviewed, Totals};
use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_core::record::{Record, RecordError};
use trilude_core::text;
use trilude_gomoku::Rule;
use trilude_gomoku::records::{psq, sgf};

/// How much of a file is looked at to tell its format.
const SAMPLE_BYTES: u64 = 64 << 10;

const EXAMPLES: &str = "\
Unless a limit is given, each position gets 50,000 nodes in checkers, 30,000 nodes in gomoku and
3 plies in backgammon.

Examples:
  trilude review games.pdn --out annotated.pdn
  trilude review match.mat --html match.html
  trilude review problems.pdn --nodes 200000
  trilude review game.psq --rule renju --out annotated.sgf
  trilude review collection.sgf --no-analysis --json";

/// Find the mistakes in recorded games: PDN, psq, SGF or .mat
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time", |arg| arg.help("Think for this long in each position, such as 200ms")))]
pub struct Args {
    /// The games to review
    file: PathBuf,
    /// Only check that the games are legal
    #[arg(long)]
    no_analysis: bool,
    /// Write the games again with the findings added; psq becomes SGF
    #[arg(long, short, visible_alias = "annotate", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a web page on which to step through the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The file's format [default: as its name or its first lines show]
    #[arg(long)]
    format: Option<Format>,
    /// The rule of gomoku games that name none
    #[arg(long, default_value_t)]
    rule: Rule,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let name = || args.file.display().to_string();
    let mut rest = text::open(&args.file).with_context(name)?;
    let mut sample = Vec::new();
    rest.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).with_context(name)?;
    let format = args.format.or_else(|| Format::of_path(&args.file));
    let format = format.or_else(|| Format::of_text(&String::from_utf8_lossy(&sample)));
    let Some(format) = format else {
        bail!("{}: this is not PDN, psq, SGF or .mat; if it is, say which with --format", name());
    };
    args.check_outputs(format).map_err(|error| Usage(error.to_string()))?;
    let input = sample.as_slice().chain(rest);
    let job = Job { args: &args, globals, format };
    match format {
        Format::Pdn => job.run(checkers::records::Reader::new(input), checkers::records::write),
        Format::Psq => job.run(psq::Reader::new(input, args.rule), sgf::write),
        Format::Sgf => job.run(sgf::Reader::new(input, args.rule), sgf::write),
        Format::Mat => {
            let mut writer = backgammon::records::Writer::default();
            job.run(backgammon::records::Reader::new(input), |record| writer.write(record))
        }
    }
}

impl Args {
    fn check_outputs(&self, format: Format) -> Result<()> {
        ensure!(self.out.is_none() || self.out != self.html, "--out and --html name the same file");
        let written = format.annotated();
        if let Some(out) = &self.out
            && Format::of_path(out).is_some_and(|named| named != written)
        {
            bail!("{}: the annotated record is a .{} file", out.display(), written.extension());
        }
        Ok(())
    }

    /// Starts an output file, unless that would harm the file under review.
    fn create(&self, path: &Path) -> Result<AtomicFile> {
        let failed = || format!("cannot write {}", path.display());
        // Where `new/../games.pdn` leads is known only once its folder exists.
        fs::create_dir_all(path.parent().unwrap_or(path)).with_context(failed)?;
        let input = self.file.canonicalize().ok();
        for written in [path, &AtomicFile::partial_path(path)] {
            if input.is_some() && written.canonicalize().ok() == input {
                let name = written.display();
                bail!(Usage(format!("{name} is the file under review, and is never overwritten")));
            }
        }
        AtomicFile::create(path).with_context(failed)
    }
}

struct Job<'a> {
    args: &'a Args,
    globals: &'a Globals,
    format: Format,
}

impl Job<'_> {
    /// Reviews each game as it is read. `write` gives a game's text in the annotated record.
    fn run<G: Reviewed>(
        &self,
        games: impl Iterator<Item = Result<Record<G>, RecordError>>,
        mut write: impl FnMut(&Record<G>) -> String,
    ) -> Result<()> {
        let Self { args, globals, format } = *self;
        let name = args.file.display();
        let engine = (!args.no_analysis).then(|| args.thinking.engine(globals)).transpose()?;
        let mut judge = engine.map(|engine| G::Judge::new(engine, args.thinking.given_limits()));
        let mut files = Files::create(args)?;
        let mut totals = Totals::default();
        let (mut count, mut refused) = (0, 0);
        for game in games {
            count += 1;
            match game.map(Review::new) {
                Ok(mut review) => {
                    if let Some(judge) = &mut judge {
                        review.analyse(judge);
                    }
                    for warning in review.warnings() {
                        notice!("warning: {warning}");
                    }
                    self.print_text(&totals.add(&review))?;
                    globals
                        .print(&Answer { text: review.text(count), json: review.json(count) })?;
                    files.add(count, &review, &mut write)?;
                }
                Err(error) => {
                    refused += 1;
                    self.print_error(count, &error)?;
                    files.page.iter_mut().try_for_each(|page| page.add_error(count, &error))?;
                }
            }
        }
        ensure!(count > 0, "{name}: there is no game in it, read as .{}", format.extension());
        self.print_text(&totals.finish())?;
        if refused < count {
            files.commit()?;
        }
        ensure!(refused == 0, "{name}: {refused} of {count} games could not be read");
        Ok(())
    }

    /// Prints what is for people only: JSON has one line a game.
    fn print_text(&self, text: &str) -> io::Result<()> {
        if self.globals.json { Ok(()) } else { write!(io::stdout(), "{text}") }
    }

    fn print_error(&self, number: u64, error: &RecordError) -> io::Result<()> {
        if self.globals.json {
            let json = json!({ "game": number, "line": error.line, "error": error.to_string() });
            writeln!(io::stdout(), "{json}")?;
        } else {
            notice!("error: game {number}, {error}");
        }
        Ok(())
    }
}

/// The files that were asked for. None replaces an older one until the review is whole.
struct Files {
    record: Option<AtomicFile>,
    page: Option<Page<AtomicFile>>,
}

impl Files {
    fn create(args: &Args) -> Result<Self> {
        let create = |path| args.create(path);
        let title = args.file.file_name().unwrap_or_default().to_string_lossy();
        let page = args.html.as_deref().map(create).transpose()?;
        Ok(Self {
            record: args.out.as_deref().map(create).transpose()?,
            page: page.map(|file| Page::new(file, &title)).transpose()?,
        })
    }

    fn add<G: Reviewed>(
        &mut self,
        number: u64,
        review: &Review<G>,
        write: impl FnOnce(&Record<G>) -> String,
    ) -> Result<()> {
        if let Some(file) = &mut self.record {
            let text = write(&review.annotated());
            file.write_all(text.as_bytes()).context("cannot write the annotated record")?;
        }
        if let Some(page) = &mut self.page {
            page.add(number, review).context("cannot write the page")?;
        }
        Ok(())
    }

    fn commit(self) -> Result<()> {
        if let Some(file) = self.record {
            file.commit().context("cannot write the annotated record")?;
        }
        if let Some(page) = self.page {
            page.finish().and_then(AtomicFile::commit).context("cannot write the page")?;
        }
        Ok(())
    }
}
