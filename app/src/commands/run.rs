//! `moodroom run`

use crate::terminal::{busy, tell};
use crate::{
    lighting::light_quickly,
    options::SceneOptions,
    window::{Display, show_in_headset},
};
use anyhow::Result;
use moodroom_assets::Camera;
use moodroom_renderer::{Gpu, Renderer};
use moodroom_studio::{Event, Home, MusicSource, Options, Studio};
use moodroom_xr::Headset;
use std::{
    io::{Write, stdout},
    path::PathBuf,
};

const PICTURE_SIZE: [u32; 2] = [1280, 720];
const PICTURE_NAME: &str = "moodroom.png";

/// Walk into the studio, or into a scene of your own. It is the default command.
#[derive(clap::Args, Default)]
pub struct Run {
    /// Where the music comes from: `composer`, a folder, a file, netease:URL, subsonic:URL or a stream's URL.
    /// Of several, the first plays and the music browser offers them all.
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The model that reads the painting. Left out, it is `siglip` once that is downloaded, and `builtin` until then.
    #[arg(long, value_name = "builtin|siglip|FILE.onnx")]
    model: Option<moodroom_ml::Model>,
    /// Print a line of JSON for each thing that happens.
    #[arg(long)]
    events: bool,
    /// The interface's language. Left out, it is that of the settings, or else the system's.
    #[arg(long, value_enum, ignore_case = true)]
    lang: Option<Language>,
    /// Use a headset, through OpenXR. With none, say what is missing and open on the desktop.
    #[arg(long)]
    xr: bool,
    /// How the headset's swapchain holds colours. Left out, it is the first of these that the runtime offers.
    #[arg(long, value_enum, ignore_case = true, requires = "xr", value_name = "FORMAT")]
    xr_format: Option<XrFormat>,
    /// Draw for the headset as simply as a standalone one does.
    #[arg(long, requires = "xr")]
    xr_mobile: bool,
    #[command(flatten)]
    video: crate::options::VideoOptions,
    /// Lay a PNG, JPEG or WebP picture on the canvas, to paint over.
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// How much time to spend on each bake of the light.
    #[arg(long, value_enum, default_value = "good")]
    quality: super::bake::QualityOption,
    #[command(flatten)]
    scene: SceneOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    En,
    Zh,
}

impl From<Language> for moodroom_studio::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::En => Self::English,
            Language::Zh => Self::Chinese,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum XrFormat {
    Srgb,
    Float,
    Linear,
}

impl From<XrFormat> for moodroom_xr::Format {
    fn from(format: XrFormat) -> Self {
        match format {
            XrFormat::Srgb => Self::Srgb,
            XrFormat::Float => Self::Float,
            XrFormat::Linear => Self::Linear,
        }
    }
}

impl Run {
    pub fn run(self) -> Result<()> {
        let mut notices = Vec::new();
        let sources = self.sources(&mut notices)?;
        let (headset, display) = (self.headset(&mut notices), Display::connect().ok());
        if headset.is_none() && display.is_none() {
            notices.extend(self.video.video.as_ref().map(|_| "a video needs a window, so --video is ignored".into()));
            notices.into_iter().for_each(|text| self.report(Event::Notice { text }));
            return self.take_picture();
        }
        let (quality, trust) = (self.quality.into(), self.scene.trust.for_loading());
        let language = self.lang.map(Into::into);
        let options =
            Options { sources, quality, trust, language, model: self.model.clone(), ..Options::new(Home::find()) };
        let mut studio = Studio::open(self.scene.place()?, options);
        notices.into_iter().for_each(|notice| studio.tell(notice));
        self.picture.iter().for_each(|file| studio.open_picture(file));
        self.video.show(&mut studio);
        self.show(studio, headset, display)
    }

    fn headset(&self, notices: &mut Vec<String>) -> Option<Headset> {
        let options = moodroom_xr::Options { format: self.xr_format.map(Into::into), is_mobile: self.xr_mobile };
        let tell_of =
            |lack: moodroom_xr::Error| notices.push(format!("cannot use a headset: {lack}. {}", lack.remedy()));
        self.xr.then(|| Headset::connect(options))?.map_err(tell_of).ok()
    }

    /// A studio that loses its headset carries on on the display, if there is one.
    fn show(&self, mut studio: Studio, headset: Option<Headset>, mut display: Option<Display>) -> Result<()> {
        let report = |event| self.report(event);
        let Some(headset) = headset else { return display.map_or(Ok(()), |display| display.show(studio, report)) };
        match (show_in_headset(headset, display.as_mut(), &mut studio, report), display) {
            (Ok(Some(loss)), Some(display)) => {
                studio.tell(format!("{loss}, so the studio carries on on the desktop"));
                display.show(studio, report)
            }
            (outcome, _) => {
                studio.close().into_iter().for_each(report);
                match outcome? {
                    Some(quit @ moodroom_xr::Error::Quit) => report(Event::Notice { text: quit.to_string() }),
                    Some(fault) => return Err(fault.into()),
                    None => {}
                }
                Ok(())
            }
        }
    }

    /// A path that is not there is a mistake, and a server that cannot be used is passed over.
    fn sources(&self, notices: &mut Vec<String>) -> Result<Vec<MusicSource>> {
        let mut usable = Vec::new();
        for source in &self.sources {
            match super::music::source(source) {
                Err(moodroom_audio::Error::Provider(problem)) => notices.push(problem),
                source => usable.push(source?),
            }
        }
        Ok(usable)
    }

    fn report(&self, event: Event) {
        if let Event::Notice { text } = &event {
            tell(text);
        }
        if self.events {
            print_line(serde_json::json!(event));
        }
    }

    fn take_picture(&self) -> Result<()> {
        crate::interruption::watch()?;
        tell(format!("there is no display to open a window on, so {} goes to a picture", self.scene.name()));
        let (mut place, gpu) = (self.scene.place()?, Gpu::headless()?);
        moodroom_studio::Outdoors::new(&mut place, &Home::find());
        let mut scene = place.scene;
        if scene.baked_light().is_none() {
            light_quickly(&mut scene).unwrap_or_else(|problem| tell(format!("{problem:#}")));
        }
        let picture = busy("drawing", || Renderer::new(&gpu, &scene)?.picture(&Camera::framing(&scene), PICTURE_SIZE))?;
        let folder = Home::find().data;
        let mut path = folder.join(PICTURE_NAME);
        // If the folder cannot be made, saving says why.
        _ = std::fs::create_dir_all(&folder);
        if let Err(problem) = picture.save(&path) {
            tell(problem);
            path = tempfile::Builder::new().prefix("moodroom-").tempdir()?.keep().join(PICTURE_NAME);
            picture.save(&path)?;
        }
        if self.events {
            print_line(serde_json::json!({ "event": "picture", "file": path.to_string_lossy() }));
        } else {
            print_line(path.display());
        }
        Ok(())
    }
}

/// A reader that has gone away is no reason to close the studio.
fn print_line(line: impl std::fmt::Display) {
    _ = writeln!(stdout(), "{line}").and_then(|()| stdout().flush());
}
