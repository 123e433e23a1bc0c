//! The engine's best lines, reported as they deepen.

use anyhow::Result;
use serde_json::{Value, json};
use trilude_core::with;

use super::call::{Call, Engines};
use super::hosted::Hosted;
use super::position::Place;
use crate::page::{Lead, Ply};
use crate::{Analysis, Engine, Line, Progress, Request};

const MOST_LINES: usize = 10;
const LONGEST_LINE: usize = 40;
/// Depths that end sooner than this after the last report are not worth a redraw.
const REPORT_SECONDS: f64 = 0.05;

pub(super) fn analyse<G: Hosted>(engines: &Engines<G>, call: &mut Call) -> Result<Value> {
    let position = &Place::<G>::open(call)?.position;
    let lines = call.field::<usize>("lines")?.clamp(1, MOST_LINES);
    let request = with!(Request::new(G::analysis_limits(call.flag("deep"))), lines);
    let (mut warnings, mut due) = (Vec::new(), 0.0);
    engines.with(|engine| {
        let analysis = engine.search(position, &request, call.signals, &mut |news| match news {
            Progress::Iteration(analysis) if analysis.elapsed.as_secs_f64() >= due => {
                due = analysis.elapsed.as_secs_f64() + REPORT_SECONDS;
                (call.news)(report(position, None, analysis, &warnings));
            }
            Progress::Warning(warning) => warnings.push(warning.to_owned()),
            _ => {}
        });
        Ok(report(position, Some(engine), &analysis, &warnings))
    })
}

/// The `engine` is at hand once its search has ended.
fn report<G: Hosted>(
    position: &G,
    engine: Option<&G::Engine>,
    analysis: &Analysis<G::Move>,
    warnings: &[String],
) -> Value {
    let mut candidates = position.candidates(engine, &analysis.lines).into_iter();
    let line = |Line { score, moves, .. }: &Line<G::Move>| {
        json!({
            "score": Lead::new::<G>(position.turn(), *score),
            "plies": Ply::line(position, &moves[..moves.len().min(LONGEST_LINE)]),
            "candidate": candidates.next(),
        })
    };
    json!({
        "lines": analysis.lines.iter().map(line).collect::<Vec<_>>(),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": analysis.elapsed.as_secs_f64(),
        "source": analysis.source,
        "warnings": warnings,
    })
}
