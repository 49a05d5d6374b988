//! Where the visitor ends up when the scene changes under them or around them.

use super::Walker;
use crate::body::Body;
use glam::{Vec2, Vec3};
use moodroom_assets::{ObjectId, Picker, Ray};
use std::{collections::BTreeSet, f32::consts::TAU};

/// Free room is looked for on rings, from this many metres around the visitor outward, each this much wider.
const FIRST_RING: f32 = 0.03;
const WIDENING: f32 = 1.15;
/// The last has a radius of about 12 m.
const RINGS: i32 = 44;
const DIRECTIONS: u32 = 16;

impl Walker {
    /// They stay; or else sink to the floor below, step aside, go back to the entrance, or stand on air.
    pub(super) fn find_footing(&mut self, picker: &Picker, changed: &BTreeSet<ObjectId>) {
        if std::mem::take(&mut self.is_hovering) {
            self.rules.ground = None;
        }
        let (body, feet) = (Body { picker, rules: &self.rules }, self.stance.feet);
        let landing = |at: Vec3| {
            let sunk = || body.floor_near(at.with_y(body.floor_under(at + Vec3::Y * body.rules.step, f32::INFINITY)?));
            let is_free = |&feet: &Vec3| body.fits(feet) && body.enclosures(feet).is_subset(&self.shells);
            body.floor_near(at).or_else(sunk).filter(is_free)
        };
        let nearby = landing(feet).or_else(|| ways_aside(body, feet, changed).find_map(landing));
        match nearby.or_else(|| landing(self.entrance.feet)) {
            Some(landed) => {
                self.lag = if nearby.is_some() { self.lag + feet - landed } else { Vec3::ZERO };
                self.stance.feet = landed;
            }
            None if self.rules.ground.is_none() => (self.rules.ground, self.is_hovering) = (Some(feet.y), true),
            None => {}
        }
    }
}

/// Places around the feet, nearest first, with nothing on the way but what has just been put on top of the body.
fn ways_aside(body: Body, feet: Vec3, changed: &BTreeSet<ObjectId>) -> impl Iterator<Item = Vec3> {
    let mut intruders = &(&body.enclosures(feet) & changed) | &body.rules.ignored;
    body.picker.triangles_in_box(body.bounds(feet), |id| changed.contains(&id), |it| _ = intruders.insert(it.object));
    let room_toward = |turn: u32| {
        let way = Vec2::from_angle(TAU * turn as f32 / DIRECTIONS as f32);
        let ray = Ray { origin: body.bounds(feet).centre(), direction: Vec3::new(way.x, 0.0, way.y) };
        let wall = body.picker.cast_where(ray, f32::INFINITY, |id| !intruders.contains(&id));
        (ray.direction, wall.map_or(f32::INFINITY, |wall| wall.distance))
    };
    let ways: [_; DIRECTIONS as usize] = std::array::from_fn(|turn| room_toward(turn as u32));
    (0..RINGS).map(|ring| FIRST_RING * WIDENING.powi(ring)).flat_map(move |radius| {
        ways.into_iter().filter(move |&(_, room)| radius < room).map(move |(way, _)| feet + way * radius)
    })
}
