//! The `trilude` program.

fn main() -> std::process::ExitCode {
    trilude::main()
}
