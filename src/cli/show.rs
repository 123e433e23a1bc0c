//! `trilude GAME show`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use trilude_core::Plugin;

use super::describe::picture;
use super::rules::RuleArgs;
use super::thinking::{Thinking, think};
use super::{Answer, Globals};
use crate::api::json;
use crate::{Engine as _, Request};

/// Draw a position, as text or as an SVG diagram
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers show B:W18,K10:B12,K22
  trilude backgammon show 43D-65R-55 --best --svg problem.svg")]
pub struct Args<G: Plugin> {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Also write the diagram to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Search for the best move, and draw it
    #[arg(long)]
    best: bool,
    #[command(flatten)]
    rules: RuleArgs<G>,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run<G: Plugin>(args: Args<G>, globals: &Globals, extra: fn(&G, &mut Answer)) -> Result<()> {
    if args.thinking.is_given() && !args.best {
        notice!("warning: the search flags, such as --time and --level, apply only with --best");
    }
    let mut engine = args.best.then(|| args.thinking.engine::<G::Engine>(globals)).transpose()?;
    let request = Request::new(args.thinking.limits());
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?;
        let best = engine.as_mut().and_then(|engine| {
            engine.new_game();
            think(engine, &position, &request).best_move()
        });
        if let Some(path) = &args.svg {
            let svg = position.draw(best).to_svg();
            trilude_core::job::write_atomically(path, svg.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let best = best.map(|mv| position.format_move(mv));
        let advice = best.as_ref().map(|mv| format!("The best move is {mv}."));
        let mut json = json::position(&position);
        json["move"] = best.into();
        let mut answer = Answer { text: picture(&position), json };
        extra(&position, &mut answer);
        answer.text += &advice.unwrap_or_default();
        Ok(answer)
    })
}
