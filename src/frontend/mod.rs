//! One module a protocol: wire messages in, calls on an engine out.

mod backgammon;
mod driver;
mod gnubg;
mod gomocup;
mod hub;
mod rollout;
mod session;
mod ubgi;
mod uci;

use std::path::Path;

use trilude_protocols::uci::Dialect;

use crate::games::GameName;
use driver::Driver;
pub use gnubg::listen;
pub use session::use_tables;

const NAME: &str = "Trilude";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const AUTHOR: &str = "The Trilude maintainers";

/// The protocols that the engine answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Uci,
    Ugi,
    Hub,
    Gomocup,
    Ubgi,
    /// GNU Backgammon's external player, over TCP
    Gnubg,
}

impl Protocol {
    /// The game, if the protocol has only one.
    pub fn game(self) -> Option<GameName> {
        match self {
            Self::Uci | Self::Ugi => None,
            Self::Hub => Some(GameName::Checkers),
            Self::Gomocup => Some(GameName::Gomoku),
            Self::Ubgi | Self::Gnubg => Some(GameName::Backgammon),
        }
    }

    /// The protocol that a first line belongs to, if it is one that can open a conversation.
    fn opened_by(line: &str) -> Option<Self> {
        let verb = line.split_whitespace().next()?.to_ascii_lowercase();
        Some(match verb.as_str() {
            "ugi" | "uginewgame" | "query" => Self::Ugi,
            "uci" | "ucinewgame" | "isready" | "setoption" | "position" | "go" | "quit" => {
                Self::Uci
            }
            "hub" | "init" | "set-param" | "new-game" | "pos" | "level" | "ping" => Self::Hub,
            "start" | "rectstart" | "restart" | "about" | "info" | "end" => Self::Gomocup,
            "begin" | "turn" | "board" | "swap2board" => Self::Gomocup,
            "ubgi" => Self::Ubgi,
            _ if verb.starts_with("yx") => Self::Gomocup,
            _ if ubgi::is_bare_position(line) => Self::Ubgi,
            _ => return None,
        })
    }
}

/// Answers on stdin and stdout until input ends. With no protocol given, the first line picks it.
pub fn serve(protocol: Option<Protocol>, game: GameName, tables: &Path) {
    let driver = &mut Driver::new(std::io::stdin(), std::io::stdout());
    match protocol.or_else(|| detect(driver)) {
        Some(Protocol::Uci) => uci::serve(driver, game, Dialect::Uci, tables),
        Some(Protocol::Ugi) => uci::serve(driver, game, Dialect::Ugi, tables),
        Some(Protocol::Hub) => hub::serve(driver, tables),
        Some(Protocol::Gomocup) => gomocup::serve(driver),
        Some(Protocol::Ubgi) => ubgi::serve(driver, tables),
        Some(Protocol::Gnubg) | None => {}
    }
}

/// As [`serve`], with no code of any other protocol.
pub fn serve_gomocup() {
    gomocup::serve(&mut Driver::new(std::io::stdin(), std::io::stdout()));
}

/// Reads up to the first line that belongs to a protocol, and leaves that line to be read again.
fn detect(driver: &mut Driver) -> Option<Protocol> {
    loop {
        let line = driver.next_line()?;
        let cause = match line.as_deref().map(Protocol::opened_by) {
            Ok(Some(protocol)) => {
                driver.unread(line);
                return Some(protocol);
            }
            Ok(None) => "unknown command; begin with uci, ugi, hub, ubgi or START".to_owned(),
            Err(too_long) => too_long.to_string(),
        };
        driver.send(format_args!("info string error: {cause}"));
    }
}
