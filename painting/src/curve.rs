//! The smooth curve through a stroke's points, cut into short, straight sweeps.
//!
//! The curve between two knots depends on the knot after them. So that the paint does not lag behind the hand, the end
//! is drawn as if the stroke stopped there, and drawn again when it goes on.

use crate::{
    Point,
    brush::comes_near,
    hairs::{Ground, Hairs},
};
use glam::Vec3;
use moodroom_assets::Capsule;

/// Points nearer than this many radii to the last knot do not become one. It hides a pointer's jitter and its rate.
const KNOT_SPACING: f32 = 0.35;
/// A turn with a lower cosine is a corner, and is not rounded.
const CORNER: f32 = -0.3;
/// The most that a sweep strays from the curve, in radii, and the most that it turns, in radians.
const STRAY: f32 = 0.01;
const TURN: f32 = 0.2;
/// Hairs feel the paint under them about this many radii apart.
const STEP: f32 = 0.25;
const MAX_SWEEPS: f32 = 512.0;
const SWEEPS_PER_SWATH: usize = 4;

/// The brush at one place on the curve.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    pub position: Vec3,
    /// The unit tangent.
    pub ahead: Vec3,
    pub pressure: f32,
    /// In radii since the stroke began.
    pub travelled: f32,
    pub hairs: Hairs,
}

/// All that lies between the planes across the curve at two stations.
#[derive(Clone)]
pub(crate) struct Sweep {
    pub ends: [Station; 2],
    /// Whether the stroke stops at each end, so that what lies beyond it belongs here too.
    pub caps: [bool; 2],
    pub reach: Capsule,
}

/// Sweeps that follow one another, in a capsule not much wider than they are.
pub(crate) struct Swath {
    pub sweeps: Vec<Sweep>,
    pub reach: Capsule,
    /// Whether it will be drawn again.
    pub is_tail: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Curve {
    /// The knot that the curve is drawn up to, and the one after it.
    from: Option<Point>,
    to: Option<Point>,
    /// The brush at `from`, once it has moved.
    station: Option<Station>,
    /// The tangent at `from`, unless that is the start or a corner.
    ahead: Option<Vec3>,
    /// The newest point, if it is no knot.
    stray: Option<Point>,
}

impl Curve {
    /// What is settled by one more point.
    pub fn push(&mut self, point: Point, ground: &mut Ground) -> Vec<Swath> {
        self.stray = self.is_near_knot(point, KNOT_SPACING * ground.brush.radius).then_some(point);
        if self.stray.is_some() { Vec::new() } else { self.add_knot(point, ground) }
    }

    /// The rest, if the stroke ends here.
    pub fn tail(&self, ground: &mut Ground) -> Vec<Swath> {
        let (mut rest, mut swaths) = (self.clone(), Vec::new());
        match self.stray {
            Some(point) if self.to.is_none() => rest.to = Some(point),
            // So short a piece would hook the end, so the last knot moves instead.
            Some(point) if self.is_near_knot(point, KNOT_SPACING * ground.brush.radius / 2.0) => rest.to = Some(point),
            Some(point) => swaths = rest.add_knot(point, ground),
            None => {}
        }
        swaths.extend(rest.draw(None, ground));
        swaths.iter_mut().for_each(|swath| swath.is_tail = true);
        swaths
    }

    fn is_near_knot(&self, point: Point, reach: f32) -> bool {
        self.to.or(self.from).is_some_and(|knot| knot.position.distance(point.position) < reach)
    }

    fn add_knot(&mut self, knot: Point, ground: &mut Ground) -> Vec<Swath> {
        let swaths = if self.to.is_some() { self.draw(Some(knot.position), ground) } else { Vec::new() };
        *(if self.from.is_none() { &mut self.from } else { &mut self.to }) = Some(knot);
        swaths
    }

    /// Draws a cubic Hermite piece from `from` to `to`, which becomes the new `from`.
    fn draw(&mut self, next: Option<Vec3>, ground: &mut Ground) -> Vec<Swath> {
        let Some(from) = self.from else { return Vec::new() };
        let (to, radius) = (self.to.unwrap_or(from), ground.brush.radius);
        let (chord, length) = (to.position - from.position).normalize_and_length();
        let chord = if length > 0.0 { chord } else { ground.any_direction(from.position) };
        let arriving = next.and_then(|next| {
            let (onward, onward_length) = (next - to.position).normalize_and_length();
            // The tangent of the circle through the three knots.
            (chord.dot(onward) > CORNER).then(|| (chord * onward_length + onward * length).normalize_or(chord))
        });
        // A free end mirrors the other, which continues the arc.
        let mirrored = |other: Option<Vec3>| other.map_or(chord, |other| -other.reflect(chord));
        let tangents = [self.ahead.unwrap_or(mirrored(arriving)), arriving.unwrap_or(mirrored(self.ahead))];

        let bend = tangents[0].distance(chord) + tangents[1].distance(chord);
        let steps = if ground.is_felt() { length / (STEP * radius) } else { 0.0 };
        let count = (length * bend / (8.0 * STRAY * radius)).sqrt().max(bend / TURN).max(steps).ceil();
        let count = count.clamp(1.0, MAX_SWEEPS) as usize;
        // Longer handles keep an arc round, but would make a loop of a piece that starts backward.
        let [early, late] = tangents.map(|it| (it * 2.0 / (1.0 + it.dot(chord)).max(1.5) - chord) * length);
        let mut station_at = |step: usize, last: Option<&Station>| {
            let (t, rest) = (step as f32 / count as f32, 1.0 - step as f32 / count as f32);
            let position = from.position.lerp(to.position, t) + (early * rest - late * t) * t * rest;
            let heading = chord * length + early * rest * (1.0 - 3.0 * t) + late * t * (3.0 * t - 2.0);
            let (ahead, pressure) = (heading.normalize_or(chord), from.pressure * rest + to.pressure * t);
            let moved = last.map_or(0.0, |last| last.position.distance(position) / radius);
            let hairs = ground.touch(last.map(|last| &last.hairs), position, ahead, pressure, moved);
            Station { position, ahead, pressure, travelled: last.map_or(0.0, |last| last.travelled) + moved, hairs }
        };

        let joined = self.station.filter(|_| self.ahead.is_some());
        let mut last = joined.unwrap_or_else(|| station_at(0, self.station.as_ref()));
        let mut sweeps = Vec::with_capacity(count);
        for step in 1..=count {
            let ends = [last, station_at(step, Some(&last))];
            let caps = [step == 1 && joined.is_none(), step == count && arriving.is_none()];
            let radius = radius * ends[0].pressure.max(ends[1].pressure);
            last = ends[1];
            sweeps.push(Sweep { reach: Capsule { start: ends[0].position, end: last.position, radius }, ends, caps });
        }
        (self.from, self.to, self.station, self.ahead) = (Some(to), None, Some(last), arriving);
        sweeps.chunks(SWEEPS_PER_SWATH).map(Swath::of).collect()
    }
}

impl Swath {
    fn of(sweeps: &[Sweep]) -> Self {
        let axis = Capsule { end: sweeps[sweeps.len() - 1].reach.end, ..sweeps[0].reach };
        let off_axis = |point: Vec3| axis.nearest_on_axis(point).distance(point);
        let needed = sweeps.iter().map(|it| it.reach.radius + off_axis(it.reach.start).max(off_axis(it.reach.end)));
        Self { sweeps: sweeps.into(), reach: Capsule { radius: needed.fold(0.0, f32::max), ..axis }, is_tail: false }
    }
}

impl Sweep {
    /// Whether it may hold anything within `radius` of `centre`.
    pub fn may_reach(&self, centre: Vec3, radius: f32) -> bool {
        let past = |end: &Station| (centre - end.position).dot(end.ahead);
        let is_between = past(&self.ends[0]) >= -radius && past(&self.ends[1]) <= radius;
        (is_between || self.caps[0] || self.caps[1]) && comes_near(&self.reach, centre, radius)
    }
}
