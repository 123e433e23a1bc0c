//! A running engine.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::clock::Clock;
use super::entrant::{Entrant, Protocol};
use super::fault::{Fault, Offence};
use super::history::History;
use super::link::{Link, Venue};
use super::players::{Player, gnubg};
use super::terms::Terms;
use crate::Game;

/// Some Gomocup engines, Rapfi among them, drop a command that comes straight after their move. So
/// they rest, off the clock, for a quarter of their longest think and at most this long. The
/// opponent's move usually covers it.
const LONGEST_REST: Duration = Duration::from_millis(20);

/// Dropping a seat kills its engine at once; [`Seat::leave`] asks first.
pub struct Seat<'a, G: Game> {
    entrant: &'a Entrant,
    link: Link,
    player: Box<dyn Player<G> + 'a>,
    /// What the engine calls itself, if its handshake says.
    pub identity: Option<String>,
    rest: Duration,
}

impl<'a, G: Game> Seat<'a, G> {
    /// Starts the engine and sets it up.
    pub fn take(
        entrant: &'a Entrant,
        mut player: Box<dyn Player<G> + 'a>,
        terms: &Terms,
        venue: &Venue,
    ) -> Result<Self, Fault> {
        let mut link = Link::new(venue, &entrant.name, entrant.timeout);
        if let Some(command) = command(entrant, terms, venue).map_err(Fault::Setup)? {
            link.start(command, venue).map_err(Fault::Setup)?;
        }
        let identity = player.greet(&mut link)?;
        Ok(Self { entrant, link, player, identity, rest: Duration::ZERO })
    }

    /// Announces a game, and returns a full clock for it.
    pub fn new_game(&mut self, history: &History<G>) -> Result<Clock, Fault> {
        self.link.keep_quiet(self.rest);
        self.link.allow(self.entrant.timeout, Offence::Hang);
        self.player.new_game(&mut self.link, history)?;
        Ok(Clock::new(self.entrant.limits, self.entrant.margin()))
    }

    /// Puts a question to the engine while its clock runs.
    pub fn ask<T>(
        &mut self,
        clock: &mut Clock,
        question: impl FnOnce(&mut dyn Player<G>, &mut Link) -> Result<T, Fault>,
    ) -> Result<(T, Duration), Fault> {
        self.link.keep_quiet(self.rest);
        match clock.allowed().filter(|_| self.player.keeps_time()) {
            Some(allowed) => self.link.allow(allowed, Offence::Overrun),
            None => self.link.allow(self.entrant.timeout, Offence::Hang),
        }
        let answer = question(self.player.as_mut(), &mut self.link)?;
        let time = self.link.time_used();
        clock.charge(time);
        if self.entrant.protocol == Protocol::Gomocup {
            self.rest = (time / 4).clamp(self.rest, LONGEST_REST);
        }
        Ok((answer, time))
    }

    /// Tells the engine to quit, and says whether it did before it had to be killed.
    pub fn leave(mut self) -> bool {
        self.player.quit(&mut self.link);
        self.link.close()
    }
}

/// The process to start for an engine; `None` if it is a server that already runs.
fn command(entrant: &Entrant, terms: &Terms, venue: &Venue) -> Result<Option<Command>> {
    let mut command = Command::new(&venue.executable);
    match entrant.protocol {
        _ if entrant.address().is_some() => return Ok(None),
        Protocol::Own => {
            command.args(["engine", "--protocol", "uci", "--game", terms.game(), "--tables"]);
            command.arg(std::path::absolute(&venue.tables)?);
        }
        Protocol::CheckerBoard => {
            command.arg("match-host").arg(entrant.program()?);
        }
        protocol => {
            command = Command::new(entrant.program()?);
            command.args(&entrant.command[1..]);
            if protocol == Protocol::Gnubg {
                command.args(gnubg::ARGUMENTS);
            }
        }
    }
    if let Some(dir) = &entrant.dir {
        anyhow::ensure!(dir.is_dir(), "there is no folder {}", dir.display());
        command.current_dir(dir);
    }
    Ok(Some(command))
}
