//! `trilude convert`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::json;
use trilude_core::record::Record;
use trilude_core::text::UTF_8;
use trilude_gomoku::library::renlib;

use super::review::files::{self, Reading};
use super::{Answer, Globals, Usage};
use crate::games::with_game;
use crate::review::convert::{Converted, convert};
use crate::review::{Format, Recorded, Review, Reviewed, Source, library};

const EXAMPLES: &str = "Examples:
  trilude convert game.psq game.sgf
  trilude convert games.rif openings.lib
  trilude convert book.lib book.sgf --encoding gbk
  trilude convert games.sgf third.pos --game 3
  trilude convert old.pdn new.pdn --encoding latin1";

/// Write games in another format, and say what it cannot hold
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The games to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, whose extension gives the format
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format to write, where the extension does not show it
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Convert only the game with this number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let source = args.reading.open(&args.input)?;
    with_game!(source.game, G => args.run::<G>(source, globals))
}

impl Args {
    fn run<G: Reviewed>(&self, source: Source, globals: &Globals) -> Result<()> {
        let (input, output) = (self.input.display(), self.output.display());
        let format = self.target::<G>()?;
        let mut file = files::create(&self.output, &self.input)?;
        let mut refused = 0;
        let Converted { bytes, games, lost, unreadable } =
            if source.format == Format::Lib && format == Format::Lib && self.game.is_none() {
                self.copy_library(source)
            } else {
                self.convert::<G>(source, format, &mut refused)
            }?;
        file.write_all(&bytes)
            .and_then(|()| file.commit())
            .with_context(|| format!("cannot write {output}"))?;
        if !lost.is_empty() {
            notice!("warning: .{} cannot hold {}", format.extension(), lost.join(", "));
        }
        if let Some(error) = unreadable {
            notice!("warning: Trilude cannot read all of {output} again: {error}");
        }
        if format == Format::Psq && games > 1 {
            notice!("warning: Piskvork reads only the first game of a psq; choose one with --game");
        }
        // Records that go to stdout itself must not have a report among them.
        if globals.json || self.output.is_file() && !self.output.starts_with("/dev") {
            let text =
                format!("Wrote {games} game{} to {output}.", if games == 1 { "" } else { "s" });
            let json = json!({ "games": games, "refused": refused, "format": format.name(), "lost": lost });
            globals.print(&Answer { text, json })?;
        }
        ensure!(
            refused == 0,
            "{input}: {refused} of its games could not be read, and are left out"
        );
        Ok(())
    }

    fn target<G: Recorded>(&self) -> Result<Format> {
        let format = self.to.or_else(|| Format::of_name(&self.output.to_string_lossy()));
        format.filter(|format| G::WRITTEN.contains(format)).ok_or_else(|| {
            let known: Vec<_> =
                G::WRITTEN.iter().map(|format| format!(".{}", format.extension())).collect();
            let (output, known) = (self.output.display(), known.join(", "));
            Usage(format!(
                "{output}: {} is written as {known}; name the file so, or use --to",
                G::NAME
            ))
            .into()
        })
    }

    fn convert<G: Reviewed>(
        &self,
        source: Source,
        format: Format,
        refused: &mut u64,
    ) -> Result<Converted> {
        let input = self.input.display();
        let encoding = source.charset.given().map_or(UTF_8, |given| given.output_encoding());
        let mut checks = self.reading.checks(&self.input, &source, true);
        let mut failure = Ok(());
        let games = (1..)
            .zip(G::read(source))
            .filter(|&(number, _)| self.game.is_none_or(|game| game == number));
        let checked = games.map_while(|(number, game)| {
            failure = checks.after(&game);
            failure.is_ok().then_some((number, game))
        });
        let records = checked.filter_map(|(number, game)| match game {
            Ok(record) => {
                record
                    .warnings
                    .iter()
                    .for_each(|warning| notice!("warning: game {number}: {warning}"));
                let review = Review::new(record);
                Some(Record { result: review.result(), ..review.record })
            }
            Err(error) => {
                *refused += 1;
                notice!("error: game {number}, {error}");
                None
            }
        });
        let converted = convert(records, format, encoding);
        failure?;
        let converted = converted.with_context(|| format!("cannot convert {input}"))?;
        match (converted.games, self.game) {
            (0, _) if *refused > 0 => bail!("{input}: no game could be read"),
            (0, Some(number)) => bail!("{input}: there is no game {number} in it"),
            (0, None) => bail!("{input}: there is no game in it"),
            _ => Ok(converted),
        }
    }

    /// A library has more than a record can say, and its moves need not be legal.
    fn copy_library(&self, source: Source) -> Result<Converted> {
        let encoding = source.charset.given().map_or(UTF_8, |given| given.output_encoding());
        let mut checks = self.reading.checks(&self.input, &source, true);
        let gathered = library::gather(source).with_context(|| self.input.display().to_string())?;
        checks.text()?;
        gathered.warnings.iter().for_each(|warning| notice!("warning: {warning}"));
        let bytes = renlib::write(&gathered.library, encoding)?;
        Ok(Converted { bytes, games: 1, lost: Vec::new(), unreadable: None })
    }
}
