//! What was done to a file's own lights before it was baked, which loading does again.

use crate::{
    Content, LightMode, Scene, Sky, SkyMap, Sun,
    gltf::{
        error::{Result, invalid, require},
        file::File,
        patch::Patch,
        schema::LIGHTS,
    },
};
use glam::Vec3;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, ImageResult, codecs::openexr::OpenExrEncoder};
use serde::{Deserialize, Serialize};
use std::{
    io::{Cursor, Seek, Write},
    sync::Arc,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Daylight {
    #[serde(skip_serializing_if = "Option::is_none")]
    sun: Option<StoredSun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sky: Option<StoredSky>,
    lights_removed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredSun {
    toward: Vec3,
    illuminance: Vec3,
    casts_shadow: bool,
    mode: LightMode,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(in crate::gltf) enum StoredSky {
    Uniform { radiance: Vec3 },
    Map { exr: usize, scale: f32 },
}

impl Daylight {
    pub fn of(scene: &Scene, patch: &mut Patch) -> Result<Self> {
        let (sun, sky) = scene.daylight();
        let sky = sky.map(|sky| StoredSky::of(sky, patch)).transpose()?;
        let sun = sun.map(|Sun { toward, illuminance, casts_shadow, mode }| StoredSun {
            toward,
            illuminance,
            casts_shadow,
            mode,
        });
        let had_lights = patch.json["extensions"].get(LIGHTS).is_some();
        Ok(Self { sun, sky, lights_removed: had_lights && scene.lights().next().is_none() })
    }

    pub fn blob(&self) -> Option<usize> {
        self.sky.as_ref()?.blob()
    }

    pub fn restore(&self, file: &File, scene: &mut Scene) -> Result<()> {
        if self.lights_removed {
            scene.edit_each(Vec::from_iter(scene.lights().map(|id| (id, ()))), |light, ()| {
                light.content = Content::Group
            });
        }
        if let Some(StoredSun { toward, illuminance, casts_shadow, mode }) = self.sun {
            require!(toward.is_normalized() && is_light(illuminance), "the sun that it was baked under is damaged");
            scene.set_sun(Sun { toward, illuminance, casts_shadow, mode });
        }
        if let Some(sky) = &self.sky {
            scene.set_sky(sky.restore(file)?);
        }
        Ok(())
    }
}

impl StoredSky {
    pub fn of(sky: &Sky, patch: &mut Patch) -> Result<Self> {
        Ok(match *sky {
            Sky::Uniform(radiance) => Self::Uniform { radiance },
            Sky::Map(ref map, scale) => {
                let mut exr = Cursor::new(Vec::new());
                write_exr(&mut exr, map.size(), map.texels()).map_err(invalid)?;
                Self::Map { exr: patch.add_view(exr.into_inner()), scale }
            }
        })
    }

    pub fn blob(&self) -> Option<usize> {
        if let Self::Map { exr, .. } = *self { Some(exr) } else { None }
    }

    pub fn restore(&self, file: &File) -> Result<Sky> {
        let (sky, amount) = match *self {
            Self::Uniform { radiance } => (Sky::Uniform(radiance), radiance),
            Self::Map { exr, scale } => (Sky::Map(Arc::new(read_exr(file, exr)?), scale), Vec3::splat(scale)),
        };
        require!(is_light(amount), "its sky is damaged");
        Ok(sky)
    }
}

fn is_light(amount: Vec3) -> bool {
    amount.is_finite() && amount.min_element() >= 0.0
}

/// With no loss, so that a sky keeps its fingerprint.
pub(super) fn write_exr(to: impl Write + Seek, [width, height]: [u32; 2], texels: &[Vec3]) -> ImageResult<()> {
    OpenExrEncoder::new(to).write_image(bytemuck::cast_slice(texels), width, height, ExtendedColorType::Rgb32F)
}

fn read_exr(file: &File, view: usize) -> Result<SkyMap> {
    let bytes = file.view(view)?;
    moodroom_files::admit_exr(bytes).map_err(invalid)?;
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::OpenExr);
    let (width, height) = reader().into_dimensions().map_err(invalid)?;
    file.overall_budget.spend(width as usize * height as usize, 2 * size_of::<Vec3>())?;
    Ok(SkyMap::from_picture(reader().decode().map_err(invalid)?))
}
