//! The Gomocup entry: its protocol alone, since the other games would not fit its 8 MB.

fn main() -> std::process::ExitCode {
    trilude::speak_gomocup()
}
