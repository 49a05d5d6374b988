//! Which object of today's scene a saved likeness is of. `docs/saving.md` lists the rules.

use super::{Entry, Identities, Likeness, corners};
use glam::{Affine3A, Vec3};
use moodroom_assets::ObjectId;

/// Places this near are the same, in metres for each metre from the origin, and no less. Exporters round.
const SAME_PLACE: f32 = 1e-4;
/// Boxes are the same whose corners are within this share of their diagonal.
const SAME_BOUNDS: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Found {
    pub object: ObjectId,
    /// The hash of its geometry now.
    pub geometry: u64,
    /// From its own space now to its own space then. They differ if an exporter has applied its transform.
    pub then_from_now: Affine3A,
    /// Whether the strokes may lie otherwise on it than they did.
    pub is_reshaped: bool,
}

impl Found {
    pub fn unchanged(object: ObjectId, likeness: &Likeness) -> Self {
        Self { object, geometry: likeness.geometry, then_from_now: Affine3A::IDENTITY, is_reshaped: false }
    }
}

impl Identities {
    pub fn find(&self, saved: &Likeness) -> Option<Found> {
        let found = |it: &Entry, then_from_now, is_reshaped| Found {
            object: it.object,
            geometry: it.geometry,
            then_from_now,
            is_reshaped,
        };
        if let Some(anchor) = self.anchor_for(saved) {
            return Some(found(anchor, fit(corners(anchor.frame), saved.frame), false));
        }
        let place = saved.world_from_object();
        let tolerance = SAME_PLACE * place.translation.length().max(1.0);
        let in_place = |it: &Entry| it.world_from_object.abs_diff_eq(place, tolerance);
        let has_geometry = |it: &Entry| it.geometry == saved.geometry;
        let has_name = |it: &Entry| it.name == saved.name;
        let fills_bounds = |it: &Entry| saved.bounds.is_some_and(|bounds| are_alike(bounds, it.bounds()));
        let in_own_space = |it: &Entry| found(it, Affine3A::IDENTITY, !has_geometry(it));
        let in_world = |it: &Entry| {
            let moved = place.inverse() * it.world_from_object;
            found(it, if in_place(it) || !moved.is_finite() { Affine3A::IDENTITY } else { moved }, false)
        };

        // A rank means nothing once a namesake has come or gone.
        let ranked = self.by_id.get(&saved.id).and_then(|&object| self.get(object));
        let ranked = ranked.filter(|it| saved.kin.path == 0 || it.kin.path == saved.kin.path);
        let named = ranked.filter(|it| it.kin.path == 1 && !it.name.is_empty());
        let any = |test: &dyn Fn(&Entry) -> bool| {
            let passing = ranked.into_iter().chain(self.entries()).filter(|it| test(it));
            passing.min_by_key(|it| !has_name(it))
        };
        let only_geometry = |it: &Entry| has_geometry(it) && (saved.kin.geometry, it.kin.geometry) == (1, 1);
        let only_name = |it: &Entry| has_name(it) && !it.name.is_empty() && (saved.kin.name, it.kin.name) == (1, 1);

        let unchanged = ranked.filter(|it| has_geometry(it) && (it.kin.path == 1 || in_place(it)));
        (unchanged.or_else(|| any(&|it| has_geometry(it) && in_place(it))).map(in_own_space))
            .or_else(|| named.map(|it| if fills_bounds(it) { in_world(it) } else { in_own_space(it) }))
            .or_else(|| any(&fills_bounds).map(in_world))
            .or_else(|| any(&only_geometry).or(ranked).or_else(|| any(&only_name)).map(in_own_space))
    }

    fn anchor_for(&self, saved: &Likeness) -> Option<&Entry> {
        let (name, anchor) = self.anchor.as_ref()?;
        self.get(*anchor).filter(|_| saved.name == *name && (saved.frame.is_some() || saved.bounds.is_none()))
    }
}

fn are_alike([min, max]: [Vec3; 2], other: [Vec3; 2]) -> bool {
    let tolerance = SAME_BOUNDS * min.distance(max);
    min.abs_diff_eq(other[0], tolerance) && max.abs_diff_eq(other[1], tolerance)
}

/// Stretches the front of one box over the front of another.
fn fit(now: [Vec3; 2], then: Option<[Vec3; 2]>) -> Affine3A {
    let Some(then) = then.filter(|&then| then != now) else { return Affine3A::IDENTITY };
    let scale = ((then[1] - then[0]) / (now[1] - now[0])).with_z(1.0);
    let scale = if scale.is_finite() && scale.min_element() > 0.0 { scale } else { Vec3::ONE };
    Affine3A::from_translation(then[1]) * Affine3A::from_scale(scale) * Affine3A::from_translation(-now[1])
}
