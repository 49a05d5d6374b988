//! Solid meshes, into the G-buffer.

use super::Shot;
use crate::{batches::Phase, frame::Frame};

pub fn draw(frame: &mut Frame, shot: &Shot) {
    inspect(frame, shot, &shot.layer.targets.gbuffer);
}

/// The same into any target, for a list that shows one channel.
pub fn inspect(frame: &mut Frame, shot: &Shot, target: &wgpu::TextureView) {
    shot.draw_meshes(frame, "geometry", Phase::Solid, target, true);
}
