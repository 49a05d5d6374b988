//! Keeps the baked light in step with the weather, in the background.

use super::layers::{Layers, Order};
use crate::{
    Event,
    background::{self, Urgency},
};
use moodroom_assets::{BakedLight, Scene};
use moodroom_baker::{BakeError, Mix, Progress, Relighting};
use moodroom_scenery::{Climate, Daylight, Weather};
use std::sync::{
    Arc,
    mpsc::{self, Receiver, TryRecvError},
};

/// A little over the daylight's, so that it keeps up.
const LARGEST_STEP: f32 = Climate::LARGEST_STEP + 0.01;

#[derive(Default)]
pub(super) struct Bounce {
    /// The bake under the scene's own light.
    pub fine: Option<Arc<BakedLight>>,
    /// What the scene has in its place, if anything.
    relit: Option<Arc<BakedLight>>,
    /// It is away while a step is being made.
    relighting: Option<Relighting>,
    /// Kept between steps: each new thread could be given a heap of its own, which would keep a step's memory.
    pool: Option<rayon::ThreadPool>,
    step: Option<Receiver<(Relighting, BakedLight, bool)>>,
    /// Whether the light in the scene is not yet the last mix's, or that is out of date.
    pub is_behind: bool,
    pub layers: Option<Layers>,
    /// The weather that they were last ordered for, unless the scene has changed since.
    pub ordered_for: Option<Weather>,
    baking: Option<(Receiver<Result<Layers, BakeError>>, Progress)>,
}

impl Bounce {
    /// Takes a new bake out of the scene, until it has been relit. Says whether there was one.
    pub fn notice_bake(&mut self, scene: &mut Scene) -> bool {
        let shown = self.relit.as_ref().or(self.fine.as_ref());
        let is_relit = scene.baked_light().is_some_and(|light| light.lighting == 0);
        if is_relit || scene.baked_light().map(Arc::as_ptr) == shown.map(Arc::as_ptr) {
            return false;
        }
        (self.fine, self.ordered_for, self.is_behind) = (scene.baked_light().cloned(), None, self.relit.is_some());
        self.relit.iter().for_each(|relit| scene.set_baked_light(Some(relit.clone())));
        true
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    pub fn is_baking(&self) -> bool {
        self.baking.is_some()
    }

    /// Whether the scene has any other light than the fine bake.
    pub fn is_relit(&self) -> bool {
        self.relit.is_some()
    }

    pub fn order(&mut self, order: Order, daylight: impl FnOnce() -> Daylight + Send + 'static) {
        let (progress, (done, layers)) = (order.progress.clone(), mpsc::channel());
        _ = background::spawn("layers", Urgency::Idle, move || _ = done.send(order.bake(&daylight())));
        self.baking = Some((layers, progress));
    }

    pub fn start_step(&mut self, mix: Mix) {
        self.is_behind = false;
        let Some(fine) = self.fine.clone() else { return };
        self.pool = self.pool.take().or_else(|| background::pool("relighting", Urgency::Awaited).ok());
        let Some(pool) = &self.pool else { return };
        let (relighting, (done, step)) = (self.relighting.take(), mpsc::channel());
        pool.spawn(move || {
            let mut relighting = relighting.unwrap_or_else(|| Relighting::new(fine.clone()));
            relighting.replace_bake(fine, &mix);
            let (light, has_arrived) = relighting.step(&mix, LARGEST_STEP);
            _ = done.send((relighting, light, has_arrived));
        });
        self.step = Some(step);
    }

    /// Takes in what has been done meanwhile, and says whether the scene's light has changed.
    pub fn deliver(&mut self, scene: &mut Scene, events: &mut Vec<Event>) -> bool {
        let layers = self.baking.as_ref().map(|(layers, _)| layers.try_recv());
        self.baking.take_if(|_| !matches!(layers, Some(Err(TryRecvError::Empty))));
        match layers {
            Some(Ok(Ok(layers))) => (self.layers, self.is_behind) = (Some(layers), true),
            Some(Ok(Err(cause))) => events.push(Event::notice(format!("bounced light stays rough: {cause}"))),
            _ => {}
        }
        let step = self.step.as_ref().map(Receiver::try_recv);
        self.step.take_if(|_| !matches!(step, Some(Err(TryRecvError::Empty))));
        let Some(Ok((relighting, light, has_arrived))) = step else { return false };
        (self.relighting, self.relit) = (Some(relighting), Some(light.into()));
        self.is_behind |= !has_arrived;
        scene.keep_stale_baked_light(true);
        scene.set_baked_light(self.relit.clone());
        true
    }

    /// Gives the scene the fine bake back, and frees all the rest.
    pub fn restore(&mut self, scene: &mut Scene) {
        let fine = self.fine.take();
        scene.set_baked_light(fine.clone());
        *self = Self::default();
        self.fine = fine;
    }
}

impl Drop for Bounce {
    fn drop(&mut self) {
        self.baking.iter().for_each(|(_, progress)| progress.cancel());
    }
}
