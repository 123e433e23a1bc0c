//! The standings in words, tables and JSON.

use std::fmt;

use serde_json::{Value, json};

use super::event::Format;
use super::standings::Standings;
use super::standings::{Row, Tally};
use super::swiss::Place;
use trilude_core::job::Shard;
use trilude_core::stats::{Estimate, Verdict};

/// Rows of cells, under a row of headings. The first column holds names.
pub type Table = Vec<Vec<String>>;

fn record(tally: &Tally) -> String {
    format!("+{} ={} -{}", tally.wins, tally.draws, tally.losses)
}

fn with_confidence(estimate: Estimate, decimals: usize) -> String {
    let is_bounded = estimate.interval.iter().any(|end| end.is_finite());
    estimate.format(decimals) + if is_bounded { " (95%)" } else { "" }
}

impl Standings {
    pub(super) fn name(&self, engine: usize) -> &str {
        &self.event.engines[engine].name
    }

    /// The first engine's result so far, for a progress line.
    pub fn brief(&self) -> String {
        let total = &self.rows[0].total;
        let lead = if self.event.terms.is_money() {
            format!("{} points a game", total.points.points_per_game().format(3))
        } else {
            format!("Elo {}", total.pairs.elo().format(1))
        };
        let test = self.event.sprt.map(|_| format!(", LLR {:.2}", self.llr)).unwrap_or_default();
        format!("{}: {}, {lead}{test}", self.name(0), record(total))
    }

    /// What was played, and what it shows of the first engine.
    pub(super) fn findings(&self) -> Vec<String> {
        let Self { event, games, scheduled, shard, .. } = self;
        let unit = if event.terms.is_match() { "matches" } else { "games" };
        let part = if *shard == Shard::WHOLE { String::new() } else { format!(", shard {shard}") };
        let total = &self.rows[0].total;
        let opponent = if self.rows.len() == 2 { self.name(1) } else { "the field" };
        let mut lines = vec![
            format!("{}; {games} of {scheduled} {unit}{part}, seed {}", event.terms, event.seed),
            format!("{} against {opponent}: {}", self.name(0), record(total)),
            format!(
                "Elo {}, from pairs {:?}",
                with_confidence(total.pairs.elo(), 1),
                total.pairs.pentanomial()
            ),
        ];
        if event.terms.is_money() {
            lines.push(format!(
                "Points a game {}",
                with_confidence(total.points.points_per_game(), 3)
            ));
        }
        lines.push(format!("Likelihood of superiority {:.1}%", 100.0 * total.points.superiority()));
        if let Some(sprt) = event.sprt {
            let [lower, upper] = sprt.limits();
            let state = match self.verdict {
                Some(Verdict::H0) => "H0 accepted",
                Some(Verdict::H1) => "H1 accepted",
                None => "undecided",
            };
            lines.push(format!(
                "SPRT {:?}: LLR {:.2} ({lower:.2}, {upper:.2}), {state}",
                sprt.bounds, self.llr
            ));
        }
        if let (Some(swiss), Format::Swiss { rounds }) = (&self.swiss, event.format) {
            lines.push(format!("Swiss system, round {} of {rounds}", swiss.round));
        }
        if self.builds > 1 {
            lines.push(format!("{} different builds of Trilude played as `self`", self.builds));
        }
        lines
    }

    /// The order of a Swiss event, with its tie-breaks.
    pub(super) fn swiss_table(&self) -> Option<Table> {
        let headings =
            ["Engine", "Points", "Buchholz cut 1", "Buchholz", "Sonneborn-Berger", "Wins", "Byes"];
        let line = |place: Place| {
            let Place { points, buchholz_cut_1, buchholz, sonneborn_berger, wins, byes, .. } =
                place;
            let figures =
                [points, buchholz_cut_1, buchholz, sonneborn_berger, wins as f64, byes as f64];
            let name = self.name(place.engine).to_owned();
            [name].into_iter().chain(figures.map(|figure| figure.to_string())).collect()
        };
        let lines = self.swiss.as_ref()?.places().into_iter().map(line);
        Some([headings.map(str::to_owned).into()].into_iter().chain(lines).collect())
    }

    /// Each engine's rating and totals, the best first.
    pub(super) fn ratings_table(&self) -> Table {
        let is_money = self.event.terms.is_money();
        let headings =
            ["Engine", "Rating", "Result", "Score", "Forfeits", "ms a move", "Longest", "Limits"];
        let headings = headings.into_iter().chain(is_money.then_some("Points a game"));
        let line = |(engine, rating): (usize, Estimate)| {
            let Row { total, forfeits, usage, .. } = &self.rows[engine];
            let mut cells = vec![
                self.name(engine).to_owned(),
                rating.format(0),
                record(total),
                format!("{:.1}%", 100.0 * total.score() / total.games().max(1) as f64),
                forfeits.to_string(),
                format!("{:.2}", usage.mean_millis()),
                format!("{:.1}", usage.longest_micros as f64 / 1000.0),
                self.event.engines[engine].describe_limits(),
            ];
            cells.extend(is_money.then(|| total.points.points_per_game().format(3)));
            cells
        };
        [headings.map(str::to_owned).collect()]
            .into_iter()
            .chain(self.ranking().into_iter().map(line))
            .collect()
    }

    /// What the engine of each row scored against that of each column.
    pub(super) fn crosstable(&self) -> Table {
        let order: Vec<_> = self.ranking().into_iter().map(|(engine, _)| engine).collect();
        let line = |label: &str, cell: &dyn Fn(usize) -> String| {
            [label.to_owned()].into_iter().chain(order.iter().copied().map(cell)).collect()
        };
        let results = order.iter().map(|&engine| {
            line(self.name(engine), &|other| match &self.rows[engine].against[other] {
                tally if tally.games() == 0 => "-".into(),
                tally => record(tally),
            })
        });
        [line("", &|engine| self.name(engine).to_owned())].into_iter().chain(results).collect()
    }

    /// The first engine's figures at the top level, then every engine's. Infinite ones are null.
    pub fn json(&self) -> Value {
        let mut ranking = self.ranking();
        ranking.sort_by_key(|&(engine, _)| engine);
        let mut json = self.figures(0);
        json["games"] = self.games.into();
        json["finished"] = self.is_finished().into();
        json["seed"] = self.event.seed.into();
        json["builds"] = self.builds.into();
        if let Some(swiss) = &self.swiss {
            json["swiss"] = json!({ "round": swiss.round, "places": swiss.places() });
        }
        if let Some(sprt) = self.event.sprt {
            json["sprt"] =
                json!({ "llr": self.llr, "limits": sprt.limits(), "accepted": self.verdict });
        }
        let engine = |(engine, rating): (usize, Estimate)| {
            let mut json = self.figures(engine);
            let record = |tally: &Tally| [tally.wins, tally.draws, tally.losses];
            json["rating"] = rating.value.into();
            json["against"] =
                json!(self.rows[engine].against.iter().map(record).collect::<Vec<_>>());
            json
        };
        json["engines"] = ranking.into_iter().map(engine).collect();
        json
    }

    fn figures(&self, engine: usize) -> Value {
        let Row { total, forfeits, usage, .. } = &self.rows[engine];
        let (elo, points) = (total.pairs.elo(), total.points.points_per_game());
        let mut json = json!({
            "name": self.name(engine),
            "games": total.games(),
            "wins": total.wins,
            "draws": total.draws,
            "losses": total.losses,
            "forfeits": forfeits,
            "pentanomial": total.pairs.pentanomial(),
            "elo": elo.value,
            "elo_error": elo.error,
            "elo_interval": elo.interval,
            "los": total.points.superiority(),
            "usage": usage,
        });
        if self.event.terms.is_money() {
            json["points_per_game"] = points.value.into();
            json["points_per_game_error"] = points.error.into();
        }
        json
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..table[0].len()).filter_map(width).collect();
    for row in table {
        write!(f, "\n{:<1$}", row[0], widths[0])?;
        row.iter()
            .zip(&widths)
            .skip(1)
            .try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
    }
    writeln!(f)
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings().iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.swiss_table().iter().try_for_each(|table| write_table(f, table))?;
        write_table(f, &self.ratings_table())?;
        if self.rows.len() > 2 {
            write_table(f, &self.crosstable())?;
        }
        Ok(())
    }
}
