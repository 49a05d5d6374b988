use super::numbers;
use anyhow::Result;
use clap::Args;
use glam::Vec3;
use moodroom_assets::{Content, LightKind, Scene, Sky, Sun};
use std::path::{Path, PathBuf};

/// Changes to a scene's light.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Light")]
pub struct LightOptions {
    /// The direction toward the sun and its illuminance in lux, in place of the scene's own.
    #[arg(long, value_name = "X,Y,Z,E", value_parser = sun, allow_hyphen_values = true)]
    sun: Option<Sun>,
    /// A uniform radiance in nits, or an equirectangular panorama, in place of the scene's own sky.
    #[arg(long, value_name = "R,G,B|FILE", value_parser = sky, allow_hyphen_values = true)]
    sky: Option<SkyOption>,
    /// Remove every light but the sun. Emissive surfaces stay.
    #[arg(long)]
    no_lamps: bool,
}

#[derive(Clone, Debug)]
enum SkyOption {
    Uniform(Vec3),
    File(PathBuf),
}

impl LightOptions {
    pub fn sky_file(&self) -> Option<&Path> {
        if let Some(SkyOption::File(path)) = &self.sky { Some(path) } else { None }
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        let own_sun = scene.lighting().sun;
        if self.no_lamps {
            for id in scene.lights().collect::<Vec<_>>() {
                let is_directional = |content: &Content| matches!(content, Content::Light(light) if light.kind == LightKind::Directional);
                if let Some(sun) =
                    own_sun.filter(|_| scene.object(id).is_some_and(|light| is_directional(&light.content)))
                {
                    scene.set_sun(sun);
                }
                scene.edit(id, |lamp| lamp.content = Content::Group);
            }
        }
        if let Some(sun) = self.sun {
            scene.set_sun(sun);
        }
        match &self.sky {
            Some(SkyOption::Uniform(radiance)) => scene.set_sky(Sky::Uniform(*radiance)),
            Some(SkyOption::File(path)) => scene.set_sky(Sky::load(path)?),
            None => {}
        }
        Ok(())
    }
}

fn sun(text: &str) -> Result<Sun, String> {
    let [x, y, z, lux] = numbers(text)?;
    let toward = Vec3::new(x, y, z).try_normalize().ok_or("the direction cannot be 0,0,0")?;
    if lux < 0.0 { Err("the illuminance cannot be negative".into()) } else { Ok(Sun::new(toward, lux)) }
}

fn sky(text: &str) -> Result<SkyOption, String> {
    if text.contains(|letter: char| letter.is_alphabetic() && letter != 'e') {
        return Ok(SkyOption::File(text.into()));
    }
    let radiance = Vec3::from(numbers(text)?);
    if radiance.min_element() < 0.0 {
        Err("radiance cannot be negative".into())
    } else {
        Ok(SkyOption::Uniform(radiance))
    }
}
