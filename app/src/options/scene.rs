use super::{LightOptions, TrustOptions};
use anyhow::Result;
use moodroom_assets::Scene;
use moodroom_renderer::Gpu;
use moodroom_studio::{Place, Room};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A scene to draw, and its light.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = None)]
pub struct SceneOptions {
    /// A .gltf or .glb file. Left out, it is the built-in studio.
    scene: Option<PathBuf>,
    #[command(flatten)]
    pub trust: TrustOptions,
    #[command(flatten)]
    light: LightOptions,
}

impl SceneOptions {
    /// For messages.
    pub fn name(&self) -> String {
        self.scene.as_ref().map_or("the studio".into(), |path| path.display().to_string())
    }

    /// The files that it is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = self.scene.as_deref().into_iter().chain(self.light.sky_file()).map(PathBuf::from);
        named.chain(self.scene.as_deref().and_then(texture_files).unwrap_or_default()).collect()
    }

    /// Loads the scene while the GPU's driver starts.
    pub fn open(&self) -> Result<(Gpu, Scene)> {
        self.open_on(|| Ok(Gpu::headless()?))
    }

    /// The same with a GPU of the caller's choice.
    pub fn open_on(&self, gpu: impl FnOnce() -> Result<Gpu> + Send) -> Result<(Gpu, Scene)> {
        let (scene, gpu) = rayon::join(|| self.load(), gpu);
        let scene = scene?;
        Ok((gpu?, scene))
    }

    fn load(&self) -> Result<Scene> {
        let mut scene = self.place()?.scene;
        if self.scene.is_none() {
            crate::lighting::light_quickly(&mut scene)?;
        }
        Ok(scene)
    }

    /// The scene under the chosen light, with no bake but the one that its file may hold.
    pub fn place(&self) -> Result<Place> {
        let mut place: Place = match &self.scene {
            Some(path) => {
                Place { file: Some(path.clone()), ..Scene::load_with(path, &self.trust.for_loading())?.into() }
            }
            None => Room::studio().into(),
        };
        self.light.apply(&mut place.scene)?;
        if place.scene.has_stale_baked_light() {
            eprintln!("moodroom: {} was baked under other lights, so its baked light is not used", self.name());
        }
        Ok(place)
    }
}

/// The pictures beside a `.gltf` file, which are often named like the picture that one would make of it.
fn texture_files(scene: &Path) -> Option<Vec<PathBuf>> {
    scene.extension().filter(|extension| extension.eq_ignore_ascii_case("gltf") && scene.is_file())?;
    let json: Value = serde_json::from_str(std::fs::read_to_string(scene).ok()?.trim_start_matches('\u{feff}')).ok()?;
    let uris = json["images"].as_array()?.iter().filter_map(|image| image["uri"].as_str());
    let names = uris.filter(|uri| !uri.starts_with("data:")).map(|uri| percent_decode_str(uri).decode_utf8_lossy());
    Some(names.map(|name| scene.with_file_name(name.replace('\\', "/"))).collect())
}
