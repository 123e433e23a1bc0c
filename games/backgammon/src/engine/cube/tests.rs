//! The cube model against known answers, and the reader of tables.

use super::*;
use crate::Rules;
use crate::engine::eval::Chances;
use trilude_core::Side;

fn choice(rules: Rules, chances: [f32; 5], efficiency: f32) -> CubeEquities {
    let ladder = MatchEquities::covering(rules.stakes(), None).ladder(rules.stakes(), Side::First);
    ladder.choice(&ladder.estimate(chances.into(), Efficiency::fixed(efficiency)))
}

fn score(match_length: u32, score: [u32; 2]) -> Rules {
    Rules { match_length, score, ..Rules::default() }
}

#[test]
fn money_take_points_are_a_quarter_with_a_dead_cube_and_a_fifth_with_a_live_one() {
    for (efficiency, win) in [(0.0, 0.75), (1.0, 0.8)] {
        let cube = choice(Rules::default(), [win, 0.0, 0.0, 0.0, 0.0], efficiency);
        assert!((cube.double_take - 1.0).abs() < 0.005, "{cube:?}");
    }
}

#[test]
fn the_jacoby_rule_cashes_what_would_be_too_good() {
    let blitz = [0.92, 0.65, 0.01, 0.01, 0.0];
    assert_eq!(choice(Rules::default(), blitz, 0.68).action(), "too good, pass");
    assert_eq!(
        choice(Rules { jacoby: true, ..Rules::default() }, blitz, 0.68).action(),
        "double, pass"
    );
}

#[test]
fn an_underdogs_double_is_beavered_where_that_is_allowed() {
    let rules = Rules { beavers: true, ..Rules::default() };
    assert_eq!(choice(rules, [0.45, 0.1, 0.0, 0.1, 0.0], 0.68).action(), "no double, beaver");
}

#[test]
fn after_crawford_the_trailer_doubles_and_the_leader_has_a_free_drop_at_even_needs() {
    let action = |trailer, win| {
        let rules = Rules { post_crawford: true, ..score(7, [trailer, 6]) };
        choice(rules, [win, 0.14, 0.0, 0.13, 0.0], 0.68).action()
    };
    assert_eq!(action(5, 0.47), "double, take");
    assert_eq!(action(5, 0.53), "double, pass");
    assert_eq!(action(4, 0.6), "double, take");
}

#[test]
fn finished_games_are_worth_their_points_at_any_score() {
    let lengths =
        [(0, [0, 0]), (1, [0, 0]), (7, [0, 5]), (7, [6, 2]), (99, [0, 97]), (99, [98, 0])];
    for (length, points) in lengths {
        for (result, cube) in [(1, 1), (-1, 1), (1, 4), (-1, 1 << 15)] {
            let rules = Rules { cube, ..score(length, points) };
            let equity = choice(rules, Chances::certain(result).to_array(), 0.68).no_double;
            assert!((equity - result as f32).abs() < 1e-3, "{rules:?} {equity}");
        }
    }
}

#[test]
fn the_computed_table_has_the_well_known_figures() {
    let table = MatchEquities::compute(7);
    for (points, known) in [([6, 5], 0.68), ([5, 3], 0.67), ([4, 2], 0.65), ([6, 0], 0.91)] {
        let chance = table.chance(score(7, points).stakes(), Side::First);
        assert!((chance - known).abs() < 0.012, "{points:?} {chance}");
    }
}

#[test]
fn a_table_in_xml_is_read_or_refused_with_a_reason() {
    let good = "<met><pre-crawford-table type='explicit'>
        <row><me>0.5</me><me>0.7</me></row><row><me> 0.3 </me><me>0.5</me></row>
        </pre-crawford-table><post-crawford-table type='explicit' player='both'>
        <row><me>0.5</me><me>0.48</me></row></post-crawford-table></met>";
    let table = MatchEquities::from_xml(good).unwrap();
    let chance = |rules: Rules| {
        MatchEquities::covering(rules.stakes(), Some(&table)).chance(rules.stakes(), Side::First)
    };
    assert_eq!(chance(score(5, [3, 4])), 0.3);
    assert_eq!(chance(Rules { post_crawford: true, ..score(5, [4, 3]) }), 0.52);
    assert!(chance(score(5, [0, 4])) < 0.2, "a longer match falls back on the built-in table");

    for (bad, reason) in [
        (good.replace("0.7", "70"), "line 2"),
        (good.replace("<me>0.7</me>", ""), "not square"),
        (good.replace("explicit", "zadeh"), "formula"),
        (good.replace("both", "0"), "both players"),
        (good.replace("</met>", ""), "not XML"),
        ("<a>".repeat(100_000), "nest"),
    ] {
        let error = MatchEquities::from_xml(&bad).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_trailer_who_risks_little_by_redoubling_wastes_little_of_the_cube() {
    let taken = |rules: Rules, cheapness| {
        let ladder =
            MatchEquities::covering(rules.stakes(), None).ladder(rules.stakes(), Side::First);
        let efficiency = Efficiency { cheapness, ..Efficiency::fixed(0.68) };
        ladder.choice(&ladder.estimate([0.85, 0.0, 0.0, 0.0, 0.0].into(), efficiency)).double_take
    };
    let leading = Rules { cube: 4, cube_owner: Some(Side::First), ..score(21, [12, 2]) };
    assert!(taken(leading, 0.15) < taken(leading, 0.0) - 0.02);
    assert_eq!(taken(Rules::default(), 0.15), taken(Rules::default(), 0.0));
}

#[test]
fn both_sides_see_one_equity_whatever_their_efficiencies() {
    let chances = Chances::from([0.6, 0.3, 0.02, 0.05, 0.0]);
    let jacoby = Rules { jacoby: true, ..Rules::default() };
    for rules in [Rules::default(), jacoby, score(11, [6, 1]), score(11, [9, 1])] {
        let seen = |side, chances, base, centred| {
            let ladder = MatchEquities::covering(rules.stakes(), None).ladder(rules.stakes(), side);
            ladder.estimate(chances, Efficiency { base, centred, cheapness: 0.15, floor: 0.55 })
        };
        let own = seen(Side::First, chances, [0.7, 0.9], -0.3);
        let other = seen(Side::Second, chances.flip(), [0.9, 0.7], 0.3).flip();
        assert!((own.centred - other.centred).abs() < 1e-5, "{own:?} {other:?}");
        assert!((own.owned[0] - other.owned[0]).abs() < 1e-5, "{own:?} {other:?}");
    }
}

#[test]
fn owning_the_cube_never_costs_a_side_anything() {
    let scores = (0..6).flat_map(|own| (0..6).map(move |other| score(7, [own, other])));
    for rules in scores.chain([Rules::default()]) {
        let ladder =
            MatchEquities::covering(rules.stakes(), None).ladder(rules.stakes(), Side::First);
        for (win, gammons) in [(0.3, 0.6), (0.6, 0.3), (0.75, 0.5), (0.9, 0.2), (0.9, 0.8)] {
            let chances = Chances::from([win, win * gammons, 0.0, (1.0 - win) * gammons, 0.0]);
            let equities = ladder.estimate(chances, Efficiency::fixed(0.68));
            let dead = ladder.cubeless(chances);
            assert!(equities.owned[0] >= dead - 1e-5, "{rules:?} {chances:?}");
            assert!(equities.opposed[0] <= dead + 1e-5, "{rules:?} {chances:?}");
        }
    }
}

#[test]
fn a_leader_who_plays_for_a_gammon_still_cashes_the_other_wins() {
    let stakes = score(11, [9, 1]).stakes();
    let ladder = MatchEquities::covering(stakes, None).ladder(stakes, Side::First);
    let chances = Chances::from([0.8, 0.3, 0.0, 0.03, 0.0]);
    let owned =
        |floor| ladder.estimate(chances, Efficiency { floor, ..Efficiency::fixed(0.68) }).owned[0];
    assert!((owned(0.0) - ladder.cubeless(chances)).abs() < 1e-5);
    assert!(owned(0.55) > owned(0.0) + 0.02, "{} {}", owned(0.55), owned(0.0));
}
