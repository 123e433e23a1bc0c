//! Lines for people, on stderr.

/// Like `eprintln!`, but a reader who has gone away ends neither a game nor a long job.
macro_rules! notice {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($text)*).ok();
    }};
}
