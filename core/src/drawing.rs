//! The shapes from which the three games' SVG diagrams are made.

use html_escape::encode_text;

use crate::Game;

/// The colour of the move that an engine recommends.
pub const BEST: &str = "#1f9d55";
/// The colour of the move that was played.
pub const PLAYED: &str = "#f4600c";

/// A point on the page: right, then down.
pub type Spot = (f32, f32);

/// A diagram in two layers, so that a page which steps through a game stores the board once.
#[derive(Clone, Debug)]
pub struct Drawing {
    width: u32,
    height: u32,
    /// What it shows, for readers who cannot see it.
    title: String,
    /// The empty board, and the definitions that figures refer to.
    pub backdrop: String,
    /// One SVG element each, the last on top.
    pub figures: Vec<String>,
}

impl Drawing {
    pub fn new(width: u32, height: u32, title: String, backdrop: String) -> Self {
        Self { width, height, title, backdrop, figures: Vec::new() }
    }

    pub fn view_box(&self) -> String {
        format!("0 0 {} {}", self.width, self.height)
    }

    /// A whole SVG file.
    pub fn to_svg(&self) -> String {
        let Self { width, height, backdrop, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{}\" role=\"img\">\n<title>{}</title>\n{backdrop}\n{}\n</svg>\n",
            self.view_box(),
            encode_text(&self.title),
            self.figures.join("\n"),
        )
    }
}

/// Whose move it is, or the result.
pub fn status<G: Game>(position: &G) -> String {
    match position.outcome().map(|outcome| outcome.winner) {
        None => format!("{} to move", G::SIDES[position.turn().index()]),
        Some(Some(winner)) => format!("{} has won", G::SIDES[winner.index()]),
        Some(None) => "Drawn".into(),
    }
}

/// A copy of the definition called `id`, with its origin at the spot.
pub fn place(id: &str, (x, y): Spot) -> String {
    format!(r##"<use href="#{id}" x="{x}" y="{y}"/>"##)
}

/// A rectangle with round corners, from its top left corner.
pub fn panel((x, y): Spot, (width, height): Spot, radius: f32, fill: &str) -> String {
    format!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>"#
    )
}

pub fn disc((x, y): Spot, radius: f32, fill: &str) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#)
}

pub fn ring((x, y): Spot, radius: f32, colour: &str) -> String {
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{colour}" stroke-width="3"/>"#
    )
}

/// Text centred on the spot.
pub fn label((x, y): Spot, size: f32, colour: &str, text: impl ToString) -> String {
    format!(
        "<text x=\"{x}\" y=\"{y}\" dy=\".36em\" font-size=\"{size}\" fill=\"{colour}\" \
         text-anchor=\"middle\" font-family=\"Helvetica,Arial,sans-serif\">{}</text>",
        encode_text(&text.to_string())
    )
}

/// A gradient called `id` that makes a disc look domed and lit from the top left.
pub fn sheen(id: &str, light: &str, dark: &str) -> String {
    format!(
        "<radialGradient id=\"{id}\" cx=\".35\" cy=\".3\" r=\".8\"><stop stop-color=\"{light}\"/>\
         <stop offset=\"1\" stop-color=\"{dark}\"/></radialGradient>"
    )
}

/// Defines a round piece called `id`, with a shadow and with `detail` drawn on top.
pub fn piece(id: &str, radius: f32, sheen: &str, detail: &str) -> String {
    format!(
        "<g id=\"{id}\"><circle cx=\"1\" cy=\"2\" r=\"{radius}\" opacity=\".35\"/>\
         <circle r=\"{radius}\" fill=\"url(#{sheen})\" stroke=\"#000\" stroke-opacity=\".4\"/>\
         {detail}</g>"
    )
}

/// The groove that is turned into a draughtsman's face.
pub fn groove(radius: f32) -> String {
    format!(r##"<circle r="{radius}" fill="none" stroke="#888" stroke-opacity=".45"/>"##)
}

/// An arrow through the spots, with its tip on the last.
pub fn arrow(route: &[Spot], colour: &str) -> String {
    const HEAD_LENGTH: f32 = 18.0;
    const HEAD_HALF_WIDTH: f32 = 10.0;
    let [earlier @ .., (x0, y0), (x, y)] = route else { return String::new() };
    let length = (x - x0).hypot(y - y0).max(1.0);
    let (dx, dy) = ((x - x0) / length, (y - y0) / length);
    let neck = (x - dx * HEAD_LENGTH, y - dy * HEAD_LENGTH);
    let barb = |side: f32| (neck.0 - dy * side, neck.1 + dx * side);
    let points = |spots: &[Spot]| {
        spots.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
    };
    format!(
        "<g opacity=\".85\"><polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" \
         stroke-width=\"7\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\
         <polygon points=\"{}\" fill=\"{colour}\"/></g>",
        points(&[earlier, &[(*x0, *y0), neck]].concat()),
        points(&[barb(HEAD_HALF_WIDTH), (*x, *y), barb(-HEAD_HALF_WIDTH)]),
    )
}
