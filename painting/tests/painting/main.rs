//! Paint is checked as a renderer reads it, against the brush's formula evaluated in three dimensions.

mod brush;
mod files;
mod journal;
mod picture;
mod tools;
mod undo;

use fastrand::Rng;
use glam::{U16Vec2, U16Vec4, Vec2, Vec3, Vec4};
use moodroom_assets::{Material, Mesh, Object, ObjectId, PaintLayer, PaintTile, Scene, TILE_SIDE, TileAt};
use moodroom_painting::{Brush, Point, Stroke};
use std::{collections::BTreeMap, sync::Arc};

fn add(scene: &mut Scene, name: &str, mesh: Mesh, at: Vec3) -> ObjectId {
    let (mesh, white) = (scene.add_mesh(mesh).unwrap(), scene.add_material(Material::matte(Vec3::ONE)));
    scene.add(Object::shape(mesh, white).named(name).at(at))
}

/// A rectangle that faces +z.
fn wall(width: f32, height: f32) -> Mesh {
    Mesh::grid([1, 1], |uv| (Vec3::new((uv.x - 0.5) * width, (0.5 - uv.y) * height, 0.0), Vec3::Z))
}

fn stroke(color: Vec3, radius: f32, points: impl IntoIterator<Item = Vec3>) -> Stroke {
    let points = points.into_iter().map(Point::from).collect();
    Stroke { points, ..Stroke::new(Brush { color, radius, ..Brush::default() }) }
}

/// A wall, and a ball that stands in front of part of it.
fn still_life() -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, "wall", wall(0.3, 0.3), Vec3::ZERO);
    add(&mut scene, "ball", Mesh::sphere(0.03, 12, 8), Vec3::new(0.0, 0.0, 0.04));
    scene
}

/// Any stroke across the still life's wall.
fn scribble(rng: &mut Rng) -> Stroke {
    let mut between = |low: f32, high: f32| low + rng.f32() * (high - low);
    let color = Vec3::from_array([(); 3].map(|()| between(0.0, 1.0)));
    let brush = Brush {
        color,
        radius: between(0.01, 0.04),
        hardness: between(0.0, 1.0),
        strength: between(0.3, 1.0),
        ..Brush::default()
    };
    let from = Some(Vec3::new(between(-0.5, 0.5), between(-0.5, 0.5), 1.0)).filter(|_| between(0.0, 1.0) < 0.7);
    let mut point =
        || Point { position: Vec3::new(between(-0.12, 0.12), between(-0.12, 0.12), 0.0), pressure: between(0.3, 1.0) };
    Stroke { brush, from, only: None, points: (0..6).map(|_| point()).collect() }
}

/// Every tile that has any paint, by its object's name.
fn texels(scene: &Scene) -> BTreeMap<(String, TileAt), Arc<PaintTile>> {
    let tiles = scene.paint_layers().flat_map(|(id, layer)| {
        layer.tiles.iter().map(move |(&at, tile)| ((scene.object(id).unwrap().name.clone(), at), tile.clone()))
    });
    tiles.filter(|(_, tile)| tile.iter().any(|texel| *texel != [0; 4])).collect()
}

fn bilinear(layer: &PaintLayer, uv: Vec2) -> Vec4 {
    let at = uv * U16Vec2::from(layer.size).as_vec2() * TILE_SIDE as f32 - 0.5;
    let texel = |step: Vec2| {
        let [x, y] = (at.floor() + step).to_array().map(|at| at as usize);
        let tile = layer.tiles.get(&[x, y].map(|at| (at / TILE_SIDE) as u16));
        U16Vec4::from(tile.map_or([0; 4], |tile| tile[y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE])).as_vec4() / 65535.0
    };
    let share = at - at.floor();
    texel(Vec2::ZERO).lerp(texel(Vec2::X), share.x).lerp(texel(Vec2::Y).lerp(texel(Vec2::ONE), share.x), share.y)
}

/// Points all over an object, a quarter of them exactly on edges, each with the paint there.
fn samples(scene: &Scene, id: ObjectId) -> Vec<(Vec3, Vec4)> {
    let (placed, mut rng) = (scene.placed(id).unwrap(), Rng::with_seed(1));
    let sample = |_| {
        let triangle = rng.usize(..placed.mesh.triangles().len());
        let mut weights = Vec3::from_array([(); 3].map(|()| -(1.0 - rng.f32()).ln() + 1e-9));
        weights[rng.usize(..3)] *= if rng.u8(..4) == 0 { 0.0 } else { 1.0 };
        let [u, v, w] = (weights / weights.element_sum()).to_array();
        let [a, b, c] = placed.mesh.triangle_positions(triangle);
        let paint = scene.paint(id).map_or(Vec4::ZERO, |layer| {
            let [a, b, c] = layer.uvs.as_chunks().0[triangle];
            bilinear(layer, a * u + b * v + c * w)
        });
        (placed.world_from_object.transform_point3(a * u + b * v + c * w), paint)
    };
    (0..60_000).map(sample).collect()
}
