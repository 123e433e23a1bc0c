//! One game's engine for a worker in a web page: JSON in and JSON out. `web/src/wasm` is the other
//! side.

#![cfg(target_family = "wasm")]

mod search;

use anyhow::Result;
use js_sys::Function;
use serde_json::Value;
use trilude::Signals;
use trilude::api::board::{Board, Call, identify};
use wasm_bindgen::prelude::*;

use search::Searcher;

// The linker leaves out the games that nothing here names.
cfg_select! {
    feature = "gomoku" => {
        type Position = trilude::gomoku::Position;
        const BOARD: fn(&[(String, String)]) -> Board = Board::gomoku;
    }
    feature = "backgammon" => {
        type Position = trilude::backgammon::Position;
        const BOARD: fn(&[(String, String)]) -> Board = Board::backgammon;
    }
    _ => {
        type Position = trilude::checkers::Position;
        const BOARD: fn(&[(String, String)]) -> Board = Board::checkers;
    }
}

#[wasm_bindgen]
pub struct Module {
    board: Board,
    searcher: Searcher<Position>,
}

#[wasm_bindgen]
impl Module {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        Self { board: BOARD(&[]), searcher: Searcher::default() }
    }

    /// Works until it has the answer, and gives `news` what it finds on the way.
    pub fn ask(&mut self, request: &str, news: &Function) -> Result<String, JsError> {
        let tell = &mut |value: Value| _ = news.call1(&JsValue::NULL, &value.to_string().into());
        let answer =
            self.answer(request, tell).map_err(|error| JsError::new(&format!("{error:#}")));
        Ok(answer?.to_string())
    }
}

impl Module {
    fn answer(&mut self, request: &str, news: &mut dyn FnMut(Value)) -> Result<Value> {
        // Nothing can reach a busy worker, so the page stops a search by ending the worker.
        let (request, signals) = (&serde_json::from_str(request)?, &Signals::default());
        let call = &mut Call { request, signals, news };
        match call.ask() {
            "position" => search::describe::<Position>(call),
            "best" => self.searcher.best(call),
            "identify" => identify(call),
            _ => self.board.answer(call),
        }
    }
}
