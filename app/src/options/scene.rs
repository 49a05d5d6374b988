use super::{LightOptions, TrustOptions};
use crate::terminal::{busy, tell};
use anyhow::Result;
use moodroom_assets::{Scene, scene_file::SceneFile};
use moodroom_renderer::Gpu;
use moodroom_studio::{Home, Place};
use std::path::PathBuf;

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

    /// The files that were named. Those that they lead to are in its [`Place`].
    pub fn files(&self) -> Vec<PathBuf> {
        self.scene.as_deref().into_iter().chain(self.light.sky_file()).map(PathBuf::from).collect()
    }

    /// Loads the scene while the GPU's driver starts.
    pub fn open(&self) -> Result<(Gpu, Place)> {
        self.open_on(|| Ok(Gpu::headless()?))
    }

    /// The same with a GPU of the caller's choice.
    pub fn open_on(&self, gpu: impl FnOnce() -> Result<Gpu> + Send) -> Result<(Gpu, Place)> {
        let (scene, gpu) = busy("loading", || rayon::join(|| self.load(), gpu));
        let scene = scene?;
        Ok((gpu?, scene))
    }

    /// A model is drawn as its file has it, whatever was done to it in the studio.
    fn load(&self) -> Result<Place> {
        let place = match self.scene.as_ref().filter(|path| !SceneFile::is_named(path)) {
            Some(model) => self.lit(Scene::load_with(model, &self.trust.for_loading())?.into())?,
            None => self.place()?,
        };
        place.warnings().iter().for_each(tell);
        Ok(place)
    }

    /// The scene with its saved edits, under the chosen light, with no bake but the one that its file may hold.
    pub fn place(&self) -> Result<Place> {
        self.lit(Place::open(self.scene.as_deref(), &self.trust.for_loading(), &Home::find())?)
    }

    fn lit(&self, mut place: Place) -> Result<Place> {
        self.light.apply(&mut place.scene)?;
        if place.scene.has_stale_baked_light() {
            tell(format!("{} was baked under other lights, so its baked light is not used", self.name()));
        }
        Ok(place)
    }
}
