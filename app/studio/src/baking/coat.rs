//! The paint that baked light has seen, and whether other paint would light the room otherwise.

use glam::{U16Vec4, UVec2, UVec4, Vec2};
use moodroom_assets::{ObjectId, PaintLayer, PaintTile, Placed, Scene, TILE_SIDE};
use std::{collections::BTreeMap, sync::Arc};

/// Square metres that go from white to black. So many change the light half a metre away by 1%.
const NOTICED_AREA: f32 = 0.008;
/// On a small object, this share of its surface is noticed.
const NOTICED_SHARE: f32 = 0.02;

/// All the paint on a scene's still shapes. It shares the scene's tiles.
#[derive(Clone, Default)]
pub(super) struct Coat(BTreeMap<ObjectId, PaintLayer>);

impl Coat {
    pub fn of(scene: &Scene) -> Self {
        let on_still = scene.paint_layers().filter(|&(id, _)| scene.placed(id).is_some_and(|it| it.is_still()));
        Self(on_still.map(|(id, layer)| (id, PaintLayer { relief: Default::default(), ..layer.clone() })).collect())
    }

    /// The same scene with this paint in place of its own.
    pub fn on(&self, scene: &Scene) -> Scene {
        let mut painted = scene.clone();
        scene.paint_layers().for_each(|(id, _)| painted.set_paint(id, None));
        self.0.iter().for_each(|(&id, layer)| painted.set_paint(id, Some(layer.clone())));
        painted
    }

    /// Whether the scene's paint bounces noticeably other light than this.
    pub fn differs_from(&self, scene: &Scene) -> bool {
        let noticed = |placed: Placed| {
            let (old, new) = (self.0.get(&placed.id), scene.paint(placed.id));
            let (surface, texels) = measure(&placed, new.or(old)?);
            let changed = changed_texels(old, new) * surface / texels;
            Some(changed / NOTICED_AREA.min(NOTICED_SHARE * surface)).filter(|share| share.is_finite())
        };
        scene.still_shapes().filter_map(noticed).sum::<f32>() >= 1.0
    }
}

/// A shape's surface in square metres, and in its layer's texels.
fn measure(placed: &Placed, layer: &PaintLayer) -> (f32, f32) {
    let size = UVec2::from(layer.size.map(u32::from)).as_vec2() * TILE_SIDE as f32;
    let areas = |(triangle, uvs): (usize, &[Vec2; 3])| {
        let [a, b, c] =
            placed.mesh.triangle_positions(triangle).map(|at| placed.world_from_object.transform_point3(at));
        let [u, v, w] = uvs.map(|uv| uv * size);
        Vec2::new((b - a).cross(c - a).length(), (v - u).perp_dot(w - u).abs()) / 2.0
    };
    (0..placed.mesh.triangles().len()).zip(layer.uvs.as_chunks().0).map(areas).sum::<Vec2>().into()
}

/// Each counts by the most that its colour or its cover has changed, from 0 to 1.
fn changed_texels(old: Option<&PaintLayer>, new: Option<&PaintLayer>) -> f32 {
    static CLEAR: PaintTile = [[0; 4]; _];
    let tile = |layer: Option<&PaintLayer>, at| layer?.tiles.get(at).cloned();
    let tiles = |layer: Option<&PaintLayer>| Vec::from_iter(layer.into_iter().flat_map(|it| it.tiles.keys().copied()));
    let mut places = [tiles(old), tiles(new)].concat();
    places.sort_unstable();
    places.dedup();
    let change = |at| match (tile(old, at), tile(new, at)) {
        (Some(old), Some(new)) if Arc::ptr_eq(&old, &new) => 0.0,
        (old, new) => {
            let wide = |texel: &[u16; 4]| UVec4::from(U16Vec4::from(*texel));
            let pairs = old.as_deref().unwrap_or(&CLEAR).iter().zip(new.as_deref().unwrap_or(&CLEAR));
            let most = pairs.map(|(old, new)| (wide(old).max(wide(new)) - wide(old).min(wide(new))).max_element());
            most.sum::<u32>() as f32 / f32::from(u16::MAX)
        }
    };
    places.iter().map(change).sum()
}
