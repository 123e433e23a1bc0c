//! The `train-*` programs, run as their users run them.

mod released;
mod resuming;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const CHECKERS: &str = env!("CARGO_BIN_EXE_train-checkers");
const GOMOKU: &str = env!("CARGO_BIN_EXE_train-gomoku");
const BACKGAMMON: &str = env!("CARGO_BIN_EXE_train-backgammon");

/// A folder to run one program in.
struct Folder(&'static str, TempDir);

impl Folder {
    fn new(program: &'static str) -> Self {
        Self(program, TempDir::new().unwrap())
    }

    /// Copies in a file that d568cb7 wrote.
    fn with(self, fixture: &str, name: &str) -> Self {
        let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/v1").join(fixture);
        let to = self.1.path().join(name);
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        std::fs::copy(from, to).unwrap();
        self
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(self.0);
        command.args(words.split(' ')).current_dir(&self.1);
        command
    }

    /// All that a command, which must succeed, prints.
    fn run(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{words}: {text}");
        text
    }

    /// Starts a command, and kills it once `subfolder` has a file whose name passes `awaited`.
    fn kill(&self, words: &str, subfolder: &str, awaited: impl Fn(&str) -> bool) {
        let mut child = self.command(words).stderr(Stdio::null()).spawn().unwrap();
        while !self.names(subfolder).iter().any(|name| awaited(name)) {
            assert!(child.try_wait().unwrap().is_none(), "{words} ended before it was killed");
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn names(&self, subfolder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.1.path().join(subfolder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.1.path().join(name)).unwrap()
    }
}

/// The number that follows the last `label` in a text.
fn after(text: &str, label: &str) -> f64 {
    let rest = text.rsplit_once(label).unwrap_or_else(|| panic!("no {label} in {text}")).1;
    rest.split([' ', ',', ';', '\n']).next().unwrap().parse().unwrap()
}
