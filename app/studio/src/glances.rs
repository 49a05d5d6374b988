//! A rough look at what is in view.

use glam::Vec2;
use moodroom_assets::{Camera, Ray};

/// A ray through the middle of each cell, with the view cut into so many columns and rows.
pub(crate) fn glances(camera: &Camera, [columns, rows]: [u32; 2]) -> impl Iterator<Item = Ray> {
    let viewport = camera.viewport([columns, rows]);
    (0..columns * rows).map(move |cell| viewport.ray(Vec2::new((cell % columns) as f32, (cell / columns) as f32) + 0.5))
}
