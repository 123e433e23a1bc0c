//! Backgammon in the spelling of FIBS board lines and the protocols that carry them.

use trilude_core::with;
use trilude_protocols::fibs;

use crate::{Error, Side};
use trilude_backgammon::board::{BAR, Board, Dice, OFF, Play};
use trilude_backgammon::position::Phase;
use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::{Position, Rules, Variant};

/// The match length that FIBS gives to money play.
const UNLIMITED: u32 = 9999;

/// Who wrote a board line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Pairs start with the reader's own value.
    Fibs,
    /// The view is fixed, and the order of the scores changes while a double is offered.
    Gnubg,
}

/// Reads a board line. [`Side::First`] is the line's `colour`; `rules` supplies what the line
/// does not say: the Jacoby rule, beavers and raccoons.
pub fn read(line: &fibs::Board, dialect: Dialect, rules: &Rules) -> Result<Position, Error> {
    let refuse = |reason: String| Error::position(&line.to_string(), reason);
    if line.colour.unsigned_abs() != 1 || line.turn.unsigned_abs() != 1 {
        return Err(refuse("the colour and the turn are each 1 or -1".into()));
    }
    let is_first_on_roll = match dialect {
        Dialect::Fibs if line.was_doubled => false,
        _ => line.turn == line.colour,
    };
    let roller = if is_first_on_roll { Side::First } else { Side::Second };
    let phase = match line
        .dice
        .into_iter()
        .cycle()
        .skip(roller.index())
        .take(2)
        .find(|&dice| dice != [0, 0])
    {
        _ if line.was_doubled => Phase::Doubled,
        None => Phase::Turn,
        Some([a, b]) => {
            Phase::Play(Dice::new(a, b).ok_or_else(|| refuse("dice go from 1 to 6".into()))?)
        }
    };
    let men = [Side::First, Side::Second].map(|side| men(line, side));
    let board = Board::new(&men[roller.index()], &men[(!roller).index()]);
    let board = board.map_err(|error| refuse(error.to_string()))?;
    Position::new(board, roller, phase, stakes(line, dialect, rules, roller)).map_err(refuse)
}

/// One side's men by its own points.
fn men(line: &fibs::Board, side: Side) -> [u8; 26] {
    let is_first = side == Side::First;
    let sign = i16::from(if is_first { line.colour } else { -line.colour });
    let moves_down = (line.direction < 0) == is_first;
    let mut men: [u8; 26] = std::array::from_fn(|place| {
        let count = line.points[if moves_down { place } else { 25 - place }];
        (i16::from(count) * sign).max(0) as u8
    });
    men[usize::from(BAR)] = men[usize::from(BAR)].max(line.on_bar[side.index()]);
    men
}

fn stakes(line: &fibs::Board, dialect: Dialect, rules: &Rules, roller: Side) -> Stakes {
    let mut score = line.scores;
    if dialect == Dialect::Gnubg && !line.was_doubled {
        score.reverse();
    }
    let cube_owner = match line.may_double {
        _ if line.cube == 1 => None,
        [true, false] => Some(Side::First),
        [false, true] => Some(Side::Second),
        [false, false] if line.was_doubled => Some(roller),
        _ => None,
    };
    let post_crawford = match dialect {
        Dialect::Fibs => line.did_crawford,
        Dialect::Gnubg => line.redoubles != 0,
    };
    // Only the count of men shows hypergammon. Nackgammon differs in nothing but its start.
    let has_three = |side: Side| {
        let on_board: u32 = men(line, side)[1..].iter().copied().map(u32::from).sum();
        on_board + u32::from(line.off[side.index()]) == u32::from(Variant::Hypergammon.men())
    };
    let is_hypergammon = dialect == Dialect::Gnubg && Side::BOTH.into_iter().all(has_three);
    let rules = with!(
        *rules,
        variant = if is_hypergammon { Variant::Hypergammon } else { rules.variant },
        match_length = if line.length == UNLIMITED { 0 } else { line.length },
        score,
        cube = line.cube,
        cube_owner,
        post_crawford = post_crawford || line.was_doubled,
        cubeless = rules.cubeless
            || line.may_double == [false, false] && !line.was_doubled && line.length == 0
    );
    let stakes = rules.stakes();
    // The other program's limit is the one that counts for a double that it has offered.
    let offered = if line.was_doubled { line.cube.saturating_mul(2) } else { 1 };
    Stakes { cube_limit: stakes.cube_limit.max(offered), ..stakes }
}

/// Where gnubg offers a beaver or a later redouble, the plain double that has the same stakes.
///
/// Every redouble leaves the cube with the side that is not on roll. The line shows it there
/// already, at the value that a drop would cost, and does not say who must answer.
pub fn as_plain_double(line: &fibs::Board) -> Option<fibs::Board> {
    let only_roller = [line.turn == line.colour, line.turn != line.colour];
    let is_redouble = line.was_doubled && line.may_double == only_roller.map(|may| !may);
    is_redouble.then(|| fibs::Board { may_double: only_roller, ..line.clone() })
}

/// Writes a board line as GNU Backgammon does, with [`Side::First`] as its positive player.
pub fn write_for_gnubg(position: &Position) -> fibs::Board {
    let (board, stakes) = (position.board_of(Side::First), position.stakes());
    let was_doubled = position.phase() == Phase::Doubled;
    let (mut names, mut scores) = (["first", "second"].map(String::from), stakes.score);
    if !was_doubled {
        names.reverse();
        scores.reverse();
    }
    let on_board = |men: trilude_backgammon::board::Men, place| {
        if place == OFF { 0 } else { men.at(place) as i8 }
    };
    let dice = position.dice().map_or([0, 0], |dice| [dice.high(), dice.low()]);
    let is_at_match_point =
        [Side::First, Side::Second].iter().any(|&side| stakes.away(side) == Some(1));
    fibs::Board {
        names,
        length: stakes.match_length,
        scores,
        points: std::array::from_fn(|index| {
            on_board(board.mover(), index as u8) - on_board(board.opponent(), BAR - index as u8)
        }),
        turn: if position.roller() == Side::First { 1 } else { -1 },
        dice: [dice; 2],
        cube: stakes.cube,
        may_double: [Side::First, Side::Second]
            .map(|side| !stakes.is_cubeless() && stakes.cube_owner != Some(!side)),
        was_doubled,
        colour: 1,
        direction: -1,
        off: Side::BOTH.map(|side| position.off(side)),
        on_bar: [0, 0],
        did_crawford: is_at_match_point && !stakes.crawford,
        redoubles: (!stakes.crawford).into(),
    }
}

/// Writes a play die by die, with no marks for hits or repeats. Empty if nothing moves.
pub fn write_play(play: Play) -> String {
    let place = |place| match place {
        BAR => "bar".to_owned(),
        OFF => "off".to_owned(),
        point => point.to_string(),
    };
    let steps: Vec<_> =
        play.steps().map(|step| format!("{}/{}", place(step.from), place(step.to()))).collect();
    steps.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEN: &str = "0:-2:0:0:0:0:5:0:3:0:0:0:-3:6:0:-1:-1:-3:0:-5:0:0:0:0:1:0";

    fn xgid(line: &str, dialect: Dialect) -> String {
        read(&line.parse().unwrap(), dialect, &Rules::default()).unwrap().to_string()
    }

    #[test]
    fn gnubg_puts_the_negative_players_score_first_except_when_doubling() {
        for (scores, rest, expected) in [
            ("second:first:7:1:3", "-1:6:5:6:5:2:0:1:0", "1:-1:-1:65:3:1:0:7:10"),
            ("first:second:7:3:1", "-1:0:0:0:0:2:0:1:1", "1:-1:-1:D:3:1:0:7:10"),
        ] {
            let line = format!("board:{scores}:{MEN}:{rest}:1:-1:0:25:0:0:0:0:0:0:0:1");
            let position = read(&line.parse().unwrap(), Dialect::Gnubg, &Rules::default()).unwrap();
            assert_eq!(position.to_string(), format!("XGID=-b----E-C---cF-aac-e----A-:{expected}"));
            assert_eq!(write_for_gnubg(&position).to_string(), line);
        }
    }

    #[test]
    fn three_men_a_side_are_hypergammon() {
        let rules = with!(Rules::default(), variant = Variant::Hypergammon);
        let text = "XGID=-AA------------------a----:0:0:1:21:0:0:0:0:10";
        let position = <Position as crate::Game>::parse(text, &rules).unwrap();
        let line = write_for_gnubg(&position);
        assert_eq!(line.off, [1, 2]);
        assert_eq!(read(&line, Dialect::Gnubg, &Rules::default()).unwrap(), position);
    }

    #[test]
    fn fibs_puts_the_readers_own_score_first_whichever_way_it_moves() {
        let line =
            format!("board:You:they:7:1:6:{MEN}:-1:6:2:0:0:1:1:1:0:-1:1:25:0:0:0:0:0:2:0:0:0");
        assert_eq!(
            xgid(&line, Dialect::Fibs),
            "XGID=-a----E-CAA-fC---c-e----B-:0:0:1:62:1:6:1:7:10"
        );
    }
}
