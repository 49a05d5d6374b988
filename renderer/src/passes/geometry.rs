//! Solid meshes, into the G-buffer.

use super::{Shot, Start, hidden::Hide};
use crate::{frame::Frame, stage::Phase};

pub fn draw(frame: &mut Frame, shot: &Shot, hide: Option<&Hide>) {
    shot.draw_meshes(frame, "geometry", Phase::Solid, &shot.film.targets.gbuffer, Start::Cleared(hide));
}

/// The same into any target, for a list that shows one channel.
pub fn inspect(frame: &mut Frame, shot: &Shot, target: &wgpu::TextureView) {
    shot.draw_meshes(frame, "geometry", Phase::Solid, target, Start::Cleared(None));
}
