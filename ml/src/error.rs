//! What can go wrong.

use crate::Emotion;
use std::path::PathBuf;

/// A picture or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name that is not one of the nine emotions.
    #[error("`{0}` is not an emotion; expected one of {names}", names = Emotion::list())]
    UnknownEmotion(String),
    /// A picture that is missing, damaged, too large or of an unknown kind.
    #[error("cannot read {}: {cause}", path.display())]
    Picture {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// SigLIP was asked for before it was downloaded.
    #[error("SigLIP has not been downloaded")]
    NoSiglip,
    /// SigLIP's download is not complete. The next try keeps what was sound.
    #[error("cannot download SigLIP: {0}")]
    Download(moodroom_net::DownloadError),
    /// A model that cannot be loaded or run.
    #[error("cannot use the model {model}: {cause}")]
    Model {
        /// Its name or path.
        model: String,
        /// What went wrong.
        cause: String,
    },
    /// A model whose input or output is not what a reader needs.
    #[error(
        "the model {model} {found}; expected one float32 input of shape [1, 3, height, width] (RGB from 0 to 1, \
         at most {side} a side) and a first output of shape [1, 9] for {names}, or [1, 8] without the last",
        side = crate::classifier::MAX_SIDE,
        names = Emotion::list()
    )]
    Shape {
        /// Its name or path.
        model: String,
        /// What it has instead.
        found: String,
    },
}
