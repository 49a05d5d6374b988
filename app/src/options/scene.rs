use super::LightOptions;
use anyhow::Result;
use moodroom_assets::{LoadOptions, Scene};
use moodroom_renderer::Gpu;
use moodroom_studio::{Place, Room};
use std::path::{Path, PathBuf};

/// A scene to draw, and its light.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = None)]
pub struct SceneOptions {
    /// A .gltf or .glb file. Left out, it is the built-in studio.
    scene: Option<PathBuf>,
    /// Let the scene read files outside its own folder.
    #[arg(long)]
    allow_outside_files: bool,
    #[command(flatten)]
    light: LightOptions,
}

impl SceneOptions {
    /// For messages.
    pub fn name(&self) -> String {
        self.scene.as_ref().map_or("the studio".into(), |path| path.display().to_string())
    }

    /// The files that were named.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.scene.as_deref().into_iter().chain(self.light.sky_file())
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
            Some(path) => Scene::load_with(
                path,
                &LoadOptions { allow_outside_folder: self.allow_outside_files, max_bytes: None },
            )?
            .into(),
            None => Room::studio().into(),
        };
        self.light.apply(&mut place.scene)?;
        if place.scene.has_stale_baked_light() {
            eprintln!("moodroom: {} was baked under other lights, so its baked light is not used", self.name());
        }
        Ok(place)
    }
}
