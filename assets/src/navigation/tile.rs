//! One square of the mesh: what stands on it, and the floor that this leaves.

use super::{CELL, LEVEL, NavOptions, patch::Patch};
use crate::{Aabb, Area, Mesh, ObjectId, Picker, PlacedTriangle, Scene};
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder};
use rustc_hash::FxHashMap;
use std::{cell::Cell, collections::BTreeMap, sync::Arc};

/// Cells along a tile's side.
pub const SIDE: i32 = 128;
const SIDE_METRES: f32 = SIDE as f32 * CELL;
/// A tile is this many metres tall, and its middle is at a multiple of a quarter of that.
const TALL: f32 = 128.0;
/// Past this many metres from the origin, floats are coarser than cells.
const FARTHEST: f32 = 1e6;
/// A tile is left unwalkable once its triangles have covered this many cells, which takes about a second. That is
/// 1,000 floors, or 4 million small triangles.
const MOST_WORK: f32 = 2e7;
const WORK_PER_TRIANGLE: f32 = 4.0;
/// Where two surfaces meet, Recast keeps the higher number, so water that lies flush on a floor is water.
const FLOOR: AreaType = AreaType(1);
const WATER: AreaType = AreaType(2);

pub struct Tile {
    pub at: IVec2,
    pub plot: Plot,
    pub patches: Vec<Patch>,
}

/// All that a tile depends on.
#[derive(PartialEq)]
pub struct Plot {
    pieces: Vec<Piece>,
    unwalkable: Vec<Area>,
    /// The level of its bottom.
    base: i32,
    walker: [f32; 4],
    ground: Option<f32>,
}

#[derive(Clone)]
struct Piece {
    id: ObjectId,
    mesh: Arc<Mesh>,
    world_from_object: Affine3A,
    is_water: bool,
    is_double_sided: bool,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.id, Arc::as_ptr(&it.mesh), it.world_from_object, it.is_water, it.is_double_sided);
        key(self) == key(other)
    }
}

/// In levels. Rounding adds up to one to a difference, and what is left is a step that can surely be taken.
pub fn climb(options: &NavOptions) -> u16 {
    ((options.step / LEVEL).round() as u16).saturating_sub(1).min(100)
}

/// In cells.
fn radius(options: &NavOptions) -> u16 {
    (options.radius.clamp(CELL, 2.0) / CELL).ceil() as u16
}

/// The cells around a tile that bear on it.
fn border(options: &NavOptions) -> i32 {
    i32::from(radius(options)) + 2
}

/// Every tile within reach that has anything in it.
pub fn plots(scene: &Scene, picker: &Picker, centre: Vec3, options: &NavOptions) -> Vec<(IVec2, Plot)> {
    if !centre.abs().cmplt(Vec3::splat(FARTHEST)).all() {
        return Vec::new();
    }
    let tile_at = |point: Vec2| (point / SIDE_METRES).floor().as_ivec2();
    let [first, last] = [-1.0, 1.0].map(|way| tile_at(centre.xz() + way * options.reach.clamp(0.0, 256.0)));
    let span = |from: IVec2, to: IVec2| (from.x..=to.x).flat_map(move |x| (from.y..=to.y).map(move |z| [x, z]));
    let bottom = (centre.y / (TALL / 4.0)).round() * (TALL / 4.0) - TALL / 2.0;

    let mut pieces = BTreeMap::<_, Vec<_>>::new();
    pieces.extend(span(first, last).filter(|_| options.ground.is_some()).map(|at| (at, Vec::new())));
    let mut of_meshes = FxHashMap::default();
    for placed in scene.shapes().filter(|placed| !options.ignored.contains(&placed.id)) {
        let Some((mesh, world_from_object)) = picker.shape(placed.id) else { continue };
        let bounds = of_meshes.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh.bounds());
        let Aabb { min, max } = bounds.transformed(&world_from_object).grown(border(options) as f32 * CELL);
        if max.y >= bottom && min.y <= bottom + TALL {
            let (is_water, is_double_sided) = (options.water.contains(&placed.id), placed.material.double_sided);
            let piece = Piece { id: placed.id, mesh: mesh.clone(), world_from_object, is_water, is_double_sided };
            let touched = span(tile_at(min.xz()).max(first), tile_at(max.xz()).min(last));
            touched.for_each(|at| pieces.entry(at).or_default().push(piece.clone()));
        }
    }
    let (base, ground) = ((bottom / LEVEL).round() as i32, options.ground);
    let walker = [options.radius, options.height, options.step, options.level_enough];
    let plot = |(at, pieces): ([i32; 2], _)| {
        let at = IVec2::from(at);
        let [min, max] = [at * SIDE - border(options), (at + 1) * SIDE + border(options)].map(|it| it.as_vec2() * CELL);
        let unwalkable = options.unwalkable.iter().filter(|area| area.may_touch(min, max)).cloned().collect();
        (at, Plot { pieces, unwalkable, base, walker, ground })
    };
    pieces.into_iter().map(plot).collect()
}

impl Tile {
    pub fn build(at: IVec2, plot: Plot, picker: &Picker, options: &NavOptions) -> Self {
        let mut patches = match plot.ground {
            Some(ground) if plot.pieces.is_empty() && plot.unwalkable.is_empty() => {
                vec![Patch::new(at * SIDE, (at + 1) * SIDE, vec![(ground / LEVEL).floor() as i32 + 1])]
            }
            _ => voxelise(at, &plot, picker, options)
                .map_or_else(Vec::new, |floor| Patch::cover(&floor, border(options), at * SIDE, plot.base)),
        };
        // To Recast a solid is hollow, with a floor inside. A double-sided one may well be a room.
        let is_solid = |id| plot.pieces.iter().any(|piece| piece.id == id && !piece.is_double_sided);
        let is_buried = |patch: &Patch| {
            let waist = patch.middle() + Vec3::Y * options.height / 2.0;
            picker.enclosure(waist, |id| !options.ignored.contains(&id)).is_some_and(is_solid)
        };
        patches.retain(|patch| !is_buried(patch));
        Self { at, plot, patches }
    }
}

/// The floor of a tile and its border. There is none if the tile is past what Recast or [`MOST_WORK`] allows.
fn voxelise(at: IVec2, plot: &Plot, picker: &Picker, options: &NavOptions) -> Option<CompactHeightfield> {
    let (corner, width) = ((at * SIDE - border(options)).as_vec2() * CELL, (SIDE + 2 * border(options)) as f32 * CELL);
    let (origin, size) = (Vec3::new(corner.x, plot.base as f32 * LEVEL, corner.y), Vec3::new(width, TALL, width));
    // A dependant's build may give Recast another glam than ours.
    let aabb = Aabb3d { min: [0.0; 3].into(), max: size.to_array().into() };
    let mut field = HeightfieldBuilder { aabb, cell_size: CELL, cell_height: LEVEL }.build().ok()?;

    let work = Cell::new(0.0);
    let mut add = |corners: [Vec3; 3], is_water: bool| {
        let [a, b, c] = corners.map(|corner| corner - origin);
        let (normal, extent) = ((b - a).as_dvec3().cross((c - a).as_dvec3()), Aabb::around([a, b, c]).size().min(size));
        let area = (normal.y.abs() as f32 / 2.0).min(extent.x * extent.z);
        work.set(work.get() + WORK_PER_TRIANGLE + (area / CELL + extent.x + extent.z) / CELL);
        let is_level = normal.y.abs() > normal.length() * f64::from(options.level_enough);
        let kind = [AreaType::NOT_WALKABLE, FLOOR][usize::from(is_level)];
        if work.get() < MOST_WORK && normal.is_finite() {
            let corners = [a, b, c].map(|corner| corner.to_array().into());
            _ = field.rasterize_triangle(corners, if is_water { WATER } else { kind }, 1);
        }
    };
    if let Some(ground) = plot.ground {
        add([Vec3::ZERO, Vec3::X, Vec3::Z].map(|way| origin.with_y(ground) + 2.0 * width * way), false);
    }
    picker.triangles_in_box(
        Aabb { min: origin, max: origin + size },
        |id| work.get() < MOST_WORK && !options.ignored.contains(&id),
        |PlacedTriangle { object, corners, .. }| add(corners, options.water.contains(&object)),
    );
    if work.get() >= MOST_WORK {
        return None;
    }

    let (height, climb) = ((options.height.clamp(0.0, 5.0) / LEVEL).ceil() as u16, climb(options));
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(height, climb);
    field.filter_walkable_low_height_spans(height);
    let mut floor = field.into_compact(height, climb).ok()?;
    let is_barred = |&(cell, span): &(IVec2, usize)| {
        let (middle, height) = ((cell.as_vec2() + 0.5) * CELL, (f32::from(floor.spans[span].y) - 0.5) * LEVEL);
        let point = origin + Vec3::new(middle.x, height, middle.y);
        floor.areas[span] == WATER || plot.unwalkable.iter().any(|area| area.contains(point))
    };
    let barred: Vec<_> = spans(&floor).filter(is_barred).collect();
    barred.into_iter().for_each(|(_, span)| floor.areas[span] = AreaType::NOT_WALKABLE);
    pare(&mut floor);
    floor.erode_walkable_area(radius(options) - 1);
    Some(floor)
}

/// Erodes the floor by one cell, diagonally too. Recast's erosion alone comes a fifth short at corners.
fn pare(floor: &mut CompactHeightfield) {
    let step = |(cell, span): (IVec2, usize), direction: usize| {
        let layer = floor.spans[span].con(direction as u8 % 4)?;
        let cell = cell + [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y][direction % 4];
        let span = floor.cell_at(cell.x as u16, cell.y as u16).index() as usize + usize::from(layer);
        floor.areas[span].is_walkable().then_some((cell, span))
    };
    let is_surrounded = |from| (0..4).all(|way| step(from, way).and_then(|next| step(next, way + 1)).is_some());
    let rim: Vec<_> = spans(floor).filter(|&span| !is_surrounded(span)).collect();
    rim.into_iter().for_each(|(_, span)| floor.areas[span] = AreaType::NOT_WALKABLE);
}

/// Each span's cell and number.
fn spans(floor: &CompactHeightfield) -> impl Iterator<Item = (IVec2, usize)> {
    let cells = (0..floor.height).flat_map(|z| (0..floor.width).map(move |x| (x, z)));
    cells.flat_map(|(x, z)| floor.cell_at(x, z).index_range().map(move |span| (IVec2::new(x.into(), z.into()), span)))
}
