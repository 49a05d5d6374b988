use super::{LightOptions, TrustOptions};
use anyhow::Result;
use moodroom_assets::{Scene, scene_file::SceneFile};
use moodroom_renderer::Gpu;
use moodroom_studio::{Home, Place};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A scene to draw, and its light.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = None)]
pub struct SceneOptions {
    /// A .gltf or .glb file, or a .toml scene file. Left out, it is the built-in studio.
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

    /// Whether no file was named.
    pub fn is_the_studio(&self) -> bool {
        self.scene.is_none()
    }

    /// The files that it is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = self.scene.as_deref().into_iter().chain(self.light.sky_file()).map(PathBuf::from);
        named.chain(self.scene.as_deref().and_then(texture_files).unwrap_or_default()).collect()
    }

    /// Loads the scene while the GPU's driver starts.
    pub fn open(&self) -> Result<(Gpu, Place)> {
        self.open_on(|| Ok(Gpu::headless()?))
    }

    /// The same with a GPU of the caller's choice.
    pub fn open_on(&self, gpu: impl FnOnce() -> Result<Gpu> + Send) -> Result<(Gpu, Place)> {
        let (scene, gpu) = rayon::join(|| self.load(), gpu);
        let scene = scene?;
        Ok((gpu?, scene))
    }

    /// A model is drawn as its file has it, whatever was done to it in the studio.
    fn load(&self) -> Result<Place> {
        let place = match self.scene.as_ref().filter(|path| !SceneFile::is_named(path)) {
            Some(model) => self.lit(Scene::load_with(model, &self.trust.for_loading())?.into())?,
            None => self.place()?,
        };
        place.warnings().iter().for_each(|warning| eprintln!("moodroom: {warning}"));
        Ok(place)
    }

    /// The scene with its saved edits, under the chosen light, with no bake but the one that its file may hold.
    pub fn place(&self) -> Result<Place> {
        self.lit(Place::open(self.scene.as_deref(), &self.trust.for_loading(), &Home::find())?)
    }

    fn lit(&self, mut place: Place) -> Result<Place> {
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
