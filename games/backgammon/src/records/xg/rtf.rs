//! The plain text of a comment, which is stored as RTF.

use encoding_rs::{Encoding, WINDOWS_1252};

/// Groups that start so hold no text for the reader.
const HIDDEN: [&[u8]; 5] = [b"\\*", b"\\fonttbl", b"\\colortbl", b"\\stylesheet", b"\\pict"];

pub(super) fn plain(mut rtf: &[u8]) -> String {
    let (mut text, mut encoding) = (Vec::<u16>::new(), WINDOWS_1252);
    let (mut depth, mut hidden_from, mut is_stand_in) = (0usize, None, false);
    while let [byte, rest @ ..] = rtf {
        rtf = rest;
        let shown = match (byte, rest) {
            (b'{', _) => {
                depth += 1;
                let hides = HIDDEN.iter().any(|start| rest.starts_with(start));
                hidden_from = hidden_from.or(hides.then_some(depth));
                continue;
            }
            (b'}', _) => {
                hidden_from = hidden_from.filter(|&from| from < depth);
                depth = depth.saturating_sub(1);
                continue;
            }
            (b'\\', [b'\'', high, low, rest @ ..]) => {
                rtf = rest;
                let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
                digit(high) << 4 | digit(low)
            }
            (b'\\', [symbol, rest @ ..]) if !symbol.is_ascii_alphabetic() => {
                rtf = rest;
                if *symbol == b'~' { b' ' } else { *symbol }
            }
            (b'\\', _) => match control_word(&mut rtf) {
                (b"par" | b"line", _) => b'\n',
                (b"tab", _) => b' ',
                (b"lquote" | b"rquote", _) => b'\'',
                (b"ldblquote" | b"rdblquote", _) => b'"',
                (b"endash" | b"emdash", _) => b'-',
                (b"ansicpg", page) => {
                    let name = format!("windows-{page}");
                    encoding = Encoding::for_label(name.as_bytes()).unwrap_or(encoding);
                    continue;
                }
                // A character for old readers follows.
                (b"u", unit) if hidden_from.is_none() => {
                    text.push(unit as u16);
                    is_stand_in = true;
                    continue;
                }
                _ => continue,
            },
            (0..b' ', _) => continue,
            _ => *byte,
        };
        if hidden_from.is_none() && !std::mem::take(&mut is_stand_in) {
            text.extend(encoding.decode_without_bom_handling(&[shown]).0.encode_utf16());
        }
    }
    String::from_utf16_lossy(&text).trim().into()
}

/// Takes a word, its number and the space that ends it.
fn control_word<'a>(rtf: &mut &'a [u8]) -> (&'a [u8], i32) {
    let mut take = |wanted: fn(&u8) -> bool| {
        let (taken, rest) = rtf.split_at(rtf.iter().take_while(|byte| wanted(byte)).count());
        *rtf = rest;
        taken
    };
    let word = take(u8::is_ascii_alphabetic);
    let number = take(|byte| byte.is_ascii_digit() || *byte == b'-');
    *rtf = rtf.strip_prefix(b" ").unwrap_or(rtf);
    (word, String::from_utf8_lossy(number).parse().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_text_is_left() {
        let rtf = br"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\generator X}\pard\b Tr\'e8s\b0  bien \{!\}\par \u21335? \\}";
        assert_eq!(super::plain(rtf), "Très bien {!}\n南 \\");
    }
}
