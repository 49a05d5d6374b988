//! Makes a server's words fit to show, and bytes fit to send.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use moodroom_files::is_unprintable;
use serde::Deserialize;

/// In characters.
const MAX_LINE: usize = 300;

/// One line of bounded length, with nothing in it that a terminal would obey or that reorders what follows.
pub(crate) fn printable(text: &str) -> String {
    let words = text.split(is_unprintable).map(str::trim).filter(|word| !word.is_empty());
    words.flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(MAX_LINE).collect()
}

/// A server's message, without any of the secrets that it was sent and may repeat.
pub(crate) fn quote(message: &str, secrets: &[String]) -> String {
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    printable(&secrets.fold(message.into(), |message: String, secret| message.replace(secret, "…")))
}

/// A station's name or title. Icecast does not say in what encoding, and writes what that lacks as `&#21187;`.
pub(crate) fn from_radio(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    printable(&html_escape::decode_html_entities(&text))
}

/// A JSON field that servers write as a string or as a number: an id, or the title "1999".
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Word {
    Text(String),
    Number(serde_json::Number),
}

impl Word {
    pub fn raw(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }
}

/// A field as a printable line, unless that is empty.
pub(crate) fn line(word: Option<Word>) -> Option<String> {
    Some(printable(&word?.raw())).filter(|line| !line.is_empty())
}

/// A JSON array that may be null, or hold nulls.
pub(crate) type List<T> = Option<Vec<Option<T>>>;

pub(crate) fn items<T>(list: List<T>) -> impl Iterator<Item = T> {
    list.into_iter().flatten().flatten()
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
