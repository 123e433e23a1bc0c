//! `trilude GAME moves`.

use anyhow::Result;
use serde_json::json;
use trilude_core::Plugin;

use super::describe::verdict;
use super::rules::RuleArgs;
use super::{Answer, Globals};

/// List the legal moves, one for each distinct resulting position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers moves B:W6,7,14,15:B2
  trilude gomoku moves h8h9i7i9h10i6i11i12 --rule renju --json")]
pub struct Args<G: Plugin> {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    #[command(flatten)]
    rules: RuleArgs<G>,
}

pub fn run<G: Plugin>(args: Args<G>, globals: &Globals, extra: fn(&G, &mut Answer)) -> Result<()> {
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?;
        let moves = position.moves().into_iter().filter(|&mv| !G::is_pass(mv));
        let moves: Vec<_> = moves.map(|mv| position.format_move(mv)).collect();
        let has_spaces = moves.iter().any(|mv| mv.contains(' '));
        let text = match verdict(&position) {
            Some(verdict) => verdict,
            None if moves.is_empty() => "There is no legal move.".into(),
            None => moves.join(if has_spaces { "\n" } else { " " }),
        };
        let mut answer = Answer { text, json: json!({ "moves": moves }) };
        extra(&position, &mut answer);
        Ok(answer)
    })
}
