//! Reads the kinds of flag value that several commands share.

use std::time::Duration;

use clap::builder::RangedI64ValueParser;
use clap::value_parser;

use crate::OptionSpec;

/// No limit needs to be longer, and sums of such times cannot overflow.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Reads a time such as `500ms`, `0.2s` or `1h 30m`. A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|&time| time <= LONGEST)
        .ok_or_else(|| "expected a time of at most a year, such as 500ms, 2s or 1m".into())
}

/// Reads `NAME=VALUE`.
pub fn parse_option(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as Hash=256")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// Reads a number of threads that search.
pub fn thread_count() -> RangedI64ValueParser<u16> {
    value_parser!(u16).range(1..=i64::from(OptionSpec::MAX_THREADS))
}
