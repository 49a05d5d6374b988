//! The bake that refines the light while the visitor walks about.

use crate::{Event, Home, LightCache};
use moodroom_assets::{BakedLight, Change, Revision, Scene};
use moodroom_baker::{Baker, Progress, Quality};
use std::sync::{
    Arc,
    mpsc::{self, Receiver, SendError, Sender, TryRecvError},
};
use thread_priority::ThreadPriority;

/// The progress is shown in steps of this many percent, as each costs a frame.
const PERCENT_STEP: u8 = 2;

enum News {
    Light(Arc<BakedLight>),
    Event(Event),
}

/// Keeps the baked light true to the scene and its paint.
pub(crate) struct Baking {
    home: Home,
    job: Option<Job>,
    revision: Revision,
    /// There is paint that no bake, running or finished, has seen.
    is_repainted: bool,
}

impl Baking {
    /// Starts a bake, unless the scene has its light or the cache does. `rough_light` stands in until the first preview.
    pub fn start(scene: &mut Scene, rough_light: Option<BakedLight>, home: &Home, events: &mut Vec<Event>) -> Self {
        let mut baking = Self { home: home.clone(), job: None, revision: scene.revision(), is_repainted: false };
        if scene.baked_light().is_none() {
            let cache = LightCache::new(home, scene, Quality::Good);
            match cache.read().map_err(|problem| events.push(Event::notice(problem))) {
                Ok(Some(light)) => scene.set_baked_light(Some(light.into())),
                _ => {
                    scene.set_baked_light(rough_light.map(Arc::new));
                    baking.job =
                        Job::spawn(cache.baker(), move |baker, reports| refine(baker, &cache, reports), events);
                    return baking;
                }
            }
        }
        events.push(Event::Baked);
        baking
    }

    /// Puts the newest light in the scene. New paint is baked in once the visitor has stopped painting.
    pub fn update(&mut self, scene: &mut Scene, is_painting: bool, events: &mut Vec<Event>) {
        let changes = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision()));
        let is_paint = |change: &Change| matches!(change, Change::PaintTile(..));
        self.is_repainted |= changes.is_none_or(|changes| changes.iter().any(is_paint));
        self.job.take_if(|job| !job.deliver(scene, events));
        if self.is_repainted && !is_painting && self.job.is_none() {
            self.is_repainted = false;
            self.job = scene.baked_light().and_then(|light| self.again(scene, light, events));
        }
    }

    fn again(&self, scene: &Scene, light: &Arc<BakedLight>, events: &mut Vec<Event>) -> Option<Job> {
        let baker = Baker::new(scene, Quality::Good).starting_from(light.clone());
        let (home, scene) = (self.home.clone(), scene.clone());
        let work = move |baker, reports: &Sender<News>| {
            let cache = LightCache::new(&home, &scene, Quality::Good);
            let Ok(Some(light)) = cache.read() else { return refine(baker, &cache, reports) };
            reports.send(News::Light(light.into()))?;
            reports.send(News::Event(Event::Baked))
        };
        Job::spawn(baker, work, events)
    }

    /// How far the bake is, while one runs.
    pub fn percent(&self) -> Option<u8> {
        self.job.as_ref().map(|job| (job.progress.fraction() * 100.0) as u8 / PERCENT_STEP * PERCENT_STEP)
    }
}

/// One bake. Dropping it cancels the bake, and does not wait for it.
struct Job {
    news: Receiver<News>,
    progress: Progress,
}

impl Job {
    fn spawn(
        baker: Baker,
        work: impl FnOnce(Baker, &Sender<News>) -> Result<(), SendError<News>> + Send + 'static,
        events: &mut Vec<Event>,
    ) -> Option<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(if cores > 2 { cores - 1 } else { cores })
            .thread_name(|index| format!("baker {index}"))
            .start_handler(|_| _ = ThreadPriority::Min.set_for_current())
            .build()
            .map_err(|cause| events.push(not_baked(cause)))
            .ok()?;
        let (progress, (reports, news)) = (baker.progress(), mpsc::channel());
        pool.spawn(move || _ = work(baker, &reports));
        Some(Self { news, progress })
    }

    /// Puts the newest light in the scene, and says whether more will come.
    fn deliver(&self, scene: &mut Scene, events: &mut Vec<Event>) -> bool {
        loop {
            match self.news.try_recv() {
                Ok(News::Light(light)) => scene.set_baked_light(Some(light)),
                Ok(News::Event(event)) => events.push(event),
                Err(reason) => return reason == TryRecvError::Empty,
            }
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn refine(mut baker: Baker, cache: &LightCache, reports: &Sender<News>) -> Result<(), SendError<News>> {
    while let Some(light) = baker.next() {
        let light = match light {
            Ok(light) => light,
            Err(cause) => return reports.send(News::Event(not_baked(cause))),
        };
        if let Some(Err(problem)) = baker.is_finished().then(|| cache.write(&light)) {
            reports.send(News::Event(Event::notice(problem)))?;
        }
        reports.send(News::Light(light.into()))?;
    }
    reports.send(News::Event(Event::Baked))
}

fn not_baked(cause: impl std::fmt::Display) -> Event {
    Event::notice(format!("the light cannot be baked, so it stays rough: {cause}"))
}
