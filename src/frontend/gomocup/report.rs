//! Tells the manager what a search is finding.

use trilude_protocols::gomocup::{Live, Point, Reply};

use super::settings::Settings;
use crate::frontend::driver::Output;
use crate::wire::gomocup::to_point;
use crate::{Analysis, Line, Score};
use trilude_gomoku::{Move, Rules, win_rate};

/// The bits of `INFO show_detail`.
const MARKS_ON_THE_BOARD: u32 = 1;
const ANALYSIS_TABLE: u32 = 2;

pub struct Reporter {
    detail: u32,
    /// Whether someone is watching, so that every depth is told and not only the last.
    is_watched: bool,
    /// Yixin-Board sends a point as row and column, and numbers its rows from the bottom.
    yixin_rows: Option<u8>,
    /// The lines that were told last.
    told: Vec<Line<Move>>,
}

impl Reporter {
    pub fn new(settings: &Settings, rules: Rules, lines: usize) -> Self {
        Self {
            detail: settings.detail,
            is_watched: settings.manager.is_yixin() || settings.detail > 0 || lines > 1,
            yixin_rows: settings.manager.is_yixin().then_some(rules.width),
            told: Vec::new(),
        }
    }

    pub fn iteration(&mut self, output: &mut Output, analysis: &Analysis<Move>) {
        if self.is_watched {
            self.tell(output, analysis);
        }
    }

    pub fn finish(&mut self, output: &mut Output, analysis: &Analysis<Move>) {
        if self.told != analysis.lines {
            self.tell(output, analysis);
        }
    }

    fn tell(&mut self, output: &mut Output, analysis: &Analysis<Move>) {
        self.told.clone_from(&analysis.lines);
        for (index, line) in analysis.lines.iter().enumerate() {
            output.send(Reply::Message(self.summary(analysis, index, line)));
            if self.detail & ANALYSIS_TABLE != 0 {
                table_row(analysis, index, line).for_each(|reply| output.send(reply));
            }
        }
        if self.detail & MARKS_ON_THE_BOARD != 0 {
            marks(analysis).for_each(|mark| output.send(Reply::Live(mark)));
        }
    }

    /// One line of play, in the form that pygomo reads.
    fn summary(&self, analysis: &Analysis<Move>, index: usize, line: &Line<Move>) -> String {
        let rank = if analysis.lines.len() > 1 {
            format!(" multipv {}", index + 1)
        } else {
            String::new()
        };
        let names: Vec<_> = points(line).into_iter().map(|point| self.name(point)).collect();
        format!(
            "depth {}-{}{rank} ev {} n {} n/ms {} tm {} pv {}",
            analysis.depth,
            analysis.selective_depth,
            score(line.score),
            analysis.nodes,
            analysis.nodes_per_second() / 1000,
            analysis.elapsed.as_millis(),
            names.join(" "),
        )
    }

    /// A point as the manager's board labels it.
    fn name(&self, Point { x, y }: Point) -> String {
        let (column, row) = self.yixin_rows.map_or((x, y + 1), |rows| (y, rows - x));
        format!("{}{row}", char::from(b'A' + column))
    }
}

fn points(line: &Line<Move>) -> Vec<Point> {
    line.moves.iter().take_while(|mv| !mv.is_pass()).copied().map(to_point).collect()
}

fn score(score: Score) -> String {
    match score {
        Score::Win(plies) => format!("+M{plies}"),
        Score::Loss(plies) => format!("-M{plies}"),
        other => other.centi().to_string(),
    }
}

fn table_row(
    analysis: &Analysis<Move>,
    index: usize,
    line: &Line<Move>,
) -> impl Iterator<Item = Reply> {
    let row = [
        ("PV", index.to_string()),
        ("NUMPV", analysis.lines.len().to_string()),
        ("DEPTH", analysis.depth.to_string()),
        ("EVAL", score(line.score)),
        ("WINRATE", format!("{:.4}", win_rate(line.score))),
        ("BESTLINE", Reply::Moves(points(line)).to_string()),
        ("PV", "DONE".into()),
    ];
    row.into_iter().map(|(key, value)| Reply::Info { key: key.into(), value })
}

fn marks(analysis: &Analysis<Move>) -> impl Iterator<Item = Live> {
    let first = |line| points(line).first().copied();
    let best = analysis.lines.first().and_then(|line| {
        Some([Live::Best(first(line)?), Live::Value(line.score.centi()), Live::Line(points(line))])
    });
    let lost = analysis.lines.iter().filter(|line| matches!(line.score, Score::Loss(_)));
    best.into_iter().flatten().chain(lost.filter_map(first).map(Live::Lose))
}
