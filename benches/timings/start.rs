//! The built-in studio, with no window: a later start up to its first picture, and a frame while the visitor turns.

use crate::{
    stage::time_frames,
    stopwatch::{Feature, Stopwatch},
};
use anyhow::Result;
use glam::Vec2;
use moodroom_baker::Quality;
use moodroom_renderer::{AntiAliasing, Channel, Gpu, Renderer, Settings};
use moodroom_studio::{Event, Home, Input, Options, Place, Studio};
use std::{path::Path, time::Duration};

/// Ten times as many pixels are 1280 × 720.
pub const ALL: &[Feature] = &[
    Feature { name: "studio/start", small: (92_160, "pixels"), time: start },
    Feature { name: "studio/frame", small: (92_160, "pixels"), time: frame },
];

const PAUSE: Duration = Duration::from_millis(20);

fn open(home: &Home) -> Result<Studio> {
    let options = Options { quality: Quality::Draft, volume: 0.0, ..Options::new(home.clone()) };
    Ok(Studio::open(Place::open(None, &options.trust, home)?, options))
}

/// A home with the room's light in its cache. It is kept between runs, as the bake is slow.
fn visited() -> Result<Home> {
    let home = Home::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("studio"));
    let mut first = open(&home)?;
    while !first.update(&Input::default(), 0.02).contains(&Event::Baked) {
        std::thread::sleep(PAUSE);
    }
    Ok(home)
}

fn size(pixels: u32) -> [u32; 2] {
    let height = (pixels * 9 / 16).isqrt();
    [height * 16 / 9, height]
}

fn frame(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let mut studio = open(&visited()?)?;
    let settings = Settings { wait_for_shaders: true, ..studio.settings() };
    time_frames(settings, size(pixels), watch, |renderer| {
        studio.update(&Input { turn: Vec2::new(0.01, 0.0), ..Input::default() }, 1.0 / 60.0);
        renderer.update(studio.scene());
        studio.camera()
    })
}

fn start(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let home = visited()?;
    while watch.wants_more() {
        watch.time(|| -> Result<_> {
            let (studio, gpu) = (open(&home)?, Gpu::headless()?);
            let settings = Settings { anti_aliasing: AntiAliasing::Fast, ..studio.settings() };
            let mut renderer = Renderer::new(&gpu, studio.scene())?;
            let picture = renderer.still(&studio.camera(), size(pixels), Channel::Final, settings)?;
            Ok((picture, renderer, studio))
        })?;
    }
    Ok(())
}
