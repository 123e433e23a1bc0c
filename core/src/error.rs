//! Why a position, move or option was refused.

/// Tokens are quoted in messages up to this many characters.
const QUOTED_CHARS: usize = 80;

/// Refused input: the offending text, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position that is malformed or impossible.
    #[error("bad position at {token:?}: {reason}")]
    #[non_exhaustive]
    Position { token: String, reason: String },
    /// A move that is malformed, ambiguous or illegal.
    #[error("bad move {token:?}: {reason}")]
    #[non_exhaustive]
    Move { token: String, reason: String },
    /// An unknown option or rule, or a value that it cannot take.
    #[error("bad setting {token:?}: {reason}")]
    #[non_exhaustive]
    Setting { token: String, reason: String },
}

impl Error {
    #[doc(hidden)]
    pub fn position(token: &str, reason: impl ToString) -> Self {
        let (token, reason) = (shorten(token), reason.to_string());
        Self::Position { token, reason }
    }

    #[doc(hidden)]
    pub fn mv(token: &str, reason: impl ToString) -> Self {
        let (token, reason) = (shorten(token), reason.to_string());
        Self::Move { token, reason }
    }

    #[doc(hidden)]
    pub fn setting(token: &str, reason: impl ToString) -> Self {
        let (token, reason) = (shorten(token), reason.to_string());
        Self::Setting { token, reason }
    }
}

fn shorten(token: &str) -> String {
    match token.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &token[..end]),
        None => token.to_owned(),
    }
}
