//! A made-up shot: a head with loose hair, and a body, before an unevenly lit screen.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::RgbaImage;

pub const SIZE: [u32; 2] = [480, 360];
pub const GREEN: Vec3 = vec3(0.22, 0.66, 0.3);
pub const BLUE: Vec3 = vec3(0.15, 0.28, 0.75);
pub const CHEST: (u32, u32) = (240, 310);

#[derive(Clone, Copy)]
pub struct Shot {
    pub screen: Vec3,
    pub shirt: Vec3,
    /// Pixels to the right of the middle.
    pub shift: f32,
    /// The camera's noise, from 0 to 1, and its seed.
    pub noise: (f32, u64),
}

impl Default for Shot {
    fn default() -> Self {
        Self { screen: GREEN, shirt: vec3(0.55, 0.5, 0.5), shift: 0.0, noise: (0.012, 0) }
    }
}

impl Shot {
    /// Colour and straight alpha.
    pub fn truth(&self, x: u32, y: u32) -> Vec4 {
        let at = vec2(x as f32 - 240.0 - self.shift, y as f32);
        let (head, body) = (at - vec2(0.0, 130.0), at - vec2(0.0, 370.0));
        let within = |from: Vec2, radius: f32| (radius - from.length() + 0.5).clamp(0.0, 1.0);
        let strands = (0.5 + 0.5 * (90.0 * head.to_angle()).sin()) * ((100.0 - head.length()) / 35.0).clamp(0.0, 1.0);
        let shade = 0.9 + 0.1 * (at.x / 17.0).sin() * (at.y / 23.0).cos();
        let hair = vec3(0.36, 0.22, 0.14).extend(within(head, 66.0).max(strands));
        let layers = [vec3(0.8, 0.56, 0.46).extend(within(head, 48.0)), self.shirt.extend(within(body, 165.0))];
        let over = |back: Vec4, front: Vec4| back.lerp(front.with_w(1.0), front.w);
        let blend = layers.into_iter().fold(hair.with_w(1.0) * hair.w, over);
        (blend.truncate() * shade / blend.w.max(1e-6)).extend(blend.w)
    }

    pub fn film(&self) -> RgbaImage {
        let mut random = fastrand::Rng::with_seed(self.noise.1);
        RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let lamp = 1.05 - vec2(x as f32 - 120.0, y as f32 - 80.0).length() / 1100.0;
            let folds = 1.0 + 0.03 * (x as f32 / 9.0 + (y as f32 / 40.0).sin()).sin();
            let (subject, grain) = (self.truth(x, y), Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0)));
            let seen = (self.screen * lamp * folds).lerp(subject.truncate(), subject.w) + self.noise.0 * grain;
            (seen.extend(1.0) * 255.0).round().as_u8vec4().to_array().into()
        })
    }

    /// The RMS error, from 0 to 255, over black and over white.
    pub fn error(&self, keyed: &RgbaImage) -> f32 {
        let squares = keyed.enumerate_pixels().flat_map(|(x, y, pixel)| {
            let layers = [Vec4::from(pixel.0.map(f32::from)) / 255.0, self.truth(x, y)];
            [Vec3::ZERO, Vec3::ONE].map(|back| {
                let [ours, truth] = layers.map(|layer| back.lerp(layer.truncate(), layer.w));
                ours.distance_squared(truth)
            })
        });
        255.0 * (squares.sum::<f32>() / (6 * SIZE[0] * SIZE[1]) as f32).sqrt()
    }
}
