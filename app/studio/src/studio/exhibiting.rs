//! Between the easel and the gallery.

use super::{Studio, site::Site};
use crate::gallery::Sight;
use moodroom_assets::Ray;
use moodroom_ml::Emotion;

/// How far the crosshair reaches at the gallery, in metres. One stands back to look at pictures.
const REACH: f32 = 3.0;

impl Studio {
    pub(super) fn curate(&mut self) {
        let eye = self.camera().eye();
        let (Site { gallery, scene, signs, .. }, language) = (&mut self.site, self.language);
        if gallery.is_in_use() {
            gallery.update(scene, signs.lettering(), |text| language.translate(text), &mut self.events);
            gallery.see_from(eye);
        }
    }

    /// Hangs the easel's painting and puts up a clean canvas, or brings a painting back to the easel.
    pub(super) fn use_gallery(&mut self, sight: Sight) {
        let Site { gallery, easel, scene, .. } = &mut self.site;
        match (sight, easel.canvas()) {
            // A canvas that is being redrawn would hang unfinished.
            _ if easel.is_busy(&mut self.events) => {}
            (Sight::Wall, Some(canvas)) => {
                let mood = self.critic.mood().map(|mood| mood.emotion).filter(|&it| it != Emotion::Other);
                if gallery.hang(scene, (canvas, easel.canvas_number()), mood, &mut self.events) {
                    easel.new_canvas(scene, &mut self.events);
                }
            }
            (Sight::Painting(number), _) => {
                gallery.take_down(scene, number);
                easel.open_canvas(scene, number, &mut self.events);
            }
            (Sight::Wall, None) => {}
        }
    }
}

impl Site {
    /// The wall counts only while there is a painting to hang on it.
    pub(super) fn gallery_sight(&self, gaze: Ray) -> Option<Sight> {
        self.easel.canvas().filter(|_| !self.easel.is_closed)?;
        let hit = self.picker.cast_where(gaze, REACH, |id| !self.intangibles().contains(&id));
        let sight = self.gallery.sight(gaze, hit.map_or(REACH, |hit| hit.distance));
        sight.filter(|sight| self.has_painting() || matches!(sight, Sight::Painting(_)))
    }

    pub(super) fn has_painting(&self) -> bool {
        self.easel.canvas().and_then(|canvas| self.scene.paint(canvas)).is_some_and(|layer| !layer.tiles.is_empty())
    }
}
