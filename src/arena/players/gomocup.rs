//! The Gomocup protocol, for gomoku.

use std::time::Duration;

use trilude_protocols::gomocup::{Command, Info, Owner, Point, Reply, Stone};

use super::{Choice, Player, Thoughts, Turn, WON, refusal};
use crate::arena::fault::{Fault, Offence, quote};
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::arena::{Entrant, Protocol};
use crate::wire::gomocup::{to_move, to_point};
use crate::{Engine, Game, OptionSpec, OptionValue};
use trilude_gomoku::{self as gomoku, Move, Position};

pub struct Gomocup<'a> {
    entrant: &'a Entrant,
    /// How many of the game's moves the engine has on its board, once it has been given one.
    moves_known: Option<usize>,
}

impl<'a> Gomocup<'a> {
    pub fn new(entrant: &'a Entrant) -> Self {
        Self { entrant, moves_known: None }
    }

    /// The user's options. Those of `self`, which plays swap2 here, keep their usual names.
    fn options(&self) -> Result<Vec<Info>, Fault> {
        let read = |(key, value): &(String, String)| {
            if self.entrant.protocol == Protocol::Own {
                let known = gomoku::Engine::options();
                let option = OptionSpec::find(&known, key)?;
                match (option.name, option.parse(value)?) {
                    ("Hash", OptionValue::Number(mib)) => {
                        return Ok(Info::HashSize(1024 * mib as u64));
                    }
                    ("Threads", OptionValue::Number(count)) => {
                        return Ok(Info::ThreadNum(count as u32));
                    }
                    _ => {}
                }
            }
            Ok(Info::Other { key: key.clone(), value: value.clone() })
        };
        self.entrant.options.iter().map(read).collect::<anyhow::Result<_>>().map_err(Fault::Setup)
    }

    /// Tells the time, which the protocol wants before each request.
    fn send_clock(&self, link: &mut Link, turn: &Turn<Position>) {
        let (move_time, clock) = (turn.limits.move_time, turn.limits.clock);
        // An engine that knows nothing of node limits must still answer before it counts as hung.
        let for_turn = move_time.or(clock).unwrap_or(self.entrant.timeout / 2);
        let left = clock.map_or(Info::UNLIMITED_TIME, |time| millis(time) as i64);
        link.send(Command::Info(Info::TimeoutTurn(millis(for_turn))));
        link.send(Command::Info(Info::TimeLeft(left)));
    }

    fn request(&self, history: &History<Position>) -> Command {
        let position = &history.position;
        if let Some([last]) = self.moves_known.and_then(|known| history.moves.get(known..))
            && !last.is_pass()
        {
            return Command::Turn(to_point(*last));
        }
        let stone = |(at, side)| {
            let owner = if side == position.turn() { Owner::Own } else { Owner::Opponent };
            Stone { at: to_point(at), owner }
        };
        match position.stones().map(stone).collect::<Vec<_>>() {
            stones if stones.is_empty() => Command::Begin,
            stones => Command::Board(stones),
        }
    }
}

/// Many engines read times as 32-bit numbers.
fn millis(time: Duration) -> u64 {
    time.as_millis().min(Info::UNLIMITED_TIME as u128) as u64
}

fn stone(point: Point) -> Result<Move, Fault> {
    to_move(point).map_err(|error| Offence::IllegalMove.because(error))
}

/// The score in a progress message, by the habit of writing `eval 35` or `ev -M7`.
fn score_in(message: &str) -> Option<i32> {
    let is_label =
        |word: &&str| ["ev", "eval"].iter().any(|label| word.eq_ignore_ascii_case(label));
    let words = message.split([' ', '=', ':', ',', '|']).filter(|word| !word.is_empty());
    match words.skip_while(|word| !is_label(word)).nth(1)? {
        word if word.starts_with("-M") => Some(-WON),
        word if word.starts_with("+M") || word.starts_with('M') => Some(WON),
        word => word.parse().ok(),
    }
}

/// The next reply that answers a request for a move.
fn answer(link: &mut Link, thoughts: &mut Thoughts) -> Result<Reply, Fault> {
    link.until(|line| match line.parse() {
        Ok(reply @ (Reply::Moves(_) | Reply::NoMove | Reply::Swap | Reply::Suggest(_))) => {
            Some(Ok(reply))
        }
        Ok(Reply::Error(_) | Reply::Unknown(_)) => Some(Err(refusal(line))),
        Ok(Reply::Message(text)) => {
            thoughts.update(score_in(&text), None);
            None
        }
        Err(_) if line.contains(',') && !line.contains(char::is_alphabetic) => {
            Some(Err(Offence::IllegalMove.because(format!("{} is not a point", quote(line)))))
        }
        _ => None,
    })
}

impl Player<Position> for Gomocup<'_> {
    fn greet(&mut self, _: &mut Link) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    fn new_game(&mut self, link: &mut Link, history: &History<Position>) -> Result<(), Fault> {
        let (rules, limits) = (history.position.rules(), self.entrant.limits);
        self.moves_known = None;
        link.send(Command::Start { width: rules.width, height: rules.height });
        link.until(|line| match line.parse().ok()? {
            Reply::Ok => Some(Ok(())),
            Reply::Error(_) | Reply::Unknown(_) => Some(Err(refusal(line))),
            _ => None,
        })?;
        let settings = [
            Some(Info::Rule(rules.rule.gomocup_code())),
            Some(Info::TimeoutMatch(limits.clock.map_or(0, millis))),
            (!limits.increment.is_zero()).then(|| Info::TimeIncrement(millis(limits.increment))),
            self.entrant.memory.map(Info::MaxMemory),
            limits.nodes.map(|nodes| Info::MaxNode(nodes.try_into().unwrap_or(i64::MAX))),
            limits.depth.map(|depth| Info::MaxDepth(depth.into())),
        ];
        let options = self.options()?;
        settings
            .into_iter()
            .flatten()
            .chain(options)
            .for_each(|info| link.send(Command::Info(info)));
        Ok(())
    }

    fn choose(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        self.send_clock(link, turn);
        link.send(self.request(turn.history));
        self.moves_known = Some(turn.history.moves.len() + 1);
        let mut thoughts = Thoughts::default();
        let mv = loop {
            match answer(link, &mut thoughts)? {
                Reply::Suggest(point) => link.send(Command::Play(point)),
                Reply::Moves(points) if points.len() == 1 => break stone(points[0])?,
                Reply::NoMove => break Move::PASS,
                other => {
                    return Err(Offence::IllegalMove
                        .because(format!("{} is not one move", quote(&other.to_string()))));
                }
            }
        };
        Ok(Choice { mv, thoughts })
    }

    fn swap2(&mut self, link: &mut Link, turn: &Turn<Position>) -> Result<Vec<Move>, Fault> {
        self.send_clock(link, turn);
        let stones = turn.history.position.stones().map(|(at, _)| to_point(at));
        link.send(Command::Swap2Board(stones.collect()));
        match answer(link, &mut Thoughts::default())? {
            Reply::Swap => Ok(Vec::new()),
            Reply::Moves(points) => points.into_iter().map(stone).collect(),
            other => Err(Offence::IllegalMove.because(format!("{other} does not answer swap2"))),
        }
    }

    fn quit(&mut self, link: &mut Link) {
        link.send(Command::End);
    }
}

#[test]
fn scores_are_found_in_the_usual_messages() {
    assert_eq!(score_in("depth 8-15 ev 35 n 12K"), Some(35));
    assert_eq!(score_in("Speed 1M | Depth 9-20 | Eval -M6 | Node 9K"), Some(-WON));
    assert_eq!(score_in("eval -12, depth 4"), Some(-12));
    assert_eq!(score_in("level 3"), None);
}
