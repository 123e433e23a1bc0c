//! Checkers diagrams.

use super::squares::column_and_row;
use super::{Move, Position};
use trilude_core::drawing::{
    self, Drawing, Spot, arrow, groove, label, panel, piece, place, sheen,
};
use trilude_core::{Game, Side};

const SQUARE: f32 = 60.0;
const FRAME: f32 = 26.0;
const SIDE: f32 = 8.0 * SQUARE + 2.0 * FRAME;
const CREAM: &str = "#f0e4c3";
const CROWN: &str = r##"<path d="M-12 8l-3-15 8.5 6L0-11l6.5 10L15-7l-3 15z" fill="#e8b923" stroke="#6b4e00" stroke-linejoin="round"/>"##;
/// By [`Side::index`], a man and then a king.
const PIECES: [[&str; 2]; 2] = [["black-man", "black-king"], ["white-man", "white-king"]];

/// The position, with an arrow for the `best` move.
pub fn draw(position: &Position, best: Option<Move>) -> Drawing {
    let title = format!("Checkers position {position}");
    let mut drawing = Drawing::new(SIDE as u32, SIDE as u32, title, backdrop());
    for square in 1..=32 {
        if let Some(piece) = position.board().piece_at(square) {
            let id = PIECES[piece.side.index()][usize::from(piece.king)];
            drawing.figures.push(place(id, centre(square)));
        }
    }
    drawing.figures.push(caption(position));
    if let Some(mv) = best {
        mark(&mut drawing, mv, drawing::BEST);
    }
    drawing
}

/// Shows a move.
pub fn mark(drawing: &mut Drawing, mv: Move, colour: &str) {
    let route: Vec<_> = mv.route().into_iter().map(centre).collect();
    drawing.figures.push(arrow(&route, colour));
}

fn centre(square: u8) -> Spot {
    let (column, row) = column_and_row(square);
    (FRAME + (column as f32 + 0.5) * SQUARE, FRAME + (row as f32 + 0.5) * SQUARE)
}

/// Stands on the edge of the player whose turn it is.
fn caption(position: &Position) -> String {
    let home = centre(if position.turn() == Side::First { 1 } else { 32 });
    let y = if home.1 < SIDE / 2.0 { FRAME / 2.0 } else { SIDE - FRAME / 2.0 };
    label((SIDE / 2.0, y), 14.0, CREAM, drawing::status(position))
}

fn backdrop() -> String {
    let mut svg = String::from("<defs>");
    for ([man, king], light, dark) in
        [(PIECES[0], "#5d5d63", "#111114"), (PIECES[1], "#ffffff", "#cfc8b8")]
    {
        let shine = format!("{man}-sheen");
        svg += &sheen(&shine, light, dark);
        svg += &piece(man, 23.0, &shine, &(groove(18.0) + &groove(12.0)));
        svg += &piece(king, 23.0, &shine, &(groove(19.0) + CROWN));
    }
    svg += "</defs>";
    svg += &panel((0.0, 0.0), (SIDE, SIDE), 10.0, "#4a3222");
    svg += &panel((FRAME, FRAME), (8.0 * SQUARE, 8.0 * SQUARE), 0.0, CREAM);
    for square in 1..=32 {
        let (x, y) = centre(square);
        let corner = (x - SQUARE / 2.0, y - SQUARE / 2.0);
        svg += &panel(corner, (SQUARE, SQUARE), 0.0, "#9c6b43");
        svg += &label((corner.0 + 8.0, corner.1 + 7.0), 10.0, CREAM, square);
    }
    svg
}
