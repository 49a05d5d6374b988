//! Where in the world each texel of a tile lies.

use crate::{
    brush::comes_near,
    sheet::{REACH, Sheet, first_texel},
};
use glam::{Affine3A, U16Vec2, UVec2, Vec2, Vec3, Vec3A};
use moodroom_assets::{
    Aabb, Capsule, Mesh, TILE_SIDE, TileAt,
    atlas::{Texel, TexelTriangle},
};
use rustc_hash::FxHashMap;

pub(crate) const TEXELS: usize = TILE_SIDE * TILE_SIDE;
/// Texels in a row that are covered, or passed over, together.
pub(crate) const RUN: usize = 16;
pub(crate) const RUNS: usize = TEXELS / RUN;

/// How many texels past an island's edge its plane is continued. Bilinear filtering reads that far, and with the
/// stroke continued there it gives the edge the right cover. Farther texels repeat these.
const CONTINUED: f32 = 1.5;
/// A texel this close to a triangle is on it: rounding may put it outside both that share an edge.
const ON_EDGE: f32 = 0.02;
/// The coordinates of a texel that belongs to no triangle. No stroke comes near.
const NOWHERE: f32 = 1e18;

/// An object in its place, with its layout.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub mesh: &'a Mesh,
    pub world_from_object: Affine3A,
    pub double_sided: bool,
    pub sheet: &'a Sheet,
}

impl Target<'_> {
    pub fn facet(&self, triangle: u32) -> Facet {
        let corners = self.mesh.triangle_positions(triangle as usize);
        Facet::new(self.sheet.triangle(triangle), corners.map(|at| self.world_from_object.transform_point3(at)))
    }

    /// Visits the tiles where a capsule may hold some of a triangle or its gutter. Halving keeps the cost to those tiles,
    /// however large the triangle is.
    pub fn tiles_near(&self, triangle: u32, reach: &Capsule, visit: &mut impl FnMut(TileAt)) {
        let facet = self.facet(triangle);
        facet.tiles_near(self.sheet.tiles_around(&facet.flat), reach, visit);
    }
}

/// One triangle, among the texels and in the world.
pub(crate) struct Facet {
    pub flat: TexelTriangle,
    pub corners: [Vec3; 3],
    /// The way through the world from a texel to the next column, and to the next row.
    steps: [Vec3; 2],
    /// The most metres that one texel spans, in any direction.
    pub texel_size: f32,
}

impl Facet {
    fn new(flat: TexelTriangle, corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let [origin, first, second] = flat.corners();
        let (first, second) = (first - origin, second - origin);
        // A sliver's steps are mostly rounding error, so they are held near the scale of its edges.
        let scale = (a.distance(b) + a.distance(c)) / (first.length() + second.length()).max(ON_EDGE);
        let steps = [(b - a) * second.y - (c - a) * first.y, (c - a) * first.x - (b - a) * second.x]
            .map(|step| step / first.perp_dot(second))
            .map(|step| if step.length().is_finite() { step.clamp_length_max(4.0 * scale) } else { Vec3::ZERO });
        let stretch = steps[0].length_squared().max(steps[1].length_squared()) + steps[0].dot(steps[1]).abs();
        Self { flat, corners, steps, texel_size: stretch.sqrt().max(scale) }
    }

    pub fn point(&self, weights: Vec3) -> Vec3 {
        let [a, b, c] = self.corners;
        a + (b - a) * weights.y + (c - a) * weights.z
    }

    fn position_of(&self, texel: &Texel) -> Vec3 {
        if texel.distance <= ON_EDGE {
            return self.point(texel.weights);
        }
        let ([a, b, c], centre) = (self.flat.corners(), UVec2::from(texel.at).as_vec2() + 0.5);
        let past_edge = centre - a - (b - a) * texel.weights.y - (c - a) * texel.weights.z;
        let Vec2 { x, y } = past_edge.clamp_length_max(CONTINUED);
        self.point(texel.weights) + self.steps[0] * x + self.steps[1] * y
    }

    fn tiles_near(&self, [low, high]: [U16Vec2; 2], reach: &Capsule, visit: &mut impl FnMut(TileAt)) {
        let [from, to] = [low, high].map(|tile| first_texel(tile.into()).as_vec2());
        let ((weights, gap), radius) = (self.flat.nearest(from.midpoint(to)), from.distance(to) / 2.0);
        let (count, spread) = (high - low, (radius + CONTINUED) * self.texel_size);
        if count.min_element() == 0 || gap > radius + REACH || !comes_near(reach, self.point(weights), spread) {
            return;
        }
        if count == U16Vec2::ONE {
            return visit(low.into());
        }
        let half = if count.x > count.y { count.with_y(0) } else { count.with_x(0) } / 2;
        let first_end = U16Vec2::select(half.cmpeq(U16Vec2::ZERO), high, low + half);
        self.tiles_near([low, first_end], reach, visit);
        self.tiles_near([low + half, high], reach, visit);
    }
}

/// The world positions of [`RUN`] texels, and a ball around them.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub x: [f32; RUN],
    pub y: [f32; RUN],
    pub z: [f32; RUN],
    pub centre: Vec3,
    pub radius: f32,
    /// A bit for each texel that lies just beside its island.
    pub past_edge: u16,
    /// And for each that lies anywhere off it.
    off_island: u16,
}

impl Run {
    #[inline]
    pub fn position(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..RUN).map(|lane| self.position(lane))
    }
}

/// A tile's texels on their object. One that lies beside the islands belongs to the nearest triangle.
pub(crate) struct TileSurface {
    pub origin: UVec2,
    pub facets: Vec<Facet>,
    /// For each texel, an index into `facets`.
    pub owners: Vec<u32>,
    pub runs: Vec<Run>,
    pub bounds: Aabb,
}

impl TileSurface {
    pub fn new(target: &Target, tile: TileAt) -> Self {
        let facets: Vec<_> = target.sheet.triangles_on(tile).map(|triangle| target.facet(triangle)).collect();
        let (origin, nowhere) = (first_texel(tile), [NOWHERE; RUN]);
        let mut runs = vec![
            Run {
                x: nowhere,
                y: nowhere,
                z: nowhere,
                centre: Vec3::splat(NOWHERE),
                radius: 0.0,
                past_edge: 0,
                off_island: 0
            };
            RUNS
        ];
        let (mut owners, mut gaps) = (vec![0; TEXELS], [f32::INFINITY; TEXELS]);
        let mut claim = |gaps: &mut [f32; TEXELS], owner: usize, reach: f32| {
            let (facet, rows) = (&facets[owner], facets[owner].flat.rows(reach));
            for y in rows.start.max(origin.y)..rows.end.min(origin.y + TILE_SIDE as u32) {
                let columns = facet.flat.columns(y, reach);
                for x in columns.start.max(origin.x)..columns.end.min(origin.x + TILE_SIDE as u32) {
                    let i = (y - origin.y) as usize * TILE_SIDE + (x - origin.x) as usize;
                    let texel = (gaps[i] > ON_EDGE).then(|| facet.flat.texel([x, y]));
                    if let Some(texel) = texel.filter(|texel| texel.distance < gaps[i].min(REACH)) {
                        let (run, lane) = (&mut runs[i / RUN], i % RUN);
                        (run.x[lane], run.y[lane], run.z[lane]) = facet.position_of(&texel).into();
                        (gaps[i], owners[i]) = (texel.distance, owner as u32);
                    }
                }
            }
        };
        (0..facets.len()).for_each(|owner| claim(&mut gaps, owner, ON_EDGE / 2.0));
        if gaps.iter().any(|&gap| gap > ON_EDGE) {
            on_border(&facets).for_each(|owner| claim(&mut gaps, owner, REACH));
        }

        let mut bounds = Aabb::EMPTY;
        for (run, gaps) in runs.iter_mut().zip(gaps.as_chunks::<RUN>().0) {
            let farther = |than: f32| gaps.iter().rev().fold(0, |bits, &gap| bits << 1 | u16::from(gap > than));
            run.off_island = farther(ON_EDGE);
            run.past_edge = run.off_island & !farther(CONTINUED);
            let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
            for position in run.positions().filter(|position| position.x != NOWHERE) {
                (min, max) = (min.min(position.into()), max.max(position.into()));
            }
            let own = Aabb { min: min.into(), max: max.into() };
            if !own.is_empty() {
                (run.centre, run.radius, bounds) = (own.centre(), own.size().length() / 2.0, bounds.union(own));
            }
        }
        Self { origin, facets, owners, runs, bounds }
    }

    /// For a texel far out in a gutter, the one at the nearest point of its triangle, if that is on this tile.
    pub fn shore_of(&self, texel: usize) -> Option<usize> {
        let run = &self.runs[texel / RUN];
        if (run.off_island & !run.past_edge) & 1 << (texel % RUN) == 0 {
            return None;
        }
        let flat = &self.facets[self.owners[texel] as usize].flat;
        let within = flat.texel(self.place_of(texel)).blend(flat.corners()).as_uvec2().checked_sub(self.origin)?;
        let shore = within.y as usize * TILE_SIDE + within.x as usize;
        (within.max_element() < TILE_SIDE as u32 && self.owners[shore] == self.owners[texel]).then_some(shore)
    }

    fn place_of(&self, texel: usize) -> [u32; 2] {
        (self.origin + UVec2::new((texel % TILE_SIDE) as u32, (texel / TILE_SIDE) as u32)).into()
    }

    /// The point of its own triangle that is nearest to a texel, which counts row by row through the tile.
    pub fn nearest_point(&self, texel: usize) -> Vec3 {
        let run = &self.runs[texel / RUN];
        if run.off_island & 1 << (texel % RUN) == 0 {
            return run.position(texel % RUN);
        }
        self.nearest_on(&self.facets[self.owners[texel] as usize], texel)
    }

    /// The same for any of the tile's triangles.
    pub fn nearest_on(&self, facet: &Facet, texel: usize) -> Vec3 {
        facet.point(facet.flat.texel(self.place_of(texel)).weights)
    }
}

/// The facets with an edge that no other shares. Only they can be the nearest to a texel in a gutter.
fn on_border(facets: &[Facet]) -> impl Iterator<Item = usize> {
    let edges = |facet: &Facet| {
        let [a, b, c] = facet.flat.corners().map(|corner| corner.to_array().map(f32::to_bits));
        [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
    };
    let mut is_shared = FxHashMap::default();
    for edge in facets.iter().flat_map(edges) {
        is_shared.entry(edge).and_modify(|shared| *shared = true).or_insert(false);
    }
    (0..facets.len()).filter(move |&i| edges(&facets[i]).iter().any(|edge| !is_shared[edge]))
}
