//! The library once more: `cargo test` builds examples, but no `cdylib` for tests to load.

#[path = "../src/lib.rs"]
mod library;
