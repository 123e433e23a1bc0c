//! The referee's side of each protocol.

pub mod checkerboard;
pub mod gnubg;
pub mod gomocup;
pub mod hub;
pub mod ubgi;
pub mod uci;

use anyhow::{Result, anyhow};

use super::clock::TimeControl;
use super::fault::{Fault, Offence, quote};
use super::history::History;
use super::link::Link;
use crate::Game;

/// The score of a forced win, on the scale of [`crate::Score::centi`].
const WON: i32 = 30_000;

/// A request for a decision.
pub struct Turn<'a, G: Game> {
    pub history: &'a History<G>,
    pub limits: TimeControl,
    pub opponent: TimeControl,
}

/// What an engine said while it searched, as far as its protocol tells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Thoughts {
    /// For the mover, in hundredths.
    pub score: Option<i32>,
    pub nodes: Option<u64>,
}

impl Thoughts {
    fn update(&mut self, score: Option<i32>, nodes: Option<u64>) {
        *self = Self { score: score.or(self.score), nodes: nodes.or(self.nodes) };
    }
}

pub struct Choice<G: Game> {
    pub mv: G::Move,
    pub thoughts: Thoughts,
}

impl<G: Game> Choice<G> {
    /// A move that came with no word on the search.
    fn bare(mv: G::Move) -> Self {
        Self { mv, thoughts: Thoughts::default() }
    }
}

/// One protocol, spoken to one process. The link minds the time; a player only talks.
pub trait Player<G: Game> {
    /// Shakes hands and sets the options. Returns the name that the engine gives, if any.
    fn greet(&mut self, link: &mut Link) -> Result<Option<String>, Fault>;

    fn new_game(&mut self, link: &mut Link, history: &History<G>) -> Result<(), Fault>;

    fn choose(&mut self, link: &mut Link, turn: &Turn<G>) -> Result<Choice<G>, Fault>;

    /// Varies the engine's proposals under an opening rule, if the protocol can.
    fn reseed(&mut self, _link: &mut Link, _seed: u64) {}

    /// Whether the protocol can tell an engine its time, so that it can be held to it.
    fn keeps_time(&self) -> bool {
        true
    }

    fn quit(&mut self, _link: &mut Link) {}
}

/// The options to send: those of `ours` that the engine has declared, then the user's. One of
/// the user's that it lacks is an error, since the event would not test what it was meant to.
fn options_to_send(
    declared: &[String],
    ours: Vec<(&str, String)>,
    users: &[(String, String)],
) -> Result<Vec<(String, String)>, Fault> {
    let spelling =
        |name: &str| declared.iter().find(|known| known.eq_ignore_ascii_case(name)).cloned();
    let is_overridden =
        |name: &str| users.iter().any(|(given, _)| given.eq_ignore_ascii_case(name));
    let ours = ours.into_iter().filter(|(name, _)| !is_overridden(name));
    let mut options: Vec<_> =
        ours.filter_map(|(name, value)| Some((spelling(name)?, value))).collect();
    for (name, value) in users {
        let unknown = || Fault::Setup(anyhow!("it has no option {name:?}, only {declared:?}"));
        options.push((spelling(name).ok_or_else(unknown)?, value.clone()));
    }
    Ok(options)
}

/// The engine answered a request with an error.
fn refusal(text: &str) -> Fault {
    Offence::Refusal.because(format!("it said {}", quote(text)))
}

/// The engine answered its options with an error.
fn bad_setting(text: &str) -> Fault {
    Fault::Setup(anyhow!("it refuses its settings: {}", quote(text)))
}

fn no_move() -> Fault {
    Offence::IllegalMove.because("it gave no move where there is one")
}
