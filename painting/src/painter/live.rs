//! A stroke between touching down and lifting: it finds the tiles that each new segment reaches, and covers them.

use super::sheets::{Sheets, is_double_sided};
use crate::{
    MAX_TILES, PaintError, Point, Stroke,
    brush::Segment,
    history::{LayerChange, Patch},
    sight::side_seen,
    wet::WetTile,
};
use moodroom_assets::{ObjectId, Picker, PlacedTriangle, Scene, TileAt};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// Segments and tiles that are worked on at once. They bound the memory that a huge stroke needs.
const SEGMENTS_AT_ONCE: usize = 64;
const TILES_AT_ONCE: usize = 256;
/// Fewer tiles stay on the caller's thread, so that a frame does not queue behind other users of the thread pool.
const TILES_WORTH_THREADS: usize = 64;
/// A stroke may pass over this many tiles, hidden ones included.
const MAX_WET_TILES: usize = 4 * MAX_TILES;

type Place = (ObjectId, TileAt);

pub(super) struct LiveStroke {
    pub stroke: Stroke,
    tiles: BTreeMap<Place, WetTile>,
    /// The tiles that the brush was last on.
    under_brush: Vec<Place>,
}

impl LiveStroke {
    pub fn new(stroke: Stroke) -> Self {
        Self { stroke, tiles: BTreeMap::new(), under_brush: Vec::new() }
    }

    pub fn extend(
        &mut self,
        scene: &mut Scene,
        picker: &Picker,
        sheets: &mut Sheets,
        points: impl Iterator<Item = Point>,
    ) -> Result<(), PaintError> {
        let mut segments = Vec::new();
        for point in points {
            point.check(self.stroke.points.len())?;
            if self.stroke.points.last() != Some(&point) {
                self.stroke.points.push(point);
                segments.push(self.stroke.segment(self.stroke.points.len() - 1));
            }
        }
        for segments in segments.chunks(SEGMENTS_AT_ONCE) {
            let mut reached = BTreeMap::<Place, Vec<Segment>>::new();
            for segment in segments {
                let places = self.tiles_near(scene, picker, sheets, segment)?;
                places.into_iter().for_each(|place| reached.entry(place).or_default().push(*segment));
                if reached.len().max(self.tiles.len()) > MAX_WET_TILES {
                    return Err(PaintError::TooMuchPaint);
                }
            }
            for work in Vec::from_iter(reached).chunks(TILES_AT_ONCE) {
                self.cover(scene, picker, sheets, work);
                if scene.paint_layers().map(|(_, layer)| layer.tiles.len()).sum::<usize>() > MAX_TILES {
                    return Err(PaintError::TooMuchPaint);
                }
            }
        }
        Ok(())
    }

    fn tiles_near(
        &self,
        scene: &Scene,
        picker: &Picker,
        sheets: &mut Sheets,
        segment: &Segment,
    ) -> Result<FxHashSet<Place>, PaintError> {
        let (mut near, mut places) = (Vec::<PlacedTriangle>::new(), FxHashSet::default());
        picker.triangles_in_capsule(segment.reach, |id| self.stroke.may_paint(id), |triangle| near.push(triangle));
        for triangles in near.chunk_by(|a, b| a.object == b.object) {
            let id = triangles[0].object;
            let mirrored = picker.shape(id).is_some_and(|(_, place)| place.matrix3.determinant() < 0.0);
            let double_sided = is_double_sided(scene, id);
            let faces_eye = |near: &&PlacedTriangle| {
                self.stroke.from.is_none_or(|eye| side_seen(eye, near.corners, mirrored, double_sided).is_some())
            };
            let mut facing = triangles.iter().filter(faces_eye).peekable();
            if facing.peek().is_some() {
                sheets.make_ready(scene, picker, id)?;
            }
            let Some(target) = sheets.target(scene, picker, id) else { continue };
            for near in facing {
                target.tiles_near(near.triangle, segment, &mut |at| _ = places.insert((id, at)));
                if places.len() > MAX_WET_TILES {
                    return Err(PaintError::TooMuchPaint);
                }
            }
        }
        Ok(places)
    }

    /// `work` is sorted.
    fn cover(&mut self, scene: &mut Scene, picker: &Picker, sheets: &Sheets, work: &[(Place, Vec<Segment>)]) {
        let places = Vec::from_iter(work.iter().map(|&(place, _)| place));
        for left in self.under_brush.iter().filter(|place| places.binary_search(place).is_err()) {
            self.tiles.entry(*left).and_modify(WetTile::brush_has_left);
        }
        let untouched = |&(id, at): &Place| {
            let layer = scene.paint(id).filter(|layer| sheets.get(id).is_some_and(|sheet| sheet.describes(layer)));
            WetTile::over(layer.and_then(|layer| layer.tiles.get(&at).cloned()))
        };
        let mut wet: Vec<_> = places.iter().map(|it| self.tiles.remove(it).unwrap_or_else(|| untouched(it))).collect();
        let cover = |(tile, ((id, at), segments)): (&mut WetTile, &(Place, Vec<Segment>))| {
            if let Some(target) = sheets.target(scene, picker, *id) {
                tile.cover(&self.stroke, segments, picker, &target, *at);
            }
        };
        if work.len() < TILES_WORTH_THREADS {
            wet.iter_mut().zip(work).for_each(cover);
        } else {
            wet.par_iter_mut().zip(work).for_each(cover);
        }
        for (mut tile, &(id, at)) in wet.into_iter().zip(&places) {
            if tile.needs_mixing() {
                sheets.give_layer(scene, id);
                scene.paint_tile_mut(id, at).into_iter().for_each(|it| tile.mix_into(it, self.stroke.brush.color));
            }
            self.tiles.insert((id, at), tile);
        }
        self.under_brush = places;
    }

    /// What would undo the stroke. It is empty if the stroke left no mark.
    pub fn changes(&self, scene: &Scene) -> Vec<LayerChange> {
        let change = |tiles: &[(&Place, &WetTile)]| {
            let &(object, _) = tiles[0].0;
            let layer = scene.paint(object)?;
            let mixed = tiles.iter().filter(|(_, wet)| wet.was_mixed);
            let patch = |&(&(_, at), wet): &(&Place, &WetTile)| {
                Patch::between(at, wet.before.as_deref(), layer.tiles.get(&at)?)
            };
            let patches: Vec<_> = mixed.filter_map(patch).collect();
            (!patches.is_empty()).then(|| LayerChange { object, uvs: layer.uvs.clone(), patches })
        };
        Vec::from_iter(&self.tiles).chunk_by(|a, b| a.0.0 == b.0.0).filter_map(change).collect()
    }

    pub fn take_back(self, scene: &mut Scene) {
        let changes = self.changes(scene);
        drop(self);
        changes.into_iter().for_each(|mut change| change.swap(scene));
    }

    /// The objects that kept paint off others.
    pub fn blockers(&self) -> BTreeSet<ObjectId> {
        self.tiles.values().flat_map(|tile| &tile.blockers).copied().collect()
    }
}
