//! Takes the studio's video to the GPU.

use super::{Showing, VideoAction};
use crate::{Action, Studio};
use moodroom_renderer::{Gpu, Renderer, wgpu};
use moodroom_video::{Clip, Keyer, Matte};
use std::{mem::discriminant, sync::Arc, thread::JoinHandle};

/// Keys the studio's video, and lends it to a renderer. A shell keeps one beside its renderer, and calls
/// [`Projector::project`] before it draws. It never waits for a shader.
pub struct Projector {
    gpu: Gpu,
    keyer: Option<Keyer>,
    /// The keyer, while it compiles its shaders on another thread.
    preparing: Option<JoinHandle<Keyer>>,
    /// What the keyer is ready for, or will be.
    clip: Option<Arc<Clip>>,
    shown: Option<(Showing, Option<Matte>)>,
}

impl Projector {
    /// It costs nothing until there is a video.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), keyer: None, preparing: None, clip: None, shown: None }
    }

    /// Whether [`Projector::project`] has something to do now.
    pub fn is_due(&self, studio: &Studio) -> bool {
        match (&self.preparing, studio.showing(), &self.shown) {
            (Some(preparing), ..) => preparing.is_finished(),
            (_, Some(new), Some((old, _))) => {
                !Arc::ptr_eq(&new.frame, &old.frame) || (new.controls, new.image) != (old.controls, old.image)
            }
            (_, new, old) => new.is_some() != old.is_some(),
        }
    }

    /// The keyed frame; see [`Keyer::texture`].
    pub fn texture(&self) -> Option<&wgpu::TextureView> {
        self.keyer.as_ref().filter(|_| self.shown.is_some())?.texture()
    }

    /// Keys the frame of the moment, if it is new, and says whether that changes the scene's picture. Pass `actions`
    /// on to the studio.
    pub fn project(&mut self, studio: &Studio, renderer: &mut Renderer, actions: &mut Vec<Action>) -> bool {
        if !self.is_due(studio) {
            return false;
        }
        self.keyer = self.preparing.take().and_then(|preparing| preparing.join().ok()).or(self.keyer.take());
        let old = self.shown.take();
        let taken_back = old.as_ref().and_then(|(old, _)| old.image).inspect(|&it| renderer.lend_texture(it, None));
        let Some(new) = studio.showing() else {
            (self.keyer, self.clip) = (None, None);
            return taken_back.is_some();
        };
        let mut keyer = self.keyer.take().unwrap_or_else(|| Keyer::new(&self.gpu.device, &self.gpu.queue));
        if !self.clip.replace(new.clip.clone()).is_some_and(|clip| Arc::ptr_eq(&clip, &new.clip)) {
            self.preparing = Some(std::thread::spawn(move || {
                keyer.begin(&new.frame);
                keyer
            }));
            return taken_back.is_some();
        }
        // The studio scales its footage down to what any device can take.
        let matte = self.keyer.insert(keyer).draw(&new.frame, &new.controls).ok();
        let is_news = old.is_none_or(|(old, before)| {
            old.controls != new.controls || before.as_ref().map(discriminant) != matte.as_ref().map(discriminant)
        });
        actions.extend(matte.filter(|_| is_news).map(|matte| Action::Video(VideoAction::Keyed(matte))));
        let lent = self.shown.insert((new, matte)).0.image;
        // Lending it again is what redraws its shadow.
        lent.inspect(|&image| renderer.lend_texture(image, self.texture())).or(taken_back).is_some()
    }
}

impl Drop for Projector {
    /// A process that exits while a driver is compiling can crash.
    fn drop(&mut self) {
        _ = self.preparing.take().map(JoinHandle::join);
    }
}
