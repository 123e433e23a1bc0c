//! The match report in words.

use std::fmt;

use trilude_backgammon::records::forum;
use trilude_core::record::one_line;

use super::figures::Figures;
use super::report::MatchReport;

const LABEL_WIDTH: usize = 26;
const LEAST_COLUMN: usize = 10;

impl MatchReport {
    /// Who played, to how many points, and with what result.
    pub fn title(&self) -> String {
        let ([first, second], [won, lost]) = (&self.players, self.score);
        let kind =
            if self.length == 0 { "money".into() } else { format!("match to {}", self.length) };
        one_line(&format!("{first} v {second}, {kind}, {won}-{lost}"))
    }

    /// Each error with its position and candidates, as text for a forum.
    pub fn errors_text(&self) -> String {
        let players = self.players.each_ref().map(String::as_str);
        let mistakes = self.games.iter().flat_map(|game| &game.mistakes);
        let texts = mistakes.map(|mistake| {
            let (grade, player) =
                (if mistake.blunder { "Blunder" } else { "Error" }, players[mistake.side]);
            format!(
                "\n{grade} by {} in game {}, throw {}: {} ({}) loses {:.3}\n{}",
                one_line(player),
                mistake.game,
                mistake.ply + usize::from(mistake.position.dice().is_none()),
                mistake.played,
                mistake.kind,
                mistake.loss,
                forum::write(&mistake.position, players, Some(&mistake.note))
            )
        });
        texts.collect()
    }

    fn rows(&self) -> Vec<(String, [String; 2])> {
        let (figures, thresholds) = (&self.figures, self.thresholds);
        let counts = |pair: [u32; 2]| pair.map(|count| count.to_string());
        let results = |pair: [Option<f64>; 2]| match self.length {
            0 => pair.map(|points| shown(points, |points| format!("{points:+.2}"))),
            _ => pair.map(|chance| shown(chance, |chance| format!("{:.1}%", 100.0 * chance))),
        };
        let mut rows = vec![
            (String::new(), self.players.each_ref().map(|name| one_line(name))),
            ("PR".into(), ratings(figures.pr)),
            ("  checker play".into(), ratings(figures.checker_pr)),
            ("  cube".into(), ratings(figures.cube_pr)),
            ("Decisions".into(), counts(figures.decisions)),
            ("Equity lost".into(), figures.equity_lost.map(|lost| format!("{lost:.3}"))),
            (format!("Errors, from {:.3}", thresholds.error), counts(figures.errors)),
            (format!("  blunders, from {:.3}", thresholds.blunder), counts(figures.blunders)),
            ("  missed doubles".into(), counts(figures.missed_doubles)),
            ("  wrong doubles".into(), counts(figures.wrong_doubles)),
            ("  wrong takes".into(), counts(figures.wrong_takes)),
            ("  wrong passes".into(), counts(figures.wrong_passes)),
            ("Luck".into(), luck(figures)),
            ("Result".into(), results(figures.result.map(Some))),
            ("  with luck taken out".into(), results(figures.luck_adjusted)),
        ];
        for game in self.games.iter().filter(|_| self.games.len() > 1) {
            let [first, second] = game.score;
            rows.push((
                format!("Game {} at {first}-{second}: PR", game.game),
                ratings(game.figures.pr),
            ));
            rows.push(("  errors".into(), counts(game.figures.errors)));
            rows.push(("  luck".into(), luck(&game.figures)));
        }
        rows
    }
}

fn shown(value: Option<f64>, write: impl Fn(f64) -> String) -> String {
    value.map_or("-".into(), write)
}

fn ratings(pair: [Option<f64>; 2]) -> [String; 2] {
    pair.map(|pr| shown(pr, |pr| format!("{pr:.2}")))
}

fn luck(figures: &Figures) -> [String; 2] {
    figures.luck.map(|luck| shown(luck, |luck| format!("{luck:+.3}")))
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(analyst) = &self.analyst else {
            return writeln!(f, "{}; not analysed", self.title());
        };
        writeln!(f, "{}; analysed by {}", self.title(), one_line(analyst))?;
        let [left, right] =
            self.players.each_ref().map(|name| name.chars().count().clamp(LEAST_COLUMN, 40));
        for (label, [first, second]) in self.rows() {
            writeln!(f, "  {label:LABEL_WIDTH$}{first:>left$}  {second:>right$}")?;
        }
        Ok(())
    }
}
