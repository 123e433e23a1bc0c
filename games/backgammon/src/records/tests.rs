//! The formats that hold analysis, on files that are made here.

use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use super::notes::{Cube, Level, Note};
use super::{MAX_BYTES, Reader, Record, bgf, forum, sgf, xg};
use crate::board::{BAR, Board};
use crate::position::{Action, Move, Position};
use crate::stakes::Rules;
use trilude_core::record::RecordError;
use trilude_core::{Game, Side};

const GAME: &str = "5 point match\nGame 1\nAnn Lée : 2  Bob : 1
 1) 31: 24/20   42: 8/4 6/4\n 2) Doubles => 2   Takes\n 3) 66: 20/14 13/7(3)\n Wins 4 points";

fn only(games: impl IntoIterator<Item = Result<Record, RecordError>>) -> Record {
    let [game] = games.into_iter().collect::<Vec<_>>().try_into().unwrap();
    game.unwrap()
}

fn mat(text: &str) -> Record {
    only(Reader::new(text.as_bytes()))
}

fn gist(game: &Record) -> impl PartialEq + std::fmt::Debug + use<> {
    let moves: Vec<_> = game.main.moves().collect();
    let result = game.result.map(|result| (result.winner, result.points));
    (game.players.clone(), game.start.to_string(), game.start.format_line(&moves), result)
}

/// Each rated move's loss in thousandths.
fn losses(game: &Record) -> Vec<i32> {
    let mut position = game.start.clone();
    let verdicts = game.main.steps.iter().filter_map(|step| {
        let verdict = Note::of(step).and_then(|note| note.verdict(&position, step.mv));
        position.play(step.mv).unwrap();
        verdict
    });
    verdicts.map(|verdict| (1000.0 * verdict.loss).round() as i32).collect()
}

#[track_caller]
fn assert_refused(games: Vec<Result<Record, RecordError>>, reason: &str) {
    let errors: Vec<_> = games.into_iter().map(|game| game.map(drop)).collect();
    assert!(matches!(&errors[..], [Err(error)] if error.reason.contains(reason)), "{errors:?}");
}

struct Entry(Vec<u8>);

impl Entry {
    fn new(kind: u8, ints: &[(usize, i32)]) -> Self {
        let entry = Self(vec![0; 2560]).put(8, &[kind]);
        ints.iter().fold(entry, |entry, &(at, value)| entry.put(at, &value.to_le_bytes()))
    }

    fn put(mut self, at: usize, bytes: &[u8]) -> Self {
        self.0[at..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    fn board(self, at: usize, board: Board) -> Self {
        let own = |place| if place > 0 { board.mover().at(place) } else { 0 };
        let other = |place| if place < BAR { board.opponent().at(BAR - place) } else { 0 };
        self.put(
            at,
            &(0..=BAR).map(|place| own(place).wrapping_sub(other(place))).collect::<Vec<_>>(),
        )
    }
}

/// The entries of a game. Every play loses 0.1, and every double is a pass by 0.25.
fn xg_entries(game: &Record) -> Vec<Entry> {
    let (stakes, sign) = (game.start.stakes(), |side| if side == Side::First { 1 } else { -1 });
    let name: Vec<_> = "Ann Lée\0stale".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let header =
        Entry::new(0, &[(92, 5), (552, 30), (576, -1)]).put(880, &name).put(50, b"\x03Bob");
    let score = [(12, stakes.score[0] as i32), (16, stakes.score[1] as i32), (56, -1), (60, -1)];
    let mut entries = vec![header.put(128, &46_000.5f64.to_le_bytes()), Entry::new(1, &score)];
    let mut position = game.start.clone();
    entries.push(Entry::new(2, &[(12, 1), (16, -2), (292, -1)]).board(36, position.board()));
    for mv in game.main.moves() {
        let before = position.clone();
        position.play(mv).unwrap();
        let (side, board) = (sign(before.turn()), before.board_of(Side::First));
        let cube = before.stakes().cube_owner.map_or(0, sign) * before.stakes().cube.ilog2() as i32;
        match (mv.0, before.dice()) {
            (Action::Double, _) => entries.push(
                Entry::new(2, &[(12, side), (16, 1), (20, 1), (32, cube), (92, 1001), (292, -1)])
                    .board(36, board)
                    .put(152, bytemuck::cast_slice(&[0.8f32, 1.25, 1.0])),
            ),
            (Action::Play(_), Some(dice)) => {
                let played = position.board().flip();
                let best = before.board().plays(dice).into_iter().find(|play| play.1 != played);
                let dice = [(100, dice.low().into()), (104, dice.high().into())];
                let ints =
                    [(64, side), (68, 1), (108, cube), (120, 2), (2524, 0), dice[0], dice[1]];
                let entry = Entry::new(3, &ints).board(9, board).board(35, played);
                let entry = entry.board(192, best.unwrap().1).board(218, played);
                entries.push(entry.put(1432, &0.1f32.to_le_bytes()));
            }
            _ => {}
        }
    }
    entries.extend(game.result.map(|result| Entry::new(4, &[(24, 1), (28, result.points as i32)])));
    entries
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xg_file(entries: &[Entry]) -> Vec<u8> {
    let games: Vec<_> = entries.iter().flat_map(|entry| entry.0.clone()).collect();
    let (mut members, mut index) = (Vec::new(), Vec::new());
    for (name, body) in [("\x07temp.xg", &games[..]), ("\x08temp.xgc", b"{\\rtf1 Too bold}\r\n")] {
        let packed = zlib(body);
        let entry = Entry::new(0, &[(516, packed.len() as i32), (520, members.len() as i32)]);
        index.extend(&entry.put(0, name.as_bytes()).0[..532]);
        members.extend(packed);
    }
    let header = Entry::new(0, &[(8, 2560)]).put(0, xg::MAGIC);
    let trailer = Entry::new(0, &[(12, index.len() as i32), (16, members.len() as i32)]);
    [&header.0, &members, &index, &trailer.0[..36]].concat()
}

#[test]
fn an_xg_match_has_its_moves_names_comments_and_analysis() {
    let file = xg_file(&xg_entries(&mat(GAME)));
    let game = only(xg::read(&file[..]));
    assert_eq!(gist(&game), gist(&mat(GAME)));
    assert_eq!(losses(&game), [100, 100, 0, 250, 100]);
    assert_eq!(
        (game.tags.get("EventDate"), &*game.main.steps[1].comment),
        (Some("2025.12.09"), "Too bold")
    );
    let without_index = only(xg::read(&file[..file.len() - 5]));
    assert_eq!(losses(&without_index), losses(&game));
}

#[test]
fn an_xg_position_starts_with_its_dice_and_keeps_its_analysis() {
    let mut entries = xg_entries(&mat(GAME));
    let unplayed = entries.remove(6).put(68, &[0xff; 4]);
    entries.splice(2.., [Entry::new(2, &[(12, 1)]), unplayed]);
    let game = only(xg::read(&xg_file(&entries)[..]));
    assert_eq!(game.start.to_string(), "XGID=-b----E-C---eE---b-dAb--A-:1:-1:1:66:2:1:0:5:10");
    assert!(game.main.steps.is_empty() && game.main.comment.contains("eq:+0.000 (-0.100)"));
}

#[test]
fn a_damaged_xg_file_says_what_is_wrong() {
    let changed = |nth: usize, at, bytes: &[u8]| {
        let mut entries = xg_entries(&mat(GAME));
        entries[nth].0[at..][..bytes.len()].copy_from_slice(bytes);
        xg::read(&xg_file(&entries)[..])
    };
    assert_refused(changed(4, 36, &[1]), "throw 2: the play of 42 is not legal");
    assert_refused(changed(4, 15, &[4]), "edited");
    assert_refused(changed(4, 104, &[7]), "not a throw");
    assert_refused(changed(0, 96, &[3]), "variant");
    let file = xg_file(&xg_entries(&mat(GAME)));
    assert_refused(xg::read(&file[..2600]), "cut short");
    assert_refused(xg::read(&file[1..]), "RGMH");
    assert_refused(xg::read(std::io::repeat(0)), "the file is larger than the limit");
    let bomb = [&file[..2560], &zlib(&vec![0; MAX_BYTES + 1])].concat();
    assert_refused(xg::read(&bomb[..]), "the match in the file is larger than the limit");
}

fn bgf_match() -> Value {
    let eq = |emg: &str| {
        let cube = json!({ "eqNoDouble": "0.58", "eqDoubleTake": "0.625", "eqDoublePass": "0.6", "eqCubeFul": "0.6" });
        json!({ "myWins": "0.7", "myGammon": "0.1", "myBackGammon": 0, "oppGammon": "0", "oppBackGammon": "0",
            "equity": "0.5", "matchEquity": "0.55", "emg": emg, "cubeDecision": cube })
    };
    let entry = |player: i32, [red, green]: [i32; 2], from: [i32; 4], to: [i32; 4]| json!({ "player": player, "red": red, "green": green, "from": from, "to": to, "comment": null });
    let mut moves = [
        entry(-1, [1, 3], [24, 21, -1, -1], [21, 20, -1, -1]),
        entry(1, [4, 2], [8, 6, -1, -1], [4, 4, -1, -1]),
        entry(-1, [1, 7], [-1; 4], [-1; 4]),
        entry(1, [2, 7], [-1; 4], [-1; 4]),
        entry(-1, [6, 6], [20, 13, 13, 13], [14, 7, 7, 7]),
        entry(-1, [4, 7], [-1; 4], [-1; 4]),
    ];
    let best = entry(-1, [3, 1], [8, 6, -1, -1], [5, 5, -1, -1]);
    moves[0]["moveAnalysis"] = json!([
        { "move": best, "eq": eq("0.2"), "ply": 3 },
        { "move": moves[0], "eq": eq("-0.03"), "ply": 3 },
    ]);
    moves[2]["equity"] = eq("0.5");
    let points = [2, 0, 0, 0, 0, -5, 0, -3, 0, 0, 0, 5, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2, 0, 0];
    let game = json!({ "scoreGreen": 2, "scoreRed": 1, "isCrawford": false, "wonPoints": 0,
        "initial": { "points": points, "cube": 1, "cubeOwner": 0 }, "moves": moves });
    json!({ "matchlen": 5, "nameGreen": "Ann Lée", "nameRed": "Bob", "finalGreen": 6, "finalRed": 1, "games": [game] })
}

fn bgf_file(body: &[u8]) -> Vec<u8> {
    let header = br#"{"format":"BGF","version":"1.0","compress":true,"useSmile":true}"#;
    let mut encoder = GzEncoder::new([header, &b"\n"[..]].concat(), Compression::fast());
    encoder.write_all(body).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_bgf_match_has_its_moves_and_analysis_on_its_own_scale() {
    let packed = bgf_file(&serde_smile::to_vec(&bgf_match()).unwrap());
    let plain = format!("{{\"format\":\"BGF\"}}\r\n{}", bgf_match());
    for file in [&packed, plain.as_bytes()] {
        let game = only(bgf::read(file));
        assert_eq!(gist(&game), gist(&mat(GAME)));
        assert_eq!(losses(&game), [230, 0, 250]);
    }
    assert_refused(bgf::read(&packed[..packed.len() - 20]), "cut short");
    assert_refused(bgf::read(&b"{}\n"[..]), "does not say BGF");
    assert_refused(bgf::read(&bgf_file(&vec![0; MAX_BYTES + 1])[..]), "larger than the limit");
    let nested = [&b":)\n\x01\xfa\x80x"[..], &[0xf8; 100_000]].concat();
    assert_refused(bgf::read(&bgf_file(&nested)[..]), "damaged");
}

fn through_sgf(game: &Record) -> Record {
    only(sgf::Reader::new(sgf::Writer::default().write(game).as_bytes()))
}

#[test]
fn sgf_keeps_analysis_marks_and_comments() {
    let mut game = only(xg::read(&xg_file(&xg_entries(&mat(GAME)))[..]));
    (game.main.steps[2].marks, game.main.steps[4].marks) = ("?!".into(), "??".into());
    game.main.steps[4].comment = "a]b\\c".into();
    let again = through_sgf(&game);
    assert_eq!(gist(&again), gist(&game));
    assert_eq!(losses(&again), losses(&game));
    let remarks = |game: &Record| -> Vec<_> {
        game.main.steps.iter().map(|step| (step.marks.clone(), step.comment.clone())).collect()
    };
    assert_eq!(
        (remarks(&again), &again.tags.get("EventDate")),
        (remarks(&game), &Some("2025.12.09"))
    );
    let double = Note::of(&again.main.steps[5]).unwrap();
    assert_eq!((&*double.by, double.cube.unwrap().level), ("eXtreme Gammon", Level::Roller(1)));
}

#[test]
fn sgf_keeps_set_ups_beavers_and_unplayed_dice() {
    let money = "0 point match\nGame 1\nA : 0  B : 3\n";
    let beaver = "1) 31: 8/5 6/5  Doubles => 2\n2) Beavers => 4";
    for rows in [
        format!("{beaver}  21: 13/10"),
        format!("{beaver}  Drops"),
        "1) 31: 8/5 6/5  21: ????\n Wins 1 point".into(),
        "; [XGID \"XGID=a-B---------------------aA:2:-1:-1:21:0:3:0:0:10\"]\n 21: 25/22".into(),
        "; [XGID \"XGID=--B---------------------a-:1:1:1:00:0:3:0:0:10\"]\n 21: 2/0 2/1  31: 1/0"
            .into(),
        "; [XGID \"XGID=--B---------------------a-:0:0:-1:43:0:3:1:0:10\"]".into(),
    ] {
        let game = mat(&format!("{money}{rows}"));
        assert_eq!(gist(&through_sgf(&game)), gist(&game), "{rows}");
    }
}

#[test]
fn sgf_rollouts_are_read_and_faults_have_their_line() {
    let read =
        |nodes: &str| sgf::Reader::new(format!("(;GM[6]\n{nodes})").as_bytes()).collect::<Vec<_>>();
    let game = only(read(
        ";B[31qtst]LU[-inf]A[1][aeab E 0.5 0 0 0 0 0.9 2C 0 1 0 1]\
         [qtst X ver 3 Score 0.15 0.1 Trials 9 Output 0.5 0 0 0 0 0.1 0.15 StdDev 0]\
         [adab E ver 3 0.5 0 0 0 0 0.2 2C 0 1 0 1]
         ;W[double]DA[X ver 3 Eq Trials 9 NoDouble Output 0.4 0 0 0 0 0 -0.2 StdDev 0 DoubleTake Output 0.4 0 0 0 0 0 -0.7]",
    ));
    assert_eq!((losses(&game), Note::of(&game.main.steps[0])), (vec![0, 500], None));
    for (nodes, reason) in [
        (";B[31qtsu]", "not a legal play"),
        (";B[31qts]", "dice and letters"),
        (";B[31qtst];B[31qtst]", "the one before it is missing"),
        (";B[31qtst];AE[a]", "edited in mid-game"),
    ] {
        assert_eq!(read(nodes)[0].as_ref().unwrap_err().line, 2);
        assert_refused(read(nodes), reason);
    }
}

#[test]
fn cube_decisions_count_as_in_extreme_gammon() {
    let at = |dice: &str| {
        let text = format!("XGID=-b---BD-B---eE---c-e----B-:0:0:1:{dice}:0:0:0:0:10");
        Position::parse(&text, &Rules::default()).unwrap()
    };
    for (action, no_double, double_take, counts) in [
        (Action::Roll, 0.5, 0.31, true),
        (Action::Roll, 0.5, 0.29, false),
        (Action::Roll, 1.19, 2.0, true),
        (Action::Roll, 1.21, 2.0, false),
        (Action::Roll, 1.0, 2.0, false),
        (Action::Roll, 0.5, 0.9, true),
        (Action::Roll, -0.95, -1.0, false),
        (Action::Double, 1.0, 2.0, true),
        (Action::Take, 0.9, 1.0005, false),
        (Action::Drop, 0.9, 3.0, true),
    ] {
        let cube =
            Cube { no_double, double_take, chances: [0.5; 5], level: Level::Book, scale: None };
        let position = at(if matches!(action, Action::Roll | Action::Double) { "00" } else { "D" });
        let verdict = Note { cube: Some(cube), ..Note::default() }.verdict(&position, Move(action));
        assert_eq!(verdict.unwrap().counts, counts, "{action:?} {no_double} {double_take}");
    }
}

#[test]
fn forum_text_shows_the_roller_and_can_be_pasted_back() {
    let id = "XGID=-b---BD-B---eE---c-e----B-:1:-1:-1:00:2:0:0:7:10";
    let position = Position::parse(id, &Rules::default()).unwrap();
    let chances = [0.75, 0.5, 0.02, 0.05, 0.0];
    let cube =
        Cube { no_double: 1.1, double_take: 1.5, chances, level: Level::Ply(3), scale: None };
    let text =
        forum::write(&position, ["Ann", "Bob"], Some(&Note { cube: Some(cube), ..Note::by("Us") }));
    for line in [
        "X:Bob   O:Ann",
        "Score is X:0 O:2 7 pt.(s) match.",
        " | X           O    |   | O  O           X |",
        "Pip count  X: 167  O: 163 X-O: 0-2/7",
        "Cube: 2, X own cube",
        "Opponent Winning Chances: 25.00% (G:5.00% B:0.00%)",
        "       Redouble/Pass:   +1.000 (-0.100)",
        "Best Cube action: Too good to redouble / Pass",
    ] {
        assert!(text.lines().any(|other| other == line), "{line} is not in\n{text}");
    }
    assert_eq!(Position::parse(&text, &Rules::default()), Ok(position));
}
