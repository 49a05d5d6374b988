//! The bake that refines the light while the visitor walks about.

use crate::{Event, Home, LightCache};
use moodroom_assets::{BakedLight, Scene};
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

/// Dropping it cancels the bake, and does not wait for it.
pub(crate) struct Baking {
    news: Receiver<News>,
    progress: Progress,
}

impl Baking {
    /// Starts a bake, unless the scene has its light or the cache does. `rough_light` stands in until the first preview.
    pub fn start(
        scene: &mut Scene,
        rough_light: Option<BakedLight>,
        home: &Home,
        events: &mut Vec<Event>,
    ) -> Option<Self> {
        if scene.baked_light().is_none() {
            let cache = LightCache::new(home, scene, Quality::Good);
            match cache.read().map_err(|problem| events.push(Event::notice(problem))) {
                Ok(Some(light)) => scene.set_baked_light(Some(light.into())),
                _ => {
                    scene.set_baked_light(rough_light.map(Arc::new));
                    return Self::spawn(cache).map_err(|cause| events.push(not_baked(cause))).ok();
                }
            }
        }
        events.push(Event::Baked);
        None
    }

    fn spawn(cache: LightCache) -> Result<Self, rayon::ThreadPoolBuildError> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(if cores > 2 { cores - 1 } else { cores })
            .thread_name(|index| format!("baker {index}"))
            .start_handler(|_| _ = ThreadPriority::Min.set_for_current())
            .build()?;
        let (baker, (reports, news)) = (cache.baker(), mpsc::channel());
        let progress = baker.progress();
        pool.spawn(move || _ = refine(baker, &cache, &reports));
        Ok(Self { news, progress })
    }

    /// Puts the newest light in the scene, and says whether more will come.
    pub fn deliver(&self, scene: &mut Scene, events: &mut Vec<Event>) -> bool {
        loop {
            match self.news.try_recv() {
                Ok(News::Light(light)) => scene.set_baked_light(Some(light)),
                Ok(News::Event(event)) => events.push(event),
                Err(reason) => return reason == TryRecvError::Empty,
            }
        }
    }

    pub fn percent(&self) -> u8 {
        (self.progress.fraction() * 100.0) as u8 / PERCENT_STEP * PERCENT_STEP
    }
}

impl Drop for Baking {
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
