//! Reads the painting's emotion, a moment after the brush rests and on a thread of its own.

use crate::Event;
use moodroom_assets::{ObjectId, Scene};
use moodroom_ml::{Error, Model, Reader, Reading};
use moodroom_painting::Picture;
use std::sync::mpsc::{self, Receiver, Sender};

/// Seconds without paint before the canvas is read.
const PAUSE: f32 = 0.4;
const PICTURE_SIZE: [u32; 2] = [224, 224];

/// Counts changes to the painting, so that a reading of an older one is known for stale.
type Version = u64;

/// The painting, as the easel tells of it.
pub(crate) struct Subject {
    pub canvas: ObjectId,
    pub has_changed: bool,
    pub is_being_painted: bool,
}

pub(crate) struct Critic {
    requests: Sender<(Version, Scene, ObjectId)>,
    readings: Receiver<(Version, Result<Reading, Error>)>,
    version: Version,
    /// Seconds until the painting is sent, if it has changed.
    wait: Option<f32>,
}

impl Critic {
    pub fn new() -> Self {
        let ((requests, waiting), (reports, readings)) =
            (mpsc::channel::<(Version, Scene, ObjectId)>(), mpsc::channel());
        std::thread::spawn(move || {
            let mut reader = None;
            while let Ok(first) = waiting.recv() {
                let (version, scene, canvas) = waiting.try_iter().last().unwrap_or(first);
                if let Some(picture) = Picture::of(&scene, canvas, PICTURE_SIZE) {
                    _ = reports.send((version, read(&mut reader, picture)));
                }
            }
        });
        Self { requests, readings, version: 0, wait: None }
    }

    /// Gives a reading of the painting as it is now, once.
    pub fn update(
        &mut self,
        scene: &Scene,
        subject: Option<Subject>,
        dt: f32,
        events: &mut Vec<Event>,
    ) -> Option<Reading> {
        let subject = subject?;
        if subject.has_changed {
            (self.version, self.wait) = (self.version + 1, Some(PAUSE));
        }
        self.wait = self.wait.map(|wait| if subject.is_being_painted { PAUSE } else { wait - dt });
        if self.wait.take_if(|wait| *wait <= 0.0).is_some() {
            _ = self.requests.send((self.version, scene.clone(), subject.canvas));
        }
        let (_, reading) = self.readings.try_iter().find(|(version, _)| *version == self.version)?;
        reading.map_err(|problem| events.push(Event::notice(problem))).ok()
    }
}

/// The model is loaded when it is first needed.
fn read(reader: &mut Option<Reader>, picture: Picture) -> Result<Reading, Error> {
    let reader = match reader {
        Some(reader) => reader,
        None => reader.insert(Reader::new(&Model::Builtin)?),
    };
    reader.read(&picture.image.into())
}
