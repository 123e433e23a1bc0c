//! The status line, which is all of the analysis that the GUI shows.

use trilude_checkers::{Move, Position};
use trilude_core::{Analysis, Game as _, Line};

/// About as many as the status bar has room for.
const LINE_PLIES: usize = 14;

/// Describes a search so far: one line of play, or every move with its score.
pub fn describe(position: &Position, analysis: &Analysis<Move>) -> String {
    let origin = analysis.source.map_or_else(
        || {
            let Analysis { depth, selective_depth, elapsed, .. } = analysis;
            let (seconds, speed) = (elapsed.as_secs_f64(), analysis.nodes_per_second() / 1000);
            format!("depth {depth}/{selective_depth}, {seconds:.1} s, {speed} kN/s")
        },
        str::to_owned,
    );
    let scored =
        |line: &Line<Move>| format!("{} {}", position.format_move(line.moves[0]), line.score);
    match &analysis.lines[..] {
        [line] => {
            let play = position.format_line(&line.moves[..line.moves.len().min(LINE_PLIES)]);
            format!("{} | {origin} | {}", line.score, play.join(" "))
        }
        lines => format!("{origin} | {}", lines.iter().map(scored).collect::<Vec<_>>().join("; ")),
    }
}
