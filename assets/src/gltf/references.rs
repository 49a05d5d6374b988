//! The other files that a glTF file is made of.

use super::{budget::Budget, container, error::LoadFault, uri};
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Default, Deserialize)]
#[serde(default)]
struct References {
    buffers: Vec<Reference>,
    images: Vec<Reference>,
}

#[derive(Deserialize)]
struct Reference {
    uri: Option<String>,
}

/// The buffers and images that a `.gltf` or `.glb` file names, whether or not they exist. None of them is opened, and
/// a file that is not glTF names none.
pub fn files_named_by_gltf(path: &Path) -> Vec<PathBuf> {
    let bytes = uri::read_file(path, &Budget::overall(None), LoadFault::Io).unwrap_or_default();
    let json = container::split(&bytes).map(|(json, _)| json).unwrap_or_default();
    let References { buffers, images } = serde_json::from_slice(json).unwrap_or_default();
    let uris = buffers.into_iter().chain(images).filter_map(|it| it.uri).filter(|it| !uri::is_data(it));
    uris.map(|it| path.with_file_name(uri::file_name(&it))).collect()
}
