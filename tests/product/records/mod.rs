//! The record readers and writers.

mod convert;
mod library;
mod mat;
mod mutation;
mod pdn;
mod psq;
mod renju;
mod sgf;

use crate::round_trip::Rewritten;

type Rewriter = fn(&[u8]) -> Rewritten;

/// What is written for input that has no bad game.
#[track_caller]
fn clean(rewrite: Rewriter, input: &str) -> String {
    let Rewritten { text, games, errors } = rewrite(input.as_bytes());
    assert_eq!(errors, [""; 0], "in {input}");
    assert!(games > 0, "no game in {input}");
    text
}

/// Puts `bad` between two copies of `good`, and checks that it costs one error, which is at its
/// `line` and says `reason`.
#[track_caller]
fn refused(rewrite: Rewriter, good: &str, bad: &str, line: usize, reason: &str) {
    let Rewritten { games, errors, .. } = rewrite(format!("{good}{bad}\n{good}").as_bytes());
    let place = format!("line {}: ", good.lines().count() + line);
    let is_reported = matches!(&errors[..], [e] if e.starts_with(&place) && e.contains(reason));
    assert!(is_reported, "{bad}: expected {place}{reason}, got {errors:?}");
    assert_eq!(games, 2 * rewrite(good.as_bytes()).games, "around {bad}");
}
