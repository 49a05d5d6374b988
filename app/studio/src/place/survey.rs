//! A scene's size and build, judged from a sample of its triangles.

use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Hit, Picker, Ray, Scene};

const SAMPLES: usize = 2000;
/// The share of the samples, at each end of each axis, that may be backdrop.
const OUTLIERS: f32 = 0.03;
/// A scene that is this many times as wide as its detail is mostly backdrop.
const MOSTLY_BACKDROP: f32 = 5.0;
/// Columns along each side of a box, and the surfaces found in each.
const GRID: u32 = 17;
const LAYERS: usize = 12;

/// The box around what there is to see, which leaves out a sky dome, or a plain that runs to the horizon.
pub(super) fn heart(scene: &Scene) -> Aabb {
    let (bounds, samples) = (scene.bounds(), sample_triangles(scene));
    let range = |axis: usize| {
        let mut values: Vec<_> = samples.iter().flatten().map(|corner| corner[axis]).collect();
        values.sort_by(f32::total_cmp);
        let spared = (values.len() as f32 * OUTLIERS) as usize;
        Some([*values.get(spared)?, values[values.len() - 1 - spared]])
    };
    let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(range) else { return bounds };
    let detail = Aabb::around([0, 1].map(|end| Vec3::new(x[end], y[end], z[end])));
    let around = detail.grown((detail.size().max_element() / 4.0).max(4.0));
    if bounds.size().xz().max_element() > MOSTLY_BACKDROP * around.size().xz().max_element() {
        Aabb { min: around.min.max(bounds.min), max: around.max.min(bounds.max) }
    } else {
        bounds
    }
}

/// In world space. Each triangle is as likely as any other, whatever its size.
pub(super) fn sample_triangles(scene: &Scene) -> Vec<[Vec3; 3]> {
    let total: usize = scene.shapes().map(|placed| placed.mesh.triangles().len()).sum();
    let (stride, mut skipped, mut samples) = (total.div_ceil(SAMPLES).max(1) | 1, 0, Vec::new());
    for placed in scene.shapes() {
        let count = placed.mesh.triangles().len();
        let place =
            |index| placed.mesh.triangle_positions(index).map(|at| placed.world_from_object.transform_point3(at));
        samples.extend(((stride - skipped) % stride..count).step_by(stride).map(place));
        skipped = (skipped + count) % stride;
    }
    samples
}

/// For each column of a grid over a box, the surfaces in it from the top down.
pub(super) fn columns(picker: &Picker, bounds: Aabb) -> impl Iterator<Item = Vec<Hit>> {
    let gap = bounds.size().max_element() * 1e-4;
    (0..GRID * GRID).map(move |index| {
        let cell = Vec3::new((index % GRID) as f32 + 0.5, 0.0, (index / GRID) as f32 + 0.5) / GRID as f32;
        let below = |at: Vec3| picker.cast(Ray { origin: at - Vec3::Y * gap, direction: Vec3::NEG_Y }, f32::INFINITY);
        let top = (bounds.min + cell * bounds.size()).with_y(bounds.max.y + 2.0 * gap);
        std::iter::successors(below(top), |hit| below(hit.position)).take(LAYERS).collect()
    })
}
