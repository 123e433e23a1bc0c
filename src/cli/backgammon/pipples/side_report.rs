//! The figures of one side of a race, and the table and chart that show them.

use std::fmt::Write as _;

use anyhow::Result;
use serde_json::{Value, json};

use crate::backgammon::SideCount;
use crate::cli::Answer;
use trilude_backgammon::board::HOME;
use trilude_backgammon::race::{optimal, side};

/// The length of the chart's longest bar.
const BAR_WIDTH: usize = 16;
/// Rarer numbers of rolls are left off the chart.
const LEAST_CHARTED: f64 = 0.0005;
const LABEL_WIDTH: usize = 16;
const COLUMN_WIDTH: usize = BAR_WIDTH + 9;

impl SideCount {
    /// The best structure with the same pips and men, and how many pipples better it is.
    fn optimal(&self) -> Option<(String, f64)> {
        let best = optimal::structure(self.men.pips(), side::left(self.men));
        let best = best.filter(|_| self.men.rearmost() <= HOME)?;
        Some((side::write(best), optimal::excess(self.men)))
    }

    fn chance_of(&self, rolls: usize) -> f64 {
        self.rolls.chances().find(|&(n, _)| n == rolls).map_or(0.0, |(_, chance)| chance)
    }
}

/// A column for each side.
pub fn answer(sides: &[SideCount]) -> Result<Answer> {
    let list = |value: &dyn Fn(&SideCount) -> Value| sides.iter().map(value).collect::<Value>();
    let distribution = |side: &SideCount| {
        side.rolls
            .chances()
            .map(|(rolls, chance)| json!({ "rolls": rolls, "chance": chance }))
            .collect()
    };
    let json = json!({
        "pipples": list(&|side| side.pipples().into()),
        "sides": list(&|side| side::write(side.men).into()),
        "pips": list(&|side| side.men.pips().into()),
        "men": list(&|side| side::left(side.men).into()),
        "effective_pips": list(&|side| side.effective_pips().into()),
        "wastage": list(&|side| side.wastage().into()),
        "optimal": list(&|side| side.optimal().map(|(structure, _)| structure).into()),
        "distribution": list(&distribution),
        "sources": list(&|side| side.method.to_string().into()),
    });
    Ok(Answer { text: text(sides)?, json })
}

fn text(sides: &[SideCount]) -> Result<String> {
    let width = COLUMN_WIDTH.max(side::write(sides[0].men).len() + 2);
    let mut text = String::new();
    let mut row = |label: &str, cell: &dyn Fn(&SideCount) -> String| {
        let cells: String = sides.iter().map(|side| format!("{:width$}", cell(side))).collect();
        writeln!(text, "{}", format!("{label:LABEL_WIDTH$}{cells}").trim_end())
    };
    row(if sides.len() > 1 { "On roll, other" } else { "Side" }, &|side| side::write(side.men))?;
    row("Pips, men", &|side| format!("{}, {}", side.men.pips(), side::left(side.men)))?;
    row("Pipples", &|side| format!("{:.2}", side.pipples()))?;
    row("Effective pips", &|side| format!("{:.2}", side.effective_pips()))?;
    row("Wastage", &|side| format!("{:.2}", side.wastage()))?;
    row("Optimal", &|side| {
        side.optimal()
            .map_or("-".into(), |(best, excess)| format!("{best} {:.2}", side.pipples() - excess))
    })?;
    row("Source", &|side| side.method.to_string())?;
    row("", &|_| String::new())?;

    let chances = sides.iter().flat_map(|side| side.rolls.chances());
    let mut charted: Vec<_> = chances.filter(|&(_, chance)| chance >= LEAST_CHARTED).collect();
    let likeliest = charted.iter().map(|&(_, chance)| chance).fold(0.0, f64::max);
    charted.sort_by_key(|&(rolls, _)| rolls);
    charted.dedup_by_key(|&mut (rolls, _)| rolls);
    for (rolls, _) in charted {
        row(&format!("{rolls:2} roll{}", if rolls == 1 { "" } else { "s" }), &|side| {
            let chance = side.chance_of(rolls);
            let bar = "#".repeat((chance / likeliest * BAR_WIDTH as f64).round() as usize);
            format!("{:5.1}% {bar}", 100.0 * chance)
        })?;
    }
    Ok(text)
}
