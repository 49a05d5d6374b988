//! Times a live brush that is 100 texels wide and moves 20 texels a frame, and what goes with it.

use moodroom_assets::{Material, Mesh, Object, Picker, Ray, Scene, glam::Vec3};
use moodroom_painting::{Brush, Density, Painter, Picture, Stroke};
use std::{error::Error, time::Instant};

const FRAMES: usize = 600;
const EYE: Vec3 = Vec3::new(0.0, 0.0, 3.0);

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn measure(name: &str, mesh: Mesh, texels_per_metre: f32) -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::new();
    let (mesh, material) = (scene.add_mesh(mesh)?, scene.add_material(Material::default()));
    let id = scene.add(Object::shape(mesh, material));
    let picker = Picker::new(&scene);
    let ((), tree) = timed(|| picker.build_all());
    let mut painter = Painter::with_picker(picker.clone());
    let (prepared, layout) = timed(|| painter.prepare(&mut scene, id, Density::PerMetre(texels_per_metre)));
    prepared?;

    let brush = Brush { radius: 50.0 / texels_per_metre, ..Brush::default() };
    painter.begin(&mut scene, Stroke { from: Some(EYE), ..Stroke::new(brush) })?;
    let (mut frames, mut angle) = (Vec::new(), 0.0_f32);
    for frame in 0..FRAMES {
        let spiral = 0.1 + 0.3 * frame as f32 / FRAMES as f32;
        angle += 20.0 / texels_per_metre / spiral;
        let direction = (Vec3::new(angle.cos(), angle.sin(), 0.0) * spiral - EYE).normalize();
        let point = picker.cast(Ray { origin: EYE, direction }, f32::INFINITY).map(|hit| hit.position);
        let (painted, took) = timed(|| painter.extend(&mut scene, point));
        frames.push(painted.map(|()| took)?);
    }
    frames.sort_by(f64::total_cmp);
    let (median, slow) = (frames[FRAMES / 2], frames[FRAMES * 95 / 100]);
    let (_, finish) = timed(|| painter.finish(&scene));
    let (_, picture) = timed(|| Picture::of(&scene, id, [224, 224]));
    let (_, undo) = timed(|| painter.undo(&mut scene));
    println!("{name}, in ms: tree {tree:.1}, layout {layout:.1}, frame {median:.3} (95%: {slow:.3}),");
    println!("  finish {finish:.1}, undo {undo:.1}, picture {picture:.1}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    measure("canvas of 4096² texels", Mesh::cuboid(Vec3::new(1.0, 1.0, 0.02)), 4096.0)?;
    measure("wall of 37 × 15 m", Mesh::cuboid(Vec3::new(37.0, 15.0, 0.2)), 1000.0)?;
    measure("ball of a million triangles", Mesh::sphere(0.5, 1000, 501), 2048.0)
}
