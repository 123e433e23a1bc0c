//! What searches consult.

use super::cache::Cache;
use super::cube::MatchEquities;
use super::eval::{Chances, Nets, Verdict};
use super::params::Params;
use crate::board::Board;
use crate::race::{Probe, Tables};
use trilude_core::OptionSpec;

/// The nets, tables and tuned numbers of one engine, which its threads share.
pub struct Knowledge {
    pub tables: Tables,
    /// The user's table, if there is one.
    pub match_equities: Option<MatchEquities>,
    /// The user's nets, if there are any.
    pub nets: Option<Box<Nets>>,
    pub params: Params,
    pub cache: Cache,
    /// Part of every cache key, so that counting it up empties the cache.
    pub generation: u64,
}

impl Default for Knowledge {
    fn default() -> Self {
        Self {
            tables: Tables::default(),
            match_equities: None,
            nets: None,
            params: Params::default(),
            cache: Cache::new(OptionSpec::DEFAULT_HASH_MIB).expect("the default cache is small"),
            generation: 0,
        }
    }
}

impl Knowledge {
    /// For the mover, who is about to roll, by a bear-off table or else the nets.
    #[inline]
    pub fn static_verdict(&self, board: Board) -> Verdict {
        let known = |probe| Verdict { chances: chances_of(probe), cube: None };
        self.tables.probe(board).map_or_else(|| self.nets().judge(board), known)
    }

    #[inline]
    pub fn nets(&self) -> &Nets {
        self.nets.as_deref().unwrap_or_else(|| Nets::embedded())
    }
}

#[inline]
pub fn chances_of(probe: Probe) -> Chances {
    let Probe { win, win_gammon, lose_gammon, .. } = probe;
    Chances { win, win_gammon, lose_gammon, ..Chances::default() }
}
