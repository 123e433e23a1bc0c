//! The hand methods, worked step by step beside the exact figures.

use std::fmt::Write as _;

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::Answer;
use trilude_backgammon::board::{Board, HOME, Men};
use trilude_backgammon::race::formula::{Limits, TRILUDE};
use trilude_backgammon::race::woolsey::{ON_ROLL, PIPPLES_PER_PIP, Race, Unstacking, Working};
use trilude_backgammon::race::{Goal, embedded, side};

pub fn add(answer: &mut Answer, explanation: Answer) {
    answer.text += &explanation.text;
    answer.json["explain"] = explanation.json;
}

fn not_at_home() -> Answer {
    let text = "\nThe hand methods are for bear-offs, and a man is not yet home.\n".into();
    Answer { text, json: Value::Null }
}

pub fn one_side(men: Men) -> Result<Answer> {
    if men.rearmost() > HOME {
        return Ok(not_at_home());
    }
    let side = working(&Working::new(men))?;
    Ok(Answer { text: side.text, json: json!({ "sides": [side.json] }) })
}

pub fn race(board: Board) -> Result<Answer> {
    if !board.is_bear_off() {
        return Ok(not_at_home());
    }
    let (ours, theirs) = (board.mover(), board.opponent());
    let race = Race::new(board);
    let (roller, other) = (working(&race.roller)?, working(&race.other)?);
    let [our_rolls, their_rolls] = [ours, theirs].map(|men| embedded::rolls(Goal::AllOff, men));
    let (lead, per_ten) = (race.lead(), race.percent_per_ten());
    let (pips, win) = (theirs.pips() as i32 - ours.pips() as i32, race.count().win.unwrap_or(0.0));

    let mut text = roller.text + &other.text;
    let mut line = |working: String, exact: String| writeln!(text, "{}", beside(&working, &exact));
    line("\nFrom pipples to percent, for the side on roll".into(), String::new())?;
    line(
        format!("  Pips: {pips:+} x {PIPPLES_PER_PIP} = {:+}", pips * PIPPLES_PER_PIP),
        String::new(),
    )?;
    let nets = format!("{:+} less the other's {:+}", race.roller.net(), race.other.net());
    let exact_lead = 100.0 * (their_rolls.mean - our_rolls.mean);
    line(format!("  With {nets}, a lead of {lead:+} pipples"), format!("{exact_lead:+.1}"))?;
    line(
        format!("  The roll is worth {ON_ROLL}, which makes {:+}", lead + ON_ROLL),
        String::new(),
    )?;
    line(
        format!("  At {per_ten:.1}% for every 10 pipples, it wins {:.1}%", 100.0 * win),
        format!("{:.1}%", 100.0 * our_rolls.beats(&their_rolls)),
    )?;
    let misfit = race.misfit();
    for sentence in misfit.iter().flat_map(|misfit| misfit.split_inclusive(". ")) {
        writeln!(text, "  {}", sentence.trim_end())?;
    }
    text += &formula(board)?;
    let json = json!({
        "sides": [roller.json, other.json],
        "lead": lead,
        "percent_per_ten": per_ten,
        "win": win,
        "misfit": misfit,
    });
    Ok(Answer { text, json })
}

fn beside(working: &str, exact: &str) -> String {
    if exact.is_empty() { working.into() } else { format!("{working:68} exact {exact}") }
}

fn working(side: &Working) -> Result<Answer> {
    let mut text = format!("\nWoolsey's method for {}\n", side::write(side.men));
    for step in &side.steps {
        writeln!(text, "{}", beside(&unstacking(step), &format!("{:.1}", step.exact_gain())))?;
    }
    let (smooth, pips, men) = (side::write(side.smooth), side.smooth.pips(), side::left(side.men));
    let ((base, factor), men_off, net) = (side.men_off_terms(), side.men_off(), side.net());
    writeln!(text, "  {smooth} looks optimal. Smoothing gained {}", side.roughness())?;
    writeln!(text, "  Men off: {base} for {pips} pips x {factor:.1} for {men} men = {men_off}")?;
    if !side.is_covered() {
        writeln!(text, "  (The tables for men off end at 45 pips and 10 men, so this is rough.)")?;
    }
    writeln!(text, "  Net, against an optimal 15 men: {men_off} - {} = {net:+}", side.roughness())?;
    let step = |step: &Unstacking| {
        json!({
            "from": step.from,
            "to": step.to,
            "after": side::write(step.after),
            "gain": step.gain(),
            "exact": step.exact_gain(),
        })
    };
    let steps: Vec<_> = side.steps.iter().map(step).collect();
    Ok(Answer { text, json: json!({ "steps": steps, "men_off": men_off, "net": net }) })
}

fn unstacking(step: &Unstacking) -> String {
    let Unstacking { from, to, before, after } = *step;
    let mut sum = format!("{} x sqrt({})", step.multiplier(), before.at(from));
    if step.duplication() > 0 {
        sum = format!("{sum} + {} duplication", step.duplication());
    }
    sum = match step.fraction() {
        (_, 1) => sum,
        (1, parts) if to < from => format!("({sum}) / {parts}"),
        (numerator, denominator) => format!("{sum} x {numerator}/{denominator}"),
    };
    let way = if to < from { "down" } else { "up" };
    format!("  {way:4} {from} to {to}, {}: {sum} = {}", side::write(after), step.gain())
}

/// Our own formula, term by term.
fn formula(board: Board) -> Result<String> {
    let sides = [board.mover(), board.opponent()];
    let mut text = format!("\n{:40} On roll   Other\n", "Trilude's table formula");
    let mut row = |label: &str, [a, b]: [i32; 2]| writeln!(text, "  {label:38} {a:7} {b:7}");
    row("pips", sides.map(|men| men.pips() as i32))?;
    for (weight, term) in TRILUDE.terms {
        row(&format!("{weight:+} x {term}"), sides.map(|men| weight * term.count(men)))?;
    }
    let count = TRILUDE.count(board);
    let [roller, other] = count.counts.map(|count| count as i32);
    row(&format!("with 1/{} more for the side on roll", TRILUDE.share), [roller, other])?;
    let Limits { double, redouble, take } = TRILUDE.limits;
    let limits = format!("double up to {double}, redouble up to {redouble}, take from {take}");
    writeln!(text, "  Difference {} ({limits}): {}", roller - other, count.advice)?;
    Ok(text)
}
