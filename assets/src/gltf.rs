//! glTF 2.0, in and out.
//!
//! A [`File`](file::File) is the parsed JSON with its buffers, and checks every read. [`import`] turns one into
//! objects. Nothing in a file is trusted: each index is looked up, and each allocation is paid for from a budget.

mod accessor;
mod baked_light;
mod budget;
mod census;
mod clips;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod error;
mod export;
mod file;
mod geometry;
mod habits;
mod images;
mod import;
mod look;
mod materials;
mod matrix;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod paint;
mod parts;
mod patch;
mod schema;
mod specular_glossiness;
mod uri;

use crate::{Content, Object, ObjectId, Scene};
pub use baked_light::SaveBakedError;
#[cfg(feature = "prefabs")]
pub(crate) use budget::MAX_BYTES;
pub use error::{LoadError, LoadFault};
pub use export::ExportError;
use file::File;
pub use paint::SavePaintError;
use std::path::{Path, PathBuf};

/// What a file is trusted to do.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Lets it read buffers and images from outside its own folder, as `../textures/oak.png` does.
    pub allow_outside_folder: bool,
    /// The most bytes it may decode to, in place of the usual limits: 8 GiB in all, of which geometry may take
    /// 256 MiB plus 256 times the size of the file and its buffers.
    pub max_bytes: Option<u64>,
}

/// Where in a glTF file a shape came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    /// An index into the file's nodes.
    pub node: usize,
    /// An index into the primitives of that node's mesh.
    pub primitive: usize,
    /// An index into the node's GPU instances; 0 if it has none.
    pub instance: usize,
}

impl Scene {
    /// Reads the default scene of a `.gltf` or `.glb` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`Self::load`], with more or less trust in the file.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load_noting(path.as_ref(), options, |_| {})
    }

    /// Tells `note` of each of its [files](Self::files) before it is read, whether or not it can be.
    pub(crate) fn load_noting(path: &Path, options: &LoadOptions, note: impl FnMut(&Path)) -> Result<Self, LoadError> {
        File::open(path, options, note).and_then(Self::from_file).map_err(|fault| fault.in_file(path))
    }

    /// The buffers and images beside the glTF file that it was loaded from, used or not.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Reads a `.glb`, or a `.gltf` whose buffers and images are data URIs. It can reach no file.
    pub fn from_gltf_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let file = File::parse(bytes.into(), None, &LoadOptions::default(), |_| {});
        file.and_then(Self::from_file).map_err(|fault| LoadError { path: None, fault })
    }

    fn from_file(file: File) -> Result<Self, LoadFault> {
        let mut scene = Self::new();
        import::import(&file, &mut scene, None)?;
        scene.files = file.neighbours.into();
        Ok(scene)
    }

    /// Adds a file's default scene under a new object, which is named after the file. If it fails, nothing is added.
    pub fn add_gltf(&mut self, path: impl AsRef<Path>, options: &LoadOptions) -> Result<ObjectId, LoadError> {
        let path = path.as_ref();
        let file = File::open(path, options, |_| {}).map_err(|fault| fault.in_file(path))?;
        let root = self.add(Object::new(Content::Group).named(path.file_stem().unwrap_or_default().to_string_lossy()));
        import::import(&file, self, Some(root)).map(|()| root).map_err(|fault| {
            self.remove(root);
            fault.in_file(path)
        })
    }

    /// Where a shape stands in the file that the scene was loaded from. What was added since has no origin.
    pub fn origin(&self, id: ObjectId) -> Option<Origin> {
        self.object(id).and(self.origins.get(id).copied())
    }
}
