//! The board as plain text, with the points as the roller numbers them.

use crate::board::{BAR, Board};
use crate::position::{Phase, Position};
use trilude_core::{Game, Outcome, Side};

/// A taller stack shows its count in its last row.
const ROWS: u8 = 5;
const EDGE: &str = "+------------------+---+------------------+";

/// The bottom player's points along the top edge, and along the bottom one.
const TOP: [u8; 12] = [13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24];
const BOTTOM: [u8; 12] = [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

pub fn diagram(position: &Position) -> String {
    let [top, bottom] =
        if position.roller() == Side::First { [TOP, BOTTOM] } else { [BOTTOM, TOP] };
    let mut rows = board_rows(position.board_of(Side::First));
    rows[usize::from(ROWS)] += &format!("  {}", terms(position));
    let mut lines = vec![numbers(top), format!("{EDGE}  {}", player(position, Side::Second))];
    lines.extend(rows);
    lines.push(format!("{EDGE}  {}", player(position, Side::First)));
    lines.extend([numbers(bottom), status(position)]);
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The rows between the board's edges, with the mover as X at the bottom.
pub fn board_rows(board: Board) -> Vec<String> {
    // A man on the bar stands in the half where it must enter.
    let bars = [(Side::First, board.mover().bar()), (Side::Second, board.opponent().bar())];
    let mut rows: Vec<_> = (1..=ROWS).map(|height| row(board, TOP, bars[0], height)).collect();
    rows.push(format!("|{0:18}|BAR|{0:18}|", ""));
    rows.extend((1..=ROWS).rev().map(|height| row(board, BOTTOM, bars[1], height)));
    rows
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
    format!("{}: {} pips, {} off, score {score}", name(side), men.pips(), position.off(side))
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
    let raccoons = if stakes.raccoons { " and raccoons" } else { "" };
    format!("{play}{jacoby}{beavers}{raccoons}, {cube}")
}

fn status(position: &Position) -> String {
    if let Some(Outcome { winner: Some(winner), points, reason, .. }) = position.outcome() {
        let plural = if points == 1 { "" } else { "s" };
        return format!("{} wins {points} point{plural} ({reason})", name(winner));
    }
    let (roller, other) = (name(position.roller()), name(!position.roller()));
    match position.phase() {
        Phase::Play(dice) => format!("{roller} to play {dice}"),
        Phase::Beavered => format!("{other} beavers; {roller} to roll or raccoon"),
        Phase::Doubled => format!("{roller} doubles; {other} to take or drop"),
        _ if position.has_cube_decision() => format!("{roller} to roll or double"),
        _ => format!("{roller} to roll"),
    }
}
