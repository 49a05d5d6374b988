//! One tile under a stroke that is still being made.
//!
//! A texel keeps the marks that the stroke has made on it, and is mixed afresh from what it was before the stroke. So
//! it does not matter how the points are batched, and a stroke never darkens itself.

use crate::{
    Tool,
    brush::{Segment, comes_near},
    curve::Swath,
    marks::{Mark, Tip},
    sight::{Hidden, Sight},
    surface::{RUN, RUNS, Run, Target, TileSurface},
};
use glam::{U16Vec4, Vec3, Vec4};
use moodroom_assets::{Capsule, ObjectId, PaintLayer, PaintTile, Picker, ReliefTile, TileAt};
use std::{collections::BTreeSet, sync::Arc};

pub(crate) const FULL: f32 = u16::MAX as f32;

pub(crate) fn to_bits(share: f32) -> u16 {
    (share * FULL + 0.5) as u16
}

fn share_of(bits: u16) -> f32 {
    f32::from(bits) * (1.0 / FULL)
}

pub(crate) fn paint_of(bits: [u16; 4]) -> Vec4 {
    U16Vec4::from(bits).as_vec4() * (1.0 / FULL)
}

fn texel_of(paint: Vec4) -> [u16; 4] {
    (paint * FULL + 0.5).as_u16vec4().into()
}

/// A piece of a stroke.
pub(crate) enum Piece {
    Straight(Segment),
    Curved(Swath),
}

impl Piece {
    pub fn reach(&self) -> &Capsule {
        match self {
            Self::Straight(segment) => &segment.reach,
            Self::Curved(swath) => &swath.reach,
        }
    }
}

/// Where a tile's texels are, and which of them the eye sees. It is large, and quick to make again.
pub(crate) struct View {
    pub surface: TileSurface,
    sight: Option<Sight>,
}

/// What a tile needs to know of the stroke and its scene.
pub(crate) struct Setting<'a> {
    pub tip: &'a Tip,
    pub eye: Option<Vec3>,
    pub picker: &'a Picker,
    pub target: Target<'a>,
    pub at: TileAt,
}

#[derive(Default)]
pub(crate) struct WetTile {
    /// The tile and its relief as the stroke found them, if it had any.
    pub before: Option<Arc<PaintTile>>,
    pub relief_before: Option<Arc<ReliefTile>>,
    pub was_mixed: bool,
    /// The objects that have kept paint off it.
    pub blockers: BTreeSet<ObjectId>,
    /// Empty until the stroke covers a texel.
    runs: Vec<Cover>,
    /// The same, and only for tools that need them.
    bodies: Vec<Body>,
    /// Runs as they were before the stroke's tail passed over them, oldest first.
    under_tail: Vec<(usize, [u16; RUN], Body)>,
    /// The runs that have changed since they were last mixed.
    changed: Vec<usize>,
    /// Kept only while the brush is here.
    view: Option<View>,
}

#[derive(Clone, Copy, Default)]
struct Cover {
    texels: [u16; RUN],
    /// A bit for each texel that the eye has looked for, and for each of those that it cannot see.
    sought: u16,
    hidden: u16,
}

/// The rest of each texel's [`Mark`].
#[derive(Clone, Copy, Default)]
struct Body {
    bodies: [u16; RUN],
    loads: [[u16; 4]; RUN],
}

impl View {
    pub fn new(setting: &Setting) -> Self {
        Self { surface: TileSurface::new(&setting.target, setting.at), sight: None }
    }
}

impl WetTile {
    pub fn over(layer: Option<&PaintLayer>, at: TileAt) -> Self {
        let Some(layer) = layer else { return Self::default() };
        Self { before: layer.tiles.get(&at).cloned(), relief_before: layer.relief.get(&at).cloned(), ..Self::default() }
    }

    pub fn paint_before(&self, texel: usize) -> Vec4 {
        self.before.as_ref().map_or(Vec4::ZERO, |before| paint_of(before[texel]))
    }

    pub fn cover(&mut self, setting: &Setting, pieces: &[&Piece]) {
        let mut view = self.view.take().unwrap_or_else(|| View::new(setting));
        for index in 0..RUNS {
            let (run, mut straight) = (&view.surface.runs[index], None);
            let (centre, radius) = (run.centre, run.radius);
            for piece in pieces.iter().filter(|piece| comes_near(piece.reach(), centre, radius)) {
                match piece {
                    Piece::Straight(segment) => {
                        let run = &view.surface.runs[index];
                        let (cover, ragged) =
                            straight.get_or_insert_with(|| ([0.0; RUN], raggedness(setting.tip, run)));
                        segment.cover(&setting.tip.brush, run, ragged, cover);
                    }
                    Piece::Curved(swath) => self.sweep(setting, &mut view, index, swath),
                }
            }
            if let Some((cover, _)) = straight {
                for (texel, cover) in (index * RUN..).zip(&cover) {
                    self.raise(setting, &mut view, texel, to_bits(*cover));
                }
            }
        }
        self.view = Some(view);
    }

    /// Gives a texel this cover, if it has less and the eye sees it, and says whether it did.
    #[inline]
    pub fn raise(&mut self, setting: &Setting, view: &mut View, texel: usize, cover: u16) -> bool {
        let rises = cover > self.cover_of(texel) && self.is_seen(setting, view, texel);
        if rises {
            self.runs[texel / RUN].texels[texel % RUN] = cover;
            self.touch(texel / RUN);
        }
        rises
    }

    pub fn cover_of(&self, texel: usize) -> u16 {
        self.runs.get(texel / RUN).map_or(0, |run| run.texels[texel % RUN])
    }

    fn touch(&mut self, index: usize) {
        if self.changed.last() != Some(&index) {
            self.changed.push(index);
        }
    }

    #[inline]
    fn is_seen(&mut self, setting: &Setting, view: &mut View, texel: usize) -> bool {
        if self.runs.is_empty() {
            self.runs = vec![Cover::default(); RUNS];
        }
        let (run, bit) = (&mut self.runs[texel / RUN], 1 << (texel % RUN));
        if let Some(eye) = setting.eye.filter(|_| run.sought & bit == 0) {
            let View { surface, sight } = view;
            let sight = sight.get_or_insert_with(|| Sight::new(eye, setting.picker, &setting.target, surface));
            let hidden = sight.hidden(setting.picker, surface, texel);
            if let Some(Hidden::Behind(blocker)) = hidden {
                self.blockers.insert(blocker);
            }
            run.sought |= bit;
            run.hidden |= if hidden.is_some() { bit } else { 0 };
        }
        run.hidden & bit == 0
    }

    fn sweep(&mut self, setting: &Setting, view: &mut View, index: usize, swath: &Swath) {
        let (run, tool) = (view.surface.runs[index], setting.tip.brush.tool);
        for sweep in swath.sweeps.iter().filter(|sweep| sweep.may_reach(run.centre, run.radius)) {
            for (lane, position) in run.positions().enumerate() {
                let Some(mark) = setting.tip.mark(sweep, position) else { continue };
                if to_bits(mark.cover) == 0 || !self.is_seen(setting, view, index * RUN + lane) {
                    continue;
                }
                if self.bodies.is_empty() && (tool.has_hairs() || tool == Tool::Wash) {
                    self.bodies = vec![Body::default(); RUNS];
                }
                if swath.is_tail && self.under_tail.last().is_none_or(|&(saved, ..)| saved != index) {
                    let body = self.bodies.get(index).copied().unwrap_or_default();
                    self.under_tail.push((index, self.runs[index].texels, body));
                }
                let old = self.mark_of(index, lane);
                // A later pass lies on top. Puddles run together, so each goes by how deep it is here.
                let on_top =
                    mark.cover / if tool == Tool::Wash { mark.cover + old.cover } else { mark.cover.max(old.cover) };
                self.runs[index].texels[lane] = to_bits(mark.cover.max(old.cover));
                if let Some(Body { bodies, loads }) = self.bodies.get_mut(index) {
                    bodies[lane] = to_bits(old.body + (mark.body - old.body) * on_top);
                    loads[lane] = texel_of(old.load.lerp(mark.load, on_top));
                }
                self.touch(index);
            }
        }
    }

    fn mark_of(&self, index: usize, lane: usize) -> Mark {
        let (body, load) = self.bodies.get(index).map_or((0, [0; 4]), |run| (run.bodies[lane], run.loads[lane]));
        Mark { cover: share_of(self.runs[index].texels[lane]), body: share_of(body), load: paint_of(load) }
    }

    pub fn has_tail(&self) -> bool {
        !self.under_tail.is_empty()
    }

    pub fn lift_tail(&mut self) {
        while let Some((index, cover, body)) = self.under_tail.pop() {
            self.runs[index].texels = cover;
            self.bodies.get_mut(index).into_iter().for_each(|kept| *kept = body);
            self.changed.push(index);
        }
    }

    /// The runs to mix, each once.
    pub fn take_changed(&mut self) -> Vec<usize> {
        let mut is_changed = [false; RUNS];
        std::mem::take(&mut self.changed).into_iter().for_each(|index| is_changed[index] = true);
        (0..RUNS).filter(|&index| is_changed[index]).collect()
    }

    /// `behind` puts the brush's colour under the paint that is there.
    pub fn mix_into(&mut self, tile: &mut PaintTile, runs: &[usize], tip: &Tip, behind: bool) {
        let (before, own) = (self.before.as_deref().unwrap_or(&[[0; 4]; _]), tip.brush.color.extend(1.0) * FULL);
        self.was_mixed = true;
        for &index in runs {
            for (texel, cover) in (index * RUN..).zip(self.runs[index].texels) {
                tile[texel] = if matches!(tip.brush.tool, Tool::Basic | Tool::Fill) {
                    let under = U16Vec4::from(before[texel]).as_vec4();
                    let change = if behind { own * (1.0 - under.w / FULL) } else { own - under };
                    (under + change * (f32::from(cover) / FULL) + 0.5).as_u16vec4().into()
                } else if cover == 0 {
                    before[texel]
                } else {
                    texel_of(tip.blend(paint_of(before[texel]), &self.mark_of(index, texel % RUN)))
                };
            }
        }
    }

    pub fn sculpt_into(&self, relief: &mut ReliefTile, runs: &[usize], tip: &Tip) {
        let before = self.relief_before.as_deref().unwrap_or(&[0; _]);
        for texel in runs.iter().flat_map(|index| index * RUN..(index + 1) * RUN) {
            relief[texel] = to_bits(tip.sculpt(share_of(before[texel]), &self.mark_of(texel / RUN, texel % RUN)));
        }
    }

    pub fn brush_has_left(&mut self) {
        self.view = None;
        self.under_tail.shrink_to_fit();
    }
}

fn raggedness(tip: &Tip, run: &Run) -> [f32; RUN] {
    let mut ragged = [1.0; RUN];
    if tip.brush.noise > 0.0 {
        ragged.iter_mut().zip(run.positions()).for_each(|(ragged, position)| *ragged = tip.raggedness(position));
    }
    ragged
}
