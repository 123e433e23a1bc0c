//! Turns limits into deadlines, and tells a search's threads when to end.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::request::Limits;
use super::signals::Signals;

/// A troubled move may take this many times its even share of the clock.
const HARD_SHARES: u32 = 4;
/// No move takes more than this part of what is on the clock.
const MOST_OF_CLOCK: f64 = 0.6;
/// A depth begun later than this part of the share would on average overshoot it.
const DEEPEN_UNTIL: f64 = 0.7;

/// One search's allowance of time and nodes, shared by its threads.
pub struct Budget<'a> {
    limits: Limits,
    signals: &'a Signals,
    started: Instant,
    /// The even share of the clock for this move.
    share: Option<Duration>,
    hard: Option<Duration>,
    nodes: AtomicU64,
    ended: AtomicBool,
}

impl<'a> Budget<'a> {
    /// `moves_left` is how many more moves the side to move expects to think about.
    pub fn new(limits: &Limits, signals: &'a Signals, moves_left: u32) -> Self {
        // The overhead never takes more than half, or very short limits would leave nothing.
        let usable = |time: Duration| time - limits.overhead.min(time / 2);
        let mut hard = limits.move_time.map(usable);
        let share = limits.clock.map(|clock| {
            let moves = clock.moves_to_go.unwrap_or(u32::MAX).min(moves_left).max(1);
            let remaining = clock.remaining.saturating_sub(limits.overhead.saturating_mul(2));
            let most = remaining.mul_f64(MOST_OF_CLOCK);
            let share = (remaining / moves).saturating_add(usable(clock.increment)).min(most);
            let cap = share.saturating_mul(HARD_SHARES).min(most);
            hard = Some(hard.map_or(cap, |turn| turn.min(cap)));
            share
        });
        Self {
            limits: *limits,
            signals,
            started: limits.started.unwrap_or_else(Instant::now),
            share,
            hard,
            nodes: AtomicU64::new(0),
            ended: AtomicBool::new(false),
        }
    }

    /// A budget with the same deadline for a side task. It gets so many `nodes`, or as many as are
    /// left, and each stands for `rate` of its own.
    pub fn part(&self, nodes: u64, rate: u64) -> Self {
        let left = self.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(self.nodes()));
        let limits = Limits { nodes: Some(nodes.min(left) * rate), ..self.limits };
        Self { limits, nodes: AtomicU64::new(0), ended: AtomicBool::new(false), ..*self }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The nodes that all threads have reported.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Whether its limits allow this many nodes and this much time. `None` if they do, but also set
    /// a depth, which may come much sooner.
    pub fn allows(&self, nodes: u64, time: Duration) -> Option<bool> {
        let Limits { depth, nodes: most_nodes, .. } = self.limits;
        let allows = most_nodes.is_none_or(|most| most >= nodes)
            && self.hard.is_none_or(|most| most >= time);
        (depth.is_none() || !allows).then_some(allows)
    }

    /// Ends the search in every thread.
    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }

    /// Adds searched nodes and reads the clock. Returns whether the search must end now.
    pub fn spend(&self, nodes: u64) -> bool {
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if self.signals.is_stopped()
            || self.limits.nodes.is_some_and(|limit| total >= limit)
            || self.hard.is_some_and(|hard| self.has_used(hard))
        {
            self.end();
        }
        self.ended.load(Relaxed)
    }

    /// Whether to begin `depth`. `effort` scales the share of the clock: below 1 for an easy
    /// move, above 1 for a troubled one.
    pub fn may_begin(&self, depth: u32, effort: f64) -> bool {
        let late = |share: Duration| self.has_used(share.mul_f64(DEEPEN_UNTIL * effort));
        self.limits.depth.is_none_or(|limit| depth <= limit)
            && !self.spend(0)
            && !self.share.is_some_and(late)
    }

    fn has_used(&self, time: Duration) -> bool {
        self.signals.clock_start(self.started).is_some_and(|start| start.elapsed() >= time)
    }
}

/// One thread's count of nodes, handed to the [`Budget`] in batches so that the clock is read
/// rarely. Dropping it hands over the rest.
pub struct NodeCounter<'a> {
    budget: &'a Budget<'a>,
    batch: u32,
    pending: u32,
    /// The nodes that the budget has been told of.
    handed: u64,
    ended: bool,
}

impl<'a> NodeCounter<'a> {
    /// `batch` is about as many nodes as take a fifth of a millisecond.
    pub fn new(budget: &'a Budget<'a>, batch: u32) -> Self {
        // A small node limit would be overshot many times by a whole batch.
        let small = budget.limits.nodes.map_or(u64::MAX, |limit| limit / 16 + 1);
        let batch = u64::from(batch).min(small) as u32;
        Self { budget, batch, pending: 0, handed: 0, ended: false }
    }

    /// Counts a node. Returns whether the search must end now.
    #[inline]
    pub fn tick(&mut self) -> bool {
        self.pending += 1;
        if self.pending >= self.batch {
            self.flush();
        }
        self.ended
    }

    /// Counts many nodes at once, and hands all to the budget.
    pub fn add(&mut self, nodes: u64) {
        let nodes = nodes + u64::from(std::mem::take(&mut self.pending));
        self.handed += nodes;
        self.ended = self.budget.spend(nodes);
    }

    /// This thread's nodes.
    #[inline]
    pub fn count(&self) -> u64 {
        self.handed + u64::from(self.pending)
    }

    pub fn budget(&self) -> &'a Budget<'a> {
        self.budget
    }

    /// What the last [`NodeCounter::tick`] returned.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Hands the counted nodes to the budget now.
    #[cold]
    pub fn flush(&mut self) {
        self.add(0);
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clock;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn no_deadline_passes_the_clock_or_the_turn_limit() {
        let signals = Signals::default();
        for remaining in [0, 1, 5, 100, 120_000] {
            for increment in [0, 10, 60_000] {
                let limits = Limits {
                    clock: Some(Clock::new(MS * remaining, MS * increment)),
                    overhead: MS * 10,
                    ..Limits::move_time(MS * 5000)
                };
                let hard = Budget::new(&limits, &signals, 1).hard.unwrap();
                assert!(hard <= (MS * remaining).saturating_sub(MS * 10));
                assert!(hard <= MS * 4990);
            }
        }
    }

    #[test]
    fn the_clock_stands_while_pondering() {
        let signals = Signals::pondering();
        let budget = Budget::new(&Limits::move_time(Duration::ZERO), &signals, 20);
        assert!(!budget.spend(1));
        signals.ponder_hit();
        assert!(budget.spend(1));
    }

    #[test]
    fn a_part_gets_no_more_than_is_left_and_ends_alone() {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::nodes(100), &signals, 20);
        budget.spend(90);
        for (asked, given) in [(7, 28), (1000, 40)] {
            let part = budget.part(asked, 4);
            assert!(!part.spend(given - 1) && part.spend(1));
        }
        assert!(!budget.spend(0));
    }

    #[test]
    fn a_node_limit_is_kept_to_a_sixteenth() {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::nodes(100), &signals, 20);
        let mut counter = NodeCounter::new(&budget, 2048);
        while !counter.tick() {}
        assert_eq!(budget.nodes(), 105);
    }
}
