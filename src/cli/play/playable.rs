//! What the terminal shows differently for each game.

use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::tutor;

use crate::review::Reviewed;
use crate::{Game, backgammon, checkers, gomoku};

/// Says what is wrong with a move, if it loses at least so much equity.
type Tutor<G> =
    fn(&mut <G as trilude_core::Plugin>::Engine, &G, <G as Game>::Move, f32) -> Option<f32>;

pub(crate) trait Playable: Reviewed {
    const HAS_DRAWS: bool = true;
    /// Whether a finished game is exported without being asked for.
    const KEEPS_RECORDS: bool = false;
    const TUTOR: Option<Tutor<Self>> = None;

    /// The diagram, from the other side of the board.
    fn flipped(&self) -> String;

    /// The result of the match that this game has ended.
    fn match_result(&self) -> Option<String> {
        None
    }
}

impl Playable for checkers::Position {
    fn flipped(&self) -> String {
        // A row is eight cells of pieces, a gap, and eight cells of square numbers.
        let turn = |half: &str| (0..8).rev().map(|cell| &half[2 * cell..][..2]).collect::<String>();
        let row = |line: &str| {
            let line = format!("{line:37}");
            format!("{}     {}", turn(&line), turn(&line[21..])).trim_end().to_owned() + "\n"
        };
        self.diagram().lines().rev().map(row).collect()
    }
}

impl Playable for gomoku::Position {
    fn flipped(&self) -> String {
        let (diagram, rules) = (self.diagram(), self.rules());
        let (width, height) = (2 * usize::from(rules.width) + 1, usize::from(rules.height));
        let mut lines: Vec<_> = diagram.lines().map(str::to_owned).collect();
        lines[..height].reverse();
        for line in &mut lines[..=height] {
            let (label, points) = line.split_at(2);
            let points = exchange(&format!("{points:width$}"), ['(', ')']);
            *line = label.chars().chain(points.chars().rev()).collect();
        }
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

impl Playable for backgammon::Position {
    const HAS_DRAWS: bool = false;
    const KEEPS_RECORDS: bool = true;
    const TUTOR: Option<Tutor<Self>> =
        Some(|engine, position, mv, least| Some(tutor::check(engine, position, mv, least)?.loss));

    /// O is at the bottom.
    fn flipped(&self) -> String {
        let Stakes { score: [first, second], cube_owner, .. } = self.stakes();
        let cube_owner = cube_owner.map(|owner| !owner);
        let stakes = Stakes { score: [second, first], cube_owner, ..self.stakes() };
        // A game that was dropped or resigned cannot be set up again.
        Self::new(self.board(), !self.roller(), self.phase(), stakes)
            .map_or_else(|_| self.diagram(), |turned| exchange(&turned.diagram(), ['X', 'O']))
    }

    fn match_result(&self) -> Option<String> {
        let (outcome, stakes) = (self.outcome()?, self.stakes());
        let winner = outcome.winner?;
        let score = stakes.score_after(winner, outcome.points);
        let [won, lost] = [winner, !winner].map(|side| score[side.index()]);
        let (name, length) = (Self::SIDES[winner.index()], stakes.match_length);
        (!stakes.is_money() && won >= length)
            .then(|| format!("{name} wins the match to {length}, by {won} to {lost}."))
    }
}

fn exchange(text: &str, [a, b]: [char; 2]) -> String {
    let other = |c| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
    text.chars().map(other).collect()
}
