//! Saving a painting and opening it: strokes 5 cm wide and 30 cm long, of 30 points, on a canvas of 2,731 × 2,048 texels.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use moodroom_assets::{Material, Mesh, Object, Scene};
use moodroom_painting::{Density, Painter, Restored, Stroke, Tool};
use std::path::Path;

pub const ALL: &[Feature] = &[
    Feature { name: "painting/save", small: (38, "strokes"), time: save },
    Feature { name: "painting/reopen", small: (380, "strokes"), time: reopen },
];

fn open(folder: &Path) -> Result<(Scene, Painter, Restored)> {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::grid([1, 1], |uv| (Vec3::new(uv.x, 0.75 * (1.0 - uv.y), 0.0), Vec3::Z)))?;
    let white = scene.add_material(Material::matte(Vec3::ONE));
    let (canvas, mut painter) = (scene.add(Object::shape(mesh, white)), Painter::new(&scene));
    painter.prepare(&mut scene, canvas, Density::Across(2048))?;
    let restored = painter.keep_in(&mut scene, folder);
    Ok((scene, painter, restored))
}

fn scatter(strokes: u32, scene: &mut Scene, painter: &mut Painter) -> Result<()> {
    for number in 0..strokes {
        // Evenly scattered, by the R3 sequence.
        let spread = (Vec3::new(0.819_173, 0.671_044, 0.549_700) * number as f32).fract();
        let (start, way) = (spread.truncate() * Vec2::new(1.0, 0.75), Vec2::from_angle(spread.z * 6.0));
        let points = (0..30).map(|step| (start + way * 0.01 * step as f32).extend(0.0).into()).collect();
        painter.paint(scene, Stroke { points, ..Stroke::new(Tool::Basic.brush(spread, 0.025)) })?;
    }
    Ok(())
}

/// What is left to wait for on closing: the last strokes' fsync, and the snapshot.
fn save(strokes: u32, watch: &mut Stopwatch) -> Result<()> {
    while watch.wants_more() {
        let folder = tempfile::tempdir()?;
        let (mut scene, mut painter, _) = open(folder.path())?;
        scatter(strokes, &mut scene, &mut painter)?;
        watch.time(|| painter.close(&scene))?;
    }
    Ok(())
}

fn reopen(strokes: u32, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (mut scene, mut painter, _) = open(folder.path())?;
    scatter(strokes, &mut scene, &mut painter)?;
    drop(painter);
    while watch.wants_more() {
        let (_, _, restored) = watch.time(|| open(folder.path()))?;
        ensure!(restored.notices.is_empty() && restored.strokes > 0, "the painting did not come back");
    }
    Ok(())
}
