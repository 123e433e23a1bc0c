//! One self-contained web page on which to step through reviewed games.
//!
//! Each game is written as it comes, as a block of JSON. The script puts users' text on the page
//! only as text; the one kind of markup in the data is our own diagrams.

use std::collections::HashMap;
use std::io::{self, Write};

use html_escape::encode_text;
use serde_json::{Value, json};

use super::findings::Mistake;
use super::report::rounded;
use super::{Review, Reviewed};
use crate::Side;
use trilude_core::drawing::{self, Drawing};
use trilude_core::record::{RecordError, Variation, append};

pub(crate) struct Page<W> {
    sink: W,
    /// Stored once for a run of games on the same board.
    backdrop: String,
}

impl<W: Write> Page<W> {
    pub fn new(mut sink: W, title: &str) -> io::Result<Self> {
        let head = include_str!("head.html").replace("/* style */", include_str!("style.css"));
        sink.write_all(head.replace("<!-- title -->", &encode_text(title)).as_bytes())?;
        Ok(Self { sink, backdrop: String::new() })
    }

    pub fn add<G: Reviewed>(&mut self, number: u64, review: &Review<G>) -> io::Result<()> {
        let board = review.record.start.draw(None);
        if board.backdrop != self.backdrop {
            let data = json!({ "viewBox": board.view_box(), "svg": board.backdrop });
            self.block("board", "", &data)?;
            self.backdrop = board.backdrop;
        }
        self.block("game", &format!("{number}. {}", review.title()), &game(review))
    }

    pub fn add_error(&mut self, number: u64, error: &RecordError) -> io::Result<()> {
        let data = json!({ "summary": [error.to_string()], "tags": [], "frames": [] });
        self.block("game", &format!("{number}. Could not be read"), &data)
    }

    pub fn finish(mut self) -> io::Result<W> {
        writeln!(self.sink, "<script>\n{}</script>\n</body>\n</html>", include_str!("viewer.js"))?;
        Ok(self.sink)
    }

    fn block(&mut self, class: &str, title: &str, data: &Value) -> io::Result<()> {
        // Without a `<`, nothing in the data can end the element.
        let data = data.to_string().replace('<', "\\u003c");
        let title = html_escape::encode_double_quoted_attribute(title);
        writeln!(
            self.sink,
            r#"<script type="application/json" class="{class}" title="{title}">{data}</script>"#
        )
    }
}

/// The distinct figures of a game's diagrams, which its frames refer to by number.
#[derive(Default)]
struct Figures {
    list: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Figures {
    fn number(&mut self, drawing: Drawing) -> Vec<usize> {
        let number = |figure: String| {
            *self.numbers.entry(figure).or_insert_with_key(|figure| {
                self.list.push(figure.clone());
                self.list.len() - 1
            })
        };
        drawing.figures.into_iter().map(number).collect()
    }
}

fn game<G: Reviewed>(review: &Review<G>) -> Value {
    let Review { record, positions, findings, .. } = review;
    let mut mistakes = findings.iter().flat_map(|findings| &findings.mistakes).peekable();
    let mut figures = Figures::default();
    let mut frame = |label: &str, drawing, comment: &str, index: usize| {
        let mut frame =
            json!({ "label": label, "figures": figures.number(drawing), "comment": comment });
        if let Some(standing) = findings.as_ref().and_then(|findings| findings.standings[index]) {
            frame["prospects"] = rounded(standing.prospects).into();
            frame["score"] = standing.score.to_string().into();
        }
        frame
    };
    let mut frames = vec![frame("Start", record.start.draw(None), &record.main.comment, 0)];
    let mut comment = String::new();
    for (index, step) in record.main.steps.iter().enumerate() {
        let mistake = mistakes.next_if(|mistake| mistake.step == index);
        append(&mut comment, &step.comment);
        if !G::is_listed(step.mv) && mistake.is_none() {
            continue;
        }
        let before = &positions[index];
        let marks =
            mistake.filter(|_| step.marks.is_empty()).map(|mistake| mistake.severity.marks());
        let label = review.quote(index) + marks.unwrap_or(&step.marks);
        let drawing = illustrate(review, index, mistake);
        let mut shown = frame(&label, drawing, &std::mem::take(&mut comment), index + 1);
        shown["side"] = before.turn().index().into();
        shown["variations"] = step.alternatives.iter().map(|line| spell(before, line)).collect();
        if let Some(mistake) = mistake {
            shown["severity"] = mistake.severity.name().into();
            shown["verdict"] = review.describe_mistake(mistake).into();
            shown["better"] = before.format_line(&mistake.better).join(" ").into();
        }
        frames.push(shown);
    }
    let last = positions.len() - 1;
    if last > 0 {
        frames.push(frame("End", positions[last].draw(None), &comment, last));
    }
    let player = |side: Side| match (record.player(side), G::SIDES[side.index()]) {
        (name, colour) if name == colour => name.to_owned(),
        (name, colour) => format!("{name} ({colour})"),
    };
    json!({
        "players": ([Side::First, Side::Second].map(player)),
        "tags": record.tags.iter().collect::<Vec<_>>(),
        "summary": review.summary(),
        "figures": figures.list,
        "frames": frames,
    })
}

/// A mistake is shown on the position before it, beside the better move.
fn illustrate<G: Reviewed>(
    review: &Review<G>,
    index: usize,
    mistake: Option<&Mistake<G::Move>>,
) -> Drawing {
    let before = &review.positions[index];
    let is_ahead = G::SHOWS_MOVE_AHEAD || mistake.is_some();
    let mut drawing = if is_ahead { before } else { &review.positions[index + 1] }.draw(None);
    let played = review.record.main.steps[index].mv;
    if G::is_listed(played) {
        before.mark(&mut drawing, played, drawing::PLAYED);
    }
    if let Some(mistake) = mistake {
        before.mark(&mut drawing, mistake.better[0], drawing::BEST);
    }
    drawing
}

/// A variation's own moves and comments, without the variations within it.
fn spell<G: Reviewed>(start: &G, variation: &Variation<G::Move>) -> String {
    let mut text = variation.comment.clone();
    let moves: Vec<_> = variation.moves().collect();
    for (mv, step) in start.format_line(&moves).into_iter().zip(&variation.steps) {
        append(&mut text, &(mv + &step.marks));
        append(&mut text, &step.comment);
    }
    text
}
