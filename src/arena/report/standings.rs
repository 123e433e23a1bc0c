//! Every engine's figures, as the board reads them. Those that are infinite become null.

use serde_json::{Value, json};
use trilude_core::stats::Estimate;

use crate::arena::folder::Folder;
use crate::arena::standings::{Row, Standings, Tally};

pub fn title(standings: &Standings) -> String {
    match standings.rows.len() {
        2 => format!("{} against {}", standings.name(0), standings.name(1)),
        engines => format!("{engines} engines at {}", standings.event.terms.game()),
    }
}

pub fn describe(folder: &Folder) -> Value {
    let standings = folder.standings();
    let Standings { event, rows, .. } = standings;
    let record = |tally: &Tally| [tally.wins, tally.draws, tally.losses];
    let mut ranking = standings.ranking();
    ranking.sort_by_key(|&(engine, _)| engine);
    let entrant = |(engine, rating): (usize, Estimate)| {
        let Row { total, against, forfeits, usage, trail, .. } = &rows[engine];
        let (elo, points) = (total.pairs.elo(), total.points.points_per_game());
        let trail = trail.iter().copied().chain([(total.games(), elo)]);
        json!({
            "name": standings.name(engine),
            "limits": event.engines[engine].describe_limits(),
            "record": record(total),
            "against": against.iter().map(record).collect::<Vec<_>>(),
            "rating": rating.value,
            "elo": elo.value,
            "error": elo.error,
            "superiority": total.points.superiority(),
            "points": event.terms.is_money().then_some([points.value, points.error]),
            "forfeits": forfeits,
            "millis": usage.mean_millis(),
            "trail": trail.map(|(games, elo)| (games, elo.value, elo.error)).collect::<Vec<_>>(),
        })
    };
    let sprt = event.sprt.map(|sprt| {
        let (llr, bounds) = (standings.llr, format!("[{}, {}]", sprt.bounds[0], sprt.bounds[1]));
        json!({ "llr": llr, "limits": sprt.limits(), "bounds": bounds, "verdict": standings.verdict })
    });
    let builds = match standings.builds {
        0 | 1 => String::new(),
        builds => format!(", {builds} different builds of Trilude"),
    };
    json!({
        "title": title(standings),
        "terms": format!("{}, seed {}{builds}", event.terms, event.seed),
        "unit": if event.terms.is_match() { "matches" } else { "games" },
        "played": standings.games,
        "scheduled": standings.scheduled,
        "state": folder.state(),
        "entrants": ranking.into_iter().map(entrant).collect::<Vec<_>>(),
        "swiss": standings.swiss_table(),
        "sprt": sprt,
        "forfeits": standings.forfeits,
        "playing": [],
    })
}
