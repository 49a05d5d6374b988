//! The brushes, and the hand that holds one.

use crate::{
    Brush,
    place::{bounds_of, parts_of},
};
use glam::{Affine3A, Quat, Vec3};
use moodroom_assets::{Capsule, ObjectId, Ray, Scene, Transform};

/// A held brush is drawn this much smaller and nearer, which looks the same and keeps it out of walls.
const SHRINK: f32 = 0.28;
/// Where its tip seems to be in view space, and the way it points.
const TIP: Vec3 = Vec3::new(0.27, -0.17, -0.72);
const POINTING: Vec3 = Vec3::new(-0.32, 0.78, -0.54);
/// How far it sinks to leave the view, in metres.
const LOWERED: f32 = 0.35;
/// Seconds that it takes to rise into view.
const RISE: f32 = 0.3;
/// A brush is thin, so a gaze that passes within this many metres counts.
const AIM_SLACK: f32 = 0.035;

struct Resting {
    brush: Brush,
    parts: Vec<ObjectId>,
    transform: Transform,
    /// The handle's end and the tip, in the brush's own space.
    ends: [Vec3; 2],
}

pub(crate) struct Hand {
    brushes: Vec<Resting>,
    held: Option<usize>,
    risen: f32,
}

impl Hand {
    pub fn new(scene: &Scene, brushes: Vec<Brush>) -> Self {
        let resting = |brush: Brush| {
            let (parts, brush_from_world) =
                (parts_of(scene, brush.object), scene.world_from_object(brush.object)?.inverse());
            let bounds = bounds_of(scene, &parts, brush_from_world)?;
            let ends = [bounds.min.y, bounds.max.y].map(|y| bounds.centre().with_y(y));
            Some(Resting { transform: scene.object(brush.object)?.transform, brush, parts, ends })
        };
        Self { brushes: brushes.into_iter().filter_map(resting).collect(), held: None, risen: 0.0 }
    }

    pub fn brushes(&self) -> impl Iterator<Item = &Brush> {
        self.brushes.iter().map(|resting| &resting.brush)
    }

    pub fn carried(&self) -> &[ObjectId] {
        self.held.map_or(&[], |held| &self.brushes[held].parts)
    }

    pub fn held(&self) -> Option<usize> {
        self.held
    }

    /// The handle's end and the tip of a brush at rest, in world space.
    fn ends(&self, scene: &Scene, index: usize) -> Option<[Vec3; 2]> {
        let resting = self.brushes.get(index).filter(|_| Some(index) != self.held)?;
        let world_from_brush = scene.world_from_object(resting.brush.object)?;
        Some(resting.ends.map(|end| world_from_brush.transform_point3(end)))
    }

    pub fn middle(&self, scene: &Scene, index: usize) -> Option<Vec3> {
        self.ends(scene, index).map(|[start, end]| start.midpoint(end))
    }

    /// The brush at rest that passes nearest a point, within `reach` metres, and where it does.
    pub fn nearest(&self, scene: &Scene, point: Vec3, reach: f32) -> Option<(usize, Vec3)> {
        let passing = (0..self.brushes.len()).filter_map(|index| {
            let [start, end] = self.ends(scene, index)?;
            Some((index, Capsule { start, end, radius: 0.0 }.nearest_on_axis(point)))
        });
        let near = passing.filter(|(_, at)| at.distance(point) < reach);
        near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
    }

    /// The brush at rest that a gaze passes nearest, within `reach` metres.
    pub fn aimed_at(&self, scene: &Scene, gaze: Ray, reach: f32) -> Option<usize> {
        let miss = |index: usize| {
            let [start, end] = self.ends(scene, index)?;
            let across = |point: Vec3| (point - gaze.origin).reject_from_normalized(gaze.direction);
            let gap =
                Capsule { start: across(start), end: across(end), radius: 0.0 }.nearest_on_axis(Vec3::ZERO).length();
            let [near, far] = [start, end].map(|point| (point - gaze.origin).dot(gaze.direction));
            (gap < AIM_SLACK && (0.0..=reach).contains(&near.min(far))).then_some((index, gap))
        };
        (0..self.brushes.len()).filter_map(miss).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Puts back the brush in the hand and takes another, if there is one by that number.
    pub fn take(&mut self, scene: &mut Scene, index: usize) {
        let Some(taken) = self.brushes.get(index) else { return };
        self.put_back(scene);
        // Its shadow would give away that it is shrunk, and that nobody holds it.
        taken.cast_shadows(scene, false);
        (self.held, self.risen) = (Some(index), 0.0);
    }

    /// Makes a scene show the brush in the hand where it was taken from.
    pub fn put_back(&self, scene: &mut Scene) {
        if let Some(held) = self.held.map(|held| &self.brushes[held]) {
            scene.edit(held.brush.object, |brush| (brush.transform, brush.visible) = (held.transform, true));
            held.cast_shadows(scene, true);
        }
    }

    pub fn let_go(&mut self, scene: &mut Scene) {
        self.put_back(scene);
        self.held = None;
    }

    /// Hides the brush that was taken, while a tracked hand holds one in its stead.
    pub fn hide(&self, scene: &mut Scene) {
        let held = self.held.map(|held| self.brushes[held].brush.object);
        if let Some(brush) = held.filter(|&brush| scene.object(brush).is_some_and(|it| it.visible)) {
            scene.edit(brush, |brush| brush.visible = false);
        }
    }

    /// Keeps the brush before the eyes. It sinks out of view as `lowered` goes from 0 to 1.
    pub fn follow(&mut self, scene: &mut Scene, world_from_view: Affine3A, lowered: f32, dt: f32) {
        let Some(Resting { brush, ends: [_, tip], transform: rest, .. }) = self.held.map(|held| &self.brushes[held])
        else {
            return;
        };
        let Some(object) = scene.object(brush.object) else { return };
        self.risen = (self.risen + dt / RISE).min(1.0);
        let sunk = LOWERED * lowered.max((1.0 - self.risen).powi(2));
        let view_from_tip = Affine3A::from_scale_rotation_translation(
            rest.scale * SHRINK,
            Quat::from_rotation_arc(Vec3::Y, POINTING.normalize()),
            (TIP - Vec3::Y * sunk) * SHRINK,
        );
        let world_from_parent = object.parent.and_then(|parent| scene.world_from_object(parent)).unwrap_or_default();
        let place = world_from_parent.inverse() * world_from_view * view_from_tip * Affine3A::from_translation(-*tip);
        let pose = (Transform::from(place), lowered < 1.0);
        if (object.transform, object.visible) != pose {
            scene.edit(brush.object, |brush| (brush.transform, brush.visible) = pose);
        }
    }
}

impl Resting {
    fn cast_shadows(&self, scene: &mut Scene, casts: bool) {
        for &part in &self.parts {
            scene.edit(part, |part| part.as_shape_mut().into_iter().for_each(|shape| shape.casts_shadow = casts));
        }
    }
}
