//! Baked light for commands that wait for it.

use crate::{commands::bake::with_progress_bar, terminal::tell};
use anyhow::{Context, Result};
use moodroom_assets::{BakedLight, Scene};
use moodroom_baker::Quality;
use moodroom_studio::{Home, LightCache};

/// Gives a scene the light that the window has cached for it, or else a draft, which is baked once and cached too.
pub fn light_quickly(scene: &mut Scene) -> Result<()> {
    let Some(light) = cached(&LightCache::new(&Home::find(), scene, Quality::Good)) else {
        return light_at(scene, Quality::Draft);
    };
    scene.set_baked_light(Some(light.into()));
    Ok(())
}

/// Gives a scene its bake of one quality, which is made once and cached.
pub fn light_at(scene: &mut Scene, quality: Quality) -> Result<()> {
    let entry = LightCache::new(&Home::find(), scene, quality);
    let bake = || with_progress_bar(&mut entry.baker()).inspect(|light| entry.write(light).unwrap_or_else(tell));
    let light = cached(&entry).map_or_else(bake, Ok).context("cannot bake the light")?;
    scene.set_baked_light(Some(light.into()));
    Ok(())
}

fn cached(entry: &LightCache) -> Option<BakedLight> {
    entry.read().map_err(tell).ok().flatten()
}
