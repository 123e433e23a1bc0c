//! The mixing along lines in floating point, forwards and backwards.

use bytemuck::{Pod, Zeroable};
use trilude_core::Side;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::file::{Parts, Shape};
use trilude_gomoku::net::inputs::PointInput;
use trilude_gomoku::net::stations::{EDGE, GAPS, PLACES, Reach, Stations, gap_for, place};
use trilude_gomoku::net::{GATE_LIMIT, Vocabulary, fading};

use super::rows::Rows;
use crate::learn::buffer::Buffer;
use crate::learn::gated;
use crate::learn::gradient::{add_array, clipped, fixed};

/// Numbers that send, or that receive, lie in runs of this length.
pub const RUN: usize = 16;
type Run = [f32; RUN];

/// A station. Those of all lines follow each other.
#[derive(Clone, Copy)]
struct Stop {
    /// Where its point's vector starts, and the mover's and the waiter's rows, counted in runs.
    vector: u32,
    rows: [u32; 2],
    /// The gap before it.
    gap: u32,
}

/// What the way forwards leaves at a stop, for one run.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Passage {
    sent: Run,
    gate: Run,
    from_before: Run,
    from_after: Run,
}

/// One side's weights for its turn.
struct Mixer {
    /// The mover's and the waiter's.
    rows: [Rows; 2],
    /// By gap, the shares that cross it and their slopes.
    fadings: [Vec<f32>; 2],
}

pub struct Mixing {
    shape: Shape,
    mixers: [Mixer; 2],
    stations: Stations,
    stops: Vec<Stop>,
    /// By run, then by stop.
    passages: Buffer<Passage>,
    /// By stop: the slope of what it hears, and the sum of those before it, faded.
    echoes: Buffer<[Run; 2]>,
}

/// Where the `nth` run that sends is in a vector, counted in runs. The next one receives it.
#[inline(always)]
pub fn sender(shape: Shape, nth: usize) -> usize {
    let half = shape.mixed / RUN / 2;
    nth / half * shape.width / RUN / 2 + 2 * (nth % half)
}

#[inline(always)]
fn by_lane(number: impl Fn(usize) -> f32) -> Run {
    let mut run = [0.0; RUN];
    for (at, lane) in run.iter_mut().enumerate() {
        *lane = number(at);
    }
    run
}

#[inline(always)]
fn add_to_rows(rows: &mut [&mut [[i32; RUN]]; 2], stop: &Stop, nth: usize, slopes: Run) {
    let mut wholes = [0; RUN];
    for (whole, slope) in wholes.iter_mut().zip(slopes) {
        *whole = fixed(clipped(slope));
    }
    add_array(&mut rows[0][stop.rows[0] as usize + nth], wholes);
    add_array(&mut rows[1][stop.rows[1] as usize + nth], wholes);
}

impl Mixing {
    pub fn new(shape: Shape, vocabularies: &[Vocabulary; 2]) -> Self {
        let mixer = |mover: Side| Mixer {
            rows: [mover, !mover]
                .map(|side| Rows::new(&vocabularies[side.index()], 2 * shape.mixed)),
            fadings: [0, 1].map(|_| vec![0.0; (GAPS + 1) * shape.mixed]),
        };
        Self {
            shape,
            mixers: Side::BOTH.map(mixer),
            stations: Stations::default(),
            stops: Vec::new(),
            passages: Buffer::zeroed(4 * PLACES * shape.mixed / RUN),
            echoes: Buffer::zeroed(4 * PLACES),
        }
    }

    /// Starts a batch, given the weights of `mover`.
    #[inline(always)]
    pub fn begin(&mut self, mover: Side, weights: &Parts<&[f32]>, vocabularies: &[Vocabulary; 2]) {
        let (mixed, Mixer { rows, fadings }) = (self.shape.mixed, &mut self.mixers[mover.index()]);
        for (role, (rows, side)) in rows.iter_mut().zip([mover, !mover]).enumerate() {
            let [outlines, patterns] = [weights.line_outlines, weights.line_patterns]
                .map(|both| &both[role * both.len() / 2..]);
            rows.begin(&vocabularies[side.index()], outlines, patterns);
            for gates in rows.weights.chunks_exact_mut(mixed.max(1)).skip(1).step_by(2) {
                gates.iter_mut().for_each(|gate| *gate = gate.clamp(-GATE_LIMIT, GATE_LIMIT));
            }
        }
        for (at, &weight) in weights.fadings.iter().enumerate() {
            (fadings[0][at], fadings[1][at]) = fading(weight);
        }
    }

    /// Ends a batch, adding the rows' gradient to that of `mover`.
    #[inline(always)]
    pub fn finish(&self, mover: Side, gradient: Parts<&mut [i32]>, vocabularies: &[Vocabulary; 2]) {
        let Parts { line_outlines, line_patterns, .. } = gradient;
        let [outlines, patterns] = [line_outlines.len() / 2, line_patterns.len() / 2];
        for (role, side) in [mover, !mover].into_iter().enumerate() {
            self.mixers[mover.index()].rows[role].finish(
                &vocabularies[side.index()],
                &mut line_outlines[role * outlines..],
                &mut line_patterns[role * patterns..],
            );
        }
    }

    /// Takes up a position.
    #[inline(always)]
    pub fn list(
        &mut self,
        board: &Board,
        reach: &Reach,
        vocabularies: &[Vocabulary; 2],
        inputs: &[PointInput],
    ) {
        self.stops.clear();
        if self.shape.mixed == 0 {
            return;
        }
        let (mover, mut vectors) = (board.turn(), [0; PLACES]);
        for (nth, input) in inputs.iter().enumerate() {
            vectors[place(input.point)] = (nth * self.shape.width / RUN) as u32;
        }
        let gaps: [u32; GAPS + 1] = std::array::from_fn(|gap| gap_for(mover, gap) as u32);
        let row = (2 * self.shape.mixed / RUN) as u32;
        self.stations.follow(board, reach, vocabularies);
        self.stops.extend(self.stations.all().iter().map(|station| Stop {
            vector: vectors[usize::from(station.place)],
            rows: [mover, !mover].map(|side| u32::from(station.words[side.index()]) * row),
            gap: gaps[usize::from(station.gap)],
        }));
    }

    /// Adds what each point hears to its vector, which is not yet rectified.
    #[inline(always)]
    pub fn forward(&mut self, mover: Side, vectors: &mut [Run]) {
        let (runs, Mixer { rows, fadings }) = (self.shape.mixed / RUN, &self.mixers[mover.index()]);
        let [own, other] = rows.each_ref().map(|rows| rows.weights.as_chunks::<RUN>().0);
        let fadings = fadings[0].as_chunks::<RUN>().0;
        for nth in 0..runs {
            let passages = &mut self.passages[nth * self.stops.len()..][..self.stops.len()];
            let (sender, mut carried) = (sender(self.shape, nth), [0.0; RUN]);
            for (stop, passage) in self.stops.iter().zip(&mut *passages) {
                let [a, b] = stop.rows.map(|start| start as usize + nth);
                let (vector, fading) = (
                    vectors[stop.vector as usize + sender],
                    fadings[stop.gap as usize * runs + nth],
                );
                let (shifts, gates) = ([own[a], other[b]], [own[a + runs], other[b + runs]]);
                let sent = by_lane(|at| vector[at] + shifts[0][at] + shifts[1][at]);
                let sent = by_lane(|at| gated(sent[at], sent[at]));
                let heard = by_lane(|at| carried[at] * fading[at]);
                carried = by_lane(|at| heard[at] + sent[at]);
                (passage.sent, passage.from_before) = (sent, heard);
                passage.gate = by_lane(|at| gates[0][at] + gates[1][at]);
            }
            let mut heard = [0.0; RUN];
            for (stop, passage) in self.stops.iter().zip(passages).rev() {
                let Passage { sent, gate, from_before, .. } = *passage;
                let vector = &mut vectors[stop.vector as usize + sender + 1];
                *vector = by_lane(|at| vector[at] + gate[at] * (from_before[at] + heard[at]));
                passage.from_after = heard;
                let fading = fadings[stop.gap as usize * runs + nth];
                heard = by_lane(|at| (heard[at] + sent[at]) * fading[at]);
            }
        }
    }

    /// Given the slopes of the mixed vectors, makes them those of the vectors before mixing.
    #[inline(always)]
    pub fn backward(&mut self, mover: Side, slopes: &mut [Run], fading_slopes: &mut [f32]) {
        let (runs, mixer) = (self.shape.mixed / RUN, &mut self.mixers[mover.index()]);
        let mut rows = mixer.rows.each_mut().map(|rows| rows.gradient.as_chunks_mut::<RUN>().0);
        let [fadings, steepness] = mixer.fadings.each_ref().map(|all| all.as_chunks::<RUN>().0);
        for nth in 0..runs {
            let passages = &self.passages[nth * self.stops.len()..][..self.stops.len()];
            let echoes = &mut self.echoes[..self.stops.len()];
            let mut by_gap = [[0.0; RUN]; GAPS + 1];
            let (sender, mut carried) = (sender(self.shape, nth), [0.0; RUN]);
            for ((stop, passage), echo) in self.stops.iter().zip(passages).zip(&mut *echoes) {
                let Passage { sent, gate, from_before, from_after } = *passage;
                let (slope, gap) = (slopes[stop.vector as usize + sender + 1], stop.gap as usize);
                let of_gate = by_lane(|at| slope[at] * (from_before[at] + from_after[at]));
                add_to_rows(&mut rows, stop, nth + runs, of_gate);
                let (crossing, fading) = (&mut by_gap[gap], fadings[gap * runs + nth]);
                *crossing = by_lane(|at| crossing[at] + carried[at] * (from_after[at] + sent[at]));
                let (own, earlier) =
                    (by_lane(|at| slope[at] * gate[at]), by_lane(|at| carried[at] * fading[at]));
                carried = by_lane(|at| own[at] + earlier[at]);
                *echo = [own, earlier];
            }
            // What goes back over the gap after a stop, before it fades there.
            let (mut carried, mut gap) = ([0.0; RUN], EDGE);
            for ((stop, passage), &[own, earlier]) in
                self.stops.iter().zip(passages).zip(&*echoes).rev()
            {
                let Passage { sent, from_before, .. } = *passage;
                let (crossing, fading) = (&mut by_gap[gap], fadings[gap * runs + nth]);
                *crossing = by_lane(|at| crossing[at] + carried[at] * (from_before[at] + sent[at]));
                let later = by_lane(|at| carried[at] * fading[at]);
                let of_sent = by_lane(|at| gated(earlier[at] + later[at], sent[at]));
                add_to_rows(&mut rows, stop, nth, of_sent);
                let slope = &mut slopes[stop.vector as usize + sender];
                *slope = by_lane(|at| slope[at] + of_sent[at]);
                (carried, gap) = (by_lane(|at| own[at] + later[at]), stop.gap as usize);
            }
            for (gap, crossing) in by_gap[..GAPS].iter().enumerate() {
                let slope = &mut fading_slopes.as_chunks_mut::<RUN>().0[gap * runs + nth];
                *slope = by_lane(|at| slope[at] + crossing[at] * steepness[gap * runs + nth][at]);
            }
        }
    }
}
