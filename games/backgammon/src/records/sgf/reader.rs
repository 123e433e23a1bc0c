//! Turns SGF trees into games, checking every move. Only the main line is read.

use std::io::Read;

use super::analysis::{read_candidate, read_cube};
use super::words::{ANALYST, MARKS, MEN, MOVES, PLAYERS, TAGS, letter, read_play};
use crate::board::{BAR, Board, Dice};
use crate::notation::read_dice;
use crate::position::{Action, Position};
use crate::records::notes::Note;
use crate::records::replay::{Record, Replay, variant};
use crate::stakes::{Rules, Stakes};
use trilude_core::record::sgf::{Node, Tree, Trees};
use trilude_core::record::{RecordError, Tags, stated};
use trilude_core::{Outcome, Side};

/// More than any throw has plays worth rating.
const MOST_CANDIDATES: usize = 256;
/// Every game gets a copy of its match's tags, so a longer one is left out.
const LONGEST_TAG: usize = 1024;

/// The games of an SGF file. A bad game is one error, and the next game follows it.
pub struct Reader<R> {
    trees: Trees<R>,
    /// Those of the present match, which only its first game states.
    tags: Tags,
    /// The most doubles that have answered one another in the match. Nothing else says whether
    /// beavers and raccoons are allowed.
    most_doubles: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(reader: R) -> Self {
        Self::of_trees(Trees::new(reader))
    }

    pub fn of_trees(trees: Trees<R>) -> Self {
        Self { trees, tags: Tags::default(), most_doubles: 0 }
    }

    fn game(&mut self, tree: Tree) -> Result<Record, RecordError> {
        let nodes = main_line(tree);
        let (root, line) = (&nodes[0].properties, nodes[0].line);
        let at_root = |reason| RecordError::new(line, reason);
        if let Some(other) = root.get("GM").filter(|kind| kind.trim() != "6") {
            return Err(RecordError::unexpected(
                line,
                &format!("GM[{other}]"),
                "GM[6], backgammon",
            ));
        }
        if match_info(root, "game").map_err(at_root)? == 0 {
            (self.tags, self.most_doubles) = Default::default();
        }
        let is_double = |node: &Node| move_of(node).is_some_and(|(_, text)| text == "double");
        let runs = nodes.split(|node| !is_double(node));
        self.most_doubles = runs.map(<[_]>::len).fold(self.most_doubles, usize::max);
        let stakes = self.stakes(root).map_err(at_root)?;
        self.add_tags(root, stakes);

        let described = nodes.iter().take_while(|node| move_of(node).is_none()).count();
        let (set_up, moves) = nodes.split_at(described);
        let mut replay = start(set_up, moves, stakes).map_err(at_root)?;
        let comments = set_up.iter().filter_map(|node| node.properties.get("C"));
        root.get("GC").into_iter().chain(comments).for_each(|text| replay.record.main.remark(text));
        let blank =
            Note::by(root.get(ANALYST).filter(|name| name.len() < 64).unwrap_or("GNU Backgammon"));
        for (index, node) in moves.iter().enumerate() {
            let visited = visit(&mut replay, node, index + 1 == moves.len(), &blank);
            visited.map_err(|reason| RecordError::new(node.line, reason))?;
        }
        replay.record.result = root.get("RE").and_then(result).or(replay.record.result);
        let players = PLAYERS.map(|name| root.get(name).unwrap_or_default().to_owned());
        Ok(Record { tags: self.tags.clone(), players, line, ..replay.finish() })
    }

    fn stakes(&self, root: &Tags) -> Result<Stakes, String> {
        let named = rules(root).find(|rule| rule.to_lowercase().contains("gammon"));
        let has = |rule: &str| rules(root).any(|other| other == rule);
        let rules = Rules {
            match_length: match_info(root, "length")?,
            score: [match_info(root, "ws")?, match_info(root, "bs")?],
            post_crawford: !has("CrawfordGame"),
            jacoby: has("Jacoby"),
            beavers: self.most_doubles > 1,
            raccoons: self.most_doubles > 2,
            variant: named.map(variant).transpose()?.unwrap_or_default(),
            cubeless: has("NoCube"),
            ..Rules::default()
        };
        Ok(rules.stakes())
    }

    fn add_tags(&mut self, root: &Tags, stakes: Stakes) {
        for (property, name) in TAGS {
            match root.get(property).filter(|value| value.len() <= LONGEST_TAG) {
                Some(date) if property == "DT" => self.tags.set(name, date.replace('-', ".")),
                Some(value) => self.tags.set(name, value),
                None => {}
            }
        }
        if stakes.match_length > 1 && !rules(root).any(|rule| rule == "Crawford") {
            self.tags.set("Crawford", "Off");
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.trees.next()?.and_then(|tree| self.game(tree)))
    }
}

fn main_line(tree: Tree) -> Vec<Node> {
    let (mut nodes, mut next) = (Vec::new(), Some(tree));
    while let Some(tree) = next {
        nodes.extend(tree.nodes);
        next = tree.branches.into_iter().next();
    }
    nodes
}

fn values<'a>(properties: &'a Tags, wanted: &str) -> impl Iterator<Item = &'a str> {
    properties.iter().filter(move |&(name, _)| name == wanted).map(|(_, value)| value)
}

fn rules(root: &Tags) -> impl Iterator<Item = &str> {
    values(root, "RU").flat_map(|rules| rules.split(':')).map(str::trim)
}

/// One of the numbers in `MI[length:7][game:0][ws:0][bs:0]`; 0 if it is not there.
fn match_info(root: &Tags, key: &str) -> Result<u32, String> {
    let mut pairs = values(root, "MI").filter_map(|value| value.split_once(':'));
    let Some((_, number)) = pairs.find(|pair| pair.0.trim() == key) else { return Ok(0) };
    number.trim().parse().map_err(|_| format!("the {key} in MI is not a whole number"))
}

fn move_of(node: &Node) -> Option<(Side, &str)> {
    let text = |side: Side| node.properties.get(MOVES[side.index()]);
    Side::BOTH.into_iter().find_map(|side| Some((side, text(side)?.trim())))
}

fn side_named(name: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| name.trim().eq_ignore_ascii_case(MOVES[side.index()]))
}

/// The position that the nodes before the first move lead to.
fn start(set_up: &[Node], moves: &[Node], mut stakes: Stakes) -> Result<Replay, String> {
    let opening = Position::opening(stakes, Side::First).board();
    let mut men = [opening.mover().counts(), opening.opponent().counts()];
    let (mut roller, mut dice) = (Side::First, None);
    for (name, value) in set_up.iter().flat_map(|node| node.properties.iter()) {
        match name {
            "AE" | "AW" | "AB" => set_men(&mut men, name, value)?,
            "PL" => roller = side_named(value).ok_or("PL names neither W nor B")?,
            "CV" => stakes.cube = value.trim().parse().map_err(|_| "CV is not a whole number")?,
            "CP" => stakes.cube_owner = side_named(value),
            "DI" => dice = read_dice(value.trim()),
            _ => {}
        }
    }
    let board = Board::new(&men[0], &men[1]).map_err(|error| error.to_string())?;
    if let Some((side, text)) = moves.first().and_then(move_of) {
        // A saved position has its hint as a move, and no cube decision before it.
        let is_hint = moves.len() == 1 && moves[0].properties.get("DA").is_none();
        let is_set_up = set_up.iter().any(|node| node.properties.get("AE").is_some());
        let was_set = |thrown: &Dice| is_set_up && (is_hint || dice == Some(*thrown));
        (roller, dice) = (side, text.get(..2).and_then(read_dice).filter(was_set));
    }
    Replay::set_up(board, roller, dice, stakes)
}

/// Empties places or puts a man on each. The value is one letter, or a range such as `a:y`.
fn set_men(men: &mut [[u8; 26]; 2], name: &str, value: &str) -> Result<(), String> {
    let (&[first @ b'a'..=b'z', b':', last @ b'a'..=b'z'] | &[first @ last @ b'a'..=b'z']) =
        value.trim().as_bytes()
    else {
        return Err(format!("{name} needs a point from a to y"));
    };
    for side in Side::BOTH {
        for place in
            (1..=BAR).filter(|&place| (first..=last).contains(&(letter(side, place) as u8)))
        {
            let count = &mut men[side.index()][usize::from(place)];
            if name == "AE" {
                *count = 0;
            } else if name == MEN[side.index()] {
                *count = count.saturating_add(1);
            }
        }
    }
    Ok(())
}

fn visit(replay: &mut Replay, node: &Node, is_last: bool, blank: &Note) -> Result<(), String> {
    let (properties, from, before) =
        (&node.properties, replay.next_step(), replay.position.clone());
    let mut note = blank.clone();
    match move_of(node) {
        Some((side, "double")) => replay.double(side)?,
        Some((side, "take")) => replay.take(side)?,
        Some((side, "drop")) => replay.drop(side)?,
        Some((side, text)) => {
            let parts = text.split_at_checked(2).and_then(|(dice, letters)| {
                read_dice(dice).zip(read_play(side, letters.as_bytes()))
            });
            let (dice, play) = parts.ok_or("a move is double, take, drop, or dice and letters")?;
            replay.throw(side, dice)?;
            let rated = values(properties, "A").skip(1).take(MOST_CANDIDATES);
            note.plays =
                rated.filter_map(|value| read_candidate(&replay.position, value)).collect();
            replay.play_text(&play)?;
        }
        None if ["AE", "AW", "AB", "CV", "CP"]
            .iter()
            .any(|name| properties.get(name).is_some()) =>
        {
            return Err("the position is edited in mid-game, which a record cannot hold".into());
        }
        // Dice that are set are thrown by the next move, if there is one.
        None => {
            if let Some(dice) = properties.get("DI").and_then(read_dice).filter(|_| is_last) {
                replay.throw(before.roller(), dice)?;
            }
        }
    }
    note.cube = properties.get("DA").and_then(|value| read_cube(&before, value));
    note.luck = properties.get("LU").and_then(|luck| luck.trim().parse().ok());
    replay.annotate(from, &note);
    let kinds: [fn(Action) -> bool; 2] = [
        |action| !matches!(action, Action::Roll | Action::Throw(_)),
        |action| action == Action::Roll,
    ];
    for (marks, names, value) in MARKS {
        for (name, kind) in names.into_iter().zip(kinds) {
            if let Some(step) =
                replay.step(from, kind).filter(|_| properties.get(name) == Some(value))
            {
                step.marks = marks.into();
            }
        }
    }
    replay.record.main.remark(properties.get("C").unwrap_or_default());
    Ok(())
}

/// `B+2`, or `B+2R` for a resignation.
fn result(text: &str) -> Option<Outcome> {
    let (winner, points) = text.split_once('+')?;
    let points = points.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1);
    Some(stated(Some(side_named(winner)?), points))
}
