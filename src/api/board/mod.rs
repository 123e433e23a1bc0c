//! The engine behind the browser board: requests and answers as JSON. This is internal.
//!
//! A request is an object whose `ask` names it and whose `game` names the [`Board`] that answers
//! it; web/src/wire.ts lists them all. Each carries the whole way to its position, so requests may
//! be answered in any order, on any thread or by any copy of a board. Nothing here touches a file
//! or the network.

mod analysis;
mod backgammon;
mod call;
mod checkers;
mod files;
mod gomoku;
mod hosted;
mod play;
mod position;

use anyhow::Result;
use serde_json::Value;

pub use call::Call;
use call::Engines;
pub use files::identify;
use hosted::Hosted;

/// Answers the requests of one game.
pub struct Board(Box<Answerer>);

type Answerer = dyn Fn(&mut Call) -> Result<Value> + Send + Sync;

impl Board {
    /// `options` are set on every engine that has them.
    pub fn checkers(options: &[(String, String)]) -> Self {
        Self::of::<trilude_checkers::Position>(options)
    }

    pub fn gomoku(options: &[(String, String)]) -> Self {
        Self::of::<trilude_gomoku::Position>(options)
    }

    pub fn backgammon(options: &[(String, String)]) -> Self {
        Self::of::<trilude_backgammon::Position>(options)
    }

    fn of<G: Hosted>(options: &[(String, String)]) -> Self {
        let engines = Engines::<G>::new(options);
        Self(Box::new(move |call| answer(&engines, call)))
    }

    /// Works until it has the answer, or until the call's signals stop it.
    pub fn answer(&self, call: &mut Call) -> Result<Value> {
        self.0(call)
    }
}

fn answer<G: Hosted>(engines: &Engines<G>, call: &mut Call) -> Result<Value> {
    match call.ask() {
        "describe" => position::describe::<G>(call),
        "begin" => position::begin::<G>(call),
        "read" => position::read::<G>(call),
        "compose" => position::compose::<G>(call),
        "view" => position::view::<G>(call),
        "move" => play::choose(engines, call),
        "offer" => play::offer(engines, call),
        "judge" => play::judge(engines, call),
        "analyse" => analysis::analyse(engines, call),
        "write" => files::write::<G>(call),
        "list" => files::list::<G>(call),
        "sheet" => files::sheet::<G>(call),
        "review" => files::review(engines, call),
        _ => G::answer(engines, call),
    }
}
