//! Joins the inspector and the scene's file to the rest of the site.

use super::{Studio, site::Site};
use crate::{Action, Event, Inspect, Panel, hand::Hand, place::parts_of, room::Fittings};

impl Studio {
    /// While the inspector is open, the pointer and undoing are its own. Says whether it took the action.
    pub(super) fn inspect(&mut self, action: &Action) -> bool {
        let (site, is_open) = (&mut self.site, self.panel == Some(Panel::Inspector));
        let Some(editor) = &mut site.editor else { return false };
        match action {
            Action::Inspect(order) if is_open || *order == Inspect::Save => editor.act(order, &mut self.events),
            Action::Undo if is_open => editor.act(&Inspect::Undo, &mut self.events),
            Action::Redo if is_open => editor.act(&Inspect::Redo, &mut self.events),
            Action::Press(..) | Action::Drag(..) | Action::Lift if is_open || *action == Action::Lift => {
                editor.point(action, &site.scene, &site.picker, site.hand.carried(), &mut self.events);
                // A lift ends a drag or a stroke, whether the inspector has since opened or closed.
                return *action != Action::Lift;
            }
            _ => return false,
        }
        true
    }
}

impl Site {
    /// Carries edits and saved files over to the running scene.
    pub fn follow_file(&mut self, events: &mut Vec<Event>) {
        let Some(editor) = self.editor.as_mut() else { return };
        if !editor.update(&mut self.scene, events) {
            return;
        }
        // A brush in the hand is not where the file has it.
        let carried = self.hand.carried().first().copied();
        self.hand.put_back(&mut self.scene);
        let Fittings { canvas, brushes, player, gallery, seats, unwalkable } = editor.carry_over(&mut self.scene);
        self.grounds.outdate(editor.marks());
        if !brushes.is_empty() {
            self.easel.palette.brushes = brushes.iter().map(|brush| (brush.name.clone(), brush.color)).collect();
        }
        self.hand = Hand::new(&self.scene, brushes);
        let held = self.hand.brushes().position(|brush| Some(brush.object) == carried);
        held.into_iter().for_each(|held| self.hand.take(&mut self.scene, held));
        self.picker.follow(&self.scene);
        self.player_parts = player.map_or_else(Vec::new, |player| parts_of(&self.scene, player));
        self.gallery.mark = gallery;
        self.walker.remark(seats, unwalkable);
        if canvas != self.easel.canvas() {
            self.easel.set_canvas(&mut self.scene, canvas, events);
        }
    }
}
