//! Backgammon's rule flags, and its part in the common commands.

use anyhow::Result;

use crate::cli::Answer;
use crate::cli::games::Variant;
use crate::{Analysis, Side};
use trilude_backgammon::notation::gnu_id;
use trilude_backgammon::{Engine, Move, Position, Rules, svg};
use trilude_core::with;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules, for positions that carry none")]
pub struct RuleArgs {
    /// The points that win the match; 0 is money play
    #[arg(long = "match", value_name = "N", default_value_t = 0)]
    match_length: u32,
    /// The points that X, who has the first throw, and O have won
    #[arg(long, value_name = "A-B", default_value = "0-0", value_parser = parse_score)]
    score: [u32; 2],
    /// The cube: 2 or 2:x where X owns it, 2:o where O does, 2:centre where nobody does
    #[arg(long, value_name = "N[:OWNER]", default_value = "1", value_parser = parse_cube)]
    cube: (u32, Option<Side>),
    /// A player is one point from the match, and the Crawford game has been played
    #[arg(long)]
    post_crawford: bool,
    /// In money play, gammons count only once the cube has been turned
    #[arg(long)]
    jacoby: bool,
    /// In money play, the taker may redouble at once and keep the cube
    #[arg(long)]
    beavers: bool,
    /// Nobody may double
    #[arg(long)]
    cubeless: bool,
}

fn parse_score(text: &str) -> Result<[u32; 2], String> {
    match text.split_once(['-', ':']).map(|(a, b)| (a.trim().parse(), b.trim().parse())) {
        Some((Ok(first), Ok(second))) => Ok([first, second]),
        _ => Err("expected two numbers, such as 3-1".into()),
    }
}

fn parse_cube(text: &str) -> Result<(u32, Option<Side>), String> {
    let (value, owner) = text.split_once(':').unwrap_or((text, ""));
    let value = value.parse().ok().filter(|value: &u32| value.is_power_of_two());
    let value = value.ok_or("the cube's value is 1, 2, 4 and so on")?;
    match owner.to_ascii_lowercase().as_str() {
        "" => Ok((value, (value > 1).then_some(Side::First))),
        "x" => Ok((value, Some(Side::First))),
        "o" => Ok((value, Some(Side::Second))),
        "centre" | "center" => Ok((value, None)),
        _ => Err("the cube's owner is x, o or centre".into()),
    }
}

impl Variant for RuleArgs {
    type Engine = Engine;

    fn rules(&self) -> Result<Rules> {
        let &Self { match_length, score, post_crawford, jacoby, beavers, cubeless, .. } = self;
        let (cube, cube_owner) = self.cube;
        let rules = with!(
            Rules::default(),
            match_length,
            score,
            cube,
            cube_owner,
            post_crawford,
            jacoby,
            beavers,
            cubeless
        );
        rules.check()?;
        Ok(rules)
    }

    fn svg(position: &Position, best: Option<Move>) -> String {
        svg::draw(position, best).to_svg()
    }

    fn extend_show(position: &Position, answer: &mut Answer) {
        let id = gnu_id::write(position);
        answer.text += &format!("GNU IDs: {id}\n");
        answer.json["gnu_id"] = id.into();
    }

    fn extend_best(
        engine: &Engine,
        position: &Position,
        analysis: &Analysis<Move>,
        answer: &mut Answer,
    ) {
        super::ranking::extend(engine, position, analysis, answer);
    }
}
