//! Checkers in the common commands.

use anyhow::Result;

use crate::cli::games::Variant;
use trilude_checkers::{Engine, Move, Position, svg};

// English checkers has one set of rules, so no flags.
#[derive(clap::Args)]
pub struct RuleArgs {}

impl Variant for RuleArgs {
    type Engine = Engine;

    fn rules(&self) -> Result<()> {
        Ok(())
    }

    fn svg(position: &Position, best: Option<Move>) -> String {
        svg::draw(position, best).to_svg()
    }
}
