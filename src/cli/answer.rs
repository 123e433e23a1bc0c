//! How commands take their requests and print their answers.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use serde_json::{Value, json};
use trilude_protocols::lines::Lines;

/// The flags that every command takes.
#[derive(Debug, clap::Args)]
pub struct Globals {
    /// Print one JSON object a line instead of text for people
    #[arg(long, global = true)]
    pub json: bool,
    /// The folder that holds endgame tables [default: trilude/tables in your data folder]
    #[arg(long, global = true, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// What starts this program, if not the running executable.
    #[arg(skip)]
    pub program: Option<PathBuf>,
}

/// Flags that make no sense together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Names a flag that was given and has no effect.
pub fn cannot_apply(flag: &str, to: &str) {
    notice!("warning: {flag} cannot apply to {to}");
}

/// One answer, for people and for scripts.
pub struct Answer {
    pub text: String,
    pub json: Value,
}

impl Globals {
    /// What starts another copy of this program.
    pub fn program(&self) -> io::Result<PathBuf> {
        self.program.clone().map_or_else(std::env::current_exe, Ok)
    }

    /// The folder of the user's tables. Each game has a subfolder named after it.
    pub fn tables(&self) -> PathBuf {
        self.tables.clone().unwrap_or_else(trilude_core::folders::default_tables)
    }

    pub fn has_tables(&self) -> bool {
        self.tables.is_some()
    }

    /// For a command whose output, `what`, has no other form.
    pub fn warn_if_json(&self, what: &str) {
        if self.json {
            cannot_apply("--json", what);
        }
    }

    pub fn print(&self, answer: &Answer) -> io::Result<()> {
        if self.json {
            writeln!(io::stdout(), "{}", answer.json)
        } else {
            writeln!(io::stdout(), "{}", answer.text.trim_end())
        }
    }

    /// Answers `request`, or each line of stdin if it is `-`. A bad line gets its error and the
    /// rest go on; the command fails at the end.
    pub fn answer(
        &self,
        request: &str,
        mut work: impl FnMut(&str) -> Result<Answer>,
    ) -> Result<()> {
        if request != "-" {
            return Ok(self.print(&work(request.trim())?)?);
        }
        let mut refused = 0;
        for (number, line) in (1..).zip(Lines::new(io::stdin().lock())) {
            if line.as_ref().is_ok_and(|line| line.is_empty()) {
                continue;
            }
            let answer = line.map_err(Into::into).and_then(|line| work(&line));
            match answer.with_context(|| format!("line {number}")) {
                Ok(answer) => self.print(&answer)?,
                Err(error) => {
                    refused += 1;
                    if self.json {
                        writeln!(io::stdout(), "{}", json!({ "error": format!("{error:#}") }))?;
                    } else {
                        notice!("error: {error:#}");
                    }
                }
            }
        }
        if refused > 0 {
            bail!("{refused} of the requests could not be answered");
        }
        Ok(())
    }
}
