//! The keyer's timings.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use image::{Rgba, RgbaImage};
use moodroom_renderer::Gpu;
use moodroom_video::{Backdrop, Controls, Frame, Keyer};

pub const ALL: &[Feature] = &[
    Feature { name: "key/find", small: (207_360, "pixels"), time: find },
    Feature { name: "key/read", small: (207_360, "pixels"), time: read },
    Feature { name: "key/draw", small: (207_360, "pixels"), time: |pixels, watch| draw(pixels, 0.0, watch) },
    Feature { name: "key/feather", small: (207_360, "pixels"), time: |pixels, watch| draw(pixels, 3.0, watch) },
];

/// A disc before a green screen, at 16:9. The larger size is 1080p.
fn shot(pixels: u32) -> Frame {
    let height = (pixels * 9 / 16).isqrt();
    let is_subject = |x: u32, y: u32| x.abs_diff(height).pow(2) + y.abs_diff(height / 2).pow(2) < height * height / 6;
    let color = |x, y| if is_subject(x, y) { [200, 140, 110, 255] } else { [50, 150 + fastrand::u8(..6), 70, 255] };
    RgbaImage::from_fn(height * 16 / 9, height, |x, y| Rgba(color(x, y))).into()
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
