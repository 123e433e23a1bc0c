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

pub use trilude_backgammon::{Engine, Move, Position, Rules};
