//! The commands of swap2 and of Soosõrv, as positions under those rules and answers to them.

use anyhow::{Result, bail, ensure};
use trilude_core::{Plugin, with};
use trilude_gomoku::opening::Shape;
use trilude_gomoku::{Move, OpeningRule, Position, Rules};
use trilude_protocols::gomocup::{Live, Point, Reply, Soosorv};

use super::board;
use super::brain::Job;
use crate::wire::gomocup::{to_move, to_point};
use crate::{Game, Side};

/// A request for the decisions that an opening rule asks of the engine.
pub struct Question {
    pub position: Position,
    /// What the manager is told first.
    pub remarks: Vec<String>,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Swap2Board,
    Swap2Step(u8),
    SoosorvStep(u8),
}

fn start(rules: Rules, opening: OpeningRule) -> Result<Position> {
    let rules = with!(rules, opening);
    Position::check_rules(&rules)?;
    Ok(Position::start(&rules))
}

fn swap2(rules: Rules, points: &[Point]) -> Result<Position> {
    let mut position = start(rules, OpeningRule::Swap2)?;
    for (placed, &point) in points.iter().enumerate() {
        if placed == 3 {
            position.play(Move::TWO)?;
        }
        board::play(&mut position, point)?;
    }
    Ok(position)
}

impl Question {
    fn new(position: Position, form: Form) -> Self {
        Self { position, remarks: Vec::new(), form }
    }

    pub fn swap2_board(rules: Rules, points: &[Point]) -> Result<Self> {
        ensure!(matches!(points.len(), 0 | 3 | 5), "SWAP2BOARD takes 0, 3 or 5 stones");
        Ok(Self::new(swap2(rules, points)?, Form::Swap2Board))
    }

    /// Steps 2 and 3 are about the stones on the board.
    pub fn swap2_step(board: &Position, step: u8) -> Result<Self> {
        let [black, white] = Side::BOTH.map(|side| {
            let own = board.stones().filter(|&(_, owner)| step > 1 && owner == side);
            own.map(|(at, _)| to_point(at)).collect::<Vec<_>>()
        });
        let is_due = step == 1 || (black.len(), white.len() + 1) == (step.into(), step.into());
        ensure!(is_due, "step {step} of swap2 needs {} stones on the board", 2 * step - 1);
        let in_turn = (0..black.len() + white.len()).map(|at| [&black, &white][at % 2][at / 2]);
        Ok(Self::new(swap2(board.rules(), &in_turn.collect::<Vec<_>>())?, Form::Swap2Step(step)))
    }

    /// Who holds which colour does not matter to the engine, so nobody has swapped.
    pub fn soosorv_step(
        rules: Rules,
        step: u8,
        fifths: Option<u8>,
        points: &[Point],
    ) -> Result<Self> {
        let (stones, offers) = match (step, points.len()) {
            (1, 0) | (2 | 3, 3) | (4 | 5, 4) => (points, &[][..]),
            (6, 5..) => points.split_at(4),
            (2 | 3, _) => bail!("step {step} of Soosorv needs 3 stones"),
            (4 | 5, _) => bail!("step {step} of Soosorv needs 4 stones"),
            _ => bail!("step {step} of Soosorv needs 4 stones and the offered fifths"),
        };
        let mut question = Self::new(start(rules, OpeningRule::Soosorv8)?, Form::SoosorvStep(step));
        let position = &mut question.position;
        stones.iter().try_for_each(|&point| board::play(position, point))?;

        // The GUI lets its user offer twins, and cannot be told to ask again.
        let listed = offers.iter().map(|&point| to_move(point)).collect::<Result<Vec<_>>>()?;
        let offers = Shape::of(position.stones()).distinct(listed.iter().copied());
        if offers.len() < listed.len() {
            let (all, distinct) = (listed.len(), offers.len());
            let remark = format!(
                "only {distinct} of the {all} fifths count: the others are symmetric to them"
            );
            question.remarks.push(remark);
        }
        if step >= 4 {
            position.play_text(&format!("fifths{}", fifths.map_or(offers.len(), usize::from)))?;
        }
        if matches!(step, 3 | 5 | 6) {
            position.play(Move::STAY)?;
        }
        offers.into_iter().try_for_each(|offer| board::play(position, to_point(offer)))?;
        Ok(question)
    }

    pub fn job(&self) -> Job {
        let most = match self.form {
            Form::Swap2Step(3) | Form::SoosorvStep(2 | 4 | 6) => 1,
            Form::SoosorvStep(3) => 2,
            Form::SoosorvStep(5) => self.position.fifths().map_or(1, u32::from),
            _ => 3,
        };
        // Yixin-Board asks for an ordinary move afresh.
        Job::Opening { most, plays_on: matches!(self.form, Form::Swap2Board) }
    }

    pub fn replies(&self, decisions: &[Move]) -> Vec<Reply> {
        let points: Vec<_> =
            decisions.iter().filter(|mv| mv.is_point()).map(|&mv| to_point(mv)).collect();
        let swap = decisions.contains(&Move::SWAP);
        let numbered = (self.position.stones().count() as u8 + 1..).zip(points.iter().copied());
        let soosorv = |message| Reply::Live(Live::Soosorv(message));
        match self.form {
            Form::Swap2Board if points.is_empty() => vec![Reply::Swap],
            Form::Swap2Board => vec![Reply::Moves(points)],
            // Both rounds answer whether the engine takes Black, which it holds in the second.
            Form::Swap2Step(step) if points.is_empty() => {
                vec![Reply::Live(Live::Swap2Choice { round: step - 1, swap: swap == (step == 2) })]
            }
            Form::Swap2Step(_) => {
                numbered.map(|(number, at)| Reply::Live(Live::Swap2Stone { number, at })).collect()
            }
            Form::SoosorvStep(1) => {
                numbered.map(|(number, at)| soosorv(Soosorv::Stone { number, at })).collect()
            }
            Form::SoosorvStep(3) => {
                let fifths = decisions.iter().find_map(|mv| mv.fifths_named()).unwrap_or(1);
                points.into_iter().map(|at| soosorv(Soosorv::Fourth { at, fifths })).collect()
            }
            Form::SoosorvStep(5) => {
                let offers = points.into_iter().map(Soosorv::Offer);
                let all =
                    [Soosorv::OffersBegin].into_iter().chain(offers).chain([Soosorv::OffersEnd]);
                all.map(soosorv).collect()
            }
            Form::SoosorvStep(6) => points.into_iter().map(Soosorv::Keep).map(soosorv).collect(),
            Form::SoosorvStep(step) => vec![soosorv(Soosorv::Choice { round: step / 2, swap })],
        }
    }
}
