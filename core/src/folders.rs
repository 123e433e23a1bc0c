//! Where a user's files are kept unless they say otherwise.

use std::path::PathBuf;

/// Trilude's part of the user's data folder.
pub fn data_folder() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("trilude")
}

/// The folder of the tables.
pub fn default_tables() -> PathBuf {
    data_folder().join("tables")
}
