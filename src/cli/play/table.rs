//! The loop of a game in the terminal: the engine moves, the person types.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use trilude_backgammon::tutor::THRESHOLD;
use trilude_protocols::lines::Lines;

use super::board::colour;
use super::coach::{Coach, parse_threshold};
use super::history::History;
use super::opponent::Opponent;
use super::playable::Playable;
use super::saved;
use crate::cli::describe::verdict;
use crate::cli::values::parse_time;
use crate::review::saved::{Ending, Entry};
use crate::{Engine, Limits, Score, Side};

/// What Enter types, where it is a move.
const ROLL: &str = "roll";
const HELP: &str = "Type a move or a throw, or one of these:
  moves         list the legal moves
  hint          rank the best moves
  tutor [LOSS]  in backgammon, warn before an error stands; `tutor off` ends that
  undo          take back what you last typed, and the engine's answer
  instead MOVE  replace the last move, the engine's too
  swap          change sides with the engine
  resign        give up the game
  draw          offer a draw
  level NAME    beginner, casual, club, expert or full; in backgammon also roller or roller-plus
  time T        the engine's time for a move, such as 5s
  board         show the board again
  flip          show it from the other side
  export [FILE] write the record, as PDN, SGF or .mat
  review        list the mistakes so far
  quit          leave; the game is saved";

pub struct Table<G: Playable> {
    history: History<G>,
    path: PathBuf,
    opponent: Opponent<G>,
    coach: Coach<G>,
    is_flipped: bool,
    /// Where the record was last written.
    record: Option<PathBuf>,
}

/// Prints a line. Unlike `println!` it does not panic when the terminal has gone.
fn say(text: impl std::fmt::Display) {
    writeln!(io::stdout(), "{text}").ok();
}

impl<G: Playable> Table<G> {
    pub fn new(history: History<G>, path: PathBuf, opponent: Opponent<G>, coach: Coach<G>) -> Self {
        Self { history, path, opponent, coach, is_flipped: false, record: None }
    }

    pub fn run(mut self) -> Result<()> {
        saved::write(self.history.saved(), &self.path)?;
        say(format_args!(
            "The engine plays {}. Type help for the commands.",
            Self::name(self.history.engine_side())
        ));
        self.go_on()?;
        for line in Lines::new(io::stdin().lock()) {
            match line.map_err(Into::into).and_then(|line| self.obey(line.trim())) {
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

    fn name(side: Side) -> &'static str {
        G::SIDES[side.index()]
    }

    fn is_operated(&self) -> bool {
        self.history.next_random().is_none()
    }

    fn enter_rolls(&self) -> bool {
        !self.is_operated() && self.history.position().parse_move(ROLL).is_ok()
    }

    fn obey(&mut self, line: &str) -> Result<Next> {
        let (verb, rest) =
            line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let position = self.history.position();
        match verb.to_ascii_lowercase().as_str() {
            "" if self.enter_rolls() => return self.try_move(ROLL),
            "" => {}
            "help" | "?" => say(HELP),
            "quit" | "exit" => return Ok(Next::Quit),
            "board" => self.show(position),
            "flip" => {
                self.is_flipped ^= true;
                self.show(position);
            }
            "moves" => {
                let moves: Vec<_> =
                    position.moves().iter().map(|&mv| position.format_move(mv)).collect();
                say(moves.join(", "));
            }
            "hint" => self.coach.hints(position, self.opponent.limits).into_iter().for_each(say),
            "tutor" => self.set_tutor(rest)?,
            "review" => self.coach.review(self.history.saved())?.into_iter().for_each(say),
            "export" => self.export(rest)?,
            "level" => self.opponent.engine.set_option("Level", rest)?,
            "time" => {
                let time = parse_time(rest).map_err(|error| anyhow!(error))?;
                self.opponent.limits = Limits::move_time(time);
            }
            // In some positions these words are moves.
            "swap" | "resign" if position.parse_move(verb).is_ok() => return self.try_move(line),
            verb @ ("undo" | "instead" | "swap" | "resign" | "draw") => {
                return self.change(verb, rest);
            }
            _ => return self.try_move(line),
        }
        Ok(Next::Prompt)
    }

    fn set_tutor(&mut self, setting: &str) -> Result<()> {
        ensure!(G::TUTOR.is_some(), "there is no tutor for {}", G::NAME);
        self.coach.threshold = match setting.to_ascii_lowercase().as_str() {
            "off" => None,
            "" | "on" => Some(THRESHOLD),
            loss => Some(parse_threshold(loss).map_err(|error| anyhow!(error))?),
        };
        let on = |loss| format!("The tutor warns of errors from {loss}.");
        say(self.coach.threshold.map_or("The tutor is off.".into(), on));
        Ok(())
    }

    fn check_typed(&self, text: &str) -> Result<()> {
        ensure!(self.is_operated() || !G::is_throw(text), "the program throws the dice: type roll");
        Ok(())
    }

    fn try_move(&mut self, text: &str) -> Result<Next> {
        self.check_typed(text)?;
        let position = self.history.position();
        let mv = position.parse_move(text).ok();
        if let Some(objection) = mv.and_then(|mv| self.coach.objection(position, mv)) {
            say(objection);
            return Ok(Next::Prompt);
        }
        self.play(text.into(), true, None).map(|()| Next::GoOn)
    }

    fn change(&mut self, verb: &str, rest: &str) -> Result<Next> {
        match verb {
            "undo" => say(format_args!(
                "Took back {}.",
                self.history.undo().context("there is nothing to undo")?
            )),
            "instead" => self.check_typed(rest).and_then(|()| self.history.replace_last(rest))?,
            "swap" => self.history.swap_sides(),
            _ if self.history.is_over() => anyhow::bail!("the game is over"),
            "resign" => self.history.end(match self.history.engine_side() {
                Side::First => Ending::SecondResigned,
                Side::Second => Ending::FirstResigned,
            }),
            _ => {
                ensure!(G::HAS_DRAWS, "{} has no draws", G::NAME);
                // An operator reports what was agreed at the board.
                if !self.is_operated() && !self.opponent.accepts_draw(self.history.position()) {
                    say("The engine declines the draw.");
                    return Ok(Next::Prompt);
                }
                self.history.end(Ending::DrawAgreed);
            }
        }
        self.save();
        Ok(Next::GoOn)
    }

    /// `news` announces the move.
    fn play(&mut self, text: String, typed: bool, news: Option<String>) -> Result<()> {
        let side = self.history.engine_side();
        let finished = self.history.push(Entry { text, typed })?;
        self.save();
        news.into_iter().for_each(say);
        if self.history.engine_side() != side {
            say(format_args!("The engine now plays {}.", Self::name(!side)));
        }
        if let Some(finished) = finished {
            self.show(&finished);
            self.opponent.engine.new_game();
        }
        Ok(())
    }

    /// A full disk must not end a game that is being played.
    fn save(&self) {
        if let Err(error) = saved::write(self.history.saved(), &self.path) {
            notice!("warning: {error:#}");
        }
    }

    /// With no name, the record goes where it went before, or else beside the saved game.
    fn export(&mut self, name: &str) -> Result<()> {
        let path = match name {
            "" => self.record.clone().unwrap_or_else(|| saved::record_path::<G>(&self.path)),
            name => saved::check_record_name::<G>(name).map(|()| name.into())?,
        };
        ensure!(path != self.path, "that file holds the game in progress");
        if self.record.as_ref() != Some(&path) {
            saved::set_aside(&path)?;
        }
        saved::export::<G>(self.history.saved(), &path)?;
        say(format_args!("The record is in {}.", self.record.insert(path).display()));
        Ok(())
    }

    /// Plays whatever needs no person, and then shows the board.
    fn go_on(&mut self) -> Result<()> {
        while let Some((text, news)) = self.automatic_move() {
            self.play(text, false, Some(news))?;
        }
        self.show(self.history.position());
        if G::KEEPS_RECORDS
            && self.history.is_over()
            && let Err(error) = self.export("")
        {
            notice!("warning: {error:#}");
        }
        self.prompt();
        Ok(())
    }

    /// The next move and the words that announce it, unless a person must act.
    fn automatic_move(&mut self) -> Option<(String, String)> {
        let position = Some(self.history.position()).filter(|_| !self.history.is_over())?;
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
        let line = self.opponent.choose(position, self.history.saved().moves.len())?;
        let text = position.format_move(line.moves[0]);
        let mut news = format!("{name} plays {}", console::style(&text).bold());
        // An equity would make the person's next cube decision for them.
        if self.is_operated() || !matches!(line.score, Score::Equity(_)) {
            news += &format!(" ({})", line.score);
        }
        Some((text, news))
    }

    fn show(&self, position: &G) {
        let diagram = if self.is_flipped { position.flipped() } else { position.diagram() };
        say(format_args!("\n{}", colour(diagram.trim_end(), G::PIECES)));
        say(position);
        verdict(position).into_iter().chain(position.match_result()).for_each(say);
        if let Some(ending) = self.history.saved().ending {
            say(match ending.outcome().winner {
                Some(winner) => format!("{} has won: resignation.", Self::name(winner)),
                None => "The game is drawn: agreement.".into(),
            });
        }
    }

    fn prompt(&self) {
        let position = self.history.position();
        let name = Self::name(position.turn());
        say(match position.throw(0) {
            _ if self.history.is_over() => "Type review, export, undo or quit.".into(),
            Some(_) => position.dice_advice().map_or(format!("{name}'s dice:"), Into::into),
            None if self.enter_rolls() => format!("{name} to move (Enter rolls):"),
            None => format!("{name} to {}:", position.prompt().as_deref().unwrap_or("move")),
        });
    }
}

/// What follows a typed line.
enum Next {
    Prompt,
    GoOn,
    Quit,
}
