//! From the journal back to texels: a snapshot, and the marks that came after it.

use super::{Apprentice, LiveStroke, Painter, Restored, Saving};
use crate::{
    Density, Notice, PaintError, Stroke,
    history::{History, LayerChange},
    identity::Likeness,
    journal::{Bindings, Made, Mark, Record, read_picture, snapshots},
    sheet::Grain,
};
use moodroom_assets::{ObjectId, Picker, Scene};
use std::{path::PathBuf, sync::Arc};

/// What a mark needs of the journal to be painted again.
pub(super) struct Archive {
    bindings: Bindings,
    folder: PathBuf,
}

impl Saving {
    fn archive(&self) -> Archive {
        Archive { bindings: self.bindings.clone(), folder: self.journal.folder.clone() }
    }
}

impl Painter {
    /// Makes the scene show the journal's canvas and nothing else of this painter's.
    pub(super) fn restore(&mut self, scene: &mut Scene, mut notices: Vec<Notice>) -> Restored {
        let restored = self.repaint(scene);
        notices.extend(restored.notices);
        Restored { notices, ..restored }
    }

    /// Undoes a mark that the history does not hold, by painting the others again from an earlier snapshot.
    pub(in crate::painter) fn undo_saved(&mut self, scene: &mut Scene) -> bool {
        self.catch_up(scene);
        let last = |saving: &Saving| saving.marks().into_iter().rfind(|mark| saving.bindings.shows(mark));
        let Some(mark) = self.saving.as_ref().and_then(last) else { return false };
        self.save(Record::Undo(mark.id));
        let shown = Vec::from_iter(scene.paint_layers().map(|(id, layer)| (id, layer.clone())));
        self.repaint(scene);
        // The painting as it was is nearer to what is coming than the snapshot is.
        if let Some(apprentice) = self.saving.as_ref().and_then(|saving| saving.apprentice.as_ref()) {
            let awaited = shown.into_iter().filter(|(id, _)| apprentice.objects.contains(id));
            awaited.for_each(|(id, layer)| scene.set_paint(id, Some(layer)));
        }
        true
    }

    /// Redoes a mark that the history does not hold.
    pub(in crate::painter) fn redo_saved(&mut self, scene: &mut Scene) -> Option<u64> {
        self.catch_up(scene);
        let saving = self.saving.as_ref()?;
        let mark = saving.journal.ledger.redoable().find(|mark| saving.bindings.shows(mark))?.clone();
        self.replay(scene, &mark, &saving.archive()).ok().map(|_| mark.id)
    }

    /// Starts from the latest snapshot that fits.
    fn repaint(&mut self, scene: &mut Scene) -> Restored {
        self.sheets.restore_originals(scene);
        self.history = History::default();
        let Some(saving) = &mut self.saving else { return Restored::default() };
        saving.apprentice = None;
        self.identities.follow(scene);
        saving.searched = self.identities.entries().map(|entry| entry.object).collect();
        saving.bindings.forget_hidden(&self.identities);
        saving.bindings.bind(&self.identities, saving.journal.ledger.all());

        let (mut marks, archive, may_delegate) = (saving.marks(), saving.archive(), saving.may_delegate);
        let (tally, taken) = (saving.bindings.tally(&marks, saving.ground), snapshots::all(&archive.folder));
        let mut restored = Restored { notices: saving.bindings.notices(&marks).collect(), ..Restored::default() };
        let shown = Vec::from_iter(marks.iter().map(|mark| saving.bindings.shows(mark)));
        let mut candidates = (1..=marks.len()).rev().filter(|&count| taken.contains(&tally.fingerprints[count]));
        let start = candidates.find(|&count| {
            let layers = snapshots::read(&archive.folder, tally.fingerprints[count]);
            layers.and_then(|layers| self.develop(scene, &tally.objects, layers)).is_some()
        });

        let rest = marks.split_off(start.unwrap_or(0));
        let weight = rest.iter().map(|mark| mark.made.weight()).sum();
        restored.strokes = shown[..marks.len()].iter().filter(|&&is_shown| is_shown).count();
        self.saving.iter_mut().for_each(|saving| saving.since_snapshot = weight);
        if may_delegate && weight > Apprentice::WORTH_A_THREAD {
            self.delegate(scene, rest, tally.objects, archive);
        } else {
            let replayed = self.replay_all(scene, rest, &archive);
            self.conclude(scene, &replayed);
            restored.add(replayed);
        }
        restored
    }

    /// Its only notice is of the last mark that was refused.
    pub(super) fn replay_all(
        &mut self,
        scene: &mut Scene,
        marks: impl IntoIterator<Item = Arc<Mark>>,
        archive: &Archive,
    ) -> Restored {
        let (mut replayed, mut notices) = (0, Vec::new());
        for mark in marks {
            match self.replay(scene, &mark, archive) {
                Ok(marked) => replayed += usize::from(marked),
                Err(notice) => notices = vec![notice],
            }
        }
        Restored { strokes: replayed, replayed, notices }
    }

    pub(super) fn conclude(&mut self, scene: &Scene, replayed: &Restored) {
        // A snapshot would keep a mark out even once it can be painted.
        self.saving.iter_mut().for_each(|saving| saving.lacks_marks = !replayed.notices.is_empty());
        self.snapshot_if_due(scene);
    }

    /// Puts all of a snapshot's layers on the scene, or none.
    fn develop(&mut self, scene: &mut Scene, objects: &[ObjectId], layers: Vec<snapshots::SavedLayer>) -> Option<()> {
        let picker = self.picker.clone();
        let fill = |layer: snapshots::SavedLayer| {
            let object = *objects.get(layer.object)?;
            self.lay_out_as(scene, &picker, object, layer.grain).ok()?;
            Some((object, layer.fill(self.sheets.get(object)?.blank_layer())?))
        };
        let layers: Vec<_> = layers.into_iter().map(fill).collect::<Option<_>>()?;
        layers.into_iter().for_each(|(object, layer)| scene.set_paint(object, Some(layer)));
        Some(())
    }

    fn lay_out_as(&mut self, scene: &Scene, stage: &Picker, object: ObjectId, grain: Grain) -> Result<(), PaintError> {
        if self.sheets.is_ready(scene, stage, object) {
            return Ok(());
        }
        self.sheets.lay_out(scene, stage, object, Some(grain.stretch), Density::PerMetre(grain.density))
    }

    /// Paints a mark with the objects that it met put back where they stood, whatever has moved since.
    fn replay(&mut self, scene: &mut Scene, mark: &Mark, archive: &Archive) -> Result<bool, Notice> {
        let placed = |likeness: &Likeness| {
            let found = archive.bindings.get(likeness)?;
            Some((found.object, likeness.world_from_object() * found.then_from_now))
        };
        let stage = self.picker.rearranged(mark.behind.iter().chain(mark.targets()).filter_map(placed));
        let targets = Vec::from_iter(mark.on.iter().filter_map(|it| Some((placed(&it.object)?.0, it.grain))));
        let Some(&(first, _)) = targets.first() else { return Ok(false) };
        let read = match &mark.made {
            Made::Picture { hash, pixels: None } => Some(read_picture(&archive.folder, *hash)?),
            _ => None,
        };
        for &(object, grain) in &targets {
            self.lay_out_as(scene, &stage, object, grain).map_err(Notice::NotPainted)?;
        }
        let changes = match &mark.made {
            Made::Stroke(stroke) => {
                let only = Some(targets.iter().map(|&(object, _)| object).collect());
                self.replay_stroke(scene, &stage, Stroke { only, ..stroke.clone() })
            }
            Made::Picture { pixels, .. } => (pixels.as_deref().or(read.as_ref()))
                .map_or(Ok(Vec::new()), |pixels| self.print(scene, &stage, first, pixels)),
        };
        let changes = Some(changes.map_err(Notice::NotPainted)?).filter(|changes| !changes.is_empty());
        Ok(changes.map(|changes| self.history.push(mark.id, changes)).is_some())
    }

    fn replay_stroke(
        &mut self,
        scene: &mut Scene,
        stage: &Picker,
        mut stroke: Stroke,
    ) -> Result<Vec<LayerChange>, PaintError> {
        stroke.check()?;
        let points = std::mem::take(&mut stroke.points);
        let mut live = LiveStroke::new(stroke, scene);
        if let Err(error) = live.extend(scene, stage, &mut self.sheets, points.into_iter()) {
            live.take_back(scene);
            return Err(error);
        }
        Ok(live.changes(scene))
    }
}
