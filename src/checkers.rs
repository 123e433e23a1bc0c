//! English checkers.
//!
//! ```
//! use trilude::checkers::{Engine, Position};
//! use trilude::{Engine as _, Game, Limits, Request};
//!
//! let mut position = Position::start(&());
//! position.play_text("11-15")?;
//! position.play_text("22-18")?;
//!
//! let analysis = Engine::default().analyse(&position, &Request::new(Limits::nodes(1000)));
//! assert_eq!(position.format_move(analysis.best_move().unwrap()), "15x22");
//! # Ok::<(), trilude::Error>(())
//! ```

pub use crate::api::checkers::{Piece, Probe, ProbeError, TableValue, Tables, pieces};
pub use trilude_checkers::endgame::Wdl;
pub use trilude_checkers::{Engine, Move, Position};
