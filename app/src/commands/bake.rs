//! `moodroom bake`

use crate::options::{LightOptions, Rewritten, TrustOptions, check_output, named};
use crate::terminal::{bar, busy, print};
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use moodroom_assets::BakedLight;
use moodroom_baker::{BakeError, Baker, Quality};
use std::{
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);

/// Bake a scene's light into a copy of it.
#[derive(Args)]
pub struct Bake {
    /// A .gltf or .glb file, or a .toml scene file.
    scene: PathBuf,
    /// The .glb file to write. It may be the scene itself.
    #[arg(short, long, value_name = "OUT.glb", value_parser = named(&["glb"]))]
    output: PathBuf,
    /// How much time to spend.
    #[arg(long, value_enum, default_value = "good")]
    quality: QualityOption,
    /// Also write the lightmaps beside the output, as OUT.lightmap0.exr and so on.
    #[arg(long)]
    exr: bool,
    /// Print the figures as one line of JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trust: TrustOptions,
    #[command(flatten)]
    light: LightOptions,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum QualityOption {
    Draft,
    #[default]
    Good,
    Best,
}

impl From<QualityOption> for Quality {
    fn from(option: QualityOption) -> Self {
        match option {
            QualityOption::Draft => Self::Draft,
            QualityOption::Good => Self::Good,
            QualityOption::Best => Self::Best,
        }
    }
}

impl Bake {
    pub fn run(self) -> Result<()> {
        check_output(&self.output, self.light.sky_file())?;
        let options = self.trust.for_loading();
        let (mut scene, source) = busy("loading", || Rewritten::load(&self.scene, &options, &self.output))?;
        let inputs = || source.inputs.iter().map(PathBuf::as_path).chain(self.light.sky_file());
        let check_lightmaps = |count| self.lightmap_files(count).try_for_each(|file| check_output(&file, inputs()));
        check_lightmaps(1)?;
        self.light.apply(&mut scene)?;
        let (mut baker, start) = (Baker::new(&scene, self.quality.into()), Instant::now());
        let light = with_progress_bar(&mut baker).with_context(|| format!("cannot bake {}", self.scene.display()))?;
        let (statistics, seconds) = (baker.statistics(), start.elapsed().as_secs_f64());

        check_lightmaps(light.lightmaps.len())?;
        busy("writing", || scene.save_baked(&light, &source.path, &options, &self.output))?;
        for (path, lightmap) in self.lightmap_files(light.lightmaps.len()).zip(&light.lightmaps) {
            lightmap.save_exr(&path).with_context(|| format!("cannot write {}", path.display()))?;
        }

        let (texels, density, unwrap_s) = (statistics.texels, statistics.density, statistics.unwrapping.as_secs_f64());
        let report = if self.json {
            let sizes: Vec<_> = light.lightmaps.iter().map(|lightmap| lightmap.size).collect();
            serde_json::json!({
                "unwrap_s": unwrap_s, "bake_s": seconds - unwrap_s, "texels": texels, "density": density, "lightmaps": sizes,
            })
            .to_string()
        } else if texels == 0 {
            format!("{}: no lightmaps, as the scene has no triangles that stand still", self.output.display())
        } else {
            let decimals = if density < 10.0 { 3 } else { 0 };
            format!("{}: {texels} texels, up to {density:.decimals$} a metre, in {seconds:.1} s", self.output.display())
        };
        print(report).map(drop)
    }

    fn lightmap_files(&self, count: usize) -> impl Iterator<Item = PathBuf> {
        (0..count).filter(|_| self.exr).map(|index| self.output.with_extension(format!("lightmap{index}.exr")))
    }
}

pub fn with_progress_bar(baker: &mut Baker) -> Result<BakedLight, BakeError> {
    let (bar, progress) = (bar(Some(BAR_STEPS), "baking {wide_bar} {percent:>3}%, {eta} left"), baker.progress());
    std::thread::scope(|scope| {
        let (_until_done, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(BAR_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * BAR_STEPS as f32) as u64);
            }
        });
        baker.finish()
    })
}
