//! Which texels the painter's eye can see.
//!
//! Each triangle between the eye and a tile casts a shadow with four flat sides, which are quicker to test than a ray.
//! A ray settles only what lies on a shadow's very edge, or behind a great many. There, as in foliage, what hides the
//! middle of a small patch of texels is tried first.

use crate::surface::{Facet, RUN, Target, TileSurface};
use glam::{DVec3, Mat4, Vec3, Vec4};
use moodroom_assets::{Capsule, ObjectId, Picker, PlacedTriangle, Ray, TILE_SIDE};
use rustc_hash::FxHashMap;

/// Rays end this far above their surface, as a share of the coordinates involved, to stay clear of rounding.
const LIFT: f32 = 16.0 * f32::EPSILON;
/// Distances, in lifts, that count as none.
const LEVEL: f32 = 0.25;
/// Rays end this many texels in from their surface's edge, or one on the edge would graze the wall that starts there.
const INSET: f32 = 0.25;
/// Past this many triangles before a tile, rays are quicker than shadows.
const FEW: usize = 1024;
/// A tile whose texels lie over this many of its widths apart holds scraps, which few shadows would each fall on.
const SCATTERED: f32 = 3.0;
const FEW_IF_SCATTERED: usize = 192;
/// Texels along the side of a patch.
const PATCH: usize = 4;

/// What keeps a texel from being seen.
#[derive(Clone, Copy)]
pub(crate) enum Hidden {
    FacingAway,
    Behind(ObjectId),
}

/// The eye's view of one tile.
pub(crate) struct Sight {
    eye: Vec3,
    /// For each facet, the way from it to where rays end, or `None` if the eye sees only its back.
    lifts: Vec<Option<Vec3>>,
    /// How far from its texel a ray may end, and how near a shadow's side is too near to tell, in metres.
    slack: f32,
    margin: f32,
    /// All that can fall on the tile, if they are few.
    shadows: Option<Vec<Shadow>>,
    /// The run that was last asked about, and those that can fall on it.
    run: Option<usize>,
    on_run: Vec<Shadow>,
    /// What is known of the texels on which gutters depend.
    shores: FxHashMap<usize, Option<Hidden>>,
    /// What hides the middle texel of a patch on a facet.
    suspects: FxHashMap<(usize, usize), Option<Shadow>>,
}

/// What a triangle hides from the eye.
#[derive(Clone, Copy)]
struct Shadow {
    /// From a point relative to the eye to how far it is inside each side.
    depths: Mat4,
    /// From the first three of those to the triangle's weights, up to a factor.
    weights: Vec3,
    object: ObjectId,
    triangle: u32,
}

impl Shadow {
    /// Returns `None` for a triangle that is seen edge on.
    fn of(triangle: &PlacedTriangle, eye: Vec3) -> Option<Self> {
        let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3() - eye.as_dvec3());
        let normal = (b - a).cross(c - a).try_normalize()?;
        let away = Some(normal.dot(a)).filter(|&distance| distance != 0.0)?.signum();
        let side = |from: DVec3, to| Some((from.cross(to).try_normalize()? * away).as_vec3().extend(0.0));
        let face = (normal.extend(-normal.dot(a)) * away).as_vec4();
        let depths = Mat4::from_cols(side(b, c)?, side(c, a)?, side(a, b)?, face).transpose();
        let weights = DVec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length()).normalize().as_vec3();
        Some(Self { depths, weights, object: triangle.object, triangle: triangle.triangle })
    }

    fn first_between(eye: Vec3, end: Vec3, picker: &Picker) -> Option<Self> {
        let (direction, distance) = (end - eye).normalize_and_length();
        let hit = picker.cast(Ray { origin: eye, direction }, distance)?;
        let (mesh, place) = picker.shape(hit.object)?;
        let corners = mesh.triangle_positions(hit.triangle as usize).map(|corner| place.transform_point3(corner));
        Self::of(&PlacedTriangle { object: hit.object, triangle: hit.triangle, corners }, eye)
    }

    fn has_hole_at(&self, relative: Vec3, picker: &Picker) -> bool {
        let weights = (self.depths * relative.extend(1.0)).truncate() * self.weights;
        picker.is_cut_away(self.object, self.triangle, weights / weights.element_sum())
    }

    fn reaches(&self, relative: Vec3, radius: f32) -> bool {
        (self.depths * relative.extend(1.0)).cmpge(Vec4::splat(-radius)).all()
    }
}

/// The unit normal on the eye's side of a triangle, unless that side is a back that is not drawn.
pub(crate) fn side_seen(eye: Vec3, [a, b, c]: [Vec3; 3], mirrored: bool, double_sided: bool) -> Option<Vec3> {
    let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).try_normalize()?.as_vec3();
    let is_ahead = normal.dot(eye - a) > 0.0;
    (double_sided || is_ahead != mirrored).then_some(if is_ahead { normal } else { -normal })
}

impl Sight {
    pub fn new(eye: Vec3, picker: &Picker, target: &Target, surface: &TileSurface) -> Self {
        let (place, magnitude) = (target.world_from_object, |point: Vec3| point.abs().max_element());
        let lift = |facet: &Facet| {
            let largest = facet.corners.into_iter().chain([eye, place.translation.into()]).map(magnitude);
            let normal = side_seen(eye, facet.corners, place.matrix3.determinant() < 0.0, target.double_sided)?;
            Some(normal * largest.fold(0.0, f32::max) * LIFT)
        };
        let lifts = surface.facets.iter().map(lift).collect();
        let (slack, margin, shadows, run, on_run, shores, suspects) = Default::default();
        let mut sight = Self { eye, lifts, slack, margin, shadows, run, on_run, shores, suspects };
        sight.shadows = sight.find_shadows(picker, surface);
        sight
    }

    /// If the tile is flat, triangles that are no higher are left out.
    fn find_shadows(&mut self, picker: &Picker, surface: &TileSurface) -> Option<Vec<Shadow>> {
        let seen = || surface.facets.iter().zip(&self.lifts).filter_map(|(facet, &lift)| Some((facet, lift?)));
        let (first, lift) = seen().min_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
        let height = |point: Vec3| (point - first.corners[0]).dot(lift) / lift.length_squared();
        let is_level = |facet: &Facet| facet.corners.iter().all(|&corner| height(corner).abs() < LEVEL);
        let is_flat = height(self.eye) > 1.0 && seen().all(|(facet, _)| is_level(facet));
        let is_under = |near: &PlacedTriangle| is_flat && near.corners.iter().all(|&corner| height(corner) < LEVEL);

        self.slack = seen().map(|(facet, lift)| 2.0 * (facet.texel_size + lift.length())).fold(0.0, f32::max);
        self.margin = LEVEL * lift.length();
        let (centre, radius) = (surface.bounds.centre(), surface.bounds.size().length() / 2.0 + self.slack);
        let few = if 2.0 * radius > SCATTERED * first.texel_size * TILE_SIDE as f32 { FEW_IF_SCATTERED } else { FEW };
        let near = picker.few_triangles_in(Capsule { start: self.eye, end: centre, radius }, few)?;
        let shadows = near.iter().filter(|near| !is_under(near)).filter_map(|near| Shadow::of(near, self.eye));
        Some(shadows.filter(|shadow| shadow.reaches(centre - self.eye, radius)).collect())
    }

    /// `texel` counts row by row through the tile.
    pub fn hidden(&mut self, picker: &Picker, surface: &TileSurface, texel: usize) -> Option<Hidden> {
        // Small islands are mostly gutter, which only repeats their edge.
        let Some(shore) = surface.shore_of(texel) else { return self.look(picker, surface, texel) };
        let hidden = self.shores.get(&shore).copied().unwrap_or_else(|| self.look(picker, surface, shore));
        *self.shores.entry(shore).or_insert(hidden)
    }

    fn look(&mut self, picker: &Picker, surface: &TileSurface, texel: usize) -> Option<Hidden> {
        let owner = surface.owners[texel] as usize;
        let Some(lift) = self.lifts[owner] else { return Some(Hidden::FacingAway) };
        if let Some(shadows) = self.shadows.as_ref().filter(|_| self.run != Some(texel / RUN)) {
            let run = &surface.runs[*self.run.insert(texel / RUN)];
            self.on_run.clear();
            self.on_run.extend(shadows.iter().filter(|it| it.reaches(run.centre - self.eye, run.radius + self.slack)));
        }
        let mut is_doubtful = self.shadows.is_none();
        if !is_doubtful && self.on_run.is_empty() {
            return None;
        }
        let facet = &surface.facets[owner];
        let above =
            |point: Vec3| point.move_towards(facet.point(Vec3::splat(1.0 / 3.0)), INSET * facet.texel_size) + lift;
        let (eye, end) = (self.eye, above(surface.nearest_point(texel)));
        let suspects = if is_doubtful {
            let [column, row] = [texel % TILE_SIDE, texel / TILE_SIDE].map(|at| at / PATCH * PATCH + PATCH / 2);
            let middle = row * TILE_SIDE + column;
            let find = || Shadow::first_between(eye, above(surface.nearest_on(facet, middle)), picker);
            self.suspects.entry((middle, owner)).or_insert_with(find).as_slice()
        } else {
            &self.on_run
        };
        for shadow in suspects.iter().filter(|shadow| shadow.reaches(end - self.eye, self.margin)) {
            if !shadow.reaches(end - self.eye, -self.margin) {
                is_doubtful = true;
            } else if !shadow.has_hole_at(end - self.eye, picker) {
                return Some(Hidden::Behind(shadow.object));
            }
        }
        is_doubtful.then(|| picker.blocker(self.eye, end)).flatten().map(Hidden::Behind)
    }
}
