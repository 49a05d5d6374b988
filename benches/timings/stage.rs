//! Times frames of a scene that the caller moves on.

use crate::stopwatch::Stopwatch;
use anyhow::Result;
use moodroom_assets::{Camera, Scene};
use moodroom_renderer::{Gpu, Renderer, Settings, View, wgpu::TextureFormat};

/// `advance` brings the renderer up to the next frame, and gives its camera.
pub fn time_frames(
    settings: Settings,
    size: [u32; 2],
    watch: &mut Stopwatch,
    mut advance: impl FnMut(&mut Renderer) -> Camera,
) -> Result<()> {
    let gpu = Gpu::headless()?;
    let (mut renderer, mut view) = (Renderer::new(&gpu, &Scene::new())?, View::new(&gpu, settings));
    let target = gpu.target("timed", size, TextureFormat::Rgba8UnormSrgb);
    let mut draw = || -> Result<()> {
        let camera = advance(&mut renderer);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.draw(&mut encoder, &mut view, &camera, &target)?;
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.wait()?)
    };
    // The first frames compile shaders and draw shadows, which would use up the stopwatch's time.
    (0..2).try_for_each(|_| draw())?;
    while watch.wants_more() {
        watch.time(&mut draw)?;
    }
    Ok(())
}
