//! Backgammon diagrams. X is dark, sits at the bottom and bears off to the right.

use super::board::{BAR, Board, OFF};
use super::position::{Action, Phase};
use super::{Move, Position};
use trilude_core::drawing::{
    self, Drawing, Spot, arrow, disc, groove, label, panel, piece, place, sheen,
};
use trilude_core::{Game, Side};

/// The width of a point and of the bar.
const POINT: f32 = 42.0;
const MAN: f32 = 38.0;
/// A taller stack shows its count on its last man.
const STACK: u8 = 5;
const LEFT: f32 = 60.0;
const TOP: f32 = 50.0;
const FIELD_HEIGHT: f32 = 440.0;
const TRAY_X: f32 = LEFT + 13.0 * POINT + 30.0;
const BAR_X: f32 = LEFT + 6.5 * POINT;
const MIDDLE_Y: f32 = TOP + FIELD_HEIGHT / 2.0;
const WIDTH: f32 = TRAY_X + 30.0;
const HEIGHT: f32 = FIELD_HEIGHT + 2.0 * TOP;
const CREAM: &str = "#f0e4c3";
const FELT: &str = "#dcc9a0";
/// By [`Side::index`].
const MEN: [&str; 2] = ["x-man", "o-man"];
const BODIES: [&str; 2] = ["#26262b", "#f7f4ea"];

/// The position, with arrows for the `best` play, or the name of the best cube action.
pub fn draw(position: &Position, best: Option<Move>) -> Drawing {
    let title = format!("Backgammon position {position}");
    let mut drawing = Drawing::new(WIDTH as u32, HEIGHT as u32, title, backdrop());
    for side in Side::BOTH {
        drawing.figures.extend(men(position, side));
        drawing.figures.push(caption(position, side));
    }
    drawing.figures.extend([numbers(position.roller()), cube(position), dice(position)]);
    if let Some(mv) = best {
        mark(&mut drawing, position, mv, drawing::BEST);
    }
    drawing
}

/// Shows a move from the position.
pub fn mark(drawing: &mut Drawing, position: &Position, mv: Move, colour: &str) {
    let side = position.turn();
    if let Action::Play(play) = mv.0 {
        let mut board: Board = position.board();
        let absent = board.mover().off() - position.off(side);
        for step in play.steps() {
            let from = spot(side, step.from, board.mover().at(step.from));
            board = board.step(step).unwrap_or(board);
            let absent = if step.to() == OFF { absent } else { 0 };
            let to = spot(side, step.to(), board.mover().at(step.to()) - absent);
            drawing.figures.push(arrow(&[from, to], colour));
        }
    } else {
        let (x, y) = (dice_x(side), MIDDLE_Y);
        let badge = panel((x - 50.0, y - 15.0), (100.0, 30.0), 15.0, colour);
        let word = label((x, y), 16.0, "#fff", position.format_move(mv));
        drawing.figures.push(format!("<g>{badge}{word}</g>"));
    }
}

/// The x of one of the bottom player's points, and whether it hangs from the top edge.
fn column(point: u8) -> (f32, bool) {
    let is_top = point > 12;
    let index = if is_top { point - 13 } else { 12 - point };
    (LEFT + (f32::from(index + u8::from(index >= 6)) + 0.5) * POINT, is_top)
}

/// The y that lies `depth` inside the top or the bottom edge.
fn inset(is_top: bool, depth: f32) -> f32 {
    if is_top { TOP + depth } else { TOP + FIELD_HEIGHT - depth }
}

/// Where the `nth` man, from 1, stands at a place in its own side's numbering.
fn spot(side: Side, place: u8, nth: u8) -> Spot {
    const SLAB: f32 = 12.0;
    let is_bottom = side == Side::First;
    let height = (f32::from(nth.min(STACK)) - 0.5) * MAN;
    match place {
        OFF => (TRAY_X, inset(!is_bottom, (f32::from(nth) - 0.5) * SLAB + 2.0)),
        // A man on the bar stands in the half where it must enter.
        BAR => (BAR_X, inset(is_bottom, FIELD_HEIGHT / 2.0 - 26.0 - height)),
        point => {
            let (x, is_top) = column(if is_bottom { point } else { BAR - point });
            (x, inset(is_top, height))
        }
    }
}

fn men(position: &Position, side: Side) -> Vec<String> {
    let men = position.board_of(side).mover();
    let mut figures = Vec::new();
    for nth in 1..=position.off(side) {
        let (x, y) = spot(side, OFF, nth);
        figures.push(panel((x - 18.0, y - 5.0), (36.0, 10.0), 3.0, BODIES[side.index()]));
    }
    for point in 1..=BAR {
        let count = men.at(point);
        let stack = 1..=count.min(STACK);
        figures.extend(stack.map(|nth| place(MEN[side.index()], spot(side, point, nth))));
        if count > STACK {
            figures.push(label(spot(side, point, STACK), 17.0, BODIES[(!side).index()], count));
        }
    }
    figures
}

fn caption(position: &Position, side: Side) -> String {
    let stakes = position.stakes();
    let mut text = format!(
        "{}: {} pips, score {}",
        Position::SIDES[side.index()],
        position.board_of(side).mover().pips(),
        stakes.score[side.index()]
    );
    if !stakes.is_money() {
        text += &format!(
            " of {}{}",
            stakes.match_length,
            if stakes.crawford { ", Crawford" } else { "" }
        );
    }
    let state = match position.outcome() {
        Some(outcome) if outcome.winner == Some(side) => format!("wins {}", outcome.points),
        None if position.turn() == side => match position.phase() {
            Phase::Doubled => "to take or drop".into(),
            Phase::Beavered => "to roll or raccoon".into(),
            Phase::Play(dice) => format!("to play {dice}"),
            _ => "on roll".into(),
        },
        _ => String::new(),
    };
    if !state.is_empty() {
        text += &format!(" · {state}");
    }
    label((BAR_X, inset(side == Side::Second, -34.0)), 15.0, CREAM, text)
}

/// The points' numbers as the roller counts them.
fn numbers(roller: Side) -> String {
    let number = |point| {
        let (x, is_top) = column(point);
        let own = if roller == Side::First { point } else { BAR - point };
        label((x, inset(is_top, -11.0)), 12.0, FELT, own)
    };
    format!("<g>{}</g>", (1..BAR).map(number).collect::<String>())
}

fn cube(position: &Position) -> String {
    const SIZE: f32 = 36.0;
    let stakes = position.stakes();
    let (value, (x, y)) = match stakes.cube_owner {
        _ if stakes.crawford || stakes.is_cubeless() => return String::new(),
        _ if position.phase() == Phase::Doubled => {
            (2 * stakes.cube, (dice_x(position.roller()), MIDDLE_Y))
        }
        Some(owner) => (stakes.cube, (LEFT / 2.0, inset(owner == Side::Second, SIZE / 2.0))),
        None => (stakes.cube, (LEFT / 2.0, MIDDLE_Y)),
    };
    let face = panel((x - SIZE / 2.0, y - SIZE / 2.0), (SIZE, SIZE), 6.0, "#fffdf5");
    format!("<g>{face}{}</g>", label((x, y), if value < 100 { 21.0 } else { 12.0 }, "#222", value))
}

/// A player throws in the half of the board to their right.
fn dice_x(side: Side) -> f32 {
    BAR_X + if side == Side::First { 3.5 * POINT } else { -3.5 * POINT }
}

fn dice(position: &Position) -> String {
    /// Where the pips lie on a 3 by 3 grid, numbered from the top left.
    const PIPS: [&[u8]; 6] =
        [&[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 2, 3, 5, 6, 8]];
    let Some(dice) = position.dice() else { return String::new() };
    let side = position.roller();
    let mut svg = String::new();
    for (die, x) in [(dice.high(), dice_x(side) - 23.0), (dice.low(), dice_x(side) + 23.0)] {
        svg += &panel((x - 18.0, MIDDLE_Y - 18.0), (36.0, 36.0), 7.0, BODIES[side.index()]);
        for pip in PIPS[usize::from(die) - 1] {
            let [dx, dy] = [pip % 3, pip / 3].map(|cell| 9.5 * (f32::from(cell) - 1.0));
            svg += &disc((x + dx, MIDDLE_Y + dy), 3.4, BODIES[(!side).index()]);
        }
    }
    format!("<g>{svg}</g>")
}

fn backdrop() -> String {
    let mut svg = String::from("<defs>");
    for (man, light, dark) in [(MEN[0], "#5d5d63", "#111114"), (MEN[1], "#ffffff", "#d5cfc0")] {
        let shine = format!("{man}-sheen");
        svg += &(sheen(&shine, light, dark) + &piece(man, MAN / 2.0, &shine, &groove(13.0)));
    }
    svg += "</defs>";
    svg += &panel((0.0, 0.0), (WIDTH, HEIGHT), 10.0, "#4a3222");
    svg += &panel((LEFT, TOP), (13.0 * POINT, FIELD_HEIGHT), 0.0, FELT);
    svg += &panel((BAR_X - POINT / 2.0, TOP), (POINT, FIELD_HEIGHT), 0.0, "#7a5537");
    svg += &panel((TRAY_X - POINT / 2.0, TOP), (POINT, FIELD_HEIGHT), 4.0, "#7a5537");
    for point in 1..BAR {
        let (x, is_top) = column(point);
        let (base, tip) = (inset(is_top, 0.0), inset(is_top, f32::from(STACK) * MAN));
        let colour = if point % 2 == 0 { "#a8452f" } else { "#5b7f6b" };
        let left = x - POINT / 2.0;
        svg += &format!(r#"<path d="M{left} {base}h{POINT}L{x} {tip}z" fill="{colour}"/>"#);
    }
    svg
}
