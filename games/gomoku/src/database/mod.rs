//! The analysis database: what has been searched or said of positions, up to symmetry.

pub mod book;
mod entry;
mod exchange;
mod key;
mod positions;
pub mod rapfi;
#[cfg_attr(target_family = "wasm", path = "no_store.rs")]
mod store;
mod tree;

pub use entry::{EXACT, Entry, label};
pub use exchange::Exchanged;
pub use key::{Key, Place};
pub use positions::{Child, Database, Pruning, way_to};
