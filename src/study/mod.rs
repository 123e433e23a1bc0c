//! One player's backgammon over many matches.
//!
//! A [`Folder`] finds the matches, [`Study::run`] has each analysed or takes it from the cache, and
//! the [`profile::Profile`] adds up their reports.

mod cache;
mod folder;
pub(crate) mod profile;
mod run;
mod text;

pub(crate) use folder::Folder;
pub(crate) use run::Study;
