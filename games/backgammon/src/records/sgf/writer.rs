//! Writes SGF that GNU Backgammon loads, analysis and all.

use super::analysis::{write_candidate, write_cube};
use super::words::{ANALYST, MARKS, MEN, MOVES, PLAYERS, TAGS, letter, write_play};
use crate::board::{BAR, Dice};
use crate::position::{Action, Move, Phase, Position};
use crate::records::notes::Note;
use crate::records::replay::{Record, beaver_dropper};
use crate::variant::Variant;
use trilude_core::record::{Step, Tags, append};
use trilude_core::{Game, Side};

/// GNU Backgammon's limits for a lucky throw and a very lucky one.
const JOKERS: [f32; 2] = [0.3, 0.6];

/// Writes games in turn, and starts a new match wherever the score, length or tags do.
#[derive(Default)]
pub struct Writer {
    /// The last game's number in its match, from 0, and that match's length and tags.
    last: Option<(u32, u32, Tags)>,
}

impl Writer {
    pub fn write(&mut self, record: &Record) -> String {
        let stakes = record.start.stakes();
        let goes_on = |(_, length, tags): &(u32, u32, Tags)| {
            stakes.score != [0, 0] && *length == stakes.match_length && *tags == record.tags
        };
        let number = self.last.take().filter(goes_on).map_or(0, |(number, ..)| number + 1);
        self.last = Some((number, stakes.match_length, record.tags.clone()));
        let mut nodes = Nodes::default();
        nodes.set_up(&record.start);
        let end = nodes.moves(record);
        format!("(;{}{})\n", root(record, number, &end), nodes.text)
    }
}

fn property(name: &str, value: &str) -> String {
    format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"))
}

fn root(record: &Record, number: u32, end: &Position) -> String {
    let stakes = record.start.stakes();
    let ([white, black], length) = (stakes.score, stakes.match_length);
    let mut text = format!(
        "FF[4]GM[6]CA[UTF-8]AP[Trilude:{}]MI[length:{length}][game:{number}][ws:{white}][bs:{black}]",
        env!("CARGO_PKG_VERSION")
    );
    text.extend(Side::BOTH.map(|side| property(PLAYERS[side.index()], record.player(side))));
    for (name, tag) in TAGS.into_iter().filter(|_| number == 0) {
        match record.tags.get(tag) {
            Some(date) if name == "DT" => text += &property(name, &date.replace('.', "-")),
            Some(value) => text += &property(name, value),
            None => {}
        }
    }
    if !record.main.comment.is_empty() {
        text += &property("GC", &record.main.comment);
    }
    let is_off = |value: &str| value.eq_ignore_ascii_case("off");
    let rules = [
        ("NoCube", stakes.is_cubeless()),
        ("Crawford", !stakes.is_money() && !record.tags.get("Crawford").is_some_and(is_off)),
        ("CrawfordGame", stakes.crawford),
        ("Jacoby", stakes.jacoby),
        ("Nackgammon", stakes.variant == Variant::Nackgammon),
        ("Hypergammon3", stakes.variant == Variant::Hypergammon),
    ];
    let rules: Vec<_> = rules.into_iter().filter(|rule| rule.1).map(|rule| rule.0).collect();
    if !rules.is_empty() {
        text += &property("RU", &rules.join(":"));
    }
    if record.start.phase() == Phase::Opening && stakes.cube > 1 {
        text += &format!("CV[{}]", stakes.cube);
    }
    if let Some(result) = record.result.or(end.outcome())
        && let Some(winner) = result.winner
    {
        let resigns = record.main.moves().any(|mv| matches!(mv.0, Action::Resign(_)));
        let is_early = resigns || end.outcome().is_none() && beaver_dropper(record, end).is_none();
        let how = if is_early { "R" } else { "" };
        text += &format!("RE[{}+{}{how}]", MOVES[winner.index()], result.points);
    }
    if let Some(note) = record.main.steps.iter().find_map(Note::of) {
        text += &property(ANALYST, &note.by);
    }
    text
}

/// The nodes after the root.
#[derive(Default)]
struct Nodes {
    text: String,
    /// What is said about moves that have no node of their own, kept for the next node.
    properties: String,
    comment: String,
}

impl Nodes {
    fn set_up(&mut self, start: &Position) {
        if start.phase() == Phase::Opening {
            return;
        }
        let (roller, stakes) = (start.roller(), start.stakes());
        self.text += &format!("\n;PL[{}]AE[a:y]", MOVES[roller.index()]);
        for side in Side::BOTH {
            let men = start.board_of(side).mover();
            let place = |place| format!("[{}]", letter(side, place)).repeat(men.at(place).into());
            let places: String = (1..=BAR).map(place).collect();
            if !places.is_empty() {
                self.text += &format!("{}{places}", MEN[side.index()]);
            }
        }
        let owner = stakes.cube_owner.map_or("c", |side| ["w", "b"][side.index()]);
        self.text += &format!("\n;CV[{}]\n;CP[{owner}]", stakes.cube);
        match start.phase() {
            Phase::Play(dice) => self.dice(roller, dice),
            Phase::Doubled => self.action(roller, "double"),
            _ => {}
        }
    }

    /// Returns the position after the last move.
    fn moves(&mut self, record: &Record) -> Position {
        let mut position = record.start.clone();
        let mut unplayed = None;
        for (index, step) in record.main.steps.iter().enumerate() {
            let before = position.clone();
            if position.play(step.mv).is_err() {
                break;
            }
            self.remarks(&before, step);
            let side = before.turn();
            match (step.mv.0, before.dice()) {
                (Action::Throw(dice), _) => unplayed = Some((side, dice)),
                (Action::Play(play), Some(dice)) => {
                    self.action(side, &format!("{dice}{}", write_play(side, play)));
                    unplayed = None;
                }
                (Action::Double, _) => self.action(side, "double"),
                (Action::Take, _) => self.action(side, "take"),
                (Action::Drop, _) => self.action(side, "drop"),
                (Action::Beaver | Action::Raccoon, _) => {
                    self.action(side, "double");
                    match record.main.steps.get(index + 1).map(|next| next.mv.0) {
                        Some(Action::Raccoon) => {}
                        None if beaver_dropper(record, &position).is_some() => {
                            self.action(!side, "drop")
                        }
                        _ => self.action(!side, "take"),
                    }
                }
                _ => {}
            }
        }
        if let Some((side, dice)) = unplayed {
            self.dice(side, dice);
        }
        position
    }

    fn remarks(&mut self, before: &Position, step: &Step<Move>) {
        append(&mut self.comment, &step.comment);
        if let Some((_, names, value)) = MARKS.iter().find(|mark| mark.0 == step.marks) {
            self.properties += &property(names[usize::from(step.mv.0 == Action::Roll)], value);
        }
        let Some(note) = Note::of(step) else { return };
        if let Some(cube) = note.cube {
            self.properties += &property("DA", &write_cube(before, cube));
        }
        if let Some(luck) = note.luck {
            self.properties += &format!("LU[{luck:.5}]");
            let favoured = if luck > 0.0 { before.roller() } else { !before.roller() };
            let grade = JOKERS.iter().filter(|&&least| luck.abs() > least).count();
            if grade > 0 {
                self.properties += &format!("G{}[{grade}]", MOVES[favoured.index()]);
            }
        }
        if let Some(verdict) = note.verdict(before, step.mv).filter(|_| before.dice().is_some()) {
            self.properties += &format!("A[{}]", verdict.chosen);
            let values = note.plays.iter().filter_map(|play| write_candidate(before, play));
            self.properties.extend(values.map(|value| format!("[{value}]")));
        }
    }

    fn action(&mut self, side: Side, text: &str) {
        self.node(&property(MOVES[side.index()], text));
    }

    fn dice(&mut self, side: Side, dice: Dice) {
        self.node(&format!("PL[{}]DI[{dice}]", MOVES[side.index()]));
    }

    fn node(&mut self, head: &str) {
        self.text += &format!("\n;{head}{}", std::mem::take(&mut self.properties));
        if !self.comment.is_empty() {
            self.text += &property("C", &std::mem::take(&mut self.comment));
        }
    }
}
