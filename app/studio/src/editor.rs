//! Keeps the running scene like its file, and edits that file for the inspector.

mod aside;
mod clerk;
mod dragging;
mod face;
mod grading;

use crate::{Event, Home, room::Fittings};
use aside::Aside;
use clerk::{Clerk, Report};
use dragging::Drag;
pub use face::{Inspector, Selection};
pub use grading::graded;
use moodroom_assets::{
    Scene,
    scene_file::{Address, Edit, Grading, Marks, Mirror, SceneError, SceneFile, Setting, Subject, Texts},
};
use std::sync::{Arc, OnceLock};

/// How much text the steps that can be undone may hold, and how many there may be.
const UNDO_BYTES: usize = 128 << 20;
const UNDO_STEPS: usize = 500;

/// Something that is asked of the inspector.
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

pub(crate) struct Editor {
    /// With the unsaved edits.
    file: SceneFile,
    /// What its files said when they were last read or written.
    stored: Texts,
    mirror: Mirror,
    /// Whether `file` is newer than the running scene.
    is_ahead: bool,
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

    pub fn grading(&self) -> &Grading {
        &self.file.marks().grading
    }

    pub fn act(&mut self, order: &Inspect, events: &mut Vec<Event>) {
        self.face.take();
        let outcome = match order {
            Inspect::Select(address) => return self.select(address.clone(), events),
            Inspect::Settle => {
                self.gesture = None;
                return;
            }
            Inspect::Save => return self.clerk.save(self.file.clone(), self.stored.clone()),
            Inspect::Discard => return self.aside.forget_latest(),
            Inspect::Edit(edit) => self.edit(edit),
            Inspect::ToggleHidden => self.toggle_hidden(),
            Inspect::Undo => self.travel(|editor| (&mut editor.undo, &mut editor.redo)),
            Inspect::Redo => self.travel(|editor| (&mut editor.redo, &mut editor.undo)),
            Inspect::Original => self.step_to(self.file.source().originals().clone()),
            Inspect::Restore => {
                let texts = self.aside.latest().cloned().unwrap_or_default();
                self.step_to(texts).inspect(|_| self.aside.forget_latest())
            }
        };
        match outcome {
            Ok(has_changed) => events.extend(has_changed.then_some(Event::Edited)),
            Err(fault) => events.push(Event::notice(fault)),
        }
    }

    fn select(&mut self, address: Option<Address>, events: &mut Vec<Event>) {
        let name = address.as_ref().and_then(|address| self.file.entry(address)).map(|entry| entry.name);
        (self.selection, self.gesture, self.face) = (address, None, OnceLock::new());
        events.push(Event::Picked { name });
    }

    /// Like the other ways to change the scene, it says whether anything did.
    fn edit(&mut self, edit: &Edit) -> Result<bool, SceneError> {
        let field = if let Edit::Set(subject, field, _) = edit { Some((subject.clone(), field.clone())) } else { None };
        let (file, carries_on) =
            (self.file.edited(std::slice::from_ref(edit))?, field.is_some() && field == self.gesture);
        let has_changed = self.adopt(file, !carries_on);
        if has_changed {
            self.gesture = field;
        }
        Ok(has_changed)
    }

    fn toggle_hidden(&mut self) -> Result<bool, SceneError> {
        let Some((address, entry)) = self.selection.clone().and_then(|it| Some((it.clone(), self.file.entry(&it)?)))
        else {
            return Ok(false);
        };
        self.gesture = None;
        self.edit(&Edit::Set(Subject::Entry(address), "hidden".into(), Setting::Flag(!entry.hidden)))
    }

    /// Replaces some of the files' texts, as one step.
    fn step_to(&mut self, texts: Texts) -> Result<bool, SceneError> {
        let file = self.file.with_texts(&self.file.texts().clone().into_iter().chain(texts).collect())?;
        Ok(self.adopt(file, true))
    }

    /// Goes to the last step of one list, and leaves the present on the other.
    fn travel(&mut self, lists: fn(&mut Self) -> (&mut Vec<Texts>, &mut Vec<Texts>)) -> Result<bool, SceneError> {
        let Some(texts) = lists(self).0.last().cloned() else { return Ok(false) };
        let (file, present) = (self.file.with_texts(&texts)?, self.file.texts().clone());
        let (from, to) = lists(self);
        from.pop();
        to.push(present);
        self.drag = None;
        Ok(self.adopt(file, false))
    }

    fn adopt(&mut self, file: SceneFile, is_step: bool) -> bool {
        let before = std::mem::replace(&mut self.file, file);
        (self.is_ahead, self.gesture, self.face) =
            (true, self.gesture.take().filter(|_| !is_step && self.redo.is_empty()), OnceLock::new());
        let has_changed = before.texts() != self.file.texts();
        if has_changed && is_step {
            let bytes: usize = before.texts().values().map(|text| text.len()).sum();
            let kept = (UNDO_BYTES / bytes.max(1)).clamp(1, UNDO_STEPS);
            self.undo.drain(..self.undo.len().saturating_sub(kept - 1));
            self.undo.push(before.texts().clone());
            self.redo.clear();
        }
        has_changed
    }

    fn unsaved(&self) -> Texts {
        let texts = self.file.texts().iter().filter(|&(path, text)| self.stored.get(path) != Some(text));
        texts.map(|(path, text)| (path.clone(), text.clone())).collect()
    }

    /// Takes in what the disk and the pointer have done meanwhile. Says whether there is something to [carry
    /// over](Self::carry_over).
    pub fn update(&mut self, events: &mut Vec<Event>) -> bool {
        while let Some(report) = self.clerk.report() {
            self.hear(report, events);
        }
        self.follow_pointer(events);
        self.is_ahead
    }

    fn hear(&mut self, report: Report, events: &mut Vec<Event>) {
        self.face.take();
        match report {
            Report::Saved(texts, copies) => {
                self.stored = texts;
                let tell = |copy: &std::path::PathBuf| {
                    format!("what another program had written there is in {}", copy.display())
                };
                events.extend(copies.iter().map(tell).map(Event::notice).chain([Event::SceneSaved]));
            }
            Report::NotSaved(cause) => events.push(Event::notice(cause)),
            Report::Read(Err(fault)) => events.push(Event::notice(self.fault.insert(fault.to_string()))),
            Report::Read(Ok(disk)) => self.reload(disk, events),
        }
    }

    /// The files on disk win. Unsaved edits of other files stay, and those that clash are set aside.
    fn reload(&mut self, disk: SceneFile, events: &mut Vec<Event>) {
        let unsaved = self.unsaved();
        let fits =
            unsaved.iter().all(|(path, mine)| [Some(mine), self.stored.get(path)].contains(&disk.texts().get(path)));
        let merged = (fits && !unsaved.is_empty()).then(|| disk.with_texts(&unsaved).ok()).flatten();
        if merged.is_none() {
            self.set_aside(
                "the scene's file was changed, so your unsaved edits were set aside: press Tab to restore them",
                events,
            );
        }
        (self.stored, self.fault, self.drag) = (disk.texts().clone(), None, None);
        let file = merged.unwrap_or(disk);
        // Objects may have been put before the one that is picked.
        if let Some(Address { object: Some(index), .. }) = &mut self.selection {
            let name = self.file.entry(&Address::object(*index)).map(|entry| entry.name);
            let namesakes = file.entries().into_iter().filter(|(other, _)| Some(other) == name.as_ref());
            *index =
                namesakes.filter_map(|(_, it)| it.object).min_by_key(|it| it.abs_diff(*index)).unwrap_or(usize::MAX);
        }
        events.extend(file.warnings().iter().map(Event::notice).chain([Event::Reloaded]));
        self.adopt(file, true);
    }

    fn set_aside(&mut self, notice: &str, events: &mut Vec<Event>) {
        let unsaved = self.unsaved();
        if !unsaved.is_empty() {
            let kept = self.aside.keep(unsaved).map_err(|cause| format!("cannot keep your unsaved edits: {cause}"));
            events.push(Event::notice(kept.err().as_deref().unwrap_or(notice)));
        }
    }

    /// Changes in the running scene what has changed in the file.
    pub fn carry_over(&mut self, scene: &mut Scene) -> Fittings {
        (self.is_ahead, self.face) = (false, OnceLock::new());
        self.mirror.follow(self.file.scene(), scene);
        Fittings::of(self.file.marks(), scene, |id| self.mirror.running(id))
    }

    /// Waits for a save that is under way, and sets aside what is still unsaved.
    pub fn close(mut self, events: &mut Vec<Event>) {
        for report in self.clerk.finish().filter(|report| !matches!(report, Report::Read(_))) {
            self.hear(report, events);
        }
        self.set_aside(
            "your unsaved edits of the scene were set aside, and the inspector will offer them next time",
            events,
        );
    }
}
