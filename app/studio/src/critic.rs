//! Has the painting read a moment after the brush rests, and says what the room feels.

mod download;
mod study;

use crate::{Event, Mood, mood::Temper};
pub use download::Siglip;
use download::SiglipDownload;
use image::RgbImage;
use moodroom_assets::{ObjectId, Scene};
use moodroom_ml::{Emotion, Model, Models};
use std::sync::Arc;
use study::{Finding, Study};

/// Seconds without paint before the canvas is read.
const PAUSE: f32 = 0.4;

/// What the visitor asks of the reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoodAction {
    /// Says yes to the offer of SigLIP.
    Download,
    /// Stops its download, and keeps what has come.
    StopDownload,
    /// Sets the room's mood whatever the painting says, or with `None` gives the painting its say again.
    Overrule(Option<Emotion>),
    /// Shows or hides which parts of the painting led to the reading.
    Explain,
}

/// How the painting is being read.
#[derive(Clone, Debug, PartialEq)]
pub struct Critique {
    /// Where things stand with the larger model.
    pub siglip: Siglip,
    /// The host that it comes from.
    pub hub: Arc<str>,
    /// The emotion that the painter has chosen instead of the reading.
    pub overruled: Option<Emotion>,
    /// Which parts of the painting led to the reading.
    pub heat: Heat,
}

/// The heat map, which is made only on request.
#[derive(Clone, Debug, PartialEq)]
pub enum Heat {
    /// It has not been asked for.
    Hidden,
    /// It has, and there is none yet of the painting as it is.
    Awaited,
    /// The painting in grey, glowing where it speaks for this emotion.
    Shown(Emotion, Arc<RgbImage>),
}

/// The painting, as the easel tells of it.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub object: ObjectId,
    /// A canvas is read whole. Of anything else, such as a wall, only the painted part is.
    pub is_canvas: bool,
    pub has_changed: bool,
    pub is_being_painted: bool,
}

pub(crate) struct Critic {
    study: Study,
    download: SiglipDownload,
    hub: Arc<str>,
    temper: Temper,
    heat: Heat,
    /// Seconds until the painting is sent, if it has changed.
    wait: Option<f32>,
    /// The emotion that the room was last told.
    told: Option<Emotion>,
}

impl Critic {
    /// With no model named, SigLIP reads once it has been downloaded.
    pub fn new(models: &Models, model: Option<Model>, events: &mut Vec<Event>) -> Self {
        Self {
            download: SiglipDownload::new(models.clone(), model == Some(Model::Siglip)),
            study: Study::open(models.clone(), model, events),
            hub: models.hub_name().into(),
            temper: Temper::default(),
            heat: Heat::Hidden,
            wait: None,
            told: None,
        }
    }

    pub fn mood(&self) -> Option<Mood> {
        self.temper.mood()
    }

    pub fn face(&self) -> Critique {
        let (hub, heat) = (self.hub.clone(), self.heat.clone());
        Critique { siglip: self.download.state(), hub, overruled: self.temper.overruled, heat }
    }

    pub fn act(&mut self, action: MoodAction) {
        match action {
            MoodAction::Download => self.download.start(),
            MoodAction::StopDownload => self.download.stop(),
            MoodAction::Overrule(emotion) => self.temper.overruled = emotion,
            MoodAction::Explain if self.heat == Heat::Hidden => self.explain(),
            MoodAction::Explain => self.hide_heat(),
        }
    }

    pub fn hide_heat(&mut self) {
        self.heat = Heat::Hidden;
        self.study.drop_explanation();
    }

    /// Gives the emotion for the room to answer, after each reading of the painting as it is now and at each change.
    pub fn update(
        &mut self,
        scene: &Scene,
        subject: Option<Subject>,
        dt: f32,
        events: &mut Vec<Event>,
    ) -> Option<Emotion> {
        if self.download.has_finished(events) {
            self.study.take_up_siglip();
        }
        let is_being_painted = subject.is_some_and(|subject| subject.is_being_painted);
        if let Some(subject) = subject {
            self.watch(scene, subject, dt);
        }
        self.temper.pass(if is_being_painted { 0.0 } else { dt });
        let was_read = self.collect(events);
        let emotion = self.temper.emotion().or(self.told.map(|_| Emotion::Other));
        let has_changed = std::mem::replace(&mut self.told, emotion) != emotion;
        emotion.filter(|_| was_read || has_changed)
    }

    fn watch(&mut self, scene: &Scene, subject: Subject, dt: f32) {
        if subject.has_changed {
            self.study.forget();
            self.wait = Some(PAUSE);
        }
        self.wait = self.wait.map(|wait| if subject.is_being_painted { PAUSE } else { wait - dt });
        if self.wait.take_if(|wait| *wait <= 0.0).is_some() {
            self.study.read(scene.clone(), subject);
        }
    }

    /// Says whether there was a reading among the findings.
    fn collect(&mut self, events: &mut Vec<Event>) -> bool {
        let mut was_read = false;
        while let Some(finding) = self.study.next_finding() {
            match finding {
                Finding::Stored(stored) => self.download.found(stored, events),
                Finding::Model(name) => events.push(Event::Model { name }),
                Finding::Problem(text) => events.push(Event::notice(text)),
                Finding::Heat(emotion, picture) if self.heat != Heat::Hidden => {
                    self.heat = Heat::Shown(emotion, Arc::new(picture));
                    events.push(Event::Explained { emotion });
                }
                Finding::Heat(..) => {}
                Finding::Reading(reading) => {
                    self.temper.hear(reading);
                    was_read = true;
                    if self.heat != Heat::Hidden {
                        self.explain();
                    }
                }
            }
        }
        was_read
    }

    fn explain(&mut self) {
        self.heat = Heat::Awaited;
        self.study.explain();
    }
}
