//! `moodroom doctor`

use crate::window::Display;
use anyhow::Result;
use moodroom_assets::{Camera, Scene};
use moodroom_ml::{Model, Models, Stored};
use moodroom_renderer::{Gpu, Renderer};
use moodroom_studio::Home;
use std::path::Path;

/// Say what works on this computer, and how to mend the rest.
#[derive(clap::Args)]
pub struct Doctor {}

enum Finding {
    Works(String),
    /// What is wrong, and the remedy.
    Missing(String, &'static str),
}

impl Doctor {
    pub fn run(self) -> Result<()> {
        let home = Home::find();
        let checks: [(&str, &dyn Fn() -> Finding); 8] = [
            ("GPU", &gpu),
            ("display", &display),
            ("sound", &sound),
            ("model", &|| model(&Models::at(home.models()))),
            ("saved work", &|| folder(&home.data)),
            ("cache", &|| folder(&home.cache)),
            ("headset", &headset),
            ("ffmpeg", &ffmpeg),
        ];
        for (subject, check) in checks {
            let (verdict, details) = match check() {
                Finding::Works(what) => ("ok", what),
                Finding::Missing(what, remedy) => ("missing", format!("{what}\n{:21}{remedy}", "")),
            };
            if crate::terminal::print(format!("{subject:<12}{verdict:<9}{details}"))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn gpu() -> Finding {
    let draw = || -> Result<Gpu> {
        let (gpu, scene) = (Gpu::headless()?, Scene::new());
        Renderer::new(&gpu, &scene)?.picture(&Camera::framing(&scene), [16, 16])?;
        Ok(gpu)
    };
    match draw() {
        Ok(gpu) => {
            let about = gpu.device.adapter_info();
            let caveat =
                if gpu.is_software() { "; it draws on the CPU, so a graphics card's driver is far faster" } else { "" };
            Finding::Works(format!("{} on {:?}{caveat}", about.name, about.backend))
        }
        Err(error) => Finding::Missing(
            error.to_string(),
            "Install your graphics card's driver; nothing can be drawn without one.",
        ),
    }
}

fn display() -> Finding {
    match Display::connect() {
        Ok(_) => Finding::Works("the desktop answers".into()),
        Err(_) => Finding::Missing(
            "no desktop answers, so `moodroom run` makes a picture".into(),
            "Set DISPLAY or WAYLAND_DISPLAY. On Debian, X11 also needs libxkbcommon-x11-0, libxcursor1 and libxi6.",
        ),
    }
}

fn sound() -> Finding {
    let remedy = "Connect one, or start PipeWire or PulseAudio. `moodroom music play -o OUT.wav` needs none.";
    moodroom_audio::describe_device().map_or_else(|error| Finding::Missing(error.to_string(), remedy), Finding::Works)
}

fn model(models: &Models) -> Finding {
    let (stored, path) = (models.siglip(), models.siglip_path());
    let model = if stored == Stored::Whole { Model::Siglip } else { Model::Builtin };
    let remedy = "`moodroom mood PICTURE --model siglip` downloads it (372 MB), and so does Y in the studio.";
    match (models.load(&model).and_then(|reader| reader.read(&image::DynamicImage::new_rgb8(16, 16))), stored) {
        (Err(error), _) => Finding::Missing(error.to_string(), "Use --model builtin, or build moodroom again."),
        (Ok(_), Stored::Whole) => Finding::Works(format!("SigLIP runs, from {}", path.display())),
        (Ok(_), Stored::Damaged) => {
            Finding::Missing(format!("SigLIP's {} is damaged, so the built-in model reads", path.display()), remedy)
        }
        (Ok(_), Stored::Part(bytes)) => {
            let percent = 100 * bytes / Models::SIGLIP_BYTES;
            let share = if bytes == 0 { "not".into() } else { format!("{percent}%") };
            Finding::Works(format!(
                "the built-in model runs; SigLIP reads better, and is {share} downloaded\n{:21}{remedy}",
                ""
            ))
        }
    }
}

/// Tries the nearest folder that exists, so that looking leaves nothing behind.
fn folder(path: &Path) -> Finding {
    let nearest = path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    match tempfile::tempfile_in(nearest) {
        Ok(_) => Finding::Works(path.display().to_string()),
        Err(cause) => Finding::Missing(
            format!("cannot write to {}: {cause}", path.display()),
            "Set MOODROOM_HOME to a folder that you can write to.",
        ),
    }
}

fn headset() -> Finding {
    moodroom_xr::describe().map_or_else(|lack| Finding::Missing(lack.to_string(), lack.remedy()), Finding::Works)
}

fn ffmpeg() -> Finding {
    match moodroom_video::ffmpeg_version() {
        Ok(version) => Finding::Works(format!("version {version}")),
        Err(_) => Finding::Missing(
            "ffmpeg or ffprobe is not on the PATH, so only stills and animations can be keyed or shown".into(),
            moodroom_video::HOW_TO_INSTALL_FFMPEG,
        ),
    }
}
