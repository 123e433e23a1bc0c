//! Backgammon: one game of a money session or match, with the cube.
//!
//! A throw of the dice is a move like any other, so the caller supplies it.
//!
//! ```
//! use trilude::backgammon::{Engine, Position, Rules};
//! use trilude::{Engine as _, Game, Limits, Request};
//!
//! let mut position = Position::start(&Rules::default());
//! position.play_text("31")?;
//!
//! let analysis = Engine::default().analyse(&position, &Request::new(Limits::nodes(1000)));
//! assert_eq!(analysis.best_move(), Some(position.parse_move("8/5 6/5")?));
//! # Ok::<(), trilude::Error>(())
//! ```
//!
//! [`Engine::assess`] gives a position's chances and its cube decision.
//!
//! ```
//! use trilude::backgammon::{Engine, Position, Rules};
//! use trilude::{Game, Limits};
//!
//! let position = Position::parse("--A--A------------------a-", &Rules::default())?;
//! let assessment = Engine::default().assess(&position, &Limits::default());
//! assert!((assessment.chances.win - 19.0 / 36.0).abs() < 1e-3);
//! assert_eq!(assessment.cube.action(), "double, take");
//! # Ok::<(), trilude::Error>(())
//! ```

pub use crate::api::backgammon::{
    RolloutRequest, RolloutResult, SideCount, count_race, count_side, dice, evaluate, men, nactate,
    pips, read_nactation, rollout,
};
pub use trilude_backgammon::engine::Assessment;
pub use trilude_backgammon::engine::cube::CubeEquities;
pub use trilude_backgammon::engine::eval::Chances;
pub use trilude_backgammon::engine::rollout::Estimate;
pub use trilude_backgammon::{Engine, Move, Position, Rules, Variant};
