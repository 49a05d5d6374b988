//! The nine emotions, and a picture's scores for them.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// The eight emotions of Mikels and others (2005), and `Other` for a picture that shows none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emotion {
    /// Wonder at something vast.
    Awe,
    /// Play and fun.
    Amusement,
    /// Calm and ease.
    Contentment,
    /// Eager energy.
    Excitement,
    /// Rage.
    Anger,
    /// Revulsion.
    Disgust,
    /// Dread.
    Fear,
    /// Sorrow.
    Sadness,
    /// None of the eight, as on a blank canvas.
    #[default]
    Other,
}

impl Emotion {
    /// All nine, in the order of their discriminants and of a model's outputs.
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

    /// The lower-case English name, which [`FromStr`] and serde read back.
    pub fn name(self) -> &'static str {
        ["awe", "amusement", "contentment", "excitement", "anger", "disgust", "fear", "sadness", "other"][self as usize]
    }

    pub(crate) fn list() -> String {
        Self::ALL.map(Self::name).join(", ")
    }
}

impl fmt::Display for Emotion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Emotion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |emotion: &Self| emotion.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| Error::UnknownEmotion(text.into()))
    }
}

/// What a model made of a picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The model that spoke: `builtin`, `siglip`, or its file's name.
    pub model: String,
    /// A score for each of [`Emotion::ALL`]. They sum to 1.
    pub scores: [f32; 9],
}

impl Reading {
    /// The emotion with the highest score.
    pub fn emotion(&self) -> Emotion {
        self.ranking()[0]
    }

    /// All nine, from the highest score down.
    pub fn ranking(&self) -> [Emotion; 9] {
        let mut emotions = Emotion::ALL;
        emotions.sort_by(|&a, &b| self.score(b).total_cmp(&self.score(a)));
        emotions
    }

    /// One emotion's score, from 0 to 1.
    pub fn score(&self, emotion: Emotion) -> f32 {
        self.scores[emotion as usize]
    }
}
