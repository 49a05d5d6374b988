//! Text as people save it and search it, and as it may be shown.

use encoding_rs::{Encoding, UTF_8};
use std::io::{self, ErrorKind};

/// UTF-8, or what a byte-order mark says. The mark stays, so that an edited text can be saved as it was.
pub fn text(bytes: Vec<u8>) -> io::Result<String> {
    if let Some((encoding, _)) = Encoding::for_bom(&bytes).filter(|&(encoding, _)| encoding != UTF_8) {
        return Ok(encoding.decode_without_bom_handling(&bytes).0.into());
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        io::Error::new(ErrorKind::InvalidData, format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

/// What to add to the message for a syntax error at a byte, if its line has a character that only looks like the right
/// one, as word processors, web pages and Chinese keyboards leave. Otherwise it is empty.
pub fn look_alike_hint(text: &str, at: usize) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let on_line = |letter: &char| *letter != '\n';
    let mut nearest_first = after.chars().take_while(on_line).chain(before.chars().rev().take_while(on_line));
    let hint = nearest_first.find_map(|letter| {
        let plain = match letter {
            '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' => ' ',
            '“' | '”' | '„' => '"',
            '‘' | '’' => '\'',
            '−' | '–' => '-',
            '，' => ',',
            '＝' => '=',
            _ => return None,
        };
        Some(format!("; the line has U+{:04X}, where `{plain}` may be meant", u32::from(letter)))
    });
    hint.unwrap_or_default()
}

/// Whether a terminal would obey a character, or it breaks the line or reorders what follows.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `text` has every one of `words`, in any order and letter case.
pub fn has_words(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
