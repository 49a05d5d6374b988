//! The canvas, and what is done to it.

use crate::{Action, Clearing, Event, Home, critic::Subject};
use glam::{Affine3A, Vec2, Vec3};
use moodroom_assets::{ObjectId, Picker, Ray, Scene};
use moodroom_painting::{Brush, Density, Painter, SaveEvent, Stroke};

/// The brush's radius in metres: the least, the usual and the most, and the ratio of one step to the next.
const RADII: [f32; 3] = [0.002, 0.024, 0.15];
const SIZE_STEP: f32 = 1.3;
const HARDNESS: f32 = 0.75;
/// Seconds in which a second request for a new canvas confirms the first.
const CONFIRMATION: f32 = 4.0;
/// A ray that meets the canvas's plane further off than this many metres paints nothing.
const FARTHEST: f32 = 20.0;

pub(crate) struct Easel {
    pub canvas: ObjectId,
    pub radius: f32,
    /// With its origin in the middle of the canvas's face.
    world_from_canvas: Affine3A,
    size: Vec2,
    painter: Painter,
    /// Whether the painting has changed since the critic last asked.
    has_changed: bool,
    /// Seconds left to confirm a new canvas.
    confirming: f32,
}

impl Easel {
    /// Puts the saved painting on the canvas. Gives `None` if that is not a shape.
    pub fn new(
        scene: &mut Scene,
        picker: &Picker,
        canvas: ObjectId,
        home: &Home,
        events: &mut Vec<Event>,
    ) -> Option<Self> {
        let placed = scene.placed(canvas)?;
        let bounds = placed.mesh.bounds();
        let world_from_canvas =
            placed.world_from_object * Affine3A::from_translation(bounds.centre().with_z(bounds.max.z));

        let mut painter = Painter::with_picker(picker.clone());
        events.extend(painter.prepare(scene, canvas, Density::default()).err().map(Event::notice));
        let restored = painter.keep_in(scene, home.paintings());
        events.extend(restored.notices.iter().map(Event::notice));
        let has_changed = restored.strokes > 0;
        let size = bounds.size().truncate();
        Some(Self { canvas, radius: RADII[1], world_from_canvas, size, painter, has_changed, confirming: 0.0 })
    }

    /// The head-on view that fills `clearing` with the canvas, through a lens of `fov` degrees.
    pub fn world_from_view(&self, clearing: Clearing, fov: f32) -> Affine3A {
        let metres_per_unit = (self.size / (clearing.max - clearing.min).max(Vec2::splat(0.1))).max_element();
        let shift = -clearing.min.midpoint(clearing.max) * metres_per_unit;
        let distance = metres_per_unit / (fov.to_radians() / 2.0).tan();
        self.world_from_canvas * Affine3A::from_translation(shift.extend(distance))
    }

    /// Where a ray meets the canvas's plane, so that a stroke may run on and off its edges.
    pub fn point_under(&self, ray: Ray) -> Option<Vec3> {
        let normal = Vec3::from(self.world_from_canvas.z_axis);
        let distance =
            (Vec3::from(self.world_from_canvas.translation) - ray.origin).dot(normal) / ray.direction.dot(normal);
        (0.0..FARTHEST).contains(&distance).then(|| ray.at(distance))
    }

    pub fn confirms_new_canvas(&self) -> bool {
        self.confirming > 0.0
    }

    pub fn act(&mut self, scene: &mut Scene, action: &Action, color: Vec3, events: &mut Vec<Event>) {
        if !matches!(action, Action::Drag(_) | Action::Widen(_)) {
            self.lift(scene, events);
        }
        match *action {
            Action::Press(ray) => {
                let brush = Brush { color, radius: self.radius, hardness: HARDNESS, strength: 1.0 };
                let points = self.point_under(ray).into_iter().map(Into::into).collect();
                let stroke = Stroke { only: Some(vec![self.canvas]), points, ..Stroke::new(brush) };
                events.extend(self.painter.begin(scene, stroke).err().map(Event::notice));
                self.confirming = 0.0;
            }
            Action::Drag(ray) => {
                events.extend(self.painter.extend(scene, self.point_under(ray)).err().map(Event::notice))
            }
            Action::Widen(steps) if steps.is_finite() => {
                self.radius = (self.radius * SIZE_STEP.powf(steps)).clamp(RADII[0], RADII[2])
            }
            Action::Undo if self.painter.undo(scene) => self.changed(Event::Undo, events),
            Action::Redo if self.painter.redo(scene) => self.changed(Event::Redo, events),
            Action::NewCanvas if self.confirms_new_canvas() => {
                self.painter.new_canvas(scene);
                self.confirming = 0.0;
                self.changed(Event::Cleared, events);
            }
            Action::NewCanvas => self.confirming = CONFIRMATION,
            _ => {}
        }
    }

    /// Ends the stroke, if there is one.
    pub fn lift(&mut self, scene: &Scene, events: &mut Vec<Event>) {
        if self.painter.finish(scene) {
            self.changed(Event::Stroke, events);
        }
    }

    fn changed(&mut self, event: Event, events: &mut Vec<Event>) {
        self.has_changed = true;
        events.push(event);
    }

    /// What the critic should look at.
    pub fn subject(&mut self) -> Subject {
        let has_changed = std::mem::take(&mut self.has_changed);
        Subject { canvas: self.canvas, has_changed, is_being_painted: self.painter.is_painting() }
    }

    /// Collects the news from the disk.
    pub fn update(&mut self, dt: f32, events: &mut Vec<Event>) {
        self.confirming = (self.confirming - dt).max(0.0);
        events.extend(self.painter.save_events().map(|event| match event {
            SaveEvent::Saved => Event::Saved,
            SaveEvent::Failed { folder, cause } => Event::notice(format!(
                "cannot save the painting in {}, and will keep trying: {cause}",
                folder.display()
            )),
        }));
    }
}
