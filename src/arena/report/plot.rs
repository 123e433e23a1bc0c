//! The plot of Elo over games.

use html_escape::encode_text;
use svg::Document;
use svg::node::element::{Line, Polygon, Polyline, Text};

use crate::arena::Standings;
use trilude_core::stats::Estimate;

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 360.0;
/// Room for the labels around the plot.
const MARGIN: f64 = 45.0;
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555"];
/// The axis reaches at least this far from 0, and at most that far.
const REACH: [f64; 2] = [10.0, 1000.0];

type Trail = Vec<(u64, Estimate)>;

/// The games and the Elo at the plot's edges.
struct Axes {
    games: f64,
    elo: f64,
}

impl Axes {
    /// The first games swing wildly, so the scale is set by the later ones.
    fn fitting(trails: &[Trail]) -> Self {
        let games = trails.iter().flatten().map(|&(games, _)| games).max().unwrap_or(0).max(2);
        let settled = trails.iter().flat_map(|trail| &trail[trail.len() / 5..]);
        let elo = settled.map(|(_, elo)| elo.value.abs() + elo.error).fold(0.0, f64::max);
        Self { games: games as f64, elo: elo.clamp(REACH[0], REACH[1]) }
    }

    fn x(&self, games: f64) -> f64 {
        (MARGIN + games / self.games * (WIDTH - 2.0 * MARGIN)).round()
    }

    fn y(&self, elo: f64) -> f64 {
        (HEIGHT / 2.0 - (elo / self.elo).clamp(-1.0, 1.0) * (HEIGHT / 2.0 - MARGIN)).round()
    }

    /// The trail, moved by so many of its error bars.
    fn points(&self, trail: &Trail, errors: f64) -> Vec<String> {
        let bounded = |elo: f64| elo.clamp(-10.0 * REACH[1], 10.0 * REACH[1]);
        let point = |&(games, elo): &(u64, Estimate)| {
            let elo = bounded(elo.value) + errors * bounded(elo.error);
            format!("{},{}", self.x(games as f64), self.y(elo))
        };
        trail.iter().map(point).collect()
    }

    fn grid(&self) -> Document {
        let label = |text: String, x: f64, y: f64, anchor| {
            Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor)
        };
        let mut plot = Document::new().set("viewBox", (0, 0, WIDTH, HEIGHT)).set("role", "img");
        for elo in ticks(self.elo, 3.0).flat_map(|elo| [elo, -elo]).skip(1) {
            let (y, colour) = (self.y(elo), if elo == 0.0 { "#888" } else { "#e4e4e4" });
            let line =
                Line::new().set("x1", MARGIN).set("x2", WIDTH - MARGIN).set("y1", y).set("y2", y);
            plot = plot.add(line.set("stroke", colour));
            plot = plot.add(label((elo as i64).to_string(), MARGIN - 6.0, y + 4.0, "end"));
        }
        for games in ticks(self.games, 6.0) {
            plot =
                plot.add(label(games.to_string(), self.x(games), HEIGHT - MARGIN + 20.0, "middle"));
        }
        plot.add(label("games".into(), WIDTH / 2.0, HEIGHT - 5.0, "middle")).add(label(
            "Elo".into(),
            MARGIN - 6.0,
            MARGIN - 16.0,
            "end",
        ))
    }
}

/// At most about `count` round numbers from 0 up to `end`.
fn ticks(end: f64, count: f64) -> impl Iterator<Item = f64> {
    let least = (end / count).max(1.0);
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least);
    let step = step.unwrap_or(10.0 * power);
    (0..).map(move |nth| f64::from(nth) * step).take_while(move |&tick| tick <= end)
}

/// Each engine's Elo against its opponents, and the first engine's 95% band. In a match of two,
/// the second line would only mirror the first.
pub fn figure(standings: &Standings) -> String {
    let shown = if standings.rows.len() == 2 { &standings.rows[..1] } else { &standings.rows };
    let trails: Vec<Trail> = (shown.iter())
        .map(|row| [&row.trail[..], &[(row.total.games(), row.total.pairs.elo())]].concat())
        .collect();
    let axes = Axes::fitting(&trails);
    let mut outline = axes.points(&trails[0], 1.0);
    outline.extend(axes.points(&trails[0], -1.0).into_iter().rev());
    let band = Polygon::new().set("points", outline.join(" "));
    let mut plot = axes.grid().add(band.set("fill", COLOURS[0]).set("opacity", 0.15));
    let mut keys = String::new();
    for ((engine, trail), colour) in trails.iter().enumerate().zip(COLOURS.into_iter().cycle()) {
        let line = Polyline::new().set("points", axes.points(trail, 0.0).join(" "));
        plot = plot.add(line.set("fill", "none").set("stroke", colour).set("stroke-width", 2));
        let name = encode_text(standings.name(engine));
        keys += &format!("<span class=\"key\" style=\"border-color: {colour}\">{name}</span> ");
    }
    format!(
        "{plot}\n<p>{keys}</p>\n<p>Each line is an engine's lead over its opponents. The band is the first engine's 95% interval.</p>\n"
    )
}
