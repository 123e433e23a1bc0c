//! BGBlitz's .bgf: a line of JSON, and then the match as gzipped Smile. It is only read.
//!
//! Green is the first player. Decimals are stored as text.

use std::io::Read;

use flate2::read::GzDecoder;
use serde::{Deserialize, Deserializer};

use super::binary::{self, Games, take_all};
use super::notes::{Candidate, Cube, Level, Note, Scale};
use super::replay::{self, Record, Replay};
use crate::board::{BAR, Board};
use crate::position::Position;
use crate::stakes::{Rules, Stakes};
use crate::variant::Variant;
use trilude_core::record::{Tags, stated};
use trilude_core::{Game as _, Side};

const PROGRAM: &str = "BGBlitz";
/// Every game gets a copy of the match's names, so longer ones are cut.
const LONGEST_TEXT: usize = 256;
/// A green die that shows this marks an entry that is no play. The red one then says what it is.
const SPECIAL: i32 = 7;
const DOUBLE: i32 = 1;
const TAKE: i32 = 2;
const PASS: i32 = 3;
const BLOCKED: i32 = 5;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    format: String,
    #[serde(default)]
    compress: bool,
    #[serde(default)]
    use_smile: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Match {
    matchlen: u32,
    name_green: Option<String>,
    name_red: Option<String>,
    final_green: Option<u32>,
    final_red: Option<u32>,
    use_cube: Option<bool>,
    use_crawford: Option<bool>,
    use_jacoby: Option<bool>,
    use_beaver: Option<bool>,
    cube_limit: Option<i64>,
    date: Option<String>,
    event: Option<String>,
    site: Option<String>,
    round: Option<String>,
    games: Vec<Game>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Game {
    score_green: u32,
    score_red: u32,
    is_crawford: bool,
    won_points: u32,
    initial: Initial,
    moves: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initial {
    /// Red's points 1 to 24, where Green's men count positive, and then Green's bar and Red's.
    points: Vec<i8>,
    cube: u32,
    cube_owner: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    player: i32,
    red: i32,
    green: i32,
    from: [i8; 4],
    to: [i8; 4],
    ply: Option<i8>,
    equity: Option<Box<Evaluation>>,
    move_analysis: Option<Vec<RatedPlay>>,
    luck: Option<Luck>,
    comment: Option<Comment>,
}

/// Text, or something that is passed over.
#[derive(Deserialize)]
#[serde(untagged)]
enum Comment {
    Text(String),
    Other(serde::de::IgnoredAny),
}

#[derive(Deserialize)]
struct RatedPlay {
    #[serde(rename = "move")]
    steps: Steps,
    eq: Evaluation,
    ply: i8,
}

#[derive(Deserialize)]
struct Steps {
    from: [i8; 4],
    to: [i8; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluation {
    my_wins: Decimal,
    my_gammon: Decimal,
    my_back_gammon: Decimal,
    opp_gammon: Decimal,
    opp_back_gammon: Decimal,
    equity: Decimal,
    /// In a match: the chance of winning it, and the same as an equity. Of a play, `emg` is cubeful.
    match_equity: Option<Decimal>,
    emg: Option<Decimal>,
    cube_decision: Option<CubeDecision>,
}

/// In a match these are chances of winning it.
#[derive(Deserialize)]
struct CubeDecision {
    #[serde(rename = "eqNoDouble")]
    no_double: Decimal,
    #[serde(rename = "eqDoubleTake")]
    double_take: Decimal,
    #[serde(rename = "eqDoublePass")]
    double_pass: Decimal,
    #[serde(rename = "eqCubeFul")]
    cubeful: Decimal,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Luck {
    /// An equity for money, and a chance of winning in a match, where the other is the equity.
    luck_plain: Decimal,
    luck_weighted: Decimal,
}

#[derive(Clone, Copy)]
struct Decimal(f64);

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Number(f64),
            Text(String),
        }
        match Stored::deserialize(deserializer)? {
            Stored::Number(number) => Ok(Self(number)),
            Stored::Text(text) => text.parse().map(Self).map_err(serde::de::Error::custom),
        }
    }
}

/// The games of a .bgf file.
pub fn read(input: impl Read) -> Games {
    binary::games(input, |file| {
        let whole = decode(file)?;
        let last = whole.final_green.zip(whole.final_red).map(<[u32; 2]>::from);
        let scores = whole.games.iter().skip(1).map(|game| Some(game.score())).chain([last]);
        Ok(whole.games.iter().zip(scores).map(|(game, after)| whole.record(game, after)).collect())
    })
}

fn decode(file: &[u8]) -> Result<Match, String> {
    let (header, body) =
        file.split_at(file.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let header =
        serde_json::from_slice::<Header>(header).ok().filter(|header| header.format == "BGF");
    let header = header.ok_or("this is not a file of BGBlitz: its first line does not say BGF")?;
    let what = "the match in the file";
    let body = if header.compress { take_all(GzDecoder::new(body), what)? } else { body.to_vec() };
    let whole = match header.use_smile {
        true => serde_smile::from_slice(&body).map_err(|error| error.to_string()),
        false => serde_json::from_slice(&body).map_err(|error| error.to_string()),
    };
    whole.map_err(|reason| format!("{what} is damaged: {}", shortened(Some(&reason))))
}

fn shortened(text: Option<&String>) -> String {
    text.iter().flat_map(|text| text.chars()).take(LONGEST_TEXT).collect()
}

fn side(player: i32) -> Option<Side> {
    match player {
        0 => None,
        1.. => Some(Side::Second),
        _ => Some(Side::First),
    }
}

impl Match {
    /// `after` is the score once `game` was over.
    fn record(&self, game: &Game, after: Option<[u32; 2]>) -> Result<Record, String> {
        let roller = game.moves.first().and_then(|entry| side(entry.player));
        let (board, roller) = (game.initial.board()?, roller.unwrap_or(Side::First));
        let variants = [Variant::Nackgammon, Variant::Hypergammon];
        let variant =
            variants.into_iter().find(|variant| variant.start() == board).unwrap_or_default();
        let mut replay =
            Replay::set_up(board, roller, None, Stakes { variant, ..self.stakes(game) })?;
        let mut offered = None;
        for (number, entry) in (1..).zip(&game.moves) {
            let played = entry.play(&mut replay, &mut offered);
            played.map_err(|reason| format!("move {number}: {reason}"))?;
        }
        // A last game that was resigned may say that it is worth nothing.
        let gain = |side: Side| after?[side.index()].checked_sub(game.score()[side.index()]);
        let won = Side::BOTH
            .into_iter()
            .find_map(|side| Some((side, gain(side).filter(|&gain| gain > 0)?)));
        replay.record.result =
            won.map(|(side, gain)| stated(Some(side), gain.max(game.won_points)));
        let players = [&self.name_green, &self.name_red].map(|name| shortened(name.as_ref()));
        Ok(Record { tags: self.tags(), players, ..replay.finish() })
    }

    fn stakes(&self, game: &Game) -> Stakes {
        let rules = Rules {
            match_length: self.matchlen,
            score: game.score(),
            cube: game.initial.cube,
            cube_owner: side(game.initial.cube_owner),
            post_crawford: !game.is_crawford,
            jacoby: self.use_jacoby == Some(true),
            beavers: self.use_beaver == Some(true),
            cubeless: self.use_cube == Some(false),
            ..Rules::default()
        };
        let mut stakes = rules.stakes();
        let limit = self.cube_limit.and_then(|limit| u32::try_from(limit).ok());
        let limit = limit.filter(|limit| limit.is_power_of_two()).unwrap_or(u32::MAX);
        stakes.cube_limit = stakes.cube_limit.min(limit);
        stakes
    }

    fn tags(&self) -> Tags {
        let mut tags = Tags::default();
        let Self { event, site, round, date, .. } = self;
        for (name, value) in
            [("Event", event), ("Site", site), ("Round", round), ("EventDate", date)]
        {
            if value.as_ref().is_some_and(|value| !value.is_empty()) {
                tags.push(name, shortened(value.as_ref()));
            }
        }
        if self.matchlen > 0 && self.use_crawford == Some(false) {
            tags.push("Crawford", "Off");
        }
        tags
    }
}

impl Game {
    fn score(&self) -> [u32; 2] {
        [self.score_green, self.score_red]
    }
}

impl Initial {
    /// As Green sees it.
    fn board(&self) -> Result<Board, String> {
        let points: &[i8; 26] = self.points.first_chunk().ok_or("the board lacks some points")?;
        let (mut green, mut red) = ([0; 26], [0; 26]);
        for (point, &men) in (1..usize::from(BAR)).zip(points) {
            green[usize::from(BAR) - point] = men.max(0).unsigned_abs();
            red[point] = men.min(0).unsigned_abs();
        }
        (green[25], red[25]) = (points[24].unsigned_abs(), points[25].unsigned_abs());
        Board::new(&green, &red).map_err(|error| error.to_string())
    }
}

impl Entry {
    /// `offered` is the analysis of the last double, which serves for its answer.
    fn play(&self, replay: &mut Replay, offered: &mut Option<Cube>) -> Result<(), String> {
        let side = side(self.player).ok_or("the move is neither player's")?;
        let (from, before) = (replay.next_step(), replay.position.clone());
        let level = level(self.ply.unwrap_or(1));
        let cube = self.equity.as_ref().and_then(|equity| equity.cube(&before, level));
        let mut note = Note { cube, ..Note::by(PROGRAM) };
        match (self.green, self.red) {
            (SPECIAL, DOUBLE | TAKE | PASS) => {
                note.cube = if before.turn() == before.roller() { cube } else { *offered };
                *offered = note.cube;
                match self.red {
                    DOUBLE => replay.double(side)?,
                    TAKE => replay.take(side)?,
                    _ => replay.drop(side)?,
                }
            }
            (SPECIAL, BLOCKED) => {
                replay.throw(side, replay::dice(self.from[0], self.to[0])?)?;
                replay.play_text("")?;
            }
            (SPECIAL, _) => {}
            (green, red) => {
                replay.throw(side, replay::dice(red, green)?)?;
                let rated = self.move_analysis.iter().flatten();
                note.plays = rated.filter_map(|play| play.candidate(&replay.position)).collect();
                replay.play_text(&spell(self.from, self.to))?;
            }
        }
        let is_money = before.stakes().is_money();
        let luck = |luck: &Luck| if is_money { luck.luck_plain } else { luck.luck_weighted };
        note.luck = self.luck.as_ref().map(|stored| luck(stored).0 as f32);
        replay.annotate(from, &note);
        if let Some(Comment::Text(comment)) = &self.comment {
            replay.record.main.remark(comment);
        }
        Ok(())
    }
}

fn level(plies: i8) -> Level {
    Level::Ply(plies.max(1).unsigned_abs())
}

fn spell(from: [i8; 4], to: [i8; 4]) -> String {
    let steps = from.into_iter().zip(to).filter(|&(from, _)| from > 0);
    replay::spell(steps.map(|(from, to)| (from.unsigned_abs(), to.max(0).unsigned_abs())))
}

impl RatedPlay {
    fn candidate(&self, position: &Position) -> Option<Candidate> {
        let play = position.parse_move(&spell(self.steps.from, self.steps.to)).ok()?;
        let Evaluation { equity, emg, cube_decision, .. } = &self.eq;
        let equity = match position.stakes().is_money() {
            true => cube_decision.as_ref().map_or(*equity, |cube| cube.cubeful),
            false => (*emg)?,
        };
        Some(Candidate {
            text: position.format_move(play),
            equity: equity.0 as f32,
            chances: self.eq.chances(),
            level: level(self.ply),
        })
    }
}

impl Evaluation {
    fn chances(&self) -> [f32; 5] {
        [self.my_wins, self.my_gammon, self.my_back_gammon, self.opp_gammon, self.opp_back_gammon]
            .map(|chance| chance.0 as f32)
    }

    fn cube(&self, position: &Position, level: Level) -> Option<Cube> {
        let (decision, stakes) = (self.cube_decision.as_ref()?, position.stakes());
        let won = decision.double_pass.0;
        // A pass is worth 1 and the cubeless chance `emg`, which shows BGBlitz's own scale.
        let unit = match self.match_equity.zip(self.emg) {
            _ if stakes.is_money() => won,
            Some((chance, emg)) if (1.0 - emg.0).abs() > 1e-3 => (won - chance.0) / (1.0 - emg.0),
            _ => Scale::new(stakes, position.roller(), None).unit(),
        };
        let scale = Scale { won, lost: won - 2.0 * unit };
        Some(Cube {
            no_double: scale.equity(decision.no_double.0),
            double_take: scale.equity(decision.double_take.0),
            chances: self.chances(),
            level,
            scale: Some(scale),
        })
    }
}
