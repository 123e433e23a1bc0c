//! Loads the built library and calls it as CheckerBoard does.

use std::env::{self, consts};
use std::ffi::{CStr, CString, c_char};
use std::fs;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use libloading::Library;
use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;
use trilude_checkers::Position;
use trilude_checkers::board::Piece;
use trilude_core::{Game as _, Side};

type Cells = [[i32; 8]; 8];
type Record = [i32; 67];
type GetMove = unsafe extern "system" fn(
    *mut Cells,
    i32,
    f64,
    *mut c_char,
    *const i32,
    i32,
    i32,
    *mut Record,
) -> i32;
type EngineCommand = unsafe extern "system" fn(*const c_char, *mut c_char) -> i32;
type IsLegal = unsafe extern "system" fn(*const Cells, i32, i32, i32, *mut Record) -> i32;

const EXACT_TIME: i32 = 2;
/// A 1024-byte buffer, and a guard beyond it that must stay as it is.
const BUFFER: [u8; 1100] = [0xaa; 1100];

/// A fresh copy of the library, with a settings file of its own.
struct Host {
    libraries: Vec<Library>,
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

struct Answer {
    verdict: i32,
    status: String,
    /// The legal move that gives the returned board.
    mv: Option<String>,
}

impl Host {
    fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let mut host =
            Self { _turn: TURN.lock(), libraries: Vec::new(), folder: TempDir::new().unwrap() };
        // SAFETY: the lock keeps every other test, and so every copy of the library, idle.
        unsafe {
            env::set_var("TRILUDE_CHECKERBOARD_SETTINGS", host.path("settings.toml"));
            env::set_var("XDG_DATA_HOME", host.path("data"));
        }
        host.restart();
        host
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Loads another copy, which knows only what the last one saved.
    fn restart(&mut self) {
        let name = format!("../examples/{}library{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
        let built = env::current_exe().unwrap().parent().unwrap().join(name);
        let copy = self.path(&format!("copy{}{}", self.libraries.len(), consts::DLL_SUFFIX));
        fs::copy(built, &copy).expect("an unfiltered `cargo test` builds the example library");
        // SAFETY: it is our own library, which runs nothing on loading.
        self.libraries.push(unsafe { Library::new(copy) }.unwrap());
    }

    fn export<F: Copy>(&self, name: &str) -> F {
        // SAFETY: callers name the type that the API gives the export.
        *unsafe { self.libraries.last().unwrap().get(name.as_bytes()) }.unwrap()
    }

    fn command(&self, command: &str) -> Result<String, String> {
        let (command, mut reply) = (CString::new(command).unwrap(), BUFFER);
        let call: EngineCommand = self.export("enginecommand");
        // SAFETY: a C string, and a buffer of more than 1024 bytes.
        let handled = unsafe { call(command.as_ptr(), reply.as_mut_ptr().cast()) };
        if handled == 1 { Ok(text(&reply)) } else { Err(text(&reply)) }
    }

    fn think(&self, fen: &str) -> Answer {
        self.think_until(fen, 0.02, &AtomicI32::new(0))
    }

    fn think_until(&self, fen: &str, seconds: f64, play_now: &AtomicI32) -> Answer {
        let position = Position::parse(fen, &()).unwrap();
        let (mut board, mut status) = (cells(&position), BUFFER);
        let (colour, flag) = (2 - position.turn().index() as i32, play_now.as_ptr());
        let call: GetMove = self.export("getmove");
        let status_line = status.as_mut_ptr().cast();
        // SAFETY: every pointer is valid or null.
        let verdict = unsafe {
            call(&mut board, colour, seconds, status_line, flag, EXACT_TIME, 0, null_mut())
        };
        let mv = position.moves().into_iter().find(|&mv| {
            let mut next = position.clone();
            next.play(mv).is_ok() && cells(&next) == board
        });
        Answer { verdict, status: text(&status), mv: mv.map(|mv| position.format_move(mv)) }
    }
}

fn text(buffer: &[u8]) -> String {
    assert_eq!(buffer[1024..], BUFFER[1024..], "the buffer was overrun");
    CStr::from_bytes_until_nul(buffer).unwrap().to_str().unwrap().into()
}

fn cells(position: &Position) -> Cells {
    let mut cells = Cells::default();
    for index in 0..32 {
        let y = index / 4;
        if let Some(Piece { side, king }) = position.board().piece_at(index as u8 + 1) {
            let colour = if side == Side::First { 2 } else { 1 };
            cells[6 - 2 * (index % 4) + y % 2][y] = colour | if king { 8 } else { 4 };
        }
    }
    cells
}

#[test]
fn it_introduces_itself_and_refuses_what_it_does_not_know() {
    let host = Host::start();
    assert!(host.command("name").unwrap().starts_with("Trilude"));
    assert_eq!(host.command("get protocolversion").unwrap(), "2");
    assert_eq!(host.command("GET GameType").unwrap(), "21");
    let help = Path::new(env!("CARGO_MANIFEST_DIR")).join(host.command("help").unwrap());
    assert!(help.exists());
    for command in ["", "get movelist B:W1:B", "set hashsize 0", "set book 4", "set gametype 20"] {
        assert!(host.command(command).is_err(), "{command}");
    }
    assert!(host.command("set bookfile nowhere.book").unwrap_err().contains("nowhere.book"));
    let long = "é".repeat(2000);
    assert_eq!(host.command(&format!("set dbpath {long}")).unwrap().len(), 1022);
}

#[test]
fn settings_outlive_the_process_and_a_spoilt_file_is_reported() {
    let mut host = Host::start();
    let settings =
        [("hashsize", "8"), ("dbpath", "C:\\my tables"), ("book", "3"), ("searchthreads", "2")];
    for (name, value) in settings {
        host.command(&format!("set {name} {value}")).unwrap();
    }
    host.restart();
    for (name, value) in settings {
        assert_eq!(host.command(&format!("get {name}")).unwrap(), value);
    }
    fs::write(host.path("settings.toml"), "version = 1\nhashsize = -1").unwrap();
    host.restart();
    let answer = host.think("startpos");
    assert!(answer.mv.is_some() && answer.status.contains("settings.toml: hashsize takes 1 to"));
}

#[test]
fn settings_of_version_1_open_whole() {
    let mut host = Host::start();
    let stored = include_str!("../../../tests/fixtures/v1/checkerboard.toml");
    fs::write(host.path("settings.toml"), stored).unwrap();
    host.restart();
    let get = |name| host.command(&format!("get {name}")).unwrap();
    assert_eq!(["hashsize", "book", "level", "dbpath"].map(get), ["16", "1", "3", r"C:\tables"]);
}

#[test]
fn it_plays_a_whole_game_and_claims_only_what_is_proved() {
    let host = Host::start();
    let mut position = Position::start(&());
    assert!(host.think("startpos").status.contains("book"));
    while position.outcome().is_none() {
        let answer = host.think_until(&position.to_string(), 0.005, &AtomicI32::new(0));
        match answer.verdict {
            0 => assert!(answer.status.starts_with("table draw"), "{}", answer.status),
            1 => assert!(answer.status.contains("win"), "{}", answer.status),
            2 => assert!(answer.status.contains("loss"), "{}", answer.status),
            verdict => assert_eq!(verdict, 3),
        }
        position.play_text(&answer.mv.unwrap()).unwrap();
    }
}

#[test]
fn play_now_ends_an_infinite_search_that_scores_every_move() {
    let host = Host::start();
    host.command("set allscores 1").unwrap();
    let play_now = AtomicI32::new(0);
    let answer = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(50));
            play_now.store(1, Relaxed);
        });
        host.think_until("startpos", 8_600_000.0, &play_now)
    });
    assert!(answer.mv.is_some() && answer.status.starts_with("depth"));
    for mv in ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"] {
        assert!(answer.status.contains(mv), "{}", answer.status);
    }
}

#[test]
fn the_status_line_shows_table_results_unless_tables_are_off_or_foreign() {
    let host = Host::start();
    let first_position = "W:WK23,K27:B12,K28";
    let answer = host.think(first_position);
    assert!(
        answer.verdict == 1 && answer.status.starts_with("table win, MTC "),
        "{}",
        answer.status
    );
    host.command("set enable_wld 0").unwrap();
    assert!(!host.think(first_position).status.contains("table"));
    fs::write(host.path("db4.cpr"), "").unwrap();
    host.command(&format!("set dbpath {}", host.path("").display())).unwrap();
    assert!(host.think(first_position).status.contains("another engine's tables"));
}

#[test]
fn a_long_history_lets_the_weaker_side_reach_the_forty_move_rule() {
    let host = Host::start();
    let start = "W:WK29,K30,K31,K32:BK1,K2,K3";
    let (mut position, mut history) = (Position::parse(start, &()).unwrap(), start.to_owned());
    let mut seen = Vec::new();
    while seen.len() < 77 {
        let last = *position.board();
        let is_fresh = |&mv: &_| {
            let next = last.after(mv);
            !seen.contains(&next) && !next.has_capture() && (mv.to() <= 12 || mv.to() > 20)
        };
        let fresh = position.moves().into_iter().filter(is_fresh);
        let mv = fresh.max_by_key(|&mv| last.after(mv).key()).unwrap();
        history += &format!(" {}", position.format_move(mv));
        position.play(mv).unwrap();
        seen.push(*position.board());
    }
    host.command(&format!("set gamehist {history}")).unwrap();
    let answer = host.think(&position.to_string());
    assert!(answer.verdict == 3 && answer.status.starts_with("+0 "), "{}", answer.status);
    assert!(!host.think(&position.to_string()).status.starts_with("+0 "));
    assert!(host.command("set gamehist B:W29:B1 9-13").unwrap_err().contains("9-13"));
}

#[test]
fn a_finished_or_impossible_board_is_answered_and_left_alone() {
    let host = Host::start();
    let blocked = host.think("B:W5,6,10:B1");
    assert_eq!((blocked.verdict, blocked.mv), (2, None));
    let call: GetMove = host.export("getmove");
    let (mut board, mut status) = ([[7; 8]; 8], BUFFER);
    // SAFETY: every pointer is valid or null.
    unsafe {
        assert_eq!(
            call(&mut board, 2, 1.0, status.as_mut_ptr().cast(), null(), 0, 0, null_mut()),
            3
        );
        assert_eq!(call(null_mut(), 2, 1.0, null_mut(), null(), 0, 0, null_mut()), 3);
    }
    assert_eq!((board, text(&status).as_str()), ([[7; 8]; 8], "square 1 holds 7: no piece"));
}

#[test]
fn islegal_describes_a_crowning_double_jump() {
    let host = Host::start();
    let board = cells(&Position::parse("B:W18,K26:B15", &()).unwrap());
    let call: IsLegal = host.export("islegal");
    let mut record = [0; 67];
    // SAFETY: both pointers are valid.
    let answers = [19, 31].map(|to| unsafe { call(&board, 2, 15, to, &mut record) });
    assert_eq!(answers, [0, 1]);
    assert_eq!(record[..7], [2, 10, 6, 3, 3, 3, 7]);
    assert_eq!(record[9..13], [5, 5, 3, 7]);
    assert_eq!((&record[31..35], &record[55..57]), (&[4, 4, 4, 6][..], &[5, 9][..]));
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v1").join(name)
}

#[test]
fn the_check_buttons_say_what_a_folder_holds_and_change_nothing() {
    let host = Host::start();
    let before = host.command("get dbpath");
    let check = |kind, folder: &Path| {
        host.command(&format!("set check_{kind}_dir {}", folder.display())).unwrap()
    };
    assert!(check("wld", &fixture("tables")).contains("holds 2 WDL tables, of up to 3 pieces"));
    assert!(check("mtc", &fixture("tables/checkers")).contains("holds 2 MTC tables"));
    let folder = host.path("my tables");
    assert!(check("wld", &folder).starts_with("There is no folder"));
    fs::create_dir_all(folder.join("checkers")).unwrap();
    fs::write(folder.join("checkers/0m3k-0m2k.wdl"), "no table").unwrap();
    assert!(check("wld", &folder).contains("0m3k-0m2k.wdl"));
    assert!(check("mtc", &folder).contains("holds no MTC tables"));
    fs::write(folder.join("db4.cpr"), "").unwrap();
    assert!(check("mtc", &folder).contains("another engine's tables"));
    assert_eq!(host.command("get dbpath"), before);
}

#[test]
fn a_bare_book_name_is_sought_beside_the_library() {
    let mut host = Host::start();
    assert!(host.command("set bookfile my small.book").is_err());
    fs::copy(fixture("small.book"), host.path("my small.book")).unwrap();
    host.command("set bookfile my small.book").unwrap();
    host.restart();
    assert_eq!(host.command("get bookfile").unwrap(), "my small.book");
    let status = host.think("B:W18,19,21,23,24,26,29,30,31,32:B1,2,3,4,6,7,9,10,11,12").status;
    assert!(status.contains("| book |") && !status.contains("small.book"), "{status}");
}
