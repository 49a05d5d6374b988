//! One entry of a scene's objects or of a prefab: what it is, and where its copies are.

use super::{
    Usage,
    error::Result,
    library::Library,
    memo::digest,
    scatter::Scatter,
    shapes::{self, Solid},
    value::{LARGEST, Ranges, Value},
};
use crate::{Light, LightKind, LightMode};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::Deserialize;
use std::sync::Arc;

/// The fields that every kind of part has.
pub const COMMON: &[&str] = &[
    "name",
    "on",
    "at",
    "turn",
    "scale",
    "repeat",
    "scatter",
    "mirror",
    "material",
    "color",
    "colors",
    "hidden",
    "movable",
    "ornament",
    "use",
    "seed",
    "overrides",
];
const NOT_SHAPES: &[&str] = &["prefab", "model", "light", "unwalkable"];
pub const RANGES: Ranges = &[
    (&["count"], 0.0, 1e6),
    (&["intensity", "spread"], 0.0, LARGEST),
    (&["sizes"], 1e-3, 1e3),
    (&["range", "size", "height"], 1e-3, LARGEST),
    (&["cone"], 0.0, 90.0),
];

#[derive(Clone)]
pub struct Part {
    /// As written, with any overrides.
    pub value: Value,
    pub placing: Placing,
    pub holder_from_part: Affine3A,
    /// Its copies take these in turn: each as it was written, and in linear light.
    pub colors: Vec<(String, Vec3)>,
    /// The key that says what it is.
    pub kind: &'static str,
    pub form: Form,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Placing {
    pub name: Option<String>,
    /// An earlier object, in whose space this one is placed. It does not become the parent.
    pub on: Option<String>,
    pub at: Vec3,
    pub turn: Vec3,
    pub scale: Scale,
    repeat: Option<Repeat>,
    scatter: Option<Scatter>,
    /// Each axis doubles the copies, by reflecting them along it.
    mirror: Vec<Axis>,
    pub material: Option<String>,
    pub hidden: bool,
    pub movable: bool,
    pub ornament: bool,
    #[serde(rename = "use")]
    pub usage: Option<Usage>,
    pub seed: Option<u32>,
}

#[derive(Clone)]
pub enum Form {
    /// Only a place, as for a seat.
    Mark,
    Prefab(String),
    Model,
    Light(Light),
    Unwalkable(Outline),
    /// With a hash of what was written of it.
    Shape(Arc<dyn Solid>, u64),
}

#[derive(Clone, Deserialize)]
pub struct Outline {
    /// Along x and z.
    #[serde(rename = "unwalkable")]
    pub corners: Vec<Vec2>,
    /// How far it reaches above and below its origin.
    pub height: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "WrittenScale")]
pub struct Scale(pub Vec3);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list of 3")]
enum WrittenScale {
    Even(f32),
    Each(Vec3),
}

impl Default for Scale {
    fn default() -> Self {
        Self(Vec3::ONE)
    }
}

impl TryFrom<WrittenScale> for Scale {
    type Error = &'static str;

    fn try_from(written: WrittenScale) -> Result<Self, &'static str> {
        let scale = match written {
            WrittenScale::Even(scale) => Vec3::splat(scale),
            WrittenScale::Each(scale) => scale,
        };
        if scale.abs().min_element() < 1e-6 { Err("it cannot be zero; use `hidden = true`") } else { Ok(Self(scale)) }
    }
}

/// Each copy is one `step` further, and is swung by `turn` about its holder's y axis.
#[derive(Clone, Copy, Deserialize)]
struct Repeat {
    count: u32,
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

/// From degrees about x, y and z. It is rolled about z, tipped about x, and then turned about y.
pub fn rotation(turn: Vec3) -> Quat {
    let turn = turn.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
}

pub fn turn_of(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z).map(f32::to_degrees)
}

impl Part {
    pub fn read(value: Value, library: &Library) -> Result<Self> {
        let (kind, form) = Form::read(&value, library)?;
        let placing: Placing = value.read_some()?;
        if placing.mirror.len() > Vec3::AXES.len() {
            return Err(value.spot_of("mirror").fault("`mirror` lists at most three axes"));
        }
        if placing.repeat.is_some() && placing.scatter.is_some() {
            return Err(value.spot_of("scatter").fault("a part cannot have both `repeat` and `scatter`"));
        }
        if placing.ornament && (placing.usage.is_some() || !matches!(form, Form::Shape(..) | Form::Prefab(_))) {
            return Err(value.spot_of("ornament").fault("only a shape or a prefab with no `use` can be an ornament"));
        }
        if let Some(material) = &placing.material {
            library.materials.find("material", material).map_err(|fault| fault.or_at(value.spot_of("material")))?;
        }
        let written = value.get("color").map_or(value.list_in("colors"), |one| Ok(std::slice::from_ref(one)))?;
        if let (Form::Model, [color, ..]) = (&form, written) {
            return Err(color.at.fault("a model keeps its own colours; give it a `material` to replace them"));
        }
        let color = |color: &Value| Ok((color.text().unwrap_or_default().into(), library.color(color)?));
        let colors = written.iter().map(color).collect::<Result<_>>()?;
        let holder_from_part =
            Affine3A::from_scale_rotation_translation(placing.scale.0, rotation(placing.turn), placing.at);
        Ok(Self { value, placing, holder_from_part, colors, kind, form })
    }

    /// Its own name, or else that of what it is.
    pub fn name(&self) -> &str {
        let file = self.value.get("model").and_then(Value::text).and_then(|path| path.rsplit(['/', '\\']).next());
        let what = if let Form::Prefab(prefab) = &self.form { prefab } else { file.unwrap_or(self.kind) };
        self.placing.name.as_deref().unwrap_or(what)
    }

    pub fn copy_count(&self) -> u32 {
        let Placing { repeat, scatter, mirror, .. } = &self.placing;
        repeat.map(|it| it.count).or(scatter.as_ref().map(|it| it.count)).unwrap_or(1) << mirror.len()
    }

    /// Where each copy is, in its holder's space.
    pub fn copies(&self) -> impl Iterator<Item = Affine3A> {
        let Placing { repeat, scatter, mirror, .. } = &self.placing;
        (0..self.copy_count()).map(move |copy| {
            let moved = repeat.map_or(self.holder_from_part, |Repeat { step, turn, .. }| {
                let steps = (copy >> mirror.len()) as f32;
                let swing = Quat::from_rotation_y(steps * turn.to_radians());
                Affine3A::from_rotation_translation(swing, steps * step) * self.holder_from_part
            });
            let moved = scatter.as_ref().map_or(moved, |it| it.place(copy >> mirror.len(), moved));
            let axes = mirror.iter().rev().enumerate().filter(|(bit, _)| copy >> bit & 1 == 1);
            axes.fold(moved, |moved, (_, &axis)| Affine3A::from_scale(1.0 - 2.0 * Vec3::AXES[axis as usize]) * moved)
        })
    }
}

impl Form {
    fn read(value: &Value, library: &Library) -> Result<(&'static str, Self)> {
        let kind_of = |key: &str| NOT_SHAPES.iter().chain(shapes::KINDS).copied().find(|&kind| kind == key);
        let mut kinds = value.table()?.iter().filter_map(|field| Some((kind_of(&field.key)?, field)));
        let Some((kind, field)) = kinds.next() else {
            value.check(RANGES)?;
            return value.allow_only(&[COMMON, NOT_SHAPES, shapes::KINDS]).map(|()| ("mark", Self::Mark));
        };
        if let Some((other, field)) = kinds.next() {
            return Err(field.at.fault(format!("a part is one thing, but this is both a `{kind}` and a `{other}`")));
        }
        value.check(RANGES)?;
        let only_name =
            || value.allow_only(&[COMMON, &[kind]]).and_then(|()| field.value.read().map_err(|it| it.in_field(kind)));
        let form = match kind {
            "prefab" => Self::Prefab(only_name()?),
            "model" => only_name().map(|_| Self::Model)?,
            "light" => {
                let color = value.get("color").map_or(Ok(Vec3::ONE), |color| library.color(color))?;
                Self::Light(value.read_beside::<Lamp>(COMMON)?.light(color))
            }
            "unwalkable" => match value.read_beside::<Outline>(COMMON)? {
                outline if (3..=1000).contains(&outline.corners.len()) => Self::Unwalkable(outline),
                _ => return Err(field.value.at.fault("an outline has from 3 to 1000 corners, each [x, z]")),
            },
            _ => {
                let own = Vec::from_iter(value.fields().iter().filter(|field| !COMMON.contains(&&*field.key)));
                Self::Shape(shapes::read(kind, value)?, digest(own))
            }
        };
        Ok((kind, form))
    }
}

/// A light as it is written.
#[derive(Deserialize)]
struct Lamp {
    light: LampKind,
    intensity: f32,
    range: Option<f32>,
    /// Degrees from a spot's axis: where it starts to fade, and where it ends.
    cone: Option<[f32; 2]>,
    size: Option<Vec2>,
    shadow: Option<bool>,
    mode: Option<LightMode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum LampKind {
    Point,
    Spot,
    Rectangle,
    Directional,
}

impl Lamp {
    fn light(self, color: Vec3) -> Light {
        let [inner, outer] = self.cone.unwrap_or([30.0, 45.0]).map(f32::to_radians);
        let kind = match self.light {
            LampKind::Point => LightKind::Point,
            LampKind::Spot => LightKind::Spot { inner: inner.min(outer), outer },
            LampKind::Rectangle => LightKind::Rectangle { size: self.size.unwrap_or(Vec2::ONE) },
            LampKind::Directional => LightKind::Directional,
        };
        let usual = Light::new(kind, self.intensity);
        Light {
            color,
            mode: self.mode.unwrap_or(usual.mode),
            range: self.range.unwrap_or(usual.range),
            casts_shadow: self.shadow.unwrap_or(true),
            ..usual
        }
    }
}
