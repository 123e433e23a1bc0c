//! `trilude backgammon cube`.

use anyhow::Result;

use super::eval::Question;
use crate::Limits;
use crate::cli::best::rounded;
use crate::cli::{Answer, Globals};
use trilude_backgammon::engine::cube::CubeEquities;

/// Decide whether the side on roll should double, and the other take
///
/// Equities are the doubler's, scaled so that winning the cube's present value is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon cube XGID=-B-abCCD----bC-----bc-bba-:0:0:1:00:0:0:0:0:10
  trilude backgammon cube -B-abCCD----bC-----bc-bba- --match 7 --score 2-5 --depth 4")]
pub struct Args {
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    args.question.answer(globals, Limits::default(), |assessment, answer| {
        answer.json["may_double"] = assessment.may_double.into();
        add_decision(answer, &assessment.cube, assessment.may_double);
    })
}

/// Adds each action's equity, and the right action. Without the right to double, the equities of
/// a double say what one would have been worth.
pub(super) fn add_decision(answer: &mut Answer, cube: &CubeEquities, may_double: bool) {
    let rows = [
        ("no_double", "No double", Some(cube.no_double)),
        ("double_take", "Double, take", Some(cube.double_take)),
        ("double_pass", "Double, pass", Some(cube.double_pass)),
        ("double_beaver", "Double, beaver", cube.double_beaver),
    ];
    answer.text.push('\n');
    for (key, label, equity) in rows {
        if let Some(equity) = equity {
            answer.json[key] = rounded(equity);
            answer.text += &format!("{label:14} {equity:+.3}\n");
        }
    }
    let action = if may_double { cube.action() } else { "no double" };
    let reason =
        if may_double { "" } else { " (the side on roll has no cube that it can use now)" };
    answer.json["action"] = action.into();
    answer.text += &format!("Best: {action}{reason}\n");
}
