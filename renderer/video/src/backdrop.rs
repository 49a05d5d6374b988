//! The backdrop's colour, and which other hues the subject may have.

mod survey;

pub(crate) use survey::Survey;

use crate::Frame;
use glam::Vec3;

/// For a backdrop of the first hue, the hues between which a colour is taken to have some of it. They keep clear of
/// skin, and for green and blue they are the usual "more green than red or blue".
const WEDGES: [[f32; 3]; 12] = [
    [0.0, -50.0, 12.0],
    [30.0, 15.0, 85.0],
    [60.0, 42.0, 120.0],
    [100.0, 55.0, 175.0],
    [150.0, 67.0, 187.0],
    [180.0, 120.0, 235.0],
    [208.0, 172.0, 292.0],
    [240.0, 180.0, 300.0],
    [270.0, 215.0, 325.0],
    [300.0, 245.0, 345.0],
    [330.0, 275.0, 360.0],
    [360.0, 310.0, 372.0],
];
/// The share of a new frame's finding that a held one takes on.
const EASING: f32 = 0.08;
/// How far a backdrop's colour strays under uneven light, as [`unlikeness`] measures it.
const STRAY: f32 = 0.08;

/// What the subject was filmed before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backdrop {
    pub(crate) color: Vec3,
    /// Degrees from its hue, down and up, to the nearest hues that have none of it.
    reach: [f32; 2],
}

impl Backdrop {
    /// Looks for a wide, smooth, strongly coloured area of one hue that is unlike a sky or a lawn.
    pub fn find(frame: &Frame) -> Option<Self> {
        Survey::of(frame).backdrop(None)
    }

    /// A backdrop of this sRGB colour. White, grey and black cannot be keyed, and give `None`.
    pub fn of_color(color: [u8; 3]) -> Option<Self> {
        let color = Vec3::from(color.map(f32::from)) / 255.0;
        (chroma(color) > 0.05).then(|| Self { color, reach: usual_reach(hue(color)) })
    }

    /// Its middling sRGB colour.
    pub fn color(&self) -> [u8; 3] {
        (self.color * 255.0).round().as_u8vec3().into()
    }

    /// Two planes through the greys. The lesser of a colour's products with them is how much backdrop it has: 1 for
    /// the backdrop's own colour, and 0 or less for grey and for hues out of its reach.
    pub(crate) fn planes(&self) -> [Vec3; 2] {
        [-self.reach[0], self.reach[1]].map(|turn| {
            let normal = pure(hue(self.color) + turn).cross(Vec3::ONE);
            normal / normal.dot(self.color)
        })
    }

    /// Follows a finding slowly, unless the shot has changed.
    pub(crate) fn eased_toward(self, found: Self) -> Self {
        if unlikeness(self.color, found.color) > 2.0 * STRAY {
            return found;
        }
        let reach = [0, 1].map(|side| self.reach[side] + EASING * (found.reach[side] - self.reach[side]));
        Self { color: self.color.lerp(found.color, EASING), reach }
    }
}

fn usual_reach(hue: f32) -> [f32; 2] {
    let after = WEDGES.partition_point(|row| row[0] <= hue).clamp(1, WEDGES.len() - 1);
    let [before, after] = [after - 1, after].map(|row| Vec3::from(WEDGES[row]));
    let wedge = before.lerp(after, (hue - before.x) / (after.x - before.x));
    [hue - wedge.y, wedge.z - hue]
}

/// The distance between two colours with their brightness taken out.
fn unlikeness(one: Vec3, other: Vec3) -> f32 {
    one.normalize_or_zero().distance(other.normalize_or_zero())
}

fn chroma(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

/// HSV's, in degrees.
fn hue(color: Vec3) -> f32 {
    let most = color.max_position();
    let lean = (color[(most + 1) % 3] - color[(most + 2) % 3]) / chroma(color).max(1e-6);
    (120.0 * most as f32 + 60.0 * lean).rem_euclid(360.0)
}

/// The fullest colour of a hue.
fn pure(hue: f32) -> Vec3 {
    Vec3::from([0.0, 120.0, 240.0].map(|primary| (2.0 - turn(hue, primary) / 60.0).clamp(0.0, 1.0)))
}

/// Degrees between two hues, the short way round.
fn turn(one: f32, other: f32) -> f32 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}
