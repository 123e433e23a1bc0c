//! Trains the checkers net. See docs/training.md.

fn main() -> anyhow::Result<()> {
    trilude_train::checkers::main()
}
