//! Shows a running event: a bar in a terminal, and otherwise a line now and then.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::arena::News;
use crate::cli::answer::Globals;

const TEMPLATE: &str = "{bar:20} {pos}/{len}, {eta} left  {wide_msg}";
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    /// Whether each game is printed as JSON.
    prints_games: bool,
    last_line: Instant,
}

impl Progress {
    pub fn new(globals: &Globals) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is well formed");
        let bar = ProgressBar::no_length().with_style(style);
        Self { bar, prints_games: globals.json, last_line: Instant::now() }
    }

    pub fn hear(&mut self, news: News) -> Result<()> {
        match news {
            News::Warning(text) => self.say(&format!("warning: {text}")),
            News::Start(standings) => {
                if standings.games > 0 {
                    self.say(&format!("{} games are already played", standings.games));
                }
                self.bar.set_length(standings.scheduled);
                self.bar.set_position(standings.games);
                self.bar.reset_eta();
            }
            News::Game(result, standings) => {
                if let Some(forfeit) = result.describe_forfeit() {
                    self.say(&format!("game {}: {forfeit}", result.game));
                }
                if self.prints_games {
                    let line = serde_json::to_string(result)?;
                    self.bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
                }
                if !self.bar.is_hidden() {
                    self.bar.set_position(standings.games);
                    self.bar.set_message(standings.brief());
                } else if self.last_line.elapsed() >= LINE_INTERVAL {
                    self.last_line = Instant::now();
                    self.say(&format!(
                        "{}/{} {}",
                        standings.games,
                        standings.scheduled,
                        standings.brief()
                    ));
                }
            }
        }
        Ok(())
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| notice!("{line}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
