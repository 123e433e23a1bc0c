//! The loop of a game in the terminal: the engine moves, the person types.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use trilude_core::Plugin;
use trilude_core::with;
use trilude_protocols::lines::Lines;

use super::board::colour;
use super::history::History;
use super::saved::Entry;
use crate::cli::describe::verdict;
use crate::cli::thinking::think;
use crate::cli::values::parse_time;
use crate::{Engine, Limits, Request};

const HINTS: usize = 3;
const HELP: &str = "Type a move or a throw, or one of these:
  moves         list the legal moves
  hint          rank the best moves
  undo          take back what you last typed, and the engine's answer
  instead MOVE  replace the last move, the engine's too
  swap          change sides with the engine
  level NAME    beginner, casual, club, expert or full
  time T        the engine's time for a move, such as 5s
  board         show the board again
  quit          leave; the game is saved";

pub struct Table<G: Plugin> {
    history: History<G>,
    path: PathBuf,
    engine: G::Engine,
    /// Gives the hints, at full strength whatever the level of the opponent.
    adviser: G::Engine,
    limits: Limits,
}

/// Prints a line. Unlike `println!` it does not panic when the terminal has gone.
fn say(text: impl std::fmt::Display) {
    writeln!(io::stdout(), "{text}").ok();
}

impl<G: Plugin> Table<G> {
    pub fn new(
        history: History<G>,
        path: PathBuf,
        engine: G::Engine,
        adviser: G::Engine,
        limits: Limits,
    ) -> Self {
        Self { history, path, engine, adviser, limits }
    }

    pub fn run(mut self) -> Result<()> {
        self.history.saved().write(&self.path)?;
        say(format_args!(
            "The engine plays {}. Type help for the commands.",
            Self::name(self.history.engine_side())
        ));
        self.go_on()?;
        for line in Lines::new(io::stdin().lock()) {
            match line.map_err(Into::into).and_then(|line| self.obey(&line)) {
                Ok(Next::Quit) => break,
                Ok(Next::Prompt) => self.prompt(),
                Ok(Next::GoOn) => self.go_on()?,
                Err(error) => {
                    say(format_args!("error: {error:#}"));
                    self.prompt();
                }
            }
        }
        say(format_args!("The game is saved in {}.", self.path.display()));
        Ok(())
    }

    fn name(side: crate::Side) -> &'static str {
        G::SIDES[side.index()]
    }

    fn obey(&mut self, line: &str) -> Result<Next> {
        let (verb, rest) =
            line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let position = self.history.position();
        match verb.to_ascii_lowercase().as_str() {
            "" => {}
            "help" | "?" => say(HELP),
            "quit" | "exit" => return Ok(Next::Quit),
            "board" => Self::show(position),
            "moves" => {
                let moves: Vec<_> =
                    position.moves().iter().map(|&mv| position.format_move(mv)).collect();
                say(moves.join(", "));
            }
            "hint" => self.hint(),
            "level" => self.engine.set_option("Level", rest)?,
            "time" => {
                self.limits = Limits::move_time(parse_time(rest).map_err(|error| anyhow!(error))?)
            }
            verb => return self.change(verb, rest, line).map(|()| Next::GoOn),
        }
        Ok(Next::Prompt)
    }

    fn change(&mut self, verb: &str, rest: &str, line: &str) -> Result<()> {
        let is_operated = self.history.next_random().is_none();
        let typed = if verb == "instead" { rest } else { line };
        ensure!(is_operated || !G::is_throw(typed), "the program throws the dice: type roll");
        match verb {
            "undo" => say(format_args!(
                "Took back {}.",
                self.history.undo().context("there is nothing to undo")?
            )),
            "instead" => self.history.replace_last(rest)?,
            "swap" => self.history.swap_sides(),
            _ => return self.play(line.into(), true),
        }
        self.save();
        Ok(())
    }

    fn play(&mut self, text: String, typed: bool) -> Result<()> {
        let finished = self.history.push(Entry { text, typed })?;
        self.save();
        if let Some(finished) = finished {
            Self::show(&finished);
            self.engine.new_game();
        }
        Ok(())
    }

    /// A full disk must not end a game that is being played.
    fn save(&self) {
        if let Err(error) = self.history.saved().write(&self.path) {
            notice!("warning: {error:#}");
        }
    }

    /// Plays whatever needs no person, and then shows the board.
    fn go_on(&mut self) -> Result<()> {
        while let Some((text, news)) = self.automatic_move() {
            self.play(text, false)?;
            say(news);
        }
        Self::show(self.history.position());
        self.prompt();
        Ok(())
    }

    /// The next move and the words that announce it, unless a person must act.
    fn automatic_move(&mut self) -> Option<(String, String)> {
        let position = self.history.position();
        let name = Self::name(position.turn());
        if position.throw(0).is_some() {
            return position
                .typed_throw(self.history.next_random()?)
                .map(|dice| (dice.clone(), format!("The dice show {dice}.")));
        }
        if let [only] = position.moves()[..]
            && G::is_pass(only)
        {
            return Some((position.format_move(only), format!("{name} cannot move.")));
        }
        if position.turn() != self.history.engine_side() {
            return None;
        }
        let analysis = think(&mut self.engine, position, &Request::new(self.limits));
        let text = position.format_move(analysis.best_move()?);
        let news =
            format!("{name} plays {} ({})", console::style(&text).bold(), analysis.lines[0].score);
        Some((text, news))
    }

    fn hint(&mut self) {
        let position = self.history.position();
        let request = with!(Request::new(self.limits), lines = HINTS);
        for line in think(&mut self.adviser, position, &request).lines {
            say(format_args!("{:>8}  {}", line.score, position.format_move(line.moves[0])));
        }
    }

    fn show(position: &G) {
        say(format_args!("\n{}", colour(position.diagram().trim_end(), G::PIECES)));
        say(position);
        verdict(position).into_iter().for_each(say);
    }

    fn prompt(&self) {
        let position = self.history.position();
        say(match position.throw(0) {
            _ if position.outcome().is_some() => "Type undo or quit.".into(),
            Some(_) => position
                .dice_advice()
                .map_or(format!("{}'s dice:", Self::name(position.turn())), Into::into),
            None => format!("{} to move:", Self::name(position.turn())),
        });
    }
}

/// What follows a typed line.
enum Next {
    Prompt,
    GoOn,
    Quit,
}
