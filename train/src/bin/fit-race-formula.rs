//! Fits the table formula for bear-offs. See docs/races.md.

fn main() -> anyhow::Result<()> {
    trilude_train::race_formula::main()
}
