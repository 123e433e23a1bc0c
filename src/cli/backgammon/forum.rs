//! `trilude backgammon forum`.

use anyhow::Result;
use serde_json::json;
use trilude_backgammon::Position;
use trilude_backgammon::records::forum;

use crate::Signals;
use crate::cli::rules::RuleArgs;
use crate::cli::thinking::Thinking;
use crate::cli::{Answer, Globals};
use crate::review::backgammon::Analyst;
use crate::review::{Judge as _, Watch};

/// Write a position and its analysis as eXtreme Gammon does, to paste into a forum
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon forum 31P-62S-43
  trilude backgammon forum XGID=-B-abCCD----bC-----bc-bba-:0:0:1:00:0:0:0:0:10 --no-analysis")]
pub struct Args {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Leave the answer out, as for a quiz
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes", "threads", "level", "options"])]
    no_analysis: bool,
    #[command(flatten)]
    rules: RuleArgs<Position>,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let mut analyst = Analyst::new(args.thinking.engine(globals)?, args.thinking.given_limits());
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?;
        let (signals, mut progress) = (Signals::default(), |_, _| {});
        let mut watch = Watch::new(&signals, &mut progress);
        let note = (!args.no_analysis).then(|| analyst.decision(&position, &[], &mut watch));
        for warning in watch.warnings {
            notice!("warning: {warning}");
        }
        let note = note.filter(|note| note.encode().is_some());
        let text = forum::write(&position, ["Player 1", "Player 2"], note.as_ref());
        Ok(Answer { json: json!({ "position": position.to_string(), "text": text }), text })
    })
}
