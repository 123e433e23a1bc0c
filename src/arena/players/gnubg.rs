//! GNU Backgammon's `external` server, which answers each FIBS board line with one line.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::{Choice, Player, Turn, refusal};
use crate::Game;
use crate::arena::entrant::Entrant;
use crate::arena::fault::Fault;
use crate::arena::history::History;
use crate::arena::link::Link;
use crate::arena::terms::Terms;
use crate::wire::fibs::write_for_gnubg;
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Move, Position, Rules};

/// No window, no sound, and none of the user's saved settings.
pub const ARGUMENTS: [&str; 3] = ["--tty", "--quiet", "--no-rc"];
/// gnubg's own "world class".
const DEFAULT_PLIES: &str = "2";
const CONNECT_PAUSE: Duration = Duration::from_millis(20);

pub struct Gnubg<'a> {
    pub entrant: &'a Entrant,
    pub terms: &'a Terms,
}

impl Gnubg<'_> {
    /// The words that follow each `set` command.
    fn settings(&self) -> Vec<String> {
        let Terms::Backgammon(Rules { cubeless, jacoby, beavers, raccoons, .. }) = *self.terms
        else {
            return Vec::new();
        };
        let switch = |on| if on { "on" } else { "off" };
        let plies = |plies: &str| {
            ["chequerplay", "cubedecision"]
                .map(|kind| format!("evaluation {kind} evaluation plies {plies}"))
        };
        let mut settings = vec![
            "threads 1".to_owned(),
            format!("jacoby {}", switch(jacoby)),
            format!("beavers {}", u8::from(beavers || raccoons)),
            format!("evaluation chequerplay evaluation cubeful {}", switch(!cubeless)),
        ];
        settings.extend(plies(DEFAULT_PLIES));
        for (key, value) in &self.entrant.options {
            if key.eq_ignore_ascii_case("plies") {
                settings.extend(plies(value));
            } else {
                settings.push(format!("{key} {value}"));
            }
        }
        settings
    }

    /// Has the gnubg that was started for us listen on a free port, and connects to it.
    fn open_server(&self, link: &mut Link) -> Result<TcpStream, Fault> {
        let address = free_port().context("no port is free for gnubg").map_err(Fault::Setup)?;
        self.settings().iter().for_each(|setting| link.send(format!("set {setting}")));
        link.send(format!("external {address}"));
        loop {
            link.pause(CONNECT_PAUSE)?;
            if let Ok(socket) = TcpStream::connect(address) {
                return Ok(socket);
            }
        }
    }
}

fn free_port() -> io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()
}

impl Player<Position> for Gnubg<'_> {
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault> {
        let socket = match self.entrant.address() {
            None => Ok(self.open_server(link)?),
            Some(_) if !self.entrant.options.is_empty() => {
                return Err(Fault::Setup(anyhow!("a server that already runs takes no options")));
            }
            Some(address) => TcpStream::connect_timeout(&address, self.entrant.timeout),
        };
        let connected = socket.and_then(|socket| link.connect(socket));
        connected.context("cannot connect to the server").map_err(Fault::Setup)?;
        Ok(None)
    }

    fn new_game(&mut self, _: &mut Link, _: &History<Position>) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(
        &mut self,
        link: &mut Link,
        turn: &Turn<Position>,
    ) -> Result<Choice<Position>, Fault> {
        let position = &turn.history.position;
        if position.phase() == Phase::Beavered {
            // The server knows only of plain doubles.
            return Ok(Choice::bare(Move(Action::Roll)));
        }
        let mut board = write_for_gnubg(position);
        if position.stakes().is_cubeless() {
            // To the server, a cube that nobody may turn is one that has just been turned.
            board.may_double = [true; 2];
        }
        link.send(board);
        let text = link.until(|line| match line {
            _ if line.starts_with("Error") => Some(Err(refusal(line))),
            // The board line does not say whether beavers are allowed.
            "beaver" if !position.stakes().may_beaver() => Some(Ok("take".to_owned())),
            _ => Some(Ok(line.to_owned())),
        })?;
        Ok(Choice::bare(position.parse_move(&text)?))
    }

    fn keeps_time(&self) -> bool {
        false
    }
}
