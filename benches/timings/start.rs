//! A later start of the built-in studio, with no window: its files, its cached light, the GPU and the first picture.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use moodroom_baker::Quality;
use moodroom_renderer::{AntiAliasing, Channel, Gpu, Renderer, Settings};
use moodroom_studio::{Event, Home, Input, Options, Place, Studio};
use std::time::Duration;

/// Ten times as many pixels are 1280 × 720.
pub const ALL: &[Feature] = &[Feature { name: "studio/start", small: (92_160, "pixels"), time: start }];

const PAUSE: Duration = Duration::from_millis(20);

fn open(home: &Home) -> Result<Studio> {
    let options = Options { quality: Quality::Draft, volume: 0.0, ..Options::new(home.clone()) };
    Ok(Studio::open(Place::open(None, &options.trust, home)?, options))
}

fn start(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (home, height) = (Home::at(folder.path()), (pixels * 9 / 16).isqrt());
    let mut first = open(&home)?;
    while !first.update(&Input::default(), 0.02).contains(&Event::Baked) {
        std::thread::sleep(PAUSE);
    }
    drop(first);
    while watch.wants_more() {
        watch.time(|| -> Result<_> {
            let (studio, gpu) = (open(&home)?, Gpu::headless()?);
            let settings = Settings { anti_aliasing: AntiAliasing::Fast, ..studio.settings() };
            let mut renderer = Renderer::new(&gpu, studio.scene())?;
            let picture = renderer.still(&studio.camera(), [height * 16 / 9, height], Channel::Final, settings)?;
            Ok((picture, renderer, studio))
        })?;
    }
    Ok(())
}
