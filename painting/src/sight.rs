//! Which texels the painter's eye can see.

use crate::surface::{Facet, Target, TileSurface};
use glam::{UVec2, Vec3};
use moodroom_assets::{Capsule, ObjectId, Picker, PlacedTriangle, TILE_SIDE};

/// Rays end this far above their surface, as a share of the coordinates involved, to stay clear of rounding.
const LIFT: f32 = 16.0 * f32::EPSILON;
/// And this many texels in from its edge, or one on the edge would graze the wall that starts there.
const INSET: f32 = 0.25;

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
    /// Whether nothing can be in the way, so that no ray is needed.
    is_clear: bool,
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
        let mut sight = Self { eye, lifts: surface.facets.iter().map(lift).collect(), is_clear: false };
        sight.is_clear = sight.is_flat_and_open(picker, surface);
        sight
    }

    /// Whether the tile lies in one plane, with nothing that rises above it on the way to the eye.
    fn is_flat_and_open(&self, picker: &Picker, surface: &TileSurface) -> bool {
        let seen = || surface.facets.iter().zip(&self.lifts).filter_map(|(facet, &lift)| Some((facet, lift?)));
        let Some((first, lift)) = seen().min_by(|a, b| a.1.length().total_cmp(&b.1.length())) else { return true };
        let height = |point: Vec3| (point - first.corners[0]).dot(lift) / lift.length_squared();
        let is_level = |corner: Vec3| height(corner).abs() < 0.25;
        let mut is_open = height(self.eye) > 1.0 && seen().all(|(facet, _)| facet.corners.into_iter().all(is_level));
        if is_open {
            let radius = surface.bounds.size().length() / 2.0 + 2.0 * first.texel_size;
            let shaft = Capsule { start: self.eye, end: surface.bounds.centre(), radius };
            let look = |near: PlacedTriangle| is_open &= near.corners.into_iter().all(|corner| height(corner) < 0.25);
            picker.triangles_in_capsule(shaft, |_| true, look);
        }
        is_open
    }

    /// `texel` counts row by row through the tile.
    pub fn hidden(&self, picker: &Picker, surface: &TileSurface, texel: usize) -> Option<Hidden> {
        let owner = surface.owners[texel] as usize;
        let Some(lift) = self.lifts[owner] else { return Some(Hidden::FacingAway) };
        if self.is_clear {
            return None;
        }
        let (facet, at) = (&surface.facets[owner], UVec2::new((texel % TILE_SIDE) as u32, (texel / TILE_SIDE) as u32));
        let point = facet.point(facet.flat.texel((surface.origin + at).into()).weights);
        let inside = point.move_towards(facet.point(Vec3::splat(1.0 / 3.0)), INSET * facet.texel_size);
        picker.blocker(self.eye, inside + lift).map(Hidden::Behind)
    }
}
