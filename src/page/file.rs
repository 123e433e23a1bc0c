//! The board and its games as one HTML file, which needs no engine and no network.
//!
//! Each game is a line of base64, its sheet deflated, which the page unpacks when that game is
//! opened. The list of the games follows as JSON.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use html_escape::encode_text;
use serde_json::{Value, json};
use trilude_core::record::RecordError;

use super::depicted::Depicted;
use super::sheet::{Heading, Lister, Sheet, match_report};
use crate::review::Review;

pub(crate) const SCRIPT: &str = include_str!("../../web/dist/board.js");
pub(crate) const STYLE: &str = include_str!("../../web/dist/board.css");

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' \
    viewBox='0 0 32 30' stroke='gray'%3E%3Ccircle cx='16' cy='9' r='8' fill='chocolate'/%3E\
    %3Ccircle cx='8' cy='22' r='7'/%3E%3Ccircle cx='24' cy='22' r='7' fill='ivory'/%3E%3C/svg%3E";
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/// The start of a page's HTML, up to where its style goes.
pub(crate) fn head(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<link rel=\"icon\" href=\"{ICON}\">\n",
        encode_text(title)
    )
}

/// Writes each game as it comes.
pub(crate) struct Page<G: Depicted, W> {
    sink: W,
    title: String,
    packer: ZlibEncoder<Vec<u8>>,
    lister: Lister<G>,
    headings: Vec<Heading>,
    /// The reviewed games of the match that is being added, and the reports on those before.
    unreported: Vec<Review<G>>,
    matches: Vec<Value>,
}

impl<G: Depicted, W: Write> Page<G, W> {
    pub fn new(mut sink: W, title: &str) -> io::Result<Self> {
        write!(
            sink,
            "{}<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <style>{STYLE}</style>\n<body>\n<script type=\"text/plain\" id=\"games\">",
            head(title)
        )?;
        let packer = ZlibEncoder::new(Vec::new(), Compression::default());
        let (lister, headings, unreported, matches) = Default::default();
        Ok(Self { sink, title: title.into(), packer, lister, headings, unreported, matches })
    }

    pub fn add(&mut self, review: Review<G>) -> io::Result<()> {
        let heading = self.lister.add(Ok(&review.record));
        self.add_sheet(heading, Some(&Sheet::new(&review)))?;
        if review.findings.is_some() {
            self.unreported.push(review);
        }
        Ok(())
    }

    pub fn add_error(&mut self, error: &RecordError) -> io::Result<()> {
        let heading = self.lister.add(Err(error));
        self.add_sheet(heading, None)
    }

    pub fn add_sheet(&mut self, heading: Heading, sheet: Option<&Sheet>) -> io::Result<()> {
        if heading.group == self.headings.len() {
            self.report();
        }
        self.headings.push(heading);
        self.packer.write_all(&serde_json::to_vec(&sheet)?)?;
        writeln!(self.sink, "{}", BASE64_STANDARD.encode(self.packer.reset(Vec::new())?))
    }

    fn report(&mut self) {
        let group = self.headings.last().map_or(0, |heading| heading.group);
        self.matches.extend(match_report(group, &std::mem::take(&mut self.unreported)));
    }

    /// `event` is the standings, where the games are those of a match between engines.
    pub fn finish(mut self, event: Option<Value>) -> io::Result<W> {
        self.report();
        let Self { mut sink, title, headings, matches, .. } = self;
        let index =
            json!({ "title": title, "headings": headings, "matches": matches, "event": event });
        // Without a `<`, nothing in the data can end the element.
        let index = index.to_string().replace('<', "\\u003c");
        writeln!(
            sink,
            "</script>\n<script type=\"application/json\" id=\"index\">{index}</script>\n\
             <script>{SCRIPT}</script>"
        )?;
        Ok(sink)
    }
}
