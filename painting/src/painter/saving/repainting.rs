//! From the journal back to texels: a snapshot, and the marks that came after it.

use super::{LiveStroke, Painter, Restored};
use crate::{
    Density, Notice, PaintError, Stroke,
    history::{History, LayerChange},
    identity::Likeness,
    journal::{Made, Mark, snapshots},
    sheet::Grain,
};
use moodroom_assets::{ObjectId, Picker, Scene};
use std::sync::Arc;

impl Painter {
    /// Makes the scene show the journal's canvas and nothing else of this painter's.
    pub(super) fn restore(&mut self, scene: &mut Scene, mut notices: Vec<Notice>) -> Restored {
        let (restored, _) = self.repaint(scene, usize::MAX);
        notices.extend(restored.notices);
        self.snapshot_if_due(scene);
        Restored { notices, ..restored }
    }

    /// Undoes a mark that the history does not hold, by painting it again from an earlier snapshot.
    pub(in crate::painter) fn undo_saved(&mut self, scene: &mut Scene) -> Option<u64> {
        self.catch_up(scene);
        let saving = self.saving.as_ref()?;
        let mut most = saving.marks().iter().rposition(|mark| saving.bindings.shows(mark))?;
        loop {
            let (_, first_replayed) = self.repaint(scene, most);
            if let Some(id) = self.history.undo(scene) {
                return Some(id);
            }
            most = first_replayed.checked_sub(1)?;
        }
    }

    /// Redoes a mark that the history does not hold.
    pub(in crate::painter) fn redo_saved(&mut self, scene: &mut Scene) -> Option<u64> {
        self.catch_up(scene);
        let saving = self.saving.as_ref()?;
        let mark = saving.journal.ledger.redoable().find(|mark| saving.bindings.shows(mark))?.clone();
        self.replay(scene, &mark).ok().map(|_| mark.id)
    }

    /// Starts from the latest snapshot of no more than `most` marks, and also gives their number.
    fn repaint(&mut self, scene: &mut Scene, most: usize) -> (Restored, usize) {
        self.sheets.restore_originals(scene);
        self.history = History::default();
        let Some(saving) = &mut self.saving else { return Default::default() };
        self.identities.follow(scene);
        saving.searched = self.identities.entries().map(|entry| entry.object).collect();
        saving.bindings.forget_hidden(&self.identities);
        saving.bindings.bind(&self.identities, saving.journal.ledger.all());

        let (marks, folder) = (saving.marks(), saving.journal.folder.clone());
        let (tally, taken) = (saving.bindings.tally(&marks, saving.ground), snapshots::all(&folder));
        let mut restored = Restored { notices: saving.bindings.notices(&marks).collect(), ..Restored::default() };
        let shown = Vec::from_iter(marks.iter().map(|mark| saving.bindings.shows(mark)));
        let mut candidates =
            (1..=marks.len().min(most)).rev().filter(|&count| taken.contains(&tally.fingerprints[count]));
        let start = candidates.find(|&count| {
            let layers = snapshots::read(&folder, tally.fingerprints[count]);
            layers.and_then(|layers| self.develop(scene, &tally.objects, layers)).is_some()
        });

        let (start, mut refused) = (start.unwrap_or(0), None);
        for mark in &marks[start..] {
            match self.replay(scene, mark) {
                Ok(marked) => restored.replayed += usize::from(marked),
                Err(notice) => refused = Some(notice),
            }
        }
        restored.strokes = restored.replayed + shown[..start].iter().filter(|&&is_shown| is_shown).count();
        if let Some(saving) = &mut self.saving {
            saving.since_snapshot = marks[start..].iter().map(|mark| mark.made.weight()).sum();
            // A snapshot would keep a mark out even once it can be painted.
            saving.lacks_marks = refused.is_some();
        }
        restored.notices.extend(refused);
        (restored, start)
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
    fn replay(&mut self, scene: &mut Scene, mark: &Arc<Mark>) -> Result<bool, Notice> {
        let Some(saving) = &self.saving else { return Ok(false) };
        let placed = |likeness: &Likeness| {
            let found = saving.bindings.get(likeness)?;
            Some((found.object, likeness.world_from_object() * found.then_from_now))
        };
        let stage = self.picker.rearranged(mark.behind.iter().chain(mark.targets()).filter_map(placed));
        let targets = Vec::from_iter(mark.on.iter().filter_map(|it| Some((placed(&it.object)?.0, it.grain))));
        let Some(&(first, _)) = targets.first() else { return Ok(false) };
        let read = match &mark.made {
            Made::Picture { hash, pixels: None } => Some(saving.journal.picture(*hash)?),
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
        let mut live = LiveStroke::new(stroke);
        if let Err(error) = live.extend(scene, stage, &mut self.sheets, points.into_iter()) {
            live.take_back(scene);
            return Err(error);
        }
        Ok(live.changes(scene))
    }
}
