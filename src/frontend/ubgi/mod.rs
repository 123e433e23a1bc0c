//! The Universal Backgammon Interface, in all three drafts at once.

mod context;
mod settings;

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use trilude_protocols::ParseError;
use trilude_protocols::ubgi::{Command, Go, Reply, Role};

use super::backgammon::{decide, write_action};
use super::driver::{Driver, Event, Output, Urgency};
use super::session::{Session, declare};
use super::{AUTHOR, NAME, VERSION};
use crate::wire::fibs::{self, Dialect};
use crate::{Game, Progress, Score};
use context::Context;
use settings::Settings;
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Engine, Move, Position};

/// Draft 0.01 ends the handshake with `readyok`, which would put the later drafts' clients out
/// of step. Those speak again at once, so a client that is silent this long is waiting for it.
const SILENCE_OF_FIRST_DRAFT: Duration = Duration::from_millis(500);

/// A refused command. Drafts 0.1 and 0.2 have different codes for each kind.
enum Fault {
    Command(String),
    Value(String),
    State(String),
}

impl Fault {
    fn value(error: impl Display) -> Self {
        Self::Value(format!("{error:#}"))
    }
}

struct Ubgi<'a> {
    driver: &'a mut Driver,
    tables: &'a Path,
    session: Session<Engine>,
    settings: Settings,
    context: Context,
    /// Whether the client has used a command that only draft 0.2 has.
    is_second_draft: bool,
}

pub fn serve(driver: &mut Driver, tables: &Path) {
    let (session, opened) = Session::new(tables);
    if let Err(error) = opened {
        driver.send(Reply::Info(format!("string warning: {error}")));
    }
    let (settings, context) = Default::default();
    let mut ubgi = Ubgi { driver, tables, session, settings, context, is_second_draft: false };
    while let Some(line) = ubgi.driver.next_line() {
        let is_bare_position = line.as_deref().is_ok_and(is_bare_position);
        let result = match line.map(|line| line.parse()) {
            Ok(Ok(Command::Quit)) => return,
            Ok(Ok(command)) => ubgi.obey(command),
            Ok(Err(error @ ParseError::Unknown(_))) => Err(Fault::Command(error.to_string())),
            Ok(Err(error)) => Err(Fault::value(error)),
            Err(error) => Err(Fault::value(error)),
        };
        if let Err(fault) = result {
            ubgi.refuse(fault, is_bare_position);
        }
    }
}

/// Whether a line is draft 0.01's request for the best action.
pub fn is_bare_position(line: &str) -> bool {
    let starts_with = |prefix: &str| {
        line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    starts_with("XGID=") || starts_with("board:")
}

impl Ubgi<'_> {
    fn refuse(&mut self, fault: Fault, is_first_draft: bool) {
        let (codes, text) = match fault {
            Fault::Command(text) => (["unknown_command", "bad_command"], text),
            Fault::Value(text) => (["bad_argument", "bad_value"], text),
            Fault::State(text) => (["missing_context", "bad_state"], text),
        };
        if is_first_draft {
            // `sorry` has no room for a reason.
            notice!("error: {text}");
            self.driver.send(Reply::Sorry);
        } else {
            self.driver
                .send(Reply::Error { code: codes[usize::from(self.is_second_draft)].into(), text });
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Fault> {
        self.is_second_draft |=
            matches!(command, Command::Keys | Command::Get(_) | Command::Set { .. });
        let rules = self.session.rules;
        match command {
            Command::Hello => self.introduce(),
            Command::IsReady => self.driver.send(Reply::ReadyOk),
            Command::NewGame => {
                self.session.new_game();
                self.context.new_game();
            }
            Command::SetOption { name: key, value } | Command::Set { key, value } => {
                self.settings.set(&mut self.session, &key, &value).map_err(Fault::value)?;
                self.context.set_variant(self.session.rules.variant);
            }
            Command::Keys => self.list_keys(),
            Command::Get(key) => {
                let value = self.settings.get(&key, self.tables).map_err(Fault::value)?;
                self.driver.send(Reply::Value { key, value });
            }
            Command::Go(go) => self.go(go)?,
            Command::AskXgid(id) => {
                self.ask(&Position::parse(&id, &rules).map_err(Fault::value)?)?
            }
            Command::AskBoard(line) => {
                self.ask(&fibs::read(&line, Dialect::Fibs, &rules).map_err(Fault::value)?)?;
            }
            Command::Stop | Command::Quit => {}
            command => self.context.update(&command).map_err(Fault::Value)?,
        }
        Ok(())
    }

    fn introduce(&mut self) {
        for (key, value) in [("name", NAME), ("author", AUTHOR), ("version", VERSION)] {
            self.driver.send(Reply::Id { key: key.into(), value: value.into() });
        }
        self.driver.send(Reply::Proto("0.2".into()));
        for option in Settings::options() {
            self.driver.send(Reply::Option(declare(&option, self.tables)));
        }
        self.list_keys();
        self.driver.send(Reply::HelloOk);
        if self.driver.is_silent_for(SILENCE_OF_FIRST_DRAFT) {
            self.driver.send(Reply::ReadyOk);
        }
    }

    fn list_keys(&mut self) {
        Settings::keys(self.tables).for_each(|key| self.driver.send(key));
    }

    /// Draft 0.01: one bare line answers one bare position.
    fn ask(&mut self, position: &Position) -> Result<(), Fault> {
        let action = self.decide(position, Go::default(), false)?;
        self.driver.send(Reply::Action(write_action(action)));
        Ok(())
    }

    fn go(&mut self, go: Go) -> Result<(), Fault> {
        let role = go.role.unwrap_or_default();
        self.is_second_draft |= go.role.is_none();
        let reply = match role {
            Role::Chequer => Reply::BestMove(self.best_play(go)?),
            Role::Cube => Reply::BestCube(self.best_cube_action(go)?),
            Role::Turn => {
                let play = self.best_play(go)?;
                Reply::BestTurn { cube: self.best_cube_action(go)?, play }
            }
        };
        self.driver.send(reply);
        Ok(())
    }

    fn best_play(&mut self, go: Go) -> Result<String, Fault> {
        let position = self.context.with_dice(self.settings.is_cubeful).map_err(Fault::State)?;
        let play = write_action(self.decide(&position, go, true)?);
        Ok(if play.is_empty() { "pass".into() } else { play })
    }

    fn best_cube_action(&mut self, go: Go) -> Result<String, Fault> {
        let position = self.context.before_dice().map_err(Fault::State)?;
        let action = self.decide(&position, go, true)?;
        let is_answer = position.phase() == Phase::Doubled;
        Ok(if is_answer || action == Action::Double {
            write_action(action)
        } else {
            "nodouble".into()
        })
    }

    fn decide(&mut self, position: &Position, go: Go, reports: bool) -> Result<Action, Fault> {
        let (limits, trials) = (self.settings.limits(go), self.settings.trials(go));
        if self.settings.is_deterministic {
            crate::Engine::new_game(&mut self.session.engine);
        }
        let on_event = |output: &mut Output, event: Event<Move>| match event {
            Event::Line(_) => output.send(Reply::ReadyOk),
            Event::Progress(progress) if reports => report(output, progress),
            Event::Progress(_) => {}
        };
        decide(self.driver, &mut self.session, position, limits, trials, urgency, on_event)
            .map_err(|error| Fault::State(error.to_string()))
    }
}

fn report(output: &mut Output, progress: Progress<Move>) {
    match progress {
        Progress::Warning(text) => output.send(Reply::Info(format!("string warning: {text}"))),
        Progress::Iteration(analysis) => {
            let Some(Score::Equity(equity)) = analysis.lines.first().map(|line| line.score) else {
                return;
            };
            let (depth, nodes, time) =
                (analysis.depth, analysis.nodes, analysis.elapsed.as_millis());
            let source =
                analysis.source.map(|source| format!(" string {source}")).unwrap_or_default();
            output.send(Reply::Info(format!(
                "depth {depth} nodes {nodes} time_ms {time} eq {equity:.4}{source}"
            )));
        }
        _ => {}
    }
}

fn urgency(line: &str) -> Urgency {
    match line.parse() {
        Ok(Command::IsReady) => Urgency::Now,
        Ok(Command::Go(_) | Command::AskXgid(_) | Command::AskBoard(_)) => Urgency::Search,
        Ok(Command::Stop) => Urgency::Stop,
        Ok(Command::Quit) => Urgency::Quit,
        _ => Urgency::Later,
    }
}
