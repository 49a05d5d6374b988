//! Scenes that are written by hand, in TOML: models, shapes, lights and prefabs. `docs/scenes.md` is the manual.
//!
//! A [`SceneFile`] is one reading of a file and of those it names. Editing or reloading it gives another, which
//! shares all that did not change, and a [`Mirror`] carries the difference over to a running scene.
//!
//! ```
//! use moodroom_assets::scene_file::{Address, Edit, Mirror, SceneFile, Setting, Subject};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("yard.toml");
//! std::fs::write(&path, "version = 1\nobjects = [{ name = 'crate', box = [1, 1, 1] }] # Just one.\n")?;
//!
//! let file = SceneFile::open(&path, &Default::default())?;
//! let (mut running, mut mirror) = (file.scene().clone(), Mirror::new(file.scene()));
//! let id = running.find("crate").unwrap();
//!
//! let lift = Edit::Set(Subject::Entry(Address::object(0)), "at".into(), Setting::Numbers(vec![0.0, 2.0, 0.0]));
//! let file = file.edited(&[lift])?;
//! mirror.follow(file.scene(), &mut running);
//! assert_eq!(running.object(id).unwrap().transform.translation.y, 2.0);
//! assert!(file.texts()[file.source().path()].ends_with("at = [0, 2, 0] }] # Just one.\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod covers;
mod daylight;
mod edits;
mod entries;
mod error;
mod excerpt;
mod files;
mod layout;
mod library;
mod marks;
mod materials;
mod memo;
mod mirror;
mod models;
mod noise;
mod painting;
mod part;
mod patterns;
mod prefabs;
mod reader;
mod scatter;
mod shapes;
mod source;
mod stage;
mod things;
mod value;

pub use self::{
    covers::{Cover, Grass, Water},
    edits::{Edit, Setting, Subject},
    entries::{Address, Entry, Override},
    error::{SceneError, TextPlace},
    files::Stamps,
    marks::{Marks, Usable, Usage},
    mirror::Mirror,
    source::SceneSource,
};
use crate::{LoadOptions, Scene};
use files::Files;
use memo::{Made, Memo};
use stage::Stage;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The version of the format that this release reads and writes.
pub const VERSION: u32 = 1;

/// What some of a scene's TOML files say, by their absolute paths.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

/// One reading of a scene file. A clone is cheap.
#[derive(Clone)]
pub struct SceneFile {
    source: Arc<SceneSource>,
    texts: Texts,
    /// The texts' paths, in the order that they were read.
    order: Vec<PathBuf>,
    stamps: Stamps,
    warnings: Vec<SceneError>,
    stage: Arc<Stage>,
    made: Arc<Made>,
}

impl SceneFile {
    /// Whether a path is named as a scene file is, and not as a glTF file.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Reads a file, and those that it names.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, SceneError> {
        SceneSource::file(path.as_ref(), options).open(&Texts::new())
    }

    /// Only a file's scene, for a program that neither edits the file nor follows it.
    pub fn load(path: impl AsRef<Path>) -> Result<Scene, SceneError> {
        Ok(Self::open(path, &LoadOptions::default())?.scene().clone())
    }

    fn read(source: Arc<SceneSource>, drafts: &Texts, before: &Made) -> Result<Self, SceneError> {
        let (mut files, memo) = (Files::new(&source, drafts), Memo::after(before));
        let mut stage = Stage::build(&source, &mut files, &memo).map_err(|fault| files.error(fault))?;
        let warnings = stage.warnings.drain(..).map(|fault| files.error(fault)).collect();
        let Files { texts, stamps, .. } = files;
        let (order, texts) = (texts.iter().map(|(path, _)| path.clone()).collect(), texts.into_iter().collect());
        Ok(Self { texts, order, stamps, warnings, stage: stage.into(), made: memo.finish().into(), source })
    }

    /// Reads it again, with `drafts` in place of those files. Only what has changed is made anew.
    pub fn with_texts(&self, drafts: &Texts) -> Result<Self, SceneError> {
        Self::read(self.source.clone(), drafts, &self.made)
    }

    /// What it places.
    pub fn scene(&self) -> &Scene {
        &self.stage.scene
    }

    /// What else it says.
    pub fn marks(&self) -> &Marks {
        &self.stage.marks
    }

    /// The first few overrides that were passed over, because their model has no such node.
    pub fn warnings(&self) -> &[SceneError] {
        &self.warnings
    }

    /// Where it came from.
    pub fn source(&self) -> &Arc<SceneSource> {
        &self.source
    }

    /// Its own text and those that it includes, with any edits.
    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    /// Those files and its models and pictures, as they stood when they were read.
    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        to.debug_struct("SceneFile").field("path", &self.source.path).finish_non_exhaustive()
    }
}
