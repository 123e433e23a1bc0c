//! Trains the backgammon nets. See docs/training.md.

fn main() -> anyhow::Result<()> {
    trilude_train::backgammon::main()
}
