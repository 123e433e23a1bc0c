//! The position that UBGI builds up command by command. `p0` is [`Side::First`].

use trilude_core::with;
use trilude_protocols::ubgi::Command;

use crate::{Game, Side};
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::notation::gnu_id;
use trilude_backgammon::position::Phase;
use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::{Position, Rules, Variant};

const PLAYERS: [Side; 2] = [Side::First, Side::Second];

#[derive(Clone, Copy)]
pub struct Context {
    /// Seen by the roller.
    board: Board,
    roller: Side,
    phase: Phase,
    stakes: Stakes,
    has_crawford_rule: bool,
    /// Until a client mentions the cube or the score, it is taken to referee cubeless games.
    knows_cube: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            board: Board::START,
            roller: Side::First,
            phase: Phase::Turn,
            stakes: Rules::default().stakes(),
            has_crawford_rule: true,
            knows_cube: false,
        }
    }
}

impl Context {
    pub fn new_game(&mut self) {
        (self.board, self.phase) = (self.stakes.variant.start(), Phase::Turn);
        self.stakes = Stakes { cube: 1, cube_owner: None, ..self.stakes };
    }

    /// Another variant brings its starting position.
    pub fn set_variant(&mut self, variant: Variant) {
        if std::mem::replace(&mut self.stakes.variant, variant) != variant {
            self.new_game();
        }
    }

    /// Applies a command that describes the position. A refused one changes nothing.
    pub fn update(&mut self, command: &Command) -> Result<(), String> {
        let mut next = *self;
        let rules = with!(Rules::default(), variant = self.stakes.variant);
        match *command {
            Command::NewSession { length, jacoby, crawford } => {
                next.stakes = with!(rules, match_length = length, jacoby).stakes();
                (next.has_crawford_rule, next.knows_cube) = (crawford, true);
            }
            Command::SetScore(score) => next.set_score(score),
            Command::SetCube { value, owner } => {
                next.stakes.cube = value;
                next.stakes.cube_owner = owner.map(|player| PLAYERS[player]);
                next.stakes.crawford &= value == 1;
                next.knows_cube = true;
            }
            Command::SetTurn(player) => next.roller = PLAYERS[player],
            Command::GnubgId(ref id) if !id.contains(':') => {
                next.board = gnu_id::read_board(id).map_err(|error| error.to_string())?;
                next.phase = Phase::Turn;
            }
            Command::GnubgId(ref id) | Command::Xgid(ref id) => {
                let position = Position::parse(id, &rules).map_err(|error| error.to_string())?;
                (next.board, next.roller) = (position.board(), position.roller());
                (next.phase, next.stakes) = (position.phase(), position.stakes());
                next.knows_cube = true;
            }
            Command::Dice([a, b]) => {
                next.phase = Phase::Play(Dice::new(a, b).ok_or("no such dice")?)
            }
            _ => {}
        }
        next.stakes = next.stakes.checked()?;
        *self = next;
        Ok(())
    }

    /// UBGI does not mark the Crawford game: it is the first with a player at match point.
    fn set_score(&mut self, score: [u32; 2]) {
        if score != self.stakes.score {
            let was_at_match_point = PLAYERS.iter().any(|&side| self.stakes.away(side) == Some(1));
            let crawford = self.has_crawford_rule && !was_at_match_point;
            self.stakes = Stakes { score, crawford, ..self.stakes };
            if self.stakes.checked().is_err() {
                // The cube of the game before is still on the table.
                (self.stakes.cube, self.stakes.cube_owner) = (1, None);
            }
        }
    }

    /// The position for a chequer play. `is_cubeful` is the user's choice, if one was made.
    pub fn with_dice(&self, is_cubeful: Option<bool>) -> Result<Position, String> {
        if !matches!(self.phase, Phase::Play(_)) {
            return Err("no dice have been given for this position".into());
        }
        let mut stakes = self.stakes;
        if !is_cubeful.unwrap_or(self.knows_cube) {
            stakes.cube_limit = 1;
        }
        Position::new(self.board, self.roller, self.phase, stakes)
    }

    /// The position for a cube decision.
    pub fn before_dice(&self) -> Result<Position, String> {
        let phase = if self.phase == Phase::Doubled { Phase::Doubled } else { Phase::Turn };
        Position::new(self.board, self.roller, phase, self.stakes)
    }
}
