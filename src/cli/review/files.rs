//! How the commands that take records open them, and start their outputs.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use trilude_core::record::{Record, RecordError};
use trilude_core::text::{self, Charset};
use trilude_core::{Plugin, rules::RuleSpec};
use trilude_gomoku::Rule;
use trilude_tables::AtomicFile;

use crate::cli::Usage;
use crate::games::GameName;
use crate::review::{Format, Hints, OpenError, Source};

/// The flags that say what a file does not.
#[derive(clap::Args)]
pub struct Reading {
    /// The file's format [default: as its name or its first lines show]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Format::all().map(Format::name)).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// For text that is not UTF-8 and does not say what it is: latin1, windows-1251, gbk, ...
    #[arg(long, value_name = "NAME", value_parser = |name: &str| text::encoding(name).map(|_| name.to_owned()))]
    encoding: Option<String>,
    /// The rule of gomoku games that name none [default: freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
}

impl Reading {
    pub fn open(&self, path: &Path) -> Result<Source<'static>> {
        let name = path.display().to_string();
        let Self { format, ref encoding, rule } = *self;
        let hints = Hints { name: Some(name.clone()), format, encoding: encoding.clone(), rule };
        let opened = File::open(path).map_err(OpenError::from);
        let source =
            opened.and_then(|file| Source::open(file, &hints)).map_err(|error| match error {
                OpenError::UnknownFormat => {
                    anyhow!("{name}: {error}; if it is one, say which with --format")
                }
                _ => anyhow!("{name}: {error}"),
            })?;
        if rule.is_some() && source.game != GameName::Gomoku {
            notice!("warning: --rule is for gomoku, and {name} holds {}", source.game.name());
        }
        Ok(source)
    }

    /// `is_rewritten` says that the file's text is to be written out again.
    pub fn checks(&self, path: &Path, source: &Source, is_rewritten: bool) -> Checks {
        Checks {
            name: path.display().to_string(),
            charset: Some(source.charset.clone()),
            rule: self.rule,
            is_rewritten,
        }
    }
}

/// Watches for what only reading a file shows. Each thing is said once.
pub struct Checks {
    name: String,
    charset: Option<Charset>,
    rule: Option<Rule>,
    is_rewritten: bool,
}

impl Checks {
    /// Fails rather than have text written out that was decoded wrongly.
    pub fn after<G: Plugin>(&mut self, game: &Result<Record<G>, RecordError>) -> Result<()> {
        let name = &self.name;
        if let (Ok(record), Ok(spec)) = (game, RuleSpec::find(G::RULES, "rule")) {
            let own = (spec.get)(&record.start.rules_in_force());
            if let Some(given) = self.rule.take_if(|given| given.to_string() != own) {
                notice!(
                    "warning: --rule {given} does not apply to a game of {name} that says {own}"
                );
            }
        }
        self.text()
    }

    /// The part of [`Checks::after`] that is about the encoding.
    pub fn text(&mut self) -> Result<()> {
        let name = &self.name;
        let Some(charset) = self.charset.take_if(|charset| charset.damage().is_some()) else {
            return Ok(());
        };
        let damage = charset.damage().unwrap_or_default();
        let message =
            format!("{name}: {damage}; name its encoding with --encoding, such as latin1 or gbk");
        if self.is_rewritten && charset.given().is_none() {
            bail!("{message}. Nothing is written, since letters would be lost");
        }
        notice!("warning: {message}");
        Ok(())
    }
}

/// Starts an output file, unless that would harm `input`.
pub fn create(path: &Path, input: &Path) -> Result<AtomicFile> {
    let failed = || format!("cannot write {}", path.display());
    // Where `new/../games.pdn` leads is known only once its folder exists.
    fs::create_dir_all(path.parent().unwrap_or(path)).with_context(failed)?;
    let input = input.canonicalize().ok().filter(|input| input.is_file());
    for written in [path, &AtomicFile::partial_path(path)] {
        if input.is_some() && written.canonicalize().ok() == input {
            bail!(Usage(format!("{} is being read, and is never overwritten", written.display())));
        }
    }
    AtomicFile::create(path).with_context(failed)
}
