//! Sitting down and getting up. The feet stay where they stood, so there is always room to get up.

use super::{Walker, yaw_toward};
use crate::{Event, Seat};
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{ObjectId, Scene};

/// A sitter's eyes over the cushion, in metres.
const EYE_HEIGHT: f32 = 0.75;
/// Seconds to sit down, or to get up.
const SITTING_DOWN: f32 = 0.7;

pub(super) struct Seating {
    seats: Vec<Seat>,
    /// The seat that was last taken, and whether it still is.
    seat: Option<Seat>,
    is_taken: bool,
    /// From 0 standing to 1 seated.
    sunk: f32,
}

impl Seating {
    pub fn new(seats: Vec<Seat>) -> Self {
        Self { seats, seat: None, is_taken: false, sunk: 0.0 }
    }

    /// The sitter goes along with a seat that was moved, and gets up from one that is gone.
    pub fn replace(&mut self, seats: Vec<Seat>) {
        self.seats = seats;
        let same = self.seat.and_then(|old| self.nearest(|object| object == old.object, old.cushion()));
        self.is_taken &= same.is_some();
        self.seat = same.or(self.seat);
    }

    fn nearest(&self, counts: impl Fn(ObjectId) -> bool, to: Vec3) -> Option<Seat> {
        let seats = self.seats.iter().filter(|seat| counts(seat.object));
        seats.min_by(|a, b| a.cushion().distance(to).total_cmp(&b.cushion().distance(to))).copied()
    }

    pub fn rise(&mut self) {
        self.is_taken = false;
    }

    /// With no motion on the way.
    pub fn leave(&mut self) {
        (self.is_taken, self.sunk) = (false, 0.0);
    }

    pub fn is_standing(&self) -> bool {
        self.sunk == 0.0
    }

    pub fn eye(&self, standing: Vec3) -> Vec3 {
        let eased = self.sunk * self.sunk * (3.0 - 2.0 * self.sunk);
        self.seat.map_or(standing, |seat| standing.lerp(seat.cushion() + Vec3::Y * EYE_HEIGHT, eased))
    }

    /// On the way down, the eyes come up from the seat to the horizon.
    pub fn update(&mut self, dt: f32, pitch: &mut f32, events: &mut Vec<Event>) {
        let goal = f32::from(self.is_taken);
        if self.sunk != goal {
            let before = self.sunk;
            self.sunk = (before + (dt / SITTING_DOWN).copysign(goal - before)).clamp(0.0, 1.0);
            *pitch *= if self.is_taken { (1.0 - self.sunk) / (1.0 - before) } else { 1.0 };
            events.extend((self.sunk == goal).then_some(Event::Seated { seated: self.is_taken }));
        }
    }
}

impl Seat {
    fn cushion(&self) -> Vec3 {
        self.world_from_seat.translation.into()
    }
}

impl Walker {
    /// For one who stands: of the seats that an object is part of, as a sofa has several, the nearest to a point.
    pub fn seat_at(&self, scene: &Scene, part: ObjectId, point: Vec3) -> Option<Seat> {
        let owns_part =
            |object| std::iter::successors(Some(part), |&id| scene.object(id)?.parent).any(|id| id == object);
        self.seating.nearest(owns_part, point).filter(|_| self.seating.is_standing() && !self.is_seated())
    }

    pub fn is_seated(&self) -> bool {
        self.seating.is_taken
    }

    pub fn sit(&mut self, seat: Seat) {
        self.halt();
        self.heading = Some(yaw_toward(seat.world_from_seat.transform_vector3(Vec3::Z).xz()));
        (self.seating.seat, self.seating.is_taken) = (Some(seat), true);
    }

    pub fn stand_up(&mut self) {
        self.seating.rise();
    }
}
