//! What can go wrong.

use std::{io, path::PathBuf, time::Duration};

/// Why a clip cannot be read, keyed or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `ffmpeg` or `ffprobe` would not start. The message says how to install them.
    #[error("video needs {program}, which cannot be run: {cause}. {}", crate::HOW_TO_INSTALL_FFMPEG)]
    NoFfmpeg {
        /// Which of the two.
        program: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// The file gives no frames.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// The frames stop before the file's end. It comes after the last one.
    #[error("{} is cut short, and gave only {:.2} s of video: {cause}", path.display(), length.as_secs_f32())]
    CutShort {
        /// The file.
        path: PathBuf,
        /// Where the frames ended.
        length: Duration,
        /// What the decoder said.
        cause: String,
    },
    /// The frames ran to the end, but some may be spoilt. It comes after the last one.
    #[error("{} is damaged, and some frames may be spoilt: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What the decoder said.
        cause: String,
    },
    /// The output cannot be written. Any older file of that name is still whole.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// The frame is past the device's limits.
    #[error("a frame of {}x{} is too large for this GPU", size[0], size[1])]
    TooLarge {
        /// Its width and height.
        size: [u32; 2],
    },
    /// The GPU did not finish.
    #[error("the GPU did not finish a frame: {0}")]
    Gpu(String),
}
