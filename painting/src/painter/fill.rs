//! The fill tool: a flood from texel to texel over one object, across its tiles and its seams.

use super::{live::LiveStroke, sheets::Sheets};
use crate::{
    PaintError,
    contact::Contact,
    marks::Tip,
    surface::RUN,
    wet::{Setting, View, WetTile, to_bits},
};
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::{Capsule, ObjectId, PaintLayer, Picker, Scene, TILE_SIDE, TileAt};
use std::collections::BTreeMap;

/// Paint that differs by no more than this from that under the first point is part of its patch.
const ALIKE: f32 = 0.12;
/// Past the patch the flood climbs the soft rim of whatever bounds it, while each texel differs by this much more than
/// the last. So it leaves no halo, and does not cross the ridge.
const CLIMB: f32 = 0.002;
/// The difference at which the flood has faded out, on a rim that it cannot go behind.
const FADED: f32 = 0.6;
/// Neighbours in the layer that are more texels apart than this in the world are on different islands.
const APART: f32 = 4.0;
const STEPS: [[i32; 2]; 8] = [[0, -1], [0, 1], [-1, 0], [1, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];

/// The flood as it arrives at a texel.
#[derive(Clone, Copy)]
struct Front {
    texel: usize,
    /// The position of the texel that it comes from, and how much that differs.
    from: Vec3,
    difference: f32,
}

struct Flood {
    object: ObjectId,
    start: Vec3,
    /// The paint there.
    patch: Vec4,
    behind: bool,
    layout: PaintLayer,
    waiting: BTreeMap<TileAt, Vec<Front>>,
}

impl LiveStroke {
    pub(super) fn fill(&mut self, scene: &mut Scene, picker: &Picker, sheets: &mut Sheets) -> Result<(), PaintError> {
        let (tip, eye, point) = (Tip::of(&self.stroke), self.stroke.from, self.stroke.points[0].position);
        let contact = Contact::nearest(picker, point, tip.brush.radius, |id| self.stroke.may_paint(id));
        let Some(contact) = contact else { return Ok(()) };
        let (object, start) = (contact.on.object, contact.position);
        sheets.make_ready(scene, picker, object)?;
        let Some(target) = sheets.target(scene, picker, object) else { return Ok(()) };
        let layout = target.sheet.blank_layer();
        let (at, texel) = texel_of(&layout, &contact);
        let patch = self.tile(scene, sheets, (object, at)).paint_before(texel);
        self.behind = patch.w < ALIKE / 2.0;
        let waiting = BTreeMap::from([(at, vec![Front { texel, from: start, difference: 0.0 }])]);
        let mut flood = Flood { object, start, patch, behind: self.behind, layout, waiting };
        while let Some((at, mut fronts)) = flood.waiting.pop_first() {
            let tile = self.tile(scene, sheets, (object, at));
            fronts.retain(|front| tile.cover_of(front.texel) == 0);
            if !fronts.is_empty() {
                flood.spread(&Setting { tip: &tip, eye, picker, target, at }, tile, fronts);
                self.mix(scene, sheets, &tip, (object, at));
                self.check_size(scene)?;
            }
        }
        Ok(())
    }
}

fn texel_of(layout: &PaintLayer, contact: &Contact) -> (TileAt, usize) {
    let [a, b, c]: [Vec2; 3] = layout.uvs.as_chunks().0[contact.on.triangle as usize];
    layout.texel_at(a + (b - a) * contact.weights.y + (c - a) * contact.weights.z)
}

impl Flood {
    /// How unlike the patch some paint looks on white, or in its cover, from 0 to 1.
    fn difference(&self, paint: Vec4) -> f32 {
        let look = |paint: Vec4| (paint.truncate() + 1.0 - paint.w).max(Vec3::ZERO).map(f32::sqrt).extend(paint.w);
        if paint == self.patch { 0.0 } else { (look(paint) - look(self.patch)).abs().max_element() }
    }

    fn spread(&mut self, setting: &Setting, tile: &mut WetTile, mut fronts: Vec<Front>) {
        let (mut view, brush) = (View::new(setting), &setting.tip.brush);
        while let Some(Front { texel, from, difference: last }) = fronts.pop() {
            if tile.cover_of(texel) > 0 {
                continue;
            }
            let (run, owner) = (&view.surface.runs[texel / RUN], view.surface.owners[texel] as usize);
            let Some(texel_size) = view.surface.facets.get(owner).map(|facet| facet.texel_size) else { return };
            let (position, is_past_edge) = (run.position(texel % RUN), run.past_edge & 1 << (texel % RUN) != 0);
            let difference = self.difference(tile.paint_before(texel));
            let is_open = difference.max(last) <= ALIKE || difference > last.max(ALIKE - CLIMB) + CLIMB;
            let is_level = position.distance_squared(from) < 1e-12 && difference <= last;
            if !(is_open || is_level) || position.distance(from) > APART * texel_size {
                continue;
            }
            let fade = if self.behind { 1.0 } else { ((FADED - difference) / (FADED - ALIKE)).clamp(0.0, 1.0) };
            let distance = position.distance(self.start) / brush.radius * setting.tip.raggedness(position);
            if !tile.raise(setting, &mut view, texel, to_bits(setting.tip.profile(distance) * fade * brush.strength)) {
                continue;
            }
            let onward = |texel| Front { texel, from: position, difference };
            let (x, y) = ((texel % TILE_SIDE) as i32, (texel / TILE_SIDE) as i32);
            // It only climbs on the slant, as in a corner, or it would slip through a thin line.
            for [right, down] in STEPS {
                let (x, y, least) = (x + right, y + down, if right * down == 0 { 0.0 } else { ALIKE + CLIMB });
                let onward = |texel| Front { difference: difference.max(least), ..onward(texel) };
                let side = TILE_SIDE as i32;
                let next = (y.rem_euclid(side) * side + x.rem_euclid(side)) as usize;
                let at = [0, 1].map(|axis| setting.at[axis].wrapping_add_signed([x, y][axis].div_euclid(side) as i16));
                if at == setting.at {
                    let may_enter = tile.cover_of(next) == 0 && (least == 0.0 || tile.paint_before(next) != self.patch);
                    fronts.extend(may_enter.then(|| onward(next)));
                } else if at[0] < self.layout.size[0] && at[1] < self.layout.size[1] {
                    self.waiting.entry(at).or_default().push(onward(next));
                }
            }
            if is_past_edge {
                let edge = view.surface.nearest_point(texel);
                let ball = Capsule { start: edge, end: edge, radius: texel_size };
                let cross = |triangle| {
                    let Some(contact) = Contact::with(triangle, edge) else { return };
                    let (at, texel) = texel_of(&self.layout, &contact);
                    (if at == setting.at { &mut fronts } else { self.waiting.entry(at).or_default() })
                        .push(onward(texel));
                };
                setting.picker.triangles_in_capsule(ball, |id| id == self.object, cross);
            }
        }
    }
}
