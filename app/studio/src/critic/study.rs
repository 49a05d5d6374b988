//! The threads on which the model is loaded and run, so that no frame waits for it.

use super::Subject;
use crate::Event;
use image::{DynamicImage, RgbImage};
use moodroom_assets::Scene;
use moodroom_ml::{Emotion, Error, Model, Models, Reader, Reading, Stored};
use moodroom_painting::Picture;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use thread_priority::ThreadPriority;

const PICTURE_SIDE: u32 = 320;
/// From 0 to 99, where the window has about 50 and the baker 0: the painter waits for a reading, and not for light.
const PRIORITY: u8 = 35;

/// Counts changes to the painting, so that what is found of an older one is known for stale.
type Version = u64;

enum Request {
    Read(Version, Box<Scene>, Subject),
    /// With the number of the wish for it.
    Explain(u64),
    TakeUpSiglip,
}

pub(super) enum Finding {
    /// How much of SigLIP was on the disk at the start. It is not sent if another model was chosen.
    Stored(Stored),
    /// The model that reads from now on.
    Model(String),
    Reading(Reading),
    Heat(Emotion, RgbImage),
    Problem(String),
}

pub(super) struct Study {
    requests: Sender<Request>,
    findings: Receiver<(Option<Version>, Finding)>,
    version: Version,
    /// The number of the only explanation that is still wanted.
    wish: Arc<AtomicU64>,
}

impl Study {
    pub fn open(models: Models, chosen: Option<Model>, events: &mut Vec<Event>) -> Self {
        let ((requests, waiting), (reports, findings)) = (mpsc::channel(), mpsc::channel());
        let study = Self { requests, findings, version: 0, wish: Arc::default() };
        let wish = study.wish.clone();
        let scholar = Scholar { models, model: Model::Builtin, reader: None, last: None, reports, wish };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(std::thread::available_parallelism().map_or(1, usize::from).div_ceil(2))
            .thread_name(|index| format!("critic {index}"))
            .start_handler(|_| _ = PRIORITY.try_into().map(|it| ThreadPriority::Crossplatform(it).set_for_current()));
        match pool.build() {
            Ok(pool) => pool.spawn(move || scholar.work(chosen, &waiting)),
            Err(cause) => events.push(Event::notice(format!("the painting cannot be read: {cause}"))),
        }
        study
    }

    /// The painting has changed.
    pub fn forget(&mut self) {
        self.version += 1;
        self.drop_explanation();
    }

    pub fn read(&self, scene: Scene, subject: Subject) {
        _ = self.requests.send(Request::Read(self.version, Box::new(scene), subject));
    }

    /// Of the last reading.
    pub fn explain(&self) {
        _ = self.requests.send(Request::Explain(self.wish.fetch_add(1, Relaxed) + 1));
    }

    pub fn drop_explanation(&self) {
        self.wish.fetch_add(1, Relaxed);
    }

    /// Reads the last painting again, too.
    pub fn take_up_siglip(&self) {
        _ = self.requests.send(Request::TakeUpSiglip);
    }

    pub fn next_finding(&self) -> Option<Finding> {
        let is_fresh = |version: Option<Version>| version.is_none_or(|version| version == self.version);
        self.findings.try_iter().find_map(|(version, finding)| is_fresh(version).then_some(finding))
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        self.drop_explanation();
    }
}

/// The other end of a [`Study`].
struct Scholar {
    models: Models,
    model: Model,
    /// `None` until it is loaded.
    reader: Option<Arc<Reader>>,
    last: Option<Page>,
    reports: Sender<(Option<Version>, Finding)>,
    wish: Arc<AtomicU64>,
}

/// A painting that was sent, and what it was read as.
struct Page {
    version: Version,
    picture: DynamicImage,
    emotion: Option<Emotion>,
}

/// With no paint on it, a surface of any colour or pattern is a blank page.
fn picture(scene: &Scene, subject: Subject) -> Option<DynamicImage> {
    let view = if subject.is_canvas { Picture::fitting } else { Picture::close_up };
    let Picture { mut image, covered } = view(scene, subject.object, PICTURE_SIDE)?;
    if covered == 0.0 {
        image.fill(u8::MAX);
    }
    Some(image.into())
}

impl Scholar {
    fn work(mut self, chosen: Option<Model>, waiting: &Receiver<Request>) {
        self.model = chosen.filter(|model| *model != Model::Siglip).unwrap_or_else(|| self.best_model());
        // A large model loads during the walk to the easel, and a bad file is told of at once.
        if self.model != Model::Builtin
            && let Err(problem) = self.reader()
        {
            self.report(Finding::Problem(problem.to_string()));
        }
        while let Ok(first) = waiting.recv() {
            let (mut newest, mut wish) = (None, None);
            for request in [first].into_iter().chain(waiting.try_iter()) {
                match request {
                    Request::Read(version, scene, subject) => newest = Some((version, scene, subject)),
                    Request::Explain(number) => wish = Some(number),
                    Request::TakeUpSiglip => {
                        (self.model, self.reader) = (Model::Siglip, None);
                        self.last.iter_mut().for_each(|page| page.emotion = None);
                    }
                }
            }
            if let Some((version, scene, subject)) = newest {
                self.last = picture(&scene, subject).map(|picture| Page { version, picture, emotion: None });
            }
            if let Err(problem) = self.answer(wish) {
                self.report(Finding::Problem(problem.to_string()));
            }
        }
    }

    fn best_model(&self) -> Model {
        let stored = self.models.siglip();
        self.report(Finding::Stored(stored));
        if stored == Stored::Whole { Model::Siglip } else { Model::Builtin }
    }

    /// Reads the last painting unless that has been done, and explains it if that is still wanted.
    fn answer(&mut self, wish: Option<u64>) -> Result<(), Error> {
        if self.last.is_none() {
            return Ok(());
        }
        let reader = self.reader()?;
        let Some(page) = &mut self.last else { return Ok(()) };
        if page.emotion.is_none() {
            let reading = reader.read(&page.picture)?;
            page.emotion = Some(reading.emotion());
            _ = self.reports.send((Some(page.version), Finding::Reading(reading)));
        } else if let Some((emotion, wish)) = page.emotion.zip(wish)
            && let Some(map) = reader.explain(&page.picture, emotion, || self.wish.load(Relaxed) == wish)?
        {
            _ = self.reports.send((Some(page.version), Finding::Heat(emotion, map.over(&page.picture, PICTURE_SIDE))));
        }
        Ok(())
    }

    /// The built-in model stands in for one that cannot be loaded.
    fn reader(&mut self) -> Result<Arc<Reader>, Error> {
        if let Some(reader) = &self.reader {
            return Ok(reader.clone());
        }
        let reader = self.models.load(&self.model).or_else(|problem| {
            self.report(Finding::Problem(format!("{problem}; the built-in model reads instead")));
            Reader::new(&Model::Builtin)
        })?;
        self.report(Finding::Model(reader.name().into()));
        Ok(self.reader.insert(Arc::new(reader)).clone())
    }

    fn report(&self, finding: Finding) {
        _ = self.reports.send((None, finding));
    }
}
