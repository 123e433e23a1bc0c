//! Names in random games.

use super::*;
use crate::board::{Board, Dice};
use crate::position::{Action, Move, Position};
use crate::stakes::Rules;
use trilude_core::Game;
use trilude_core::job::derive_seed;

#[test]
fn every_legal_play_has_names_that_read_back() {
    let mut board = Board::START;
    for turn in 0..1500 {
        let dice = Dice::from_random(derive_seed(1, turn));
        let (names, plays) = (Names::new(board, dice), board.plays(dice));
        for &(play, _) in &plays {
            for spelling in [Spelling::Customary, Spelling::Areal] {
                let name = names.write(Move(Action::Play(play)), spelling).unwrap();
                assert_eq!(names.read(&name[2..]), Ok(play), "{name} in {board:?}");
            }
            for name in names.styles(play) {
                assert_eq!(names.read(&name.to_string()), Ok(play), "{name} in {board:?}");
            }
        }
        let (_, after) = plays[derive_seed(2, turn) as usize % plays.len()];
        board = if after.result().is_some() { Board::START } else { after.flip() };
    }
}

#[test]
fn whole_games_read_back_as_sequences() {
    for game in 0..10 {
        let start = Position::start(&Rules::default());
        let (mut position, mut moves) = (start.clone(), Vec::new());
        while position.outcome().is_none() {
            let mut legal = position.moves();
            legal.retain(|mv| mv.0 != Action::Drop);
            moves.push(legal[derive_seed(game, moves.len() as u64) as usize % legal.len()]);
            position.play(moves[moves.len() - 1]).unwrap();
        }
        let text = sequence::write(&start, moves, Spelling::Customary).join("-");
        let end = sequence::read(&text, &Rules::default()).unwrap().end;
        assert_eq!((end.board(), end.stakes().cube), (position.board(), position.stakes().cube));
    }
}

#[test]
fn a_cycle_is_settled_whatever_the_order_of_the_plays() {
    let position = Position::parse("43D-43Z-55", &Rules::default()).unwrap();
    let names = Names::of(&position).unwrap();
    let ranked = &names.families[&Family::plain('A')];
    let upset = |(a, b): (usize, usize)| {
        names.merits[ranked[a]].ahead_of(&names.merits[ranked[b]]) == Convention::Cycle
    };
    assert!((0..ranked.len()).flat_map(|b| (0..b).map(move |a| (a, b))).any(upset));
    for shift in 0..ranked.len() {
        let mut members: Vec<_> = ranked.iter().rev().copied().collect();
        members.rotate_left(shift);
        ranking::rank(&mut members, &names.merits);
        assert_eq!(&members, ranked);
    }
}

#[test]
fn a_letter_that_lost_its_mark_is_read_only_if_one_family_has_it() {
    let names = |text| Names::of(&Position::parse(text, &Rules::default()).unwrap()).unwrap();
    let one = names("XGID=-a------C----A------------:0:0:1:55:0:0:0:0:10");
    assert_eq!(one.read("O").unwrap(), one.read("O.").unwrap());
    // No man can move inside unless one jumps first, so there is no plain F.
    let two = names("XGID=-a-----A-A--------------B-:0:0:1:11:0:0:0:0:10");
    let reason = two.read("F").unwrap_err();
    assert!(reason.contains("ambiguous between F_ (") && reason.contains("F. ("), "{reason}");
}
