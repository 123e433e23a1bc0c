//! Plays as text: `bar/22* 13/8(2) 6/off`.
//!
//! A text is matched to a legal play by the board that it leads to, so any spelling and any
//! order of the parts will do.

use std::cmp::Reverse;

use crate::board::{BAR, Board, Dice, OFF, Play, across};

/// Longer than any spelling of four steps.
const LONGEST_TEXT: usize = 200;
const NO_PLAY: [&str; 5] = ["pass", "", "cannot move", "can't move", "no move"];

/// The points on which the opponent has a lone man, a bit each.
fn blots(board: Board) -> u32 {
    across(board.opponent().occupied() & !board.opponent().made())
}

/// The points on which the play from `before` to `after` hits, a bit each.
pub fn hits(before: Board, after: Board) -> u32 {
    blots(before) & !blots(after)
}

/// Writes a play with each man's steps merged, except where it hits on the way.
pub fn write(board: Board, play: Play) -> String {
    let mut paths = paths(board, play);
    if paths.is_empty() {
        return NO_PLAY[0].into();
    }
    paths.sort_by(|a, b| b.places.cmp(&a.places).then(b.hits.cmp(&a.hits)));
    let part = |same: &[Path]| {
        let stop = |&place: &u8| {
            let mark = if same[0].hits >> place & 1 != 0 { "*" } else { "" };
            format!("{}{mark}", place_name(place))
        };
        let stops: Vec<_> = same[0].places.iter().map(stop).collect();
        let count = if same.len() > 1 { format!("({})", same.len()) } else { String::new() };
        stops.join("/") + &count
    };
    paths.chunk_by(|a, b| a.places == b.places).map(part).collect::<Vec<_>>().join(" ")
}

fn place_name(place: u8) -> String {
    match place {
        BAR => "bar".into(),
        OFF => "off".into(),
        point => point.to_string(),
    }
}

/// One man's way: where it starts, hits and ends.
struct Path {
    places: Vec<u8>,
    hits: u32,
}

fn paths(board: Board, play: Play) -> Vec<Path> {
    let mut steps: Vec<_> = play.steps().collect();
    steps.sort_by_key(|step| Reverse(step.from));
    let mut unhit = blots(board);
    let mut paths: Vec<Path> = Vec::new();
    for step in steps {
        let hit = unhit & 1 << step.to();
        unhit ^= hit;
        match paths.iter_mut().rfind(|path| path.places.last() == Some(&step.from)) {
            Some(path) => {
                path.places.pop_if(|&mut stop| path.hits >> stop & 1 == 0);
                path.places.push(step.to());
                path.hits |= hit;
            }
            None => paths.push(Path { places: vec![step.from, step.to()], hits: hit }),
        }
    }
    paths
}

/// What the text of a play says.
#[derive(Default)]
struct Stated {
    /// The men that each place gains.
    change: [i32; BAR as usize + 1],
    /// The places where a man stops or touches down, a bit each.
    landings: u32,
    /// Those of them that are marked as hits.
    starred: u32,
}

/// Finds the legal play that `text` describes. A man hits on its way only if the text names
/// the point, or if there is no other way.
pub fn read(board: Board, dice: Dice, text: &str) -> Result<Play, String> {
    if text.len() > LONGEST_TEXT {
        return Err(format!("a play is at most {LONGEST_TEXT} characters long"));
    }
    let stated = Stated::read(&text.to_ascii_lowercase())?;
    let named_hits = stated.landings & blots(board);
    let stray_stars = stated.starred & !named_hits;
    let legal = board.plays(dice);
    let fits = |after: Board| {
        let gain = |place| i32::from(after.mover().at(place)) - i32::from(board.mover().at(place));
        (OFF..=BAR).map(gain).eq(stated.change) && hits(board, after) & named_hits == named_hits
    };
    let fitting = legal.iter().filter(|&&(_, after)| fits(after));
    let (direct, hitting): (Vec<_>, Vec<_>) =
        fitting.partition(|&&(_, after)| hits(board, after) == named_hits);
    // A star at the end of a merged move may stand for a hit on its way.
    match (&direct[..], &hitting[..]) {
        ([(play, _)], _) if stray_stars == 0 => Ok(*play),
        (_, [(play, _)]) => Ok(*play),
        ([], []) => Err(illegal(board, dice, &legal)),
        (_, []) => Err(format!("there is no blot to hit on {}", stray_stars.trailing_zeros())),
        (_, several) => Err(format!("it could be {}", list(board, several))),
    }
}

fn illegal(board: Board, dice: Dice, legal: &[(Play, Board)]) -> String {
    match legal.len() {
        1..=3 => format!("with {dice} the play must be {}", list(board, legal)),
        _ => format!("it is not a legal play of {dice}"),
    }
}

fn list(board: Board, plays: &[(Play, Board)]) -> String {
    plays.iter().map(|&(play, _)| write(board, play)).collect::<Vec<_>>().join(" or ")
}

impl Stated {
    fn read(text: &str) -> Result<Self, String> {
        let mut stated = Self::default();
        if !NO_PLAY.contains(&text.trim()) {
            let text = text.replace(" (", "(");
            let parts = text.split(|c: char| c.is_whitespace() || c == ',');
            for part in parts.filter(|part| !part.is_empty()) {
                stated.add(part).ok_or_else(|| {
                    format!("{part:?} is not a move such as 13/8, bar/22*, 6/4(2) or 3/off")
                })?;
            }
        }
        Ok(stated)
    }

    /// Adds one part, such as `24/20*/16(2)`.
    fn add(&mut self, part: &str) -> Option<()> {
        let (path, men) = match part.split_once('(') {
            None => (part.to_owned(), 1),
            Some((path, rest)) => match rest.split_once(')')? {
                (men, star @ ("" | "*")) => (format!("{path}{star}"), men.parse().ok()?),
                _ => return None,
            },
        };
        let (start, stops) = path.split_once(['/', '-']).filter(|_| (1..=4).contains(&men))?;
        let mut from = read_place(start)?;
        for stop in stops.split(['/', '-']) {
            let to = read_place(stop.trim_end_matches('*')).filter(|&to| to < from)?;
            self.change[usize::from(from)] -= men;
            self.change[usize::from(to)] += men;
            self.landings |= 1 << to;
            self.starred |= u32::from(stop.ends_with('*')) << to;
            from = to;
        }
        Some(())
    }
}

fn read_place(text: &str) -> Option<u8> {
    match text {
        "bar" | "b" => Some(BAR),
        "off" | "o" => Some(OFF),
        number => number.parse().ok().filter(|&place| place <= BAR),
    }
}
