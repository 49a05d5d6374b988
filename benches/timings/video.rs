//! The keyer's timings.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use image::DynamicImage;
use moodroom_renderer::Gpu;
use moodroom_video::{Backdrop, Controls, Frame, Keyer};

pub const ALL: &[Feature] = &[
    Feature { name: "key/find", small: (207_360, "pixels"), time: find },
    Feature { name: "key/read", small: (207_360, "pixels"), time: read },
    Feature { name: "key/draw", small: (207_360, "pixels"), time: |pixels, watch| draw(pixels, 0.0, watch) },
    Feature { name: "key/feather", small: (207_360, "pixels"), time: |pixels, watch| draw(pixels, 3.0, watch) },
];

/// The larger size is 1080p.
fn shot(pixels: u32) -> Frame {
    DynamicImage::from(crate::green_screen::shot(pixels)).into_rgba8().into()
}

fn find(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let frame = shot(pixels);
    while watch.wants_more() {
        watch.time(|| Backdrop::find(&frame));
    }
    Ok(())
}

fn read(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let (frame, gpu) = (shot(pixels), Gpu::headless()?);
    let mut keyer = Keyer::new(&gpu.device, &gpu.queue);
    while watch.wants_more() {
        watch.time(|| keyer.read(&frame, &Controls::default())?.with_pixels(<[u8]>::len))?;
    }
    Ok(())
}

fn draw(pixels: u32, mask_feathering: f32, watch: &mut Stopwatch) -> Result<()> {
    let (frame, gpu, controls) = (shot(pixels), Gpu::headless()?, Controls { mask_feathering, ..Controls::default() });
    let mut keyer = Keyer::new(&gpu.device, &gpu.queue);
    while watch.wants_more() {
        watch.time(|| keyer.draw(&frame, &controls).map(|_| gpu.wait()))??;
    }
    Ok(())
}
