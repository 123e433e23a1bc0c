//! How far a game has come in its opening rule.

use trilude_core::Side;

use super::phase::{self, Phase, Step};
use super::shape::Shape;
use crate::{Move, OpeningRule, Rules};

/// The fifths that RIF's rule asks for. The others name their number.
const RIF_FIFTHS: u8 = 2;

/// The default is an opening that is over.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Opening {
    /// What is still to be done.
    steps: &'static [Step],
    fifths: Option<u8>,
    /// Until one is kept.
    offers: Vec<Move>,
    /// Every decision so far, and whether it put a stone down.
    decisions: Vec<(Move, bool)>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Self {
        let fifths = (rule == OpeningRule::Rif).then_some(RIF_FIFTHS);
        Self { steps: phase::steps(rule), fifths, ..Self::default() }
    }

    /// At the first choice of colour.
    pub fn at_choice(rule: OpeningRule) -> Self {
        let steps = phase::steps(rule);
        let stones = steps.iter().take_while(|step| matches!(step.1, Phase::Stone(_))).count();
        Self { steps: &steps[stones..], ..Self::new(rule) }
    }

    pub fn steps(&self) -> &'static [Step] {
        self.steps
    }

    pub fn fifths(&self) -> Option<u8> {
        self.fifths
    }

    pub fn offers(&self) -> &[Move] {
        &self.offers
    }

    pub fn decisions(&self) -> &[(Move, bool)] {
        &self.decisions
    }

    /// How many stones have been placed under the rule.
    pub fn stones(&self) -> usize {
        self.decisions.iter().filter(|&&(_, is_stone)| is_stone).count()
    }

    pub fn phase(&self) -> Option<Phase> {
        self.steps.first().map(|&(_, phase)| phase)
    }

    /// The legal decisions that are no points.
    pub fn words(&self) -> Vec<Move> {
        match self.phase() {
            Some(Phase::Choice(third)) => {
                [Move::SWAP, Move::STAY].into_iter().chain(third).collect()
            }
            Some(Phase::Count(most)) => (1..=most).map(Move::fifths).collect(),
            _ => Vec::new(),
        }
    }

    /// What the player in turn must do, with this many stones on the board.
    pub fn prompt(&self, stones: usize) -> Option<String> {
        let fifths = self.fifths.unwrap_or_default();
        Some(match self.phase()? {
            Phase::Stone(zone) => {
                format!("place stone {} ({}) {zone}", stones + 1, ["black", "white"][stones % 2])
            }
            Phase::Choice(Some(Move::TWO)) => "swap, stay or add two stones (two)".into(),
            Phase::Choice(Some(ten)) => format!("swap, stay or offer ten fifths ({ten})"),
            Phase::Choice(None) if fifths > 0 => {
                format!("swap or stay (fifths to offer: {fifths})")
            }
            Phase::Choice(None) => "swap or stay".into(),
            Phase::Count(most) => format!("name the number of fifths (fifths1 to fifths{most})"),
            Phase::Offer => format!("offer fifth {} of {fifths}", self.offers.len() + 1),
            Phase::Keep => {
                let offers: Vec<_> = self.offers.iter().map(Move::to_string).collect();
                format!("keep one of the fifths {}", offers.join(", "))
            }
        })
    }

    /// Says why the rule refuses a word, or a point that is free.
    pub fn check(
        &self,
        mv: Move,
        rules: Rules,
        stones: impl Iterator<Item = (Move, Side)> + Clone,
    ) -> Result<(), String> {
        let is_legal = match self.phase() {
            Some(Phase::Stone(zone)) => mv.is_point() && zone.contains(rules, mv),
            Some(Phase::Offer) if mv.is_point() => {
                return match Shape::of(stones).twin(mv, &self.offers) {
                    Some(twin) if twin == mv => Err("it has been offered already".into()),
                    Some(twin) => Err(format!("it is symmetric to the offered fifth {twin}")),
                    None => Ok(()),
                };
            }
            Some(Phase::Keep) => self.offers.contains(&mv),
            _ => self.words().contains(&mv),
        };
        if is_legal {
            return Ok(());
        }
        Err(match self.prompt(stones.count()) {
            Some(prompt) => format!("under {} the player must now {prompt}", rules.opening),
            None if rules.opening == OpeningRule::Free => "it needs an opening rule".into(),
            None => "the opening is over".into(),
        })
    }

    /// Takes a legal decision, and returns whether it puts a stone down.
    pub fn advance(&mut self, mv: Move) -> bool {
        let [(_, phase), rest @ ..] = self.steps else { return true };
        self.fifths = mv.fifths_named().or(self.fifths);
        self.steps = match *phase {
            Phase::Choice(third) if third == Some(mv) => phase::steps_after(mv),
            Phase::Offer => {
                self.offers.push(mv);
                if self.fifths == Some(self.offers.len() as u8) { rest } else { self.steps }
            }
            Phase::Keep => {
                self.offers.clear();
                rest
            }
            _ => rest,
        };
        let is_stone = matches!(phase, Phase::Stone(_) | Phase::Keep);
        self.decisions.push((mv, is_stone));
        is_stone
    }
}
