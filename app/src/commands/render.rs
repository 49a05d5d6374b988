//! `moodroom render`

use crate::options::{SceneOptions, ViewOptions, WeatherOptions, check_output, named, number};
use crate::terminal::{busy, tell};
use anyhow::{Result, bail, ensure};
use moodroom_assets::Scene;
use moodroom_renderer::{AntiAliasing, Channel, Renderer, Settings};
use moodroom_studio::graded;
use std::path::PathBuf;

/// Draw a scene to a picture.
#[derive(clap::Args)]
pub struct Render {
    /// The picture to write: PNG, or EXR for linear values before exposure, bloom and grading.
    #[arg(short, long, value_name = "OUT.png|OUT.exr", value_parser = named(&["png", "exr"]))]
    output: PathBuf,
    /// What to show.
    #[arg(long = "view", value_enum, default_value_t = Shown::Final, ignore_case = true)]
    shown: Shown,
    /// Pose the scene by one of its animations: a name, or a number from 0.
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// The moment of that animation, or of the first.
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    time: Option<f32>,
    /// Use one of the scene's material variants.
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Lay a PNG, JPEG or WebP picture on the scene's canvas.
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Leave the sky out, as transparent pixels.
    #[arg(long)]
    transparent: bool,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    weather: WeatherOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shown {
    /// The lit picture.
    Final,
    /// The light in the scene's lightmaps, as a white matte surface returns it.
    Baked,
    /// Base colour and paint, unlit.
    Albedo,
    /// Normals in world space.
    Normal,
    /// Metres ahead of the camera.
    Depth,
}

impl Render {
    pub fn run(self) -> Result<()> {
        check_output(&self.output, self.scene.files().iter().chain(&self.picture))?;
        let painting = self.picture.as_ref().map(moodroom_ml::open_picture).transpose()?;
        let (gpu, mut place) = self.scene.open()?;
        check_output(&self.output, place.files())?;
        self.pose(&mut place.scene)?;
        let camera = self.view.camera(&place.scene)?;
        let with_weather = self.weather.apply(&mut place, &camera, self.scene.is_the_studio())?;
        if let Some(painting) = painting {
            ensure!(place.canvas.is_some(), "{} has no canvas for --picture", self.scene.name());
            place.lay_picture(painting)?;
        }
        let scene = place.scene;
        let channel = match self.shown {
            Shown::Final if self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exr")) => {
                Channel::Radiance
            }
            Shown::Final => Channel::Final,
            Shown::Baked if scene.baked_light().is_none() => {
                bail!("{} has no baked light for this sun and sky; make it with `moodroom bake`", self.scene.name())
            }
            Shown::Baked => Channel::Baked,
            Shown::Albedo => Channel::Albedo,
            Shown::Normal => Channel::Normal,
            Shown::Depth => Channel::Depth,
        };
        let settings = Settings { background: !self.transparent, ..self.view.settings(AntiAliasing::Temporal) };
        let settings = graded(with_weather(settings), scene.grading(), 1.0);
        let mut renderer = busy("preparing", || Renderer::new(&gpu, &scene))?;
        let picture = busy("drawing", || renderer.still(&camera, self.view.size, channel, settings))?;
        renderer.problems().iter().for_each(|problem| tell(format!("{}: {problem}", self.scene.name())));
        Ok(busy("writing", || picture.save(&self.output))?)
    }

    fn pose(&self, scene: &mut Scene) -> Result<()> {
        if let Some(variant) = &self.variant {
            ensure!(
                scene.select_variant(variant),
                "{} has no variant {variant:?}; it has {}",
                self.scene.name(),
                listed(scene.variants())
            );
        }
        if self.animation.is_some() || self.time.is_some() {
            let (wanted, names) = (
                self.animation.as_deref().unwrap_or("0"),
                scene.animations().iter().map(|clip| clip.name()).collect::<Vec<_>>(),
            );
            let by_number = || wanted.parse().ok().filter(|&index| index < names.len());
            let Some(index) = names.iter().position(|&name| name == wanted).or_else(by_number) else {
                bail!("{} has no animation {wanted:?}; it has {}", self.scene.name(), listed(names));
            };
            scene.animate(index, self.time.unwrap_or(0.0));
        }
        Ok(())
    }
}

fn listed(names: impl IntoIterator<Item = impl std::fmt::Debug>) -> String {
    let quoted = Vec::from_iter(names.into_iter().map(|name| format!("{name:?}")));
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}
