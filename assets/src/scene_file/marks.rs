//! What a scene file says that a [`Scene`](crate::Scene) has no place for.

use super::{
    Cover,
    error::Result,
    value::{Ranges, Value},
};
use crate::{Area, Camera, ObjectId};
use glam::Vec3;
use serde::Deserialize;

const RANGES: Ranges = &[(&["fov"], 1.0, 179.0)];

/// Where a visit starts, what can be used, and where one cannot walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// The visitor's eyes on arrival.
    pub start: Option<Camera>,
    /// In the order of the file. Hidden things are left out.
    pub usable: Vec<Usable>,
    /// Water, flower beds and the like.
    pub unwalkable: Vec<Area>,
    /// Grass, water and what sways, each with the name of its material.
    pub covers: Vec<(String, Cover)>,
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

impl Marks {
    /// Those that are no part of an object.
    pub(super) fn read(root: &Value) -> Result<Self> {
        Ok(Self {
            start: root.get("start").map(viewpoint).transpose()?.map(|(_, camera)| camera),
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
