//! How a stroke's mark joins the paint that was there. Colours are linear and premultiplied, from 0 to 1.

use crate::{
    Tool,
    marks::{Mark, Tip},
    mix_pigments,
};
use glam::{Vec3, Vec4};

/// The share of older relief that a loaded brush, and a smudge, press flat.
const FLATTENED: f32 = 0.75;
const SMOOTHED: f32 = 0.5;

/// The share of paint that stays put under a clean finger.
const CLINGING: f32 = 0.6;

fn color(paint: Vec4) -> Vec3 {
    (paint.truncate() / paint.w.max(f32::MIN_POSITIVE)).min(Vec3::ONE)
}

/// Two paints stirred together, of which `share` is the second. Each counts by its cover.
pub(crate) fn stir(first: Vec4, second: Vec4, share: f32) -> Vec4 {
    let cover = first.w + (second.w - first.w) * share;
    mix_pigments(color(first), color(second), second.w * share / cover.max(f32::MIN_POSITIVE)).extend(1.0) * cover
}

impl Tip {
    /// The paint after a mark.
    pub fn blend(&self, under: Vec4, mark: &Mark) -> Vec4 {
        let own = self.brush.color;
        match self.brush.tool {
            Tool::Basic | Tool::Fill => under.lerp(own.extend(1.0), mark.cover),
            Tool::Eraser => under * (1.0 - mark.cover),
            Tool::Smudge => stir(under, mark.load, mark.cover * (1.0 - CLINGING * (under.w - mark.load.w).max(0.0))),
            Tool::Round | Tool::Bristle => lay(under, mark.load.truncate(), mark.cover, self.brush.wet_share()),
            Tool::Spray => lay(under, own, mark.cover, self.brush.wetness),
            Tool::Wash => self.glaze(under, mark),
        }
    }

    /// Whether the tool changes relief, on a tile that has some or has none.
    pub fn sculpts(&self, has_relief: bool) -> bool {
        match self.brush.tool {
            Tool::Round | Tool::Bristle => has_relief || self.brush.thickness > 0.0,
            Tool::Smudge | Tool::Eraser => has_relief,
            Tool::Basic | Tool::Spray | Tool::Wash | Tool::Fill => false,
        }
    }

    /// The height after a mark.
    pub fn sculpt(&self, under: f32, mark: &Mark) -> f32 {
        let lost = match self.brush.tool {
            Tool::Eraser => 1.0,
            Tool::Smudge => SMOOTHED,
            _ => FLATTENED,
        };
        under + (mark.body - under * lost) * mark.cover
    }

    /// Watercolour is thinned with the white of the paper. It gets the least cover that gives that tint on white.
    fn glaze(&self, under: Vec4, mark: &Mark) -> Vec4 {
        /// How deep into a puddle, in radii, its dark rim reaches.
        const RIM: f32 = 0.22;
        let rim = (1.0 - mark.cover / RIM).max(0.0).powi(2) * self.brush.hardness.powi(4);
        let pigment = (mark.body * self.profile(1.0 - mark.cover) * (1.0 + 1.6 * rim)).min(1.0);
        let on_white = (under.truncate() + (1.0 - under.w)).min(Vec3::ONE);
        let tint = mix_pigments(on_white, self.brush.color, pigment * (1.0 - self.brush.wetness * under.w));
        let cover = (under.w + (1.0 - under.w) * pigment * pigment).max(1.0 - tint.min_element());
        (tint - (1.0 - cover)).max(Vec3::ZERO).extend(cover)
    }
}

/// Lays opaque paint over other paint, which mixes in by `wetness` and wherever the cover is partial.
fn lay(under: Vec4, paint: Vec3, cover: f32, wetness: f32) -> Vec4 {
    let total = under.w + (1.0 - under.w) * cover;
    let share = cover * (1.0 - wetness * under.w) / total.max(f32::MIN_POSITIVE);
    mix_pigments(color(under), paint, share).extend(1.0) * total
}
