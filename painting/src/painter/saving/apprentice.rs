//! Painting many marks again on another thread, in a copy of the scene, so that no frame waits for them.

use super::{Painter, Restored, repainting::Archive};
use crate::journal::Mark;
use moodroom_assets::{ObjectId, Scene};
use std::{sync::Arc, thread::JoinHandle};

pub(super) struct Apprentice {
    thread: JoinHandle<(Painter, Scene, Restored)>,
    /// What the marks lie on. The thread stops once this is dropped.
    pub objects: Arc<[ObjectId]>,
}

impl Apprentice {
    /// Up to so many usual strokes are painted at once.
    pub const WORTH_A_THREAD: usize = 100;

    pub fn is_done(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Painter {
    /// From now on, more than a hundred saved strokes are painted again on another thread, as after an edit of a mesh,
    /// an undo far into the past, or a turn to a canvas that has no snapshot. [`Self::follow`] shows the outcome.
    /// Painting, undoing and redoing wait for it. Call it after [`Self::keep_in`].
    pub fn repaint_in_background(&mut self) {
        self.saving.iter_mut().for_each(|saving| saving.may_delegate = true);
    }

    /// Whether the scene has yet to show what another thread is painting again.
    pub fn is_repainting(&self) -> bool {
        self.saving.as_ref().is_some_and(|saving| saving.apprentice.is_some())
    }

    pub(super) fn delegate(&mut self, scene: &Scene, marks: Vec<Arc<Mark>>, objects: Vec<ObjectId>, archive: Archive) {
        let Some(saving) = &mut self.saving else { return };
        let mut painter = Self { sheets: self.sheets.clone(), ..Self::with_picker(self.picker.clone()) };
        let (mut draft, objects) = (scene.clone(), Arc::<[ObjectId]>::from(objects));
        let wanted = Arc::downgrade(&objects);
        let thread = std::thread::spawn(move || {
            let marks = marks.into_iter().take_while(|_| wanted.strong_count() > 0);
            let replayed = painter.replay_all(&mut draft, marks, &archive);
            (painter, draft, replayed)
        });
        saving.apprentice = Some(Apprentice { thread, objects });
    }

    pub(in crate::painter) fn await_repainting(&mut self, scene: &mut Scene) {
        let Some(Apprentice { thread, objects }) = self.saving.as_mut().and_then(|it| it.apprentice.take()) else {
            return;
        };
        let (mut painter, draft, replayed) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        for &object in &*objects {
            self.sheets.adopt(object, &mut painter.sheets);
            scene.set_paint(object, draft.paint(object).cloned());
        }
        self.history = painter.history;
        self.conclude(scene, &replayed);
        if let Some(saving) = &mut self.saving {
            saving.untold.add(replayed);
        }
    }
}
