//! The board against plain definitions, on random crowded positions.

use super::*;

const GAMES: u64 = 6;

/// Calls `check` on boards of every rule as random stones, mostly in runs, fill them.
fn on_random_boards(mut check: impl FnMut(&mut Board)) {
    for rule in Rule::ALL {
        for game in 0..GAMES {
            let rules = Rules::new(rule, 7 + game as usize % 3, 9).unwrap();
            let mut board = Board::new(&Position::start(&rules));
            for ply in 0.. {
                let mover = board.turn();
                let random = derive_seed(game, ply) as usize;
                let mut points = board.empties() - board.points(mover, Threat::Five);
                let threats = points & board.points_at_least(mover, Threat::Three);
                if random.is_multiple_of(3) && !threats.is_empty() {
                    points = threats;
                }
                let points: Vec<_> = points.into_iter().collect();
                let Some(&point) = points.get(random / 3 % points.len().max(1)) else { break };
                board.make(point);
                check(&mut board);
            }
        }
    }
}

/// Whether a stone on `point` wins, by counting along each line.
fn wins(board: &Board, point: Move, side: Side) -> bool {
    Direction::ALL.into_iter().any(|line| {
        let end =
            |sign: i32| (1..=5).find(|n| board.stone(point.step(line, sign * n)) != Some(side));
        let [after, before] = [1, -1].map(|sign| end(sign).unwrap_or(6));
        let is_closed =
            || [after, -before].iter().all(|&n| board.stone(point.step(line, n)) == Some(!side));
        match (after + before - 1, board.rules().rule) {
            (..5, _) => false,
            (5, rule) => !(rule.is_caro() && is_closed()),
            (_, Rule::Freestyle | Rule::CaroOverline) => true,
            (_, rule) => rule == Rule::Renju && side == Side::Second,
        }
    })
}

/// The mover's stones after which `holds`.
fn moves_where(board: &mut Board, holds: impl Fn(&Board) -> bool) -> PointSet {
    let empties = board.empties();
    let after = |&point: &Move| {
        board.make(point);
        let result = holds(board);
        board.undo();
        result
    };
    empties.into_iter().filter(after).collect()
}

#[test]
fn making_and_undoing_equals_setting_up() {
    on_random_boards(|board| {
        moves_where(board, |_| true);
        let stones = board.rules().points().filter_map(|at| Some((at, board.stone(at)?)));
        let fresh =
            Board::new(&Position::from_stones(&board.rules(), board.turn(), stones).unwrap());
        assert_eq!(
            (board.key, board.counts, board.empties),
            (fresh.key, fresh.counts, fresh.empties)
        );
        assert!(board.threats == fresh.threats);
        for point in board.empties() {
            assert_eq!(board.patterns[point.index()], fresh.patterns[point.index()]);
        }
    });
}

#[test]
fn fives_are_where_counting_finds_them() {
    on_random_boards(|board| {
        for side in Side::BOTH {
            let fives = board.empties().into_iter().filter(|&point| wins(board, point, side));
            assert_eq!(board.points(side, Threat::Five), fives.collect());
        }
    });
}

#[test]
fn blocks_and_defences_are_the_moves_that_work() {
    let (mut fives, mut open_fours) = (0, 0);
    on_random_boards(|board| {
        let attacker = !board.turn();
        if board.has_at_least(attacker, Threat::Five) {
            fives += 1;
            let working = moves_where(board, |board| !board.has_at_least(attacker, Threat::Five));
            assert_eq!(board.blocks(attacker).into_iter().collect::<PointSet>(), working);
        } else if let Some(defences) =
            board.defences(attacker).filter(|_| !board.has_fouls(attacker))
        {
            open_fours += 1;
            assert_eq!(defences, moves_where(board, |board| board.defences(attacker).is_none()));
        }
    });
    assert!(fives > 100 && open_fours > 100, "{fives} and {open_fours}");
}

#[test]
fn a_four_has_a_block_and_an_open_four_has_none() {
    on_random_boards(|board| {
        let mover = board.turn();
        if !board.has_at_least(mover, Threat::Five) {
            let legal = board.empties() - board.points(mover, Threat::Foul);
            let fours = moves_where(board, |board| board.has_at_least(mover, Threat::Five));
            assert_eq!(board.points_at_least(mover, Threat::Four), fours & legal);
            let unblockable = fours & moves_where(board, |board| board.blocks(mover).is_empty());
            assert_eq!(board.points(mover, Threat::OpenFour), unblockable & legal);
        }
    });
}
