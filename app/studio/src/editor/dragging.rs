//! Picking things in the view, and dragging them over the floor or along an arrow.

use super::{Editor, Inspect, Selection};
use crate::{Action, Event};
use glam::{Affine3A, Vec3};
use moodroom_assets::{
    Capsule, ObjectId, Picker, Ray, Scene,
    scene_file::{Address, Edit, Setting, Subject},
};

/// In radians: how near the pointer must be to an arrow or a lamp, and how far it must go for a click to be a drag.
const AIM: f32 = 0.018;
const CLICK: f32 = 0.008;
/// A thing that is seen at a flatter slope than this is dragged sideways, since the floor there has no end.
const FLATTEST: f32 = 0.12;
/// A drag goes at most this many times as far as the thing is from the eye, in steps of this many metres.
const FURTHEST: f32 = 4.0;
const STEP: f32 = 0.01;

pub struct Drag {
    first: Ray,
    has_moved: bool,
    /// The pointer is followed on the plane through `grip` that has this normal, along these world axes.
    grip: Vec3,
    normal: Vec3,
    axes: Vec3,
    at: Vec3,
    holder_from_world: Affine3A,
}

impl Drag {
    fn new(first: Ray, selection: &Selection, grip: Vec3, arrow: Option<Vec3>) -> Self {
        let (normal, axes) = match arrow {
            Some(axis) => (first.direction.reject_from_normalized(axis), axis),
            None if first.direction.y.abs() < FLATTEST => (first.direction.with_y(0.0), Vec3::ONE - Vec3::Y),
            None => (Vec3::Y, Vec3::ONE - Vec3::Y),
        };
        let (at, holder_from_world) = (selection.entry.at, selection.world_from_holder.inverse());
        Self { first, has_moved: false, grip, normal, axes, at, holder_from_world }
    }

    fn place(&self, pointer: Ray) -> Option<Vec3> {
        let on_plane = |ray: Ray| {
            let distance = (self.grip - ray.origin).dot(self.normal) / ray.direction.dot(self.normal);
            (distance > 0.0).then(|| ray.at(distance))
        };
        let shift = ((on_plane(pointer)? - on_plane(self.first)?) * self.axes)
            .clamp_length_max(FURTHEST * self.grip.distance(self.first.origin));
        Some(self.at + self.holder_from_world.transform_vector3((shift / STEP).round() * STEP))
            .filter(|at| at.is_finite())
    }
}

/// By how many radians a ray misses a segment that lies ahead.
fn miss(ray: Ray, [start, end]: [Vec3; 2]) -> Option<f32> {
    let seen = |point: Vec3| {
        let ahead = (point - ray.origin).dot(ray.direction);
        (ahead > 0.0).then(|| (point - ray.origin) / ahead - ray.direction)
    };
    Some(Capsule { start: seen(start)?, end: seen(end)?, radius: 0.0 }.nearest_on_axis(Vec3::ZERO).length())
}

/// The one of some segments that a ray is aimed at.
fn aimed_at<T>(ray: Ray, segments: impl Iterator<Item = (T, [Vec3; 2])>) -> Option<T> {
    let near = segments.filter_map(|(it, ends)| Some((it, miss(ray, ends).filter(|&miss| miss < AIM)?)));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
}

impl Editor {
    /// Takes a press, a drag or a lift of the pointer. What is `carried` is not picked.
    pub fn point(
        &mut self,
        action: &Action,
        scene: &Scene,
        picker: &Picker,
        carried: &[ObjectId],
        events: &mut Vec<Event>,
    ) {
        match (action, &mut self.drag) {
            (&Action::Press(ray), _) => {
                self.queue.push(Inspect::Settle);
                self.drag = self.grip_arrow(ray, scene).or_else(|| self.pick(ray, scene, picker, carried, events));
            }
            (&Action::Drag(ray), Some(drag))
                if drag.has_moved || ray.direction.distance(drag.first.direction) > CLICK =>
            {
                drag.has_moved = true;
                if let Some((address, at)) = self.selection.clone().zip(drag.place(ray)) {
                    let at = Setting::Numbers(at.to_array().into());
                    self.act(&Inspect::Edit(Edit::Set(Subject::Entry(address), "at".into(), at)), events);
                }
            }
            (Action::Lift, Some(_)) => {
                self.queue.push(Inspect::Settle);
                self.drag = None;
            }
            _ => {}
        }
    }

    fn grip_arrow(&self, ray: Ray, scene: &Scene) -> Option<Drag> {
        let selection = self.describe(self.selection.as_ref()?, scene)?;
        // The arrows' feet are left to the thing itself.
        let ends =
            |axis: Vec3| [0.3, 1.0].map(|share| selection.pivot + axis * share * selection.arrow_length(ray.origin));
        let axis = aimed_at(ray, Vec3::AXES.into_iter().map(|axis| (axis, ends(axis))))?;
        Some(Drag::new(ray, &selection, selection.pivot, Some(axis)))
    }

    fn pick(
        &mut self,
        ray: Ray,
        scene: &Scene,
        picker: &Picker,
        carried: &[ObjectId],
        events: &mut Vec<Event>,
    ) -> Option<Drag> {
        let lamps = scene.lights().filter_map(|id| Some((id, Vec3::from(scene.world_from_object(id)?.translation))));
        let lamp = aimed_at(ray, lamps.map(|(id, position)| ((id, position), [position; 2])));
        let surface =
            || picker.cast_where(ray, f32::INFINITY, |id| !carried.contains(&id)).map(|it| (it.object, it.position));
        let hit = lamp.or_else(surface).and_then(|(id, grip)| Some((self.address_under(id, lamp.is_some())?, grip)));
        self.select(hit.as_ref().map(|(address, _)| address.clone()), events);
        let (address, grip) = hit?;
        Some(Drag::new(ray, &self.describe(&address, scene)?, grip, None))
    }

    /// The running object that stands for the whole thing which a shape is part of.
    pub fn whole_with(&self, part: ObjectId) -> Option<ObjectId> {
        self.mirror.running(self.file.entry(&self.address_under(part, false)?)?.object?)
    }

    /// What a click on an object picks: a lamp itself; else what is picked already, if the object shows it; else the
    /// file's whole object, or the base model's whole node.
    fn address_under(&self, running: ObjectId, is_lamp: bool) -> Option<Address> {
        let (scene, hit) = (self.file.scene(), self.mirror.original(running)?);
        let address = self.file.address_of(hit)?;
        let picked = self.selection.as_ref().and_then(|it| self.file.entry(it)?.object);
        let mut line = std::iter::successors(Some(hit), |&id| scene.object(id)?.parent);
        if !is_lamp && line.any(|id| Some(id) == picked) {
            return self.selection.clone();
        }
        let node = |id| scene.origin(id).map(|origin| origin.node);
        let has_siblings = |parent: &ObjectId| scene.children(*parent).any(|it| it != hit && node(it) == node(hit));
        match address.object {
            _ if is_lamp => Some(address.clone()),
            Some(index) => Some(Address::object(index)),
            None => self.file.address_of(scene.object(hit)?.parent.filter(has_siblings).unwrap_or(hit)).cloned(),
        }
    }
}
