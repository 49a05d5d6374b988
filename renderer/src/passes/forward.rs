//! Meshes that the G-buffer cannot hold, lit as they are drawn.

use super::{Kit, Shot, bloom};
use crate::{
    batches::Phase,
    frame::{Depth, Frame, OVERWRITE, cover},
    pipelines::Pipeline,
};

pub fn draw(frame: &mut Frame, shot: &Shot, phase: Phase) {
    if shot.batches.has(shot.list, phase) {
        let name = if phase == Phase::SeeThrough { "transparent" } else { "forward" };
        shot.draw_meshes(frame, name, phase, &shot.layer.targets.light, false);
    }
}

/// Draws from far to near, stopping to copy the picture where glass has something new to show.
pub fn draw_see_through(frame: &mut Frame, shot: &Shot, backdrop: Option<&Backdrop>) {
    /// Nearer glass shows the last of these copies.
    const MOST_COPIES: usize = 4;
    let mut rest = shot.list.clone();
    if let Some(backdrop) = backdrop {
        for glass in shot.batches.glass_starts(shot.list).take(MOST_COPIES) {
            draw(frame, &Shot { list: &(rest.start..glass), ..shot.clone() }, Phase::SeeThrough);
            backdrop.draw(frame, shot);
            rest.start = glass;
        }
    }
    draw(frame, &Shot { list: &rest, ..shot.clone() }, Phase::SeeThrough);
}

/// A copy of the picture so far, with ever more blurred mips, for glass to show.
pub struct Backdrop(Pipeline);

impl Backdrop {
    pub fn plan(kit: &mut Kit) -> Self {
        Self(kit.pipelines.request(bloom::recipe(kit.layouts, "shrink")))
    }

    fn draw(&self, frame: &mut Frame, shot: &Shot) {
        let (light, (whole, mips)) = (shot.layer.targets.light.texture(), shot.layer.targets.backdrop(frame.gpu));
        frame.encoder.copy_texture_to_texture(light.as_image_copy(), whole.texture().as_image_copy(), light.size());
        for pair in mips.windows(2) {
            let post = shot.post(frame, &pair[0], None);
            cover(&mut frame.pass("backdrop", Some((&pair[1], OVERWRITE)), Depth::None), &self.0, [&shot.eye, &post]);
        }
    }
}
