//! The list of the games.

use trilude_core::Game;

/// One of the three games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum GameName {
    #[default]
    Checkers,
    Gomoku,
    Backgammon,
}

/// Evaluates an expression in which `$position` is the position type of the named game.
macro_rules! with_game {
    ($name:expr, $position:ident => $body:expr) => {
        match $name {
            $crate::games::GameName::Checkers => {
                type $position = trilude_checkers::Position;
                $body
            }
            $crate::games::GameName::Gomoku => {
                type $position = trilude_gomoku::Position;
                $body
            }
            $crate::games::GameName::Backgammon => {
                type $position = trilude_backgammon::Position;
                $body
            }
        }
    };
}
pub(crate) use with_game;

impl GameName {
    pub const ALL: [Self; 3] = [Self::Checkers, Self::Gomoku, Self::Backgammon];
    pub const NAMES: [&str; 3] = [
        trilude_checkers::Position::NAME,
        trilude_gomoku::Position::NAME,
        trilude_backgammon::Position::NAME,
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name))
    }
}
