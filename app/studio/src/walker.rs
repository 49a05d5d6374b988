//! The visitor on foot.

mod footing;
mod journey;
mod leaping;
mod map;
mod seating;
#[cfg(test)]
mod tests;

use crate::{
    Event, Input, Seat,
    body::{BROW, Body, EYE_HEIGHT},
    place::{is_water, rules},
};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use journey::Journey;
use map::Map;
use moodroom_assets::{Area, Camera, Change, MeshId, NavOptions, ObjectId, Picker, Ray, Revision, Scene};
use seating::Seating;
use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::{PI, TAU},
    ops::RangeInclusive,
};

/// Metres a second.
const WALKING: f32 = 1.6;
const HURRYING: f32 = 3.4;
const STANDING_STILL: f32 = 0.02;
/// Seconds in which the speed, and the eyes after a stair, get most of the way to their goal.
const EASING: f32 = 0.1;
/// The same for a turn that the visitor did not make.
const TURNING: f32 = 0.4;
/// The longest step of the simulation, in seconds. In it one hurries a ninth of the body's radius.
const TICK: f32 = 1.0 / 120.0;
/// Radians above or below the horizon.
const MAX_PITCH: f32 = 1.5;
/// Eyes this high over a floor are those of someone who stands on it.
const EYE_HEIGHTS: RangeInclusive<f32> = 1.0..=2.2;
/// Walking at the canvas, one slows from the second of these distances to a halt at the first, in metres.
const VIEWING_DISTANCE: [f32; 2] = [1.05, 1.45];

/// A way to move other than by holding a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// Walks to where a ray in world space lands, or as near as there is a way.
    To(Ray),
    /// Ends that walk.
    Stop,
    /// Puts the visitor back where they came in.
    Return,
}

/// Where the visitor stands, and which way they look.
#[derive(Clone, Copy)]
struct Stance {
    feet: Vec3,
    yaw: f32,
    pitch: f32,
}

pub(crate) struct Walker {
    stance: Stance,
    entrance: Stance,
    rules: NavOptions,
    /// How far the eyes still trail the feet, after a stair or a shove.
    lag: Vec3,
    /// Along x and z.
    velocity: Vec2,
    /// The yaw that the view drifts to, until the visitor turns it.
    heading: Option<f32>,
    /// Whether the unseen ground is only there because an edit took every floor away.
    is_hovering: bool,
    /// The shapes that they have been inside of by their own doing, such as the outer shell of a house.
    shells: BTreeSet<ObjectId>,
    /// Whether the footing must be looked at, though no object has changed.
    is_unsure: bool,
    /// The shapes that are no ornaments, as of `revision`.
    solids: BTreeMap<ObjectId, MeshId>,
    revision: Revision,
    map: Map,
    journey: Option<Journey>,
    seating: Seating,
}

impl Walker {
    /// With no floor under the camera, the visitor walks on air at its height.
    pub fn new(start: &Camera, scene: &Scene, picker: &Picker, seats: Vec<Seat>, unwalkable: Vec<Area>) -> Self {
        let rules = rules(scene, &unwalkable);
        let (eye, forward, body) = (start.eye(), start.forward(), Body { picker, rules: &rules });
        let height = body.floor_under(eye, *EYE_HEIGHTS.end()).map(|floor| eye.y - floor);
        let height = height.filter(|height| EYE_HEIGHTS.contains(height));
        let feet = eye - Vec3::Y * height.unwrap_or(EYE_HEIGHT);
        let stance = Stance { feet, yaw: yaw_toward(forward.xz()), pitch: forward.y.clamp(-1.0, 1.0).asin() };
        Self {
            stance,
            entrance: stance,
            lag: Vec3::ZERO,
            velocity: Vec2::ZERO,
            heading: None,
            is_hovering: false,
            shells: body.enclosures(feet),
            is_unsure: height.is_some(),
            solids: solids_of(scene),
            revision: scene.revision(),
            map: Map::default(),
            journey: None,
            seating: Seating::new(seats),
            rules: NavOptions { height: eye.y - feet.y + BROW, ground: height.is_none().then_some(feet.y), ..rules },
        }
    }

    /// Takes the seats and areas that the place has after an edit.
    pub fn remark(&mut self, seats: Vec<Seat>, unwalkable: Vec<Area>) {
        self.seating.replace(seats);
        if self.rules.unwalkable != unwalkable {
            (self.rules.unwalkable, self.is_unsure) = (unwalkable, true);
            self.map.outdate();
        }
    }

    pub fn world_from_view(&self) -> Affine3A {
        let Stance { feet, yaw, pitch } = self.stance;
        let eye = self.seating.eye(feet + self.lag + Vec3::Y * (self.rules.height - BROW));
        Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0), eye)
    }

    /// The crosshair's ray.
    pub fn gaze(&self) -> Ray {
        let world_from_view = self.world_from_view();
        Ray { origin: world_from_view.translation.into(), direction: world_from_view.transform_vector3(Vec3::NEG_Z) }
    }

    /// Where the walk that was asked for will end.
    pub fn destination(&self) -> Option<Vec3> {
        self.journey.as_ref().map(Journey::end)
    }

    pub fn halt(&mut self) {
        (self.velocity, self.heading, self.journey) = (Vec2::ZERO, None, None);
    }

    pub fn act(&mut self, order: Move, picker: &Picker, events: &mut Vec<Event>) {
        (self.heading, self.journey) = (None, None);
        match order {
            Move::Stop => return,
            Move::Return => {
                (self.stance, self.lag, self.is_unsure) = (self.entrance, Vec3::ZERO, true);
                self.halt();
            }
            Move::To(ray) => {
                let Some(goal) = journey::goal(&Body { picker, rules: &self.rules }, ray, self.stance.feet) else {
                    return events.push(Event::notice("there is nothing to walk to there"));
                };
                let way = (goal - self.stance.feet).xz();
                self.heading = (way.length() > VIEWING_DISTANCE[0]).then(|| yaw_toward(way));
                self.journey = Some(Journey::new(goal, self.stance.feet, self.map.mesh()));
                self.map.hurry();
            }
        }
        self.seating.rise();
    }

    /// Keeps the map and the footing true to the scene, which `picker` has followed. What is `portable` is never in
    /// the way.
    pub fn follow(
        &mut self,
        scene: &Scene,
        picker: &Picker,
        portable: BTreeSet<ObjectId>,
        dt: f32,
        events: &mut Vec<Event>,
    ) {
        self.rules.ignored = portable;
        let changed = self.changed_objects(scene);
        for &id in &changed {
            _ = if is_water(scene, id) { self.rules.water.insert(id) } else { self.rules.water.remove(&id) };
        }
        let ground = self.rules.ground;
        if std::mem::take(&mut self.is_unsure) || !changed.is_empty() {
            self.find_footing(picker, &changed);
        }
        if !changed.is_empty() || self.rules.ground != ground {
            self.map.outdate();
        }
        let feet = self.stance.feet;
        if let Some(mesh) = self.map.update(scene, picker, feet, &self.rules, dt, events) {
            self.journey.iter_mut().for_each(|journey| journey.plan(feet, mesh));
        }
    }

    /// Those that one could meet before their change, or can now.
    fn changed_objects(&mut self, scene: &Scene) -> BTreeSet<ObjectId> {
        let Some(changes) = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision())) else {
            let before = std::mem::replace(&mut self.solids, solids_of(scene));
            return before.into_keys().chain(self.solids.keys().copied()).collect();
        };
        let (mut objects, mut meshes) = (BTreeSet::new(), BTreeSet::new());
        for &change in changes {
            match change {
                Change::Object(id) => {
                    let mesh = scene.placed(id).map(|it| it.shape.mesh);
                    let old =
                        if let Some(mesh) = mesh { self.solids.insert(id, mesh) } else { self.solids.remove(&id) };
                    objects.extend(old.or(mesh).filter(|_| !self.rules.ignored.contains(&id)).map(|_| id));
                }
                Change::Mesh(id) => _ = meshes.insert(id),
                _ => {}
            }
        }
        if !meshes.is_empty() {
            objects.extend(self.solids.iter().filter(|(_, mesh)| meshes.contains(mesh)).map(|(&id, _)| id));
        }
        objects
    }

    pub fn walk(&mut self, input: &Input, dt: f32, picker: &Picker, canvas: Option<ObjectId>, events: &mut Vec<Event>) {
        if input.turn.is_finite() && input.turn != Vec2::ZERO {
            self.stance.yaw = (self.stance.yaw - input.turn.x) % TAU;
            self.stance.pitch = (self.stance.pitch + input.turn.y).clamp(-MAX_PITCH, MAX_PITCH);
            self.heading = None;
        }
        let wish = if input.walk.is_finite() { input.walk.clamp_length_max(1.0) } else { Vec2::ZERO };
        if wish != Vec2::ZERO {
            (self.heading, self.journey) = (None, None);
            self.seating.rise();
        }
        let (speed, start) = (if input.hurry { HURRYING } else { WALKING }, self.stance.feet);
        let ticks = (dt / TICK).ceil();
        for _ in 0..ticks as u32 {
            let ahead = -Vec2::new(self.stance.yaw.sin(), self.stance.yaw.cos());
            let forward = if wish.y > 0.0 { wish.y * self.room_before(canvas, picker) } else { wish.y };
            let by_hand = (ahead * forward + ahead.perp() * wish.x) * speed;
            let wish = self.journey.as_mut().map_or(by_hand, |it| it.steer(self.stance.feet, speed, dt / ticks));
            self.tick(if self.seating.is_standing() { wish } else { Vec2::ZERO }, dt / ticks, picker);
            self.ease(dt / ticks, events);
        }
        if let Some(journey) = self.journey.take_if(|journey| journey.is_over() && !self.map.is_awaited()) {
            journey.report(self.stance.feet, events);
        }
        if self.stance.feet != start {
            self.shells.extend(Body { picker, rules: &self.rules }.enclosures(self.stance.feet));
        }
    }

    /// From 1 down to 0 on nearing a canvas under the crosshair, so that one stops where it can be seen whole.
    fn room_before(&self, canvas: Option<ObjectId>, picker: &Picker) -> f32 {
        let [halt, slow] = VIEWING_DISTANCE;
        let hit = picker.cast_where(self.gaze(), slow, |id| Some(id) == canvas).filter(|hit| hit.front);
        hit.map_or(1.0, |hit| ((hit.distance - halt) / (slow - halt)).max(0.0))
    }

    fn tick(&mut self, wish: Vec2, dt: f32, picker: &Picker) {
        self.velocity = wish.lerp(self.velocity, (-dt / EASING).exp());
        if wish.length().max(self.velocity.length()) < STANDING_STILL {
            self.velocity = Vec2::ZERO;
            return;
        }
        let feet = Body { picker, rules: &self.rules }.step(self.stance.feet, self.velocity * dt);
        // Rounding must not keep one who leans on a wall trembling, and the screen redrawing.
        if feet.xz().distance(self.stance.feet.xz()) > STANDING_STILL * dt / 2.0 {
            self.lag.y += self.stance.feet.y - feet.y;
            self.stance.feet = feet;
        }
    }

    /// Moves the view on toward where it belongs. Each motion comes to an end, so that the screen can rest.
    fn ease(&mut self, dt: f32, events: &mut Vec<Event>) {
        self.lag = if self.lag.length() < 1e-3 { Vec3::ZERO } else { self.lag * (-dt / EASING).exp() };
        if let Some(heading) = self.heading {
            let left = (heading - self.stance.yaw + PI).rem_euclid(TAU) - PI;
            self.stance.yaw += left * (1.0 - (-dt / TURNING).exp());
            self.heading = (left.abs() > 0.01).then_some(heading);
        }
        self.seating.update(dt, &mut self.stance.pitch, events);
    }
}

/// For a direction along x and z.
fn yaw_toward(way: Vec2) -> f32 {
    f32::atan2(-way.x, -way.y)
}

fn solids_of(scene: &Scene) -> BTreeMap<ObjectId, MeshId> {
    scene.shapes().map(|it| (it.id, it.shape.mesh)).collect()
}
