//! Gomoku diagrams, with row 1 at the bottom.

use super::{Move, Position, Rules};
use trilude_core::Side;
use trilude_core::drawing::{self, Drawing, Spot, disc, label, panel, piece, place, ring, sheen};

const GAP: f32 = 34.0;
const MARGIN: f32 = 40.0;
const CAPTION_HEIGHT: f32 = 18.0;
const STONE_RADIUS: f32 = 15.5;
const WOOD: &str = "#e2b96f";
const INK: &str = "#4a3418";
const FORBIDDEN: &str = "#c62828";
/// By [`Side::index`].
const STONES: [&str; 2] = ["black-stone", "white-stone"];
const NUMBER_COLOURS: [&str; 2] = ["#f4f4f4", "#1a1a1a"];
const THREAT_COLOURS: [&str; 2] = ["#1d4f91", "#b3366b"];

/// The position, with the `best` move ringed. Stones are numbered if their order is known.
pub fn draw(position: &Position, best: Option<Move>) -> Drawing {
    let rules = position.rules();
    let (width, height) = size(rules);
    let title = format!("Gomoku position {position}");
    let mut drawing = Drawing::new(width as u32, height as u32, title, backdrop(rules));
    for (point, side) in position.stones() {
        drawing.figures.push(place(STONES[side.index()], spot(rules, point)));
    }
    for (number, point) in (1..).zip(position.record().into_iter().flatten()) {
        if let Some(side) = (!point.is_pass()).then(|| position.stone(point)).flatten() {
            let colour = NUMBER_COLOURS[side.index()];
            drawing.figures.push(label(spot(rules, point), 13.0, colour, number));
        }
    }
    for point in position.forbidden() {
        drawing.figures.push(label(spot(rules, point), 28.0, FORBIDDEN, '×'));
    }
    for &point in position.offers() {
        drawing.figures.push(disc(spot(rules, point), 11.0, THREAT_COLOURS[0]));
        drawing.figures.push(label(spot(rules, point), 13.0, "#fff", 5));
    }
    let text = format!("{} ({})", drawing::status(position), rules.rule);
    drawing.figures.push(label((width / 2.0, height - CAPTION_HEIGHT + 2.0), 14.0, INK, text));
    if let Some(mv) = best {
        mark(&mut drawing, rules, mv, drawing::BEST);
    }
    drawing
}

/// Shows a move.
pub fn mark(drawing: &mut Drawing, rules: Rules, mv: Move, colour: &str) {
    if mv.is_point() {
        drawing.figures.push(ring(spot(rules, mv), STONE_RADIUS, colour));
    }
}

/// Puts a sign of one or two characters on an empty point, for a threat of `side`.
pub fn mark_threat(drawing: &mut Drawing, rules: Rules, point: Move, side: Side, sign: &str) {
    let spot = spot(rules, point);
    drawing.figures.push(disc(spot, 11.0, THREAT_COLOURS[side.index()]));
    drawing.figures.push(label(spot, 13.0, "#fff", sign));
}

fn size(rules: Rules) -> Spot {
    let length = |points: u8| f32::from(points - 1) * GAP + 2.0 * MARGIN;
    (length(rules.width), length(rules.height) + CAPTION_HEIGHT)
}

fn spot(rules: Rules, point: Move) -> Spot {
    (MARGIN + f32::from(point.x()) * GAP, MARGIN + f32::from(rules.height - 1 - point.y()) * GAP)
}

fn backdrop(rules: Rules) -> String {
    const LABEL_GAP: f32 = 27.0;
    let mut svg = String::from("<defs>");
    for (stone, light, dark) in [(STONES[0], "#60646c", "#08080a"), (STONES[1], "#fff", "#c9c6bd")]
    {
        let shine = format!("{stone}-sheen");
        svg += &(sheen(&shine, light, dark) + &piece(stone, STONE_RADIUS, &shine, ""));
    }
    svg += "</defs>";
    svg += &panel((0.0, 0.0), size(rules), 10.0, WOOD);
    let (right, bottom) = spot(rules, Move::at(rules.width - 1, 0));
    let mut grid = String::new();
    for column in 0..rules.width {
        let (x, _) = spot(rules, Move::at(column, 0));
        grid += &format!("M{x} {MARGIN}V{bottom}");
        for y in [MARGIN - LABEL_GAP, bottom + LABEL_GAP - 3.0] {
            svg += &label((x, y), 12.0, INK, char::from(b'a' + column));
        }
    }
    for row in 0..rules.height {
        let (_, y) = spot(rules, Move::at(0, row));
        grid += &format!("M{MARGIN} {y}H{right}");
        for x in [MARGIN - LABEL_GAP, right + LABEL_GAP] {
            svg += &label((x, y), 12.0, INK, row + 1);
        }
    }
    svg += &format!(r#"<path d="{grid}" stroke="{INK}" stroke-linecap="square"/>"#);
    svg.extend(star_points(rules).map(|point| disc(spot(rules, point), 3.5, INK)));
    svg
}

/// The dots that guide the eye: the fourth line's corners, and the centre if there is one.
fn star_points(rules: Rules) -> impl Iterator<Item = Move> {
    const SMALLEST_WITH_CORNERS: u8 = 11;
    let is_fourth = |at: u8, size: u8| size >= SMALLEST_WITH_CORNERS && (at == 3 || at + 4 == size);
    let is_middle = |at: u8, size: u8| 2 * at + 1 == size;
    rules.points().filter(move |point| {
        is_fourth(point.x(), rules.width) && is_fourth(point.y(), rules.height)
            || is_middle(point.x(), rules.width) && is_middle(point.y(), rules.height)
    })
}
