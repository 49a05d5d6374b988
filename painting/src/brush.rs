//! What a painter asks for, and the basic brush's formula.

use crate::{
    Tool,
    surface::{RUN, Run},
};
use glam::{Vec3, Vec4};
use moodroom_assets::{Capsule, ObjectId};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// No coordinate is larger, in metres, so that squared distances stay finite.
const FARTHEST: f32 = 1e9;
const RADII: RangeInclusive<f32> = 1e-6..=1e6;

/// A tool, and how it is set. [`Tool::brush`] gives settings that suit each.
///
/// The default is the basic brush. At a distance d from the stroke it covers
/// `(1 − smoothstep(radius · hardness, radius, d)) · strength`, however often the stroke passes by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// What kind of mark it makes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool: Tool,
    /// Linear red, green and blue, from 0 to 1.
    pub color: Vec3,
    /// In metres.
    pub radius: f32,
    /// The share of the radius that gets full cover, from 0 to 1.
    pub hardness: f32,
    /// The cover there, from 0 to 1.
    pub strength: f32,
    /// How ragged the edge is, from 0 to 1. At 1 it eats up to half the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    pub noise: f32,
    /// How much of the paint underneath mixes in, from 0 to 1. At 0.5 the two are equal parts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wetness: f32,
    /// How high the paint stands, from 0 for a flat, matte film to 1 for impasto.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thickness: f32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Brush {
    /// Black, opaque, half hard and 2 cm wide.
    fn default() -> Self {
        Tool::Basic.brush(Vec3::ZERO, 0.01)
    }
}

impl Brush {
    /// Wet paint mixes in twice, by this share each time: as the hairs drag it along, and where they lay theirs.
    pub(crate) fn wet_share(&self) -> f32 {
        1.0 - (1.0 - self.wetness).sqrt()
    }
}

/// A place that the brush passes through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec4", into = "Vec4")]
pub struct Point {
    /// In world space.
    pub position: Vec3,
    /// From 0 to 1. It multiplies the radius and the strength, and changes evenly from one point to the next.
    pub pressure: f32,
}

impl From<Vec3> for Point {
    fn from(position: Vec3) -> Self {
        Self { position, pressure: 1.0 }
    }
}

impl From<Vec4> for Point {
    /// The fourth number is the pressure.
    fn from(point: Vec4) -> Self {
        Self { position: point.truncate(), pressure: point.w }
    }
}

impl From<Point> for Vec4 {
    fn from(point: Point) -> Self {
        point.position.extend(point.pressure)
    }
}

/// One movement of the brush, from touching down to lifting. Its texels depend only on it and on the paint under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    /// What it paints with.
    #[serde(flatten)]
    pub brush: Brush,
    /// The painter's eye: what it cannot see stays clean. Without it, every surface within reach takes paint.
    pub from: Option<Vec3>,
    /// The only objects that take paint. Others still hide them from the eye.
    #[serde(skip)]
    pub only: Option<Vec<ObjectId>>,
    /// The basic brush joins them by straight lines, and other tools by a smooth curve. A single one makes a dab.
    pub points: Vec<Point>,
}

/// A number that a stroke cannot have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{what} is {value}, but must be from {} to {}", allowed.start(), allowed.end())]
pub struct StrokeError {
    what: String,
    value: f32,
    allowed: RangeInclusive<f32>,
}

fn check(what: impl ToString, values: &[f32], allowed: RangeInclusive<f32>) -> Result<(), StrokeError> {
    let wrong = values.iter().find(|value| !allowed.contains(value));
    wrong.map_or(Ok(()), |&value| Err(StrokeError { what: what.to_string(), value, allowed }))
}

impl Point {
    /// `index` is its place in its stroke, for the message.
    pub(crate) fn check(&self, index: usize) -> Result<(), StrokeError> {
        check(format_args!("a coordinate of point {}", index + 1), self.position.as_ref(), -FARTHEST..=FARTHEST)?;
        check(format_args!("the pressure of point {}", index + 1), &[self.pressure], 0.0..=1.0)
    }
}

impl Stroke {
    /// A stroke with no points yet, which paints all that it reaches.
    pub fn new(brush: Brush) -> Self {
        Self { brush, from: None, only: None, points: Vec::new() }
    }

    pub(crate) fn check(&self) -> Result<(), StrokeError> {
        check("a channel of the colour", self.brush.color.as_ref(), 0.0..=1.0)?;
        check("the radius", &[self.brush.radius], RADII)?;
        check("the hardness", &[self.brush.hardness], 0.0..=1.0)?;
        check("the strength", &[self.brush.strength], 0.0..=1.0)?;
        check("the noise", &[self.brush.noise], 0.0..=1.0)?;
        check("the wetness", &[self.brush.wetness], 0.0..=1.0)?;
        check("the thickness", &[self.brush.thickness], 0.0..=1.0)?;
        check("a coordinate of `from`", self.from.unwrap_or_default().as_ref(), -FARTHEST..=FARTHEST)?;
        self.points.iter().enumerate().try_for_each(|(index, point)| point.check(index))
    }

    pub(crate) fn may_paint(&self, id: ObjectId) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&id))
    }

    /// The piece that ends at a point. The first is a dab.
    pub(crate) fn segment(&self, end: usize) -> Segment {
        let (start, end) = (self.points[end.saturating_sub(1)], self.points[end]);
        let pressure = [if start.position == end.position { end.pressure } else { start.pressure }, end.pressure];
        let radius = self.brush.radius * pressure[0].max(pressure[1]);
        Segment { reach: Capsule { start: start.position, end: end.position, radius }, pressure }
    }
}

/// A straight piece of a stroke.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub reach: Capsule,
    pressure: [f32; 2],
}

/// Whether anything within `radius` of `centre` is in reach.
pub(crate) fn comes_near(reach: &Capsule, centre: Vec3, radius: f32) -> bool {
    reach.nearest_on_axis(centre).distance_squared(centre) <= (reach.radius + radius).powi(2)
}

impl Segment {
    /// Raises each texel's cover to what this segment gives it. Written so that the compiler vectorises it.
    pub fn cover(&self, brush: &Brush, run: &Run, raggedness: &[f32; RUN], cover: &mut [f32; RUN]) {
        let (start, along) = (self.reach.start, self.reach.end - self.reach.start);
        let per_length = along / along.length_squared().max(f32::MIN_POSITIVE);
        let at_least = |value: f32, least: f32| if value > least { value } else { least };
        let unit = |value: f32| if value < 1.0 { at_least(value, 0.0) } else { 1.0 };
        for (i, cover) in cover.iter_mut().enumerate() {
            let offset = Vec3::new(run.x[i], run.y[i], run.z[i]) - start;
            let share = unit(offset.dot(per_length));
            let pressure = self.pressure[0] + (self.pressure[1] - self.pressure[0]) * share;
            let radius = brush.radius * pressure;
            let soft_rim = at_least(radius * (1.0 - brush.hardness), f32::MIN_POSITIVE);
            let depth = unit((radius - (offset - along * share).length() * raggedness[i]) / soft_rim);
            *cover = at_least(depth * depth * (3.0 - 2.0 * depth) * brush.strength * pressure, *cover);
        }
    }
}
