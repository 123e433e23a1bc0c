//! The Gomocup protocol and Yixin-Board's extensions, spoken as their managers speak them.

use trilude::Game;
use trilude::gomoku::{Move, Position, Rule, Rules};
use trilude_protocols::gomocup::{Live, Point, Reply};

use crate::support::run::text;
use crate::support::session::Session;

const QUICK: &str = "INFO max_node 2000";
/// Black, to move, has four in a row with one open end, at 11,7.
const FOUR: &str = "7,7,1|6,7,2|8,7,1|0,0,2|9,7,1|0,2,2|10,7,1|0,4,2|DONE";

/// All that is said to a piped script, whose lines are parted by `|`.
fn replies(script: &str) -> Vec<Reply> {
    let output = text(&[], &(script.replace('|', "\r\n") + "\r\n"));
    output.lines().map(|line| line.parse().unwrap_or_else(|_| panic!("{line}"))).collect()
}

/// The same without the chatter, and with errors cut to their first word.
fn answers(script: &str) -> Vec<String> {
    let answers = replies(script).into_iter().filter(|reply| !reply.is_chatter());
    let brief = |reply| match reply {
        Reply::Error(_) => "ERROR".into(),
        Reply::Unknown(_) => "UNKNOWN".into(),
        other => other.to_string(),
    };
    answers.map(brief).collect()
}

fn points(answer: &str) -> Vec<Point> {
    match answer.parse() {
        Ok(Reply::Moves(points)) => points,
        _ => panic!("{answer} is no move"),
    }
}

fn to_move(point: Point) -> Move {
    Move::new(point.x.into(), point.y.into()).unwrap()
}

/// The lines of a `BOARD` for these moves, played in turn.
fn stones(moves: &str) -> String {
    let position = Position::parse(moves, &Rules::default()).unwrap();
    let owner = |side| if side == position.turn() { 1 } else { 2 };
    let lines =
        position.stones().map(|(at, side)| format!("{},{},{}|", at.x(), at.y(), owner(side)));
    lines.collect::<String>() + "DONE"
}

fn next_answer(session: &mut Session) -> Reply {
    std::iter::repeat_with(|| session.line().parse::<Reply>().unwrap())
        .find(|reply| !reply.is_chatter())
        .unwrap()
}

#[test]
fn two_engines_play_whole_games_under_every_rule_and_on_odd_boards() {
    let mut engines = [Session::start(&[]), Session::start(&["engine", "--protocol", "gomocup"])];
    for (code, width, height) in [(0, 20, 20), (1, 5, 5), (4, 15, 15), (8, 22, 6), (9, 7, 12)] {
        let rules = Rules::new(Rule::from_gomocup_code(code).unwrap(), width, height).unwrap();
        for engine in &mut engines {
            engine
                .send(&format!("RECTSTART {width},{height}\nINFO rule {code}\nINFO max_node 300"));
            assert_eq!(next_answer(engine), Reply::Ok);
        }
        let (mut position, mut request) = (Position::start(&rules), "BEGIN".to_owned());
        while position.outcome().is_none() {
            let engine = &mut engines[position.turn().index()];
            engine.send(&request);
            let answer = next_answer(engine).to_string();
            position.play(to_move(points(&answer)[0])).unwrap();
            request = format!("TURN {answer}");
        }
    }
}

#[test]
fn the_rule_may_come_after_start_and_decides_the_move() {
    for (rule, moves, allowed) in [
        (0, "h8h9i8i9j8j9k8k9", &["6,7", "11,7"][..]),
        (1, "h8h9i8h10g8h11j13h12g14h14i15", &["5,7", "9,7"]),
        (8, "h8f8g8f9i8f7j8l8", &["5,4", "5,5", "5,9", "5,10"]),
    ] {
        let position = stones(moves);
        let answers = answers(&format!("START 15|INFO rule {rule}|{QUICK}|BOARD|{position}"));
        assert!(allowed.contains(&answers[1].as_str()), "rule {rule}: {answers:?}");
    }
}

#[test]
fn a_forbidden_block_is_shown_and_not_played() {
    let position = stones("h8g6f6g5f7g4h7g3g2a1");
    for rule in [2, 4] {
        let script = format!(
            "INFO rule {rule}|start 15|{QUICK}|yxboard|{position}|yxshowforbid|board|{position}"
        );
        let answers = answers(&script);
        assert_eq!(answers[1], "FORBID 0606.");
        assert_ne!(points(&answers[2]), [Point { x: 6, y: 6 }]);
    }
}

#[test]
fn refused_commands_change_nothing() {
    let refused = [
        "START 4",
        "START 23",
        "START x",
        "BEGIN",
        "TURN 7,7",
        "TURN 15,0",
        "TURN 200,0",
        "TURN 1",
        "TAKEBACK 1,1",
        "BOARD|1,1,1|1,1,2|DONE",
        "BOARD|1,1,3|DONE",
        "BOARD|1,1,1|oops|DONE",
        "SWAP2BOARD|1,1|DONE",
        "YXBLOCK|11,7|20,20|DONE",
        &"x".repeat(2 << 20),
    ];
    let answers =
        answers(&format!("START 15|{QUICK}|YXBOARD|{FOUR}|{}|HELLO|YXNBEST 1", refused.join("|")));
    assert_eq!(answers, [&["OK"][..], &["ERROR"; 15], &["UNKNOWN", "11,7"]].concat());
}

#[test]
fn nothing_is_played_before_start() {
    assert_eq!(
        answers("BEGIN|TURN 1,1|RESTART|BOARD|DONE|START 20"),
        ["ERROR", "ERROR", "ERROR", "ERROR", "OK"]
    );
}

#[test]
fn info_is_never_answered_and_a_bad_one_is_told_with_the_next_move() {
    let infos = "INFO folder C:\\My Brains|INFO game_type 1|INFO evaluate 1,1|INFO who knows|INFO LEVEL club";
    assert_eq!(answers(&format!("START 15|{infos}|{QUICK}|BOARD|{FOUR}")), ["OK", "11,7"]);
    for bad in ["timeout_turn soon", "rule 16", "level best", "donors maybe"] {
        let script = format!("START 15|{QUICK}|INFO {bad}|RESTART|BOARD|{FOUR}|BOARD|{FOUR}");
        assert_eq!(answers(&script), ["OK", "OK", "ERROR", "11,7", "11,7"]);
    }
}

#[test]
fn stones_are_taken_back_and_played_for_the_engine() {
    let script = format!(
        "START 15|{QUICK}|BOARD|{FOUR}|TAKEBACK 11,7|TAKEBACK 0,4|TURN 0,6|TAKEBACK 11,7|PLAY 3,3"
    );
    assert_eq!(answers(&script), ["OK", "11,7", "OK", "OK", "11,7", "OK", "3,3"]);
}

#[test]
fn a_finished_game_is_answered_and_the_next_one_is_played() {
    let full =
        (0..25).map(|at| format!("{},{},{}|", at % 5, at / 5, 1 + (at % 5 / 2 + at / 5) % 2));
    let script = format!(
        "START 5|{QUICK}|BOARD|{}DONE|START 15|BOARD|{FOUR}|TURN 1,1",
        full.collect::<String>()
    );
    assert_eq!(answers(&script), ["OK", "ERROR", "OK", "11,7", "ERROR"]);
}

#[test]
fn about_names_the_engine_and_nothing_follows_end() {
    let [Reply::About(about)] = &replies("ABOUT|END|ABOUT")[..] else { panic!() };
    assert_eq!(about[0], ("name".into(), "Trilude".into()));
}

#[test]
fn every_way_of_saying_move_now_ends_a_long_search() {
    let mut session = Session::start(&[]);
    for stop in ["STOP", "yxstop", "INFO timeout_turn 0"] {
        session.ask(
            "START 15\nINFO timeout_turn 9000000\nINFO show_detail 1\nTURN 7,7",
            "MESSAGE depth 2",
        );
        session.send(stop);
        assert!(matches!(next_answer(&mut session), Reply::Moves(_)));
    }
}

#[test]
fn a_spent_clock_still_gets_a_move() {
    let answers = answers("START 20|INFO timeout_turn 9000000|INFO time_left -5|TURN 9,9");
    assert_eq!(points(&answers[1]).len(), 1);
}

#[test]
fn pondering_gives_way_to_the_next_command() {
    let mut session = Session::start(&[]);
    session.ask(&format!("{QUICK}\nINFO pondering 1\nSTART 15"), "OK");
    for request in ["TURN 7,7", "TURN 0,0", "TURN 14,14"] {
        session.send(request);
        assert!(matches!(next_answer(&mut session), Reply::Moves(_)));
    }
}

#[test]
fn swap2_is_answered_at_each_stage() {
    // Three black stones in a row against two in the corners leave no doubt.
    let lopsided = "7,7|0,0|8,7|0,14|9,8";
    let answers = answers(&format!(
        "START 15|INFO rule 1|{QUICK}|SWAP2BOARD|DONE|SWAP2BOARD|0,0|7,7|14,0|DONE|SWAP2BOARD|{lopsided}|DONE"
    ));
    assert_eq!((points(&answers[1]).len(), points(&answers[2]).len()), (3, 1));
    assert_eq!(answers[3], "SWAP");
}

#[test]
fn yixin_board_plays_swap2_through_messages() {
    let script = format!(
        "yxshowinfo|start 15|{QUICK}|yxswap2step1|yxboard|{}|yxswap2step2|yxboard|{}|yxswap2step3",
        stones("a1h8o1"),
        stones("h8a1i8a15j9")
    );
    let steps = replies(&script).into_iter().filter_map(|reply| match reply {
        Reply::Live(Live::Swap2Stone { number, .. }) => Some(format!("stone {number}")),
        Reply::Live(Live::Swap2Choice { round, swap }) => Some(format!("{round} {swap}")),
        _ => None,
    });
    assert_eq!(steps.collect::<Vec<_>>(), ["stone 1", "stone 2", "stone 3", "1 false", "2 true"]);
}

#[test]
fn blocked_points_are_not_played_until_they_are_freed() {
    let (block, board) = ("yxblock|11,7|done", format!("board|{FOUR}"));
    let answers = answers(&format!(
        "start 15|{QUICK}|{block}|{board}|yxblockundo|11,7|done|{board}|{block}|yxblockreset|{board}"
    ));
    assert_ne!(points(&answers[1]), [Point { x: 11, y: 7 }]);
    assert_eq!(answers[2..], ["11,7", "11,7"]);
}

#[test]
fn analysis_fills_yixin_boards_table_and_marks_the_losing_moves() {
    let three = stones("h8a1i8a3j8");
    let replies = replies(&format!(
        "info show_detail 3|yxshowinfo|start 15|INFO max_depth 3|yxboard|{FOUR}|yxnbest 3|yxboard|{three}|yxsearchdefend"
    ));
    let has = |line: &str| replies.iter().any(|reply| reply.to_string().starts_with(line));
    for line in [
        "MESSAGE INFO MAX_THREAD_NUM",
        "INFO NUMPV 3",
        "INFO EVAL +M1",
        "INFO BESTLINE 11,7",
        "MESSAGE REALTIME BEST 11,7",
        "MESSAGE REALTIME LOSE 7,8",
    ] {
        assert!(has(line), "{line}");
    }
    // Row 11 from the top of column 7 is what the GUI labels H4.
    assert!(replies.iter().any(|reply| reply.to_string().ends_with("pv H4")));
    assert!(["6,7", "10,7"].contains(&replies.last().unwrap().to_string().as_str()));
}

#[test]
fn balancing_places_one_stone_or_two() {
    let board = format!("yxboard|{}", stones("h8i9"));
    let answers =
        answers(&format!("start 15|{QUICK}|{board}|yxbalanceone 0|{board}|yxbalancetwo 50"));
    assert_eq!((points(&answers[1]).len(), points(&answers[2]).len()), (1, 2));
}

#[test]
fn yixin_board_is_never_left_waiting() {
    let script = format!(
        "yxshowinfo|start 15|{QUICK}|yxblockpath|7,7|done|yxhashdump|hash.bin|yxdraw|board|{FOUR}|yxnbest 2"
    );
    let is_refusal = |reply: &Reply| matches!(reply, Reply::Message(text) if text.contains("does not support YX"));
    assert_eq!(replies(&script).into_iter().filter(is_refusal).count(), 3);
    assert_eq!(answers(&script), ["OK", "11,7", "ERROR", "-1,-1"]);
}

/// How each build of Yixin-Board opens, with a level of 2,000 nodes, and its `start` after that.
const YIXIN_BOARDS: [(&str, &str); 5] = [
    // The original, in 2014, 2015 and 2018.
    ("START 15|INFO max_node 2|INFO caution_factor 1", "start 15"),
    ("info show_detail 1|START 15 15|INFO max_node 2|INFO caution_factor 1", "start 15 15"),
    (
        "info show_detail 1|yxshowinfo|START 15 15|INFO max_node 2|INFO caution_factor 1",
        "start 15 15",
    ),
    // The fork, in 2023 and 2025.
    (
        "info show_detail 1|yxshowinfo|START 15 15|INFO max_node 2000|INFO caution_factor 1|yxquerydatabaseallt|done",
        "start 15 15",
    ),
    ("info show_detail 3|yxshowinfo|START 15|INFO max_node 2000|INFO caution_factor 1", "start 15"),
];

/// The nodes of the last search that a script reports.
fn nodes(script: &str) -> u64 {
    let count =
        |reply: &Reply| reply.to_string().split_once(" n ")?.1.split(' ').next()?.parse().ok();
    replies(script).iter().rev().find_map(count).unwrap()
}

#[test]
fn max_node_is_in_thousands_only_for_the_original_yixin_board() {
    let others = [("START 15|INFO max_node 2000|INFO caution_factor 1", "START 15")];
    for (opening, start) in YIXIN_BOARDS.into_iter().chain(others) {
        let nodes = nodes(&format!("{opening}|{start}|board|{}", stones("h8i9")));
        // The last depth to be reported may end well short of the limit.
        assert!((200..3000).contains(&nodes), "{opening}: {nodes}");
    }
}

#[test]
fn every_yixin_board_keeps_its_blocks_and_means_renju_by_rule_2() {
    for (opening, start) in YIXIN_BOARDS {
        let answers = answers(&format!(
            "{opening}|INFO rule 2|yxblock|11,7|done|{start}|board|{FOUR}|{start}|board|{}",
            stones("h8g6f6g5f7g4h7g3g2a1")
        ));
        assert_ne!(points(&answers[2]), [Point { x: 11, y: 7 }], "{opening}");
        assert_ne!(points(&answers[4]), [Point { x: 6, y: 6 }], "{opening}");
    }
}

#[test]
fn yixin_boards_rectangle_has_its_rows_first() {
    // 20 columns and 9 rows. The five is made in the top row, on what the GUI labels T9.
    let four = "0,15,1|0,14,2|0,16,1|8,0,2|0,17,1|8,2,2|0,18,1|8,4,2|done";
    let script = format!("START 20 9|INFO max_node 2|start 20 9|board|{four}|board|9,0,2|done");
    assert_eq!(answers(&script), ["OK", "OK", "0,19", "ERROR", "-1,-1"]);
    assert!(replies(&script).iter().any(|reply| reply.to_string().ends_with("pv T9")));
}

#[test]
fn the_continuous_game_is_refused_until_another_rule_is_set() {
    for code in [2, 3, 6, 7, 10, 11] {
        let script = format!(
            "START 15|{QUICK}|INFO rule {code}|BEGIN|TURN 7,7|BOARD|{FOUR}|INFO rule 0|BOARD|{FOUR}"
        );
        assert_eq!(answers(&script), ["OK", "ERROR", "ERROR", "ERROR", "11,7"]);
        assert!(replies(&script)[1].to_string().contains("continuous game"));
    }
}
