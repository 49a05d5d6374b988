//! Reads files, text and pictures that nobody vouches for. What is past a limit is refused before it takes time or
//! memory. An error gives the cause, and its caller names the file.
//!
//! ```
//! let file = tempfile::NamedTempFile::new()?;
//! std::fs::write(&file, "[1, 2, 3]")?;
//! let bytes = moodroom_files::read(file.path(), 1 << 20)?;
//! assert!(moodroom_files::Extent { objects: 10, values: 2 }.admit(&bytes).is_err());
//! assert_eq!(moodroom_files::text(bytes)?, "[1, 2, 3]");
//! # Ok::<(), std::io::Error>(())
//! ```

mod extent;
mod file;
#[cfg(feature = "pictures")]
mod picture;
mod text;

#[cfg(feature = "pictures")]
pub use picture::{MOST_FLOAT_PIXELS, admit_exr, picture_decoder, upright_picture};
pub use {
    extent::Extent,
    file::{open, read, read_or_drain},
    text::{has_words, is_unprintable, look_alike_hint, text},
};
