//! A position and its analysis as the text that eXtreme Gammon copies, which forums and
//! flash-card programs know. The roller is drawn as X at the bottom.

use super::notes::{Candidate, Cube, Note};
use crate::notation::board_rows;
use crate::position::{Phase, Position};
use trilude_core::Side;
use trilude_core::record::one_line;

const TOP_EDGE: &str = "+13-14-15-16-17-18------19-20-21-22-23-24-+";
const BOTTOM_EDGE: &str = "+12-11-10--9--8--7-------6--5--4--3--2--1-+";

/// `players` are by [`Side::index`].
pub fn write(position: &Position, players: [&str; 2], note: Option<&Note>) -> String {
    let (stakes, board) = (position.stakes(), position.board());
    let sides = [position.roller(), !position.roller()];
    let [x, o] = sides.map(|side| one_line(players[side.index()]));
    let [x_score, o_score] = sides.map(|side| stakes.score[side.index()]);
    let mut text = format!("{position}\n\nX:{x}   O:{o}\nScore is X:{x_score} O:{o_score}");
    let mut score = format!("{x_score}-{o_score}");
    if stakes.is_money() {
        let rules = [(stakes.jacoby, " Jacoby"), (stakes.beavers, " Beaver")];
        let rules: String = rules.iter().filter(|(is_on, _)| *is_on).map(|rule| rule.1).collect();
        text += &format!(". Unlimited Game{}{rules}\n", if rules.is_empty() { "" } else { "," });
    } else {
        text += &format!(" {} pt.(s) match.\n", stakes.match_length);
        score +=
            &format!("/{}{}", stakes.match_length, if stakes.crawford { " Crawford" } else { "" });
    }
    let rows = [vec![TOP_EDGE.into()], board_rows(board), vec![BOTTOM_EDGE.into()]].concat();
    text.extend(rows.iter().map(|row| format!(" {row}\n")));
    let [x_pips, o_pips] = [board.mover().pips(), board.opponent().pips()];
    text += &format!("Pip count  X: {x_pips}  O: {o_pips} X-O: {score}\nCube: {}", stakes.cube);
    text += match stakes.cube_owner {
        None => "\n",
        Some(owner) if owner == sides[0] => ", X own cube\n",
        Some(_) => ", O own cube\n",
    };
    text += &match position.phase() {
        Phase::Play(dice) => format!("X to play {dice}\n"),
        Phase::Over => "The game is over\n".into(),
        _ => "X on roll, cube action\n".into(),
    };
    if let Some(note) = note {
        text += &format!("\n{}", analysis(position, note));
    }
    text
}

/// The analysis alone, and the name of the program that did it.
pub fn analysis(position: &Position, note: &Note) -> String {
    let body = match (position.dice(), note.cube) {
        (None, Some(cube)) => cube_lines(position, cube),
        _ => play_lines(&note.plays),
    };
    format!("{body}{}\n", one_line(&note.by))
}

fn play_lines(plays: &[Candidate]) -> String {
    let lines = |(index, play): (usize, &Candidate)| {
        let gap = if index > 0 { gap(play.equity - plays[0].equity) } else { String::new() };
        let [player, opponent] = percentages(play.chances);
        format!(
            "{:5}. {:<11} {:<28} eq:{:+.3}{gap}\n      Player:   {player}\n      Opponent: {opponent}\n\n",
            index + 1,
            play.level.to_string(),
            play.text.replace("bar", "Bar").replace("off", "Off").replace("pass", "Cannot Move"),
            play.equity,
        )
    };
    plays.iter().enumerate().map(lines).collect()
}

fn cube_lines(position: &Position, cube: Cube) -> String {
    let equities = cube.equities(position.stakes());
    let owner: Option<Side> = position.stakes().cube_owner;
    let (double, capital) =
        if owner.is_some() { ("redouble", "Redouble") } else { ("double", "Double") };
    let (answer, taken) = match equities.double_beaver.filter(|_| equities.is_beaver()) {
        Some(beavered) => ("Beaver", beavered),
        None => ("Take", equities.double_take),
    };
    let [player, opponent] = percentages(cube.chances);
    let mut text = format!(
        "Analyzed in {}\nPlayer Winning Chances:   {player}\nOpponent Winning Chances: {opponent}\n\nCubeful Equities:\n",
        cube.level
    );
    let best = equities.no_double.max(equities.doubled());
    for (action, equity) in [
        (format!("No {double}:"), equities.no_double),
        (format!("{capital}/{answer}:"), taken),
        (format!("{capital}/Pass:"), equities.double_pass),
    ] {
        let gap = if equity == best { String::new() } else { gap(equity - best) };
        text += &format!("       {action:<16} {equity:+.3}{gap}\n");
    }
    let action = match equities.is_double() {
        true => capital.to_owned(),
        false if equities.no_double > equities.double_pass => format!("Too good to {double}"),
        false => format!("No {double}"),
    };
    let answer = if equities.is_take() { answer } else { "Pass" };
    format!("{text}\nBest Cube action: {action} / {answer}\n\n")
}

fn gap(difference: f32) -> String {
    format!(" ({difference:+.3})")
}

/// The player's chances and the opponent's.
fn percentages(chances: [f32; 5]) -> [String; 2] {
    let [win, gammon, backgammon, lose_gammon, lose_backgammon] = chances.map(|part| 100.0 * part);
    [[win, gammon, backgammon], [100.0 - win, lose_gammon, lose_backgammon]]
        .map(|[win, gammon, backgammon]| format!("{win:.2}% (G:{gammon:.2}% B:{backgammon:.2}%)"))
}
