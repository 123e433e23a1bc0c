//! Trains the gomoku net. See docs/training.md.

fn main() -> anyhow::Result<()> {
    trilude_train::gomoku::main()
}
