//! The one place where a game plugs into the program.

use crate::drawing::Drawing;
use crate::rule_spec::RuleSpec;
use crate::{Engine, Error, Game, Outcome, Side};

/// All that the command line, the protocols, the referee, review and the board need to know of a
/// game beyond [`Game`] and [`Engine`]. A game's crate implements it in `plugin.rs`.
pub trait Plugin: Game + PartialEq {
    type Engine: Engine<Game = Self>;

    // Rules.

    const RULES: &[RuleSpec<Self::Rules>] = &[];

    /// Refuses settings that do not go together.
    fn check_rules(_rules: &Self::Rules) -> Result<(), Error> {
        Ok(())
    }

    /// The rules that hold in this position.
    fn rules_in_force(&self) -> Self::Rules;

    /// The rules of an event in a few phrases, for its heading.
    fn describe_rules(_rules: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// Whether the players exchange sides with this move, as gomoku's opening rules let them.
    fn swaps_sides(_mv: Self::Move) -> bool {
        false
    }

    /// What the player in turn must do, such as "offer fifth 2 of 3", while an opening rule is at
    /// work.
    fn prompt(&self) -> Option<String> {
        None
    }

    // Pictures.

    /// The letters that stand for each side's pieces in [`Game::diagram`].
    const PIECES: [&str; 2] = ["X", "O"];
    /// Whether a move is best shown on the position before it, not the one after.
    const SHOWS_MOVE_AHEAD: bool = false;

    /// The board, with the best move drawn on it.
    fn draw(&self, best: Option<Self::Move>) -> Drawing;

    fn mark(&self, drawing: &mut Drawing, mv: Self::Move, colour: &str);

    // Records.

    /// Readies the position for a recorded move. If the move is one that loses the game by
    /// breaking the rules, gives that result.
    fn admit(&mut self, _mv: Self::Move) -> Option<Outcome> {
        None
    }

    /// Whether `mv` counts among a game's moves.
    fn is_counted(_mv: Self::Move) -> bool {
        true
    }

    /// Whether `mv` is a player's act that a list of the moves shows.
    fn is_listed(_mv: Self::Move) -> bool {
        true
    }

    /// `mv` as players quote it. `count` is how many counted moves there are up to and with it.
    fn quote(&self, mv: Self::Move, count: usize) -> String;

    // Games with a person.

    /// The position after a move or a throw, as a person types it.
    fn after_typed(&self, text: &str) -> Result<Self, Error> {
        let mut position = self.clone();
        position.play_text(text)?;
        Ok(position)
    }

    /// The game that follows this finished one in the same match.
    fn next_in_match(&self) -> Option<Self> {
        None
    }

    /// The throw that `random` selects, as [`Plugin::after_typed`] reads it.
    fn typed_throw(&self, _random: u64) -> Option<String> {
        None
    }

    fn is_throw(_text: &str) -> bool {
        false
    }

    /// How to type the dice that are due, where that is not obvious.
    fn dice_advice(&self) -> Option<&'static str> {
        None
    }

    // Games between engines.

    /// Whether an engine must be told the moves that led to a position.
    const PAST_MATTERS: bool = true;
    /// Positions that test an outside engine, each with what it must get right there.
    const TRIALS: &[(&str, &str)];

    /// Balanced openings for these rules, one a line.
    fn built_in_openings(rules: &Self::Rules) -> &'static str;

    /// A move that the referee makes without asking.
    fn forced_move(&self) -> Option<Self::Move> {
        None
    }

    /// The points that `side` loses by forfeiting here.
    fn forfeit(&self, _side: Side) -> u32 {
        1
    }
}
