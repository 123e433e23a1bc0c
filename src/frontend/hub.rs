//! Hub, for checkers.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use trilude_core::with;
use trilude_protocols::ParseError;
use trilude_protocols::hub::{Command, Level, Mode, Reply};

use super::driver::{Driver, Event, Task, Urgency};
use super::session::{MULTI_PV, Session, declare};
use super::{AUTHOR, NAME, VERSION};
use crate::wire::hub::{Frame, info, read_move};
use crate::{Clock, Game, Limits, OptionSpec, OptionValue, Progress, Signals};
use trilude_checkers::{Engine, Position};

const FRAME: OptionSpec = OptionSpec::choice("frame", Frame::NAMES[0], Frame::NAMES);
const VARIANT: OptionSpec = OptionSpec::choice("variant", "english", &["english"]);
/// For a GUI that asks for a move without ever having sent a `level`.
const DEFAULT_LEVEL: Duration = Duration::from_secs(1);

struct Hub<'a> {
    driver: &'a mut Driver,
    tables: &'a Path,
    session: Session<Engine>,
    frame: Frame,
    limits: Limits,
    /// The `level` lines before one `go` add up; the first after it starts afresh.
    are_limits_used: bool,
}

pub fn serve(driver: &mut Driver, tables: &Path) {
    let (session, opened) = Session::new(tables);
    let (frame, limits) = (Frame::default(), Limits::move_time(DEFAULT_LEVEL));
    let mut hub = Hub { driver, tables, session, frame, limits, are_limits_used: true };
    // Hub has no word for a warning, and a referee takes `error` for a refusal to play.
    if let Err(error) = opened {
        notice!("warning: {error}");
    }
    while let Some(line) = hub.driver.next_line() {
        let result = match line.map(|line| line.parse()) {
            Ok(Ok(Command::Quit)) => return,
            Ok(Ok(command)) => hub.obey(command),
            // The protocol has unknown commands ignored, so that it can grow.
            Ok(Err(ParseError::Unknown(_))) => Ok(()),
            Ok(Err(error)) => Err(error.into()),
            Err(error) => Err(error.into()),
        };
        hub.report(result);
    }
}

impl Hub<'_> {
    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.driver.send(Reply::Error(format!("{error:#}")));
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Hub => self.introduce(),
            Command::SetParam { name, value } => self.set_param(&name, &value)?,
            Command::Init => self.driver.send(Reply::Ready),
            Command::NewGame => crate::Engine::new_game(&mut self.session.engine),
            Command::Pos { pos, moves } => self.set_position(pos.as_deref(), &moves)?,
            Command::Level(level) => self.set_level(level),
            Command::Go(mode) => self.go(mode),
            Command::Ping => self.driver.send(Reply::Pong),
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(())
    }

    fn params() -> Vec<OptionSpec> {
        let mut params = vec![VARIANT, FRAME];
        params
            .extend(Session::<Engine>::options().into_iter().filter(|option| *option != MULTI_PV));
        params
    }

    fn introduce(&mut self) {
        let (version, author) = (Some(VERSION.into()), Some(AUTHOR.into()));
        self.driver.send(Reply::Id { name: NAME.into(), version, author });
        for param in Self::params() {
            // pydraughts cannot read a value that holds `=`, as a path might.
            let mut line =
                declare(&param, Path::new(&self.tables.to_string_lossy().replace('=', "?")));
            line.name.make_ascii_lowercase();
            self.driver.send(Reply::Param(line));
        }
        self.driver.send(Reply::Wait);
    }

    fn set_param(&mut self, name: &str, value: &str) -> Result<()> {
        let params = Self::params();
        let param = OptionSpec::find(&params, name)?;
        match param.parse(value)? {
            OptionValue::Choice(index) if *param == FRAME => {
                self.frame = [Frame::Turned, Frame::Plain][index];
            }
            _ if *param == VARIANT => {}
            _ => self.session.set_option(name, value)?,
        }
        Ok(())
    }

    /// Hub has no way to claim a draw, so the game goes on for as long as the GUI lets it.
    fn set_position(&mut self, pos: Option<&str>, moves: &[String]) -> Result<()> {
        let mut position = pos.map_or(Ok(Position::start(&())), |pos| self.frame.read(pos))?;
        for (number, text) in (1..).zip(moves) {
            let mv = read_move(&position, text).with_context(|| format!("move {number}"))?;
            position.play(mv)?;
            position.waive_draw();
        }
        self.session.position = position;
        Ok(())
    }

    fn set_level(&mut self, level: Level) {
        if std::mem::take(&mut self.are_limits_used) || level.infinite {
            self.limits = Limits::default();
        }
        let clock = level.remaining.map(|remaining| {
            with!(
                Clock::new(remaining, level.increment.unwrap_or_default()),
                moves_to_go = level.moves_to_go
            )
        });
        self.limits = with!(
            self.limits,
            depth = level.depth.or(self.limits.depth),
            nodes = level.nodes.or(self.limits.nodes),
            move_time = level.move_time.or(self.limits.move_time),
            clock = clock.or(self.limits.clock)
        );
    }

    fn go(&mut self, mode: Mode) {
        self.are_limits_used = true;
        let request = self.session.request(self.limits);
        let signals = if mode == Mode::Ponder { Signals::pondering() } else { Signals::default() };
        let position = &self.session.position;
        let holds_answer = mode == Mode::Ponder;
        let task = Task { position, request: &request, signals: &signals, holds_answer };
        let engine = &mut self.session.engine;
        let analysis = self.driver.search(engine, &task, urgency, |output, event| match event {
            Event::Line(line) if line.parse() == Ok(Command::PonderHit) => signals.ponder_hit(),
            Event::Line(_) => output.send(Reply::Pong),
            Event::Progress(Progress::Warning(text)) => notice!("warning: {text}"),
            Event::Progress(Progress::Iteration(analysis)) => {
                info(analysis).into_iter().for_each(|info| output.send(Reply::Info(info)));
            }
            Event::Progress(_) => {}
        });
        let mut line = Vec::new().into_iter();
        if let Some(info) = info(&analysis) {
            line = info.pv.clone().into_iter();
            self.driver.send(Reply::Info(info));
        }
        self.driver.send(Reply::Done { mv: line.next(), ponder: line.next() });
    }
}

fn urgency(line: &str) -> Urgency {
    match line.parse() {
        Ok(Command::Ping | Command::PonderHit) => Urgency::Now,
        Ok(Command::Go(_)) => Urgency::Search,
        Ok(Command::Stop) => Urgency::Stop,
        Ok(Command::Quit) => Urgency::Quit,
        _ => Urgency::Later,
    }
}
