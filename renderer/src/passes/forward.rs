//! Meshes that the G-buffer cannot hold, lit as they are drawn.

use super::{Kit, Shot, Start, bloom};
use crate::{
    frame::{Depth, Frame, cover},
    pipelines::Pipeline,
    stage::Phase,
};

pub fn draw(frame: &mut Frame, shot: &Shot, phase: Phase) {
    if shot.batches.has(shot.list, phase) {
        let name = if phase == Phase::SeeThrough { "transparent" } else { "forward" };
        shot.draw_meshes(frame, name, phase, &shot.film.targets.light, Start::Kept);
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
pub struct Backdrop {
    shrink: Pipeline,
    stretch: Option<Pipeline>,
}

impl Backdrop {
    pub fn plan(kit: &mut Kit, may_crop: bool) -> Self {
        let mut request = |entry| kit.request(bloom::recipe(kit.layouts, entry));
        Self { shrink: request("shrink"), stretch: may_crop.then(|| request("stretch")) }
    }

    fn draw(&self, frame: &mut Frame, shot: &Shot) {
        let (light, (whole, mips)) = (&shot.film.targets.light, shot.film.targets.backdrop(frame.gpu));
        let step = |frame: &mut Frame, pipeline, source, target| {
            let post = shot.post(frame, source, None);
            cover(
                &mut frame.pass("backdrop", Some((target, frame.overwrite)), Depth::None),
                pipeline,
                [&shot.eye, &post],
            );
        };
        if let Some(stretch) = self.stretch.as_ref().filter(|_| shot.film.is_cropped()) {
            step(frame, stretch, light, &mips[0]);
        } else {
            let (from, to) = (light.texture(), whole.texture());
            frame.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        mips.windows(2).for_each(|pair| step(frame, &self.shrink, &pair[0], &pair[1]));
    }
}
