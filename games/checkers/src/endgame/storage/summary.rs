//! What a slice's files say about themselves.

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::endgame::layout::{Sheet, Slice};

/// The metadata of both files, stored as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The slice's name, so that a renamed file is noticed.
    pub slice: String,
    /// One for each force that can be to move.
    pub tallies: Vec<Tally>,
}

/// The results of all positions with one force to move, those with a capture included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub own_men: u8,
    pub own_kings: u8,
    pub opp_men: u8,
    pub opp_kings: u8,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub longest_mtc: u8,
    /// A position with that MTC, if it is more than 1.
    pub longest: Option<String>,
}

impl Summary {
    pub fn new(slice: Slice) -> Self {
        Self { slice: slice.to_string(), tallies: Vec::new() }
    }

    /// The tally that `sheet` counts towards.
    pub(crate) fn tally(&mut self, sheet: Sheet) -> &mut Tally {
        let (own, opp) = (sheet.mover.force, sheet.waiter.force);
        let is_own = |tally: &Tally| (tally.own_men, tally.own_kings) == (own.men, own.kings);
        let nth = self.tallies.iter().position(is_own).unwrap_or_else(|| {
            self.tallies.push(Tally {
                own_men: own.men,
                own_kings: own.kings,
                opp_men: opp.men,
                opp_kings: opp.kings,
                ..Tally::default()
            });
            self.tallies.len() - 1
        });
        &mut self.tallies[nth]
    }
}

impl Tally {
    pub fn positions(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn note_mtc(&mut self, mtc: u8, board: Option<Board>) {
        if mtc > self.longest_mtc {
            (self.longest_mtc, self.longest) = (mtc, board.map(|board| board.to_string()));
        }
    }
}
