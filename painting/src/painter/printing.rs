//! A picture laid on a flat object, as paint.

use super::Painter;
use crate::{
    MAX_TILES, PaintError,
    history::LayerChange,
    journal::Made,
    picture::HeadOn,
    sheet::{REACH, first_texel},
    wet::FULL,
};
use glam::{U16Vec4, UVec2, Vec2, Vec4};
use image::RgbaImage;
use moodroom_assets::{ObjectId, PaintTile, Picker, Scene, TILE_SIDE, TileAt, linear_from_srgb8};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

impl Painter {
    /// Lays an sRGB picture over the paint on a flat object's front, upright, centred and as large as fits whole. It is
    /// saved and undone like a stroke. Says whether it left a mark.
    ///
    /// The picture is sampled bilinearly, so shrink one that is far finer than the object's paint.
    pub fn lay_picture(&mut self, scene: &mut Scene, object: ObjectId, picture: RgbaImage) -> Result<bool, PaintError> {
        self.catch_up(scene);
        self.await_repainting(scene);
        let changes = self.print(scene, &self.picker.clone(), object, &picture)?;
        if changes.is_empty() {
            return Ok(false);
        }
        let (id, hash) = (fastrand::u64(..), xxh3_64_with_seed(picture.as_raw(), picture.width().into()));
        self.save_mark(scene, id, Made::Picture { hash, pixels: Some(Arc::new(picture)) }, &changes, []);
        self.history.push(id, changes);
        Ok(true)
    }

    pub(super) fn print(
        &mut self,
        scene: &mut Scene,
        stage: &Picker,
        object: ObjectId,
        picture: &RgbaImage,
    ) -> Result<Vec<LayerChange>, PaintError> {
        self.sheets.make_ready(scene, stage, object)?;
        self.sheets.give_layer(scene, object);
        let (mesh, world_from_object) = stage.shape(object).ok_or(PaintError::NoSurface)?;
        let (sheet, layer) = self.sheets.get(object).zip(scene.paint(object)).ok_or(PaintError::NoSurface)?;
        let view = HeadOn::front(mesh, world_from_object).ok_or(PaintError::NoSurface)?;

        let (pixels, print) = (UVec2::from(picture.dimensions()).as_vec2(), Print::new(picture));
        let extent = view.size * (pixels / view.size).max_element();
        let in_pixels = |corner: glam::Vec3| (corner.truncate() - 0.5) * extent + pixels / 2.0;
        let faces =
            FxHashMap::from_iter(view.faces.iter().map(|&(index, corners)| (index as u32, corners.map(in_pixels))));
        let tiles = (0..layer.size[0]).flat_map(|column| (0..layer.size[1]).map(move |row| [column, row]));
        let tiles = Vec::from_iter(tiles.filter(|&at| sheet.triangles_on(at).any(|it| faces.contains_key(&it))));
        let others = scene.paint_layers().filter(|&(id, _)| id != object).map(|(_, layer)| layer.tiles.len());
        if tiles.len() + others.sum::<usize>() > MAX_TILES {
            return Err(PaintError::TooMuchPaint);
        }

        let print_tile = |&at: &TileAt| {
            let before = layer.tiles.get(&at).map(|tile| &**tile);
            let mut tile: Box<PaintTile> = Box::new(before.copied().unwrap_or([[0; 4]; TILE_SIDE * TILE_SIDE]));
            let (origin, mut nearest) = (first_texel(at), [(f32::INFINITY, Vec2::ZERO); TILE_SIDE * TILE_SIDE]);
            for (triangle, &corners) in sheet.triangles_on(at).filter_map(|it| Some((it, faces.get(&it)?))) {
                let window = origin.to_array().map(|first| first..first + TILE_SIDE as u32);
                for texel in sheet.triangle(triangle).texels_in(REACH, window) {
                    let within = UVec2::from(texel.at) - origin;
                    let nearest = &mut nearest[within.y as usize * TILE_SIDE + within.x as usize];
                    if texel.distance < nearest.0.min(REACH) {
                        *nearest = (texel.distance, texel.blend(corners));
                    }
                }
            }
            for (texel, (_, pixel)) in tile.iter_mut().zip(nearest).filter(|(_, nearest)| nearest.0.is_finite()) {
                let ink = print.at(pixel);
                *texel = (ink * FULL + U16Vec4::from(*texel).as_vec4() * (1.0 - ink.w) + 0.5).as_u16vec4().into();
            }
            (before.unwrap_or(&[[0; 4]; _]) != &*tile).then_some((at, tile))
        };
        let (printed, before): (Vec<_>, _) = (tiles.par_iter().filter_map(print_tile).collect(), layer.clone());
        for (at, tile) in printed {
            scene.paint_tile_mut(object, at).into_iter().for_each(|old| *old = *tile);
        }
        Ok(Vec::from_iter(scene.paint(object).and_then(|after| LayerChange::between(object, &before, after))))
    }
}

struct Print<'a> {
    picture: &'a RgbaImage,
    linear: [f32; 256],
}

impl<'a> Print<'a> {
    fn new(picture: &'a RgbaImage) -> Self {
        Self { picture, linear: std::array::from_fn(|level| linear_from_srgb8(level as u8)) }
    }

    /// Linear and premultiplied, and clear outside the picture.
    fn at(&self, pixel: Vec2) -> Vec4 {
        /// In pixels. Rounding must not leave a bare line along an edge that the picture fills.
        const SLACK: f32 = 0.01;
        let size = UVec2::from(self.picture.dimensions());
        if !(size.min_element() > 0
            && pixel.cmpge(Vec2::splat(-SLACK)).all()
            && pixel.cmple(size.as_vec2() + SLACK).all())
        {
            return Vec4::ZERO;
        }
        let from_centres = (pixel - 0.5).max(Vec2::ZERO);
        let (first, share) = (from_centres.as_uvec2(), from_centres - from_centres.as_uvec2().as_vec2());
        let ink = |step: UVec2| {
            let [r, g, b, alpha] = self.picture[(first + step).min(size - 1).into()].0;
            let [r, g, b] = [r, g, b].map(|level| self.linear[usize::from(level)]);
            Vec4::new(r, g, b, 1.0) * (f32::from(alpha) / 255.0)
        };
        ink(UVec2::ZERO).lerp(ink(UVec2::X), share.x).lerp(ink(UVec2::Y).lerp(ink(UVec2::ONE), share.x), share.y)
    }
}
