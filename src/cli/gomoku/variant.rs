//! Gomoku's rule flags, and its part in the common commands.

use anyhow::Result;

use crate::cli::Answer;
use crate::cli::games::Variant;
use trilude_gomoku::{Engine, Move, Position, Rule, Rules, svg};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// freestyle, standard, renju, caro or caro-overline
    #[arg(long, default_value_t)]
    pub rule: Rule,
    /// The side of the board, from 5 to 22
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = parse_size)]
    pub size: usize,
}

fn parse_size(text: &str) -> Result<usize> {
    let size = text.parse()?;
    Rules::new(Rule::Freestyle, size, size)?;
    Ok(size)
}

impl Variant for RuleArgs {
    type Engine = Engine;

    fn rules(&self) -> Result<Rules> {
        Ok(Rules::new(self.rule, self.size, self.size)?)
    }

    fn svg(position: &Position, best: Option<Move>) -> String {
        svg::draw(position, best).to_svg()
    }

    fn extend_moves(position: &Position, answer: &mut Answer) {
        if position.rules().rule == Rule::Renju {
            let forbidden: Vec<_> = position.forbidden().iter().map(Move::to_string).collect();
            if !forbidden.is_empty() {
                answer.text += &format!("\nForbidden to Black: {}", forbidden.join(" "));
            }
            answer.json["forbidden"] = forbidden.into();
        }
    }
}
