//! Turns a file's entries into games. Each turn is a cube entry and then a move entry.

use std::io::Read;
use std::time::{Duration, UNIX_EPOCH};

use super::entry::{CUBE, ENTRY_BYTES, Entry, GAME, GAME_END, MATCH, MOVE, level};
use super::{archive, rtf};
use crate::board::Board;
use crate::position::{Action, Move, Position};
use crate::records::binary::{self, Games};
use crate::records::forum;
use crate::records::notes::{Candidate, Cube, Note};
use crate::records::replay::{self, Record, Replay};
use crate::stakes::{HIGHEST_CUBE, Rules, Stakes};
use crate::variant::Variant;
use trilude_core::record::{Tags, stated};
use trilude_core::{Game, Side, with};

const PROGRAM: &str = "eXtreme Gammon";
/// The match length that stands for money play.
const UNLIMITED: u32 = 99_999;
const MOST_CANDIDATES: usize = 32;
/// The version from which names are also stored as Unicode, and automatic doubles are counted.
const UNICODE_VERSION: i32 = 24;
const AUTO_DOUBLE_VERSION: i32 = 26;

/// The games of an .xg or .xgp file.
pub fn read(input: impl Read) -> Games {
    binary::games(input, |file| {
        let members = archive::open(file)?;
        let (entries, rest) = members.entries.as_chunks::<ENTRY_BYTES>();
        let entries: Vec<_> = entries.iter().map(Entry).collect();
        let Some(&header) =
            entries.first().filter(|first| first.kind() == MATCH && rest.is_empty())
        else {
            return Err("the match in the file is damaged or cut short".into());
        };
        let comments = members.comments.split(|&byte| byte == b'\n').take(2 * entries.len() + 2);
        let mut reader = Reader { header, comments: comments.map(Some).collect() };
        let games = entries.chunk_by(|_, next| next.kind() != GAME).skip(1);
        Ok(games.map(|game| reader.game(game)).collect())
    })
}

struct Reader<'a> {
    header: Entry<'a>,
    /// Those that have not been used.
    comments: Vec<Option<&'a [u8]>>,
}

impl Reader<'_> {
    /// `entries` start with the game's own.
    fn game(&mut self, entries: &[Entry]) -> Result<Record, String> {
        let is_turn =
            |entry: &Entry| entry.kind() == CUBE || entry.kind() == MOVE && entry.int(100) > 0;
        let turns: Vec<_> = entries.iter().copied().filter(is_turn).collect();
        let end = entries.iter().find(|entry| entry.kind() == GAME_END);
        // A position that is saved with its dice comes with a cube entry that is not part of it.
        let turns = match (&turns[..], end) {
            ([_, only], None) if only.kind() == MOVE => &turns[1..],
            _ => &turns,
        };
        let mut replay = self.start(entries[0], turns)?;
        for index in [self.header.int(576), entries[0].int(56)] {
            replay.record.main.remark(&self.comment(index));
        }
        let mut throws = 1;
        let mut declined = None;
        for &entry in turns {
            let (from, position) = (replay.next_step(), replay.position.clone());
            let place = |reason| format!("throw {throws}: {reason}");
            let (note, comment) = if entry.kind() == CUBE {
                cube_actions(&mut replay, entry).map_err(place)?;
                let note = Note { cube: cube(entry), ..Note::by(PROGRAM) };
                declined = note.cube;
                (note, self.comment(entry.int(292)))
            } else {
                let note = turn(&mut replay, entry).map_err(place)?;
                throws += 1;
                (Note { cube: declined.take(), ..note }, self.comment(entry.int(2524)))
            };
            replay.annotate(from, &note);
            replay.record.main.remark(&comment);
            // A position that is left as a question has no move to hold its analysis.
            if turns.len() == 1 && replay.next_step() == 0 && note.encode().is_some() {
                replay.record.main.remark(&forum::analysis(&position, &note));
            }
        }
        replay.record.main.remark(&self.comment(entries[0].int(60)));
        replay.record.result = end.and_then(|end| Some(stated(Some(end.side(24)?), end.count(28))));
        let players = [(9, 880), (50, 1138)].map(|(ansi, wide)| self.text(ansi, wide));
        Ok(Record { tags: self.tags(), players, ..replay.finish() })
    }

    fn start(&self, game: Entry, turns: &[Entry]) -> Result<Replay, String> {
        let stakes = self.stakes(game, turns)?;
        let Some(&first) = turns.first() else {
            return Replay::set_up(game.board(21)?, Side::First, None, stakes);
        };
        let (roller, board, cube) = if first.kind() == CUBE { (12, 36, 32) } else { (64, 9, 108) };
        let cube_owner = first.side(cube);
        let cube = stakes.cube << first.int(cube).unsigned_abs().min(HIGHEST_CUBE.ilog2() + 1);
        let dice = (first.kind() == MOVE).then(|| replay::dice(first.int(100), first.int(104)));
        let (board, roller) = (first.board(board)?, first.side(roller).unwrap_or(Side::First));
        Replay::set_up(board, roller, dice.transpose()?, with!(stakes, cube, cube_owner))
    }

    fn stakes(&self, game: Entry, turns: &[Entry]) -> Result<Stakes, String> {
        let header = self.header;
        let variant = match header.int(96) {
            0 => Variant::Backgammon,
            1 => Variant::Nackgammon,
            2 => Variant::Hypergammon,
            _ => return Err("the game is a variant that is not played".into()),
        };
        let rules = Rules {
            match_length: Some(header.count(92)).filter(|&length| length != UNLIMITED).unwrap_or(0),
            score: [game.count(12), game.count(16)],
            post_crawford: !game.flag(20),
            jacoby: header.flag(101),
            beavers: header.flag(102),
            raccoons: turns
                .iter()
                .any(|turn| turn.kind() == CUBE && [20, 24].map(|at| turn.int(at)) == [2, 2]),
            variant,
            ..Rules::default()
        };
        let mut stakes = rules.stakes();
        if let limit @ 1..=15 = header.int(612) {
            stakes.cube_limit = 1 << limit;
        }
        if header.int(552) >= AUTO_DOUBLE_VERSION {
            stakes.cube = 1 << game.count(64).min(HIGHEST_CUBE.ilog2());
        }
        Ok(stakes)
    }

    fn tags(&self) -> Tags {
        const DAYS_BEFORE_1970: f64 = 25_569.0;
        let mut tags = Tags::default();
        for (name, ansi, wide) in [("Event", 136, 622), ("Site", 283, 1396), ("Round", 416, 1654)] {
            let value = self.text(ansi, wide);
            if !value.is_empty() {
                tags.push(name, value);
            }
        }
        let days = self.header.double(128) - DAYS_BEFORE_1970;
        if (0.0..1e6).contains(&days) {
            let time = UNIX_EPOCH + Duration::from_secs_f64(days * 86_400.0);
            let time = humantime::format_rfc3339_seconds(time).to_string();
            tags.push("EventDate", time[..10].replace('-', "."));
            tags.push("EventTime", time[11..16].replace(':', "."));
        }
        if !self.header.flag(100) && self.header.count(92) != UNLIMITED {
            tags.push("Crawford", "Off");
        }
        tags
    }

    fn text(&self, ansi: usize, wide: usize) -> String {
        let header = self.header;
        let text = (header.int(552) >= UNICODE_VERSION).then(|| header.wide(wide));
        text.filter(|text| !text.is_empty()).unwrap_or_else(|| header.ansi(ansi))
    }

    /// A position keeps the index that its comment had in the match, which may be past the end.
    fn comment(&mut self, index: i32) -> String {
        let comment = usize::try_from(index).ok().and_then(|index| self.comments.get_mut(index));
        comment.and_then(Option::take).map(rtf::plain).unwrap_or_default()
    }
}

fn cube(entry: Entry) -> Option<Cube> {
    const NO_DECISION: i32 = -2;
    let is_analysed = entry.int(16) != NO_DECISION && entry.single(160) != 0.0;
    is_analysed.then(|| Cube {
        no_double: entry.single(152),
        double_take: entry.single(156),
        chances: entry.chances(124),
        level: level(entry.int(92)),
        scale: None,
    })
}

/// Plays a double and its answers, each of which is 0 for a pass, 1 for a take or 2 for a redouble.
fn cube_actions(replay: &mut Replay, entry: Entry) -> Result<(), String> {
    let (1, Some(mut side)) = (entry.int(16), entry.side(12)) else { return Ok(()) };
    replay.double(side)?;
    for answer in [20, 24, 28] {
        side = !side;
        match entry.int(answer) {
            0 => return replay.drop(side),
            1 => return replay.take(side),
            2 => replay.double(side)?,
            _ => break,
        }
    }
    Ok(())
}

/// Plays a throw, and returns its luck and candidates.
fn turn(replay: &mut Replay, entry: Entry) -> Result<Note, String> {
    let (side, dice) = (entry.side(64), replay::dice(entry.int(100), entry.int(104))?);
    replay.throw(side.ok_or("the move is neither player's")?, dice)?;
    let position: Position = replay.position.clone();
    if entry.board(9)? != position.board_of(Side::First) {
        return Err("the board was edited in mid-game, which a record cannot hold".into());
    }
    let legal = position.board().plays(dice);
    let leading_to = |after: Result<Board, String>| match legal[..] {
        [(only, _)] => Some(Move(Action::Play(only))),
        _ => legal.iter().find(|play| Ok(play.1) == after).map(|play| Move(Action::Play(play.0))),
    };
    let candidate = |index: usize| {
        Some(Candidate {
            text: position.format_move(leading_to(entry.board(192 + 26 * index))?),
            equity: entry.single(1408 + 28 * index + 24),
            chances: entry.chances(1408 + 28 * index),
            level: level(entry.short(1280 + 4 * index).into()),
        })
    };
    let count = MOST_CANDIDATES.min(entry.count(120) as usize);
    let plays: Vec<_> = (0..count).filter_map(candidate).collect();
    let has_steps = entry.int(68) >= 0 && entry.int(68) != entry.int(72);
    match leading_to(entry.board(35)) {
        Some(play) if has_steps || Position::is_pass(play) => replay.play(play)?,
        _ if has_steps => return Err(format!("the play of {dice} is not legal")),
        _ => {}
    }
    let luck = (!plays.is_empty()).then(|| entry.double(2320) as f32);
    Ok(Note { luck, plays, ..Note::by(PROGRAM) })
}
