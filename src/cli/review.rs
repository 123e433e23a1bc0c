//! `trilude review`.

pub mod files;
pub mod matches;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::json;
use trilude_core::record::RecordError;
use trilude_tables::AtomicFile;

use super::thinking::Thinking;
use super::{Answer, Globals, Usage};
use crate::games::{GameName, with_game};
use crate::page::{Depicted, Page};
use crate::review::{Format, Judge, Review, Source, Totals, Writer};
use crate::{Engine as _, Signals, backgammon};
use files::Reading;
use matches::{Grading, Reports};
use summary::{FileSummary, Summary};

const EXAMPLES: &str = "\
Unless a limit is given, each position gets 50,000 nodes in checkers, 30,000 nodes in gomoku and
3 plies in backgammon, where what seems wrong or close is then rolled out, on all cores.

Examples:
  trilude review games.pdn --out annotated.pdn
  trilude review match.mat --html match.html
  trilude review match.xg --summary
  trilude review problems.pdn --nodes 200000
  trilude review game.psq --rule renju --out annotated.sgf
  trilude review collection.sgf --no-analysis --json";

/// Find the mistakes in recorded games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time", |arg| arg.help("Think for this long in each position, such as 200ms")))]
pub struct Args {
    /// The games to review
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only check that the games are legal, and show any analysis that the file holds
    #[arg(long)]
    no_analysis: bool,
    /// Print the figures of each backgammon match, or else of the file, in place of the games
    #[arg(long)]
    summary: bool,
    /// As --summary, with each backgammon error's position and candidates
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    grading: Grading,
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
    if let [file] = &args.files[..] {
        return review_file(file, &args, globals);
    } else if args.out.is_some() || args.html.is_some() {
        bail!(Usage("--out and --html take the games of one file".into()));
    }
    let mut failed = 0;
    for file in &args.files {
        if !globals.json {
            writeln!(io::stdout(), "{}", file.display())?;
        }
        if let Err(error) = review_file(file, &args, globals) {
            // A closed stdout or a bad flag would fail every other file too.
            if error.is::<io::Error>() || error.is::<Usage>() {
                return Err(error);
            }
            failed += 1;
            notice!("error: {error:#}");
        }
    }
    ensure!(failed == 0, "{failed} of {} files could not be read in full", args.files.len());
    Ok(())
}

fn review_file(file: &Path, args: &Args, globals: &Globals) -> Result<()> {
    let source = args.reading.open(file)?;
    let job = Job { file, args, globals };
    let is_backgammon = source.game == GameName::Backgammon;
    if args.grading.is_given() && !(is_backgammon && args.sums_up()) {
        notice!("warning: --error and --blunder apply only to backgammon's --summary and --report");
    }
    if is_backgammon {
        return job.run_backgammon(source);
    }
    let summary = args.sums_up().then(FileSummary::default);
    with_game!(source.game, G => job.run::<G>(source, job.engine()?, summary))
}

impl Args {
    fn sums_up(&self) -> bool {
        self.summary || self.report
    }
}

struct Job<'a> {
    file: &'a Path,
    args: &'a Args,
    globals: &'a Globals,
}

impl Job<'_> {
    fn engine<E: crate::Engine>(&self) -> Result<Option<E>> {
        (!self.args.no_analysis).then(|| self.args.thinking.engine(self.globals)).transpose()
    }

    fn run_backgammon(&self, source: Source) -> Result<()> {
        let (args, mut engine) = (self.args, self.engine::<backgammon::Engine>()?);
        // Threads change the result only under a limit of nodes or time.
        if let Some(engine) = engine.as_mut().filter(|_| args.thinking.given_limits().is_none()) {
            engine.set_option("Threads", &matches::threads(&args.thinking).to_string())?;
        }
        let table = engine.as_ref().and_then(|engine| engine.match_equities().cloned());
        let reports = Reports::new(args.grading.thresholds()?, table, args.report);
        self.run::<backgammon::Position>(source, engine, args.sums_up().then_some(reports))
    }

    /// Reviews each game as it is read.
    fn run<G: Depicted>(
        &self,
        source: Source,
        engine: Option<G::Engine>,
        mut summary: Option<impl Summary<G>>,
    ) -> Result<()> {
        let Self { file, args, .. } = *self;
        let (name, format) = (file.display(), source.format);
        let mut judge = engine.map(|engine| G::Judge::new(engine, args.thinking.given_limits()));
        let mut files = Files::create(file, args)?;
        let mut checks = args.reading.checks(file, &source, args.out.is_some());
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
                    let answer = if let Some(summary) = &mut summary {
                        summary.add(&review)
                    } else {
                        self.print_text(&totals.add(&review))?;
                        Some(Answer { text: review.text(count), json: review.json(count) })
                    };
                    answer.into_iter().try_for_each(|answer| self.print(answer))?;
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
        if let Some(answer) = summary.as_mut().and_then(Summary::finish) {
            self.print(answer)?;
        }
        if refused < count {
            files.commit()?;
        }
        ensure!(refused == 0, "{name}: {refused} of {count} games could not be read");
        Ok(())
    }

    /// Among several files, JSON names its own.
    fn print(&self, mut answer: Answer) -> io::Result<()> {
        if self.args.files.len() > 1 {
            answer.json["file"] = self.file.to_string_lossy().into();
        }
        self.globals.print(&answer)
    }

    /// Prints what is for people only: JSON has one line a game.
    fn print_text(&self, text: &str) -> io::Result<()> {
        if self.globals.json { Ok(()) } else { write!(io::stdout(), "{text}") }
    }

    fn print_error(&self, number: u64, error: &RecordError) -> io::Result<()> {
        if self.globals.json {
            let json = json!({ "game": number, "line": error.line, "error": error.to_string() });
            self.print(Answer { text: String::new(), json })?;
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
    fn create(input: &Path, args: &Args) -> Result<Self> {
        if args.out.is_some() && args.out == args.html {
            bail!(Usage("--out and --html name the same file".into()));
        }
        let out = args.out.as_deref().unwrap_or(Path::new(""));
        let format = Format::of_name(&out.to_string_lossy()).unwrap_or(G::FORMAT);
        let Some(writer) = G::writer_of(format) else {
            let (out, extension) = (out.display(), G::FORMAT.extension());
            bail!(Usage(format!("{out}: the annotated record is a .{extension} file")));
        };
        let create = |path| files::create(path, input);
        let title = input.file_name().unwrap_or_default().to_string_lossy();
        let page = args.html.as_deref().map(create).transpose()?;
        Ok(Self {
            record: args.out.as_deref().map(create).transpose()?.map(|file| (file, writer)),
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
