//! Balanced openings for matches.

use crate::Rule;

/// The openings for this rule, one a line.
pub fn built_in(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => include_str!("../assets/openings/freestyle.txt"),
        Rule::Standard => include_str!("../assets/openings/standard.txt"),
        Rule::Renju => include_str!("../assets/openings/renju.txt"),
        Rule::Caro | Rule::CaroOverline => include_str!("../assets/openings/caro.txt"),
    }
}
