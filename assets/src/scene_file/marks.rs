//! What a scene file says that a [`Scene`](crate::Scene) has no place for.

use super::{
    Cover,
    error::Result,
    value::{Ranges, Value},
};
use crate::{Camera, ObjectId};
use glam::{Vec2, Vec3};
use serde::Deserialize;

const RANGES: Ranges = &[
    (&["fov"], 1.0, 179.0),
    (&["temperature"], 1667.0, 25000.0),
    (&["tint"], -50.0, 50.0),
    (&["exposure"], -20.0, 20.0),
    (&["saturation", "gain"], 0.0, 10.0),
    (&["gamma"], 0.1, 10.0),
    (&["lift"], -1.0, 1.0),
    (&["vignette"], 0.0, 1.0),
];

/// Where a visit starts, what can be used, where one cannot walk, and how the picture is graded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// The visitor's eyes on arrival.
    pub start: Option<Camera>,
    /// In the order of the file. Hidden things are left out.
    pub usable: Vec<Usable>,
    /// Water, flower beds and the like.
    pub unwalkable: Vec<Unwalkable>,
    /// Grass, water and what sways, each with the name of its material.
    pub covers: Vec<(String, Cover)>,
    /// The picture's colour.
    pub grading: Grading,
    /// One probe of a [`ProbeGrid`](crate::ProbeGrid), to stand in until there is a bake.
    pub rough_light: Option<[Vec3; 4]>,
}

/// What a thing is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Usage {
    /// A rectangle in its object's xy plane, which faces +z with y up.
    Canvas,
    /// Its tip points toward its +y.
    Brush,
    /// It plays music.
    Player,
    /// The sitter is on its origin, and faces its +z.
    Seat,
    /// Paintings hang on the unit square around its origin, and face its +z.
    Gallery,
}

/// A thing that a visitor can use.
#[derive(Clone, Debug, PartialEq)]
pub struct Usable {
    /// What for.
    pub usage: Usage,
    /// The object whose space the usage speaks of.
    pub object: ObjectId,
    /// What to aim at, with its descendants: the object, or for a bare mark the thing that holds it.
    pub body: ObjectId,
    /// Its colour as it was written, and in linear light.
    pub color: Option<(String, Vec3)>,
}

/// An upright prism in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Unwalkable {
    /// Its corners, along x and z.
    pub outline: Vec<Vec2>,
    /// Its bottom and its top.
    pub heights: [f32; 2],
}

/// Colour adjustments, as the renderer's `Grade` has them. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Grading {
    /// Stops added to the automatic exposure.
    pub exposure: f32,
    /// The light that should look white, in kelvin. Higher warms the picture.
    pub temperature: f32,
    /// Higher turns the picture toward magenta.
    pub tint: f32,
    /// ASC CDL's offset.
    pub lift: Vec3,
    /// One over ASC CDL's power.
    pub gamma: Vec3,
    /// ASC CDL's slope.
    pub gain: Vec3,
    /// 0 is grey.
    pub saturation: f32,
    /// The share of light that the corners lose.
    pub vignette: f32,
}

impl Default for Grading {
    fn default() -> Self {
        let (lift, gamma, gain) = (Vec3::ZERO, Vec3::ONE, Vec3::ONE);
        Self { exposure: 0.0, temperature: 6504.0, tint: 0.0, lift, gamma, gain, saturation: 1.0, vignette: 0.0 }
    }
}

impl Marks {
    /// Those that are no part of an object.
    pub(super) fn read(root: &Value) -> Result<Self> {
        Ok(Self {
            start: root.get("start").map(viewpoint).transpose()?.map(|(_, camera)| camera),
            grading: root
                .get("grade")
                .map(|it| it.check(RANGES).and_then(|()| it.read()))
                .transpose()?
                .unwrap_or_default(),
            rough_light: root.get("rough_light").map(Value::read).transpose()?,
            ..Self::default()
        })
    }
}

/// A camera and its name.
pub(super) fn viewpoint(written: &Value) -> Result<(String, Camera)> {
    #[derive(Deserialize)]
    struct Viewpoint {
        #[serde(default)]
        name: String,
        eye: Vec3,
        target: Vec3,
        fov: Option<f32>,
    }
    const USUAL_FOV: f32 = 60.0;
    written.check(RANGES)?;
    let Viewpoint { name, eye, target, fov } = written.read()?;
    if eye == target {
        return Err(written.spot_of("target").fault("`target` cannot be where the eye is"));
    }
    Ok((name, Camera::looking_at(eye, target).with_fov(fov.unwrap_or(USUAL_FOV))))
}
