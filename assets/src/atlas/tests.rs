use super::{charts::STEEPEST, *};
use crate::Mesh;
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::f32::consts::TAU;

const SPACING: Spacing = Spacing { gutter: 1, max_side: 2048, side_step: 1 };

/// Checks that every sound triangle has texels, that no two cover one, and that no two charts share one.
fn assert_unique(mesh: &Mesh, density: f32) -> (Charts, Layout) {
    let charts = Charts::new(mesh, &Affine3A::IDENTITY);
    let layout = charts.lay_out(|_| density, SPACING).unwrap();
    let (mut reached, mut covered) = (FxHashMap::default(), FxHashMap::default());
    for chart in charts.iter() {
        for &triangle in chart.triangles {
            assert_ne!(layout.triangle(triangle as usize).texels(SPACING.reach()).count(), 0);
            for texel in layout.triangle(triangle as usize).texels(SPACING.reach()) {
                assert_eq!(*reached.entry(texel.at).or_insert(chart.index), chart.index);
                assert!(texel.weights.min_element() < 0.01 || covered.insert(texel.at, triangle).is_none());
            }
        }
    }
    (charts, layout)
}

#[test]
fn a_box_is_six_tightly_packed_charts() {
    let (charts, layout) = assert_unique(&Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0)), 40.0);
    assert_eq!(charts.iter().len(), 6);
    assert!(22.0 * 40.0 * 40.0 / (layout.size[0] * layout.size[1]) as f32 > 0.7, "{:?}", layout.size);
}

#[test]
fn density_is_even_in_world_space() {
    let (mesh, stretch) = (Mesh::sphere(1.0, 32, 16), Affine3A::from_scale(Vec3::new(-3.0, 1.0, 0.5)));
    let layout = Charts::new(&mesh, &stretch).lay_out(|_| 200.0, SPACING).unwrap();
    for triangle in 0..mesh.triangles().len() {
        let [a, b, c] = mesh.triangle_positions(triangle).map(|at| stretch.transform_point3(at));
        let [u, v, w] = layout.triangle(triangle).corners();
        let share = (v - u).perp_dot(w - u) / (b - a).cross(c - a).length() / (200.0 * 200.0);
        assert!((STEEPEST * 0.95..1.1).contains(&share), "{share}");
    }
}

#[test]
fn a_spiral_ramp_does_not_lie_over_itself() {
    let at = |i: u32| {
        let around = Vec2::from_angle((i / 2 % 24) as f32 / 24.0 * TAU) * (1 + i % 2) as f32;
        Vec3::new(around.x, (i / 2) as f32 * 0.02, around.y)
    };
    let indices = (0..200).flat_map(|step| [0, 1, 2, 2, 1, 3].map(|corner| 2 * step + corner)).collect();
    let (charts, _) = assert_unique(&Mesh::new((0..402).map(at).collect(), indices), 20.0);
    assert!(charts.iter().len() < 40);
}

#[test]
fn random_soups_with_slivers_duplicates_and_points_are_unique() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let flatness = [1.0, 0.05, 0.0, 1e-6][seed as usize % 4];
        let positions = (0..12).map(|_| Vec3::new(random.f32(), random.f32() * flatness, random.f32())).collect();
        let mut indices: Vec<u32> = (0..240).map(|_| random.u32(..12)).collect();
        indices.extend_from_within(..60);
        assert_unique(&Mesh::new(positions, indices), [1.0, 30.0, 60.0][seed as usize % 3]);
    }
}

#[test]
fn a_layout_that_is_too_large_gets_a_lower_density_or_an_error() {
    let charts = Charts::new(&Mesh::cuboid(Vec3::splat(100.0)), &Affine3A::IDENTITY);
    let layout = charts.lay_out(|_| 3000.0, Spacing { gutter: 2, max_side: 65536, side_step: 64 }).unwrap();
    assert!(layout.size.iter().all(|&side| side <= 65536 && side % 64 == 0));
    assert!((0.06..0.073).contains(&layout.density_kept), "{}", layout.density_kept);
    assert!(charts.lay_out(|_| 1.0, Spacing { max_side: 8, ..SPACING }).is_err());
}

#[test]
fn a_mesh_with_no_area_has_a_layout_with_no_texels() {
    let (_, layout) = assert_unique(&Mesh::new(vec![Vec3::ZERO, Vec3::X], vec![0, 1, 1]), 10.0);
    assert_eq!(layout.triangle(0).texels(2.0).count(), 0);
}

#[test]
fn pages_hold_every_rectangle_apart() {
    let mut random = fastrand::Rng::with_seed(1);
    let sizes: Vec<_> = (0..600).map(|_| [random.u32(1..30), random.u32(1..30)]).collect();
    for (max_side, count) in [(1024, 1), (200, 4)] {
        let (pages, mut taken) = (Pages::pack(&sizes, max_side), rustc_hash::FxHashSet::default());
        assert_eq!(pages.count, count);
        for (&Spot { page, at: [x, y] }, [width, height]) in pages.spots.iter().zip(&sizes) {
            assert!(x + width <= pages.size[0] && y + height <= pages.size[1]);
            assert!((0..width * height).all(|i| taken.insert((page, x + i % width, y + i / width))));
        }
        assert!(taken.len() as f32 > 0.8 * (count * pages.size[0] * pages.size[1]) as f32);
    }
}

#[test]
fn a_triangle_lists_every_texel_that_filtering_reads() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let triangle = TexelTriangle::new([(); 3].map(|()| Vec2::new(random.f32(), random.f32()) * 0.8 + 0.1), [16; 2]);
        let listed: Vec<_> = triangle.texels(1.0).map(|texel| texel.at).collect();
        let [a, b, c] = triangle.corners();
        let first = (a.lerp(b, random.f32()).lerp(c, random.f32()) - 0.5).as_uvec2();
        assert!((0..4).all(|i| listed.contains(&[first.x + i % 2, first.y + i / 2])));
        assert!(triangle.texels(1.0).all(|texel| texel.distance < 1.42));
    }
}
