//! Text from tags and playlists, which seldom say what their encoding is.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The likeliest encoding of `bytes`.
pub(crate) fn encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and has seen enough after so many bytes that are not all ASCII.
    const SAMPLE: usize = 64 << 10;
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let seen = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..seen], seen == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// Text without its padding and control characters, if anything is left.
pub(crate) fn one_line(text: &str) -> Option<String> {
    Some(text.replace(moodroom_files::is_unprintable, " ").trim().to_owned()).filter(|text| !text.is_empty())
}
