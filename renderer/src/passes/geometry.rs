//! Solid meshes, into the G-buffer.

use super::Shot;
use crate::{
    batches::Phase,
    frame::{Depth, Frame, OVERWRITE},
};

pub fn draw(frame: &mut Frame, shot: &Shot) {
    inspect(frame, shot, &shot.layer.targets.gbuffer);
}

/// The same into any target, for a list that shows one channel.
pub fn inspect(frame: &mut Frame, shot: &Shot, target: &wgpu::TextureView) {
    let mut pass = frame.pass("geometry", Some((target, OVERWRITE)), Depth::Clear(&shot.layer.targets.depth));
    shot.draw_meshes(frame, &mut pass, Phase::Solid);
}
