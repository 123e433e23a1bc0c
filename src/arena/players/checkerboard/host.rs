//! The child process that loads a CheckerBoard engine and calls it on the runner's behalf.
//!
//! Calls and returns are lines of JSON. The engine shares the standard output, and may print
//! anything there, so a return starts a fresh line with a mark.

use std::ffi::{CStr, c_char};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use libloading::Library;
use serde::{Deserialize, Serialize};

use trilude_core::search::STACK_BYTES;

pub const MARK: &str = "@return ";
/// The API promises 1,024 bytes. Engines that overrun a little are not made to crash for it.
const TEXT_BYTES: usize = 8192;
/// The move record that `getmove` may fill.
const MOVE_WORDS: usize = 76;

/// The board, by column and then row.
pub type Cells = [[i32; 8]; 8];

type GetMove = unsafe extern "system" fn(
    *mut Cells,
    i32,
    f64,
    *mut c_char,
    *mut i32,
    i32,
    i32,
    *mut i32,
) -> i32;
type EngineCommand = unsafe extern "system" fn(*mut c_char, *mut c_char) -> i32;

#[derive(Serialize, Deserialize)]
pub enum Call {
    Command(String),
    GetMove { cells: Box<Cells>, colour: i32, seconds: f64, info: i32, more_info: i32 },
}

#[derive(Serialize, Deserialize)]
pub struct Return {
    pub value: i32,
    pub text: String,
    pub cells: Cells,
}

struct Engine {
    get_move: GetMove,
    command: EngineCommand,
    /// Engines keep pointers to these two between calls.
    status: Vec<u8>,
    play_now: Box<i32>,
    _library: Library,
}

impl Engine {
    fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the user has named this library as a CheckerBoard engine, and the two types are
        // that API's. If it is not one, only this process, which exists to run it, comes to harm.
        let (get_move, command, library) = unsafe {
            let library = Library::new(path)?;
            (*library.get(b"getmove")?, *library.get(b"enginecommand")?, library)
        };
        Ok(Self {
            get_move,
            command,
            status: vec![0; TEXT_BYTES],
            play_now: Box::new(0),
            _library: library,
        })
    }

    fn call(&mut self, call: Call) -> Return {
        self.status[0] = 0;
        let text = self.status.as_mut_ptr().cast();
        let (value, cells) = match call {
            Call::Command(command) => {
                let mut command = command.into_bytes();
                command.resize(command.len() + TEXT_BYTES, 0);
                // SAFETY: both buffers are writable, NUL-terminated and larger than the API asks.
                (unsafe { (self.command)(command.as_mut_ptr().cast(), text) }, Cells::default())
            }
            Call::GetMove { mut cells, colour, seconds, info, more_info } => {
                let mut record = [0; MOVE_WORDS];
                let (board, play_now) = (&raw mut *cells, &raw mut *self.play_now);
                // SAFETY: each pointer is to live, writable memory of at least the API's size.
                let value = unsafe {
                    (self.get_move)(
                        board,
                        colour,
                        seconds,
                        text,
                        play_now,
                        info,
                        more_info,
                        record.as_mut_ptr(),
                    )
                };
                (value, *cells)
            }
        };
        let text = CStr::from_bytes_until_nul(&self.status).unwrap_or_default();
        Return { value, text: text.to_string_lossy().into_owned(), cells }
    }
}

/// Serves calls from the standard input until it ends.
pub fn host(library: &Path) -> Result<()> {
    let serve = || {
        let mut engine =
            Engine::load(library).map_err(|error| format!("cannot load the library: {error}"));
        for line in io::stdin().lines() {
            let call = serde_json::from_str(&line?).context("bad call")?;
            let returned = engine.as_mut().map(|engine| engine.call(call));
            let line = format!("\n{MARK}{}\n", serde_json::to_string(&returned)?);
            io::stdout().write_all(line.as_bytes())?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
