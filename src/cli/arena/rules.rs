//! The flags that choose a match's game and rules.

use anyhow::{Context, Result, ensure};

use crate::Game;
use crate::arena::Terms;
use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_gomoku as gomoku;
use trilude_gomoku::Rule;

const GAMES: [&str; 3] =
    [checkers::Position::NAME, gomoku::Position::NAME, backgammon::Position::NAME];

#[derive(clap::Args)]
pub struct RuleFlags {
    /// The game to play
    #[arg(value_parser = GAMES)]
    pub game: Option<String>,
    /// freestyle, standard, renju, caro or caro-overline [default: freestyle]
    #[arg(long, help_heading = "Gomoku")]
    pub rule: Option<Rule>,
    /// The side of the board [default: 15]
    #[arg(long, value_name = "N", help_heading = "Gomoku")]
    pub size: Option<u8>,
    /// Begin each game with the swap2 opening; the default rule is then standard
    #[arg(long, help_heading = "Gomoku")]
    swap2: bool,
    /// Play matches to N points, each counted as one game [default: money play]
    #[arg(long = "match", value_name = "N", help_heading = "Backgammon")]
    match_length: Option<u32>,
    /// Play without the cube; gammons still count
    #[arg(long, help_heading = "Backgammon")]
    cubeless: bool,
    /// In money play, count gammons only once the cube is turned
    #[arg(long, help_heading = "Backgammon")]
    jacoby: bool,
    /// In money play, allow beavers
    #[arg(long, help_heading = "Backgammon")]
    beavers: bool,
}

impl RuleFlags {
    /// These flags, with `file` filling their gaps.
    pub fn over(self, file: Self) -> Self {
        Self {
            game: self.game.or(file.game),
            rule: self.rule.or(file.rule),
            size: self.size.or(file.size),
            swap2: self.swap2 || file.swap2,
            match_length: self.match_length.or(file.match_length),
            cubeless: self.cubeless || file.cubeless,
            jacoby: self.jacoby || file.jacoby,
            beavers: self.beavers || file.beavers,
        }
    }

    /// `implied` is the game to play if none is named.
    pub fn terms(&self, implied: Option<&str>) -> Result<Terms> {
        let Self { rule, size, swap2, match_length, cubeless, jacoby, beavers, .. } = *self;
        let game = self.game.as_deref().or(implied);
        let game = game.with_context(|| format!("name the game: {}", GAMES.join(", ")))?;
        let is_for_gomoku = rule.is_some() || size.is_some() || swap2;
        let is_for_backgammon = match_length.is_some() || cubeless || jacoby || beavers;
        ensure!(!is_for_gomoku || game == GAMES[1], "rule, size and swap2 are for gomoku");
        ensure!(
            !is_for_backgammon || game == GAMES[2],
            "match, cubeless, jacoby and beavers are for backgammon"
        );
        Ok(match game {
            checkers::Position::NAME => Terms::Checkers,
            gomoku::Position::NAME => {
                let rule = rule.unwrap_or(if swap2 { Rule::Standard } else { Rule::default() });
                let size = size.unwrap_or(gomoku::Rules::default().width);
                gomoku::Rules::new(rule, size.into(), size.into())?;
                Terms::Gomoku { rule: rule.to_string(), size, swap2 }
            }
            _ => {
                let match_length = match_length.unwrap_or(0);
                let is_for_cube = jacoby || beavers;
                ensure!(
                    !is_for_cube || match_length == 0 && !cubeless,
                    "jacoby and beavers are for money play with the cube"
                );
                Terms::Backgammon { match_length, cubeless, jacoby, beavers }
            }
        })
    }
}
