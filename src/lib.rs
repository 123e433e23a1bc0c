//! Trilude plays English checkers, gomoku and renju, and backgammon.
//!
//! Each game's module offers a `Position`, which implements [`Game`], its `Move`, and an
//! `Engine`, which implements [`Engine`].
//!
//! ```
//! use trilude::{Engine, Game, Limits, Request, gomoku};
//!
//! let rules = gomoku::Rules::new(gomoku::Rule::Renju, 15, 15)?;
//! let mut position = gomoku::Position::parse("h8a1i8a2j8a3k8", &rules)?;
//! position.play_text("g8")?;
//!
//! let mut engine = gomoku::Engine::default();
//! engine.set_option("Hash", "16")?;
//! let analysis = engine.analyse(&position, &Request::new(Limits::nodes(1000)));
//! let best = analysis.best_move().expect("the game is not over");
//! assert_eq!(position.format_move(best), "l8");
//! # Ok::<(), trilude::Error>(())
//! ```

#![deny(clippy::print_stderr, reason = "it panics once the pipe is closed; use `notice!`")]
#![cfg_attr(target_family = "wasm", allow(unused, reason = "a page has no command line"))]

#[cfg(not(target_family = "wasm"))]
#[macro_use]
mod notice;

#[doc(hidden)]
pub mod api;
#[cfg(not(target_family = "wasm"))]
mod arena;
pub mod backgammon;
pub mod checkers;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod frontend;
mod games;
pub mod gomoku;
mod page;
pub mod records;
mod review;
#[cfg(not(target_family = "wasm"))]
mod serve;
#[cfg(not(target_family = "wasm"))]
mod study;
#[cfg(not(target_family = "wasm"))]
mod wire;

/// The program's entry points, for its executables and the Python package alone.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::{main, run_as, speak_gomocup};
pub use trilude_core::{
    Analysis, Clock, Engine, Error, Game, Limits, Line, OptionKind, OptionSpec, OptionValue,
    Outcome, Progress, Request, Score, Side, Signals,
};
