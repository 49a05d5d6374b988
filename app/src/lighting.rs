//! Baked light for commands that wait for it.

use crate::commands::bake::with_progress_bar;
use anyhow::{Context, Result};
use moodroom_assets::Scene;
use moodroom_baker::Quality;
use moodroom_studio::{CacheError, Home, LightCache};

/// Gives a scene its light: what the window has cached if there is that, or else light of this quality, from the
/// cache or baked now.
pub fn bake_once(scene: &mut Scene, quality: Quality) -> Result<()> {
    let warn = |problem: CacheError| eprintln!("moodroom: {problem}");
    let entry = |quality| LightCache::new(&Home::find(), scene, quality);
    let read = |quality| entry(quality).read().map_err(warn).ok().flatten();
    let of_window = if quality == Quality::Good { None } else { read(Quality::Good) };
    let light = match of_window.or_else(|| read(quality)) {
        Some(light) => light,
        None => {
            let cache = entry(quality);
            let light = with_progress_bar(&mut cache.baker()).context("cannot bake the light")?;
            cache.write(&light).unwrap_or_else(warn);
            light
        }
    };
    scene.set_baked_light(Some(light.into()));
    Ok(())
}
