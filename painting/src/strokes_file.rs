//! Strokes written down as JSON.

use crate::{Brush, Point, Stroke, Tool};
use glam::Vec3;
use moodroom_assets::linear_from_srgb8;
use moodroom_files::Extent;
use serde_json::{Map, Value};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

const LARGEST: u64 = 256 << 20;
/// Some 3 million points.
const LONGEST: Extent = Extent { objects: 500_000, values: 16_000_000 };

/// The contents of a file such as
/// `{"strokes": [{"color": "#d03020", "radius": 0.03, "points": [[-0.2, 1.4, 0], [0.2, 1.5, 0, 0.6]]}]}`.
#[derive(Clone, Debug, PartialEq)]
pub struct StrokesFile {
    /// In the order they are painted.
    pub strokes: Vec<Stroke>,
    /// Keys of strokes that mean nothing here, and may be misspelt.
    pub unknown_keys: BTreeSet<String>,
}

/// Why a file of strokes cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct StrokesFileError {
    path: PathBuf,
    cause: String,
}

impl StrokesFile {
    /// Reads a file. Its text is UTF-8, or what its byte-order mark says.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, StrokesFileError> {
        let bytes = moodroom_files::read_or_drain(path.as_ref(), LARGEST);
        let text = bytes.and_then(|bytes| LONGEST.admit(&bytes).and_then(|()| moodroom_files::text(bytes)));
        let file =
            text.map_err(|error| error.to_string()).and_then(|text| Self::parse(text.trim_start_matches('\u{feff}')));
        file.map_err(|cause| StrokesFileError { path: path.as_ref().into(), cause })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let json = serde_json::from_str(text).map_err(|error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            format!(
                "it is not JSON: {error}{}",
                moodroom_files::look_alike_hint(line, error.column().saturating_sub(1))
            )
        })?;
        let Some(Value::Array(listed)) = Fields::of(json).and_then(|mut file| file.take("strokes")) else {
            return Err(r#"expected {"strokes": [...]}"#.into());
        };
        let mut unknown_keys = BTreeSet::new();
        let read = |(json, number): (Value, usize)| {
            let mut fields = Fields::of(json).ok_or_else(|| format!("stroke {number} is not a JSON object"))?;
            let stroke = fields.take_stroke().map_err(|cause| format!("stroke {number}: {cause}"))?;
            unknown_keys.extend(fields.0.into_iter().map(|(key, _)| key));
            Ok(stroke)
        };
        let strokes = listed.into_iter().zip(1..).map(read).collect::<Result<_, String>>()?;
        Ok(Self { strokes, unknown_keys })
    }
}

/// A JSON object with its keys in lower case.
struct Fields(Map<String, Value>);

impl Fields {
    fn of(json: Value) -> Option<Self> {
        let Value::Object(fields) = json else { return None };
        Some(Self(fields.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect()))
    }

    fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).filter(|value| !value.is_null())
    }

    fn read<T>(&mut self, key: &str, form: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, String> {
        self.take(key).map(|value| read(&value).ok_or_else(|| misfit(&format!("`{key}`"), &value, form))).transpose()
    }

    fn take_stroke(&mut self) -> Result<Stroke, String> {
        let missing = |key| format!("`{key}` is missing");
        let tools = format!("one of {}", Tool::ALL.map(Tool::name).join(", "));
        let tool = self.read("tool", &tools, |tool| Tool::named(tool.as_str()?))?.unwrap_or_default();
        let [color, colour] = ["color", "colour"].map(|key| self.read(key, r##"a colour such as "#d03020""##, color));
        let color = color?.or(colour?).or((!tool.has_color()).then_some(Vec3::ZERO)).ok_or_else(|| missing("color"))?;
        let radius = self.read("radius", "a number of metres", number)?.ok_or_else(|| missing("radius"))?;
        let usual = tool.brush(color, radius);
        let brush = Brush {
            hardness: self.read("hardness", "a number", number)?.unwrap_or(usual.hardness),
            strength: self.read("strength", "a number", number)?.unwrap_or(usual.strength),
            noise: self.read("noise", "a number", number)?.unwrap_or(usual.noise),
            wetness: self.read("wetness", "a number", number)?.unwrap_or(usual.wetness),
            thickness: self.read("thickness", "a number", number)?.unwrap_or(usual.thickness),
            ..usual
        };
        let from = self.read("from", "[x, y, z]", |from| numbers(from)?.try_into().ok().map(Vec3::from_array))?;
        let listed = self.take("points").ok_or_else(|| missing("points"))?;
        let listed = listed.as_array().ok_or_else(|| misfit("`points`", &listed, "a list of points"))?;
        let point = |(json, number): (&Value, usize)| match numbers(json).as_deref() {
            Some(&[x, y, z]) => Ok(Vec3::new(x, y, z).into()),
            Some(&[x, y, z, pressure]) => Ok(Point { position: Vec3::new(x, y, z), pressure }),
            _ => Err(misfit(&format!("point {number}"), json, "[x, y, z] or [x, y, z, pressure]")),
        };
        let points = listed.iter().zip(1..).map(point).collect::<Result<_, _>>()?;
        let stroke = Stroke { brush, from, only: None, points };
        stroke.check().map(|()| stroke).map_err(|error| error.to_string())
    }
}

fn misfit(what: &str, value: &Value, form: &str) -> String {
    format!("{what} is {:.60}, but must be {form}", value.to_string())
}

fn number(json: &Value) -> Option<f32> {
    json.as_f64().or_else(|| json.as_str()?.trim().parse().ok()).map(|number| number as f32)
}

fn numbers(json: &Value) -> Option<Vec<f32>> {
    json.as_array()?.iter().map(number).collect()
}

/// `#rrggbb` or `#rgb` in sRGB, with or without the `#`.
fn color(json: &Value) -> Option<Vec3> {
    let text = json.as_str()?.trim();
    let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|digit| Some(digit.to_digit(16)? as u8));
    let bytes = match digits.collect::<Option<Vec<_>>>()?[..] {
        [r, g, b] => [r * 17, g * 17, b * 17],
        [r, r2, g, g2, b, b2] => [r * 16 + r2, g * 16 + g2, b * 16 + b2],
        _ => return None,
    };
    Some(bytes.map(linear_from_srgb8).into())
}
