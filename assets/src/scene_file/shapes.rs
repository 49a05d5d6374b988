//! The shapes that everything is made of. Each is known by its first key, and most stand on their origin.
//!
//! UVs are in metres, but for panels, sheets and leaves, which show their texture once.

mod blocks;
mod foliage;
mod landscape;
mod loft;
mod masonry;
mod rocks;
mod soft;
mod sweep;
mod turned;
mod wild;

use super::{
    error::Result,
    part::COMMON,
    value::{Ranges, Value},
};
use crate::Mesh;
use fastrand::Rng;
use glam::{Vec2, Vec3};
use serde::{Deserialize, de::DeserializeOwned};
use std::{collections::HashMap, f32::consts::TAU, sync::Arc};

const RANGES: Ranges = &[
    (&["box", "panel", "sheet", "plane", "books", "wall", "boards", "cushion", "pillow", "crown"], 1e-4, 1e5),
    (&["sphere", "cylinder", "radius", "thickness", "width", "flatten", "round"], 1e-4, 1e5),
    (&["length", "leaf", "stem", "spray"], 1e-4, 1e5),
    (&["terrain", "boulder", "weeping", "tuft"], 1e-2, 1e4),
    (&["worn"], 0.0, 0.9),
    (&["bevel", "taper"], 0.0, 1e5),
    (&["vary", "patina", "bare", "rough", "moss", "peak", "shades"], 0.0, 1.0),
    (&["planks", "spans", "folds"], 1.0, 1000.0),
    (&["sides"], 3.0, 256.0),
    (&["arc"], 1.0, 360.0),
    (&["smooth"], 0.0, 4.0),
];

pub trait Solid: Send + Sync {
    /// About how large its mesh is, without making it.
    fn quads(&self) -> f32;

    /// With normals, UVs and colours. Each call gives another piece of timber, another plant, another row of books.
    fn mesh(&self, rng: &mut Rng) -> Mesh;
}

pub const KINDS: &[&str] = &[
    "box", "sphere", "cylinder", "plane", "panel", "sheet", "books", "wall", "boards", "lathe", "tube", "cushion",
    "pillow", "cloth", "shoots", "crown", "terrain", "boulder", "weeping", "loft", "sweep", "tuft",
];

/// Reads a part that is one of [`KINDS`].
pub fn read(kind: &str, part: &Value) -> Result<Arc<dyn Solid>> {
    fn solid<T: Solid + DeserializeOwned + 'static>(part: &Value) -> Result<Arc<dyn Solid>> {
        Ok(Arc::new(part.read_beside::<T>(COMMON)?))
    }
    part.check(RANGES)?;
    if matches!(kind, "lathe" | "tube" | "cloth" | "sweep") && part.list_in(kind)?.len() < 2 {
        return Err(part.spot_of(kind).fault(format!("a {kind} needs at least two points")));
    }
    if kind == "sweep" && part.list_in("section")?.len() < 2 {
        return Err(part.spot_of("section").fault("a sweep needs a `section` of at least two points"));
    }
    match kind {
        "box" => solid::<blocks::Block>(part),
        "sphere" => solid::<turned::Sphere>(part),
        "cylinder" => Ok(Arc::new(turned::Lathe::from(part.read_beside::<turned::Cylinder>(COMMON)?))),
        "plane" => solid::<blocks::Plane>(part),
        "panel" => solid::<blocks::Panel>(part),
        "sheet" => solid::<blocks::Sheet>(part),
        "books" => solid::<blocks::Books>(part),
        "wall" => solid::<masonry::Wall>(part),
        "boards" => solid::<masonry::Boards>(part),
        "lathe" => solid::<turned::Lathe>(part),
        "tube" => solid::<turned::Tube>(part),
        "loft" => match part.read_beside::<loft::Loft>(COMMON)? {
            loft if loft.is_whole() => Ok(Arc::new(loft)),
            _ => Err(part.spot_of(kind).fault("a loft needs two sections or more, of equally many points")),
        },
        "cushion" => solid::<soft::Cushion>(part),
        "pillow" => solid::<soft::Pillow>(part),
        "cloth" => solid::<soft::Cloth>(part),
        "terrain" => solid::<landscape::Terrain>(part),
        "boulder" => solid::<rocks::Boulder>(part),
        "sweep" => solid::<sweep::Sweep>(part),
        "tuft" => solid::<wild::Tuft>(part),
        "weeping" => solid::<landscape::Weeping>(part),
        "shoots" => solid::<foliage::Shoots>(part),
        _ => solid::<wild::Crown>(part),
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec3,
}

impl Vertex {
    fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Vec3::ONE }
    }
}

/// Adds a patch of quads. Seen from the front, columns run right and rows run down.
fn add_patch(mesh: &mut Mesh, [columns, rows]: [usize; 2], vertex: impl Fn(usize, usize) -> Vertex) {
    /// Twice the area, in square metres, below which a triangle is only where a patch comes to a point.
    const POINT: f32 = 1e-9;
    let (first, stride) = (mesh.positions.len(), columns + 1);
    for Vertex { position, normal, uv, color } in (0..stride * (rows + 1)).map(|i| vertex(i % stride, i / stride)) {
        mesh.positions.push(position);
        mesh.normals.push(normal);
        mesh.uvs[0].push(uv);
        mesh.colors.push(color.extend(1.0));
    }
    for corner in (0..columns * rows).map(|i| first + i / columns * stride + i % columns) {
        for triangle in [[0, stride, 1], [1, stride, stride + 1]].map(|steps| steps.map(|step| corner + step)) {
            if area_normal(triangle.map(|index| mesh.positions[index])).length() > POINT {
                mesh.indices.extend(triangle.map(|index| index as u32));
            }
        }
    }
}

fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Gives each vertex the mean normal of the triangles that meet where it is.
fn smoothed(mut mesh: Mesh) -> Mesh {
    let place = |position: Vec3| (position * 1e4).round().as_ivec3();
    let mut sums = HashMap::<_, Vec3>::new();
    for corners in (0..mesh.triangles().len()).map(|triangle| mesh.triangle_positions(triangle)) {
        corners.iter().for_each(|&corner| *sums.entry(place(corner)).or_default() += area_normal(corners));
    }
    let normal = |&position: &Vec3| sums.get(&place(position)).map_or(Vec3::Y, |sum| sum.normalize_or(Vec3::Y));
    mesh.normals = mesh.positions.iter().map(normal).collect();
    mesh
}

/// The point at a share of a turn about y. The last is exactly the first, so that a surface closes.
fn bearing(column: usize, columns: usize) -> Vec2 {
    (TAU * (column % columns) as f32 / columns as f32).sin_cos().into()
}

/// Cuts a path's corners, `times` over, and keeps its ends (Chaikin's algorithm).
fn rounded(path: &[Vec3], times: u8) -> Vec<Vec3> {
    (0..times).fold(path.to_vec(), |path, _| {
        let cuts = path.windows(2).flat_map(|ends| [0.25, 0.75].map(|share| ends[0].lerp(ends[1], share)));
        path.first().copied().into_iter().chain(cuts).chain(path.last().copied()).collect()
    })
}

/// The direction of a path at one of its points.
fn heading(path: &[Vec3], at: usize) -> Vec3 {
    let (before, after) = (path[at.saturating_sub(1)], path[(at + 1).min(path.len() - 1)]);
    ((path[at] - before).normalize_or_zero() + (after - path[at]).normalize_or_zero()).normalize_or(Vec3::Y)
}

/// How far along a path each of its points is.
pub fn distances(path: &[Vec3]) -> Vec<f32> {
    let steps = path.windows(2).map(|ends| ends[0].distance(ends[1]));
    let walk = |walked: &mut f32, step: f32| {
        *walked += step;
        Some(*walked)
    };
    [0.0].into_iter().chain(steps).scan(0.0, walk).collect()
}

/// One of a box's six sides.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Right,
    Top,
    Front,
    Left,
    Bottom,
    Back,
}

impl Side {
    const ALL: [Self; 6] = [Self::Right, Self::Top, Self::Front, Self::Left, Self::Bottom, Self::Back];

    /// Its normal, and what is right and down for someone who faces it.
    fn axes(self) -> [Vec3; 3] {
        let normal = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize];
        let down = if normal.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z };
        [normal, normal.cross(down), down]
    }
}

/// −1 for a patch's first row or column, and 1 for its second.
fn sign(index: usize) -> f32 {
    2.0 * index as f32 - 1.0
}
