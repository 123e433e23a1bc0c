//! Evaluating the many plays of one board, each from the few inputs that it changes.

use arrayvec::ArrayVec;

use super::inputs::{self, Inputs, Patterns};
use super::{Chances, CubeOutputs, Nets, Role, Verdict};
use crate::board::{BAR, Board, Dice, HOME, Play};
use trilude_nn::Blocks;

/// Which plays pass the screen.
#[derive(Clone, Copy)]
struct Mesh {
    most: usize,
    /// How far behind its favourite they may be, in equity.
    margin: f32,
}

const USUAL: Mesh = Mesh { most: 4, margin: 0.08 };
const WIDE: Mesh = Mesh { most: 16, margin: 0.25 };
/// A deficit in the race that is seldom seen outside deep back games and containment.
const DEEP_DEFICIT: u32 = 100;
/// Four points in a row from here outwards are a prime that has a long way to roll.
const FAR_FROM_HOME: u8 = 9;

/// The screen is shown no blockades, so it is trusted less where the mover is containing a man:
/// with four points in a row outside its five point, or from far behind in the race. With a prime
/// far from home even its first sixteen lack the best play in one throw of twelve, so there it is
/// not asked.
fn mesh(board: Board) -> Option<Mesh> {
    let (mover, opponent) = (board.mover(), board.opponent());
    let has_prime_from = |point: u8| {
        let ahead = (mover.made() & !(1 << BAR)) >> point.max(BAR + 1 - opponent.rearmost());
        let pairs = ahead & ahead >> 1;
        pairs & pairs >> 2 != 0
    };
    let is_containment = has_prime_from(HOME) || mover.pips() > opponent.pips() + DEEP_DEFICIT;
    let mesh = if is_containment && board.has_contact() { WIDE } else { USUAL };
    (!has_prime_from(FAR_FROM_HOME)).then_some(mesh)
}

/// A play, the board after it, and the chances that it leaves the side that played it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub play: Play,
    pub after: Board,
    pub chances: Chances,
    /// For the other side, which is then on roll.
    pub cube: Option<CubeOutputs>,
}

impl Candidate {
    #[inline]
    fn new(play: Play, after: Board, Verdict { chances, cube }: Verdict) -> Self {
        Self { play, after, chances: chances.flip(), cube }
    }
}

/// A board whose mover is about to play, prepared for evaluating the plays of any throw.
pub struct Turn<'a> {
    nets: &'a Nets,
    board: Board,
    /// The men again, in a form that is quicker to count and move.
    stacks: [[u8; 26]; 2],
    has_contact: bool,
    mesh: Option<Mesh>,
    /// The men as the opponent will see them, and then the patterns.
    inputs: Inputs,
    /// By [`Role`], the first-layer sums of those, once a play has needed them.
    sums: [Blocks; Role::ALL.len()],
    /// The patterns that the contact nets' sums include, if they are shown any.
    patterns: Option<Patterns>,
    evaluations: u32,
}

impl<'a> Turn<'a> {
    #[inline]
    pub fn new(nets: &'a Nets, board: Board) -> Self {
        let mut turn = Self {
            nets,
            board,
            stacks: [board.mover().counts(), board.opponent().counts()],
            has_contact: board.has_contact(),
            mesh: mesh(board),
            inputs: Role::Screen.inputs(board.flip(), nets.parts),
            sums: [const { Blocks::new_const() }; Role::ALL.len()],
            patterns: None,
            evaluations: 0,
        };
        if turn.has_contact {
            turn.accumulate(Role::Screen);
            turn.patterns =
                nets.parts.outlook.then(|| inputs::push_patterns(board.flip(), &mut turn.inputs));
        }
        turn
    }

    fn accumulate(&mut self, role: Role) {
        self.nets.nets[role as usize].accumulate(&self.inputs, &mut self.sums[role as usize]);
    }

    /// How many boards have been evaluated, by any net, since this was last asked.
    pub fn take_evaluations(&mut self) -> u32 {
        std::mem::take(&mut self.evaluations)
    }

    /// Agrees with `nets.judge(after.flip())`.
    #[inline]
    pub fn evaluate(&mut self, play: Play, after: Board) -> Candidate {
        self.evaluations += 1;
        let verdict = if self.has_contact == after.has_contact() && after.result().is_none() {
            self.run(Role::of(after.flip(), self.nets.parts), play, after)
        } else {
            self.nets.judge(after.flip())
        };
        Candidate::new(play, after, verdict)
    }

    #[inline(always)]
    fn run(&mut self, role: Role, play: Play, after: Board) -> Verdict {
        if self.sums[role as usize].is_empty() {
            self.accumulate(role);
        }
        let mut inputs = Inputs::new();
        inputs::push_play(self.stacks, play, &mut inputs);
        role.push_features(after.flip(), self.patterns, &mut inputs);
        let outputs = self.nets.nets[role as usize].run(&self.sums[role as usize], &inputs);
        self.nets.read(outputs, after.flip())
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
        let Some(mesh) = self.mesh else { return self.for_each_play(dice, visit) };
        let mut shortlist = Shortlist { mesh, entries: ArrayVec::new(), floor: f32::MIN };
        self.board.for_each_play(dice, |play, after| {
            if self.has_contact && after.has_contact() {
                self.evaluations += 1;
                let rough = Candidate::new(play, after, self.run(Role::Screen, play, after));
                shortlist.offer(worth(rough.chances), rough);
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
    mesh: Mesh,
    entries: ArrayVec<(f32, Candidate), { WIDE.most }>,
    /// What a play must be worth to be kept.
    floor: f32,
}

impl Shortlist {
    #[inline]
    fn offer(&mut self, worth: f32, candidate: Candidate) {
        if worth > self.floor {
            self.entries.truncate(self.mesh.most - 1);
            let rank = self.entries.iter().filter(|entry| entry.0 >= worth).count();
            self.entries.insert(rank, (worth, candidate));
            let last = self.entries.get(self.mesh.most - 1).map_or(f32::MIN, |last| last.0);
            self.floor = last.max(self.entries[0].0 - self.mesh.margin);
        }
    }
}
