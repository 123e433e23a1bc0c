//! Answers as JSON, with the same keys on the command line and in the npm package.

use serde_json::{Value, json};
use trilude_core::{Analysis, Game, Line, Score, Side};

/// What `trilude GAME show --json` prints for every game, with no move.
pub fn position<G: Game>(position: &G) -> Value {
    let name = |side: Side| G::SIDES[side.index()];
    let outcome = position.outcome().map(|outcome| {
        json!({ "winner": outcome.winner.map(name), "points": outcome.points, "reason": outcome.reason })
    });
    json!({
        "position": position.to_string(),
        "turn": name(position.turn()),
        "outcome": outcome,
        "diagram": position.diagram(),
    })
}

/// What `trilude GAME best --json` prints for every game.
pub fn analysis<G: Game>(position: &G, analysis: &Analysis<G::Move>) -> Value {
    let lines = analysis.lines.iter().filter(|line| !G::is_pass(line.moves[0]));
    let top: Vec<_> = lines.map(|line| line_keys(position, line)).collect();
    let score = analysis.lines.first().map(|line| score_number(line.score));
    let mut json =
        top.first().cloned().unwrap_or_else(|| json!({ "move": null, "score": score, "pv": [] }));
    json["depth"] = analysis.depth.into();
    json["nodes"] = analysis.nodes.into();
    json["source"] = analysis.source.unwrap_or("search").into();
    json["top"] = top.into();
    json
}

fn line_keys<G: Game>(position: &G, line: &Line<G::Move>) -> Value {
    let pv = position.format_line(&line.moves);
    let mut json = json!({ "move": pv.first(), "score": score_number(line.score), "pv": pv });
    let (result, distance) = match line.score {
        Score::Win(plies) => ("win", ("plies", Some(plies))),
        Score::Loss(plies) => ("loss", ("plies", Some(plies))),
        Score::TableWin(mtc) => ("win", ("mtc", mtc)),
        Score::TableLoss(mtc) => ("loss", ("mtc", mtc)),
        Score::TableDraw => ("draw", ("mtc", Some(0))),
        _ => return json,
    };
    json["result"] = result.into();
    json[distance.0] = distance.1.into();
    json
}

fn score_number(score: Score) -> Value {
    match score {
        Score::Equity(equity) => rounded(equity),
        score => score.centi().into(),
    }
}

/// A chance or an equity, without the noise of its last binary digits.
pub fn rounded(value: f32) -> Value {
    ((f64::from(value) * 1e5).round() / 1e5).into()
}
