use super::check_output;
use crate::{interruption::undisturbed, terminal::tell};
use anyhow::{Context, Result};
use moodroom_assets::{
    LightKind, LoadOptions, Scene,
    scene_file::{Marks, SceneFile},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// The glTF file that a command writes a changed copy of. For a scene file, it is an export that lasts as long as
/// this does.
pub struct Rewritten {
    pub path: PathBuf,
    /// The files that the scene is made from.
    pub inputs: Vec<PathBuf>,
    _folder: Option<TempDir>,
}

impl Rewritten {
    /// Also gives the scene in it. The `output` may be a glTF file itself, but nothing that the scene reads.
    pub fn load(path: &Path, options: &LoadOptions, output: &Path) -> Result<(Scene, Self)> {
        if !SceneFile::is_named(path) {
            let scene = Scene::load_with(path, options)?;
            check_output(output, scene.files())?;
            let inputs = scene.files().iter().cloned().chain([path.into()]).collect();
            return Ok((scene, Self { path: path.into(), inputs, _folder: None }));
        }
        let file = SceneFile::open(path, options)?;
        let inputs = Vec::from_iter(file.stamps().paths().map(PathBuf::from));
        check_output(output, &inputs)?;
        file.warnings().iter().for_each(tell);
        for loss in losses(file.scene(), file.marks()) {
            tell(format!("{}: glTF has no place for {loss}", path.display()));
        }
        let folder = undisturbed(|scratch| tempfile::tempdir().inspect(|it| scratch.push(it.path().into())));
        let folder = folder.context("cannot make a temporary folder")?;
        let export = folder.path().join("scene.glb");
        let scene = file.scene().export(&export).with_context(|| format!("cannot export {}", path.display()))?;
        Ok((scene, Self { path: export, inputs, _folder: Some(folder) }))
    }
}

/// What an export leaves out or changes, a phrase for each kind.
fn losses(scene: &Scene, marks: &Marks) -> Vec<String> {
    let shaded = scene.materials().filter(|(_, material)| material.shader.is_some());
    let mut losses = Vec::from_iter(shaded.map(|(_, material)| format!("the shader of {:?}", material.name)));
    losses.extend(marks.covers.iter().map(|(material, _)| format!("the grass, water or sway of {material:?}")));
    let usages = BTreeSet::from_iter(marks.usable.iter().map(|it| format!("{:?}", it.usage).to_lowercase()));
    losses.extend(usages.iter().map(|usage| format!("use = {usage:?}")));
    let has_ornaments = scene.objects().any(|(id, _)| scene.drawn(id).is_some_and(|it| it.shape.ornament.is_some()));
    let has_rectangles = scene.lighting().lamps.iter().any(|it| matches!(it.light.kind, LightKind::Rectangle { .. }));
    let others = [
        (!marks.unwalkable.is_empty(), "unwalkable outlines"),
        (has_ornaments, "ornaments, so they are left out"),
        (has_rectangles, "rectangular lights, so they become glowing sheets"),
        (!scene.animations().is_empty(), "the animations of placed models, so they stand still"),
    ];
    losses.extend(others.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, what)| what.into()));
    losses
}
