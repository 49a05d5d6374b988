//! The sun, the sky and the grading.

use super::{
    error::Result,
    files::Files,
    library::Library,
    memo::Memo,
    noise::{Noise, ramp, rng_for},
    value::{LARGEST, Ranges, Value},
};
use crate::{Grade, Grading, Scene, Sky, SkyMap, Sun, luminance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use serde_json::json;

const PANORAMA: [u32; 2] = [768, 384];
const RANGES: Ranges = &[(&["lux", "nits", "scale", "zenith", "horizon", "clouds", "aureole", "land"], 0.0, LARGEST)];

/// What is left out is as the scene would have it.
#[derive(Deserialize)]
struct WrittenSun {
    toward: Option<Vec3>,
    lux: Option<f32>,
}

#[derive(Deserialize)]
struct Even {
    nits: Vec3,
}

#[derive(Deserialize)]
struct Photograph {
    scale: Option<f32>,
}

/// Soft clouds over a far line of woods, in nits.
#[derive(Deserialize)]
struct Painted {
    zenith: Vec3,
    horizon: Vec3,
    clouds: Option<Vec3>,
    /// The haze around the sun. There is no disc, whose light would be counted twice.
    #[serde(default)]
    aureole: Vec3,
    land: Vec3,
}

/// Gives a scene the sun, the sky and the grading that its file asks for.
pub fn set(scene: &mut Scene, root: &Value, library: &Library, files: &mut Files, memo: &Memo) -> Result<()> {
    if let Some(written) = root.get("sun") {
        let usual = scene.lighting().sun.or_else(|| Scene::new().lighting().sun).unwrap_or(Sun::new(Vec3::Y, 1.0));
        scene.set_sun(sun(written, usual, library)?);
    }
    if let Some(written) = root.get("sky") {
        let toward_sun = scene.daylight().0.map_or(Vec3::Y, |sun| sun.toward);
        scene.set_sky(sky(written, toward_sun, files, memo)?);
    }
    if let Some(written) = root.get("grade") {
        scene.set_grading(grading(written, scene.grading())?);
    }
    Ok(())
}

/// What is left out is as a base model has it.
fn grading(written: &Value, usual: &Grading) -> Result<Grading> {
    written.check(Grading::RANGES)?;
    let exposure = written.get("exposure").map_or(Ok(usual.exposure), Value::read)?;
    let grade = written.read_beside::<Grade>(&["exposure"])?;
    let (own, mut merged) = (json!(Grading { exposure, grade }), json!(usual));
    written.fields().iter().for_each(|field| merged[&*field.key] = own[&*field.key].clone());
    serde_json::from_value(merged).map_err(|cause| written.at.fault(cause))
}

fn sun(written: &Value, usual: Sun, library: &Library) -> Result<Sun> {
    written.check(RANGES)?;
    let WrittenSun { toward, lux } = written.read_beside(&["color"])?;
    let toward = toward.unwrap_or(usual.toward).try_normalize();
    let toward =
        toward.ok_or_else(|| written.spot_of("toward").fault("`toward` is a direction, and cannot be zero"))?;
    let color = written.get("color").map_or(Ok(usual.illuminance), |color| library.color(color))?;
    let lux = lux.unwrap_or(luminance(usual.illuminance));
    Ok(Sun { toward, illuminance: color / luminance(color).max(f32::MIN_POSITIVE) * lux, ..usual })
}

fn sky(written: &Value, toward_sun: Vec3, files: &mut Files, memo: &Memo) -> Result<Sky> {
    written.check(RANGES)?;
    if let Some(image) = written.get("image") {
        let (Photograph { scale }, (path, stamp)) = (written.read_beside(&["image"])?, files.asset(image)?);
        return Ok(match &*memo.get((&path, stamp), || Sky::load(&path).map_err(|cause| image.at.fault(cause)))? {
            Sky::Map(map, _) => Sky::Map(map.clone(), scale.unwrap_or(1.0)),
            even => even.clone(),
        });
    }
    if written.get("nits").is_some() {
        return Ok(Sky::Uniform(written.read::<Even>()?.nits));
    }
    let painted: Painted = written.read_beside(&["nits", "image"])?;
    let recipe = (written, toward_sun.to_array().map(f32::to_bits));
    Ok(Sky::Map(memo.get(recipe, || Ok(painted.map(toward_sun)))?, 1.0))
}

impl Painted {
    fn map(&self, toward_sun: Vec3) -> SkyMap {
        let rng = &mut rng_for("sky");
        let (vapour, woods) = (Noise::new(rng, [8, 8], 5), Noise::new(rng, [16, 16], 3));
        SkyMap::from_fn(PANORAMA, |toward: Vec3| {
            let height = toward.y.max(0.0);
            // The clouds lie on a flattened dome, so they crowd toward the horizon.
            let density = vapour.at(toward.xz() / (height + 0.25) * 0.16 + Vec2::splat(0.5));
            let clear = self.zenith.lerp(self.horizon, (1.0 - height).powi(5));
            let cloud = self.clouds.map_or(clear, |clouds| clouds * (1.0 - 0.3 * ramp(0.4, 1.2, density)));
            let air = clear.lerp(cloud, ramp(0.05, 0.6, density) * ramp(0.02, 0.15, height))
                + self.aureole * toward.dot(toward_sun).max(0.0).powi(8);
            let skyline = 0.035 + 0.012 * woods.at(toward.xz());
            (self.land * (1.0 + 0.2 * woods.at(toward.xz() + 3.0 * toward.y)))
                .lerp(air, ramp(-0.008, 0.008, toward.y - skyline))
        })
    }
}
