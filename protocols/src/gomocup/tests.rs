use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::decoder::MAX_BLOCK_POINTS;
use super::*;

const A: Point = Point { x: 7, y: 12 };
const B: Point = Point { x: 0, y: 3 };

fn decode(text: &str) -> Vec<Result<Command, ParseError>> {
    let mut decoder = Decoder::default();
    text.lines().flat_map(|line| decoder.feed(line)).collect()
}

#[test]
fn commands_print_as_they_are_read_in_any_case() {
    let script = "START 15|START 9 7|RECTSTART 20,15|RESTART|BEGIN|TURN 7,12|BOARD\n7,12,1\n0,3,2\n1,1,3\nDONE|\
        SWAP2BOARD\nDONE|TAKEBACK 0,3|PLAY 1,2|ABOUT|END|YXSTOP|YXBOARD\n7,7,2\nDONE|YXSHOWFORBID|\
        YXSHOWINFO|YXHASHCLEAR|YXNBEST 3|YXSEARCHDEFEND|YXBLOCK\n1,1\nDONE|YXBLOCKUNDO\n1,1\nDONE|\
        YXBLOCKRESET|YXBALANCEONE -5|YXBALANCETWO 0|YXSWAP2STEP2|YXDRAW|\
        YXQUERYDATABASEALLT\n7,7\nDONE|YXEDITTVDDATABASE 1 -1 0 0\nDONE|YXSAVEDATABASE|YXDBMERGE\n1|\
        YXEDITTEXTDATABASE \"1\n\\\"2\"\n7,7\nDONE|YXEDITLABELDATABASE 1,2 3\nDONE|\
        YXSOOSORVSTEP1|YXSOOSORVSTEP2\n7,7\nDONE|YXSOOSORVSTEP5 8\n7,7\nDONE|INFO timeout_turn 0|\
        INFO timeout_match 1|INFO time_left -4|INFO time_increment 2|INFO max_memory 367001600|\
        INFO hash_size 1024|INFO rule 9|INFO max_depth 4|INFO max_node -1|INFO thread_num 2|\
        INFO pondering 1|INFO show_detail 3|INFO evaluate 3,4";
    for text in script.split('|') {
        for spelling in [text.to_lowercase(), text.to_uppercase()] {
            let [Ok(command)] = &decode(&spelling)[..] else { panic!("{text}") };
            assert_eq!(command.to_string(), text);
        }
    }
}

#[test]
fn the_spellings_of_real_managers_are_read() {
    let own = Stone { at: A, owner: Owner::Own };
    let folder = Info::Other { key: "folder".into(), value: r"C:\My Brains".into() };
    for (text, command) in [
        ("start 20 15", Command::YixinStart { columns: 20, rows: 15 }),
        ("STOP", Command::Stop),
        ("TURN 7, 12", Command::Turn(A)),
        ("yxboard 7,12,1 -1,-1,2 done", Command::SetBoard(vec![own])),
        (r"INFO FOLDER C:\My Brains", Command::Info(folder)),
    ] {
        assert_eq!(decode(text), [Ok(command)]);
    }
}

#[test]
fn a_bad_list_has_one_error_and_the_next_command_is_read() {
    let endless = format!("BOARD\n{}DONE", "1,1,1\n".repeat(MAX_BLOCK_POINTS + 1));
    for list in ["BOARD\n1,1,4\nrubbish\n2,2,1\nDONE", "BOARD\n1,1\nDONE", "BOARD\n1,1,1", &endless]
    {
        let results = decode(&format!("{list}\nBEGIN"));
        assert!(matches!(results[..], [Err(ParseError::Malformed { .. }), Ok(Command::Begin)]));
    }
}

#[test]
fn what_follows_an_unsupported_yixin_command_is_not_taken_for_commands() {
    let results = decode("yxhashdump\nend game.bin\nyxblockpath\n1,1\ndone\nbegin");
    let other = |name: &str| Ok(Command::OtherYixin(name.into()));
    assert_eq!(results, [other("YXHASHDUMP"), other("YXBLOCKPATH"), Ok(Command::Begin)]);
}

#[test]
fn replies_print_as_they_are_read() {
    let about = vec![("name".into(), "A, B".into()), ("version".into(), "1".into())];
    for (text, reply) in [
        ("OK", Reply::Ok),
        ("7,12 0,3", Reply::Moves(vec![A, B])),
        ("-1,-1", Reply::NoMove),
        ("SWAP", Reply::Swap),
        ("SUGGEST 0,3", Reply::Suggest(B)),
        (r#"name="A, B", version="1""#, Reply::About(about)),
        ("FORBID 07120003.", Reply::Forbid(vec![A, B])),
        ("FORBID .", Reply::Forbid(vec![])),
        ("ERROR no", Reply::Error("no".into())),
        ("UNKNOWN what", Reply::Unknown("what".into())),
        ("MESSAGE depth 3", Reply::Message("depth 3".into())),
        ("DEBUG 1,1", Reply::Debug("1,1".into())),
        ("INFO PV DONE", Reply::Info { key: "PV".into(), value: "DONE".into() }),
        ("MESSAGE REALTIME BEST 0,3", Reply::Live(Live::Best(B))),
        ("MESSAGE REALTIME LOSE 0,3", Reply::Live(Live::Lose(B))),
        ("MESSAGE REALTIME VAL -3", Reply::Live(Live::Value(-3))),
        ("MESSAGE REALTIME PV 7,12 0,3", Reply::Live(Live::Line(vec![A, B]))),
        ("MESSAGE REALTIME REFRESH", Reply::Live(Live::Refresh)),
        ("MESSAGE INFO MAX_THREAD_NUM 8", Reply::Live(Live::MaxThreads(8))),
        ("MESSAGE INFO MAX_HASH_SIZE 20", Reply::Live(Live::MaxHash(20))),
        ("MESSAGE SWAP2 MOVE4 7 12", Reply::Live(Live::Swap2Stone { number: 4, at: A })),
        ("MESSAGE SWAP2 SWAP1 NO", Reply::Live(Live::Swap2Choice { round: 1, swap: false })),
    ] {
        assert_eq!(reply.to_string(), text);
        assert_eq!(text.parse(), Ok(reply));
    }
    for text in
        "MOVE2 7 8|SWAP1 YES|SWAP2 NO|MOVE4 1 2 8|MOVE5 REFRESH|MOVE5 3 4|MOVE5 DONE|MOVE5C 3 4"
            .split('|')
    {
        let line = format!("MESSAGE SOOSORV {text}");
        let Ok(reply @ Reply::Live(Live::Soosorv(_))) = line.parse() else { panic!("{line}") };
        assert_eq!(reply.to_string(), line);
    }
    assert!("7 12".parse::<Reply>().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn end_is_heard_after_any_lines(text in "((BOARD|FORBID|yxedit|INFO|DONE|[-0-9, .é\"=]{0,9})[ \n]){0,9}") {
        for reply in text.lines().filter_map(|line| line.parse::<Reply>().ok()) {
            prop_assert!(!reply.to_string().contains('\n'));
        }
        prop_assert_eq!(decode(&format!("{text}\nEND")).pop(), Some(Ok(Command::End)));
    }
}
