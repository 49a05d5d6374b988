//! A row of hairs across the brush, which pick up wet paint and carry it along.

use crate::{Brush, Tool, blend::stir, contact::Contact, mix_pigments, tool::uv_of};
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::{ObjectId, PaintLayer, Picker, Ray, Scene};
use std::collections::BTreeSet;

const HAIRS: usize = 24;
/// Over how many radii a loaded brush trades what it has picked up for what is under it.
const DRAG: f32 = 1.5;
/// The same for a smudge, at no strength and at full strength.
const SMUDGE_DRAG: [f32; 2] = [0.3, 2.5];

#[derive(Clone, Copy, Default)]
pub(crate) struct Hairs {
    /// The unit vector from the first toward the last.
    pub side: Vec3,
    /// Premultiplied, as are the next.
    picked_up: [Vec4; HAIRS],
    /// What each lays down.
    loads: [Vec4; HAIRS],
}

impl Hairs {
    /// What is laid down at a place from −1 to 1 across the brush.
    pub fn load(&self, across: f32) -> Vec4 {
        let at = ((across + 1.0) * (HAIRS as f32 / 2.0) - 0.5).clamp(0.0, (HAIRS - 1) as f32);
        let first = (at as usize).min(HAIRS - 2);
        self.loads[first].lerp(self.loads[first + 1], at - first as f32)
    }
}

/// The scene as a brush feels it.
pub(crate) struct Ground<'a> {
    pub brush: &'a Brush,
    pub eye: Option<Vec3>,
    pub scene: &'a Scene,
    pub picker: &'a Picker,
    /// The paint as the stroke found it, so that it does not matter how much of the stroke has been drawn.
    pub paint_before: &'a dyn Fn(ObjectId, &PaintLayer, Vec2) -> Vec4,
    /// Every object that has had a say. A replay needs them too.
    pub felt: &'a mut BTreeSet<ObjectId>,
}

impl Ground<'_> {
    /// Whether the brush picks paint up.
    pub fn is_felt(&self) -> bool {
        self.brush.tool == Tool::Smudge || self.brush.tool.has_hairs() && self.brush.wetness > 0.0
    }

    /// A direction along the surface, for a brush that has not moved.
    pub fn any_direction(&mut self, position: Vec3) -> Vec3 {
        self.normal(position).map_or(Vec3::X, |normal| normal.any_orthonormal_vector())
    }

    /// Out of the nearest surface, on the painter's side.
    fn normal(&mut self, position: Vec3) -> Option<Vec3> {
        let Contact { on, normal, .. } = Contact::nearest(self.picker, position, self.brush.radius, |_| true)?;
        self.felt.insert(on.object);
        let front = self.picker.shape(on.object)?.1.matrix3.determinant();
        Some(normal * self.eye.map_or(front, |eye| normal.dot(eye - position)).signum())
    }

    /// The hairs at a place, having `moved` so many radii since the `last`.
    pub fn touch(&mut self, last: Option<&Hairs>, position: Vec3, ahead: Vec3, pressure: f32, moved: f32) -> Hairs {
        let (mut hairs, brush) = (last.copied().unwrap_or_default(), *self.brush);
        if !brush.tool.has_hairs() {
            return hairs;
        }
        let normal = self.normal(position);
        let side = normal.and_then(|normal| ahead.cross(normal).try_normalize());
        let side = side.or(hairs.side.reject_from_normalized(ahead).try_normalize());
        let side = side.unwrap_or_else(|| ahead.any_orthonormal_vector());
        hairs.side = if side.dot(hairs.side) < 0.0 { -side } else { side };

        let is_smudge = brush.tool == Tool::Smudge;
        let drag = if is_smudge { SMUDGE_DRAG[0] + (SMUDGE_DRAG[1] - SMUDGE_DRAG[0]) * brush.strength } else { DRAG };
        for (hair, (picked_up, load)) in hairs.picked_up.iter_mut().zip(&mut hairs.loads).enumerate() {
            let across = (hair as f32 + 0.5) * (2.0 / HAIRS as f32) - 1.0;
            let tip = position + hairs.side * across * brush.radius * pressure;
            if let Some(under) = normal.filter(|_| self.is_felt()).and_then(|normal| self.paint_under(tip, normal)) {
                // Some hairs hold on longer than others, which leaves streaks.
                let drag = drag * (0.6 + 0.8 * (hair * 7 % 11) as f32 / 10.0);
                // A clean finger loads at once.
                let drag = if is_smudge { drag * (1.0 - 0.9 * (under.w - picked_up.w).max(0.0)) } else { drag };
                *picked_up = stir(*picked_up, under, if last.is_some() { moved / (moved + drag) } else { 1.0 });
            }
            *load = *picked_up;
            if !is_smudge {
                let dirt = picked_up.truncate() / picked_up.w.max(f32::MIN_POSITIVE);
                *load = mix_pigments(brush.color, dirt, brush.wet_share() * picked_up.w).extend(1.0);
            }
        }
        hairs
    }

    /// On the surface that is nearest below a hair's tip, or else above it.
    fn paint_under(&mut self, tip: Vec3, normal: Vec3) -> Option<Vec4> {
        let hit = [1.0 / 16.0, 1.0].into_iter().find_map(|share| {
            let lift = self.brush.radius * share;
            self.picker.cast(Ray { origin: tip + normal * lift, direction: -normal }, 2.0 * lift)
        })?;
        self.felt.insert(hit.object);
        let layer = self.scene.paint(hit.object);
        Some(layer.and_then(|it| Some((self.paint_before)(hit.object, it, uv_of(it, &hit)?))).unwrap_or_default())
    }
}
