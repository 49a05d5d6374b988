//! Between the studio and its easel.

use super::{Studio, site::Site};
use crate::{
    Action, Event, Input, Mode, Paint,
    easel::{Outlook, Reach, Standing},
};
use glam::Vec3;
use moodroom_assets::{Hit, Ray};
use std::path::Path;

/// How fast the walking keys move the view while painting, in halves of its height a second.
const KEY_PAN: f32 = 1.8;

impl Studio {
    /// The rim of the brush where a ray meets a surface, as a closed line in world space. It is empty until the glide
    /// has ended, and for a tool that has no rim.
    pub fn brush_outline(&self, ray: Ray) -> Vec<Vec3> {
        let site = &self.site;
        let is_at_work = site.mode == Mode::Painting && site.glide == 1.0;
        let outline = || site.easel.outline(Reach { picker: &site.picker, intangibles: &site.intangibles() }, ray);
        is_at_work.then(outline).flatten().unwrap_or_default()
    }

    /// Whether to draw the scene's colours with no light on them.
    pub fn shows_true_colors(&self) -> bool {
        self.site.easel.palette.shows_true_colors
    }

    /// Ends the stroke in hand, and waits until the painting and its exports are on disk. Gives the last events, with a
    /// notice if some work could not be saved. Dropping a studio does the same in silence.
    pub fn close(&mut self) -> Vec<Event> {
        self.site.close(&mut self.events);
        std::mem::take(&mut self.events)
    }

    /// Gives the painter any action that is for them.
    pub(super) fn paint(&mut self, action: &Action) {
        let site = &mut self.site;
        // The keyboard still works the easel of one in a headset, but the mouse is no brush.
        let is_worn = site.wearer.is_some() && !site.easel.is_closed;
        let is_pointers = matches!(action, Action::Press(_) | Action::Drag(_) | Action::Lift);
        if site.mode == Mode::Painting || is_worn && !is_pointers {
            let reach = Reach { picker: &site.picker, intangibles: &site.intangibles() };
            let outlook = Outlook { reach, standing: site.standing(), camera: site.camera_at(1.0) };
            site.easel.act(&mut site.scene, action, outlook, &mut self.events);
        }
        match *action {
            Action::Paint(Paint::InView) if site.mode == Mode::Painting => site.mode = Mode::Walking,
            Action::Paint(Paint::InView) => {
                let is_canvas = |hit: Hit| hit.front && Some(hit.object) == site.easel.canvas();
                site.start_painting(site.in_view().is_some_and(is_canvas));
            }
            Action::Paint(Paint::TrueColors) => site.easel.palette.shows_true_colors ^= true,
            Action::Paint(Paint::ExportPicture | Paint::ExportScene) if site.easel.is_busy(&mut self.events) => {}
            Action::Paint(export @ (Paint::ExportPicture | Paint::ExportScene)) => {
                let mut scene = site.scene.clone();
                site.hand.put_back(&mut scene);
                site.easel.export(scene, export == Paint::ExportPicture, self.options.trust.clone());
            }
            _ => {}
        }
    }

    pub(super) fn take_brush(&mut self, index: usize) {
        self.site.hand.take(&mut self.site.scene, index);
        self.events.extend(self.site.easel.dip(index).map(|name| Event::Brush { name }));
    }

    /// Lays a PNG, JPEG or WebP file on the canvas, or where there is none, on the flat thing in view.
    pub fn open_picture(&mut self, file: &Path) {
        self.site.easel.open_picture(file, self.site.in_view().map(|hit| hit.object), &mut self.events);
    }
}

impl Site {
    pub(super) fn start_painting(&mut self, at_canvas: bool) {
        if self.easel.is_closed || self.wearer.is_some() {
            return;
        }
        self.mode = Mode::Painting;
        self.walker.halt();
        self.easel.take_stance(&self.scene, at_canvas);
        self.look_over();
    }

    fn look_over(&mut self) {
        let reach = Reach { picker: &self.picker, intangibles: &self.intangibles() };
        let outlook = Outlook { reach, standing: self.standing(), camera: self.camera_at(1.0) };
        self.easel.look_over(&self.scene, outlook);
    }

    /// The keys that walk and turn move the painter's view, and what comes into it is got ready for paint.
    pub(super) fn pan_by_keys(&mut self, input: &Input, dt: f32) {
        self.easel.pan(-(input.walk * KEY_PAN * dt + input.turn), &self.standing());
        self.look_over();
    }

    pub(super) fn standing(&self) -> Standing {
        Standing { world_from_view: self.walker.world_from_view(), fov: self.fov, clearing: self.clearing }
    }

    fn in_view(&self) -> Option<Hit> {
        Reach { picker: &self.picker, intangibles: &self.intangibles() }.cast(self.walker.gaze())
    }
}
