//! Text from tags and playlists, which seldom say what their encoding is.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The likeliest encoding of `bytes`.
pub(crate) fn encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Text without its padding and control characters, if anything is left.
pub(crate) fn one_line(text: &str) -> Option<String> {
    Some(text.replace(char::is_control, " ").trim().to_owned()).filter(|text| !text.is_empty())
}

/// Whether `text` has every one of `words`, in any letter case.
pub(crate) fn has_words(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
