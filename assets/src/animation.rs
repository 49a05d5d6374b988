//! Keyframes that move objects and blend morph targets, interpolated as in glTF.

use crate::{Object, ObjectId, Scene};
use glam::{Quat, Vec3, Vec4};
use std::sync::Arc;

/// One clip, such as a walk.
#[derive(Clone, Debug)]
pub struct Animation {
    name: String,
    duration: f32,
    /// Parents first.
    tracks: Arc<[Track]>,
}

impl Animation {
    pub(crate) fn new(name: String, tracks: Arc<[Track]>) -> Self {
        let duration = tracks.iter().filter_map(|track| track.curve.times.last().copied()).fold(0.0, f32::max);
        Self { name, duration, tracks }
    }

    /// The same clip for other objects.
    #[cfg(feature = "prefabs")]
    pub(crate) fn retargeted(&self, other: impl Fn(ObjectId) -> ObjectId) -> Self {
        let track = |track: &Track| Track { object: other(track.object), curve: track.curve.clone(), ..*track };
        Self { tracks: self.tracks.iter().map(track).collect(), name: self.name.clone(), duration: self.duration }
    }

    /// For people to read; may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from 0 to its last keyframe.
    pub fn duration(&self) -> f32 {
        self.duration
    }
}

impl Scene {
    /// The clips of every file that was loaded, in order.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// Poses what one of [`Self::animations`] drives, and leaves the rest as it is.
    ///
    /// Before its first keyframe and after its last, a clip holds still. To loop, pass `seconds % clip.duration()`.
    pub fn animate(&mut self, index: usize, seconds: f32) {
        let Some(tracks) = self.animations.get(index).map(|clip| clip.tracks.clone()) else { return };
        self.edit_each(tracks.iter().map(|track| (track.object, track)), |object, track| track.pose(object, seconds));
    }
}

/// One property of one object, over time.
#[derive(Debug)]
pub(crate) struct Track {
    pub object: ObjectId,
    pub driven: Driven,
    /// As wide as the property.
    pub curve: Arc<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driven {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

impl Track {
    fn pose(&self, object: &mut Object, seconds: f32) {
        let moment = self.curve.at(seconds);
        match self.driven {
            Driven::Translation => object.transform.translation = Vec3::from_array(moment.vector()),
            Driven::Rotation => object.transform.rotation = moment.rotation(),
            Driven::Scale => object.transform.scale = Vec3::from_array(moment.vector()),
            Driven::MorphWeights => {
                if let Some(shape) = object.as_shape_mut() {
                    shape.morph_weights.clear();
                    shape.morph_weights.extend((0..self.curve.width).map(|lane| moment.number(lane)));
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each keyframe holds a slope in, a value and a slope out.
    CubicSpline,
}

/// A vector that changes over time.
#[derive(Debug)]
pub(crate) struct Curve {
    interpolation: Interpolation,
    /// In seconds, in order, and at least one.
    times: Vec<f32>,
    values: Vec<f32>,
    width: usize,
}

impl Curve {
    /// A curve, if the values divide evenly among the times.
    pub fn new(interpolation: Interpolation, times: Vec<f32>, values: Vec<f32>) -> Option<Self> {
        let vectors = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = values.len().checked_div(vectors)?;
        (width * vectors == values.len()).then_some(Self { interpolation, times, values, width })
    }

    /// Numbers in the vector.
    pub fn width(&self) -> usize {
        self.width
    }

    fn at(&self, seconds: f32) -> Moment<'_> {
        let passed = self.times.partition_point(|&time| time <= seconds);
        let keys = [passed.saturating_sub(1), passed.min(self.times.len() - 1)];
        let span = self.times[keys[1]] - self.times[keys[0]];
        let holds = span <= 0.0 || self.interpolation == Interpolation::Step;
        Moment { curve: self, keys, span, share: if holds { 0.0 } else { (seconds - self.times[keys[0]]) / span } }
    }
}

/// A time between two keyframes.
struct Moment<'a> {
    curve: &'a Curve,
    keys: [usize; 2],
    /// Seconds between them.
    span: f32,
    /// 0 at the first and 1 at the second.
    share: f32,
}

impl Moment<'_> {
    fn number(&self, lane: usize) -> f32 {
        let stored = |vector: usize| self.curve.values[vector * self.curve.width + lane];
        let ([from, to], t) = (self.keys, self.share);
        if self.curve.interpolation != Interpolation::CubicSpline {
            return stored(from) * (1.0 - t) + stored(to) * t;
        }
        let eased = t * t * (3.0 - 2.0 * t);
        let slopes = stored(3 * from + 2) * (1.0 - t) - stored(3 * to) * t;
        stored(3 * from + 1) * (1.0 - eased) + stored(3 * to + 1) * eased + slopes * t * (1.0 - t) * self.span
    }

    fn vector<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|lane| self.number(lane))
    }

    fn rotation(&self) -> Quat {
        let unit = |numbers: Vec4| Quat::from_vec4(numbers.normalize_or(Vec4::W));
        if self.curve.interpolation != Interpolation::Linear {
            return unit(self.vector().into());
        }
        let [from, to] = self.keys.map(|key| unit(Vec4::from_slice(&self.curve.values[4 * key..])));
        from.slerp(to, self.share).normalize()
    }
}
