//! Hub, for checkers.

use trilude_protocols::hub::{Command, Level, Mode, Reply};

use super::{Choice, Player, Thoughts, Turn, bad_setting, no_move, options_to_send, refusal};
use crate::arena::entrant::Entrant;
use crate::arena::fault::Fault;
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::wire::hub::{Frame, read_move, write_move};
use trilude_checkers::Position;

pub struct Hub<'a>(pub &'a Entrant);

impl Player<Position> for Hub<'_> {
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault> {
        let (mut identity, mut declared) = (None, Vec::new());
        link.send(Command::Hub);
        link.until(|line| {
            match line.parse().ok()? {
                Reply::Id { name, .. } => identity = Some(name),
                Reply::Param(param) => declared.push(param.name),
                Reply::Wait => return Some(Ok(())),
                _ => {}
            }
            None
        })?;
        let mut ours = vec![("variant", "english".to_owned())];
        ours.extend(self.0.hash_mib().map(|mib| ("hash", mib.to_string())));
        for (name, value) in options_to_send(&declared, ours, &self.0.options)? {
            link.send(Command::SetParam { name, value });
        }
        link.send(Command::Init);
        link.until(|line| match line.parse().ok()? {
            Reply::Ready => Some(Ok(())),
            Reply::Error(text) => Some(Err(bad_setting(&text))),
            _ => None,
        })?;
        Ok(identity)
    }

    fn new_game(&mut self, link: &mut Link, _: &History<Position>) -> Result<(), Fault> {
        link.send(Command::NewGame);
        // The answer shows that the hash table is cleared, which is not done on the clock.
        link.send(Command::Ping);
        link.until(|line| matches!(line.parse(), Ok(Reply::Pong)).then_some(Ok(())))
    }

    fn choose(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        let (position, limits) = (&turn.history.position, turn.limits);
        let frame = if self.0.plain_frame { Frame::Plain } else { Frame::Turned };
        let (board, king_moves) = position.since_conversion();
        let moves = king_moves.map(write_move).collect();
        link.send(Command::Pos { pos: Some(frame.write(&board)), moves });
        link.send(Command::Level(Level {
            depth: limits.depth,
            nodes: limits.nodes,
            move_time: limits.move_time,
            remaining: limits.clock,
            increment: limits.clock.and(Some(limits.increment)),
            ..Level::default()
        }));
        link.send(Command::Go(Mode::Think));
        let mut thoughts = Thoughts::default();
        let text = link.until(|line| match line.parse().ok()? {
            Reply::Done { mv, .. } => Some(mv.ok_or_else(no_move)),
            Reply::Error(text) => Some(Err(refusal(&text))),
            Reply::Info(info) => {
                thoughts.update(info.score.map(|men| (men * 100.0).round() as i32), info.nodes);
                None
            }
            _ => None,
        })?;
        Ok(Choice { mv: read_move(position, &text)?, thoughts })
    }

    fn quit(&mut self, link: &mut Link) {
        link.send(Command::Quit);
    }
}
