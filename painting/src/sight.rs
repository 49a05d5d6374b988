//! Which texels the painter's eye can see.

use crate::surface::{Facet, Target, TileSurface};
use glam::Vec3;
use moodroom_assets::{Capsule, ObjectId, Picker, PlacedTriangle};

/// Rays end this far above their surface, as a share of the coordinates involved, to stay clear of rounding.
const LIFT: f32 = 16.0 * f32::EPSILON;
/// And this many texels in from its edge, or one on the edge would graze the wall that starts there.
const INSET: f32 = 0.25;

/// Past this many triangles, building a tree for one tile costs more than its rays save.
const FEW: usize = 512;

/// What keeps a texel from being seen.
pub(crate) enum Hidden {
    FacingAway,
    Behind(ObjectId),
}

/// The eye's view of one tile.
pub(crate) struct Sight {
    eye: Vec3,
    /// For each facet, the way from it to where rays end, or `None` if the eye sees only its back.
    lifts: Vec<Option<Vec3>>,
    /// All that can be in the way, if that is little.
    obstacles: Option<Picker>,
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
        let lifts: Vec<_> = surface.facets.iter().map(lift).collect();
        Self { eye, obstacles: obstacles(eye, picker, surface, &lifts), lifts }
    }

    /// `texel` counts row by row through the tile.
    pub fn hidden(&self, picker: &Picker, surface: &TileSurface, texel: usize) -> Option<Hidden> {
        let owner = surface.owners[texel] as usize;
        let Some(lift) = self.lifts[owner] else { return Some(Hidden::FacingAway) };
        let picker = self.obstacles.as_ref().unwrap_or(picker);
        if picker.is_empty() {
            return None;
        }
        let (facet, point) = (&surface.facets[owner], surface.nearest_point(texel));
        let inside = point.move_towards(facet.point(Vec3::splat(1.0 / 3.0)), INSET * facet.texel_size);
        picker.blocker(self.eye, inside + lift).map(Hidden::Behind)
    }
}

/// The triangles between the eye and a tile, if they are few. If the tile is flat, those no higher are left out.
fn obstacles(eye: Vec3, picker: &Picker, surface: &TileSurface, lifts: &[Option<Vec3>]) -> Option<Picker> {
    /// Heights, in lifts, that count as none.
    const LEVEL: f32 = 0.25;
    let seen = || surface.facets.iter().zip(lifts).filter_map(|(facet, &lift)| Some((facet, lift?)));
    let (first, lift) = seen().min_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
    let height = |point: Vec3| (point - first.corners[0]).dot(lift) / lift.length_squared();
    let is_flat = height(eye) > 1.0 && seen().flat_map(|(facet, _)| facet.corners).all(|at| height(at).abs() < LEVEL);

    let slack = seen().map(|(facet, lift)| 2.0 * (facet.texel_size + lift.length())).fold(0.0, f32::max);
    let shaft =
        Capsule { start: eye, end: surface.bounds.centre(), radius: surface.bounds.size().length() / 2.0 + slack };
    let is_under = |near: &PlacedTriangle| is_flat && near.corners.iter().all(|&corner| height(corner) < LEVEL);
    picker.narrowed(shaft, FEW, |near| !is_under(near))
}
