//! A bake under other lights, against a bake under those lights.

use crate::*;
use moodroom_assets::{Light, LightKind, LightMode};
use moodroom_baker::{Baker, Mix, Relighting};
use std::sync::Arc;

/// A table on a floor, under a sky, with a lamp below its top.
fn yard(sky: f32, candela: f32) -> Scene {
    let mut scene = under(sky);
    add(&mut scene, square(4.0), grey(0.6), Vec3::ZERO);
    add(&mut scene, Mesh::cuboid(Vec3::new(2.0, 0.1, 2.0)), grey(0.8), Vec3::Y);
    let lamp = Light { mode: LightMode::Mixed, ..Light::new(LightKind::Point, candela) };
    scene.add(Object::light(lamp).at(Vec3::Y * 0.5));
    scene
}

fn by_night() -> (Relighting, Mix) {
    let coarse = |sky, candela| Arc::new(Baker::coarse(&yard(sky, candela)).finish().unwrap());
    let by_day = coarse(100.0, 0.0);
    let layers = vec![(by_day.clone(), Vec3::splat(0.01)), (coarse(0.0, 1.0), Vec3::splat(5.0))];
    (Relighting::new(Baked::draft(&yard(100.0, 0.0)).light.into()), Mix::Layered { own: by_day, layers })
}

#[test]
fn a_bake_by_day_and_coarse_layers_give_the_bake_by_night() {
    let ((mut relighting, mix), night) = (by_night(), yard(1.0, 5.0));
    let (light, has_arrived) = relighting.step(&mix, f32::INFINITY);
    let (relit, truth) = (Baked::new(&night, light), Baked::draft(&night));
    assert!(has_arrived);
    for x in [0.0, 0.6, 1.2, 1.8] {
        assert_near(relit.on_floor(x, 0.1), truth.on_floor(x, 0.1), 0.1);
    }
    assert_near(relit.probe(Vec3::new(0.3, 0.3, 0.3), Vec3::Y), truth.probe(Vec3::new(0.3, 0.3, 0.3), Vec3::Y), 0.15);
}

#[test]
fn no_texel_changes_by_more_than_the_step_and_all_arrive() {
    let (mut relighting, mix) = by_night();
    let mut before = relighting.step(&mix, 1.0).0;
    let has_arrived = (0..100).any(|_| {
        let (after, has_arrived) = relighting.step(&mix, 1.2);
        for (old, new) in before.lightmaps[0].light.iter().zip(&after.lightmaps[0].light) {
            assert!(new.y < 1e-3 || (new.y <= 1.201 * old.y && old.y <= 1.201 * new.y), "from {old} to {new}");
        }
        before = after;
        has_arrived
    });
    assert!(has_arrived);
}
