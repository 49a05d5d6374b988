//! Where things are kept.

use directories::ProjectDirs;
use std::path::PathBuf;

/// The folders for saved work and for caches. They are made when something is first written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    /// What cannot be made again.
    pub data: PathBuf,
    /// What can.
    pub cache: PathBuf,
    /// The settings.
    pub config: PathBuf,
}

impl Home {
    /// The folder that `MOODROOM_HOME` names, or else the platform's usual ones.
    pub fn find() -> Self {
        let chosen = std::env::var_os("MOODROOM_HOME").filter(|folder| !folder.is_empty());
        match (chosen, ProjectDirs::from("", "", "moodroom")) {
            (Some(folder), _) => Self::at(folder),
            (None, Some(usual)) => Self {
                data: usual.data_dir().into(),
                cache: usual.cache_dir().into(),
                config: usual.config_dir().into(),
            },
            (None, None) => Self::at(".moodroom"),
        }
    }

    /// Everything under one folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let data = folder.into();
        Self { cache: data.join("cache"), config: data.clone(), data }
    }

    /// The journal of the paint in the built-in studio.
    pub(crate) fn paintings(&self) -> PathBuf {
        self.data.join("paintings")
    }

    /// A folder for the paint of each scene that was opened from a file.
    pub(crate) fn painted_scenes(&self) -> PathBuf {
        self.paintings().join("scenes")
    }

    /// Exported pictures and scenes.
    pub(crate) fn exports(&self) -> PathBuf {
        self.data.join("exports")
    }

    /// The file of [`Preferences`](crate::Preferences).
    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    /// Pictures of the window.
    pub fn screenshots(&self) -> PathBuf {
        self.data.join("screenshots")
    }

    /// The mood model's download.
    pub fn models(&self) -> PathBuf {
        self.cache.join("models")
    }

    /// The cache of baked light.
    pub fn baked_light(&self) -> PathBuf {
        self.cache.join("light")
    }
}
