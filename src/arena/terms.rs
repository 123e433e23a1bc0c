//! An event's game and rules.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trilude_backgammon::Variant;
use trilude_core::{Plugin, rules};
use trilude_gomoku::OpeningRule;

use crate::games::{GameName, with_game};

/// The game and its rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub enum Terms {
    Checkers,
    Gomoku(trilude_gomoku::Rules),
    Backgammon(trilude_backgammon::Rules),
}

impl Terms {
    /// `settings` are rule flags with their values.
    pub fn new(game: GameName, settings: &[(&str, String)]) -> Result<Self> {
        Ok(match game {
            GameName::Checkers => Self::Checkers,
            GameName::Gomoku => Self::Gomoku(rules::read::<trilude_gomoku::Position>(settings)?),
            GameName::Backgammon => {
                let rules = rules::read::<trilude_backgammon::Position>(settings)?;
                ensure!(
                    !(rules.jacoby || rules.beavers || rules.raccoons)
                        || rules.match_length == 0 && !rules.cubeless,
                    "jacoby, beavers and raccoons are for money play with the cube"
                );
                Self::Backgammon(rules)
            }
        })
    }

    pub fn name(&self) -> GameName {
        match self {
            Self::Checkers => GameName::Checkers,
            Self::Gomoku(_) => GameName::Gomoku,
            Self::Backgammon(_) => GameName::Backgammon,
        }
    }

    pub fn game(&self) -> &'static str {
        self.name().name()
    }

    /// The rules, for the position type of this very game.
    pub fn rules<G: Plugin>(&self) -> Result<G::Rules> {
        let rules: &dyn std::any::Any = match self {
            Self::Checkers => &(),
            Self::Gomoku(rules) => rules,
            Self::Backgammon(rules) => rules,
        };
        rules.downcast_ref().cloned().with_context(|| format!("{self} is not {}", G::NAME))
    }

    pub fn has_opening_rule(&self) -> bool {
        matches!(self, Self::Gomoku(rules) if rules.opening != OpeningRule::Free)
    }

    /// Backgammon's variant, unless it is the usual game.
    pub fn variant(&self) -> Option<Variant> {
        let Self::Backgammon(rules) = self else { return None };
        Some(rules.variant).filter(|&variant| variant != Variant::Backgammon)
    }

    /// Whether games count by their points, rather than one each.
    pub fn is_money(&self) -> bool {
        matches!(self, Self::Backgammon(rules) if rules.match_length == 0)
    }

    /// Whether each of the event's "games" is a backgammon match.
    pub fn is_match(&self) -> bool {
        matches!(self, Self::Backgammon(rules) if rules.match_length > 0)
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = match self {
            Self::Checkers => Vec::new(),
            Self::Gomoku(rules) => trilude_gomoku::Position::describe_rules(rules),
            Self::Backgammon(rules) => trilude_backgammon::Position::describe_rules(rules),
        };
        f.write_str(self.game())?;
        details.iter().try_for_each(|detail| write!(f, ", {detail}"))
    }
}

/// The terms in a match folder. A setting that is absent has its default.
#[derive(Serialize, Deserialize)]
struct Stored {
    game: String,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

impl From<Terms> for Stored {
    fn from(terms: Terms) -> Self {
        let settings = with_game!(terms.name(), G => {
            let rules = &terms.rules::<G>().expect("they are the rules of their own game");
            let entries = G::RULES.iter().filter_map(|spec| {
                let text = (spec.get)(rules);
                Some((spec.event_key?.to_owned(), text.parse().unwrap_or(Value::String(text))))
            });
            entries.collect()
        });
        Self { game: terms.game().into(), settings }
    }
}

impl TryFrom<Stored> for Terms {
    type Error = anyhow::Error;

    fn try_from(Stored { game, settings }: Stored) -> Result<Self> {
        let game = GameName::named(&game).with_context(|| format!("there is no game {game:?}"))?;
        let setting = |(key, value): (&String, &Value)| {
            let flag = with_game!(game, G => {
                G::RULES.iter().find(|spec| spec.event_key == Some(key)).map(|spec| spec.flag)
            });
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            Ok((flag.with_context(|| format!("there is no rule setting {key:?}"))?, text))
        };
        Self::new(game, &settings.iter().map(setting).collect::<Result<Vec<_>>>()?)
    }
}
