//! The Gomocup protocol, for gomoku.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::anyhow;
use trilude_protocols::gomocup::{Command, Info, Live, Owner, Point, Reply, Soosorv, Stone};

use super::{Choice, Player, Thoughts, Turn, WON, no_move, refusal};
use crate::Game;
use crate::arena::entrant::Entrant;
use crate::arena::fault::{Fault, Offence, quote};
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::wire::gomocup::{to_move, to_point};
use trilude_core::Plugin;
use trilude_gomoku::opening::Phase;
use trilude_gomoku::{Move, OpeningRule, Position};

pub struct Gomocup<'a> {
    entrant: &'a Entrant,
    /// How many of the game's moves the engine has on its board, once it has been given one.
    moves_known: Option<usize>,
    /// The protocol gives several decisions of an opening in one answer. These are yet to be played.
    decided: VecDeque<Move>,
}

impl<'a> Gomocup<'a> {
    pub fn new(entrant: &'a Entrant) -> Self {
        Self { entrant, moves_known: None, decided: VecDeque::new() }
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

    fn ask_for_move(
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

    /// Asks for a stone, with `YXBLOCK` for the points that the opening rule keeps it from.
    fn ask_within_zone(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        let (position, legal) = (&turn.history.position, turn.history.position.moves());
        if let [only] = legal[..] {
            return Ok(Choice::bare(only));
        }
        let barred = position.free().moves().into_iter().filter(|point| !legal.contains(point));
        let barred: Vec<_> = barred.map(to_point).collect();
        if barred.is_empty() {
            return self.ask_for_move(link, turn);
        }
        link.send(Command::Block(barred));
        match self.ask_for_move(link, turn) {
            Err(Fault::Forfeit(Offence::Refusal, said)) => Err(lacks("YXBLOCK", &said)),
            choice => {
                link.send(Command::BlockReset);
                choice
            }
        }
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

const WAY_ROUND: &str = "give --openings that go past that point";

fn lacks(command: &str, said: &str) -> Fault {
    Fault::Setup(anyhow!("the opening rule needs {command}, and {said}; {WAY_ROUND}"))
}

fn cannot_ask(position: &Position) -> Fault {
    let (rule, prompt) = (position.rules().opening, position.prompt().unwrap_or_default());
    Fault::Setup(anyhow!(
        "under {rule}, the Gomocup protocol cannot ask it to {prompt}; {WAY_ROUND}"
    ))
}

/// The decisions that an answer to `SWAP2BOARD` stands for.
fn swap2(link: &mut Link, position: &Position) -> Result<Vec<Move>, Fault> {
    let points: Vec<_> = position.stones().map(|(at, _)| to_point(at)).collect();
    let placed = points.len();
    if placed > 0 && !matches!(position.phase(), Some(Phase::Choice(_))) {
        return Err(cannot_ask(position));
    }
    link.send(Command::Swap2Board(points));
    let stones = match answer(link, &mut Thoughts::default())? {
        Reply::Swap => Vec::new(),
        Reply::Moves(points) => points.into_iter().map(stone).collect::<Result<_, _>>()?,
        other => return Err(Offence::IllegalMove.because(format!("{other} does not answer swap2"))),
    };
    // `SWAP` takes Black, and one stone takes White. After five stones the engine holds Black.
    let word = match (placed, stones.len()) {
        (0, 3) => None,
        (3, 0) | (5, 1) => Some(Move::SWAP),
        (3, 1) | (5, 0) => Some(Move::STAY),
        (3, 2) => Some(Move::TWO),
        (_, count) => {
            let detail =
                format!("it placed {count} stones, which swap2 does not allow after {placed}");
            return Err(Offence::IllegalMove.because(detail));
        }
    };
    Ok(word.into_iter().chain(stones).collect())
}

/// The decisions that the answer to one of Yixin-Board's Soosõrv steps stands for.
fn soosorv(link: &mut Link, position: &Position) -> Result<Vec<Move>, Fault> {
    let stones = position.stones().map(|(at, _)| at);
    let points: Vec<_> = stones.chain(position.offers().iter().copied()).map(to_point).collect();
    let (step, due) = match (position.phase(), points.len()) {
        (_, 0) => (1, 3),
        (Some(Phase::Choice(_)), 3) => (2, 1),
        (Some(Phase::Stone(_)), 3) => (3, 2),
        (Some(Phase::Choice(_)), 4) => (4, 1),
        (Some(Phase::Offer), 4) => (5, position.fifths().map_or(0, usize::from)),
        (Some(Phase::Keep), _) => (6, 1),
        _ => return Err(cannot_ask(position)),
    };
    link.send(Command::SoosorvStep {
        step,
        fifths: position.fifths().filter(|_| step < 6),
        points,
    });
    let mut decisions = Vec::new();
    while decisions.len() < due || step == 5 && decisions.len() == due {
        let message = link.until(|line| match line.parse().ok()? {
            Reply::Live(Live::Soosorv(message)) => Some(Ok(message)),
            Reply::Unknown(_) => {
                Some(Err(lacks("YXSOOSORVSTEP", &format!("it said {}", quote(line)))))
            }
            Reply::Error(_) => Some(Err(refusal(line))),
            _ => None,
        })?;
        match (step, message) {
            (1, Soosorv::Stone { at, .. }) | (5, Soosorv::Offer(at)) | (6, Soosorv::Keep(at)) => {
                decisions.push(stone(at)?);
            }
            (2 | 4, Soosorv::Choice { swap, .. }) => {
                decisions.push(if swap { Move::SWAP } else { Move::STAY });
            }
            (3, Soosorv::Fourth { at, fifths }) => {
                decisions.extend([stone(at)?, format!("fifths{fifths}").parse()?]);
            }
            (_, Soosorv::OffersBegin) => {}
            (5, Soosorv::OffersEnd) => break,
            (_, other) => {
                return Err(
                    Offence::IllegalMove.because(format!("{other} does not answer step {step}"))
                );
            }
        }
    }
    if decisions.len() != due {
        let detail = format!("it offered {} fifths where {due} were named", decisions.len());
        return Err(Offence::IllegalMove.because(detail));
    }
    Ok(decisions)
}

impl Player<Position> for Gomocup<'_> {
    fn greet(&mut self, _: &mut Link) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    fn new_game(&mut self, link: &mut Link, history: &History<Position>) -> Result<(), Fault> {
        let (rules, limits) = (history.position.rules(), self.entrant.limits);
        self.moves_known = None;
        self.decided.clear();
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
        let options = self.entrant.options.iter().cloned();
        let options = options.map(|(key, value)| Info::Other { key, value });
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
        let position = &turn.history.position;
        if self.decided.is_empty() {
            self.decided = match (position.phase(), position.rules().opening) {
                (None, _) => return self.ask_for_move(link, turn),
                (_, OpeningRule::Pro | OpeningRule::LongPro | OpeningRule::OuterOpen) => {
                    return self.ask_within_zone(link, turn);
                }
                (_, rule) => {
                    self.send_clock(link, turn);
                    match rule {
                        OpeningRule::Swap2 => swap2(link, position)?.into(),
                        OpeningRule::Soosorv8 => soosorv(link, position)?.into(),
                        _ => return Err(cannot_ask(position)),
                    }
                }
            };
        }
        self.decided.pop_front().map(Choice::bare).ok_or_else(no_move)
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
