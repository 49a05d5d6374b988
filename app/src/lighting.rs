//! Baked light for commands that wait for it.

use crate::commands::bake::with_progress_bar;
use anyhow::{Context, Result};
use moodroom_assets::Scene;
use moodroom_baker::Quality;
use moodroom_studio::{CacheError, Home, LightCache};

/// Gives a scene the light that the window has cached for it, or else a draft, which is baked once and cached too.
pub fn light_quickly(scene: &mut Scene) -> Result<()> {
    let warn = |problem: CacheError| eprintln!("moodroom: {problem}");
    let entry = |quality| LightCache::new(&Home::find(), scene, quality);
    let read = |quality| entry(quality).read().map_err(warn).ok().flatten();
    let light = match read(Quality::Good).or_else(|| read(Quality::Draft)) {
        Some(light) => light,
        None => {
            let draft = entry(Quality::Draft);
            let light = with_progress_bar(&mut draft.baker()).context("cannot bake the light")?;
            draft.write(&light).unwrap_or_else(warn);
            light
        }
    };
    scene.set_baked_light(Some(light.into()));
    Ok(())
}
