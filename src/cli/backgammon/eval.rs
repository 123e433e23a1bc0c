//! `trilude backgammon eval`.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::cli::best::rounded;
use crate::cli::describe::picture;
use crate::cli::rules::RuleArgs;
use crate::cli::thinking::Thinking;
use crate::cli::{Answer, Globals};
use crate::{Game, Limits};
use trilude_backgammon::engine::Assessment;
use trilude_backgammon::engine::eval::Chances;
use trilude_backgammon::{Engine, Position};

/// Give the chances of the side on roll, before its throw
///
/// The chances are cubeless, and gammons include backgammons. With no limit they come from the
/// bare net or a bear-off table; --depth 3 looks two throws ahead.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon eval 31P-62S
  trilude backgammon eval XGID=-B-abCCD----bC-----bc-bba-:0:0:1:00:0:0:0:0:10 --depth 3 --json")]
pub struct Args {
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    args.question.answer(globals, Limits::depth(1), |_, _| {})
}

// What `eval` and `cube` are asked. A doc comment here would become help text.
#[derive(clap::Args)]
pub(super) struct Question {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    #[command(flatten)]
    rules: RuleArgs<Position>,
    #[command(flatten)]
    thinking: Thinking,
}

impl Question {
    /// Values each position, within `usual` limits unless others were given. `extend` may add to
    /// the chances and equities.
    pub(super) fn answer(
        &self,
        globals: &Globals,
        usual: Limits,
        extend: impl Fn(&Assessment, &mut Answer),
    ) -> Result<()> {
        let engine: Engine = self.thinking.engine(globals)?;
        let limits = self.thinking.given_limits().unwrap_or(usual);
        globals.answer(&self.position, |text| {
            let position = self.rules.position(text)?;
            ensure!(position.outcome().is_none(), "the game is over");
            let assessment = engine.assess(&position, &limits);
            warn(&engine);
            let mut answer = describe(&position, &assessment);
            extend(&assessment, &mut answer);
            Ok(answer)
        })
    }
}

fn describe(position: &Position, assessment: &Assessment) -> Answer {
    let Assessment { chances, equity, depth, source, .. } = *assessment;
    let origin = source.unwrap_or("net");
    let text = format!(
        "{}\n{CHANCES_HEADING}\n{}\n\nEquity {:+.3} cubeless for money, {equity:+.3} at this score and cube\n\
         Depth {depth}, from the {origin}\n",
        picture(position),
        percentages(chances.to_array()),
        chances.equity(),
    );
    let mut json = chances_to_json(chances.to_array());
    json["cubeless_equity"] = rounded(chances.equity());
    json["equity"] = rounded(equity);
    json["depth"] = json!(depth);
    json["source"] = json!(origin);
    Answer { text, json }
}

pub(super) fn warn(engine: &Engine) {
    for warning in engine.tables().take_warnings() {
        notice!("warning: {warning}");
    }
}

/// What stands above [`percentages`].
pub(super) const CHANCES_HEADING: &str = "     Win       G      BG  Lose G      BG";

pub(super) fn percentages(chances: [f32; 5]) -> String {
    chances.map(|chance| format!("{:7.2}%", 100.0 * chance)).concat()
}

pub(super) fn chances_to_json(chances: [f32; 5]) -> Value {
    Chances::NAMES.into_iter().zip(chances.map(rounded)).collect()
}
