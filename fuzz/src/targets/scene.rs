//! Scene files. The attachment is an OBJ file of points.

use super::gltf::exercise;
use crate::{fixtures, join, put, split};
use moodroom_assets::scene_file::{Edit, Mirror, SceneFile, Setting, Subject};
use std::{path::Path, sync::LazyLock};

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = fixtures("fuzz/seeds/scenes");
    let lawn = b"version = 1\nmaterials.turf.grass = { points = 'points.obj', height = 0.3, dry = '#a0a040' }";
    seeds.push(join(lawn, b"# A cloud.\nv 1 0 2\nvn 0 1 0\nV -1e-2 0.5 +3 1\r\n"));
    seeds
}

pub fn read(input: &[u8], folder: &Path) -> bool {
    static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| fixtures("fuzz/seeds/gltf/everything.glb").concat());
    let (text, points) = split(input);
    put(folder, "points.obj", points);
    put(folder, "model.glb", &*MODEL);
    put(folder, "colors.toml", "version = 1\ncolors.rust = '#a04020'");
    let Ok(file) = SceneFile::open(put(folder, "scene.toml", text), &Default::default()) else { return false };
    exercise(file.scene());

    // The inspector reads the text a second way, to edit it.
    let (mut running, mut mirror) = (file.scene().clone(), Mirror::new(file.scene()));
    if let Some((_, address)) = file.entries().pop() {
        _ = (file.entry(&address), file.overrides(&address));
        let lift = Edit::Set(Subject::Entry(address), "at".into(), Setting::Numbers(vec![0.0, 2.0, 0.0]));
        file.edited(&[lift]).iter().for_each(|edited| mirror.follow(edited.scene(), &mut running));
    }
    true
}
