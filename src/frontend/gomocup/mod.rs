//! The Gomocup protocol, with the extensions of Yixin-Board.

mod board;
mod brain;
mod database;
mod files;
mod manager;
mod opening;
mod report;
mod settings;

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use trilude_core::with;
use trilude_protocols::gomocup::{
    Command, Decoder, Info, Live, Owner, ParseError, Point, Reply, Stone,
};

use super::driver::{Driver, Event, Task, Urgency};
use super::{AUTHOR, NAME, VERSION};
use crate::wire::gomocup::{to_move, to_point};
use crate::{Analysis, Engine as _, Game, Limits, OptionSpec, Progress, Request, Side, Signals};
use brain::{Brain, Job};
use files::Files;
use opening::Question;
use report::Reporter;
use settings::Settings;
use trilude_gomoku::{Move, Position, Rules};

const SEED: &str = "seed";
const NOT_STARTED: &str = "no game has been started: send START and a board size";

/// Answers until `END` or the end of input.
pub fn serve(driver: &mut Driver) {
    let mut session = Session {
        driver,
        brain: Brain::default(),
        settings: Settings::default(),
        position: None,
        blocked: Vec::new(),
        bad_info: None,
        is_seeded: false,
        files: Files::default(),
    };
    let mut decoder = Decoder::default();
    while let Some(line) = session.driver.next_line() {
        let commands = match line {
            Ok(line) => {
                let commands = decoder.feed(&line);
                session.settings.manager.hear(&line, commands.iter().flatten());
                commands
            }
            Err(too_long) => decoder.refuse(too_long),
        };
        for command in commands {
            match command {
                Ok(Command::End) => return,
                Ok(command) => session.handle(command),
                Err(error @ ParseError::Unknown(_)) => {
                    session.send(Reply::Unknown(error.to_string()))
                }
                Err(error @ ParseError::BadInfo { .. }) => {
                    session.bad_info = Some(error.to_string())
                }
                Err(error) => session.send(Reply::Error(error.to_string())),
            }
        }
    }
}

/// What a line means to a running search. Piskvork's "move now" is a turn limit of 0.
fn urgency(line: &str) -> Urgency {
    match Decoder::default().feed(line)[..] {
        [Ok(Command::End)] => Urgency::Quit,
        [Ok(Command::Stop | Command::Info(Info::TimeoutTurn(0)))] => Urgency::Stop,
        _ => Urgency::Later,
    }
}

struct Session<'a> {
    driver: &'a mut Driver,
    brain: Brain,
    settings: Settings,
    /// `None` before the first `START`.
    position: Option<Position>,
    /// The points that `YXBLOCK` has ruled out, until they are freed: no `START` does that.
    blocked: Vec<Move>,
    /// Why the last bad `INFO` was refused. It may only be told when a move is asked for.
    bad_info: Option<String>,
    /// Whether the manager has set the seed.
    is_seeded: bool,
    files: Files,
}

impl Session<'_> {
    fn send(&mut self, reply: Reply) {
        self.driver.send(reply);
    }

    fn handle(&mut self, command: Command) {
        use Command::*;
        let awaits_move = matches!(
            command,
            Begin
                | Turn(_)
                | Board(_)
                | NBest(_)
                | SearchDefend
                | BalanceOne(_)
                | BalanceTwo(_)
                | Swap2Step(_)
        );
        if let Err(error) = self.obey(command) {
            self.send(Reply::Error(error.to_string()));
            // Yixin-Board goes on waiting until it reads a pair of numbers.
            if awaits_move && self.settings.manager.is_yixin() {
                self.send(Reply::NoMove);
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Start { width, height } => {
                self.start(Rules::new(self.settings.rule, width.into(), height.into())?);
            }
            Command::YixinStart { columns, rows } => {
                self.start(Rules::new(self.settings.rule, rows.into(), columns.into())?);
            }
            Command::Restart => self.start(self.position()?.rules()),
            Command::Begin => {
                ensure!(self.position()?.stones().next().is_none(), "BEGIN needs an empty board");
                self.answer(1)?;
            }
            Command::Turn(point) => {
                self.settings.check_rule()?;
                self.play(point)?;
                self.answer(1)?;
            }
            Command::Board(stones) => {
                self.set_up(&stones)?;
                self.answer(1)?;
            }
            Command::SetBoard(stones) => self.set_up(&stones)?,
            Command::Takeback(point) => {
                self.position_mut()?.take_back(to_move(point)?)?;
                self.send(Reply::Ok);
            }
            Command::Play(point) => {
                self.play(point)?;
                self.send(Reply::Moves(vec![point]));
            }
            Command::Swap2Board(points) => {
                self.open(Question::swap2_board(self.position()?.rules(), &points)?)?
            }
            Command::Info(info) => {
                if let Err(error) = self.inform(info) {
                    self.bad_info = Some(error.to_string());
                }
            }
            Command::About => {
                let about = [("name", NAME), ("version", VERSION), ("author", AUTHOR)];
                self.send(Reply::About(
                    about.map(|(key, value)| (key.into(), value.into())).into(),
                ));
            }
            // A search that was running has heard of these already.
            Command::Stop | Command::End => {}
            extension => self.obey_yixin(extension)?,
        }
        Ok(())
    }

    fn obey_yixin(&mut self, command: Command) -> Result<()> {
        match command {
            Command::ShowInfo => {
                self.send(Reply::Message(format!("{NAME} {VERSION}")));
                self.send(Reply::Live(Live::MaxThreads(OptionSpec::MAX_THREADS)));
                self.send(Reply::Live(Live::MaxHash((OptionSpec::MAX_HASH_MIB << 10).ilog2())));
            }
            Command::ShowForbid => {
                let position = self.position()?;
                let mut points = position.forbidden();
                points.retain(|_| position.turn() == Side::First);
                self.send(Reply::Forbid(points.into_iter().map(to_point).collect()));
            }
            Command::HashClear => self.brain.new_game(),
            Command::NBest(lines) => self.answer(lines.max(1) as usize)?,
            Command::SearchDefend => self.answer(usize::MAX)?,
            Command::Block(points) => {
                let points = self.on_board(&points)?;
                self.blocked.retain(|blocked| !points.contains(blocked));
                self.blocked.extend(points);
            }
            Command::BlockUndo(points) => {
                let points = self.on_board(&points)?;
                self.blocked.retain(|blocked| !points.contains(blocked));
            }
            Command::BlockReset => self.blocked.clear(),
            Command::BalanceOne(target) => self.balance(1, target)?,
            Command::BalanceTwo(target) => self.balance(2, target)?,
            Command::Swap2Step(step) => self.open(Question::swap2_step(self.position()?, step)?)?,
            Command::SoosorvStep { step, fifths, points } => {
                self.open(Question::soosorv_step(
                    self.position()?.rules(),
                    step,
                    fifths,
                    &points,
                )?)?;
            }
            Command::Database(query, points) => {
                ensure!(
                    !(self.files.is_read_only && database::is_edit(&query)),
                    "the database is read-only"
                );
                let mut position = Position::start(&self.position()?.rules());
                // The GUI lets a game end with a forbidden move, of which nothing can be known.
                let is_legal =
                    points.iter().try_for_each(|&point| board::play(&mut position, point));
                let database = self.brain.database().filter(|_| is_legal.is_ok());
                if database::is_edit(&query) {
                    is_legal?;
                }
                let answers = database::answer(database, &position, query)?;
                answers.into_iter().for_each(|answer| self.driver.send(answer));
            }
            Command::DatabaseFile(verb, path) => {
                let news = self.files.obey(&mut self.brain, verb, &path, self.settings.rule)?;
                news.into_iter().for_each(|text| self.send(Reply::Message(text)));
            }
            Command::SaveDatabase => {
                self.send(Reply::Message("Every change is saved as it is made".into()))
            }
            other => self.send(Reply::Message(format!("{NAME} does not support {other}"))),
        }
        Ok(())
    }

    fn position(&self) -> Result<&Position> {
        self.position.as_ref().context(NOT_STARTED)
    }

    fn position_mut(&mut self) -> Result<&mut Position> {
        self.position.as_mut().context(NOT_STARTED)
    }

    fn on_board(&self, points: &[Point]) -> Result<Vec<Move>> {
        let rules = self.position()?.rules();
        let check = |&point| {
            let mv = to_move(point).ok().filter(|&mv| rules.contains(mv));
            mv.with_context(|| format!("{point} is off the board"))
        };
        points.iter().map(check).collect()
    }

    fn start(&mut self, rules: Rules) {
        // Yixin-Board starts afresh before every position of one game.
        if !self.settings.manager.is_yixin() {
            self.brain.new_game();
            self.settings.reset_clock();
        }
        self.position = Some(Position::start(&rules));
        self.send(Reply::Ok);
    }

    fn inform(&mut self, info: Info) -> Result<()> {
        match info {
            Info::Rule(code) => {
                self.settings.set_rule(code)?;
                if let Some(position) = &self.position {
                    let mut rules = position.rules();
                    rules.rule = self.settings.rule;
                    self.position =
                        Some(Position::from_stones(&rules, position.turn(), position.stones())?);
                }
            }
            Info::Other { key, value } if Files::KEYS.contains(&key.as_str()) => {
                self.files.inform(&mut self.brain, &key, &value)?;
            }
            Info::Other { key, value } if Brain::is_own_option(&key) => {
                self.brain.set_option(&key, &value)?;
                self.is_seeded |= key == SEED;
            }
            other => self.settings.inform(other),
        }
        Ok(())
    }

    fn set_up(&mut self, stones: &[Stone]) -> Result<()> {
        ensure!(
            stones.iter().all(|stone| stone.owner != Owner::Dead),
            "the dead stones of a continuous game are not supported"
        );
        self.position = Some(board::set_up(self.position()?.rules(), stones)?);
        Ok(())
    }

    fn play(&mut self, point: Point) -> Result<()> {
        board::play(self.position_mut()?, point)
    }

    /// Searches the best `lines` moves, and plays the best.
    fn answer(&mut self, lines: usize) -> Result<()> {
        let position = self.position()?.clone();
        let best =
            self.think(&position, Job::Move, lines)?.best_move().context("there is no move")?;
        self.position_mut()?.play(best)?;
        self.send(if best.is_pass() { Reply::NoMove } else { Reply::Moves(vec![to_point(best)]) });
        self.ponder();
        Ok(())
    }

    fn balance(&mut self, moves: usize, target: i32) -> Result<()> {
        let placed = self.place(self.position()?.clone(), Job::Balance { moves, target })?;
        ensure!(!placed.is_empty(), "no move is left to balance with");
        self.send(Reply::Moves(placed.into_iter().map(to_point).collect()));
        Ok(())
    }

    fn open(&mut self, question: Question) -> Result<()> {
        question.remarks.iter().for_each(|remark| self.send(Reply::Message(remark.clone())));
        // A person should not meet the same opening in every game.
        if question.position.stones().next().is_none()
            && self.settings.manager.is_yixin()
            && !self.is_seeded
        {
            let seed = RandomState::new().hash_one(()) >> 33;
            self.brain.set_option(SEED, &seed.to_string())?;
        }
        let decisions = self.place(question.position.clone(), question.job())?;
        question.replies(&decisions).into_iter().for_each(|reply| self.send(reply));
        Ok(())
    }

    /// Does a job whose answer is some moves, and leaves the board as they do.
    fn place(&mut self, mut position: Position, job: Job) -> Result<Vec<Move>> {
        let line = self.think(&position, job, 1)?.lines.into_iter().next();
        let moves = line.map_or_else(Vec::new, |line| line.moves);
        moves.iter().try_for_each(|&mv| position.play(mv))?;
        self.position = Some(position.free());
        Ok(moves)
    }

    fn think(&mut self, position: &Position, job: Job, lines: usize) -> Result<Analysis<Move>> {
        let started = Instant::now();
        self.settings.check_rule()?;
        if let Some(outcome) = position.outcome() {
            bail!("the game is over: {}", outcome.reason);
        }
        let fitted = self.brain.fit(self.settings.resources());
        for complaint in
            self.bad_info.take().into_iter().chain(fitted.err().map(|error| error.to_string()))
        {
            self.send(Reply::Error(complaint));
        }
        let limits = with!(self.settings.limits(), started = Some(started));
        let request = &with!(Request::new(limits), lines, only = self.unblocked(position));
        let task = Task { position, request, signals: &Signals::default(), holds_answer: false };
        let mut reporter = Reporter::new(&self.settings, position.rules(), lines);
        self.brain.job = job;
        let analysis =
            self.driver.search(&mut self.brain, &task, urgency, |output, event| match event {
                Event::Progress(Progress::Iteration(analysis)) => {
                    reporter.iteration(output, analysis)
                }
                Event::Progress(Progress::Warning(text)) => {
                    output.send(Reply::Message(text.into()))
                }
                _ => {}
            });
        if job == Job::Move {
            reporter.finish(&mut self.driver.output, &analysis);
        }
        self.settings.charge(started.elapsed());
        Ok(analysis)
    }

    /// The moves to choose among; empty for all, which it also is if all are blocked.
    fn unblocked(&self, position: &Position) -> Vec<Move> {
        if self.blocked.is_empty() {
            return Vec::new();
        }
        position.moves().into_iter().filter(|mv| !self.blocked.contains(mv)).collect()
    }

    /// Fills the transposition table on the opponent's time, until the next line arrives.
    fn ponder(&mut self) {
        let Some(position) = self.position.as_ref().filter(|_| self.settings.ponders) else {
            return;
        };
        if position.outcome().is_none() && self.driver.is_silent_for(Duration::ZERO) {
            let (request, signals) = (&Request::new(Limits::default()), &Signals::pondering());
            let task = Task { position, request, signals, holds_answer: false };
            self.driver.search(&mut self.brain, &task, |_| Urgency::Stop, |_, _| {});
        }
    }
}
