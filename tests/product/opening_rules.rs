//! Gomoku's opening rules: the engine's decisions, the referee, and Yixin-Board's Soosõrv.

use std::collections::HashSet;
use std::io::stdin;

use serde_json::Value;
use trilude::gomoku::{Engine, Move, Position, Rules};
use trilude::{Engine as _, Game, Limits, Request};
use trilude_core::rules;
use trilude_gomoku::OpeningRule;
use trilude_protocols::gomocup::{Live, Point, Reply, Soosorv};

use crate::support::run::{json, json_lines, run};
use crate::support::session::Session;

fn rules(opening: &str) -> Rules {
    rules::read::<Position>(&[("opening-rule", opening)]).unwrap()
}

/// The games of a match, whose flags are words and whose two engines are given as specs.
fn games(flags: &str, engines: [&str; 2]) -> Vec<Value> {
    let mut games = json_lines(&arguments(flags, engines), "");
    games.pop();
    games
}

fn arguments<'a>(flags: &'a str, [first, second]: [&'a str; 2]) -> Vec<&'a str> {
    let engines = ["--engine", first, "--engine", second];
    ["match", "gomoku"].into_iter().chain(flags.split(' ')).chain(engines).collect()
}

fn over_gomocup() -> String {
    format!("gomocup:{}", shell_words::quote(env!("CARGO_BIN_EXE_trilude")))
}

/// The spec of an engine that gives these answers, parted by `|`, whatever it is asked.
fn scripted(protocol: &str, answers: &str) -> String {
    let program = std::env::current_exe().unwrap().into_os_string().into_string().unwrap();
    let script = format!("answers={answers}");
    let test = "opening_rules::scripted_engine";
    let words = [&program, "--ignored", "--nocapture", "--exact", test, &script];
    format!("{protocol}:{}", shell_words::join(words))
}

#[test]
#[ignore = "not a test: other tests run it as an engine"]
fn scripted_engine() {
    let script = std::env::args().find_map(|word| word.strip_prefix("answers=").map(str::to_owned));
    let Some(script) = script else { return };
    println!();
    let mut answers = script.split('|');
    for line in stdin().lines().map(Result::unwrap) {
        match line.split(' ').next().unwrap() {
            "uci" => println!("option name OpeningRule type string default free\nuciok"),
            "isready" => println!("readyok"),
            "go" => println!("bestmove {}", answers.next().unwrap()),
            "START" => println!("OK"),
            "DONE" | "YXSOOSORVSTEP1" => {
                println!("{}", answers.next().unwrap().replace('>', "\nMESSAGE SOOSORV "));
            }
            "quit" | "END" => break,
            _ => {}
        }
    }
    std::process::exit(0);
}

#[test]
fn two_processes_play_under_every_rule_and_open_differently_each_round() {
    for rule in &OpeningRule::NAMES[1..] {
        let flags =
            format!("--opening-rule {rule} --games 6 --nodes 100 --max-plies 8 --option Hash=1");
        let games = games(&flags, ["self"; 2]);
        assert!(games.iter().all(|game| game["forfeit"].is_null()), "{rule}: {games:?}");
        let ends: HashSet<_> =
            games.iter().map(|game| game["played"][0]["end"].as_str().unwrap()).collect();
        assert!(ends.len() > 1, "{rule}");
        let played = &games[0]["played"][0];
        let replay = |moves: &Value, rules: &Rules| {
            let words = moves.as_array().unwrap().iter().map(|word| word.as_str().unwrap());
            Position::parse(&words.collect::<Vec<_>>().join(" "), rules).unwrap()
        };
        let whole = replay(&played.get("decisions").unwrap_or(played)["moves"], &rules(rule));
        assert!(whole.phase().is_none() && played["end"] == whole.free().to_string(), "{played}");
        assert_eq!(replay(&played["moves"], &whole.free().rules()), whole.free());
    }
}

#[test]
fn a_match_folder_keeps_the_swaps_and_offers_when_it_is_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--opening-rule soosorv-8 --games 2 --seed 1 --nodes 100 --max-plies 8";
    let out = ["--out", folder.path().to_str().unwrap()];
    let records = [(); 2].map(|()| {
        json_lines(&[&arguments(flags, ["self"; 2])[..], &out].concat(), "");
        std::fs::read_to_string(folder.path().join("games.sgf")).unwrap()
    });
    assert_eq!(records[0], records[1]);
    assert!(["OR[soosorv-8]", "SW[]", "NF[", "OF["].iter().all(|tag| records[0].contains(tag)));
}

#[test]
fn the_gomocup_protocol_carries_five_of_the_rules_and_names_what_it_cannot() {
    let outside = over_gomocup();
    let flags = |rule| format!("--opening-rule {rule} --games 2 --nodes 100 --max-plies 8");
    for rule in ["swap2", "pro", "long-pro", "outer-open", "soosorv-8"] {
        let games = games(&flags(rule), [&outside, &outside]);
        assert!(games.iter().all(|game| game["forfeit"].is_null()), "{rule}: {games:?}");
    }
    let output = run(&arguments(&flags("rif"), [&outside, "self"]), "");
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && error.contains("cannot ask it to place stone 1"),
        "{error}"
    );
}

/// The name of the engine that forfeits the first game, and why.
fn forfeit(rule: &str, protocol: &str, answers: [&str; 2]) -> (String, String) {
    let flags = format!("--opening-rule {rule} --games 1 --nodes 1 --set 1.name=A --set 2.name=B");
    let engines = answers.map(|answers| scripted(protocol, answers));
    let game = &games(&flags, [&engines[0], &engines[1]])[0];
    assert_eq!(game["forfeit"]["offence"], "illegal_move", "{rule}: {game}");
    let loser = &game["names"][usize::from(game["result"] == "1-0")];
    (loser.as_str().unwrap().into(), game["forfeit"]["detail"].as_str().unwrap().into())
}

#[test]
fn the_referee_rejects_each_kind_of_illegal_opening() {
    for (rule, answers, loser, reason) in [
        ("swap", ["c3|swap", ""], "A", "place stone 2"),
        ("swap", ["c3|d4|e6", "two"], "B", "swap or stay"),
        ("swap2", ["c3|d4|e6|two", "two|f6|g7"], "A", "swap or stay"),
        ("swap2", ["c3|d4|e6|swap", "swap"], "A", "the opening is over"),
        ("pro", ["h9", ""], "A", "on the centre"),
        ("pro", ["h8|j10", "h9"], "A", "outside the central 5x5"),
        ("long-pro", ["h8|k11", "h9"], "A", "outside the central 7x7"),
        ("outer-open", ["c3", ""], "A", "two outermost lines"),
        ("rif", ["h8|h10", ""], "A", "inside the central 3x3"),
        ("rif", ["h8|h9|k8", ""], "A", "inside the central 5x5"),
        ("rif", ["h8|h9|h10", "stay|pass"], "B", "place stone 4"),
        ("rif", ["h8|h9|h10|g8|i8", "stay|h7"], "A", "symmetric to the offered fifth g8"),
        ("rif", ["h8|h9|h10|h6", "swap|g8|g8"], "B", "offered already"),
        ("rif", ["h8|h9|h10|h9", "stay|h7"], "A", "taken"),
        ("rif", ["h8|h9|h10|g8|g9", "stay|h7|i8"], "B", "keep one of the fifths g8, g9"),
        ("yamaguchi", ["h8|h9|h10|fifths0", ""], "A", "from 1 to 20"),
        ("soosorv-8", ["h8|h9|h10", "stay|h7|fifths9"], "B", "fifths1 to fifths8"),
        ("soosorv-8", ["h8|h9|h7|stay|g8|g7", "stay|h6|fifths2"], "A", "symmetric"),
        ("taraguchi-10", ["h8|stay|h10", "stay|h9|stay|h12"], "B", "inside the central 7x7"),
        (
            "taraguchi-10",
            ["h8|stay|h10|stay|h13", "stay|h9|stay|h11"],
            "A",
            "inside the central 9x9",
        ),
        ("taraguchi-10", ["h8|stay|h10|fifths9", "stay|h9|stay|h11"], "A", "offer ten fifths"),
    ] {
        let found = forfeit(rule, "uci", answers);
        assert!(found.0 == loser && found.1.contains(reason), "{rule} {answers:?}: {found:?}");
    }
    for (offers, reason) in
        [(">MOVE5 6 7>MOVE5 8 7", "symmetric"), (">MOVE5 6 7", "1 fifths where 2")]
    {
        let opener = format!(">MOVE1 7 7>MOVE2 7 8>MOVE3 7 9|>SWAP2 N|{offers}>MOVE5 DONE");
        let found = forfeit("soosorv-8", "gomocup", [&opener, ">SWAP1 N|>MOVE4 7 6 2"]);
        assert!(found.0 == "A" && found.1.contains(reason), "{found:?}");
    }
}

#[test]
fn the_engine_takes_the_side_that_is_clearly_better() {
    for (rule, position, best) in [
        ("swap", "h8a1i8", "swap"),
        ("swap", "a1h8o1", "stay"),
        ("swap2", "h8a1i8,two,a15j9", "stay"),
        ("swap2", "a1h8o1,two,i8a15", "swap"),
        // Kagetsu is a known win for Black with one fifth.
        ("yamaguchi", "h8h9i9,fifths1", "swap"),
        ("yamaguchi", "h8i9f6,fifths12", "stay"),
        ("soosorv-8", "h8h9i9,stay,a1,fifths2", "stay"),
        ("rif", "h8h9i9,stay,i8,g7,a1", "a1"),
        ("taraguchi-10", "h8,stay,g7,stay,i8,stay,e5", "fifths10"),
    ] {
        let position = Position::parse(position, &rules(rule)).unwrap();
        let analysis = Engine::default().analyse(&position, &Request::new(Limits::nodes(5000)));
        assert_eq!(analysis.best_move().unwrap().to_string(), best, "{rule}: {position}");
    }
}

#[test]
fn show_and_moves_name_the_opening_and_what_is_to_be_done() {
    for command in ["show", "moves"] {
        let answer = json(&["gomoku", command, "h8i9i7,swap,j8,g7", "--opening-rule", "RIF"]);
        assert_eq!([&answer["opening"], &answer["prompt"]], ["I7 Hogetsu", "offer fifth 2 of 2"]);
    }
}

#[test]
fn every_decision_is_legal_with_no_time_at_all() {
    let (mut engine, request) =
        (Engine::default(), Request::new(Limits::move_time(<_>::default())));
    for rule in OpeningRule::NAMES {
        let mut position = Position::start(&rules(rule));
        while position.phase().is_some() {
            let best = engine.analyse(&position, &request).best_move().unwrap();
            assert!(position.moves().contains(&best), "{rule}: {best} in {position}");
            position.play(best).unwrap();
        }
    }
}

/// Yixin-Board under its Soosõrv rule. It sends what the `main.c` of the original, or of the fork,
/// sends, and cuts the answers at the places where that does.
struct YixinBoard {
    engine: Session,
    start: &'static str,
    /// As row and column.
    stones: Vec<Point>,
}

impl YixinBoard {
    fn both() -> [Self; 2] {
        [(1, "START 15 15", 2, "start 15 15"), (3, "START 15", 2000, "start 15")].map(
            |(detail, first_start, nodes, start)| {
                let mut engine = Session::start(&[]);
                engine.send(&format!(
                    "info show_detail {detail}\nyxshowinfo\n{first_start}\nINFO timeout_turn 2000000\n\
                     INFO timeout_match 100000000\nINFO time_left 100000000\nINFO max_node {nodes}\n\
                     INFO max_depth 225\nINFO time_increment 0\nINFO caution_factor 1\n\
                     INFO thread_num 1\nINFO hash_size 1024\nINFO pondering 0\nINFO vcthread 0\nINFO rule 2"
                ));
                Self { engine, start, stones: Vec::new() }
            },
        )
    }

    fn click(&mut self, points: &[(u8, u8)]) {
        self.stones.extend(points.iter().map(|&(x, y)| Point { x, y }));
    }

    fn step(&mut self, command: &str) {
        let lines: String = self.stones.iter().map(|point| format!("{point}\n")).collect();
        self.engine.send(&format!("{command}\n{lines}done"));
    }

    fn message(&mut self) -> Soosorv {
        let lines = self.engine.until("MESSAGE SOOSORV ");
        assert!(lines.iter().all(|line| line == "OK" || line.starts_with("MESSAGE ")), "{lines:?}");
        let line = &lines[lines.len() - 1];
        assert!(line[21..].starts_with([' ', 'C']) && !line.contains(','), "{line}");
        let Ok(Reply::Live(Live::Soosorv(message))) = line.parse() else { panic!("{line}") };
        message
    }

    /// Asks for an ordinary move, and checks that it is legal after the stones.
    fn ask_for_move(&mut self) {
        let owner = |at: usize| 1 + (self.stones.len() - at) % 2;
        let lines =
            self.stones.iter().enumerate().map(|(at, point)| format!("{point},{}\n", owner(at)));
        let lines: String = lines.collect();
        self.engine.send(&format!("INFO time_left 100000000\n{}\nboard\n{lines}done", self.start));
        let is_answer = |reply: &Reply| !reply.is_chatter() && *reply != Reply::Ok;
        let answer = std::iter::repeat_with(|| self.engine.line().parse().unwrap()).find(is_answer);
        let Some(Reply::Moves(points)) = answer else { panic!("{answer:?}") };
        self.stones.extend(points);
        Position::parse(
            &text(&self.stones),
            &trilude_core::with!(rules("rif"), opening = OpeningRule::Free),
        )
        .unwrap();
    }
}

fn text(points: &[Point]) -> String {
    let name = |at: &Point| format!("{} ", Move::new(at.x.into(), at.y.into()).unwrap());
    points.iter().map(name).collect()
}

#[test]
fn yixin_board_goes_through_soosorv_with_the_engine_opening() {
    for mut gui in YixinBoard::both() {
        gui.engine.send("yxsoosorvstep1");
        for due in 1..=3 {
            let Soosorv::Stone { number, at } = gui.message() else { panic!() };
            assert_eq!(number, due);
            gui.stones.push(at);
        }
        // The user stays White, and plays so poor a fourth that the engine keeps Black.
        gui.click(&[(0, 1)]);
        gui.step("yxsoosorvstep4 3");
        assert_eq!(gui.message(), Soosorv::Choice { round: 2, swap: false });
        gui.step("yxsoosorvstep5 3");
        assert_eq!(gui.message(), Soosorv::OffersBegin);
        let offers = [(); 3].map(|()| match gui.message() {
            Soosorv::Offer(at) => at,
            other => panic!("{other}"),
        });
        assert_eq!(gui.message(), Soosorv::OffersEnd);
        let game = format!("{} fifths3 stay {}", text(&gui.stones), text(&offers));
        assert_eq!(Position::parse(&game, &rules("soosorv-8")).unwrap().offers().len(), 3);
        gui.stones.push(offers[2]);
        gui.click(&[(14, 14)]);
        gui.ask_for_move();
        assert_eq!(gui.stones.len(), 7);
    }
}

#[test]
fn yixin_board_goes_through_soosorv_with_the_user_opening() {
    for mut gui in YixinBoard::both() {
        gui.click(&[(7, 7), (6, 7), (5, 7)]);
        gui.step("yxsoosorvstep2");
        assert_eq!(gui.message(), Soosorv::Choice { round: 1, swap: true });
        // The user, now White, names eight fifths after a strong fourth, and is given Black back.
        gui.click(&[(6, 8)]);
        gui.step("yxsoosorvstep4 8");
        assert_eq!(gui.message(), Soosorv::Choice { round: 2, swap: true });
        gui.click(&[(6, 6), (7, 8), (5, 8), (6, 9), (7, 6), (0, 0), (5, 6), (8, 8)]);
        gui.step("yxsoosorvstep6");
        let Soosorv::Keep(kept) = gui.message() else { panic!() };
        assert!(gui.stones.split_off(4).contains(&kept));
        gui.stones.push(kept);
        gui.ask_for_move();
        assert_eq!(gui.stones.len(), 6);
    }
}

#[test]
fn yixin_boards_user_may_swap_and_may_offer_twins() {
    for mut gui in YixinBoard::both() {
        gui.click(&[(7, 7), (6, 7), (5, 7)]);
        gui.step("yxsoosorvstep3");
        let Soosorv::Fourth { at, fifths: 1..=8 } = gui.message() else { panic!() };
        assert!(!gui.stones.contains(&at));
        gui.click(&[(8, 7), (7, 6), (7, 8)]);
        gui.step("yxsoosorvstep6");
        gui.engine.until("MESSAGE only 1 of the 2 fifths count");
        assert_eq!(gui.message(), Soosorv::Keep(Point { x: 7, y: 6 }));
        for bad in ["yxsoosorvstep2", "yxsoosorvstep4 x", "yxsoosorvstep5 9"] {
            gui.stones.truncate(4);
            gui.step(bad);
            assert!(gui.engine.line().starts_with("ERROR"), "{bad}");
        }
    }
}
