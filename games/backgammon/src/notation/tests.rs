use crate::position::Position;
use crate::stakes::Rules;
use trilude_core::Game;

const XGID: &str = "XGID=-a--B-DBB---dD---c-e---bA-:1:-1:-1:52:3:1:0:9:10";

fn read(text: &str) -> Result<String, String> {
    let position = Position::parse(text, &Rules::default());
    position.map(|position| position.to_string()).map_err(|error| error.to_string())
}

#[test]
fn an_id_is_found_in_whatever_was_pasted() {
    let ids = super::gnu_id::write(&Position::parse(XGID, &Rules::default()).unwrap());
    let (men, state) = ids.split_once(':').unwrap();
    for pasted in [
        format!("\u{feff}{XGID}\r\n\r\nX:Ann   O:Bob\r\n +13-14-15-+\r\nX to play 52"),
        format!("X to play 52\nCube: 2\n\n{XGID}\n\neXtreme Gammon Version: 2.19"),
        format!("What now? [code]{XGID}[/code] I ran, as in {XGID}."),
        format!("\"{XGID}\""),
        format!("`{}`", &XGID[5..]),
        XGID.replace('=', ":\u{a0}"),
        format!(
            "https://example.org/?xgid={}&view=2",
            XGID.replace(':', "%3A").replace('=', "%3d")
        ),
        format!(
            " GNU Backgammon  Position ID: {men}\n                 Match ID   : {state}\n +13-14-+"
        ),
        format!("Match ID: {state}, position ID: {men}"),
        format!("Score 3-1\nGNUbg ID: {ids}\nO to play"),
    ] {
        assert_eq!(read(&pasted).as_deref(), Ok(XGID), "{pasted}");
    }
    assert_eq!(read(&format!("Position ID: {men}")), read(men));
}

#[test]
fn pasted_text_that_is_unclear_is_refused() {
    for (pasted, reason) in [
        (format!("{XGID}\nor {}", XGID.replace(":52:", ":53:")), "more than one position"),
        (format!("See\n{}", &XGID[..45]), "10 fields"),
        (XGID.replacen(':', "!:", 1), "26 characters"),
        ("Position ID: 4HPwATDgc/ABMA Match ID: cAn".into(), "a match ID is"),
    ] {
        assert!(read(&pasted).is_err_and(|error| error.contains(reason)), "{:?}", read(&pasted));
    }
}

#[test]
fn an_ogid_names_the_player_who_acted_last() {
    let start = "11ccccchhhjjjjj:66666888dddddoo";
    let later = "0cccccghhhjjjjj:11223366dddddop";
    for (ogid, xgid) in [
        (format!("{start}:N0N:46:B:IB:0:0:3:0"), "-b----E-C---eE---c-e----B-:0:0:-1:64:0:0:0:3:10"),
        (format!("OGID={start}:N0N::W:IW"), "-b----E-C---eE---c-e----B-:0:0:-1:00:0:0:0:0:10"),
        (format!("{later}:N0N"), "aBBB--B-----eE--ac-e----AA:0:0:1:00:0:0:0:0:10"),
        (format!("{later}:N0N:21:W:R:4:1:5C:9"), "aBBB--B-----eE--ac-e----AA:0:0:1:21:1:4:1:5:10"),
        (format!("{later}:N0N::B:C:4:1:5L"), "aBBB--B-----eE--ac-e----AA:0:0:-1:00:1:4:0:5:10"),
        (
            format!("See OGID:{later}:B1O::B:D:0:2:7:9."),
            "aBBB--B-----eE--ac-e----AA:1:1:1:D:2:0:0:7:10",
        ),
        ("noqq:12:W2T::W:A:0:0:0".into(), "-AA--------------------aa-:2:-1:1:00:0:0:0:0:10"),
    ] {
        assert_eq!(read(&ogid), Ok(format!("XGID={xgid}")), "{ogid}");
    }
    for (ogid, reason) in [
        ("p:1:N0N", "other side's bar"),
        ("1:1:N0N", "both sides"),
        ("o:z:N0N", "0 to 9 or a to q"),
        ("o:1:X0N", "its owner"),
        ("o:1:N0P", "passed"),
        ("o:1:N0N:17", "the dice"),
        ("o:1:N0N::B:C:3:0:3", "is over"),
    ] {
        assert!(read(ogid).is_err_and(|error| error.contains(reason)), "{:?}", read(ogid));
    }
}

#[test]
fn the_diagram_has_the_rollers_numbers() {
    let corners = |turn: &str| {
        let text = format!("XGID=-b----E-C---eE---c-e----B-:0:0:{turn}:61:0:0:0:0:10");
        let diagram = Position::parse(&text, &Rules::default()).unwrap().diagram();
        [0, 14].map(|line| diagram.lines().nth(line).unwrap()[1..3].to_owned())
    };
    assert_eq!([corners("1"), corners("-1")], [["13", "12"], ["12", "13"]]);
}
