//! A stroke between touching down and lifting: it finds the tiles that each new piece reaches, and covers them.

use super::sheets::{Sheets, is_double_sided};
use crate::{
    MAX_TILES, PaintError, Point, Stroke, Tool,
    curve::{Curve, Swath},
    hairs::Ground,
    history::{LayerChange, free_if_clear},
    marks::Tip,
    sight::side_seen,
    wet::{Piece, Setting, WetTile, paint_of},
};
use moodroom_assets::{Capsule, ObjectId, PaintLayer, Picker, PlacedTriangle, Scene, TileAt};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// Pieces and tiles that are worked on at once. They bound the memory that a huge stroke needs.
const PIECES_AT_ONCE: usize = 64;
const TILES_AT_ONCE: usize = 256;
/// Fewer tiles stay on the caller's thread, so that a frame does not queue behind other users of the thread pool.
const TILES_WORTH_THREADS: usize = 64;
/// The same for a stroke that is painted whole, for which no frame waits.
const TILES_WORTH_THREADS_IF_WHOLE: usize = 4;
/// A stroke may pass over this many tiles, hidden ones included.
const MAX_WET_TILES: usize = 4 * MAX_TILES;

type Place = (ObjectId, TileAt);

pub(super) struct LiveStroke {
    pub stroke: Stroke,
    /// Whether a fill goes under the paint that it meets.
    pub behind: bool,
    /// Whether all of its points come at once.
    pub is_whole: bool,
    curve: Curve,
    tiles: BTreeMap<Place, WetTile>,
    /// The tiles that the brush was last on, and those under the curve's tail.
    under_brush: Vec<Place>,
    under_tail: BTreeSet<Place>,
    /// The objects that the brush's hairs have touched.
    felt: BTreeSet<ObjectId>,
    /// The most tiles that the scene may have. One that came with more than the limit can still be erased.
    most_tiles: usize,
}

pub(super) fn tiles_in(scene: &Scene) -> usize {
    scene.paint_layers().map(|(_, layer)| layer.tiles.len()).sum()
}

impl LiveStroke {
    pub fn new(stroke: Stroke, scene: &Scene) -> Self {
        let (curve, tiles, under_brush, under_tail, felt) = Default::default();
        Self {
            stroke,
            behind: false,
            is_whole: false,
            curve,
            tiles,
            under_brush,
            under_tail,
            felt,
            most_tiles: tiles_in(scene).max(MAX_TILES),
        }
    }

    pub fn extend(
        &mut self,
        scene: &mut Scene,
        picker: &Picker,
        sheets: &mut Sheets,
        points: impl Iterator<Item = Point>,
    ) -> Result<(), PaintError> {
        let (first, tool) = (self.stroke.points.len(), self.stroke.brush.tool);
        for point in points {
            point.check(self.stroke.points.len())?;
            if self.stroke.points.last().is_none_or(|last| *last != point && tool != Tool::Fill) {
                self.stroke.points.push(point);
            }
        }
        let new = first..self.stroke.points.len();
        if new.is_empty() {
            return Ok(());
        } else if tool == Tool::Fill {
            return self.fill(scene, picker, sheets);
        }

        let (lifted, mut pieces) = (std::mem::take(&mut self.under_tail), Vec::new());
        lifted.iter().for_each(|place| self.tiles.get_mut(place).into_iter().for_each(WetTile::lift_tail));
        for index in new.clone() {
            let (point, is_last) = (self.stroke.points[index], index + 1 == new.end);
            if tool == Tool::Basic {
                pieces.push(Piece::Straight(self.stroke.segment(index)));
            } else {
                pieces.extend(self.follow_curve(scene, picker, point, is_last).into_iter().map(Piece::Curved));
            }
            if is_last || pieces.len() >= PIECES_AT_ONCE {
                self.draw(scene, picker, sheets, &std::mem::take(&mut pieces))?;
            }
        }
        let tip = Tip::of(&self.stroke);
        lifted.into_iter().for_each(|place| self.mix(scene, sheets, &tip, place));
        Ok(())
    }

    fn follow_curve(&mut self, scene: &Scene, picker: &Picker, point: Point, with_tail: bool) -> Vec<Swath> {
        let paint_before = &|id, layer: &PaintLayer, uv| {
            let (at, texel) = layer.texel_at(uv);
            let untouched = || layer.tiles.get(&at).map(|tile| paint_of(tile[texel])).unwrap_or_default();
            self.tiles.get(&(id, at)).map_or_else(untouched, |wet| wet.paint_before(texel))
        };
        let (brush, eye, felt) = (&self.stroke.brush, self.stroke.from, &mut self.felt);
        let ground = &mut Ground { brush, eye, scene, picker, paint_before, felt };
        let mut swaths = self.curve.push(point, ground);
        if with_tail {
            swaths.extend(self.curve.tail(ground));
        }
        swaths
    }

    fn draw(
        &mut self,
        scene: &mut Scene,
        picker: &Picker,
        sheets: &mut Sheets,
        pieces: &[Piece],
    ) -> Result<(), PaintError> {
        let mut reached = BTreeMap::<Place, Vec<&Piece>>::new();
        for piece in pieces {
            let places = self.tiles_near(scene, picker, sheets, piece.reach())?;
            places.into_iter().for_each(|place| reached.entry(place).or_default().push(piece));
            if reached.len() > MAX_WET_TILES {
                return Err(PaintError::TooMuchPaint);
            }
        }
        Vec::from_iter(reached).chunks(TILES_AT_ONCE).try_for_each(|work| {
            self.cover(scene, picker, sheets, work);
            self.check_size(scene)
        })
    }

    pub fn check_size(&self, scene: &Scene) -> Result<(), PaintError> {
        let is_over = tiles_in(scene) > self.most_tiles || self.tiles.len() > MAX_WET_TILES;
        if is_over { Err(PaintError::TooMuchPaint) } else { Ok(()) }
    }

    fn tiles_near(
        &self,
        scene: &Scene,
        picker: &Picker,
        sheets: &mut Sheets,
        reach: &Capsule,
    ) -> Result<FxHashSet<Place>, PaintError> {
        let (mut near, mut places) = (Vec::<PlacedTriangle>::new(), FxHashSet::default());
        let counts =
            |id| self.stroke.may_paint(id) && (self.stroke.brush.tool != Tool::Eraser || scene.paint(id).is_some());
        picker.triangles_in_capsule(*reach, counts, |triangle| near.push(triangle));
        for triangles in near.chunk_by(|a, b| a.object == b.object) {
            let id = triangles[0].object;
            let mirrored = picker.shape(id).is_some_and(|(_, place)| place.matrix3.determinant() < 0.0);
            let double_sided = is_double_sided(scene, id);
            let faces_eye = |near: &PlacedTriangle| {
                self.stroke.from.is_none_or(|eye| side_seen(eye, near.corners, mirrored, double_sided).is_some())
            };
            if !triangles.iter().any(faces_eye) {
                continue;
            }
            sheets.make_ready(scene, picker, id)?;
            let Some(target) = sheets.target(scene, picker, id) else { continue };
            for near in triangles {
                // On a fine mesh, most triangles lie on tiles that others have already reached.
                let [low, high] = target.sheet.tiles_around(&target.sheet.triangle(near.triangle));
                let is_known = (low.y..high.y).all(|y| (low.x..high.x).all(|x| places.contains(&(id, [x, y]))));
                if !is_known && faces_eye(near) {
                    target.tiles_near(near.triangle, reach, &mut |at| _ = places.insert((id, at)));
                }
                if places.len() > MAX_WET_TILES {
                    return Err(PaintError::TooMuchPaint);
                }
            }
        }
        Ok(places)
    }

    pub fn tile(&mut self, scene: &Scene, sheets: &Sheets, place @ (id, at): Place) -> &mut WetTile {
        let is_ours = |layer: &&PaintLayer| sheets.get(id).is_some_and(|sheet| sheet.describes(layer));
        self.tiles.entry(place).or_insert_with(|| WetTile::over(scene.paint(id).filter(is_ours), at))
    }

    /// `work` is sorted.
    fn cover(&mut self, scene: &mut Scene, picker: &Picker, sheets: &Sheets, work: &[(Place, Vec<&Piece>)]) {
        let (places, tip) = (Vec::from_iter(work.iter().map(|&(place, _)| place)), Tip::of(&self.stroke));
        for left in self.under_brush.iter().filter(|place| places.binary_search(place).is_err()) {
            self.tiles.entry(*left).and_modify(WetTile::brush_has_left);
        }
        let mut wet: Vec<_> = places.iter().map(|&place| std::mem::take(self.tile(scene, sheets, place))).collect();
        let cover = |(tile, &((id, at), ref pieces)): (&mut WetTile, &(Place, Vec<&Piece>))| {
            let has_work = tip.brush.tool != Tool::Eraser || tile.before.is_some();
            if let Some(target) = sheets.target(scene, picker, id).filter(|_| has_work) {
                tile.cover(&Setting { tip: &tip, eye: self.stroke.from, picker, target, at }, pieces);
            }
        };
        if work.len() < if self.is_whole { TILES_WORTH_THREADS_IF_WHOLE } else { TILES_WORTH_THREADS } {
            wet.iter_mut().zip(work).for_each(cover);
        } else {
            wet.par_iter_mut().zip(work).for_each(cover);
        }
        for (tile, &place) in wet.into_iter().zip(&places) {
            self.under_tail.extend(tile.has_tail().then_some(place));
            self.tiles.insert(place, tile);
            self.mix(scene, sheets, &tip, place);
        }
        self.under_brush = places;
    }

    /// Shows what has changed on a tile.
    pub fn mix(&mut self, scene: &mut Scene, sheets: &Sheets, tip: &Tip, place @ (id, at): Place) {
        let Some(wet) = self.tiles.get_mut(&place) else { return };
        let runs = wet.take_changed();
        if runs.is_empty() {
            return;
        }
        sheets.give_layer(scene, id);
        scene.paint_tile_mut(id, at).into_iter().for_each(|tile| wet.mix_into(tile, &runs, tip, self.behind));
        if tip.sculpts(wet.relief_before.is_some()) {
            scene.relief_tile_mut(id, at).into_iter().for_each(|relief| wet.sculpt_into(relief, &runs, tip));
        }
        free_if_clear(scene, id, at);
    }

    /// What would undo the stroke. It is empty if the stroke left no mark.
    pub fn changes(&self, scene: &Scene) -> Vec<LayerChange> {
        let mixed = Vec::from_iter(self.tiles.iter().filter(|(_, wet)| wet.was_mixed));
        let change = |tiles: &[(&Place, &WetTile)]| {
            let were =
                tiles.iter().map(|(place, wet)| (place.1, (wet.before.as_deref(), wet.relief_before.as_deref())));
            LayerChange::of(tiles[0].0.0, scene.paint(tiles[0].0.0)?, were)
        };
        mixed.chunk_by(|a, b| a.0.0 == b.0.0).filter_map(change).collect()
    }

    pub fn take_back(self, scene: &mut Scene) {
        let changes = self.changes(scene);
        drop(self);
        changes.into_iter().for_each(|mut change| change.swap(scene));
    }

    /// The objects that shaped the stroke: they kept paint off others, or the brush felt them.
    pub fn blockers(&self) -> BTreeSet<ObjectId> {
        self.tiles.values().flat_map(|tile| &tile.blockers).chain(&self.felt).copied().collect()
    }
}
