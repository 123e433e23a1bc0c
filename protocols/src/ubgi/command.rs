//! What the GUI sends.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::words::{Words, write_pair};
use crate::{ParseError, fibs};

/// Players are numbered 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Hello,
    IsReady,
    NewGame,
    /// Draft 0.1.
    SetOption {
        name: String,
        value: String,
    },
    /// Draft 0.2.
    Keys,
    /// Draft 0.2.
    Get(String),
    /// Draft 0.2.
    Set {
        key: String,
        value: String,
    },
    /// `length` is 0 for money.
    NewSession {
        length: u32,
        jacoby: bool,
        crawford: bool,
    },
    SetScore([u32; 2]),
    SetCube {
        value: u32,
        owner: Option<usize>,
    },
    SetTurn(usize),
    /// A Position ID, with or without a Match ID.
    GnubgId(String),
    Xgid(String),
    Dice([u8; 2]),
    Go(Go),
    /// Draft 0.01: a bare XGID, which asks for the best action.
    AskXgid(String),
    /// Draft 0.01: a bare board line, which asks for the best action.
    AskBoard(Box<fibs::Board>),
    Stop,
    Quit,
}

/// What a `go` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Chequer,
    Cube,
    Turn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// `None` is the bare `go` of draft 0.2, which asks for a chequer play.
    pub role: Option<Role>,
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// The games of a rollout, for each candidate.
    pub trials: Option<u64>,
}

const ROLES: [(&str, Role); 3] =
    [("chequer", Role::Chequer), ("cube", Role::Cube), ("turn", Role::Turn)];
const OWNERS: [(&str, Option<usize>); 3] = [("p0", Some(0)), ("p1", Some(1)), ("center", None)];
const SWITCH: [(&str, bool); 2] = [("off", false), ("on", true)];
const DIE: [(&str, u8); 6] = [("1", 1), ("2", 2), ("3", 3), ("4", 4), ("5", 5), ("6", 6)];

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words::new(line);
        Ok(match words.keyword().as_str() {
            "ubgi" => Self::Hello,
            "isready" => Self::IsReady,
            "newgame" => Self::NewGame,
            "setoption" => {
                words.choice("name", &[("name", ())])?;
                Self::SetOption { name: words.until("value").into(), value: words.rest().into() }
            }
            "keys" => Self::Keys,
            "get" => Self::Get(words.word("a key")?.into()),
            "set" => Self::Set { key: words.word("a key")?.into(), value: words.rest().into() },
            "newsession" => parse_session(words)?,
            "setscore" => Self::SetScore([words.value("a score")?, words.value("a score")?]),
            "setcube" => {
                words.choice("value", &[("value", ())])?;
                let value = words.value("the cube's value")?;
                words.choice("owner", &[("owner", ())])?;
                Self::SetCube { value, owner: words.choice("center, p0 or p1", &OWNERS)? }
            }
            "setturn" => Self::SetTurn(words.choice("p0 or p1", &[("p0", 0), ("p1", 1)])?),
            "position" => {
                let is_xgid =
                    words.choice("gnubgid or xgid", &[("gnubgid", false), ("xgid", true)])?;
                let id = words.word("an ID")?.to_owned();
                if is_xgid { Self::Xgid(id) } else { Self::GnubgId(id) }
            }
            "dice" => {
                let mut die = || words.choice("a die from 1 to 6", &DIE);
                Self::Dice([die()?, die()?])
            }
            "go" => Self::Go(Go::parse(words)?),
            "stop" => Self::Stop,
            "quit" => Self::Quit,
            verb if verb.starts_with("xgid=") => Self::AskXgid(line.trim().to_owned()),
            verb if verb.starts_with("board:") => Self::AskBoard(Box::new(line.parse()?)),
            verb => return Err(ParseError::unknown(verb)),
        })
    }
}

fn parse_session(mut words: Words) -> Result<Command, ParseError> {
    words.choice("type", &[("type", ())])?;
    let is_match = words.choice("money or match", &[("money", false), ("match", true)])?;
    let (mut length, mut jacoby, mut crawford) = (0, false, true);
    while words.peek().is_some() {
        match words.keyword().as_str() {
            "length" => length = words.value("a match length")?,
            "jacoby" => jacoby = words.choice("on or off", &SWITCH)?,
            "crawford" => crawford = words.choice("on or off", &SWITCH)?,
            other => return Err(ParseError::unexpected("length, jacoby or crawford", other)),
        }
    }
    if is_match && length == 0 {
        return Err(ParseError::Missing("a match length"));
    }
    Ok(Command::NewSession { length: if is_match { length } else { 0 }, jacoby, crawford })
}

impl Go {
    fn parse(mut words: Words) -> Result<Self, ParseError> {
        let mut go = Self::default();
        while words.peek().is_some() {
            let mut start = words;
            match words.keyword().as_str() {
                "role" => go.role = Some(words.choice("chequer, cube or turn", &ROLES)?),
                "movetime" => go.move_time = Some(words.millis()?),
                "depth" => go.depth = Some(words.value("a depth")?),
                "nodes" => go.nodes = Some(words.value("a number of nodes")?),
                "trials" => go.trials = Some(words.value("a number of trials")?),
                _ => go.role = Some(start.choice("a role or a limit", &ROLES)?),
            }
        }
        Ok(go)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switch = |on: &bool| SWITCH[usize::from(*on)].0;
        match self {
            Self::Hello => f.write_str("ubgi"),
            Self::IsReady => f.write_str("isready"),
            Self::NewGame => f.write_str("newgame"),
            Self::SetOption { name, value } => write!(f, "setoption name {name} value {value}"),
            Self::Keys => f.write_str("keys"),
            Self::Get(key) => write!(f, "get {key}"),
            Self::Set { key, value } => write!(f, "set {key} {value}"),
            Self::NewSession { length: 0, jacoby, .. } => {
                write!(f, "newsession type money jacoby {}", switch(jacoby))
            }
            Self::NewSession { length, crawford, .. } => {
                write!(f, "newsession type match length {length} crawford {}", switch(crawford))
            }
            Self::SetScore([first, second]) => write!(f, "setscore {first} {second}"),
            Self::SetCube { value, owner: None } => write!(f, "setcube value {value} owner center"),
            Self::SetCube { value, owner: Some(player) } => {
                write!(f, "setcube value {value} owner p{player}")
            }
            Self::SetTurn(player) => write!(f, "setturn p{player}"),
            Self::GnubgId(id) => write!(f, "position gnubgid {id}"),
            Self::Xgid(id) => write!(f, "position xgid {id}"),
            Self::Dice([first, second]) => write!(f, "dice {first} {second}"),
            Self::Go(go) => {
                f.write_str("go")?;
                write_pair(f, "role", go.role.map(|role| ROLES[role as usize].0))?;
                write_pair(f, "movetime", go.move_time.map(|time| time.as_millis()))?;
                write_pair(f, "depth", go.depth)?;
                write_pair(f, "nodes", go.nodes)?;
                write_pair(f, "trials", go.trials)
            }
            Self::AskXgid(id) => f.write_str(id),
            Self::AskBoard(board) => board.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::Quit => f.write_str("quit"),
        }
    }
}

#[test]
fn commands_read_back() {
    crate::words::assert_round_trips::<Command>(&[
        "setoption name Variant value backgammon",
        "set engine.ply 2",
        "newsession type match length 7 crawford on",
        "newsession type money jacoby on",
        "setcube value 2 owner p1",
        "position gnubgid 4HPwATDgc/ABMA",
        "dice 3 1",
        "go",
        "go role cube movetime 50 depth 2 nodes 9 trials 36",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10",
    ]);
    assert_eq!("go chequer".parse::<Command>(), "go role chequer".parse());
    assert!("dice 0 7".parse::<Command>().is_err());
}
