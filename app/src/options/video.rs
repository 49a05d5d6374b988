//! The video that the studio opens with.

use moodroom_assets::Scene;
use moodroom_studio::{Studio, Venue};
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct VideoOptions {
    /// Show a video, an animation or a still, with its backdrop cut out.
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub video: Option<PathBuf>,
    /// Where it shows: `figure`, which is the default, `overlay`, or the name of a material or an object.
    #[arg(long, value_name = "WHERE", requires = "video")]
    video_on: Option<String>,
}

impl VideoOptions {
    pub fn show(&self, studio: &mut Studio) {
        let Some(file) = &self.video else { return };
        let name = self.video_on.as_deref().unwrap_or("figure");
        let venue = venue(name, studio.scene()).unwrap_or_else(|| {
            studio.tell(format!("no material or object is named {name:?}, so the video stands as a figure"));
            Venue::Figure
        });
        studio.show_video(file, venue);
    }
}

fn venue(name: &str, scene: &Scene) -> Option<Venue> {
    let of_object = || {
        let object = scene.find(name)?;
        let mut parts = std::iter::once(object).chain(scene.children(object));
        parts.find_map(|part| Some(scene.object(part)?.as_shape()?.material))
    };
    match name.to_lowercase().as_str() {
        "figure" => Some(Venue::Figure),
        "overlay" => Some(Venue::Overlay),
        _ => {
            scene.materials().find(|(_, it)| it.name == name).map(|(id, _)| id).or_else(of_object).map(Venue::Material)
        }
    }
}
