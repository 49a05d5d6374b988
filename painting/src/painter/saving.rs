//! Keeping the painter's work, on one canvas after another.

mod apprentice;
mod repainting;

use super::{LiveStroke, Painter, live::tiles_in};
use crate::{
    Density, Notice, SaveEvent, Unsaved,
    history::LayerChange,
    identity::{Likeness, paint_hash},
    journal::{
        Bindings, Journal, Made, Mark, Painted, Record,
        shelf::Label,
        snapshots::{Photographer, SavedLayer},
    },
    sheet::Grain,
};
use apprentice::Apprentice;
use moodroom_assets::{Change, ObjectId, Revision, Scene};
use rustc_hash::FxHashSet;
use std::{path::Path, sync::Arc};

/// A snapshot is taken after this many marks, and one more for so many tiles that it has to hold.
const MARKS_PER_SNAPSHOT: usize = 40;
const TILES_PER_MARK: usize = 128;

/// What was found of saved work.
#[derive(Debug, Default)]
pub struct Restored {
    /// How many saved strokes and pictures were put on the scene.
    pub strokes: usize,
    /// How many of them had to be painted again, for want of a snapshot.
    pub replayed: usize,
    /// What the user should be told.
    pub notices: Vec<Notice>,
}

impl Restored {
    fn add(&mut self, later: Self) {
        (self.strokes, self.replayed) = (self.strokes + later.strokes, self.replayed + later.replayed);
        self.notices.extend(later.notices);
    }
}

/// The journal comes first, so that it is closed before a snapshot is waited for.
pub(super) struct Saving {
    journal: Journal,
    photographer: Photographer,
    bindings: Bindings,
    /// A hash of the paint that the scene came with.
    ground: u64,
    since_snapshot: usize,
    /// Whether some marks could not be painted.
    lacks_marks: bool,
    /// The scene when it was last followed, and the shapes that saved paint has been looked for on.
    revision: Revision,
    searched: FxHashSet<ObjectId>,
    /// Whether long repaintings go to another thread, the one that is there, and what `follow` has yet to tell.
    may_delegate: bool,
    apprentice: Option<Apprentice>,
    untold: Restored,
}

impl Saving {
    fn marks(&self) -> Vec<Arc<Mark>> {
        self.journal.ledger.in_force().cloned().collect()
    }
}

impl Painter {
    /// Makes an object go by `name` in saved work, so that its paint finds it however the scene is rebuilt around it,
    /// and is stretched to fit if it has another size. It is meant for a canvas in its object's xy plane. Call it
    /// before [`Self::keep_in`].
    pub fn anchor(&mut self, name: impl Into<String>, object: ObjectId) {
        self.identities.anchor = Some((name.into(), object));
    }

    /// Paints the canvas that was last shown from `folder`, and from now on saves every stroke, undo and redo there.
    /// Call it once, before painting.
    ///
    /// It cannot fail: what cannot be read or matched is left on disk and reported, and what cannot be written waits in
    /// memory. Dropping the painter waits for the last writes.
    pub fn keep_in(&mut self, scene: &mut Scene, folder: impl AsRef<Path>) -> Restored {
        self.keep(scene, folder.as_ref(), None, Vec::new())
    }

    /// The same for a scene that came from `file`. `shelf` holds a folder for each scene, and a scene finds its own
    /// again after it has been edited, re-exported or moved.
    pub fn keep_on_shelf(&mut self, scene: &mut Scene, file: impl AsRef<Path>, shelf: impl AsRef<Path>) -> Restored {
        self.identities.follow(scene);
        let (label, mut notices) = (Label::of(scene, &self.identities, file.as_ref()), Vec::new());
        let folder = label.folder_on(shelf.as_ref(), &mut notices);
        self.keep(scene, &folder, Some(label), notices)
    }

    fn keep(&mut self, scene: &mut Scene, folder: &Path, label: Option<Label>, mut notices: Vec<Notice>) -> Restored {
        self.catch_up(scene);
        self.saving = Some(Saving {
            journal: Journal::open(folder, label, &mut notices),
            photographer: Photographer::default(),
            bindings: Bindings::default(),
            ground: paint_hash(scene),
            since_snapshot: 0,
            lacks_marks: false,
            revision: scene.revision(),
            searched: FxHashSet::default(),
            may_delegate: false,
            apprentice: None,
            untold: Restored::default(),
        });
        self.restore(scene, notices)
    }

    /// Puts saved paint back on objects that have been replaced, reshaped or added since the last call, and reports
    /// paint whose object has gone. It costs next to nothing while objects only move. It also shows and reports what
    /// has been [repainted in the background](Self::repaint_in_background).
    pub fn follow(&mut self, scene: &mut Scene) -> Restored {
        let mut restored = self.follow_edits(scene);
        if self.saving.as_ref().is_some_and(|it| it.apprentice.as_ref().is_some_and(Apprentice::is_done)) {
            self.await_repainting(scene);
        }
        self.saving.iter_mut().for_each(|saving| restored.add(std::mem::take(&mut saving.untold)));
        restored
    }

    fn follow_edits(&mut self, scene: &mut Scene) -> Restored {
        let Some(saving) = &mut self.saving else { return Restored::default() };
        let matters = |change: &Change| match *change {
            Change::Object(id) if saving.searched.contains(&id) => {
                let mesh = scene.placed(id).map(|placed| placed.mesh).zip(self.identities.get(id));
                scene.object(id).is_none() || mesh.is_some_and(|(now, then)| !Arc::ptr_eq(now, &then.mesh))
            }
            Change::Object(id) => scene.placed(id).is_some(),
            Change::Mesh(_) => true,
            _ => false,
        };
        let has_changed = scene.changes_since(saving.revision).is_none_or(|changes| changes.iter().any(matters));
        saving.revision = scene.revision();
        if !has_changed {
            return Restored::default();
        }
        self.identities.follow(scene);
        saving.searched.extend(self.identities.entries().map(|entry| entry.object));
        let (before, marks) = (saving.bindings.clone(), saving.marks());
        saving.bindings.loosen(scene, &self.identities);
        saving.bindings.bind(&self.identities, saving.journal.ledger.all());

        let targets = marks.iter().flat_map(|mark| mark.targets());
        let changes = targets.map(|it| (before.get(it), saving.bindings.get(it))).filter(|(old, new)| old != new);
        let mut changes = Vec::from_iter(changes);
        changes.sort_by_key(|(old, new)| [old, new].map(|found| found.map(|it| it.object)));
        changes.dedup();
        if changes.iter().all(|(_, new)| new.is_none()) {
            let notices = saving.bindings.notices(&marks).filter(|_| !changes.is_empty()).collect();
            return Restored { notices, ..Restored::default() };
        }
        self.catch_up(scene);
        for old in changes.into_iter().filter_map(|(old, _)| old) {
            let is_reshaped = self.identities.get(old.object).is_some_and(|now| now.geometry != old.geometry);
            if let Some(Grain { stretch, density }) =
                self.sheets.get(old.object).filter(|_| is_reshaped).map(|it| it.grain)
            {
                scene.set_paint(old.object, None);
                let density = self.sheets.planned.get(&old.object).copied().unwrap_or(Density::PerMetre(density));
                // Painting its marks again reports a failure.
                _ = self.sheets.lay_out(scene, &self.picker, old.object, Some(stretch), density);
            }
        }
        self.restore(scene, Vec::new())
    }

    /// What has happened on disk since the last call. It never waits.
    pub fn save_events(&self) -> impl Iterator<Item = SaveEvent> {
        self.saving.iter().flat_map(|saving| saving.journal.events())
    }

    /// How many strokes, pictures, undos and redos [`Self::save_events`] has yet to report as saved.
    pub fn unsaved(&self) -> usize {
        self.saving.as_ref().map_or(0, |saving| saving.journal.unsaved())
    }

    /// Finishes the stroke in hand and waits for a last try at saving, after which nothing more is saved. Work that
    /// still cannot be written goes to a temporary folder.
    pub fn close(&mut self, scene: &Scene) -> Result<(), Unsaved> {
        self.finish(scene);
        self.saving.as_mut().map_or(Ok(()), |saving| saving.journal.close())
    }

    /// Where the work is saved, if it is. A program may keep folders of its own there.
    pub fn folder(&self) -> Option<&Path> {
        self.saving.as_ref().map(|saving| saving.journal.folder.as_path())
    }

    /// The number of the canvas that is being painted. The first is 1.
    pub fn canvas(&self) -> u32 {
        self.saving.as_ref().map_or(1, |saving| saving.journal.canvas)
    }

    /// The numbers of all the canvases, oldest first. It lists the folder.
    pub fn canvases(&self) -> Vec<u32> {
        self.saving.as_ref().map_or_else(|| vec![1], |saving| Vec::from_iter(saving.journal.canvases()))
    }

    /// Takes all of this painter's paint off the scene. Saved work stays, and [`Self::open_canvas`] brings it back.
    pub fn new_canvas(&mut self, scene: &mut Scene) {
        let newest = self.canvases().pop().unwrap_or_default();
        // Asking again and again piles up no blank canvases.
        let is_blank = self.canvas() == newest && self.saving.as_ref().is_some_and(|it| it.journal.is_blank());
        self.open_canvas(scene, if is_blank { newest } else { newest.saturating_add(1) });
    }

    /// Shows the canvas with this number, now and at the next start, with its undo and redo.
    pub fn open_canvas(&mut self, scene: &mut Scene, number: u32) -> Restored {
        self.catch_up(scene);
        let mut notices = Vec::new();
        self.saving.iter_mut().for_each(|saving| saving.journal.turn_to(number, &mut notices));
        self.restore(scene, notices)
    }

    pub(super) fn save_stroke(&mut self, scene: &Scene, id: u64, live: LiveStroke, changes: &[LayerChange]) {
        let behind = live.blockers();
        self.save_mark(scene, id, Made::Stroke(live.stroke), changes, behind);
    }

    pub(super) fn save_mark(
        &mut self,
        scene: &Scene,
        id: u64,
        made: Made,
        changes: &[LayerChange],
        behind: impl IntoIterator<Item = ObjectId>,
    ) {
        let Some(saving) = &mut self.saving else { return };
        self.identities.follow(scene);
        let mut likeness = |object| {
            // The picker has the object where it stood when the stroke began.
            let place = self.picker.shape(object)?.1.to_cols_array();
            let likeness = Likeness { place, ..self.identities.likeness(object)? };
            saving.bindings.set(&likeness, object);
            Some(likeness)
        };
        let painted = |&LayerChange { object, .. }| {
            Some(Painted { object: likeness(object)?, grain: self.sheets.get(object)?.grain })
        };
        let on = changes.iter().filter_map(painted).collect();
        let behind = behind.into_iter().filter_map(likeness).collect();
        saving.since_snapshot += made.weight();
        saving.journal.append(Record::Mark(Arc::new(Mark { id, made, on, behind })));
        self.snapshot_if_due(scene);
    }

    pub(super) fn save(&mut self, record: Record) {
        if let Some(saving) = &mut self.saving {
            saving.journal.append(record);
        }
    }

    fn snapshot_if_due(&mut self, scene: &Scene) {
        let tiles = tiles_in(scene);
        let is_due = |it: &&mut Saving| {
            it.since_snapshot >= MARKS_PER_SNAPSHOT + tiles / TILES_PER_MARK
                && !it.lacks_marks
                && it.apprentice.is_none()
                && !it.photographer.is_busy()
        };
        let Some(saving) = self.saving.as_mut().filter(is_due) else { return };
        let tally = saving.bindings.tally(&saving.marks(), saving.ground);
        let layer = |(rank, &object): (usize, &ObjectId)| {
            let (sheet, layer) = self.sheets.get(object).zip(scene.paint(object))?;
            sheet.describes(layer).then(|| SavedLayer::new(rank, sheet.grain, layer))
        };
        let layers = tally.objects.iter().enumerate().filter_map(layer).collect();
        saving.photographer.take(&saving.journal.folder, tally.fingerprints[tally.fingerprints.len() - 1], layers);
        saving.since_snapshot = 0;
    }
}
