//! A profile in words.

use std::fmt;

use trilude_core::record::one_line;

use super::profile::{Profile, RUNNING_MATCHES, Share};

/// How many of the worst errors are listed.
const WORST: usize = 5;

fn rating(pr: Option<f64>) -> String {
    pr.map_or("-".into(), |pr| format!("{pr:.2}"))
}

impl Profile {
    fn write_shares(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        shares: &[Share],
    ) -> fmt::Result {
        writeln!(f, "\n{title:16}  Decisions      PR  Errors  Equity lost  Share")?;
        for Share { kind, costs } in shares.iter().filter(|share| share.costs.decisions > 0) {
            let share = 100.0 * costs.equity_lost / self.total.equity_lost.max(f64::MIN_POSITIVE);
            let (decisions, pr, errors, lost) =
                (costs.decisions, rating(costs.pr), costs.errors, costs.equity_lost);
            writeln!(
                f,
                "{kind:16}  {decisions:9}  {pr:>6}  {errors:6}  {lost:11.3}  {share:4.0}%"
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [pr, checker, cube] = [self.total.pr, self.checker_pr, self.cube_pr].map(rating);
        let (player, decisions, count) =
            (one_line(&self.player), self.total.decisions, self.matches.len());
        let plural = if count == 1 { "" } else { "es" };
        writeln!(
            f,
            "{player}: PR {pr} (checker play {checker}, cube {cube}) over {decisions} decisions in {count} match{plural}"
        )?;
        writeln!(
            f,
            "\nDate        Opponent          Length  Score      PR  Last {RUNNING_MATCHES}    Luck  File"
        )?;
        for line in &self.matches {
            let (date, opponent) =
                (one_line(line.date.as_deref().unwrap_or("-")), one_line(&line.opponent));
            let length = if line.length == 0 { "money".into() } else { line.length.to_string() };
            let score = format!("{}-{}", line.score[0], line.score[1]);
            let (pr, running) = (rating(line.pr), rating(line.running_pr));
            let luck = line.luck.map_or("-".into(), |luck| format!("{luck:+.2}"));
            let file = one_line(&line.file);
            writeln!(
                f,
                "{date:10.10}  {opponent:16.16}  {length:>6}  {score:>5}  {pr:>6}  {running:>7}  {luck:>6}  {file}"
            )?;
        }
        self.write_shares(f, "Kind of position", &self.by_position)?;
        self.write_shares(f, "Kind of decision", &self.by_decision)?;
        if !self.quiz.is_empty() {
            writeln!(f, "\nThe worst of {} errors", self.quiz.len())?;
        }
        for question in self.quiz.iter().take(WORST) {
            let mistake = &question.mistake;
            let (loss, played, best) = (mistake.loss, &mistake.played, &mistake.candidates[0].text);
            writeln!(f, "{loss:.3}  {}  {best}, not {played}", mistake.position)?;
        }
        Ok(())
    }
}
