//! The labels that stand before IDs, and finding an ID by its label in pasted text.

use trilude_core::Error;

/// `text` without `prefix`, which it has in any letter case.
pub(super) fn strip_label<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then(|| rest.trim_start())
}

/// The ID in what a program copies to the clipboard, or in a post or link that quotes one.
/// `None` if the text has no label and is bare already.
pub(super) fn find_id(pasted: &str) -> Result<Option<String>, Error> {
    let text = plain(pasted);
    let one = |labels: &[&str], punctuation: &str| {
        let mut ids = labelled(&text, labels, punctuation);
        let first = ids.next();
        match ids.find(|&other| Some(other) != first) {
            Some(other) => Err(Error::position(other, "the text holds more than one position")),
            None => Ok(first),
        }
    };
    // An ID that is cut short at its first field would pass for the men alone.
    let whole = |id: &&str| id.contains(':');
    if let Some(id) = one(&["xgid"], "-:")?.filter(whole) {
        return Ok(Some(format!("XGID={id}")));
    }
    if let Some(id) = one(&["ogid"], "?:")? {
        return Ok(Some(format!("OGID={id}")));
    }
    if let Some(men) = one(&["position id", "positionid", "position-id"], "+/:")? {
        let state = one(&["match id", "matchid", "match-id"], "+/")?;
        return Ok(Some(state.map_or(men.to_owned(), |state| format!("{men}:{state}"))));
    }
    if let Some(id) = one(&["gnubgid", "gnubg id"], "+/:")?.filter(whole) {
        return Ok(Some(id.to_owned()));
    }
    let bare = text.trim_matches(|c: char| c.is_whitespace() || "\"'`“”".contains(c));
    Ok((bare != pasted).then(|| bare.to_owned()))
}

/// Without the invisible characters of web pages, a link's escapes, or space around colons.
fn plain(text: &str) -> String {
    let mut text = text.replace(['\u{feff}', '\u{200b}', '\u{ad}'], "").replace('\u{a0}', " ");
    for (escape, character) in [("%3A", ":"), ("%3D", "="), ("%2B", "+"), ("%2F", "/")] {
        text = text.replace(escape, character).replace(&escape.to_lowercase(), character);
    }
    text.split(':').map(str::trim).collect::<Vec<_>>().join(":")
}

/// Each run of letters, digits and `punctuation` that follows one of the labels and its `=` or `:`.
fn labelled<'a>(
    mut text: &'a str,
    labels: &[&str],
    punctuation: &str,
) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        loop {
            let after = labels.iter().find_map(|label| strip_label(text, label));
            if let Some(rest) = after.and_then(|rest| rest.strip_prefix(['=', ':'])) {
                let rest = rest.trim_start();
                let is_foreign = |c: char| !c.is_ascii_alphanumeric() && !punctuation.contains(c);
                let (id, left) = rest.split_at(rest.find(is_foreign).unwrap_or(rest.len()));
                // A link may repeat the label: `?xgid=XGID=...`.
                if !id.is_empty() && !labels.iter().any(|label| id.eq_ignore_ascii_case(label)) {
                    text = left;
                    return Some(id.trim_end_matches([':', '?']));
                }
            }
            text = &text[text.chars().next()?.len_utf8()..];
        }
    })
}
