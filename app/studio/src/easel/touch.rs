//! From a pointer's rays to points on surfaces.

use super::stance::Face;
use glam::Vec3;
use moodroom_assets::{Hit, ObjectId, Picker, Ray};
use moodroom_painting::{Point, Taper};
use std::f32::consts::TAU;

/// A stretch of a stroke is halved, up to this many times, while it strays from the surface by this share of the radius.
const HALVINGS: u32 = 8;
const STRAY: f32 = 0.2;
/// A stretch leaps if it is this many radii long, and what is seen half way along lies this share of it off its middle.
const LEAP: f32 = 4.0;
const UNEVEN: f32 = 0.3;
const OUTLINE_POINTS: u32 = 48;
/// The lightest touch of a pen still leaves a mark.
const LIGHTEST: f32 = 0.05;

/// What a brush can reach.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub picker: &'a Picker,
    /// What rays pass through.
    pub intangibles: &'a [ObjectId],
}

impl Reach<'_> {
    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.cast_within(ray, f32::INFINITY)
    }

    pub fn cast_within(&self, ray: Ray, metres: f32) -> Option<Hit> {
        self.picker.cast_where(ray, metres, |id| !self.intangibles.contains(&id))
    }

    /// The rim of a brush where a ray meets the canvas, or else any surface: a closed line in world space.
    pub(super) fn outline(&self, face: Option<&Face>, ray: Ray, radius: f32) -> Option<Vec<Vec3>> {
        let (centre, normal) = match face {
            Some(face) => (face.point_under(ray)?, face.normal()),
            None => self.cast(ray).map(|hit| (hit.position, hit.normal))?,
        };
        let (across, along) = normal.any_orthonormal_pair();
        let rim = |step: u32| {
            let (sine, cosine) = (TAU * step as f32 / OUTLINE_POINTS as f32).sin_cos();
            let way = across * cosine + along * sine;
            let way = if face.is_some() { way } else { self.along_surface(centre, normal, way, radius) };
            centre + way * radius
        };
        Some((0..OUTLINE_POINTS).map(rim).collect())
    }

    /// Goes down a half circle from over `centre` to under it, and gives the way to where that meets a surface.
    fn along_surface(&self, centre: Vec3, normal: Vec3, outward: Vec3, radius: f32) -> Vec3 {
        const ARC: [f32; 5] = [1.3, 0.6, -0.05, -0.6, -1.3];
        let arc = ARC.map(|rise| centre + (outward * rise.cos() + normal * rise.sin()) * radius);
        let meeting = arc.windows(2).find_map(|chord| {
            let (direction, length) = (chord[1] - chord[0]).normalize_and_length();
            self.cast_within(Ray { origin: chord[0], direction }, length)
        });
        meeting.map_or(outward, |hit| (hit.position - centre).normalize_or(outward))
    }
}

/// How the pointer was moved.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub pressure: Option<f32>,
    pub seconds: f64,
}

/// A stroke's way over surfaces.
pub(super) struct Touch {
    radius: f32,
    /// How far along a ray the brush reaches, in metres.
    pub range: f32,
    taper: Taper,
    last: Option<(Ray, Point)>,
}

impl Touch {
    pub fn new(eye: Vec3, radius: f32) -> Self {
        Self { radius, range: f32::INFINITY, taper: Taper::seen_from(eye), last: None }
    }

    /// The points that take the brush to where a ray points.
    pub fn move_to(&mut self, ray: Ray, pen: Option<Pen>, face: Option<&Face>, reach: Reach) -> Vec<Point> {
        // Over the sky it stays as far off as it was, so that it runs off an edge as it does off a canvas.
        let in_the_air = || self.last.map(|(before, point)| ray.at(point.position.distance(before.origin)));
        let position = match face {
            Some(face) => face.point_under(ray),
            None => reach.cast_within(ray, self.range).map(|hit| hit.position).or_else(in_the_air),
        };
        let Some(position) = position else { return Vec::new() };
        let point = match pen {
            Some(Pen { pressure: Some(pressure), .. }) if pressure.is_finite() => {
                Point { position, pressure: pressure.clamp(LIGHTEST, 1.0) }
            }
            Some(Pen { seconds, .. }) if seconds.is_finite() => self.taper.point(position, seconds),
            _ => position.into(),
        };
        let mut points = Vec::new();
        if let Some(last) = self.last.replace((ray, point)).filter(|_| face.is_none()) {
            self.hug([last, (ray, point)], HALVINGS, reach, &mut points);
        }
        points.push(point);
        points
    }

    /// Adds the points between two that keep a quick stroke on a curved surface, and take it round corners. From the
    /// edge of one thing to another behind it the brush is lifted, or it would sweep all the depth between them.
    fn hug(&self, [from, to]: [(Ray, Point); 2], halvings: u32, reach: Reach, points: &mut Vec<Point>) {
        let (start, end) = (from.1.position, to.1.position);
        let length = start.distance(end);
        if length < self.radius {
            return;
        }
        let direction = (from.0.direction + to.0.direction).normalize_or(to.0.direction);
        let ray = Ray { origin: from.0.origin.midpoint(to.0.origin), direction };
        let in_the_air = || ray.at(start.distance(from.0.origin));
        let position = reach.cast_within(ray, self.range).map_or_else(in_the_air, |hit| hit.position);
        let (across, along) =
            ((position - start).reject_from(end - start), (position - start).project_onto(end - start));
        let is_even = (along.length() / length - 0.5).abs() < UNEVEN;
        if is_even && across.length() <= STRAY * self.radius {
            return;
        }
        if halvings == 0 || (end - start).reject_from_normalized(direction).length() < self.radius / 2.0 {
            let lifted = [start, end].map(|position| Point { position, pressure: 0.0 });
            return points.extend(lifted.into_iter().filter(|_| !is_even && length > LEAP * self.radius));
        }
        let middle = (ray, Point { position, pressure: from.1.pressure.midpoint(to.1.pressure) });
        self.hug([from, middle], halvings - 1, reach, points);
        points.push(middle.1);
        self.hug([middle, to], halvings - 1, reach, points);
    }
}
