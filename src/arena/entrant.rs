//! One engine of an event: how it is started, and what it is allowed.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::clock::TimeControl;
use super::terms::Terms;
use crate::Game;
use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_gomoku as gomoku;

/// How long an engine may take to start, or over a move that has no time limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// How far an engine may overstep its time. It covers the pipes and a busy scheduler.
const DEFAULT_MARGIN: Duration = Duration::from_millis(250);
/// Arguments that end in one of these are part of the engine, as the program itself is.
const CODE_EXTENSIONS: [&str; 7] = ["py", "sh", "js", "jar", "rb", "pl", "exe"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// This executable, run as a child process like any other engine.
    #[serde(rename = "self")]
    Own,
    Uci,
    Ugi,
    Hub,
    Gomocup,
    Ubgi,
    Gnubg,
    CheckerBoard,
}

impl Protocol {
    const OUTSIDE: [(&str, Self); 7] = [
        ("uci", Self::Uci),
        ("ugi", Self::Ugi),
        ("hub", Self::Hub),
        ("gomocup", Self::Gomocup),
        ("ubgi", Self::Ubgi),
        ("gnubg", Self::Gnubg),
        ("checkerboard", Self::CheckerBoard),
    ];

    /// The one game that the protocol can carry, if it is not made for any.
    pub fn game(self) -> Option<&'static str> {
        match self {
            Self::Own | Self::Uci | Self::Ugi => None,
            Self::Hub | Self::CheckerBoard => Some(checkers::Position::NAME),
            Self::Gomocup => Some(gomoku::Position::NAME),
            Self::Ubgi | Self::Gnubg => Some(backgammon::Position::NAME),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub protocol: Protocol,
    /// A program and its arguments, a CheckerBoard library, or the address of a gnubg server.
    pub command: Vec<String>,
    /// The working directory.
    pub dir: Option<PathBuf>,
    pub options: Vec<(String, String)>,
    pub limits: TimeControl,
    /// The limits in the user's own spelling, unless odds have changed them.
    #[serde(default)]
    pub typed_limits: Option<String>,
    /// `None` for the protocol's default.
    pub margin: Option<Duration>,
    pub timeout: Duration,
    /// In bytes. It is passed on, not enforced.
    pub memory: Option<u64>,
    /// Whether each game gets a new process.
    pub restart: bool,
    /// For Hub: squares run from 1 to 32 and `b` is Black, unlike in pydraughts' frame.
    pub plain_frame: bool,
}

impl Entrant {
    /// Reads `self` or `PROTOCOL:COMMAND`, and names the engine after its file.
    pub fn new(spec: &str) -> Result<Self> {
        let (protocol, command) = match spec.trim() {
            own if own.eq_ignore_ascii_case("self") => (Protocol::Own, Vec::new()),
            spec => parse_spec(spec).with_context(|| format!("bad engine {spec:?}"))?,
        };
        let file = command.iter().rfind(|word| is_code(word)).or(command.first());
        let name = match (protocol, file.and_then(|file| Path::new(file).file_stem())) {
            (Protocol::Gnubg, _) => "gnubg".into(),
            (_, Some(stem)) => stem.to_string_lossy().into_owned(),
            (_, None) => "Trilude".into(),
        };
        Ok(Self {
            name,
            protocol,
            command,
            dir: None,
            options: Vec::new(),
            limits: TimeControl::default(),
            typed_limits: None,
            margin: None,
            timeout: DEFAULT_TIMEOUT,
            memory: None,
            restart: false,
            plain_frame: false,
        })
    }

    pub fn validate(&self, terms: &Terms) -> Result<()> {
        let Self { name, protocol, .. } = self;
        if let Some(game) = protocol.game().filter(|&game| game != terms.game()) {
            bail!("the protocol of {name:?} carries {game}, not {}", terms.game());
        }
        ensure!(
            *protocol != Protocol::CheckerBoard || self.limits.is_timed(),
            "{name:?} needs a time limit: the CheckerBoard API has none for nodes or depth"
        );
        ensure!(
            *protocol != Protocol::Gnubg
                || self.address().is_some()
                || terms.variant() != Some(backgammon::Variant::Hypergammon),
            "{name:?} cannot play hypergammon: start gnubg with its database, and give its address"
        );
        ensure!(!name.trim().is_empty(), "an engine's name cannot be empty");
        // A line break would end a protocol's command and begin another.
        let mut texts = self.options.iter().flat_map(|(key, value)| [key, value]).chain([name]);
        if let Some(text) = texts.find(|text| text.contains(char::is_control)) {
            bail!("{text:?} holds a control character, which names and options cannot");
        }
        Ok(())
    }

    pub fn describe_limits(&self) -> String {
        self.typed_limits.clone().unwrap_or_else(|| self.limits.describe(None, None))
    }

    pub fn margin(&self) -> Duration {
        self.margin.unwrap_or(match (self.protocol, self.limits.move_time) {
            // These engines take a move time as an average, and load their data on the first move.
            (Protocol::CheckerBoard, time) => Duration::from_secs(2) + 4 * time.unwrap_or_default(),
            _ => DEFAULT_MARGIN,
        })
    }

    /// The hash table that fits the memory limit, for protocols that know no other measure.
    pub fn hash_mib(&self) -> Option<u64> {
        self.memory.map(|bytes| ((bytes / 2) >> 20).max(1))
    }

    /// Where a gnubg server already listens, if the engine is not ours to start.
    pub fn address(&self) -> Option<SocketAddr> {
        let word = self.command.first().filter(|_| self.protocol == Protocol::Gnubg)?;
        word.replace("localhost:", "127.0.0.1:").parse().ok()
    }

    /// The engine's file: a bare name is sought on the search path, then in the current directory.
    pub fn program(&self) -> Result<PathBuf> {
        let word = self.command.first().context("there is no command")?;
        let here = Path::new(".").join(word);
        // A library need not be executable.
        let found = which::which(word).or_else(|_| which::which(&here)).ok();
        let found = found.or_else(|| here.is_file().then_some(here));
        let found = found.with_context(|| format!("cannot find {word:?}, to run {}", self.name))?;
        Ok(std::path::absolute(found)?)
    }

    /// A checksum of the engine's code, which tells a rebuilt engine from the one that began.
    pub fn checksum(&self, own_executable: &Path) -> Result<u32> {
        let program = match self.protocol {
            Protocol::Own => own_executable.to_owned(),
            _ if self.address().is_some() => return Ok(0),
            _ => self.program()?,
        };
        let dir = self.dir.clone().unwrap_or_default();
        let scripts = self.command.iter().skip(1).filter(|word| is_code(word));
        let scripts = scripts.map(|word| dir.join(word)).filter(|file| file.is_file());
        let mut hasher = crc32fast::Hasher::new();
        for file in std::iter::once(program).chain(scripts) {
            hash(&file, &mut hasher).with_context(|| format!("cannot read {}", file.display()))?;
        }
        Ok(hasher.finalize())
    }
}

fn parse_spec(spec: &str) -> Result<(Protocol, Vec<String>)> {
    let (word, command) = spec.split_once(':').unwrap_or_default();
    let known = Protocol::OUTSIDE.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let Some((_, protocol)) = known else {
        let names = Protocol::OUTSIDE.map(|(name, _)| name).join(", ");
        bail!("expected self, or PROTOCOL:COMMAND with one of {names}");
    };
    let words = match command.trim() {
        file if Path::new(file).is_file() => vec![file.to_owned()],
        line if cfg!(windows) => shell_words::split(&line.replace('\\', "/"))?,
        line => shell_words::split(line)?,
    };
    ensure!(!words.is_empty(), "a command must follow the colon");
    Ok((protocol, words))
}

fn is_code(word: &str) -> bool {
    Path::new(word).extension().is_some_and(|end| CODE_EXTENSIONS.iter().any(|known| end == *known))
}

fn hash(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    let mut reader = BufReader::new(File::open(path)?);
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_gives_the_protocol_the_words_and_a_name() {
        let entrant = Entrant::new("Gomocup:python3 'my engines/brain.py' -v").unwrap();
        assert_eq!(entrant.protocol, Protocol::Gomocup);
        assert_eq!(entrant.command, ["python3", "my engines/brain.py", "-v"]);
        assert_eq!(entrant.name, "brain");
        assert!(Entrant::new("gnubg:localhost:4321").unwrap().address().is_some());
        for bad in ["./engine", "xboard:./engine", "uci:", "uci:'open"] {
            assert!(Entrant::new(bad).is_err(), "{bad}");
        }
    }
}
