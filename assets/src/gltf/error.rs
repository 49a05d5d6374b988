use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

pub(super) type Result<T, E = LoadFault> = std::result::Result<T, E>;

/// Why a glTF file cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {fault}", path.as_deref().unwrap_or(Path::new("glTF from memory")).display())]
pub struct LoadError {
    /// The file, unless it was given as bytes.
    pub path: Option<PathBuf>,
    /// What is wrong.
    pub fault: LoadFault,
}

/// What is wrong with a glTF file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadFault {
    /// It cannot be read.
    #[error("{0}")]
    Io(io::Error),
    /// A buffer or an image that it names cannot be read.
    #[error("cannot read {0:?}, which it refers to: {1}")]
    Resource(String, io::Error),
    /// It names a file outside its folder.
    #[error("{0:?} is outside its folder, and reading from there was not allowed")]
    OutsideFolder(String),
    /// It breaks glTF's rules.
    #[error("{0}")]
    Invalid(String),
    /// It cannot be shown without this extension.
    #[error("it requires the extension {0}, which is not supported")]
    UnknownExtension(String),
    /// It needs a codec that was left out of this build.
    #[error("it needs the cargo feature `{0}` of moodroom-assets, which is off")]
    FeatureOff(&'static str),
    /// It is past a limit.
    #[error("it is too large: {0}")]
    TooLarge(String),
}

impl LoadFault {
    pub(super) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: Some(path.into()), fault: self }
    }

    /// Says which part of the file is invalid, as in "mesh 3".
    pub(super) fn within(self, kind: &str, index: usize) -> Self {
        if let Self::Invalid(cause) = self { Self::Invalid(format!("{kind} {index}: {cause}")) } else { self }
    }
}

pub(super) fn invalid(cause: impl Display) -> LoadFault {
    LoadFault::Invalid(cause.to_string())
}

/// Returns [`LoadFault::Invalid`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::LoadFault::Invalid(format!($($message)+))),
        }
    };
}
pub(super) use require;

/// Looks up an index that a file gave.
pub(super) fn lookup<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| invalid(format!("there is no {kind} {index}")))
}
