//! Keeps the running scene like its file, and edits that file for the inspector.

mod aside;
mod clerk;
mod dragging;
mod face;
mod grading;
mod preview;
mod queue;
mod reconciling;

use crate::{Event, Home, room::Fittings};
use aside::Aside;
use clerk::{Clerk, Report};
use dragging::Drag;
pub use face::{Inspector, Selection};
pub use grading::graded;
use moodroom_assets::{
    Scene,
    scene_file::{Address, Edit, Marks, Mirror, SceneError, SceneFile, Setting, Subject, Texts},
};
use preview::Preview;
use queue::{Queue, Reading};
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

/// How much text the steps that can be undone may hold, and how many there may be.
const UNDO_BYTES: usize = 128 << 20;
const UNDO_STEPS: usize = 500;
/// How long an update waits for an edit that it has begun, so that a small scene changes in the same frame.
const MOMENT: Duration = Duration::from_millis(4);

/// Something that is asked of the inspector. Orders take effect in turn, in a large scene some updates later.
#[derive(Clone, Debug, PartialEq)]
pub enum Inspect {
    /// Picks a thing, or nothing.
    Select(Option<Address>),
    /// Changes the scene. Settings of one field are one step to undo, until [`Self::Settle`].
    Edit(Edit),
    /// Ends a drag of a slider.
    Settle,
    /// Hides the thing that is picked, or shows it.
    ToggleHidden,
    /// Takes back the last step.
    Undo,
    /// Makes it again.
    Redo,
    /// Writes the edits to the scene's files.
    Save,
    /// Takes back all edits ever made to the built-in studio or a model.
    Original,
    /// Brings back the edits that were last set aside.
    Restore,
    /// Throws them away.
    Discard,
}

impl Inspect {
    /// The field that it sets.
    fn field(&self) -> Option<(&Subject, &str)> {
        if let Self::Edit(Edit::Set(subject, field, _)) = self { Some((subject, field)) } else { None }
    }
}

pub(crate) struct Editor {
    /// With the unsaved edits.
    file: SceneFile,
    /// What its files said when they were last read or written.
    stored: Texts,
    mirror: Mirror,
    /// Whether `file` is newer than the running scene.
    is_ahead: bool,
    queue: Queue,
    preview: Option<Preview>,
    undo: Vec<Texts>,
    redo: Vec<Texts>,
    /// The field that the last step set, while more of the same belongs to that step.
    gesture: Option<(Subject, String)>,
    selection: Option<Address>,
    drag: Option<Drag>,
    /// Why the files on disk make no scene.
    fault: Option<String>,
    aside: Aside,
    clerk: Clerk,
    face: OnceLock<Arc<Inspector>>,
}

impl Editor {
    /// For a running scene that began as a clone of the file's.
    pub fn new(file: SceneFile, fault: Option<SceneError>, home: &Home, events: &mut Vec<Event>) -> Self {
        let aside = Aside::find(home, file.source().path());
        if aside.latest().is_some() {
            events.push(Event::notice("edits that were not saved last time are kept: press Tab to restore them"));
        }
        Self {
            stored: file.texts().clone(),
            mirror: Mirror::new(file.scene()),
            is_ahead: false,
            queue: Queue::default(),
            preview: None,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            selection: None,
            drag: None,
            clerk: Clerk::start(file.clone(), fault.as_ref().map_or(file.stamps(), |fault| &fault.stamps).clone()),
            fault: fault.map(|fault| fault.to_string()),
            face: OnceLock::new(),
            aside,
            file,
        }
    }

    pub fn marks(&self) -> &Marks {
        self.file.marks()
    }

    pub fn act(&mut self, order: &Inspect, events: &mut Vec<Event>) {
        self.face.take();
        match order {
            Inspect::Select(address) => self.select(address.clone(), events),
            Inspect::ToggleHidden => self.toggle_hidden(),
            Inspect::Undo | Inspect::Redo => {
                self.drag = None;
                self.queue.push(order.clone());
            }
            _ => self.queue.push(order.clone()),
        }
    }

    fn select(&mut self, address: Option<Address>, events: &mut Vec<Event>) {
        let name = address.as_ref().and_then(|address| self.file.entry(address)).map(|entry| entry.name);
        (self.selection, self.face) = (address, OnceLock::new());
        self.queue.push(Inspect::Settle);
        events.push(Event::Picked { name });
    }

    fn toggle_hidden(&mut self) {
        let Some(address) = self.selection.clone() else { return };
        let Some(entry) = self.file.entry(&address) else { return };
        let edit = Edit::Set(Subject::Entry(address), "hidden".into(), Setting::Flag(!entry.hidden));
        self.queue.push(Inspect::Settle);
        self.queue.push(Inspect::Edit(edit));
    }

    /// Goes through the orders, as far as one that takes longer than `patience`.
    fn work(&mut self, patience: Duration, events: &mut Vec<Event>) {
        let mut wait = Duration::ZERO;
        loop {
            if let Some((order, reading)) = self.queue.finish(wait) {
                self.conclude(&order, reading, events);
            }
            let Some(order) = self.queue.pop() else { return };
            self.face.take();
            self.begin(order);
            wait = patience;
        }
    }

    fn begin(&mut self, order: Inspect) {
        let with = |texts: &Texts| self.file.texts().clone().into_iter().chain(texts.clone()).collect();
        let texts = match &order {
            Inspect::Edit(edit) => {
                let (file, edits) = (self.file.clone(), [edit.clone()]);
                return self.queue.begin(order, move || file.edited(&edits));
            }
            Inspect::Save => return self.clerk.save(self.file.clone(), self.stored.clone()),
            Inspect::Discard => return self.aside.forget_latest(),
            Inspect::Settle | Inspect::Select(_) | Inspect::ToggleHidden => {
                self.gesture = None;
                return;
            }
            Inspect::Undo => self.undo.last().cloned(),
            Inspect::Redo => self.redo.last().cloned(),
            Inspect::Original => Some(with(self.file.source().originals())),
            Inspect::Restore => self.aside.latest().map(with),
        };
        if let Some(texts) = texts {
            let file = self.file.clone();
            self.queue.begin(order, move || file.with_texts(&texts));
        }
    }

    fn conclude(&mut self, order: &Inspect, reading: Reading, events: &mut Vec<Event>) {
        self.face.take();
        let file = match reading {
            Ok(file) => file,
            Err(fault) => return events.push(Event::notice(fault)),
        };
        let present = self.file.texts().clone();
        let field = order.field().map(|(subject, field)| (subject.clone(), field.to_owned()));
        let carries_on = field.is_some() && field == self.gesture;
        match order {
            Inspect::Undo => self.redo.extend(self.undo.pop().map(|_| present)),
            Inspect::Redo => self.undo.extend(self.redo.pop().map(|_| present)),
            Inspect::Restore => self.aside.forget_latest(),
            _ => {}
        }
        if self.adopt(file, !carries_on && !matches!(order, Inspect::Undo | Inspect::Redo)) {
            self.gesture = field;
            events.push(Event::Edited);
        }
    }

    /// Says whether any text has changed.
    fn adopt(&mut self, file: SceneFile, is_step: bool) -> bool {
        let before = std::mem::replace(&mut self.file, file);
        (self.is_ahead, self.gesture, self.face) = (true, self.gesture.take().filter(|_| !is_step), OnceLock::new());
        let has_changed = before.texts() != self.file.texts();
        if has_changed && is_step {
            let bytes: usize = before.texts().values().map(|text| text.len()).sum();
            let kept = (UNDO_BYTES / bytes.max(1)).clamp(1, UNDO_STEPS);
            self.undo.drain(..self.undo.len().saturating_sub(kept - 1));
            self.undo.push(before.texts().clone());
            self.redo.clear();
        }
        // Freeing a large reading takes longer than a frame.
        rayon::spawn(move || drop(before));
        has_changed
    }

    /// Takes in what the disk and the pointer have done meanwhile. Says whether there is something to [carry
    /// over](Self::carry_over).
    pub fn update(&mut self, scene: &mut Scene, events: &mut Vec<Event>) -> bool {
        // Orders name things by their place in the file, so it is not replaced under them.
        while let Some(report) = self.queue.is_empty().then(|| self.clerk.report()).flatten() {
            self.hear(report, events);
        }
        if !self.holds_back(scene) {
            self.work(MOMENT, events);
        }
        if !self.is_ahead {
            self.show_preview(scene);
        }
        self.is_ahead
    }

    /// Changes in the running scene what has changed in the file.
    pub fn carry_over(&mut self, scene: &mut Scene) -> Fittings {
        (self.is_ahead, self.face) = (false, OnceLock::new());
        self.end_preview(scene);
        self.mirror.follow(self.file.scene(), scene);
        self.show_preview(scene);
        Fittings::of(self.file.marks(), scene, |id| self.mirror.running(id))
    }

    /// Waits for the orders and the save that are under way, and sets aside what is still unsaved.
    pub fn close(mut self, events: &mut Vec<Event>) {
        if let Some((order, reading)) = self.queue.finish(Duration::MAX) {
            self.conclude(&order, reading, events);
        }
        self.work(Duration::MAX, events);
        for report in self.clerk.finish().filter(|report| !matches!(report, Report::Read(_))) {
            self.hear(report, events);
        }
        self.set_aside(
            "your unsaved edits of the scene were set aside, and the inspector will offer them next time",
            events,
        );
    }
}
