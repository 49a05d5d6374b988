//! The painted part of a wall, or of anything else that is no canvas.

use super::{Face, HeadOn, Picture, draw, faces_of, in_proportion, main_normal};
use crate::sheet::paint_on;
use glam::{U16Vec2, Vec2, Vec3};
use moodroom_assets::{Aabb, ObjectId, PaintLayer, Scene, atlas::TexelTriangle};
use rustc_hash::FxHashMap;

/// The bare surface around the paint, as a share of its longer side.
const MARGIN: f32 = 0.1;
/// Parts of the object that are this many metres nearer than all its paint are left out, as they would hide it.
const IN_FRONT: f32 = 0.02;

impl Picture {
    /// As [`Self::fitting`], but facing the object's paint, if it has any, and showing little else.
    pub fn close_up(scene: &Scene, object: ObjectId, longer_side: u32) -> Option<Self> {
        let placed = scene.placed(object)?;
        let faces = faces_of(placed.mesh, placed.world_from_object);
        let layer = paint_on(scene, &placed);
        let spots = FxHashMap::from_iter(layer.iter().flat_map(|layer| painted_spots(layer)));
        let by_paint = |face: &Face| {
            let area = face.area.normalize_or_zero() * spots.get(&face.triangle)?.len() as f32;
            Some(Face { area, ..face.clone() })
        };
        let normal = main_normal(&Vec::from_iter(faces.iter().filter_map(by_paint)));
        let Some(mut view) = normal.and_then(|normal| HeadOn::new(&faces, normal)) else {
            return Self::fitting(scene, object, longer_side);
        };

        let in_view = view.faces.iter().flat_map(|(triangle, [a, b, c])| {
            spots.get(triangle).into_iter().flatten().map(move |weights| a * weights.x + b * weights.y + c * weights.z)
        });
        let paint = Aabb::around(in_view);
        let margin = (MARGIN * (paint.size().truncate() * view.size).max_element()).max(IN_FRONT) / view.size;
        let (low, high) =
            ((paint.min.truncate() - margin).max(Vec2::ZERO), (paint.max.truncate() + margin).min(Vec2::ONE));
        view.size *= high - low;
        view.faces.retain(|(_, corners)| corners.iter().any(|corner| corner.z < paint.max.z + IN_FRONT));
        for corner in view.faces.iter_mut().flat_map(|(_, corners)| corners) {
            *corner = ((corner.truncate() - low) / (high - low)).extend(corner.z);
        }
        draw(scene, &placed, &view, in_proportion(view.size, longer_side))
    }
}

/// Each triangle that lies on painted tiles, with the barycentric weights of its nearest point to each.
fn painted_spots(layer: &PaintLayer) -> impl Iterator<Item = (usize, Vec<Vec3>)> {
    let on_triangle = |(triangle, &uvs): (usize, &[Vec2; 3])| {
        let tiles = TexelTriangle::new(uvs, U16Vec2::from(layer.size).as_uvec2().into()).texels(0.5);
        let painted = tiles.filter(|tile| layer.tiles.contains_key(&tile.at.map(|at| at as u16)));
        let spots = Vec::from_iter(painted.map(|tile| tile.weights));
        (!spots.is_empty()).then_some((triangle, spots))
    };
    layer.uvs.as_chunks().0.iter().enumerate().filter_map(on_triangle)
}
