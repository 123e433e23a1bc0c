//! What a manager sends.

use std::fmt::{self, Display};

use super::database::{FileVerb, Query};
use super::{Info, Point};

/// Whose stone a line of `BOARD` places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The engine's, which is to move.
    Own = 1,
    Opponent = 2,
    /// Part of an earlier five in a continuous game.
    Dead = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stone {
    pub at: Point,
    pub owner: Owner,
}

impl Display for Stone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.at, self.owner as u8)
    }
}

/// A manager's command. Those that list points print as several lines, the last one `DONE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// `START`, or `RECTSTART` if the sides differ.
    Start {
        width: u8,
        height: u8,
    },
    /// Yixin-Board's `START 20 15`. Its points give the row first, so x runs over the rows.
    YixinStart {
        columns: u8,
        rows: u8,
    },
    Restart,
    Begin,
    Turn(Point),
    /// Sets the position and asks for a move.
    Board(Vec<Stone>),
    /// The zero, three or five opening stones of swap2, in playing order.
    Swap2Board(Vec<Point>),
    Takeback(Point),
    /// Puts down the engine's own stone.
    Play(Point),
    Info(Info),
    About,
    End,
    /// `YXSTOP`, or `STOP`: move now.
    Stop,
    /// `YXBOARD`: sets the position and asks for nothing.
    SetBoard(Vec<Stone>),
    ShowForbid,
    ShowInfo,
    HashClear,
    /// `YXNBEST`: searches this many best moves.
    NBest(u32),
    /// `YXSEARCHDEFEND`: searches every move.
    SearchDefend,
    /// `YXBLOCK`: points that the engine must not choose.
    Block(Vec<Point>),
    BlockUndo(Vec<Point>),
    BlockReset,
    /// `YXBALANCEONE`: the move that brings the score nearest to this one.
    BalanceOne(i32),
    /// `YXBALANCETWO`: the pair of moves that does.
    BalanceTwo(i32),
    /// `YXSWAP2STEP1` to `3`: the swap2 decision with zero, three or five stones on the board.
    Swap2Step(u8),
    /// `YXSOOSORVSTEP1` to `6`. All but the first list the stones, and the last the offers too.
    SoosorvStep {
        step: u8,
        /// How many are to be offered; only in steps 4 and 5.
        fifths: Option<u8>,
        points: Vec<Point>,
    },
    /// A question or an edit about the position after these moves.
    Database(Query, Vec<Point>),
    DatabaseFile(FileVerb, String),
    SaveDatabase,
    /// Any other `YX` command, in capitals, without its arguments.
    OtherYixin(String),
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { width, height } if width == height => write!(f, "START {width}"),
            Self::Start { width, height } => write!(f, "RECTSTART {width},{height}"),
            Self::YixinStart { columns, rows } => write!(f, "START {columns} {rows}"),
            Self::Restart => f.write_str("RESTART"),
            Self::Begin => f.write_str("BEGIN"),
            Self::Turn(point) => write!(f, "TURN {point}"),
            Self::Board(stones) => block(f, "BOARD", stones),
            Self::Swap2Board(points) => block(f, "SWAP2BOARD", points),
            Self::Takeback(point) => write!(f, "TAKEBACK {point}"),
            Self::Play(point) => write!(f, "PLAY {point}"),
            Self::Info(info) => write!(f, "INFO {info}"),
            Self::About => f.write_str("ABOUT"),
            Self::End => f.write_str("END"),
            Self::Stop => f.write_str("YXSTOP"),
            Self::SetBoard(stones) => block(f, "YXBOARD", stones),
            Self::ShowForbid => f.write_str("YXSHOWFORBID"),
            Self::ShowInfo => f.write_str("YXSHOWINFO"),
            Self::HashClear => f.write_str("YXHASHCLEAR"),
            Self::NBest(lines) => write!(f, "YXNBEST {lines}"),
            Self::SearchDefend => f.write_str("YXSEARCHDEFEND"),
            Self::Block(points) => block(f, "YXBLOCK", points),
            Self::BlockUndo(points) => block(f, "YXBLOCKUNDO", points),
            Self::BlockReset => f.write_str("YXBLOCKRESET"),
            Self::BalanceOne(score) => write!(f, "YXBALANCEONE {score}"),
            Self::BalanceTwo(score) => write!(f, "YXBALANCETWO {score}"),
            Self::Swap2Step(step) => write!(f, "YXSWAP2STEP{step}"),
            Self::SoosorvStep { step: 1, .. } => f.write_str("YXSOOSORVSTEP1"),
            Self::SoosorvStep { step, fifths, points } => {
                let fifths = fifths.map(|fifths| format!(" {fifths}")).unwrap_or_default();
                block(f, &format!("YXSOOSORVSTEP{step}{fifths}"), points)
            }
            Self::Database(query, points) => block(f, &query.to_string(), points),
            Self::DatabaseFile(verb, path) => write!(f, "{}\n{path}", verb.word()),
            Self::SaveDatabase => f.write_str("YXSAVEDATABASE"),
            Self::OtherYixin(name) => f.write_str(name),
        }
    }
}

fn block(f: &mut fmt::Formatter<'_>, name: &str, items: &[impl Display]) -> fmt::Result {
    writeln!(f, "{name}")?;
    items.iter().try_for_each(|item| writeln!(f, "{item}"))?;
    f.write_str("DONE")
}
