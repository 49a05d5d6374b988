//! The crate from outside: paintings, picture files and users' models.

mod easel;
mod files;
mod heat;
mod models;
mod paintings;

use image::{Rgb, RgbImage};
use moodroom_ml::{Model, Reader, Reading};
use std::sync::LazyLock;

const GROUND: u32 = 0xf4efe4;

/// Being a static also shows that a reader can be shared between threads.
static READER: LazyLock<Reader> = LazyLock::new(|| Reader::new(&Model::Builtin).unwrap());

fn read(picture: &RgbImage) -> Reading {
    let reading = READER.read(&picture.clone().into()).unwrap();
    assert!((reading.scores.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{reading:?}");
    reading
}

fn rgb(hex: u32) -> Rgb<u8> {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb([red, green, blue])
}

fn canvas(ground: u32) -> RgbImage {
    RgbImage::from_pixel(400, 300, rgb(ground))
}

/// A round brush with a soft rim, drawn through points given in pixels.
fn stroke(canvas: &mut RgbImage, colour: u32, radius: f32, points: &[[f32; 2]]) {
    for (x, y, pixel) in canvas.enumerate_pixels_mut() {
        let squared_distance = |ends: &[[f32; 2]]| {
            let ([dx, dy], [px, py]) =
                ([ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]], [x as f32 - ends[0][0], y as f32 - ends[0][1]]);
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy + 1e-6)).clamp(0.0, 1.0);
            (px - along * dx).powi(2) + (py - along * dy).powi(2)
        };
        let distance = points.windows(2).map(squared_distance).fold(f32::MAX, f32::min).sqrt();
        let cover = ((1.0 - distance / radius) * 3.0).clamp(0.0, 1.0);
        pixel.0 =
            [0, 1, 2].map(|c| (f32::from(pixel[c]) * (1.0 - cover) + f32::from(rgb(colour)[c]) * cover).round() as u8);
    }
}
