//! The bake that refines the light while the visitor walks about, and follows each edit.

mod coat;
mod rough_light;
#[cfg(test)]
mod tests;
mod watch;

use crate::{
    Event, Home, LightCache, Options,
    background::{self, Urgency},
};
use coat::Coat;
use moodroom_assets::{BakedLight, Scene};
use moodroom_baker::{BakeError, Baker, Progress, Quality, repaint};
pub(crate) use rough_light::Glimpse;
use std::sync::{
    Arc,
    mpsc::{self, Receiver, SendError, Sender, TryRecvError},
};
use watch::{Alteration, Watch};

/// The progress is shown in steps of this many percent, as each costs a frame.
const PERCENT_STEP: u8 = 2;
/// Seconds without an edit after which the light is baked again.
const QUIET: f32 = 0.6;

enum News {
    Light(Arc<BakedLight>),
    /// The same light as before, but for this paint.
    Repainted(Arc<BakedLight>, Coat),
    Notice(Event),
    Final,
}

/// Keeps the baked light true to the scene and its paint.
pub(crate) struct Baking {
    home: Home,
    quality: Quality,
    watch: Watch,
    job: Option<Job>,
    /// The paint that the light has seen.
    coat: Coat,
    /// The gravest change that no bake has seen, and the seconds until one does.
    due: Option<(Alteration, f32)>,
}

impl Baking {
    /// Starts a bake, unless the scene has its light or the cache does. `rough_light` stands in until the first preview.
    pub fn start(
        scene: &mut Scene,
        rough_light: impl FnOnce(&Scene) -> Option<BakedLight>,
        &Options { ref home, quality, .. }: &Options,
        events: &mut Vec<Event>,
    ) -> Self {
        let mut job = None;
        if scene.baked_light().is_none() {
            let cache = LightCache::new(home, scene, quality);
            let cached = cache.read().map_err(|problem| events.push(Event::notice(problem))).ok().flatten();
            if cached.is_none() {
                job = Job::spawn(
                    false,
                    move |progress, reports| refine(cache.baker().reporting_to(progress), &cache, reports),
                    events,
                );
            }
            scene.set_baked_light(cached.or_else(|| rough_light(scene)).map(Arc::new));
        }
        events.extend(job.is_none().then_some(Event::Baked));
        scene.keep_stale_baked_light(true);
        Self { home: home.clone(), quality, watch: Watch::new(scene), job, coat: Coat::of(scene), due: None }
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
        self.due = self.due.map(|(alteration, seconds)| (alteration, seconds - dt));
        if let Some(alteration) = self.watch.follow(scene) {
            self.due = Some((self.due.map_or(alteration, |(unseen, _)| unseen.max(alteration)), QUIET));
            // Paint lets a whole bake finish, as that is what it starts from.
            if let Some(job) = self.job.as_mut().filter(|job| alteration == Alteration::Edit || job.is_for_paint) {
                job.cancel();
            }
        }
        self.job.take_if(|job| !job.deliver(scene, &mut self.coat, self.due.is_none(), events));
        // A cancelled bake is waited for, so that two never hold their memory at once.
        if self.job.is_none()
            && !is_painting
            && let Some((alteration, _)) = self.due.take_if(|(_, seconds)| *seconds <= 0.0)
        {
            let scene = to_bake(scene);
            self.job = match (alteration, scene.baked_light().filter(|light| !light.lightmaps.is_empty()).cloned()) {
                (Alteration::Paint, Some(light)) => self.for_paint(scene, light, events),
                (_, earlier) => self.again(scene, earlier, events),
            };
        }
    }

    /// Takes what has changed since the last update as no reason to bake.
    pub fn overlook(&mut self, scene: &Scene) {
        self.watch.follow(scene);
    }

    fn again(&mut self, scene: Scene, earlier: Option<Arc<BakedLight>>, events: &mut Vec<Event>) -> Option<Job> {
        self.coat = Coat::of(&scene);
        let (home, quality) = (self.home.clone(), self.quality);
        let work = move |progress, reports: &Sender<News>| {
            let cache = LightCache::new(&home, &scene, quality);
            let baker = earlier.into_iter().fold(cache.baker().reporting_to(progress), Baker::starting_from);
            let Ok(Some(light)) = cache.read() else { return refine(baker, &cache, reports) };
            reports.send(News::Light(light.into()))?;
            reports.send(News::Final)
        };
        Job::spawn(false, work, events)
    }

    /// Paint changes only how much light bounces, which two coarse bakes can measure. A little paint needs none, and
    /// counts toward the next time.
    fn for_paint(&self, scene: Scene, light: Arc<BakedLight>, events: &mut Vec<Event>) -> Option<Job> {
        let (home, coat) = (self.home.clone(), self.coat.clone());
        let work = move |progress: Progress, reports: &Sender<News>| {
            let repainted = || {
                let coarse = |scene: &Scene| LightCache::coarse(&home, scene).read_or_bake(&progress);
                let (after, before) = (coarse(&scene)?, coarse(&coat.on(&scene))?);
                Ok::<_, BakeError>(News::Repainted(repaint(&light, &before, &after).into(), Coat::of(&scene)))
            };
            match coat.differs_from(&scene).then(repainted) {
                Some(Err(cause)) => return reports.send(News::Notice(not_baked(cause))),
                Some(Ok(news)) => reports.send(news)?,
                None => {}
            }
            reports.send(News::Final)
        };
        Job::spawn(true, work, events)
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
    is_for_paint: bool,
    is_cancelled: bool,
}

impl Job {
    fn spawn(
        is_for_paint: bool,
        work: impl FnOnce(Progress, &Sender<News>) -> Result<(), SendError<News>> + Send + 'static,
        events: &mut Vec<Event>,
    ) -> Option<Self> {
        let (progress, (reports, news)) = (Progress::default(), mpsc::channel());
        let watched = progress.clone();
        let started = background::spawn("baker", Urgency::Idle, move || _ = work(watched, &reports));
        started.map_err(|cause| events.push(not_baked(cause))).ok()?;
        Some(Self { news, progress, is_for_paint, is_cancelled: false })
    }

    fn cancel(&mut self) {
        self.progress.cancel();
        self.is_cancelled = true;
    }

    /// Puts the newest light in the scene, and says whether the bake is still running.
    fn deliver(&self, scene: &mut Scene, coat: &mut Coat, is_current: bool, events: &mut Vec<Event>) -> bool {
        loop {
            match self.news.try_recv() {
                Ok(_) if self.is_cancelled => {}
                Ok(News::Light(light)) => scene.set_baked_light(Some(light)),
                Ok(News::Repainted(light, seen)) => {
                    scene.set_baked_light(Some(light));
                    *coat = seen;
                }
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
    while let Some(light) = background::in_turn(|| baker.next()) {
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
