//! Which lamps reach which part of the view.
//!
//! The view is cut into 64 columns, 64 rows and 64 depth slices, each with one bit for each lamp. A pixel's lamps are
//! those in all three of its masks, so 262,144 clusters cost 192 masks.

use super::Outlook;
use glam::{Vec2, Vec3, Vec4};
use moodroom_assets::{Lamp, LightKind};

const BANDS: usize = 64;

#[derive(Default)]
pub struct Clusters {
    /// The lamps in view, as indices into the scene's.
    pub visible: Vec<usize>,
    /// For each eye: the columns' masks, then the rows', then the slices'.
    pub masks: Vec<u32>,
    pub slicing: Vec2,
}

/// The planes between columns and between rows, each facing the later band.
type Borders = [[Vec4; BANDS + 1]; 2];

impl Clusters {
    /// The outlooks have one origin.
    pub fn sort(&mut self, lamps: &[Lamp], outlooks: &[Outlook]) {
        let eyes: Vec<_> = outlooks.iter().map(|outlook| (borders(outlook), outlook.forward)).collect();
        let sphere = |index: usize| reach(&lamps[index], outlooks[0].origin);
        let touches = |(centre, radius): (Vec3, f32), before: Vec4, after: Vec4| {
            before.dot(centre.extend(1.0)) >= -radius && after.dot(centre.extend(1.0)) <= radius
        };
        let is_seen = |sphere, planes: &Borders| planes.iter().all(|planes| touches(sphere, planes[0], planes[BANDS]));
        self.visible.clear();
        self.visible
            .extend((0..lamps.len()).filter(|&index| eyes.iter().any(|(planes, _)| is_seen(sphere(index), planes))));

        let depths = |(centre, radius): (Vec3, f32), forward| Vec2::new(-radius, radius) + centre.dot(forward);
        let all =
            eyes.iter().flat_map(|(_, forward)| self.visible.iter().map(|&index| depths(sphere(index), *forward)));
        let finite = all.filter(|depths| depths.is_finite());
        let span = finite.reduce(|a, b| Vec2::new(a.x.min(b.x), a.y.max(b.y))).unwrap_or(Vec2::Y);
        self.slicing = Vec2::new(1.0, -span.x) / (span.y - span.x).max(1e-9);
        let slice = |depth: f32| {
            (((depth * self.slicing.x + self.slicing.y).max(0.0).sqrt() * BANDS as f32) as usize).min(BANDS - 1)
        };

        let words = self.visible.len().div_ceil(32);
        self.masks.clear();
        self.masks.resize(eyes.len() * 3 * BANDS * words, 0);
        for ((planes, forward), masks) in eyes.iter().zip(self.masks.chunks_mut((3 * BANDS * words).max(1))) {
            for (bit, sphere) in self.visible.iter().map(|&index| sphere(index)).enumerate() {
                let [nearest, farthest] = depths(sphere, *forward).to_array().map(slice);
                let across = |axis: usize| {
                    (0..BANDS).filter(move |&band| touches(sphere, planes[axis][band], planes[axis][band + 1]))
                };
                let slices = 2 * BANDS + nearest..=2 * BANDS + farthest;
                for mask in across(0).chain(across(1).map(|row| BANDS + row)).chain(slices) {
                    masks[mask * words + bit / 32] |= 1 << (bit % 32);
                }
            }
        }
    }
}

fn borders(outlook: &Outlook) -> Borders {
    let [x, y, w] = [0, 1, 3].map(|row| outlook.clip_from_relative.row(row));
    [x, -y].map(|across| {
        std::array::from_fn(|i| across - w * (2.0 * i as f32 / BANDS as f32 - 1.0))
            .map(|plane| plane / plane.truncate().length())
    })
}

/// A sphere around all that a lamp lights, relative to `origin`.
fn reach(lamp: &Lamp, origin: Vec3) -> (Vec3, f32) {
    let (centre, range) = (lamp.position() - origin, lamp.light.range);
    match lamp.light.kind {
        LightKind::Directional => (Vec3::ZERO, f32::INFINITY),
        LightKind::Spot { outer, .. } if range.is_finite() && outer.cos() > 0.5 => {
            let radius = range / (2.0 * outer.cos());
            (centre + lamp.direction() * radius, radius)
        }
        _ => (centre, range),
    }
}
