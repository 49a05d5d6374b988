//! What every shell keeps on the GPU to draw the studio.

use crate::{Action, Projector, Studio};
use moodroom_assets::Scene;
use moodroom_renderer::{Error, Gpu, Problem, Quality, Renderer, Settings, View};
use std::sync::{Arc, OnceLock};

/// A renderer that follows a studio. For each frame, call [`Drawing::project`] and [`Drawing::follow`], and draw with
/// `renderer` and `view`. Unless the view [is current](View::is_current) then, shaders are compiling and the picture is
/// an older one.
pub struct Drawing {
    /// It has the studio's scene.
    pub renderer: Renderer,
    /// The visitor's.
    pub view: View,
    /// It has the studio's video.
    pub projector: Projector,
    fault: Arc<OnceLock<String>>,
    problems: Vec<Problem>,
}

impl Drawing {
    /// From now on the device's errors do not panic, and are told by [`Drawing::fault`].
    pub fn new(gpu: &Gpu, scene: &Scene, quality: Quality) -> Result<Self, Error> {
        let fault = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (fault.clone(), fault.clone());
        gpu.device.set_device_lost_callback(move |_, cause| _ = on_loss.set(cause));
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        let mut renderer = Renderer::with_quality(gpu, &Scene::new(), quality)?;
        renderer.spread_uploads(true);
        renderer.update(scene);
        Ok(Self {
            renderer,
            view: View::new(gpu, Settings::default()),
            projector: Projector::new(gpu),
            fault,
            problems: Vec::new(),
        })
    }

    /// Keys the video's frame, if it is new, and says whether that changes the picture. Pass `actions` on to the studio.
    pub fn project(&mut self, studio: &Studio, actions: &mut Vec<Action>) -> bool {
        self.projector.project(studio, &mut self.renderer, actions)
    }

    /// Catches up with the studio's scene and time. The settings are the studio's, less what the shell cannot afford.
    pub fn follow(&mut self, studio: &Studio, settings: Settings) {
        self.view.settings = settings;
        self.renderer.update(studio.scene());
        self.renderer.set_time(studio.time());
    }

    /// Tells the studio what cannot be drawn, each thing once.
    pub fn tell_problems(&mut self, studio: &mut Studio) {
        let known = std::mem::replace(&mut self.problems, self.renderer.problems());
        self.problems.iter().filter(|problem| !known.contains(problem)).for_each(|problem| studio.tell(problem));
    }

    /// The first thing that went wrong with the device. After one, only a new device can draw.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }
}
