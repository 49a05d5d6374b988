//! Things that are picked up, moved and put down.

use super::{Pose, Side, stage::yaw_of};
use crate::place::{bounds_of, parts_of};
use glam::{Affine3A, Quat, Vec3};
use moodroom_assets::{Aabb, Content, ObjectId, Picker, Ray, Scene, Transform};

/// No side of what one hand lifts is longer than this many metres.
const LARGEST: f32 = 0.8;
/// It comes to rest on a surface that is at least this level, and at most this many metres down.
const LEVEL_ENOUGH: f32 = 0.7;
const LONGEST_DROP: f32 = 4.0;

/// An object and its descendants.
pub(crate) struct Thing {
    pub object: ObjectId,
    pub parts: Vec<ObjectId>,
}

impl Thing {
    /// `None` for what is too large, and for a lamp, whose light is baked.
    pub fn liftable(scene: &Scene, object: ObjectId) -> Option<Self> {
        let thing = Self { object, parts: parts_of(scene, object) };
        let is_light = |&part: &ObjectId| scene.object(part).is_some_and(|it| matches!(it.content, Content::Light(_)));
        (!thing.parts.iter().any(is_light) && thing.bounds(scene).size().max_element() <= LARGEST).then_some(thing)
    }

    /// In a scene that does not say what its things are: the largest that can be lifted and holds a part.
    pub fn around(scene: &Scene, part: ObjectId) -> Option<Self> {
        let line = std::iter::successors(Some(part), |&id| scene.object(id)?.parent);
        line.map_while(|id| Self::liftable(scene, id)).last()
    }

    fn bounds(&self, scene: &Scene) -> Aabb {
        bounds_of(scene, &self.parts, Affine3A::IDENTITY).unwrap_or(Aabb::EMPTY)
    }

    fn put(&self, scene: &mut Scene, world_from_thing: Affine3A) {
        let parent = scene.object(self.object).and_then(|object| scene.world_from_object(object.parent?));
        let transform = Transform::from(parent.unwrap_or_default().inverse() * world_from_thing);
        // Its scale stays exact, so that its paint and its lightmap still fit.
        scene.edit(self.object, |it| it.transform = Transform { scale: it.transform.scale, ..transform });
    }
}

struct Load {
    thing: Thing,
    hand_from_thing: Affine3A,
    /// As it was when it was taken.
    world_from_thing: Affine3A,
    was_movable: bool,
}

#[derive(Default)]
pub(crate) struct Carrying([Option<Load>; 2]);

impl Carrying {
    pub fn parts(&self) -> impl Iterator<Item = ObjectId> {
        self.0.iter().flatten().flat_map(|load| load.thing.parts.iter().copied())
    }

    /// While it is carried, probes light it and the baker leaves it out. Says whether it was free to take.
    pub fn take(&mut self, scene: &mut Scene, side: Side, hand: Pose, thing: Thing) -> bool {
        let is_free = !self.parts().any(|part| thing.parts.contains(&part));
        let Some(world_from_thing) = scene.world_from_object(thing.object).filter(|_| is_free) else { return false };
        let mut was_movable = false;
        scene.edit(thing.object, |object| was_movable = std::mem::replace(&mut object.movable, true));
        let hand_from_thing = hand.matrix().inverse() * world_from_thing;
        self.0[side as usize] = Some(Load { thing, hand_from_thing, world_from_thing, was_movable });
        true
    }

    pub fn follow(&self, scene: &mut Scene, side: Side, hand: Pose) {
        self.0[side as usize].iter().for_each(|load| load.thing.put(scene, hand.matrix() * load.hand_from_thing));
    }

    /// Stands it the right way up on what is under it. With nothing there, or if it was let go where `eye` cannot see
    /// it, as beyond a wall, it goes back to where it was.
    pub fn put_down(&mut self, scene: &mut Scene, picker: &Picker, side: Side, eye: Vec3) {
        let carried = Vec::from_iter(self.parts());
        let Some(Load { thing, world_from_thing: before, was_movable, .. }) = self.0[side as usize].take() else {
            return;
        };
        let (held, now) = (thing.bounds(scene), scene.world_from_object(thing.object).unwrap_or(before));
        let turn = Transform::from(now * before.inverse()).rotation;
        let upright = Affine3A::from_quat(Quat::from_rotation_y(yaw_of(turn))) * before;
        thing.put(scene, upright);
        let bounds = thing.bounds(scene);

        let cast =
            |origin, direction, reach| picker.cast_where(Ray { origin, direction }, reach, |id| !carried.contains(&id));
        let is_seen = |point: &Vec3| cast(eye, (point - eye).normalize_or(Vec3::Y), eye.distance(*point)).is_none();
        // From its top only if its middle has been pushed into a table, as there may be a shelf between the two.
        let from = [held.centre(), held.centre().with_y(held.max.y)].into_iter().find(is_seen);
        let support =
            from.and_then(|from| cast(from, Vec3::NEG_Y, LONGEST_DROP)).filter(|it| it.normal.y >= LEVEL_ENOUGH);
        let foot = bounds.centre().with_y(bounds.min.y);
        thing.put(scene, support.map_or(before, |it| Affine3A::from_translation(it.position - foot) * upright));
        scene.edit(thing.object, |object| object.movable = was_movable);
    }
}
