//! What the room's data files say. Lengths are in metres and angles in degrees.

use super::{materials::Finish, patterns::Swatch, shapes::Shape, sky::Daylight};
use glam::{Affine3A, EulerRot, Quat, Vec3};
use moodroom_assets::{Camera, MeshError, linear_from_srgb8};
use serde::Deserialize;
use std::collections::BTreeMap;

/// Why the data makes no room.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    #[error("no {0} is named \"{1}\"")]
    Unknown(&'static str, String),
    #[error(transparent)]
    Mesh(#[from] MeshError),
}

/// What stands where, and the light on it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    pub start: Viewpoint,
    pub views: Vec<Viewpoint>,
    /// Names of colours. Each has an object named "COLOUR brush".
    pub brushes: Vec<String>,
    pub daylight: Daylight,
    /// One probe of a [`ProbeGrid`](moodroom_assets::ProbeGrid).
    pub rough_light: [Vec3; 4],
    pub objects: Vec<Placement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    #[serde(default)]
    pub name: String,
    eye: Vec3,
    target: Vec3,
    fov: f32,
}

impl Viewpoint {
    pub fn camera(&self) -> Camera {
        Camera::looking_at(self.eye, self.target).with_fov(self.fov)
    }
}

/// A part that becomes an object of the scene.
#[derive(Deserialize)]
pub struct Placement {
    pub name: String,
    /// An earlier object, in whose space this one is placed. It does not become the parent.
    pub on: Option<String>,
    #[serde(default)]
    pub movable: bool,
    #[serde(flatten)]
    pub part: Part,
}

/// A shape or a prefab, and its copies.
#[derive(Deserialize)]
pub struct Part {
    #[serde(default)]
    at: Vec3,
    /// About x, y and z. It is rolled about z, tipped about x, and then turned about y.
    #[serde(default)]
    turn: Vec3,
    scale: Option<f32>,
    repeat: Option<Repeat>,
    /// Each axis doubles the copies, by reflecting them along it.
    #[serde(default)]
    mirror: Vec<Axis>,
    /// If it has none, it has its holder's.
    pub material: Option<String>,
    /// Multiplies the material's. If it has none, it has its holder's, unless its material has a colour.
    pub color: Option<String>,
    /// In place of `color`: the copies take these in turn.
    #[serde(default)]
    pub colors: Vec<String>,
    #[serde(flatten)]
    pub form: Form,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a prefab or one shape, and only the keys that it has")]
pub enum Form {
    Prefab { prefab: String },
    Shape(Shape),
}

/// Each copy is one `step` further, and is swung by `turn` about its holder's y axis.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    count: u16,
    #[serde(default)]
    step: Vec3,
    #[serde(default)]
    turn: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    X,
    Y,
    Z,
}

impl Part {
    pub fn holder_from_part(&self) -> Affine3A {
        let turn = self.turn.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale.unwrap_or(1.0)), rotation, self.at)
    }

    /// Where each copy is, in its holder's space.
    pub fn copies(&self) -> Vec<Affine3A> {
        let Repeat { count, step, turn } = *self.repeat.as_ref().unwrap_or(&Repeat::ONCE);
        let moved =
            |i: f32| Affine3A::from_rotation_translation(Quat::from_rotation_y(i * turn.to_radians()), i * step);
        let mut copies: Vec<_> = (0..count).map(|i| moved(i.into()) * self.holder_from_part()).collect();
        for &axis in &self.mirror {
            let reflection = Affine3A::from_scale(1.0 - 2.0 * Vec3::AXES[axis as usize]);
            copies = copies.into_iter().flat_map(|copy| [copy, reflection * copy]).collect();
        }
        copies
    }
}

impl Repeat {
    const ONCE: Self = Self { count: 1, step: Vec3::ZERO, turn: 0.0 };
}

/// All that parts call by name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    colors: BTreeMap<String, Color>,
    pub textures: BTreeMap<String, Swatch>,
    pub materials: BTreeMap<String, Finish>,
    pub prefabs: BTreeMap<String, Vec<Part>>,
}

impl Library {
    pub fn from_toml(files: &[&str]) -> Result<Self, PlanError> {
        let mut library = Self::default();
        for text in files {
            let Self { colors, textures, materials, prefabs } = toml::from_str(text)?;
            library.colors.extend(colors);
            library.textures.extend(textures);
            library.materials.extend(materials);
            library.prefabs.extend(prefabs);
        }
        Ok(library)
    }

    /// The linear colour for a name or for `#rrggbb`.
    pub fn color(&self, text: &str) -> Result<Vec3, PlanError> {
        let color = self.colors.get(text).copied().map_or_else(|| Color::try_from(text.to_owned()), Ok)?;
        Ok(color.0)
    }
}

/// Looks up a `kind` of thing by name.
pub fn named<'a, T>(things: &'a BTreeMap<String, T>, kind: &'static str, name: &str) -> Result<&'a T, PlanError> {
    things.get(name).ok_or_else(|| PlanError::Unknown(kind, name.into()))
}

/// A linear colour, written as sRGB `#rrggbb`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub Vec3);

impl TryFrom<String> for Color {
    type Error = PlanError;

    fn try_from(text: String) -> Result<Self, PlanError> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, channels @ ..] = code.ok_or(PlanError::Unknown("colour", text))?.to_be_bytes();
        Ok(Self(channels.map(linear_from_srgb8).into()))
    }
}
