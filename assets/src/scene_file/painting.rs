//! Paint on textures: the pictures on the walls, and what was spilt while they were made.

use super::{
    library::Color,
    noise::{Noise, in_cube, ramp, signed},
    patterns::Texels,
};
use fastrand::Rng;
use glam::{Vec2, Vec3};
use serde::Deserialize;

/// One patch of a picture's design, which runs from (0, 0) at its top left to (1, 1).
#[derive(Deserialize)]
pub struct Layer {
    color: Color,
    at: Vec2,
    /// Half its width and height.
    reach: Vec2,
    /// An ellipse, unless this is set.
    #[serde(default)]
    square: bool,
    /// The share of its reach over which it fades.
    #[serde(default)]
    soft: f32,
}

impl Layer {
    /// The design's colour at a point. The first layer is also the ground.
    pub fn flatten(layers: &[Self], uv: Vec2) -> Vec3 {
        layers.iter().fold(layers.first().map_or(Vec3::ONE, |ground| ground.color.0), |under, layer| {
            let offset = (uv - layer.at) / layer.reach;
            let distance = if layer.square { offset.abs().max_element() } else { offset.length() };
            under.lerp(layer.color.0, ramp(1.01, 0.99 - layer.soft, distance))
        })
    }
}

/// Goes over a design with a broad brush and then finer ones, each stroke in the colour at its middle.
pub fn paint(rng: &mut Rng, mut picture: Texels) -> Texels {
    /// Half a stroke's length as a share of the picture's width, and how many there are.
    const BRUSHES: [(f32, u32); 3] = [(0.07, 260), (0.04, 700), (0.02, 900)];
    let design = picture.rows.clone();
    let (flow, bristles) = (Noise::new(rng, [3, 3], 2), Noise::new(rng, [3, 48], 1));
    let pixels = Vec2::from(picture.pixels.map(|side| side as f32));
    for (length, count) in BRUSHES {
        for _ in 0..count {
            let uv = Vec2::new(rng.f32(), rng.f32());
            let under = |uv: Vec2| {
                let [x, y] = (uv * pixels).clamp(Vec2::ZERO, pixels - 1.0).as_ivec2().to_array();
                design[picture.index(x, y)].color
            };
            // Strokes follow the design's edges, and elsewhere lie nearly level.
            let change = |step: Vec2| (under(uv + step) - under(uv - step)).element_sum();
            let slope = Vec2::new(change(Vec2::X * 0.03), change(Vec2::Y * 0.03));
            let level = Vec2::from_angle(0.5 * flow.at(uv) + 0.25 * signed(rng));
            let along = if slope.length() > 0.15 { slope.perp().normalize() } else { level };
            let own = under(uv);
            let color = own * (1.0 + 0.16 * signed(rng) + 0.05 * in_cube(rng));
            let (reach, hairs) = (Vec2::new(1.0, 0.26) * length * pixels.x, rng.f32());
            dab(&mut picture, uv * pixels, along, reach, |at, index| {
                let hair = bristles.at(at * 0.1 + hairs);
                // Little of a stroke shows outside its own patch, so small shapes survive.
                let opacity = 0.2 + 0.7 * ramp(0.25, 0.08, design[index].color.distance(own));
                (color * (1.0 + 0.09 * hair), opacity * ramp(1.0, 0.6, at.length_squared() + 0.2 * hair.abs()))
            });
        }
    }
    picture
}

/// Scatters drips and smears of each colour.
pub fn stain(rng: &mut Rng, texels: &mut Texels, colors: &[Color]) {
    const OF_EACH_COLOR: usize = 22;
    let (pixels, ragged) = (Vec2::from(texels.pixels.map(|side| side as f32)), Noise::new(rng, [16, 16], 2));
    for color in colors.iter().cycle().take(colors.len() * OF_EACH_COLOR) {
        let (middle, along) = (Vec2::new(rng.f32(), rng.f32()) * pixels, Vec2::from_angle(3.0 * signed(rng)));
        let radius = (0.003 + 0.016 * rng.f32().powi(4)) / texels.size.x * pixels.x;
        let (stretch, edge) = (1.0 + 2.5 * rng.f32().powi(3), rng.f32());
        dab(texels, middle, along, Vec2::new(stretch, 1.0) * radius, |at, _| {
            (color.0, ramp(0.75, 0.55, at.length() + 0.2 * ragged.at(at * 0.1 + edge)) / stretch.sqrt())
        });
    }
}

/// Blends in an ellipse, measured in pixels. `mark` gives colour and opacity for a point of the unit disc, and is
/// told which texel lies there.
fn dab(texels: &mut Texels, middle: Vec2, along: Vec2, reach: Vec2, mark: impl Fn(Vec2, usize) -> (Vec3, f32)) {
    let extent = (along * reach.x).abs() + (along.perp() * reach.y).abs();
    let [first, last] = [middle - extent, middle + extent].map(|corner| corner.as_ivec2());
    let [width, height] = texels.pixels.map(|side| side as i32);
    for y in first.y.max(0)..height.min(last.y + 1) {
        for x in first.x.max(0)..width.min(last.x + 1) {
            let offset = Vec2::new(x as f32, y as f32) - middle;
            let at = Vec2::new(offset.dot(along), offset.perp_dot(along)) / reach;
            if at.length_squared() < 1.0 {
                let index = (y * width + x) as usize;
                let ((color, opacity), texel) = (mark(at, index), &mut texels.rows[index]);
                texel.color = texel.color.lerp(color, opacity);
            }
        }
    }
}
