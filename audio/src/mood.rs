//! The moods that music is played for.

use crate::Error;
use std::fmt;
use std::str::FromStr;

/// What the music should feel like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mood {
    /// Wide and slow: choir, bells and harp.
    Awe,
    /// Bouncing: marimba and plucked strings.
    Amusement,
    /// A gentle waltz: guitar, flute and piano.
    Contentment,
    /// Fast and bright, with drums.
    Excitement,
    /// Driving low strings, brass and drums.
    Anger,
    /// A sour tune that limps in five.
    Disgust,
    /// A heartbeat, a drone and a music box.
    Fear,
    /// Slow piano and cello.
    Sadness,
    /// No mood in particular: easy electric piano.
    #[default]
    Other,
}

impl Mood {
    /// All nine, in the order of their discriminants.
    pub const ALL: [Self; 9] = [
        Self::Awe,
        Self::Amusement,
        Self::Contentment,
        Self::Excitement,
        Self::Anger,
        Self::Disgust,
        Self::Fear,
        Self::Sadness,
        Self::Other,
    ];

    /// The lower-case English name, which [`FromStr`] reads back.
    pub fn name(self) -> &'static str {
        ["awe", "amusement", "contentment", "excitement", "anger", "disgust", "fear", "sadness", "other"][self as usize]
    }
}

impl fmt::Display for Mood {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Mood {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |mood: &Self| mood.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| Error::UnknownMood(text.into()))
    }
}
