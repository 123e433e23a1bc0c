//! The text commands. They never wait for a search: what they set, the next one picks up.

use std::path::Path;
use std::sync::LazyLock;

use parking_lot::Mutex;
use trilude_checkers::Position;
use trilude_checkers::book::Book;
use trilude_checkers::endgame::Kind;
use trilude_core::Game as _;

use super::files;
use super::settings::Settings;

const NAME: &str = concat!("Trilude ", env!("CARGO_PKG_VERSION"));
/// PDN's number for English checkers.
const GAME_TYPE: &str = "21";

/// What the GUI has told us.
#[derive(Default)]
pub struct Told {
    pub settings: Settings,
    /// Why the saved settings could not be used, until the status line has said so.
    pub fault: Option<String>,
    /// The game so far, for the next search.
    pub history: Option<Position>,
}

pub static TOLD: LazyLock<Mutex<Told>> = LazyLock::new(|| {
    Mutex::new(match Settings::load() {
        Ok(settings) => Told { settings, ..Told::default() },
        Err(fault) => Told { fault: Some(fault), ..Told::default() },
    })
});

/// The reply to a command, or why it is refused.
pub fn run(command: &str) -> Result<String, String> {
    let (verb, rest) = first_word(command);
    let (name, value) = first_word(rest);
    match (verb.as_str(), name.as_str()) {
        ("name", _) => Ok(NAME.into()),
        ("about", _) => Ok(about()),
        ("help", _) => Ok("trilude.htm".into()),
        ("get", name) => get(name),
        ("set", "gamehist") => {
            TOLD.lock().history = Some(read_history(value)?);
            Ok(String::new())
        }
        ("set", name) => set(name, value),
        _ => Err("?".into()),
    }
}

fn first_word(text: &str) -> (String, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn about() -> String {
    let positions = Book::embedded().size();
    format!(
        "{NAME}\nEnglish checkers, with a net learned from its own games.\n\
         Built in: endgame tables for 4 pieces, and a book of {positions} positions.\n\
         Licence: MIT or Apache-2.0"
    )
}

fn get(name: &str) -> Result<String, String> {
    match name {
        "protocolversion" => Ok("2".into()),
        "gametype" => Ok(GAME_TYPE.into()),
        "cpus" => Ok(std::thread::available_parallelism().map_or(1, usize::from).to_string()),
        "enable_mtc" => get("enable_wld"),
        "mtcpath" => get("dbpath"),
        _ => TOLD.lock().settings.get(name),
    }
}

fn set(name: &str, value: &str) -> Result<String, String> {
    let value = value.trim_matches('"');
    match name {
        "gametype" | "enable_mtc" | "mtcpath" if get(name)? == value => return Ok(String::new()),
        "check_wld_dir" | "check_mtc_dir" => {
            let kind = if name == "check_wld_dir" { Kind::Wdl } else { Kind::Mtc };
            // An empty path stands for the default, as it does for `dbpath`.
            let folder =
                if value.is_empty() { Settings::default().get("dbpath")? } else { value.into() };
            return Ok(files::check(Path::new(&folder), kind));
        }
        "gametype" => return Err("Trilude plays English checkers, game type 21".into()),
        "enable_mtc" | "mtcpath" => {
            return Err("MTC tables go with the WLD tables: set enable_wld and dbpath".into());
        }
        "bookfile" if !value.is_empty() => {
            Book::load(&files::book_path(value)).map_err(|fault| format!("{value}: {fault}"))?;
        }
        _ => {}
    }
    let settings = &mut TOLD.lock().settings;
    settings.set(name, value)?;
    Ok(match settings.save() {
        Ok(()) => format!("{name} is {}", settings.get(name)?),
        Err(error) => format!("{name} is set, but could not be saved: {error}"),
    })
}

/// Reads a FEN and the kings' moves that followed it.
fn read_history(text: &str) -> Result<Position, String> {
    let mut words = text.split_whitespace();
    let fen = words.next().unwrap_or_default();
    let mut position = Position::parse(fen, &()).map_err(|error| error.to_string())?;
    for mv in words {
        position.play_text(mv).map_err(|error| error.to_string())?;
        // The GUI lets people play on in a drawn game.
        position.waive_draw();
    }
    Ok(position)
}
