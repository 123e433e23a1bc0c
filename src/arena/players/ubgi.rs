//! UBGI, drafts 0.1 and 0.2, for backgammon.
//!
//! The drafts can ask whether to double but not whether to take. That question is put as
//! `go role cube` on an XGID with a double pending; engines that cannot answer it play cubeless.

use trilude_protocols::ubgi::{Command, Go, Reply, Role};

use super::{Choice, Player, Turn, bad_setting, options_to_send, refusal};
use crate::Game;
use crate::arena::entrant::Entrant;
use crate::arena::fault::Fault;
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::arena::terms::Terms;
use trilude_backgammon::notation::gnu_id;
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Move, Position};

/// The protocol has no clocks, so a decision gets this part of one, and the increment.
const DECISIONS_LEFT: u32 = 20;

pub struct Ubgi<'a> {
    entrant: &'a Entrant,
    terms: &'a Terms,
    /// The engine speaks only draft 0.2, which has `set` for `setoption`, and a bare `go`.
    is_second_draft: bool,
}

impl<'a> Ubgi<'a> {
    pub fn new(entrant: &'a Entrant, terms: &'a Terms) -> Self {
        Self { entrant, terms, is_second_draft: false }
    }
}

fn synchronise(link: &mut Link, on_error: fn(&str) -> Fault) -> Result<(), Fault> {
    link.send(Command::IsReady);
    link.until(|line| match line.parse().ok()? {
        Reply::ReadyOk => Some(Ok(())),
        Reply::Error { .. } => Some(Err(on_error(line))),
        _ => None,
    })
}

/// Gives the position in the plainest form that says all that matters.
fn send_position(link: &mut Link, position: &Position) {
    let stakes = position.stakes();
    if stakes.is_cubeless() && stakes.is_money() {
        link.send(Command::GnubgId(gnu_id::write_board(position.board())));
    } else {
        link.send(Command::Xgid(position.to_string()));
    }
    if let Some(dice) = position.dice() {
        link.send(Command::Dice([dice.high(), dice.low()]));
    }
}

impl Player<Position> for Ubgi<'_> {
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault> {
        let (mut identity, mut declared, mut keys) = (None, Vec::new(), Vec::new());
        link.send(Command::Hello);
        link.until(|line| {
            match line.parse().ok()? {
                Reply::Id { key, value } if key == "name" => identity = Some(value),
                Reply::Proto(_) => self.is_second_draft = true,
                Reply::Option(option) => declared.push(option.name),
                Reply::Key { key, .. } => keys.push(key),
                Reply::HelloOk => return Some(Ok(())),
                _ => {}
            }
            None
        })?;
        self.is_second_draft &= declared.is_empty();
        let declared = if self.is_second_draft { keys } else { declared };
        let ours = self.entrant.hash_mib().map(|mib| ("Hash", mib.to_string()));
        // Like the user's options, a variant must be among those that the engine has declared.
        let key = if self.is_second_draft { "game.variant" } else { "Variant" };
        let variant = self.terms.variant().map(|variant| (key.to_owned(), variant.to_string()));
        let wanted = [variant.as_slice(), &self.entrant.options].concat();
        for (name, value) in options_to_send(&declared, Vec::from_iter(ours), &wanted)? {
            link.send(if self.is_second_draft {
                Command::Set { key: name, value }
            } else {
                Command::SetOption { name, value }
            });
        }
        synchronise(link, bad_setting)?;
        Ok(identity)
    }

    fn new_game(&mut self, link: &mut Link, _: &History<Position>) -> Result<(), Fault> {
        link.send(Command::NewGame);
        synchronise(link, refusal)
    }

    fn choose(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        let (position, limits) = (&turn.history.position, turn.limits);
        if position.phase() == Phase::Beavered {
            // The protocol cannot ask for a raccoon.
            return Ok(Choice::bare(Move(Action::Roll)));
        }
        let share =
            limits.clock.map(|left| (left / DECISIONS_LEFT + limits.increment).min(left / 2));
        send_position(link, position);
        let go = Go {
            role: Some(if position.dice().is_some() { Role::Chequer } else { Role::Cube }),
            move_time: limits.move_time.into_iter().chain(share).min(),
            depth: limits.depth,
            nodes: limits.nodes,
            trials: None,
        };
        let is_bare = self.is_second_draft && position.dice().is_some();
        link.send(Command::Go(if is_bare { Go::default() } else { go }));
        let text = link.until(|line| match line.parse().ok()? {
            Reply::BestCube(action) if action == "nodouble" => Some(Ok("roll".into())),
            Reply::BestMove(text) | Reply::BestCube(text) => Some(Ok(text)),
            Reply::Error { .. } | Reply::Sorry => Some(Err(refusal(line))),
            _ => None,
        })?;
        Ok(Choice::bare(position.parse_move(&text)?))
    }

    fn keeps_time(&self) -> bool {
        !self.is_second_draft
    }

    fn quit(&mut self, link: &mut Link) {
        link.send(Command::Quit);
    }
}
