//! What a material may ask for beyond its own surface: grass, water, or to sway. `moodroom-scenery` makes them.

use super::{
    error::{Fault, Result},
    files::{BYTE_ORDER_MARK, Files},
    library::Library,
    memo::Memo,
    value::{LARGEST, Ranges, Value},
};
use glam::Vec3;
use serde::Deserialize;
use std::{fs::File, io::BufRead, io::BufReader, io::Read, path::Path, sync::Arc};

/// The fields of a material that are read here.
pub const KINDS: &[&str] = &["grass", "water", "sway"];
const RANGES: Ranges = &[
    (&["density"], 1.0, 2000.0),
    (&["height", "wild"], 0.01, 2.0),
    (&["clarity"], 0.01, 100.0),
    (&["sway"], 0.0, 2.0),
];
const MOST_FLOWERS: usize = 3;
const MOST_MOWN: usize = 64;
const MOST_POINTS: usize = 2_000_000;
const LARGEST_OBJ: u64 = 512 << 20;

/// Scenery that goes with a material.
#[derive(Clone, Debug, PartialEq)]
pub enum Cover {
    /// Grass grows on it.
    Grass(Grass),
    /// It is the surface of a pond.
    Water(Water),
    /// It hangs, and a breeze swings the bottom of its texture by this many metres.
    Sway(f32),
}

/// A kind of grass.
#[derive(Clone, Debug, PartialEq)]
pub struct Grass {
    /// Blades a square metre.
    pub density: f32,
    /// The tallest blades', in metres.
    pub height: f32,
    /// Linear.
    pub color: Vec3,
    /// That of the tips and of dry patches.
    pub dry: Vec3,
    /// The root of each blade, in world space, in place of an even `density`.
    pub points: Option<Arc<Vec<Vec3>>>,
    /// The tallest blades' metres where it is not mown, if it grows wild there. It then stands in drifts, and seeds.
    pub wild: Option<f32>,
    /// The way that the mower took: the x and z of each point in world space, and how far to either side it cut.
    pub mown: Vec<Vec3>,
    /// The linear colours of up to three kinds, which grow in drifts where it is wild.
    pub flowers: Vec<Vec3>,
}

/// A kind of water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// The linear colour where the bed cannot be seen. The material's own is the bed's.
    pub deep: Vec3,
    /// The metres of water that leave 1/e of the bed's colour.
    pub clarity: f32,
}

impl Default for Grass {
    fn default() -> Self {
        let (color, dry) = (Vec3::new(0.11, 0.2, 0.035), Vec3::new(0.28, 0.3, 0.08));
        Self {
            density: 450.0,
            height: 0.22,
            color,
            dry,
            points: None,
            wild: None,
            mown: Vec::new(),
            flowers: Vec::new(),
        }
    }
}

impl Default for Water {
    fn default() -> Self {
        Self { deep: Vec3::new(0.008, 0.035, 0.035), clarity: 0.6 }
    }
}

#[derive(Deserialize)]
struct WrittenGrass {
    density: Option<f32>,
    height: Option<f32>,
    wild: Option<f32>,
    #[serde(default)]
    mown: Vec<Vec3>,
}

#[derive(Deserialize)]
struct WrittenWater {
    clarity: Option<f32>,
}

/// Each with its material's name.
pub fn read(library: &Library, files: &mut Files, memo: &Memo) -> Result<Vec<(String, Cover)>> {
    let color = |of: &Value, key, usual| of.get(key).map_or(Ok(usual), |color| library.color(color));
    let mut covers = Vec::new();
    for (name, material) in library.materials.0.iter().map(|(name, field)| (name, &field.value)) {
        material.check(RANGES)?;
        let mut asked =
            material.fields().iter().filter(|field| KINDS.contains(&&*field.key) || &*field.key == "shader");
        let Some(field) = asked.next() else { continue };
        if let Some(other) = asked.next() {
            return Err(other.at.fault(format!("a material cannot have both `{}` and `{}`", field.key, other.key)));
        }
        let value = &field.value;
        let cover = match &*field.key {
            "grass" => {
                let (written, usual) =
                    (value.read_beside::<WrittenGrass>(&["color", "dry", "points", "flowers"])?, Grass::default());
                let points = |name: &Value| {
                    let (path, stamp) = files.asset(name)?;
                    memo.get((&path, stamp), || points_in(&path).map_err(|fault| fault.or_at(name.at)))
                };
                for (key, most) in [("flowers", MOST_FLOWERS), ("mown", MOST_MOWN)] {
                    if value.list_in(key)?.len() > most {
                        return Err(value.spot_of(key).fault(format!("`{key}` lists at most {most}")));
                    }
                }
                Cover::Grass(Grass {
                    wild: written.wild,
                    mown: written.mown,
                    flowers: value.list_in("flowers")?.iter().map(|it| library.color(it)).collect::<Result<_>>()?,
                    density: written.density.unwrap_or(usual.density),
                    height: written.height.unwrap_or(usual.height),
                    color: color(value, "color", usual.color)?,
                    dry: color(value, "dry", usual.dry)?,
                    points: value.get("points").map(points).transpose()?,
                })
            }
            "water" => {
                let (written, usual) = (value.read_beside::<WrittenWater>(&["deep"])?, Water::default());
                let clarity = written.clarity.unwrap_or(usual.clarity);
                Cover::Water(Water { deep: color(value, "deep", usual.deep)?, clarity })
            }
            "sway" => Cover::Sway(value.read().map_err(|fault| fault.in_field("sway"))?),
            _ => continue,
        };
        covers.push((name.to_string(), cover));
    }
    Ok(covers)
}

/// The `v` lines of an OBJ file. All else in it is passed over, in whatever encoding.
fn points_in(path: &Path) -> Result<Vec<Vec3>> {
    let fault = |cause: &dyn std::fmt::Display| Fault::new(format!("cannot load {}: {cause}", path.display()));
    let file = File::open(path).map_err(|cause| fault(&cause))?;
    if file.metadata().is_ok_and(|about| about.len() > LARGEST_OBJ) {
        return Err(fault(&format!("it is larger than {} MiB", LARGEST_OBJ >> 20)));
    }
    let mut points = Vec::new();
    for (line, number) in BufReader::new(file.take(LARGEST_OBJ)).split(b'\n').zip(1..) {
        let line = line.map_err(|cause| fault(&cause))?;
        let line = String::from_utf8_lossy(&line);
        let mut words = line.trim_start_matches(BYTE_ORDER_MARK).split(|it: char| it.is_whitespace() || it == '#');
        if line.trim_start().starts_with('#')
            || !words.find(|it| !it.is_empty()).is_some_and(|it| matches!(it, "v" | "V"))
        {
            continue;
        }
        let number_in = |word: &str| word.parse().ok().filter(|it: &f32| f64::from(it.abs()) <= LARGEST);
        let mut numbers = words.filter(|word| !word.is_empty()).map_while(number_in);
        let (Some(x), Some(y), Some(z)) = (numbers.next(), numbers.next(), numbers.next()) else {
            return Err(fault(&format!("line {number} needs three numbers after its `v`")));
        };
        if points.len() == MOST_POINTS {
            return Err(fault(&format!("it has more than {MOST_POINTS} points")));
        }
        points.push(Vec3::new(x, y, z));
    }
    if points.is_empty() { Err(fault(&"it has no points, which are lines such as `v 1 0 2`")) } else { Ok(points) }
}
