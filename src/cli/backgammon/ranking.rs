//! Backgammon's answer to `best`: a table fit to paste in a forum.

use serde_json::json;

use crate::cli::Answer;
use crate::cli::best::{effort, rounded};
use crate::cli::describe::picture;
use crate::{Analysis, Game, Score};
use trilude_backgammon::engine::eval::Chances;
use trilude_backgammon::nactation::{Names, Spelling};
use trilude_backgammon::{Engine, Move, Position};

struct Row {
    text: String,
    name: Option<String>,
    equity: f32,
    chances: Option<Chances>,
}

/// Gives each ranked move its Nactation name, its loss against the best and its five chances.
pub fn extend(
    engine: &Engine,
    position: &Position,
    analysis: &Analysis<Move>,
    answer: &mut Answer,
) {
    let names = Names::of(position);
    let rows = analysis.lines.iter().filter_map(|line| {
        let (mv, Score::Equity(equity)) = (line.moves[0], line.score) else { return None };
        let name = names.as_ref().and_then(|names| names.write(mv, Spelling::Customary));
        Some(Row { text: position.format_move(mv), name, equity, chances: engine.chances(mv) })
    });
    let rows: Vec<_> = rows.collect();
    let Some(best) = rows.first() else { return };
    answer.text = format!("{}\n{}{}", picture(position), table(&rows), effort(analysis));
    answer.json["name"] = json!(best.name);
    for (row, entry) in rows.iter().zip(answer.json["top"].as_array_mut().into_iter().flatten()) {
        entry["name"] = json!(row.name);
        entry["equity"] = rounded(row.equity);
        entry["loss"] = rounded(best.equity - row.equity);
        for (key, chance) in Chances::NAMES
            .into_iter()
            .zip(row.chances.iter().flat_map(|chances| chances.to_array()))
        {
            entry[key] = rounded(chance);
        }
    }
}

fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.text.len()).max().unwrap_or(0).max("Move".len());
    let mut table = format!(
        "    {:width$}  Name    Equity    Loss     Win     G    BG  Lose G    BG\n",
        "Move"
    );
    for (rank, row) in (1..).zip(rows) {
        let Row { text, name, equity, chances } = row;
        let name = name.as_deref().unwrap_or_default();
        let loss =
            if rank == 1 { String::new() } else { format!("{:.3}", rows[0].equity - equity) };
        table += &format!("{rank:2}. {text:width$}  {name:7} {equity:+.3} {loss:>7}");
        for (chance, width) in
            chances.iter().flat_map(|chances| chances.to_array()).zip([7, 5, 5, 7, 5])
        {
            table += &format!("{:width$.1}%", chance * 100.0);
        }
        table.push('\n');
    }
    table
}
