//! Evaluating the many plays of one board, each from the few inputs that it changes.

use arrayvec::ArrayVec;

use super::inputs::{self, Inputs};
use super::{Chances, Nets, Role, read};
use crate::board::{BAR, Board, Dice, HOME, Play};
use trilude_nn::{Block, Blocks, GatedNet};

/// The most plays that pass the screen.
const SHORTLIST: usize = 4;
/// A play passes only if the screen puts it within this much equity of its favourite.
const SCREEN_MARGIN: f32 = 0.08;
/// A deficit in the race that is seldom seen outside deep back games and containment.
const DEEP_DEFICIT: u32 = 100;

/// Whether the mover is containing a man from afar: with four points in a row outside its five
/// point, or from far behind in the race. The screen is shown no blockades, and there it passes
/// over the best play in one throw of ten, so it is not asked.
fn is_containment(board: Board) -> bool {
    let (mover, opponent) = (board.mover(), board.opponent());
    let lowest = HOME.max(BAR + 1 - opponent.rearmost());
    let ahead = (mover.made() & !(1 << BAR)) >> lowest;
    let pairs = ahead & ahead >> 1;
    pairs & pairs >> 2 != 0 || mover.pips() > opponent.pips() + DEEP_DEFICIT
}

/// A play, the board after it, and the chances that it leaves the side that played it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub play: Play,
    pub after: Board,
    pub chances: Chances,
}

/// A board whose mover is about to play, prepared for evaluating the plays of any throw.
pub struct Turn<'a> {
    nets: &'a Nets,
    board: Board,
    /// The men again, in a form that is quicker to count and move.
    stacks: [[u8; 26]; 2],
    has_contact: bool,
    /// The first-layer sums of the board as the opponent will see it, in the contact or race net.
    sums: Blocks,
    /// The same in the screen, where there is contact.
    screen_sums: Blocks,
    evaluations: u32,
}

impl<'a> Turn<'a> {
    #[inline]
    pub fn new(nets: &'a Nets, board: Board) -> Self {
        let men = Role::Screen.inputs(board.flip());
        let stacks = [board.mover().counts(), board.opponent().counts()];
        let (has_contact, sums, screen_sums) = (board.has_contact(), Blocks::new(), Blocks::new());
        let mut turn = Self { nets, board, stacks, has_contact, sums, screen_sums, evaluations: 0 };
        if has_contact {
            nets.contact.accumulate(&men, &mut turn.sums);
            nets.screen.accumulate(&men, &mut turn.screen_sums);
        } else {
            nets.race.accumulate(&men, &mut turn.sums);
        }
        turn
    }

    /// How many boards have been evaluated, by any net, since this was last asked.
    pub fn take_evaluations(&mut self) -> u32 {
        std::mem::take(&mut self.evaluations)
    }

    /// Equals `nets.evaluate(after.flip()).flip()`.
    #[inline]
    pub fn evaluate(&mut self, play: Play, after: Board) -> Candidate {
        self.evaluations += 1;
        let chances = if self.has_contact && after.has_contact() {
            self.run(Role::Contact, &self.nets.contact, &self.sums, play, after)
        } else if !self.has_contact && after.result().is_none() {
            self.run(Role::Race, &self.nets.race, &self.sums, play, after)
        } else {
            self.nets.evaluate(after.flip()).flip()
        };
        Candidate { play, after, chances }
    }

    #[inline(always)]
    fn run(&self, role: Role, net: &GatedNet, base: &[Block], play: Play, after: Board) -> Chances {
        let mut inputs = Inputs::new();
        inputs::push_play(self.stacks, play, &mut inputs);
        role.push_features(after.flip(), &mut inputs);
        read(net.run(base, &inputs), after.flip()).flip()
    }

    /// The play of `dice` that `worth` rates highest. `worth` is on the scale of equity.
    #[inline]
    pub fn best(&mut self, dice: Dice, worth: impl Fn(Chances) -> f32) -> Candidate {
        let mut best: Option<(f32, Candidate)> = None;
        self.for_each_contender(dice, &worth, |candidate| {
            let value = worth(candidate.chances);
            if best.is_none_or(|(most, _)| value > most) {
                best = Some((value, candidate));
            }
        });
        best.expect("every throw has a play, if only a pass").1
    }

    /// Evaluates every play of `dice`.
    pub fn for_each_play(&mut self, dice: Dice, mut visit: impl FnMut(Candidate)) {
        self.board.for_each_play(dice, |play, after| visit(self.evaluate(play, after)));
    }

    /// Evaluates the plays of `dice` that might be best by `worth`: at least one.
    #[inline]
    pub fn for_each_contender(
        &mut self,
        dice: Dice,
        worth: impl Fn(Chances) -> f32,
        mut visit: impl FnMut(Candidate),
    ) {
        if self.board.has_contact() && is_containment(self.board) {
            return self.for_each_play(dice, visit);
        }
        let mut shortlist = Shortlist { entries: ArrayVec::new(), floor: f32::MIN };
        self.board.for_each_play(dice, |play, after| {
            if self.has_contact && after.has_contact() {
                self.evaluations += 1;
                let chances =
                    self.run(Role::Screen, &self.nets.screen, &self.screen_sums, play, after);
                shortlist.offer(worth(chances), Candidate { play, after, chances });
            } else {
                // The race net is quick enough to be its own screen.
                let candidate = self.evaluate(play, after);
                shortlist.offer(worth(candidate.chances), candidate);
            }
        });
        for &(_, rough) in shortlist.entries.iter().filter(|entry| entry.0 >= shortlist.floor) {
            let is_race = !rough.after.has_contact();
            visit(if is_race { rough } else { self.evaluate(rough.play, rough.after) });
        }
    }
}

/// The plays that look best so far, the best first.
struct Shortlist {
    entries: ArrayVec<(f32, Candidate), SHORTLIST>,
    /// What a play must be worth to be kept.
    floor: f32,
}

impl Shortlist {
    #[inline]
    fn offer(&mut self, worth: f32, candidate: Candidate) {
        if worth > self.floor {
            self.entries.truncate(SHORTLIST - 1);
            let rank = self.entries.iter().filter(|entry| entry.0 >= worth).count();
            self.entries.insert(rank, (worth, candidate));
            let last = self.entries.get(SHORTLIST - 1).map_or(f32::MIN, |last| last.0);
            self.floor = last.max(self.entries[0].0 - SCREEN_MARGIN);
        }
    }
}
