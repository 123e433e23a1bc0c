//! Evaluating the many plays of one board, each from the few inputs that it changes.

use arrayvec::ArrayVec;

use super::inputs::{self, Inputs};
use super::{Chances, Nets, Role, read};
use crate::board::{BAR, Board, Dice, HOME, Play};
use trilude_nn::{Net, Sums};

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

/// The first-layer sums of a board, as the opponent will see it.
#[expect(clippy::large_enum_variant, reason = "it lives on the stack, and is never moved")]
enum Base {
    Contact { contact: Sums<256>, screen: Sums<32> },
    Race(Sums<64>),
}

/// A board whose mover is about to play, prepared for evaluating the plays of any throw.
pub struct Turn<'a> {
    nets: &'a Nets,
    board: Board,
    /// The men again, in a form that is quicker to count and move.
    stacks: [[u8; 26]; 2],
    base: Base,
    evaluations: u32,
}

impl<'a> Turn<'a> {
    #[inline]
    pub fn new(nets: &'a Nets, board: Board) -> Self {
        let men = Role::Screen.inputs(board.flip());
        let base = if board.has_contact() {
            let contact = nets.contact.add(nets.contact.bias(), &men);
            Base::Contact { contact, screen: nets.screen.add(nets.screen.bias(), &men) }
        } else {
            Base::Race(nets.race.add(nets.race.bias(), &men))
        };
        let stacks = [board.mover().counts(), board.opponent().counts()];
        Self { nets, board, stacks, base, evaluations: 0 }
    }

    /// How many boards have been evaluated, by any net, since this was last asked.
    pub fn take_evaluations(&mut self) -> u32 {
        std::mem::take(&mut self.evaluations)
    }

    /// Equals `nets.evaluate(after.flip()).flip()`.
    #[inline]
    pub fn evaluate(&mut self, play: Play, after: Board) -> Candidate {
        self.evaluations += 1;
        let chances = match &self.base {
            Base::Contact { contact, .. } if after.has_contact() => {
                self.run(Role::Contact, &self.nets.contact, contact, play, after)
            }
            Base::Race(race) if after.result().is_none() => {
                self.run(Role::Race, &self.nets.race, race, play, after)
            }
            _ => self.nets.evaluate(after.flip()).flip(),
        };
        Candidate { play, after, chances }
    }

    #[inline(always)]
    fn run<const G: usize, const A: usize, const B: usize>(
        &self,
        role: Role,
        net: &Net<G, A, B>,
        base: &Sums<G>,
        play: Play,
        after: Board,
    ) -> Chances {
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
        self.board.for_each_play(dice, |play, after| match &self.base {
            Base::Contact { screen, .. } if after.has_contact() => {
                self.evaluations += 1;
                let chances = self.run(Role::Screen, &self.nets.screen, screen, play, after);
                shortlist.offer(worth(chances), Candidate { play, after, chances });
            }
            // The race net is quick enough to be its own screen.
            _ => {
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
