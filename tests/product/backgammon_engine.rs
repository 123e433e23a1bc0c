//! The backgammon engine, and the commands `eval`, `cube` and `rollout`.

use serde_json::Value;
use trilude::backgammon::{Engine, Move, Position, Rules};
use trilude::{Analysis, Engine as _, Game, Limits, Request, Score, Side, Signals};
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::engine::Roller;
use trilude_backgammon::engine::eval::{Chances, Nets, Turn};
use trilude_core::job::derive_seed;

use crate::support::run::{json, json_lines, run, text};

const MIDDLE_GAME: &str = "XGID=-a--a-E-CAA-dC--ac-e----B-:0:0:1:43:0:0:0:0:10";
/// Two men on the six point against one on the ace point: four doubles in 36 throws win.
const FOUR_IN_36: &str = "XGID=------B-----------------a-:0:0:1:00:0:0:0:0:10";
/// Men on the five and two points against one on the ace point: 19 throws in 36 win.
const NINETEEN_IN_36: &str = "--A--A------------------a-";
/// Seven men a side, which is beyond the built-in two-sided table.
const SHORT_RACE: &str = "XGID=-BAAAAA------------baaaaa-:0:0:1:00:0:0:0:0:10";

fn at(text: &str) -> Position {
    Position::parse(text, &Rules::default()).unwrap()
}

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::default();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine
}

fn analyse(options: &[(&str, &str)], position: &Position, limits: Limits) -> Analysis<Move> {
    engine(options).analyse(position, &Request::new(limits))
}

fn assert_best(position: &str, expected: &str) {
    let position = at(position);
    let best = analyse(&[], &position, Limits::depth(2)).best_move().unwrap();
    assert_eq!(
        position.format_move(best),
        position.format_move(position.parse_move(expected).unwrap())
    );
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found}, not {expected}");
}

#[test]
fn the_plain_opening_rolls_make_their_points() {
    for (dice, play) in [("31", "8/5 6/5"), ("42", "8/4 6/4"), ("61", "13/7 8/7"), ("65", "24/13")]
    {
        assert_best(&format!("XGID=-b----E-C---eE---c-e----B-:0:0:1:{dice}:0:0:0:0:10"), play);
    }
}

#[test]
fn evaluating_a_play_equals_evaluating_its_board_afresh() {
    let (nets, mut board) = (Nets::embedded(), Board::START);
    let mut starts = KINDS.iter().cycle().map(|(_, men)| at(men).board());
    for number in 0..600 {
        let dice = Dice::from_random(derive_seed(3, number));
        let mut turn = Turn::new(nets, board);
        for (play, after) in board.plays(dice).into_iter().take(8) {
            let (updated, fresh) = (turn.evaluate(play, after), nets.judge(after.flip()));
            assert_eq!((updated.chances, updated.cube), (fresh.chances.flip(), fresh.cube));
        }
        let after = turn.best(dice, Chances::equity).after;
        board = if after.result().is_some() { starts.next().unwrap() } else { after.flip() };
    }
}

#[test]
fn a_decided_race_is_still_played_to_bear_off_soonest() {
    assert_best("XGID=-AAAAAA-----------------a-:0:0:1:21:0:0:0:0:10", "2/off 1/off");
    assert_best("XGID=-AAA---------------nA-----:0:0:1:66:0:0:0:0:10", "20/2 3/off");
}

#[test]
fn a_gammon_is_saved_before_anything_else() {
    assert_best("XGID=---D-EE-----A-----------b-:0:0:1:63:0:0:0:0:10", "12/6 3/off");
}

#[test]
fn threads_change_nothing_but_the_time() {
    let search = |threads| analyse(&[("Threads", threads)], &at(MIDDLE_GAME), Limits::depth(3));
    let (one, three) = (search("1"), search("3"));
    assert_eq!((one.depth, one.lines), (3, three.lines));
}

#[test]
fn a_node_limit_is_kept_and_repeats_after_a_new_game() {
    let (mut engine, request) = (Engine::default(), Request::new(Limits::nodes(9000)));
    let first = engine.analyse(&at(MIDDLE_GAME), &request);
    engine.new_game();
    let second = engine.analyse(&at(MIDDLE_GAME), &request);
    assert_eq!((first.nodes, first.lines), (second.nodes, second.lines));
    assert!((9000..11_000).contains(&first.nodes), "{}", first.nodes);
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_move() {
    let signals = Signals::default();
    signals.stop();
    for position in [MIDDLE_GAME, SHORT_RACE] {
        let request = Request::new(Limits::depth(8));
        let analysis = Engine::default().search(&at(position), &request, &signals, &mut |_| {});
        assert!(at(position).moves().contains(&analysis.best_move().unwrap()));
    }
}

#[test]
fn only_the_moves_that_are_asked_for_are_ranked() {
    let position = at(MIDDLE_GAME);
    let mut request = Request::new(Limits::depth(2));
    (request.only, request.lines) = (position.moves()[..3].to_vec(), usize::MAX);
    let lines = Engine::default().analyse(&position, &request).lines;
    assert!(lines.len() == 3 && lines.iter().all(|line| request.only.contains(&line.moves[0])));
    assert!(lines.is_sorted_by_key(|line| -line.score.centi()));
}

#[test]
fn the_expert_level_outplays_the_beginner_in_cubeful_games() {
    let mut engines = [engine(&[("Level", "expert")]), engine(&[("Level", "beginner")])];
    let mut randoms = (0..).map(|number| derive_seed(5, number));
    let mut wins = 0;
    for _ in 0..30 {
        let mut position = Position::start(&Rules::default());
        while position.outcome().is_none() {
            let engine = &mut engines[position.turn().index()];
            let think = || engine.analyse(&position, &Request::new(Limits::default())).best_move();
            let mv = position.throw(randoms.next().unwrap()).or_else(think).unwrap();
            position.play(mv).unwrap();
        }
        wins += u32::from(position.outcome().unwrap().winner == Some(Side::First));
    }
    assert!(wins >= 20, "{wins}");
}

#[test]
fn it_resigns_only_when_allowed_to() {
    let position = at("XGID=-E----------------------b-:0:0:1:21:0:0:0:0:10");
    let best = |resign| analyse(&[("Resign", resign)], &position, Limits::default()).best_move();
    assert_eq!(best("true"), position.parse_move("resign").ok());
    assert!(position.moves().contains(&best("false").unwrap()));
}

#[test]
fn a_double_is_answered_from_the_takers_side() {
    let position = at(&format!("XGID={NINETEEN_IN_36}:0:0:1:D:0:0:0:0:10"));
    let line = analyse(&[], &position, Limits::default()).lines.remove(0);
    assert_eq!(position.format_move(line.moves[0]), "take");
    assert!(matches!(line.score, Score::Equity(equity) if (equity + 4.0 / 36.0).abs() < 1e-3));
}

#[test]
fn eval_answers_each_line_and_names_its_source() {
    let input = format!("startpos\n{FOUR_IN_36}\n{SHORT_RACE}\n");
    let answers = json_lines(&["backgammon", "eval", "-"], &input);
    assert_near(&answers[0]["win"], 0.527, 0.01);
    assert_near(&answers[0]["win_gammon"], 0.148, 0.015);
    assert_near(&answers[1]["win"], 4.0 / 36.0, 1e-4);
    let sources: Vec<_> = answers.iter().map(|answer| &answer["source"]).collect();
    assert_eq!(sources, ["net", "two-sided table", "one-sided table"]);
}

#[test]
fn a_game_that_was_dropped_is_not_valued() {
    for command in ["eval", "cube", "rollout"] {
        let output = run(&["backgammon", command, "31P-62S-Cub-Pas"], "");
        assert!(String::from_utf8_lossy(&output.stderr).contains("the game is over"), "{command}");
    }
}

#[test]
fn the_cube_follows_the_score() {
    let cube = |flags: &[&str]| json(&[&["backgammon", "cube", NINETEEN_IN_36], flags].concat());
    let money = cube(&[]);
    assert_eq!(money["action"], "double, take");
    assert_near(&money["no_double"], 2.0 / 36.0, 1e-3);
    assert_near(&money["double_take"], 4.0 / 36.0, 1e-3);
    assert_near(&money["double_pass"], 1.0, 1e-6);
    // Needing 2 against 2, the match is worth 19/36 after a take and about 0.68 after a pass.
    assert_near(&cube(&["--match", "5", "--score", "3-3"])["double_take"], 0.156, 0.01);
    assert_eq!(cube(&["--match", "5", "--score", "3-4"])["may_double"], false);
    assert_eq!(
        cube(&["--match", "5", "--score", "3-4", "--post-crawford"])["action"],
        "double, pass"
    );
    assert_eq!(cube(&["--cube", "2:o"])["action"], "no double");
}

#[test]
fn a_users_match_equity_table_replaces_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.xml");
    let option = format!("MatchEquityTable={}", path.display());
    let args = ["backgammon", "cube", NINETEEN_IN_36, "--match", "2", "--option", &option];
    assert!(!run(&args, "").status.success());
    let table = "\u{feff}<met><pre-crawford-table type='explicit'>\r\n\
        <row><me>0.5</me><me>0.75</me></row><row><me>0.25</me><me>0.5</me></row>\r\n\
        </pre-crawford-table><post-crawford-table type='explicit' player='both'>\r\n\
        <row><me>0.5</me><me>0.5</me></row></post-crawford-table></met>";
    std::fs::write(&path, table).unwrap();
    assert_near(&json(&args)["double_take"], (19.0 / 36.0 - 0.5) / 0.25, 1e-3);
}

#[test]
fn a_rollout_agrees_with_the_tables_and_a_deep_search() {
    for score in ["0:0:0:0", "1:2:0:5"] {
        let position = SHORT_RACE.replace(":0:0:0:0:10", &format!(":{score}:10"));
        let rollout = json(&["backgammon", "rollout", &position, "--trials", "100"]);
        let cube = json(&["backgammon", "cube", &position, "--depth", "7"]);
        for (key, tolerance) in [("win", 0.003), ("no_double", 0.03), ("double_take", 0.03)] {
            assert_near(&rollout[key], cube[key].as_f64().unwrap(), tolerance);
        }
    }
}

/// Cubeless positions of many kinds, without their dice.
const KINDS: [(&str, &str); 8] = [
    ("a prime far from home", "---------aBBBBBBAAA---dee-"),
    ("a prime to roll home", "------aBBBBBBAAA------dee-"),
    ("a late hit", "a---BBBC-----BB---A--Acdd-"),
    ("a back game", "-b-b-BD-BB--cB--bb-bb-AB--"),
    ("a blitz", "bB-B-BC-A---eC---c-e----B-"),
    ("a holding game", "---BBbCBB---bD--bbbcb-----"),
    ("a bear-off against an anchor", "-bBCCCD-----------bbbcbb--"),
    ("a race", "--ABBCC-B--AA-a-a-bccbba--"),
];

fn cubeless(men: &str) -> String {
    format!("XGID={men}:0:0:1:00:0:0:0:0:0")
}

/// Plays on at depth 1, and sums each throw's luck by the bare net's best play of every throw.
/// Returns the first side's win, with that luck taken out.
fn self_play(engine: &mut Engine, mut position: Position, seed: u64) -> f64 {
    let (request, mut luck) = (Request::new(Limits::depth(1)), 0.0);
    for number in 0.. {
        let Some(throw) = position.throw(derive_seed(seed, number)) else { break };
        let (mut turn, side) = (Turn::new(Nets::embedded(), position.board()), position.turn());
        position.play(throw).unwrap();
        for dice in Dice::ALL {
            let weight = f64::from(position.dice() == Some(dice)) - f64::from(dice.ways()) / 36.0;
            let win = f64::from(turn.best(dice, Chances::equity).chances.win);
            luck += weight * if side == Side::First { win } else { 1.0 - win };
        }
        position.play(engine.analyse(&position, &request).best_move().unwrap()).unwrap();
    }
    f64::from(position.outcome().unwrap().winner == Some(Side::First)) - luck
}

#[test]
fn a_prime_far_from_home_is_rolled_out_as_self_play_wins_it() {
    let rollout = json(&["backgammon", "rollout", &cubeless(KINDS[0].1), "--trials", "12"]);
    let (mut engine, position) = (Engine::default(), at(&cubeless(KINDS[0].1)));
    let wins: f64 = (0..12).map(|seed| self_play(&mut engine, position.clone(), seed)).sum();
    assert_near(&rollout["win"], wins / 12.0, 0.06);
}

#[test]
fn the_bare_net_knows_that_a_prime_can_be_rolled_home() {
    // By rollouts of 72 trials.
    for ((_, men), win) in KINDS.iter().zip([0.899, 0.916]) {
        assert_near(&json(&["backgammon", "eval", &cubeless(men)])["win"], win, 0.05);
    }
}

#[test]
#[ignore = "it takes half a minute"]
fn rollouts_agree_with_self_play_in_every_kind_of_position() {
    const GAMES: u32 = 36;
    let mut engine = Engine::default();
    for (kind, men) in KINDS {
        let xgid = cubeless(men);
        let wins = (0..GAMES).map(|seed| self_play(&mut engine, at(&xgid), seed.into()));
        let (wins, count) = (wins.collect::<Vec<_>>(), f64::from(GAMES));
        let mean = wins.iter().sum::<f64>() / count;
        let variance = wins.iter().map(|win| (win - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let rollout = json(&["backgammon", "rollout", &xgid, "--trials", &GAMES.to_string()]);
        let [win, error] = [&rollout, &rollout["standard_error"]].map(|of| of["win"].as_f64());
        let (win, tolerance) =
            (win.unwrap(), 3.0 * (variance / count).sqrt().hypot(error.unwrap()));
        assert!(
            tolerance < 0.1 && (win - mean).abs() <= tolerance,
            "{kind}: {win}, {mean}, {tolerance}"
        );
    }
}

#[test]
fn the_screen_keeps_the_best_plays_of_a_prime() {
    for (kind, men) in &KINDS[..2] {
        let board = at(men).board();
        let mut turn = Turn::new(Nets::embedded(), board);
        for dice in Dice::ALL {
            let all = board.plays(dice).into_iter().map(|(play, after)| turn.evaluate(play, after));
            let best = all.map(|play| play.chances.equity()).fold(f32::MIN, f32::max);
            assert_eq!(turn.best(dice, Chances::equity).chances.equity(), best, "{kind}, {dice}");
        }
    }
}

#[test]
fn a_rollout_depends_on_its_seed_and_not_on_threads_or_shards() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["1", "2"].map(|name| folder.path().join(name).display().to_string());
    let base = ["backgammon", "rollout", "31", "--move", "8/4", "--move", "8/5 6/5"];
    let base = [&base[..], &["--trials", "14", "--truncate", "3"]].concat();
    let roll = |flags: &[&str]| json(&[&base, flags].concat());
    let whole = roll(&[]);
    assert_eq!((&whole["move"], &whole["trials"]), (&"8/5 6/5".into(), &14.into()));
    assert_near(&whole["standard_error"]["win"], 0.003, 0.0029);
    assert_eq!(roll(&["--threads", "3"]), whole);
    assert_ne!(roll(&["--seed", "2"]), whole);

    assert_eq!(roll(&["--shard", "1/2", "--state", &first])["trials"], 8);
    assert_eq!(roll(&["--shard", "2/2", "--state", &second])["trials"], 6);
    assert_eq!(roll(&["--shard", "9/9", "--merge", &first, &second]), whole);
    assert_eq!(roll(&["--state", &first]), whole);
    let other = run(&[&base[..], &["--seed", "2", "--state", &first]].concat(), "");
    assert!(String::from_utf8_lossy(&other.stderr).contains("another position, settings"));
    assert!(text(&base, "").contains("14 trials each"));
}

#[test]
fn a_rollout_ends_at_its_target_error_and_drops_a_bad_play() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state").display().to_string();
    let base = ["backgammon", "rollout", "31", "--move", "8/4", "--move", "8/5 6/5"];
    let base = [&base[..], &["--truncate", "3", "--error", "0.0012"]].concat();
    let rollout = json(&[&base[..], &["--state", &state]].concat());
    assert_near(&rollout["standard_error"]["equity"], 0.001, 0.0002);
    assert!((288..2000).contains(&rollout["trials"].as_u64().unwrap()), "{rollout}");
    assert_eq!(rollout["lines"][1]["trials"], 144);
    assert_eq!(json(&[&base[..], &["--threads", "2"]].concat()), rollout);
    assert!(text(&[&base[..], &["--state", &state]].concat(), "").contains("dropped after 144"));
}

#[test]
fn another_players_trials_are_reported_and_not_added_to() {
    let (_folder, state) = crate::released::copy("rollout.json");
    let other_nets = std::fs::read_to_string(&state).unwrap().replace("0.113432065", "0.12");
    std::fs::write(&state, &other_nets).unwrap();
    let args = "backgammon rollout 21 --top 2 --trials 72 --truncate 3 --json --state".split(' ');
    let output = run(&args.chain([&*state]).collect::<Vec<_>>(), "");
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&result["trials"], &result["equity"]), (&36.into(), &0.00977.into()));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no trial can be added to the 36"));
    assert_eq!(std::fs::read_to_string(&state).unwrap(), other_nets);
}

/// Depth 3 cannot separate the two splits.
const CLOSE_PLAYS: &str = "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10";

#[test]
fn a_roller_level_rolls_out_only_close_plays_and_alike_on_any_threads() {
    let roll = |text, threads| {
        analyse(&[("Level", "roller"), ("Threads", threads)], &at(text), Limits::default())
    };
    let (one, three) = (roll(CLOSE_PLAYS, "1"), roll(CLOSE_PLAYS, "3"));
    assert_eq!((one.source, &one.lines), (Some("truncated rollout"), &three.lines));
    assert_ne!(one.lines, analyse(&[], &at(CLOSE_PLAYS), Limits::default()).lines);
    assert_eq!(roll("31", "1").source, None);
}

#[test]
fn a_roller_level_that_is_cut_short_answers_by_its_search() {
    let searched = analyse(&[], &at(CLOSE_PLAYS), Limits::default());
    let limit = searched.nodes + 5000;
    let cut = analyse(&[("Level", "roller-plus")], &at(CLOSE_PLAYS), Limits::nodes(limit));
    assert_eq!((cut.source, cut.lines), (None, searched.lines));
    assert!((limit..limit + 2000).contains(&cut.nodes), "{}", cut.nodes);
}

#[test]
fn a_rolled_cube_decision_agrees_with_a_deep_search() {
    let rolled = json(&["backgammon", "cube", SHORT_RACE, "--level", "roller"]);
    let searched = json(&["backgammon", "cube", SHORT_RACE, "--depth", "6"]);
    assert_eq!(rolled["source"], "truncated rollout");
    for (key, tolerance) in [("win", 0.003), ("no_double", 0.03), ("double_take", 0.03)] {
        assert_near(&rolled[key], searched[key].as_f64().unwrap(), tolerance);
    }
}

#[test]
fn named_plays_are_rolled_out_in_their_order() {
    let position = at("31");
    let plays = ["8/4", "8/5 6/5"].map(|text| position.parse_move(text).unwrap());
    let rolled = Engine::default().roll_plays(&position, &plays, Roller::PLAIN);
    assert_eq!([rolled[0].mv, rolled[1].mv], plays);
    assert!((0.3..0.45).contains(&(rolled[1].equity - rolled[0].equity)), "{rolled:?}");
}

#[test]
fn a_race_play_that_looks_poor_at_first_is_still_searched() {
    // The exact one-sided solution gives it 25.2%, and bringing both men home 23.2%.
    let race = "XGID=-FCBB-------AA-----acbbdb-:0:0:1:33:0:0:0:0:10";
    assert_eq!(json(&["backgammon", "best", race, "--time", "30s"])["move"], "13/4 12/9");
}
