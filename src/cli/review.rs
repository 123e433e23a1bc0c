//! `trilude review`.

pub mod files;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::json;
use trilude_core::record::RecordError;
use trilude_tables::AtomicFile;

use super::thinking::Thinking;
use super::{Answer, Globals, Usage};
use crate::Signals;
use crate::games::with_game;
use crate::page::{Depicted, Page};
use crate::review::{Format, Judge, Review, Source, Totals, Writer};
use files::Reading;

const EXAMPLES: &str = "\
Unless a limit is given, each position gets 50,000 nodes in checkers, 30,000 nodes in gomoku and
3 plies in backgammon.

Examples:
  trilude review games.pdn --out annotated.pdn
  trilude review match.mat --html match.html
  trilude review problems.pdn --nodes 200000
  trilude review game.psq --rule renju --out annotated.sgf
  trilude review collection.sgf --no-analysis --json";

/// Find the mistakes in recorded games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time", |arg| arg.help("Think for this long in each position, such as 200ms")))]
pub struct Args {
    /// The games to review
    file: PathBuf,
    /// Only check that the games are legal
    #[arg(long)]
    no_analysis: bool,
    /// Write the games again with the findings added, as PDN, SGF or .mat
    #[arg(long, short, visible_alias = "annotate", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a web page on which to step through the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The first N plies of each game were imposed, and are nobody's mistake
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let is_search_set =
        args.thinking.given_limits().is_some() || !args.thinking.options().is_empty();
    if args.no_analysis && is_search_set {
        notice!(
            "warning: with --no-analysis nothing is searched, so --time, --depth, --nodes, \
             --threads, --level and --option do not apply"
        );
    }
    let source = args.reading.open(&args.file)?;
    let job = Job { args: &args, globals };
    with_game!(source.game, G => job.run::<G>(source))
}

struct Job<'a> {
    args: &'a Args,
    globals: &'a Globals,
}

impl Job<'_> {
    /// Reviews each game as it is read.
    fn run<G: Depicted>(&self, source: Source) -> Result<()> {
        let Self { args, globals } = *self;
        let (name, format) = (args.file.display(), source.format);
        let engine = (!args.no_analysis).then(|| args.thinking.engine(globals)).transpose()?;
        let mut judge = engine.map(|engine| G::Judge::new(engine, args.thinking.given_limits()));
        let mut files = Files::create(args)?;
        let mut checks = args.reading.checks(&args.file, &source, args.out.is_some());
        let mut totals = Totals::default();
        let (mut count, mut refused) = (0, 0);
        for game in G::read(source) {
            count += 1;
            checks.after(&game)?;
            match game.map(Review::new) {
                Ok(mut review) => {
                    review.record.opening = args.opening.unwrap_or(review.record.opening);
                    match &mut judge {
                        Some(judge) => {
                            _ = review.analyse(judge, &Signals::default(), &mut |_, _| {})
                        }
                        None => review.use_stored(),
                    }
                    for warning in review.warnings() {
                        notice!("warning: game {count}: {warning}");
                    }
                    self.print_text(&totals.add(&review))?;
                    globals
                        .print(&Answer { text: review.text(count), json: review.json(count) })?;
                    files.add(review)?;
                }
                Err(error) => {
                    refused += 1;
                    self.print_error(count, &error)?;
                    files.page.iter_mut().try_for_each(|page| page.add_error(&error))?;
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
struct Files<G: Depicted> {
    record: Option<(AtomicFile, Writer<G>)>,
    page: Option<Page<G, AtomicFile>>,
}

impl<G: Depicted> Files<G> {
    fn create(args: &Args) -> Result<Self> {
        if args.out.is_some() && args.out == args.html {
            bail!(Usage("--out and --html name the same file".into()));
        }
        if let Some(out) = &args.out
            && Format::of_name(&out.to_string_lossy()).is_some_and(|named| named != G::FORMAT)
        {
            let (out, extension) = (out.display(), G::FORMAT.extension());
            bail!(Usage(format!("{out}: the annotated record is a .{extension} file")));
        }
        let create = |path| files::create(path, &args.file);
        let title = args.file.file_name().unwrap_or_default().to_string_lossy();
        let page = args.html.as_deref().map(create).transpose()?;
        Ok(Self {
            record: args.out.as_deref().map(create).transpose()?.map(|file| (file, G::writer())),
            page: page.map(|file| Page::new(file, &title)).transpose()?,
        })
    }

    fn add(&mut self, review: Review<G>) -> Result<()> {
        if let Some((file, write)) = &mut self.record {
            let text = write(&review.annotated());
            file.write_all(text.as_bytes()).context("cannot write the annotated record")?;
        }
        if let Some(page) = &mut self.page {
            page.add(review).context("cannot write the page")?;
        }
        Ok(())
    }

    fn commit(self) -> Result<()> {
        if let Some((file, _)) = self.record {
            file.commit().context("cannot write the annotated record")?;
        }
        if let Some(page) = self.page {
            page.finish(None).and_then(AtomicFile::commit).context("cannot write the page")?;
        }
        Ok(())
    }
}
