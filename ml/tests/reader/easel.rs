//! The 24 simple paintings in `easel/`: three for each emotion, model-labelled by the first word of their names.
//! They are strokes on the studio's canvas, and no model is fitted or tuned to them.

use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec3, linear_from_srgb8};
use moodroom_ml::{Emotion, Reader};
use moodroom_painting::{Density, Painter, Picture, StrokesFile};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

fn paint(strokes: &Path) -> Picture {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(1.0, 0.75, 0.001))).unwrap();
    let primer = scene.add_material(Material::matte([0xf3, 0xf1, 0xec].map(linear_from_srgb8).into()));
    let canvas = scene.add(Object::shape(mesh, primer).at(1.5 * Vec3::Y));
    let mut painter = Painter::new(&scene);
    painter.prepare(&mut scene, canvas, Density::PerMetre(320.0)).unwrap();
    for stroke in StrokesFile::load(strokes).unwrap().strokes {
        painter.paint(&mut scene, stroke).unwrap();
    }
    Picture::of(&scene, canvas, [320, 240]).unwrap()
}

/// Each one that is not read as meant, with what it is read as.
pub fn misread_by(reader: &Reader) -> Vec<(String, Emotion)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reader/easel")).unwrap();
    let files: Vec<PathBuf> = folder.map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 24);
    let read = |file: &PathBuf| {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let image = paint(file).image;
        (name, reader.read(&image.into()).unwrap().emotion())
    };
    let misread: Vec<_> = files.par_iter().map(read).filter(|(name, read)| !name.starts_with(read.name())).collect();
    println!("{} reads {} of 24 as meant, and misreads {misread:?}", reader.name(), 24 - misread.len());
    misread
}
