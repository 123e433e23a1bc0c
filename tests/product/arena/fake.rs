//! A fake engine. It is this test binary, started again to run only [`engine`].

use std::io::{Write, stdin, stdout};
use std::process::{self, Command};
use std::time::Duration;

use trilude::{Game, backgammon, checkers};

/// The spec of a fake engine. `habit` is what it does when asked to move; see [`think`].
pub fn spec(protocol: &str, habit: &str) -> String {
    let program = std::env::current_exe().unwrap().into_os_string().into_string().unwrap();
    format!("{protocol}:{}", shell_words::join([program].into_iter().chain(arguments(habit))))
}

fn arguments(habit: &str) -> [String; 5] {
    let habit = format!("habit={habit}");
    ["--ignored", "--nocapture", "--exact", "arena::fake::engine", &habit].map(str::to_owned)
}

#[test]
#[ignore = "not a test: other tests run it as an engine"]
fn engine() {
    let habit = std::env::args().find_map(|word| word.strip_prefix("habit=").map(str::to_owned));
    let Some(habit) = habit else { return };
    println!();
    match habit.as_str() {
        "stillborn" => process::exit(3),
        "mute" => sleep_for_ever(),
        _ => {}
    }
    let (mut position, mut swap2_answers) = (String::new(), habit.split('|').skip(1).cycle());
    for line in stdin().lines().map(Result::unwrap) {
        match line.split(' ').next().unwrap() {
            "uci" => println!("id name Fake\nuciok"),
            "isready" => println!("readyok"),
            "position" => position = line,
            "go" => think(&habit, &position),
            "START" => println!("OK"),
            "BEGIN" | "TURN" | "DONE" => println!("{}", swap2_answers.next().unwrap()),
            "quit" | "END" if habit != "stubborn" => process::exit(0),
            _ => {}
        }
    }
    sleep_for_ever();
}

fn think(habit: &str, position: &str) {
    let (habit, detail) = habit.split_once(':').unwrap_or((habit, ""));
    match habit {
        "crash" => {
            eprintln!("out of cheese");
            process::exit(7);
        }
        "hang" => sleep_for_ever(),
        "slow" => std::thread::sleep(Duration::from_millis(detail.parse().unwrap())),
        "cr" => {
            print!("info depth 1\rbestmove {}\r", first_move::<checkers::Position>(position));
            return stdout().flush().unwrap();
        }
        "say" => return println!("{detail}"),
        "chatter" => while writeln!(stdout(), "info string more").is_ok() {},
        "endless-line" => while stdout().write_all(&[b'x'; 4096]).is_ok() {},
        "score" => println!("info score cp {detail}"),
        "breed" => {
            // The child shares the lock, which is free again only when both processes have gone.
            let held = std::fs::File::open(detail).unwrap();
            held.lock().unwrap();
            let mut child = Command::new(std::env::current_exe().unwrap());
            let mut child = child.args(arguments("mute")).stdin(held).spawn().unwrap();
            std::fs::write(detail, "bred").unwrap();
            child.wait().unwrap();
        }
        _ => {}
    }
    let mv = if position.contains("XGID") {
        first_move::<backgammon::Position>(position)
    } else {
        first_move::<checkers::Position>(position)
    };
    println!("bestmove {}", mv.replace(' ', ","));
}

fn first_move<G: Game>(command: &str) -> String {
    let mut words = command.split(' ').filter(|word| !["position", "fen", "moves"].contains(word));
    let mut position = G::parse(words.next().unwrap(), &G::Rules::default()).unwrap();
    for mv in words {
        position.play_text(mv).unwrap();
    }
    position.format_move(position.moves()[0])
}

/// Long enough to be for ever to a test, yet a failing test leaves nothing behind for long.
fn sleep_for_ever() -> ! {
    std::thread::sleep(Duration::from_secs(300));
    process::exit(0);
}
