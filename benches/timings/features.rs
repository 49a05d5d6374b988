//! Each feature's timings. A new feature adds a line to [`ALL`] and a function below it.

use crate::{
    scenes,
    stopwatch::{Feature, Stopwatch},
};
use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3};
use moodroom_assets::{
    Material, Mesh, Object, Scene, Sky,
    atlas::{Charts, Spacing},
};
use moodroom_baker::Quality;
use moodroom_painting::{Brush, Density, Painter, Stroke};
use moodroom_renderer::{Gpu, Renderer};

pub const ALL: &[Feature] = &[
    Feature { name: "scene/move-one", small: (1000, "objects"), time: |count, watch| move_objects(count, 1, watch) },
    Feature {
        name: "scene/move-all",
        small: (1000, "objects"),
        time: |count, watch| move_objects(count, count, watch),
    },
    Feature { name: "scene/add-remove", small: (1000, "objects"), time: add_and_remove },
    Feature { name: "gltf/load", small: (100, "meshes"), time: load },
    Feature { name: "prefabs/load", small: (1000, "instances"), time: crate::prefabs::load },
    Feature { name: "prefabs/move-one", small: (1000, "instances"), time: crate::prefabs::move_one },
    Feature { name: "atlas/unwrap", small: (10_000, "triangles"), time: unwrap },
    Feature { name: "bake/draft", small: (20, "objects"), time: bake },
    Feature { name: "paint/stroke", small: (30, "centimetres"), time: stroke },
    Feature { name: "paint/undo", small: (30, "centimetres"), time: undo },
    Feature { name: "net/list", small: (1000, "songs"), time: crate::servers::list },
    Feature { name: "net/radio", small: (60, "seconds"), time: crate::servers::radio },
];

/// With the renderer's catching up, as a frame pays for both.
fn move_objects(count: u32, moved: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, crates) = scenes::crates(count)?;
    let mut renderer = Renderer::new(&Gpu::headless()?, &scene)?;
    while watch.wants_more() {
        watch.time(|| {
            for &id in &crates[..moved as usize] {
                scene.edit(id, |object| object.transform.translation.y += 0.001);
            }
            renderer.update(&scene);
        });
    }
    Ok(())
}

fn add_and_remove(count: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, _) = scenes::crates(count)?;
    let (mesh, material) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE))?, scene.add_material(Material::default()));
    let mut renderer = Renderer::new(&Gpu::headless()?, &scene)?;
    while watch.wants_more() {
        watch.time(|| {
            let id = scene.add(Object::shape(mesh, material));
            renderer.update(&scene);
            scene.remove(id);
            renderer.update(&scene);
        });
    }
    Ok(())
}

fn load(meshes: u32, watch: &mut Stopwatch) -> Result<()> {
    let file = scenes::gltf(meshes);
    while watch.wants_more() {
        watch.time(|| Scene::from_gltf_bytes(file.as_bytes()))?;
    }
    Ok(())
}

fn unwrap(triangles: u32, watch: &mut Stopwatch) -> Result<()> {
    let stacks = (triangles / 4).isqrt();
    let (ball, spacing) = (Mesh::sphere(1.0, 2 * stacks, stacks), Spacing { gutter: 2, max_side: 4096, side_step: 4 });
    while watch.wants_more() {
        watch.time(|| Charts::new(&ball, &Affine3A::IDENTITY).lay_out(|_| 200.0, spacing))?;
    }
    Ok(())
}

fn bake(count: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, _) = scenes::crates(count)?;
    scene.set_sky(Sky::Uniform(Vec3::ONE));
    while watch.wants_more() {
        watch.time(|| moodroom_baker::bake(&scene, Quality::Draft))?;
    }
    Ok(())
}

/// A wall at a texel a millimetre, and a wavy stroke along it.
fn easel(centimetres: u32) -> Result<(Scene, Painter, Stroke)> {
    let mut scene = Scene::new();
    let (mesh, material) = (scene.add_mesh(Mesh::plane(Vec2::new(8.0, 1.0)))?, scene.add_material(Material::default()));
    let wall = scene.add(Object::shape(mesh, material));
    let mut painter = Painter::new(&scene);
    painter.prepare(&mut scene, wall, Density::PerMetre(1000.0))?;
    let point = |at: u32| Vec3::new(0.01 * at as f32, 0.0, 0.02 * (0.2 * at as f32).sin()).into();
    let brush = Brush { radius: 0.05, ..Brush::default() };
    let stroke =
        Stroke { from: Some(2.0 * Vec3::Y), points: (0..=centimetres).map(point).collect(), ..Stroke::new(brush) };
    Ok((scene, painter, stroke))
}

fn stroke(centimetres: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, mut painter, stroke) = easel(centimetres)?;
    while watch.wants_more() {
        ensure!(watch.time(|| painter.paint(&mut scene, stroke.clone()))?, "the stroke missed");
        painter.undo(&mut scene);
    }
    Ok(())
}

fn undo(centimetres: u32, watch: &mut Stopwatch) -> Result<()> {
    let (mut scene, mut painter, stroke) = easel(centimetres)?;
    while watch.wants_more() {
        painter.paint(&mut scene, stroke.clone())?;
        ensure!(watch.time(|| painter.undo(&mut scene)), "there was nothing to undo");
    }
    Ok(())
}
