//! The board as plain text, with the bottom player's point numbers.

use crate::board::{BAR, Board};
use crate::position::{Phase, Position};
use trilude_core::{Game, Outcome, Side};

/// A taller stack shows its count in its last row.
const ROWS: u8 = 5;
const EDGE: &str = "+------------------+---+------------------+";

pub fn diagram(position: &Position) -> String {
    let board = position.board_of(Side::First);
    let top: [u8; 12] = std::array::from_fn(|column| 13 + column as u8);
    let bottom = top.map(|point| BAR - point);
    // A man on the bar stands in the half where it must enter.
    let bar = |side| (side, position.board_of(side).mover().bar());
    let mut lines = vec![numbers(top), format!("{EDGE}  {}", player(position, Side::Second))];
    lines.extend((1..=ROWS).map(|height| row(board, top, bar(Side::First), height)));
    lines.push(format!("|{0:18}|BAR|{0:18}|  {1}", "", terms(position)));
    lines.extend((1..=ROWS).rev().map(|height| row(board, bottom, bar(Side::Second), height)));
    lines.push(format!("{EDGE}  {}", player(position, Side::First)));
    lines.extend([numbers(bottom), status(position)]);
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn name(side: Side) -> &'static str {
    Position::SIDES[side.index()]
}

fn numbers(points: [u8; 12]) -> String {
    let labels = points.map(|point| format!("{point:2} "));
    format!(" {}     {}", labels[..6].concat(), labels[6..].concat())
}

fn row(board: Board, points: [u8; 12], bar: (Side, u8), height: u8) -> String {
    let cell = |(side, men): (Side, u8)| match men {
        _ if men < height => "   ".into(),
        _ if men > ROWS && height == ROWS => format!("{men:2} "),
        _ => format!(" {} ", name(side)),
    };
    let cells = points.map(|point| match board.mover().at(point) {
        0 => cell((Side::Second, board.opponent().at(BAR - point))),
        men => cell((Side::First, men)),
    });
    format!("|{}|{}|{}|", cells[..6].concat(), cell(bar), cells[6..].concat())
}

fn player(position: &Position, side: Side) -> String {
    let men = position.board_of(side).mover();
    let score = position.stakes().score[side.index()];
    format!("{}: {} pips, {} off, score {score}", name(side), men.pips(), men.off())
}

fn terms(position: &Position) -> String {
    let stakes = position.stakes();
    let length = stakes.match_length;
    let play = if stakes.is_money() { "Money".into() } else { format!("Match to {length}") };
    let cube = match stakes.cube_owner {
        _ if stakes.crawford => "Crawford game".into(),
        _ if stakes.is_cubeless() => "no cube".into(),
        Some(owner) => format!("{} has the cube at {}", name(owner), stakes.cube),
        None => format!("cube at {}", stakes.cube),
    };
    let jacoby = if stakes.jacoby { ", Jacoby" } else { "" };
    let beavers = if stakes.beavers { ", beavers" } else { "" };
    format!("{play}{jacoby}{beavers}, {cube}")
}

fn status(position: &Position) -> String {
    if let Some(Outcome { winner: Some(winner), points, reason, .. }) = position.outcome() {
        let plural = if points == 1 { "" } else { "s" };
        return format!("{} wins {points} point{plural} ({reason})", name(winner));
    }
    let (roller, other) = (name(position.roller()), name(!position.roller()));
    match position.phase() {
        Phase::Play(dice) => format!("{roller} to play {dice}"),
        Phase::Doubled => format!("{roller} doubles; {other} to take or drop"),
        _ if position.has_cube_decision() => format!("{roller} to roll or double"),
        _ => format!("{roller} to roll"),
    }
}
