//! Shows a thing where it was put, while its file is still being read again.

use super::Editor;
use glam::Vec3;
use moodroom_assets::{ObjectId, Scene, scene_file::Address};

/// With more objects than this, taking in a new reading would make a drag stutter.
const MANY: usize = 2000;

/// An object of the running scene that stands ahead of its file.
pub struct Preview {
    address: Address,
    at: Vec3,
    object: ObjectId,
    /// Its translation as the file has it.
    written: Vec3,
}

impl Editor {
    /// Whether a drag is only shown for now, and goes into the file when it ends.
    pub(super) fn holds_back(&mut self, scene: &mut Scene) -> bool {
        let is_large = || self.file.scene().objects().nth(MANY).is_some();
        if self.drag.is_none() || self.is_ahead || !self.queue.has_only_one() || !is_large() {
            return false;
        }
        self.show_preview(scene);
        self.preview.is_some()
    }

    /// A part that is joined into a larger mesh cannot move alone, and waits for the file.
    pub(super) fn show_preview(&mut self, scene: &mut Scene) {
        if self.queue.destination() == self.preview.as_ref().map(|it| (&it.address, it.at)) {
            return;
        }
        self.end_preview(scene);
        let Some((preview, shift)) = self.plan_preview(scene) else { return };
        scene.edit(preview.object, |object| object.transform.translation += shift);
        self.preview = Some(preview);
    }

    /// Also gives the move, in the space of the object's parent.
    fn plan_preview(&self, scene: &Scene) -> Option<(Preview, Vec3)> {
        let (address, at) = self.queue.destination()?;
        let (entry, written) = (self.file.entry(address)?, self.file.scene());
        let own = entry.object.filter(|&object| self.file.address_of(object) == Some(address))?;
        let file_from_parent = written.object(own)?.parent.and_then(|parent| written.world_from_object(parent));
        let parent_from_holder = file_from_parent.unwrap_or_default().inverse() * entry.world_from_holder;
        let object = self.mirror.running(own)?;
        let preview =
            Preview { address: address.clone(), at, object, written: scene.object(object)?.transform.translation };
        Some((preview, parent_from_holder.transform_vector3(at - entry.at))).filter(|(_, shift)| shift.is_finite())
    }

    pub(super) fn end_preview(&mut self, scene: &mut Scene) {
        if let Some(Preview { object, written, .. }) = self.preview.take() {
            scene.edit(object, |object| object.transform.translation = written);
        }
    }
}
