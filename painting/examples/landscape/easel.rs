//! A canvas, and a hand that is never quite steady. Places are in canvas heights, from the top left.

use fastrand::Rng;
use moodroom_assets::{
    ObjectId, Scene,
    glam::{Vec2, Vec3},
    linear_from_srgb8,
};
use moodroom_painting::{Brush, Density, PaintError, Painter, Point, Stroke, Tool};

/// The canvas's height in metres, and its width in heights.
pub const HEIGHT: f32 = 0.6;
pub const WIDTH: f32 = 1.5;

pub type Done = Result<(), PaintError>;

pub fn hex(color: u32) -> Vec3 {
    let [_, channels @ ..] = color.to_be_bytes();
    channels.map(linear_from_srgb8).into()
}

/// The colour at a place from 0 to 1 along some evenly spaced ones.
pub fn ramp(colors: &[u32], at: f32) -> Vec3 {
    let at = at.clamp(0.0, 0.9999) * (colors.len() - 1) as f32;
    let [from, to] = [0, 1].map(|step| hex(colors[at as usize + step]).map(f32::sqrt));
    from.lerp(to, at.fract()).powf(2.0)
}

pub struct Easel {
    pub scene: Scene,
    pub strokes: usize,
    painter: Painter,
    rng: Rng,
}

impl Easel {
    /// The canvas's front is centred on the origin, and faces +z.
    pub fn new(mut scene: Scene, canvas: ObjectId) -> Result<Self, PaintError> {
        let mut painter = Painter::new(&scene);
        painter.prepare(&mut scene, canvas, Density::Across(1400))?;
        Ok(Self { scene, strokes: 0, painter, rng: Rng::with_seed(11) })
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    /// Anywhere in an ellipse, in its own radii from its centre.
    pub fn scatter(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU)) * self.rng.f32().sqrt()
    }

    /// A brush whose colour was mixed by eye, and so is off by up to `slip`.
    pub fn load(&mut self, tool: Tool, color: Vec3, slip: f32, radius: f32) -> Brush {
        let off = Vec3::from_array([(); 3].map(|()| self.between(-0.6, 0.6))) + self.between(-1.0, 1.0);
        let color = (color.map(f32::sqrt) * (1.0 + off * slip)).clamp(Vec3::ZERO, Vec3::ONE);
        Brush { wetness: 0.2, ..tool.brush(color * color, radius * self.between(0.7, 1.3) * HEIGHT) }
    }

    /// A stroke through some places, with a pressure that goes from the first of two to the second.
    pub fn line(&mut self, brush: Brush, places: &[Vec2], [first, last]: [f32; 2]) -> Done {
        let point = |(index, at): (usize, &Vec2)| Point {
            position: Vec3::new(at.x - WIDTH / 2.0, 0.5 - at.y, 0.0) * HEIGHT,
            pressure: first + (last - first) * (index as f32 / (places.len() - 1).max(1) as f32).powi(2),
        };
        let points = places.iter().enumerate().map(point).collect();
        self.strokes += 1;
        self.painter.paint(&mut self.scene, Stroke { from: Some(Vec3::Z), points, ..Stroke::new(brush) }).map(drop)
    }

    /// A short, slightly bowed stroke across a place, which lightens as it ends.
    pub fn dab(&mut self, brush: Brush, at: Vec2, angle: f32, length: f32) -> Done {
        let half = Vec2::from_angle(angle) * length * self.between(0.3, 0.7) * if self.rng.bool() { 1.0 } else { -1.0 };
        let (bow, lift) = (half.perp() * self.between(-0.12, 0.12), self.between(0.45, 0.85));
        self.line(brush, &[at - half, at + bow, at + half], [1.0, lift])
    }
}
