//! The two eyes' picture: drawn into the runtime's swapchains, as finely as the frame rate allows.

use crate::{
    Error, Mirror, Options,
    foreign::{self, Depth, Images},
    formats,
    runtime::{Runtime, STEREO},
    space::{self, NEAR},
    stopwatch::Stopwatch,
};
use glam::Vec2;
use moodroom_renderer::{Gpu, StereoTarget};
use moodroom_studio::{Detail, Drawing, FrameBudget, Resolution, Studio};
use openxr as xr;
use std::time::Duration;

/// Shares of the time between two refreshes of the display. The runtime needs the rest for its own drawing.
const SLOW: f32 = 0.9;
const QUICK: f32 = 0.75;
/// The picture keeps at least this share of the recommended width and height.
const LEAST_SCALE: f32 = 0.5;
/// Assumed until the runtime has said: the slowest display that is of any use.
const LONGEST_PERIOD: Duration = Duration::from_millis(50);

/// What the runtime was last given.
#[derive(Clone, Copy)]
struct Shown {
    views: [xr::View; 2],
    size: [u32; 2],
}

pub struct Eyes {
    gpu: Gpu,
    stopwatch: Stopwatch,
    color: Images,
    depth: Option<Images>,
    /// Of the images, in pixels.
    size: [u32; 2],
    is_mobile: bool,
    /// For each eye, triangles that the lens hides, one metre ahead.
    hidden: [Vec<Vec2>; 2],
    period: Duration,
    resolution: Resolution,
    shown: Option<Shown>,
}

impl Eyes {
    pub fn new(
        runtime: &Runtime,
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        options: Options,
    ) -> Result<Self, Error> {
        let (offered, size) = (session.enumerate_swapchain_formats()?, runtime.eye_size()?);
        let lack = || options.format.map_or(Error::Unsupported("a usable colour format"), Error::NoFormat);
        let color = formats::color(&offered, options.format).ok_or_else(lack)?;
        let depth = runtime.instance.exts().khr_composition_layer_depth.and_then(|_| formats::depth(&offered));
        if runtime.instance.exts().fb_color_space.is_some() {
            // sRGB's primaries. A Quest otherwise takes colours for those of a wider gamut, and saturates them.
            _ = session.set_color_space(xr::sys::ColorSpaceFB::REC709);
        }
        Ok(Self {
            gpu: gpu.clone(),
            stopwatch: Stopwatch::new(gpu),
            color: Images::new(session, gpu, size, color)?,
            // Depth only helps the runtime to hide a late frame, so the studio can do without.
            depth: depth.and_then(|format| Images::new(session, gpu, size, format).ok()),
            size,
            is_mobile: options.is_mobile,
            hidden: Default::default(),
            period: LONGEST_PERIOD,
            resolution: Resolution::new(budget(LONGEST_PERIOD, size)),
            shown: None,
        })
    }

    /// Finds out which pixels cannot be seen, so that they are not drawn.
    pub fn ask_for_lenses(&mut self, session: &xr::Session<xr::Vulkan>) {
        self.hidden = [0, 1].map(|eye| hidden_triangles(session, eye).unwrap_or_default());
    }

    /// A runtime reports a multiple of the display's period to a program that is late, so the shortest one counts.
    pub fn note_period(&mut self, period: xr::Duration) {
        let period = u64::try_from(period.as_nanos()).ok().filter(|&it| it > 0).map(Duration::from_nanos);
        self.period = period.map_or(self.period, |period| period.min(self.period));
        self.resolution.budget = budget(self.period, self.size);
    }

    /// The runtime has no picture of a session that has ended.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// The pixels of each eye that the runtime shows, once it has a picture.
    pub fn shown_size(&self) -> Option<[u32; 2]> {
        self.shown.map(|shown| shown.size)
    }

    /// Says whether the runtime has been given a new picture. While shaders compile it keeps the old one with the old
    /// poses, and turns that as the head turns.
    pub fn draw(
        &mut self,
        drawing: &mut Drawing,
        studio: &Studio,
        views: [xr::View; 2],
        mirror: Option<&mut Mirror>,
    ) -> Result<bool, Error> {
        let [Some(left), Some(right)] = views.map(|view| space::camera(&view, studio.world_from_stage())) else {
            return Ok(false);
        };
        let detail = self.detail(studio);
        let mut settings = detail.applied_to(studio.settings());
        // Dark corners that follow the head look like dirt on the lenses.
        settings.grade.vignette = 0.0;
        drawing.follow(studio, if self.is_mobile { settings.for_mobile() } else { settings });

        let (color, depth) = (self.color.borrow()?, self.depth.as_mut().map(Images::borrow).transpose()?);
        let hidden = self.hidden.each_ref().map(Vec::as_slice);
        let target = StereoTarget { color: &color, linear: true, depth: depth.as_ref(), size: detail.size, hidden };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.color.make_room(&mut encoder, detail.size);
        drawing.renderer.draw_layers(&mut encoder, &mut drawing.view, &[left, right], &target)?;
        if !drawing.view.is_current() {
            self.gpu.queue.submit([encoder.finish()]);
            return Ok(false);
        }
        if let Some(mirror) = mirror {
            mirror.draw(&mut encoder, &color, detail.size, views[0].fov);
        }
        std::iter::once(&self.color).chain(&self.depth).for_each(|images| images.tidy(&mut encoder));
        self.stopwatch.submit(encoder.finish(), detail);
        std::iter::once(&mut self.color).chain(&mut self.depth).try_for_each(Images::release)?;
        self.shown = Some(Shown { views, size: detail.size });
        Ok(true)
    }

    /// Lends the latest picture to `end`, as the frame's layers.
    pub fn hand_over<T>(
        &self,
        stage: &xr::Space,
        end: impl FnOnce(&[&xr::CompositionLayerBase<xr::Vulkan>]) -> T,
    ) -> T {
        let Some(Shown { views, size }) = self.shown else { return end(&[]) };
        let depths = [0, 1].map(|eye| self.depth.as_ref().map(|images| Depth::reversed(images.part(eye, size), NEAR)));
        let views = [0, 1].map(|eye| {
            let view = xr::CompositionLayerProjectionView::new().pose(views[eye].pose).fov(views[eye].fov);
            let view = view.sub_image(self.color.part(eye, size));
            match &depths[eye] {
                Some(depth) => foreign::with_depth(view, depth),
                None => view,
            }
        });
        end(&[&xr::CompositionLayerProjection::new().space(stage).views(&views)])
    }

    /// Frames that were on their way when the detail changed say nothing about the new one.
    fn detail(&mut self, studio: &Studio) -> Detail {
        let quality = studio.preferences().quality;
        for (detail, time) in self.stopwatch.times() {
            if detail == self.resolution.detail(quality, self.size) {
                self.resolution.learn(time, self.size);
            }
        }
        self.resolution.detail(quality, self.size)
    }
}

fn budget(period: Duration, [width, height]: [u32; 2]) -> FrameBudget {
    let least_side = (width.min(height) as f32 * LEAST_SCALE) as u32;
    FrameBudget { slow: period.mul_f32(SLOW), quick: period.mul_f32(QUICK), least_side }
}

fn hidden_triangles(session: &xr::Session<xr::Vulkan>, eye: u32) -> Option<Vec<Vec2>> {
    session.instance().exts().khr_visibility_mask?;
    let mask = session.get_visibility_mask_khr(STEREO, eye, xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH).ok()?;
    mask.indices.iter().map(|&index| mask.vertices.get(index as usize).map(|it| Vec2::new(it.x, it.y))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use moodroom_studio::PictureQuality;

    const EYE: [u32; 2] = [2000, 2000];

    #[test]
    fn the_picture_shrinks_until_90_frames_a_second_fit_and_grows_back() {
        let mut resolution = Resolution::new(budget(Duration::from_secs(1) / 90, EYE));
        // The GPU's milliseconds for the whole picture, and the width at which it should settle.
        for (milliseconds, width) in [(9.5, 2000), (12.0, 1600), (20.0, 1280), (500.0, 1025), (8.0, 2000)] {
            let frame = |_| {
                let [width, _] = resolution.detail(PictureQuality::Automatic, EYE).size;
                resolution.learn(Duration::from_secs_f32(milliseconds / 1e3 * (width as f32 / 2e3).powi(2)), EYE);
                width
            };
            let widths: Vec<_> = (0..100).map(frame).collect();
            assert!(widths[50..].iter().all(|it| it.abs_diff(width) <= 1), "{milliseconds} ms: {widths:?}");
        }
    }
}
