//! Turns SGF trees into games, checking every move.

use std::io::Read;

use super::{GAME_TYPE, MOVES, OPENING, PLAYERS, STONES, named_point};
use crate::records::{FREESTYLE_FIRST, Record, Replay, under_some_rule};
use crate::{Move, Position, Rule, Rules};
use trilude_core::record::sgf::{Node, Tree, Trees};
use trilude_core::record::{RecordError, Tags, Variation, append, stated};
use trilude_core::{Game, Outcome, Side};

/// The property that takes set-up stones off again.
const ERASURE: &str = "AE";
/// Opening rules and federations whose games are renju, as `RU` names them.
const RENJU_NAMES: [&str; 6] = ["renju", "rif", "yamaguchi", "soosyrv", "taraguchi", "tarannikov"];
/// Go and nine men's morris, whose numbers some gomoku programs write.
const BORROWED_GAME_TYPES: [&str; 2] = ["1", "5"];
/// What c-gomoku-cli says of each move of an imposed opening.
const OPENING_COMMENT: &str = "opening move";

/// The games of an SGF file. A bad game is one error, and the next game follows it.
pub struct Reader<R> {
    trees: Trees<R>,
    rule: Option<Rule>,
}

impl<R: Read> Reader<R> {
    /// `rule` is for games that name none.
    pub fn new(reader: R, rule: impl Into<Option<Rule>>) -> Self {
        Self::of_trees(Trees::new(reader), rule.into())
    }

    pub fn of_trees(trees: Trees<R>, rule: Option<Rule>) -> Self {
        Self { trees, rule }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut game = self.trees.next()?.and_then(|tree| game(tree, self.rule));
        if let Ok(record) = &mut game {
            record.warnings.extend(self.trees.overruled());
        }
        Some(game)
    }
}

fn game(mut tree: Tree, given: Option<Rule>) -> Result<Record, RecordError> {
    let line = tree.nodes[0].line;
    // All that precedes the first move describes the game; so does the root, even with a move.
    let mut tags = Tags::default();
    let described = tree.nodes.iter().take_while(|node| move_of(node).is_none()).count().max(1);
    for node in &mut tree.nodes[..described] {
        let stays = |name: &str| name == "C" || MOVES.contains(&name);
        let all = std::mem::take(&mut node.properties);
        for (name, value) in all.iter() {
            if stays(name) { &mut node.properties } else { &mut tags }.push(name, value);
        }
    }
    let other_game = tags.get("GM").map(str::trim).filter(|&kind| kind != GAME_TYPE);
    let refusal = |kind| RecordError::unexpected(line, &format!("GM[{kind}]"), "GM[4], gomoku");
    let rule = named_rule(&tags).or(given);
    let is_renju_board = tags.get("SZ").is_some_and(|size| size.trim() == "15");
    let is_surely_gomoku = rule.is_some() || is_renju_board && !has_komi(&tags);
    let record = under_some_rule(rule, &FREESTYLE_FIRST, |rule| {
        let start = start(&tags, rule, first_mover(&tree), line)?;
        Ok(Record { main: variation(&tree, start.clone())?, line, ..Record::new(start) })
    });
    if let Some(kind) = other_game {
        let is_gomoku = is_surely_gomoku || record.as_ref().is_ok_and(ends_in_a_win);
        if !is_gomoku || !BORROWED_GAME_TYPES.contains(&kind) {
            return Err(refusal(kind));
        }
    }
    let record = record?;
    let players = PLAYERS.map(|name| tags.get(name).unwrap_or_default().to_owned());
    let result = tags.get("RE").and_then(result);
    // One node cannot both add and erase a stone, so the writer is left to list those that remain.
    if tags.remove(ERASURE).is_some() {
        STONES.iter().for_each(|name| _ = tags.remove(name));
    }
    let steps = &record.main.steps;
    let opening = match tags.remove(OPENING).and_then(|plies| plies.trim().parse().ok()) {
        Some(plies) => steps.len().min(plies),
        None => steps.iter().take_while(|step| step.comment.starts_with(OPENING_COMMENT)).count(),
    };
    Ok(Record { tags, players, result, opening, ..record })
}

fn has_komi(tags: &Tags) -> bool {
    tags.get("KM").and_then(|komi| komi.trim().parse::<f64>().ok()).is_some_and(|komi| komi != 0.0)
}

fn ends_in_a_win(record: &Record) -> bool {
    let mut position = record.start.clone();
    record.main.moves().for_each(|mv| _ = position.play(mv));
    position.outcome().is_some_and(|outcome| outcome.winner.is_some())
}

fn is_set_up(name: &str) -> bool {
    name == ERASURE || STONES.contains(&name)
}

fn start(tags: &Tags, rule: Rule, mover: Option<Side>, line: u64) -> Result<Position, RecordError> {
    let rules = rules(tags, rule, line)?;
    let stones = stones(tags, rules, line)?;
    let named = tags.get("PL").map(|side| side.trim().eq_ignore_ascii_case("W"));
    let black = stones.iter().filter(|(_, side)| *side == Side::First).count();
    let is_white = named.unwrap_or(2 * black > stones.len());
    let turn = mover.unwrap_or(Side::BOTH[usize::from(is_white)]);
    Position::from_stones(&rules, turn, stones).map_err(|error| RecordError::new(line, error))
}

/// The stones that are set up. A value is one point, or two corners of a rectangle.
fn stones(tags: &Tags, rules: Rules, line: u64) -> Result<Vec<(Move, Side)>, RecordError> {
    let mut stones: Vec<(Move, Side)> = Vec::new();
    for (name, value) in tags.iter().filter(|(name, _)| is_set_up(name)) {
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let (first, last) = (point(first, rules, line)?, point(last, rules, line)?);
        let (columns, rows) = (first.x()..=last.x(), last.y()..=first.y());
        match Side::BOTH.into_iter().find(|side| STONES[side.index()] == name) {
            Some(side) => {
                let row = |y| columns.clone().map(move |x| (Move::at(x, y), side));
                stones.extend(rows.flat_map(row));
            }
            None => stones.retain(|(at, _)| !(columns.contains(&at.x()) && rows.contains(&at.y()))),
        }
        if stones.len() > rules.area() {
            return Err(RecordError::new(line, "more stones are set up than there are points"));
        }
    }
    Ok(stones)
}

/// The rule that `RU` gives as a number or a name, or names among other words.
fn named_rule(tags: &Tags) -> Option<Rule> {
    let text = tags.get("RU")?.to_lowercase();
    let is_renju = RENJU_NAMES.iter().any(|known| text.contains(known));
    let within = || Rule::ALL.into_iter().rev().find(|rule| text.contains(&rule.to_string()));
    text.parse().ok().or(is_renju.then_some(Rule::Renju)).or_else(within)
}

fn rules(tags: &Tags, rule: Rule, line: u64) -> Result<Rules, RecordError> {
    let Some(size) = tags.get("SZ") else { return Ok(Rules { rule, ..Rules::default() }) };
    let (width, height) = size.split_once(':').unwrap_or((size, size));
    let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
        return Err(RecordError::unexpected(line, size, "a size such as SZ[15]"));
    };
    Rules::new(rule, width, height).map_err(|error| RecordError::new(line, error))
}

fn move_of(node: &Node) -> Option<(Side, &str)> {
    Side::BOTH.into_iter().find_map(|side| Some((side, node.properties.get(MOVES[side.index()])?)))
}

fn first_mover(tree: &Tree) -> Option<Side> {
    let own = tree.nodes.iter().find_map(move_of).map(|(side, _)| side);
    own.or_else(|| tree.branches.iter().find_map(first_mover))
}

fn point(text: &str, rules: Rules, line: u64) -> Result<Move, RecordError> {
    named_point(text, rules)
        .ok_or_else(|| RecordError::unexpected(line, text, "a point on the board, such as hh"))
}

/// The main line of `tree`, with the other branches as alternatives to its moves.
fn variation(tree: &Tree, position: Position) -> Result<Variation<Move>, RecordError> {
    let mut replay = Replay::new(position);
    let mut leading = Tags::default();
    for node in &tree.nodes {
        visit(&mut replay, node, &mut leading)?;
    }
    let Replay { position, foul, variation: mut line } = replay;
    let fork = line.steps.len();
    for branch in &tree.branches {
        let opened = branch.nodes[0].line;
        let branch = variation(branch, position.clone())?;
        if foul.is_some() && !branch.steps.is_empty() {
            return Err(RecordError::new(opened, "play goes on after a forbidden move"));
        }
        match line.steps.get_mut(fork) {
            Some(step) if branch.steps.is_empty() => append(&mut step.comment, &branch.comment),
            Some(step) => step.alternatives.push(branch),
            None => {
                line.remark(&branch.comment);
                line.steps.extend(branch.steps);
            }
        }
    }
    if let Some(first) = line.steps.first_mut() {
        leading.iter().for_each(|(name, value)| first.tags.push(name, value));
    }
    line.steps.shrink_to_fit();
    Ok(line)
}

/// Plays a node's move. What a node without one says is added to the move before it, or to
/// `leading` if there is none.
fn visit(replay: &mut Replay, node: &Node, leading: &mut Tags) -> Result<(), RecordError> {
    if node.properties.iter().filter(|(name, _)| MOVES.contains(name)).count() > 1 {
        return Err(RecordError::new(node.line, "each move needs a node of its own, after a ;"));
    }
    if let Some((side, text)) = move_of(node) {
        let rules = replay.position.rules();
        let is_pass = text.trim().is_empty() || text == "tt" && rules.width.max(rules.height) < 20;
        let mv = if is_pass { Move::PASS } else { point(text, rules, node.line)? };
        if side != replay.position.turn() && replay.foul.is_none() {
            let reason = format!("{} plays {mv} out of turn", Position::SIDES[side.index()]);
            return Err(RecordError::new(node.line, reason));
        }
        replay.play(mv, node.line)?;
    }
    for (name, value) in node.properties.iter() {
        match (name, replay.variation.steps.last_mut()) {
            _ if is_set_up(name) => {
                return Err(RecordError::new(node.line, "stones can be set up only at the start"));
            }
            ("C", Some(step)) if step.comment.is_empty() && step.millis == 0 => {
                let (millis, rest) = timed(value).unwrap_or((0, value));
                step.millis = millis;
                append(&mut step.comment, rest);
            }
            ("C", _) => replay.variation.remark(value),
            ("B" | "W", _) => {}
            (_, None) => leading.push(name, value),
            (_, Some(step)) => step.tags.push(name, value),
        }
    }
    Ok(())
}

/// Referees start a move's comment with its time, as in `431ms`. Gives that, and the rest.
fn timed(comment: &str) -> Option<(u32, &str)> {
    let (word, rest) = comment.split_once(' ').unwrap_or((comment, ""));
    Some((word.strip_suffix("ms")?.parse().ok().filter(|&millis| millis > 0)?, rest))
}

fn result(text: &str) -> Option<Outcome> {
    match text.trim().to_ascii_lowercase().as_bytes() {
        [b'b', ..] => Some(stated(Some(Side::First), 1)),
        [b'w', ..] => Some(stated(Some(Side::Second), 1)),
        b"0" | b"draw" => Some(stated(None, 0)),
        _ => None,
    }
}
