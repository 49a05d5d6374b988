//! From strokes to the journal's records, and back.

use super::{LiveStroke, Painter};
use crate::{
    Brush, Density, Notice, PaintError, Point, SaveEvent, Stroke,
    history::LayerChange,
    identity::Identities,
    journal::{Journal, Painted, Record, SavedStroke},
};
use moodroom_assets::{ObjectId, Scene};
use std::{collections::BTreeSet, path::Path};

/// What [`Painter::keep_in`] found.
#[derive(Debug, Default)]
pub struct Restored {
    /// How many saved strokes were painted again.
    pub strokes: usize,
    /// What the user should be told.
    pub notices: Vec<Notice>,
}

impl Painter {
    /// Paints the newest canvas that is saved in `folder`, and from now on saves every stroke, undo and redo there.
    /// Call it once, before painting.
    ///
    /// It cannot fail: what cannot be read or matched is left on disk and reported, and what cannot be written waits in
    /// memory. Dropping the painter waits for the last writes.
    pub fn keep_in(&mut self, scene: &mut Scene, folder: impl AsRef<Path>) -> Restored {
        self.catch_up(scene);
        let (journal, strokes, notices) = Journal::open(folder.as_ref());
        (self.journal, self.identities) = (Some(journal), Identities::of(scene));
        let mut restored = Restored { strokes: 0, notices };
        let (mut missing, mut reshaped, mut refused) = (BTreeSet::new(), BTreeSet::new(), None);
        for saved in &strokes {
            let mut targets = Vec::new();
            for painted in &saved.on {
                let found = self.identities.find(scene, &self.picker, &painted.object);
                match found {
                    None => missing.extend([painted.object.name.clone()]),
                    Some((_, false)) => reshaped.extend([painted.object.name.clone()]),
                    Some((_, true)) => {}
                }
                targets.extend(found.map(|(id, _)| (id, painted)));
            }
            match self.replay(scene, saved, &targets) {
                Ok(marked) => restored.strokes += usize::from(marked),
                Err(error) => refused = Some(error),
            }
        }
        restored.notices.extend((!missing.is_empty()).then(|| Notice::Unmatched(Vec::from_iter(missing))));
        restored.notices.extend((!reshaped.is_empty()).then(|| Notice::Reshaped(Vec::from_iter(reshaped))));
        restored.notices.extend(refused.map(Notice::NotPainted));
        restored
    }

    /// What has happened on disk since the last call. It never waits.
    pub fn save_events(&self) -> impl Iterator<Item = SaveEvent> {
        self.journal.iter().flat_map(Journal::events)
    }

    /// Paints a stroke with the objects that it met put back where they stood, whatever has moved since.
    fn replay(
        &mut self,
        scene: &mut Scene,
        saved: &SavedStroke,
        targets: &[(ObjectId, &Painted)],
    ) -> Result<bool, PaintError> {
        let blockers =
            saved.behind.iter().filter_map(|it| Some((self.identities.find(scene, &self.picker, it)?.0, it)));
        let met = blockers.chain(targets.iter().map(|&(id, painted)| (id, &painted.object)));
        let stage = self.picker.rearranged(met.map(|(id, object)| (id, object.world_from_object())));

        let SavedStroke { color, radius, hardness, strength, from, .. } = *saved;
        let only = Some(targets.iter().map(|&(id, _)| id).collect());
        let stroke = Stroke { brush: Brush { color, radius, hardness, strength }, from, only, points: Vec::new() };
        stroke.check()?;
        for &(id, Painted { grain, .. }) in targets {
            if !self.sheets.is_ready(scene, &stage, id) {
                self.sheets.lay_out(scene, &stage, id, Some(grain.stretch), Density::PerMetre(grain.density))?;
            }
        }
        let mut live = LiveStroke::new(stroke);
        let points = saved.points.iter().map(|point| Point { position: point.truncate(), pressure: point.w });
        if let Err(error) = live.extend(scene, &stage, &mut self.sheets, points) {
            live.take_back(scene);
            return Err(error);
        }
        let changes = Some(live.changes(scene)).filter(|changes| !changes.is_empty());
        Ok(changes.map(|changes| self.history.push(saved.id, changes)).is_some())
    }

    pub(super) fn save_stroke(&mut self, scene: &Scene, id: u64, live: LiveStroke, changes: &[LayerChange]) {
        if self.journal.is_none() {
            return;
        }
        let mut likeness = |object| self.identities.likeness(scene, &self.picker, object);
        let painted = |&LayerChange { object, .. }| {
            Some(Painted { object: likeness(object)?, grain: self.sheets.get(object)?.grain })
        };
        let on = changes.iter().filter_map(painted).collect();
        let behind = live.blockers().into_iter().filter_map(likeness).collect();
        let Stroke { brush: Brush { color, radius, hardness, strength }, from, points, .. } = live.stroke;
        let points = points.iter().map(|point| point.position.extend(point.pressure)).collect();
        self.save(Record::Stroke(SavedStroke { id, color, radius, hardness, strength, from, points, on, behind }));
    }

    pub(super) fn save(&self, record: Record) {
        if let Some(journal) = &self.journal {
            journal.append(record);
        }
    }
}
