//! Trilude as an engine library for the CheckerBoard GUI: version 2 of its C API.
//!
//! This file holds the exports and all handling of pointers. No panic leaves an export.

mod cells;
mod commands;
mod files;
mod player;
mod settings;
mod status;
mod timing;

use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use self::cells::{Cells, MoveRecord};
use self::player::{Host, UNKNOWN};

/// The size of the status line's buffer and of a reply's.
const TEXT_BYTES: usize = 1024;

/// Searches `board`, and plays the best move on it. Returns 0 for a draw, 1 for a win and 2 for
/// a loss where that is proved, and otherwise 3.
///
/// # Safety
/// Each pointer is null or valid for its type throughout the call, and `status` for 1024 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut Cells,
    colour: c_int,
    seconds: f64,
    status: *mut c_char,
    play_now: *const c_int,
    info: c_int,
    more_info: c_int,
    record: *mut MoveRecord,
) -> c_int {
    let host = Host {
        // SAFETY: the caller vouches for the buffer.
        show: &|text| unsafe { write_text(status, text) },
        // SAFETY: the caller vouches for the flag, which another of its threads may set.
        wants_move: &|| !play_now.is_null() && unsafe { play_now.read_volatile() } != 0,
    };
    guarded(UNKNOWN, host.show, || {
        // SAFETY: the caller vouches for the board.
        let cells = unsafe { board.as_ref() }.copied().ok_or("there is no board")?;
        let before = cells::read(&cells, colour)?;
        let limits = timing::limits(seconds, info, more_info);
        let (mv, verdict) = player::play(before, limits, timing::is_new_game(info), &host)?;
        if let Some(mv) = mv {
            // SAFETY: the caller vouches for both, and the board is not null.
            unsafe {
                board.write(cells::write(&before.after(mv)));
                write_record(record, MoveRecord::new(&before, mv));
            }
        }
        Ok(verdict)
    })
}

/// Carries out a text command. Returns 1 if it was understood and accepted, and otherwise 0.
///
/// # Safety
/// `command` is null or a C string, and `reply` is null or has room for 1024 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> c_int {
    // SAFETY: the caller vouches for the buffer.
    let answer = |text: &str| unsafe { write_text(reply, text) };
    guarded(0, &answer, || {
        if command.is_null() {
            return Err("there is no command".into());
        }
        // SAFETY: the caller vouches for the string, which is not null.
        let command = unsafe { CStr::from_ptr(command) }.to_string_lossy().into_owned();
        answer(&commands::run(&command)?);
        Ok(1)
    })
}

/// Returns 1 and fills `record` if a legal move joins the two numbered squares, and otherwise 0.
/// Of several such captures it takes the longest.
///
/// # Safety
/// Each pointer is null or valid for its type.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn islegal(
    board: *const Cells,
    colour: c_int,
    from: c_int,
    to: c_int,
    record: *mut MoveRecord,
) -> c_int {
    guarded(0, &|_| {}, || {
        // SAFETY: the caller vouches for the board.
        let board = cells::read(unsafe { board.as_ref() }.ok_or("there is no board")?, colour)?;
        let moves = board.moves().into_iter();
        let fitting = moves.filter(|mv| (mv.from().into(), mv.to().into()) == (from, to));
        let Some(mv) = fitting.max_by_key(|mv| mv.captured().count()) else { return Ok(0) };
        // SAFETY: the caller vouches for the record.
        unsafe { write_record(record, MoveRecord::new(&board, mv)) };
        Ok(1)
    })
}

/// Runs an export's work. A fault or a panic is told to `tell`, and gives `failure`.
fn guarded(
    failure: c_int,
    tell: &dyn Fn(&str),
    work: impl FnOnce() -> Result<c_int, String>,
) -> c_int {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|_| Err("Trilude met an internal error".into())).unwrap_or_else(|fault| {
        tell(&fault);
        failure
    })
}

/// Copies as much of `text` as fits.
///
/// # Safety
/// `buffer` is null or has room for [`TEXT_BYTES`].
unsafe fn write_text(buffer: *mut c_char, text: &str) {
    if buffer.is_null() {
        return;
    }
    let length = text.floor_char_boundary(TEXT_BYTES - 1);
    // SAFETY: `length + 1` bytes fit. The GUI reads while we write, so the end is marked first.
    unsafe {
        buffer.add(length).write_volatile(0);
        buffer.copy_from_nonoverlapping(text.as_ptr().cast(), length);
    }
}

/// # Safety
/// `place` is null or valid for writing.
unsafe fn write_record(place: *mut MoveRecord, record: MoveRecord) {
    if !place.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { place.write(record) };
    }
}
