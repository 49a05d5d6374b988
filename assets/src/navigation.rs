//! Where one can walk, and the way there.
//!
//! Recast turns each square tile of the scene into voxels and keeps the floor that a person fits on. That floor is
//! cut into rectangular patches, which keep a one-cell doorway open where a simplified outline would close it.

mod enclosure;
mod patch;
mod portals;
mod route;
mod tile;

use crate::{Area, ObjectId, Picker, Scene};
use glam::{IVec2, Vec3};
use patch::Patch;
use portals::Portal;
use rayon::prelude::*;
use std::{collections::BTreeSet, sync::Arc};
use tile::{Plot, Tile};

/// Metres along a voxel's side and up it. The first is a power of two, so that every cell's edge is an exact float.
const CELL: f32 = 1.0 / 16.0;
const LEVEL: f32 = 0.02;

/// Who walks, and what they keep off. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct NavOptions {
    /// How far they stay from walls and edges; at most 2.
    pub radius: f32,
    /// The headroom that they need; at most 5.
    pub height: f32,
    /// The highest step that they take, up or down.
    pub step: f32,
    /// The upward part of the normal of the steepest floor.
    pub level_enough: f32,
    /// Where no floor is walked on.
    pub unwalkable: Vec<Area>,
    /// Shapes that can be neither stood on nor waded through.
    pub water: BTreeSet<ObjectId>,
    /// Shapes that are no obstacle, such as what is carried.
    pub ignored: BTreeSet<ObjectId>,
    /// The height of an unseen floor without end.
    pub ground: Option<f32>,
    /// The mesh reaches at least this far along x and z from its centre, and 48 m up and down; at most 256.
    pub reach: f32,
}

impl Default for NavOptions {
    /// An adult, who takes steps of 30 cm and slopes of 45°.
    fn default() -> Self {
        let (unwalkable, water, ignored) = Default::default();
        Self {
            radius: 0.25,
            height: 1.7,
            step: 0.3,
            level_enough: 0.7,
            unwalkable,
            water,
            ignored,
            ground: None,
            reach: 40.0,
        }
    }
}

/// The walkable floor around a point of a scene. It is as fine in a city as in a room, and moves with the walker by
/// [`Self::updated`].
///
/// ```
/// use moodroom_assets::{Material, Mesh, NavMesh, NavOptions, Object, Picker, Scene, glam::Vec3};
///
/// let mut scene = Scene::new();
/// let material = scene.add_material(Material::default());
/// for size in [Vec3::new(8.0, 0.1, 8.0), Vec3::splat(2.0)] {
///     let mesh = scene.add_mesh(Mesh::cuboid(size))?;
///     scene.add(Object::shape(mesh, material));
/// }
///
/// let mesh = NavMesh::new(&scene, &Picker::new(&scene), Vec3::ZERO, &NavOptions::default());
/// let around_the_block = mesh.path(Vec3::X * -3.0, Vec3::X * 3.0).unwrap();
/// assert!(around_the_block.iter().any(|corner| corner.z.abs() > 1.2));
/// # Ok::<(), moodroom_assets::MeshError>(())
/// ```
#[derive(Clone, Default)]
pub struct NavMesh {
    tiles: Vec<Arc<Tile>>,
    patches: Vec<Patch>,
    /// For each patch, the ways out of it, and a number that it shares with all those that it leads to.
    portals: Vec<Vec<Portal>>,
    islands: Vec<usize>,
}

impl NavMesh {
    /// Builds the mesh around `centre`, on the rayon pool that it is called in. `picker` must have followed `scene`.
    pub fn new(scene: &Scene, picker: &Picker, centre: Vec3, options: &NavOptions) -> Self {
        Self::default().updated(scene, picker, centre, options)
    }

    /// The same as [`Self::new`], at the cost of only the tiles that are new or in which something has changed.
    pub fn updated(&self, scene: &Scene, picker: &Picker, centre: Vec3, options: &NavOptions) -> Self {
        let tile = |(at, plot): (IVec2, Plot)| match self.tiles.iter().find(|old| old.at == at && old.plot == plot) {
            Some(old) => old.clone(),
            None => Arc::new(Tile::build(at, plot, picker, options)),
        };
        let tiles: Vec<_> = tile::plots(scene, picker, centre, options).into_par_iter().map(tile).collect();
        let patches: Vec<_> = tiles.iter().flat_map(|tile| &tile.patches).cloned().collect();
        let portals = portals::between(&patches, tile::climb(options));
        Self { islands: portals::islands(&portals), tiles, patches, portals }
    }

    /// The walkable area in square metres, seen from above, over all storeys.
    pub fn area(&self) -> f32 {
        self.patches.iter().map(|patch| (patch.max - patch.min).element_product() as f32).sum::<f32>() * CELL * CELL
    }

    /// The nearest point where one can stand, whether or not it can be walked to. On a level floor its height is right
    /// to a centimetre.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.locate(point, |_| true).map(|spot| spot.at)
    }

    /// The corners of a short way, both ends included. It starts at the walkable point nearest to `from`, and ends as
    /// near to `to` as one can get from there. It is `None` if nothing is walkable.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let start = self.locate(from, |_| true)?;
        let goal = self.locate(to, |patch| self.islands[patch] == self.islands[start.patch])?;
        Some(self.route(start, goal))
    }

    fn locate(&self, point: Vec3, counts: impl Fn(usize) -> bool) -> Option<Spot> {
        let (mut best, mut least) = (None, f32::INFINITY);
        for (index, patch) in self.patches.iter().enumerate() {
            if patch.gap_squared(point) < least && counts(index) {
                let at = patch.nearest(point);
                if at.distance_squared(point) < least {
                    (best, least) = (Some(Spot { at, patch: index }), at.distance_squared(point));
                }
            }
        }
        best
    }
}

/// A point of the mesh.
#[derive(Clone, Copy)]
struct Spot {
    at: Vec3,
    patch: usize,
}
