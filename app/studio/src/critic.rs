//! Reads the painting's emotion, a moment after the brush rests and on a thread of its own.

use moodroom_assets::{ObjectId, Scene};
use moodroom_ml::{Error, Model, Reader, Reading};
use moodroom_painting::Picture;
use std::sync::mpsc::{self, Receiver, Sender};

/// Seconds without paint before the canvas is read.
const PAUSE: f32 = 0.4;
const PICTURE_SIZE: [u32; 2] = [224, 224];

/// Counts changes to the painting, so that a reading of an older one is known for stale.
type Version = u64;

pub(crate) struct Critic {
    requests: Sender<(Version, Scene)>,
    readings: Receiver<(Version, Result<Reading, Error>)>,
    version: Version,
    /// Seconds until the painting is sent, if it has changed.
    wait: Option<f32>,
}

impl Critic {
    pub fn new(canvas: ObjectId) -> Self {
        let ((requests, waiting), (reports, readings)) = (mpsc::channel::<(Version, Scene)>(), mpsc::channel());
        std::thread::spawn(move || {
            let mut reader = None;
            while let Ok(first) = waiting.recv() {
                let (version, scene) = waiting.try_iter().last().unwrap_or(first);
                if let Some(picture) = Picture::of(&scene, canvas, PICTURE_SIZE) {
                    _ = reports.send((version, read(&mut reader, picture)));
                }
            }
        });
        Self { requests, readings, version: 0, wait: None }
    }

    pub fn painting_changed(&mut self) {
        self.version += 1;
        self.wait = Some(PAUSE);
    }

    /// Gives a reading of the painting as it is now, once.
    pub fn update(&mut self, scene: &Scene, is_painting: bool, dt: f32) -> Option<Result<Reading, Error>> {
        self.wait = self.wait.map(|wait| if is_painting { PAUSE } else { wait - dt });
        if self.wait.take_if(|wait| *wait <= 0.0).is_some() {
            _ = self.requests.send((self.version, scene.clone()));
        }
        self.readings.try_iter().find(|(version, _)| *version == self.version).map(|(_, reading)| reading)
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
