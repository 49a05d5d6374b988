use std::{io, path::PathBuf};

/// Why a benchmark could not be run, or a run be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The renderer failed.
    #[error(transparent)]
    Renderer(#[from] moodroom_renderer::Error),
    /// No adapter fits what was asked for.
    #[error("found no {wanted}; there is{}", if known.is_empty() { " none at all".into() } else { format!(":\n  {}", known.join("\n  ")) })]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// The adapters that there are.
        known: Vec<String>,
    },
    /// A pass to be skipped is not in the frame.
    #[error("this frame has no pass {name:?} to skip; it has {}", known.join(", "))]
    NoSuchPass {
        /// What was asked for.
        name: String,
        /// The passes that there are.
        known: Vec<&'static str>,
    },
    /// A file cannot be read.
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] io::Error),
    /// A file is something else, or damaged.
    #[error("{} is not a saved benchmark run: {}", .0.display(), .1)]
    NotARun(PathBuf, String),
    /// A file is of a version that this program does not know.
    #[error("{} is a run of version {}, and this program reads version {}", .0.display(), .1, crate::run::VERSION)]
    Version(PathBuf, u64),
}
