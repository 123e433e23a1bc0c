//! The generator and the packed counts, checked against plain loops over random games.

use std::collections::HashSet;

use super::*;
use trilude_core::job::derive_seed;

/// Plays one die by the letter of the rules.
fn plain_step(board: Board, from: usize, die: usize) -> Option<Board> {
    let (mut mover, mut opponent) = (board.mover().counts(), board.opponent().counts());
    let rearmost = (1..26).rfind(|&place| mover[place] > 0)?;
    if mover[from] == 0 || (rearmost == 25 && from != 25) {
        return None;
    }
    mover[from] -= 1;
    if from > die {
        let theirs = std::mem::take(&mut opponent[25 - (from - die)]);
        mover[from - die] += 1;
        opponent[25] += theirs;
        (theirs < 2).then(|| Board::new(&mover, &opponent).unwrap())
    } else {
        let allowed = rearmost <= 6 && (from == die || from == rearmost);
        allowed.then(|| Board::new(&mover, &opponent).unwrap())
    }
}

fn plain_plays(board: Board, dice: Dice) -> HashSet<Board> {
    let after = |dice: &[u8]| {
        dice.iter().fold(HashSet::from([board]), |boards, &die| {
            let steps = |b| (1..26).filter_map(move |from| plain_step(b, from, die.into()));
            boards.into_iter().flat_map(steps).collect()
        })
    };
    let (high, low) = (dice.high(), dice.low());
    let choices = if dice.is_double() {
        (0..=4).rev().map(|count| after(&[high; 4][..count])).collect()
    } else {
        vec![&after(&[high, low]) | &after(&[low, high]), after(&[high]), after(&[low]), after(&[])]
    };
    choices.into_iter().find(|boards| !boards.is_empty()).unwrap()
}

#[test]
fn random_games_agree_with_the_plain_rules() {
    let mut board = Board::START;
    for turn in 0..12_000 {
        let dice = Dice::from_random(derive_seed(1, turn));
        let plays = board.plays(dice);
        let boards: HashSet<_> = plays.iter().map(|&(_, after)| after).collect();
        assert_eq!(boards.len(), plays.len(), "{board:?} {dice}");
        assert_eq!(boards, plain_plays(board, dice), "{board:?} {dice}");
        let pips = (0..).zip(board.mover().counts()).map(|(place, men)| place * u32::from(men));
        assert_eq!(board.mover().pips(), pips.sum::<u32>());

        let (play, after) = plays[derive_seed(2, turn) as usize % plays.len()];
        assert_eq!(play.steps().try_fold(board, Board::step), Some(after));
        board = if after.result().is_some() { Board::START } else { after.flip() };
    }
}

#[test]
fn a_loser_with_no_man_off_is_gammoned_and_in_the_winners_home_backgammoned() {
    let lost_with = |place: usize, men: u8| {
        let mut loser = [0; 26];
        loser[place] = men;
        Board::new(&loser, &[0; 26]).unwrap()
    };
    assert_eq!(lost_with(25, 14).result(), Some(-1));
    assert_eq!(lost_with(18, 15).result(), Some(-2));
    assert_eq!(lost_with(19, 15).flip().result(), Some(3));
    assert!(Board::START.has_contact() && !lost_with(25, 15).has_contact());
}

#[test]
fn impossible_boards_are_refused() {
    assert_eq!(Board::new(&[1; 26], &[0; 26]), Err(BoardError::TooManyMen(25)));
    assert_eq!(Board::new(&[0; 26], &[0; 26]), Err(BoardError::NoMen));
    let mut opponent = [0; 26];
    opponent[19] = 1;
    assert_eq!(Board::new(&Men::START.counts(), &opponent), Err(BoardError::SharedPoint(6)));
}
