//! One tile under a stroke that is still being made.
//!
//! A texel keeps the most cover that any segment has given it, and is mixed afresh from what it was before the stroke.
//! So neither the order of the segments nor their batching matters.

use crate::{
    Stroke,
    brush::Segment,
    sight::{Hidden, Sight},
    surface::{RUN, RUNS, Target, TileSurface},
};
use glam::{U16Vec4, Vec3, Vec4};
use moodroom_assets::{ObjectId, PaintTile, Picker, TileAt};
use std::{collections::BTreeSet, sync::Arc};

const FULL: f32 = u16::MAX as f32;

#[derive(Default)]
pub(crate) struct WetTile {
    /// The tile as the stroke found it, if there was one.
    pub before: Option<Arc<PaintTile>>,
    pub was_mixed: bool,
    /// The objects that have kept paint off it.
    pub blockers: BTreeSet<ObjectId>,
    /// Empty until the stroke covers a texel.
    runs: Vec<Cover>,
    /// The runs whose cover has risen since they were last mixed.
    risen: Vec<usize>,
    /// Large and quick to make again, so it is kept only while the brush is here.
    view: Option<(TileSurface, Option<Sight>)>,
}

#[derive(Clone, Copy, Default)]
struct Cover {
    texels: [u16; RUN],
    /// A bit for each texel that the eye cannot see.
    hidden: u16,
}

impl WetTile {
    pub fn over(before: Option<Arc<PaintTile>>) -> Self {
        Self { before, ..Self::default() }
    }

    pub fn cover(&mut self, stroke: &Stroke, segments: &[Segment], picker: &Picker, target: &Target, at: TileAt) {
        let (surface, sight) = self.view.get_or_insert_with(|| (TileSurface::new(target, at), None));
        for (index, run) in surface.runs.iter().enumerate() {
            let mut cover = None;
            for segment in segments.iter().filter(|segment| segment.comes_near(run.centre, run.radius)) {
                segment.cover(&stroke.brush, run, cover.get_or_insert([0.0; RUN]));
            }
            let Some(cover) = cover else { continue };
            self.runs.resize(RUNS, Cover::default());
            let (kept, mut has_risen) = (&mut self.runs[index], false);
            for (lane, cover) in cover.map(|cover| (cover * FULL + 0.5) as u16).into_iter().enumerate() {
                if cover <= kept.texels[lane] || kept.hidden & 1 << lane != 0 {
                    continue;
                }
                let hidden = stroke.from.filter(|_| kept.texels[lane] == 0).and_then(|eye| {
                    let sight = sight.get_or_insert_with(|| Sight::new(eye, picker, target, surface));
                    sight.hidden(picker, surface, index * RUN + lane)
                });
                if let Some(Hidden::Behind(blocker)) = hidden {
                    self.blockers.insert(blocker);
                }
                match hidden {
                    Some(_) => kept.hidden |= 1 << lane,
                    None => (kept.texels[lane], has_risen) = (cover, true),
                }
            }
            self.risen.extend(has_risen.then_some(index));
        }
    }

    pub fn needs_mixing(&self) -> bool {
        !self.risen.is_empty()
    }

    /// Lays the colour over what was there, in linear light and premultiplied, so that soft edges have no fringe.
    pub fn mix_into(&mut self, tile: &mut PaintTile, color: Vec3) {
        let paint = color.extend(1.0) * FULL;
        self.was_mixed = true;
        for index in self.risen.drain(..) {
            for (texel, cover) in (index * RUN..).zip(self.runs[index].texels) {
                let under = self.before.as_ref().map_or(Vec4::ZERO, |before| U16Vec4::from(before[texel]).as_vec4());
                tile[texel] = (under + (paint - under) * (f32::from(cover) / FULL) + 0.5).as_u16vec4().into();
            }
        }
    }

    pub fn brush_has_left(&mut self) {
        (self.view, self.risen) = (None, Vec::new());
    }
}
