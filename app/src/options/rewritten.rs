use super::check_output;
use anyhow::{Context, Result};
use moodroom_assets::{LoadOptions, Scene, scene_file::SceneFile};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The glTF file that a command writes a changed copy of. For a scene file, it is an export that lasts as long as
/// this does.
pub struct Rewritten {
    pub path: PathBuf,
    _folder: Option<TempDir>,
}

impl Rewritten {
    /// Also gives the scene in it. The `output` may be a glTF file itself, but nothing that a scene file reads.
    pub fn load(path: &Path, options: &LoadOptions, output: &Path) -> Result<(Scene, Self)> {
        if !SceneFile::is_named(path) {
            return Ok((Scene::load_with(path, options)?, Self { path: path.into(), _folder: None }));
        }
        let file = SceneFile::open(path, options)?;
        check_output(output, file.stamps().paths())?;
        file.warnings().iter().for_each(|warning| eprintln!("moodroom: {warning}"));
        for (_, material) in file.scene().materials().filter(|(_, material)| material.shader.is_some()) {
            eprintln!("moodroom: {}: glTF has no place for the shader of {:?}", path.display(), material.name);
        }
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let export = folder.path().join("scene.glb");
        let scene = file.scene().export(&export).with_context(|| format!("cannot export {}", path.display()))?;
        Ok((scene, Self { path: export, _folder: Some(folder) }))
    }
}
