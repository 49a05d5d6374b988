//! Baked light for commands that wait for it.

use crate::commands::bake::with_progress_bar;
use anyhow::{Context, Result};
use moodroom_assets::Scene;
use moodroom_studio::{CacheError, Home, LightCache};

/// Gives a scene its light: from the cache that the window also uses, or else by baking it now.
pub fn bake_once(scene: &mut Scene) -> Result<()> {
    let cache = LightCache::new(&Home::find(), scene);
    let warn = |problem: CacheError| eprintln!("moodroom: {problem}");
    let light = match cache.read().map_err(warn) {
        Ok(Some(light)) => light,
        _ => {
            let light = with_progress_bar(&mut cache.baker()).context("cannot bake the light")?;
            cache.write(&light).unwrap_or_else(warn);
            light
        }
    };
    scene.set_baked_light(Some(light.into()));
    Ok(())
}
