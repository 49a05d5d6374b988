//! The bake that refines the light while the visitor walks about, and follows each edit.

mod rough_light;
#[cfg(test)]
mod tests;
mod watch;

use crate::{
    Event, Home, LightCache, Options,
    background::{self, Urgency},
};
use moodroom_assets::{BakedLight, Scene};
use moodroom_baker::{Baker, Progress, Quality};
pub(crate) use rough_light::Glimpse;
use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, SendError, Sender, TryRecvError},
    },
};
use watch::{Alteration, Watch};

/// The progress is shown in steps of this many percent, as each costs a frame.
const PERCENT_STEP: u8 = 2;
/// Seconds without an edit after which the light is baked again.
const QUIET: f32 = 0.6;

enum News {
    Light(Arc<BakedLight>),
    Notice(Event),
    Final,
}

/// Keeps the baked light true to the scene and its paint.
pub(crate) struct Baking {
    home: Home,
    quality: Quality,
    watch: Watch,
    job: Option<Job>,
    /// The cache's entry that the visit began with, until the first bake that follows.
    first_entry: Option<PathBuf>,
    /// Seconds until the next bake, if there is a change that no bake has seen.
    due_in: Option<f32>,
}

impl Baking {
    /// Starts a bake, unless the scene has its light or the cache does. `rough_light` stands in until the first preview.
    pub fn start(
        scene: &mut Scene,
        rough_light: impl FnOnce(&Scene) -> Option<BakedLight>,
        &Options { ref home, quality, .. }: &Options,
        events: &mut Vec<Event>,
    ) -> Self {
        let (mut job, mut first_entry) = (None, None);
        if scene.baked_light().is_none() {
            let cache = LightCache::new(home, scene, quality);
            let cached = cache.read().map_err(|problem| events.push(Event::notice(problem))).ok().flatten();
            first_entry = cached.as_ref().map(|_| cache.path().to_owned());
            if cached.is_none() {
                job = Job::spawn(cache.baker(), true, move |baker, reports| refine(baker, &cache, reports), events);
            }
            scene.set_baked_light(cached.or_else(|| rough_light(scene)).map(Arc::new));
        }
        events.extend(job.is_none().then_some(Event::Baked));
        scene.keep_stale_baked_light(true);
        Self { home: home.clone(), quality, watch: Watch::new(scene), job, first_entry, due_in: None }
    }

    /// Puts the newest light in the scene. Edits and paint are baked in once they pause and nobody is painting.
    /// `to_bake` gives the copy of the scene that is baked.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        to_bake: impl FnOnce(&Scene) -> Scene,
        is_painting: bool,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        self.due_in = self.due_in.map(|seconds| seconds - dt);
        if let Some(alteration) = self.watch.follow(scene) {
            self.due_in = Some(QUIET);
            // The bare scene's light is cached as the start for every painting, so paint lets that bake finish.
            if let Some(job) = self.job.as_mut().filter(|job| alteration == Alteration::Edit || !job.is_first) {
                job.cancel();
            }
        }
        self.job.take_if(|job| !job.deliver(scene, self.due_in.is_none(), events));
        // A cancelled bake is waited for, so that two never hold their memory at once.
        if self.job.is_none() && !is_painting && self.due_in.take_if(|seconds| *seconds <= 0.0).is_some() {
            self.job = self.again(to_bake(scene), events);
        }
    }

    /// Takes what has changed since the last update as no reason to bake.
    pub fn overlook(&mut self, scene: &Scene) {
        self.watch.follow(scene);
    }

    fn again(&mut self, scene: Scene, events: &mut Vec<Event>) -> Option<Job> {
        let mut baker = Baker::new(&scene, self.quality);
        if let Some(light) = scene.baked_light().filter(|light| !light.lightmaps.is_empty()) {
            baker = baker.starting_from(light.clone());
        }
        let (home, quality, shown) = (self.home.clone(), self.quality, self.first_entry.take());
        let work = move |baker, reports: &Sender<News>| {
            let cache = LightCache::new(&home, &scene, quality);
            // Laying out a blank canvas counts as paint, yet leaves the light as it is.
            if shown.as_deref() != Some(cache.path()) {
                let Ok(Some(light)) = cache.read() else { return refine(baker, &cache, reports) };
                reports.send(News::Light(light.into()))?;
            }
            reports.send(News::Final)
        };
        Job::spawn(baker, false, work, events)
    }

    /// How far the bake is, while one runs.
    pub fn percent(&self) -> Option<u8> {
        let job = self.job.as_ref().filter(|job| !job.is_cancelled)?;
        Some((job.progress.fraction() * 100.0) as u8 / PERCENT_STEP * PERCENT_STEP)
    }
}

/// One bake. Dropping it cancels the bake, and does not wait for it.
struct Job {
    news: Receiver<News>,
    progress: Progress,
    is_first: bool,
    is_cancelled: bool,
}

impl Job {
    fn spawn(
        baker: Baker,
        is_first: bool,
        work: impl FnOnce(Baker, &Sender<News>) -> Result<(), SendError<News>> + Send + 'static,
        events: &mut Vec<Event>,
    ) -> Option<Self> {
        let (progress, (reports, news)) = (baker.progress(), mpsc::channel());
        let started = background::spawn("baker", Urgency::Idle, move || _ = work(baker, &reports));
        started.map_err(|cause| events.push(not_baked(cause))).ok()?;
        Some(Self { news, progress, is_first, is_cancelled: false })
    }

    fn cancel(&mut self) {
        self.progress.cancel();
        self.is_cancelled = true;
    }

    /// Puts the newest light in the scene, and says whether the bake is still running.
    fn deliver(&self, scene: &mut Scene, is_current: bool, events: &mut Vec<Event>) -> bool {
        loop {
            match self.news.try_recv() {
                Ok(_) if self.is_cancelled => {}
                Ok(News::Light(light)) => scene.set_baked_light(Some(light)),
                Ok(News::Notice(notice)) => events.push(notice),
                Ok(News::Final) => events.extend(is_current.then_some(Event::Baked)),
                Err(reason) => return reason == TryRecvError::Empty,
            }
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn refine(mut baker: Baker, cache: &LightCache, reports: &Sender<News>) -> Result<(), SendError<News>> {
    while let Some(light) = baker.next() {
        let light = match light {
            Ok(light) => light,
            Err(cause) => return reports.send(News::Notice(not_baked(cause))),
        };
        if let Some(Err(problem)) = baker.is_finished().then(|| cache.write(&light)) {
            reports.send(News::Notice(Event::notice(problem)))?;
        }
        reports.send(News::Light(light.into()))?;
    }
    reports.send(News::Final)
}

fn not_baked(cause: impl std::fmt::Display) -> Event {
    Event::notice(format!("the light cannot be baked, so it stays rough: {cause}"))
}
