//! The painting's files: the journal, its canvases, and what goes in and out.

use super::{CANVAS_TEXELS, Easel, errands::Done, stance::Face};
use crate::{Event, Home};
use moodroom_assets::{LoadOptions, ObjectId, Scene};
use moodroom_painting::{Density, Restored, SaveEvent};
use std::path::Path;

/// What saved work calls the canvas, whatever the scene does.
const CANVAS: &str = "canvas";
/// What a scene that has no file is filed under.
const NAMELESS: &str = "scene";
const REPAINTING: &str = "the painting is being redrawn from its strokes; the brush waits until that is done";

impl Easel {
    pub(super) fn restore(&mut self, scene: &mut Scene, home: &Home, events: &mut Vec<Event>) {
        self.set_canvas(scene, self.canvas, events);
        let restored = match (&self.file, self.canvas) {
            (None, Some(_)) => self.painter.keep_in(scene, home.paintings()),
            (file, _) => {
                let file = file.as_deref().unwrap_or(Path::new(NAMELESS));
                self.painter.keep_on_shelf(scene, file, home.painted_scenes())
            }
        };
        self.painter.repaint_in_background();
        self.take_in(restored, events);
        self.count_canvases();
        let most_painted = scene.paint_layers().max_by_key(|(_, layer)| layer.tiles.len()).map(|(object, _)| object);
        self.subject = self.canvas.or(most_painted);
    }

    /// Says which object is the canvas, as after the scene has been built again.
    pub fn set_canvas(&mut self, scene: &mut Scene, canvas: Option<ObjectId>, events: &mut Vec<Event>) {
        (self.canvas, self.subject) = (canvas.filter(|&canvas| Face::of(scene, canvas).is_some()), canvas);
        if let Some(canvas) = self.canvas {
            self.painter.anchor(CANVAS, canvas);
            events.extend(self.painter.prepare(scene, canvas, Density::Across(CANVAS_TEXELS)).err().map(Event::notice));
        }
        self.palette.has_canvas = self.canvas.is_some();
    }

    fn take_in(&mut self, restored: Restored, events: &mut Vec<Event>) {
        events.extend(restored.notices.iter().map(Event::notice));
        self.has_changed |= restored.strokes > 0;
    }

    /// Whether saved strokes are being painted again on another thread. If so, it says that.
    pub fn is_busy(&self, events: &mut Vec<Event>) -> bool {
        events.extend(self.painter.is_repainting().then(|| Event::notice(REPAINTING)));
        self.painter.is_repainting()
    }

    fn count_canvases(&mut self) {
        let all = self.painter.canvases();
        self.palette.canvas = [all.partition_point(|&number| number <= self.painter.canvas()), all.len()];
    }

    /// Where this place's paint is saved.
    pub fn folder(&self) -> &Path {
        self.painter.folder().expect("an easel saves from the start")
    }

    pub fn canvas_number(&self) -> u32 {
        self.painter.canvas()
    }

    pub fn new_canvas(&mut self, scene: &mut Scene, events: &mut Vec<Event>) {
        self.painter.new_canvas(scene);
        self.count_canvases();
        self.changed(Event::Cleared, events);
    }

    pub(super) fn turn(&mut self, scene: &mut Scene, steps: i32, events: &mut Vec<Event>) {
        let all = self.painter.canvases();
        let place = all.partition_point(|&number| number < self.painter.canvas()).checked_add_signed(steps as isize);
        if let Some(&number) = place.and_then(|place| all.get(place)) {
            self.open_canvas(scene, number, events);
        }
    }

    pub fn open_canvas(&mut self, scene: &mut Scene, number: u32, events: &mut Vec<Event>) {
        let restored = self.painter.open_canvas(scene, number);
        self.take_in(restored, events);
        self.count_canvases();
        self.changed(Event::Canvas { number }, events);
    }

    /// Lays a picture on the canvas, or where there is none, on the object in view.
    pub fn open_picture(&self, file: &Path, in_view: Option<ObjectId>, events: &mut Vec<Event>) {
        match self.canvas.or(in_view) {
            Some(onto) => self.errands.read_picture(file, onto),
            None => events.push(Event::notice(format!("there is nothing in view to put {} on", file.display()))),
        }
    }

    /// `scene` is a copy, with nothing in the visitor's hand.
    pub fn export(&mut self, scene: Scene, as_picture: bool, trust: LoadOptions) {
        let name =
            self.file.as_deref().and_then(Path::file_stem).map_or("studio".into(), |stem| stem.to_string_lossy());
        let stem = format!("{name}-canvas-{}", self.painter.canvas());
        if let Some(face) = self.canvas.filter(|_| as_picture).and_then(|canvas| Face::of(&scene, canvas)) {
            let longer_side = CANVAS_TEXELS as f32 * face.size.max_element() / face.size.min_element();
            return self.errands.export_picture(scene, face.object, longer_side.round() as u32, stem);
        }
        self.errands.export_scene(scene, self.file.clone(), trust, stem);
    }

    /// Follows the scene's edits, and collects the news from the disk and from errands.
    pub fn update(&mut self, scene: &mut Scene, events: &mut Vec<Event>) {
        if self.is_closed {
            return;
        }
        let restored = self.painter.follow(scene);
        self.take_in(restored, events);
        self.has_told_of_repainting =
            if self.has_told_of_repainting { self.painter.is_repainting() } else { self.is_busy(events) };
        if let Some(face) = &mut self.stance.face {
            *face = self.canvas.and_then(|canvas| Face::of(scene, canvas)).unwrap_or(*face);
        }
        // A picture would end the stroke in hand, or wait for the strokes under it.
        let is_occupied = self.touch.is_some() || self.painter.is_repainting();
        let (now, later) = (self.errands.done().into_iter().chain(self.put_off.drain(..)))
            .partition(|done| !(matches!(done, Done::Read { .. }) && is_occupied));
        self.put_off = later;
        Vec::into_iter(now).for_each(|done| self.receive(scene, done, events));
        self.listen_to_disk(events);
    }

    fn receive(&mut self, scene: &mut Scene, done: Done, events: &mut Vec<Event>) {
        match done {
            Done::Unwrapped(work) => self.painter.adopt(scene, work),
            Done::Read { file, picture, onto } => match self.painter.lay_picture(scene, onto, picture) {
                Ok(_) => {
                    self.subject = Some(onto);
                    self.changed(Event::Imported { file: file.to_string_lossy().into() }, events);
                }
                Err(cause) => events.push(Event::notice(format!("cannot open {}: {cause}", file.display()))),
            },
            Done::Exported(file) => {
                events.push(Event::notice(format!("exported to {}", file.display())));
                events.push(Event::Exported { file: file.to_string_lossy().into() });
            }
            Done::Failed(problem) => events.push(Event::notice(problem)),
        }
    }

    fn listen_to_disk(&mut self, events: &mut Vec<Event>) {
        for news in self.painter.save_events() {
            self.is_failing = !matches!(news, SaveEvent::Saved);
            events.push(match news {
                SaveEvent::Saved => Event::Saved,
                SaveEvent::Failed { folder, cause } => {
                    let folder = folder.display();
                    Event::notice(format!("cannot save the painting in {folder}, and will keep trying: {cause}"))
                }
            });
        }
        self.palette.unsaved = if self.is_failing { self.painter.unsaved() } else { 0 };
    }

    /// Ends the stroke in hand, and waits for the disk.
    pub fn close(&mut self, scene: &mut Scene, events: &mut Vec<Event>) {
        self.lift(scene, events);
        self.errands.finish_exports();
        self.update(scene, events);
        let outcome = self.painter.close(scene);
        self.listen_to_disk(events);
        self.is_closed = true;
        events.extend(outcome.err().map(Event::notice));
    }
}
