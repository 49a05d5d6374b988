//! Keeps the baked light in step with the weather, in the background.

use super::layers::{Layers, Order};
use crate::{
    Event,
    background::{self, Urgency},
};
use moodroom_assets::{BakedLight, Relight, Scene};
use moodroom_baker::{BakeError, Mix, Progress, Relighting};
use moodroom_scenery::{Climate, Daylight, Weather};
use std::sync::{
    Arc,
    mpsc::{self, Receiver, TryRecvError},
};

/// How much faster than the daylight it may change, in stops, so that it keeps up.
const HASTE: f32 = 1.1;

/// A bake, and what it is shown as.
type Relit = (Arc<BakedLight>, Arc<Relight>);

#[derive(Default)]
pub(super) struct Bounce {
    /// The bake under the scene's own light.
    pub fine: Option<Arc<BakedLight>>,
    /// What the scene has, if that is relit. The bake is an older one until the next step.
    relit: Option<Relit>,
    /// It is away while a step is being made.
    relighting: Option<Relighting>,
    /// Kept between steps: each new thread could be given a heap of its own, which would keep a step's memory.
    pool: Option<rayon::ThreadPool>,
    step: Option<Receiver<(Relighting, Relit, bool)>>,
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
        let shown = self.relit.as_ref().map(|(baked, _)| baked).or(self.fine.as_ref());
        if scene.relight().is_some() || scene.baked_light().map(Arc::as_ptr) == shown.map(Arc::as_ptr) {
            return false;
        }
        (self.fine, self.ordered_for, self.is_behind) = (scene.baked_light().cloned(), None, self.relit.is_some());
        self.relit.iter().for_each(|relit| show(relit.clone(), scene));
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

    /// The step before began `seconds` ago.
    pub fn start_step(&mut self, mix: Mix, seconds: f32) {
        self.is_behind = false;
        let Some(fine) = self.fine.clone() else { return };
        self.pool = self.pool.take().or_else(|| background::pool("relighting", Urgency::Awaited).ok());
        let Some(pool) = &self.pool else { return };
        let (relighting, (done, step)) = (self.relighting.take(), mpsc::channel());
        pool.spawn(move || {
            let mut relighting = relighting.unwrap_or_else(|| Relighting::new(fine.clone()));
            relighting.replace_bake(fine.clone(), &mix);
            let (relight, has_arrived) = relighting.relight(&mix, Climate::largest_step(seconds).powf(HASTE));
            _ = done.send((relighting, (fine, relight.into()), has_arrived));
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
        let Some(Ok((relighting, relit, has_arrived))) = step else { return false };
        let before = self.relit.replace(relit.clone());
        self.relighting = Some(relighting);
        self.is_behind |= !has_arrived;
        scene.keep_stale_baked_light(true);
        // The scene's own copy may have forgotten a mesh that was edited since.
        match before.is_some_and(|(baked, _)| Arc::ptr_eq(&baked, &relit.0)) {
            true => scene.set_relight(Some(relit.1)),
            false => show(relit, scene),
        }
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

fn show((baked, relight): Relit, scene: &mut Scene) {
    scene.set_baked_light(Some(baked));
    scene.set_relight(Some(relight));
}

impl Drop for Bounce {
    fn drop(&mut self) {
        self.baking.iter().for_each(|(_, progress)| progress.cancel());
    }
}
