//! A bake under other lights, against a bake under those lights.

use crate::*;
use moodroom_assets::{Light, LightKind, LightMode, PaintLayer};
use moodroom_baker::{Baker, Mix, Relighting, repaint};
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
        for (old, new) in before.lightmaps[0].light.iter().zip(after.lightmaps[0].light.iter()) {
            assert!(new.y < 1e-3 || (new.y <= 1.21 * old.y && old.y <= 1.21 * new.y), "from {old} to {new}");
        }
        before = after;
        has_arrived
    });
    assert!(has_arrived);
}

#[test]
fn a_repainted_bake_is_the_bake_of_the_painted_room_and_can_be_painted_back() {
    let mut bare = under(0.0);
    add(&mut bare, room(Vec3::new(4.0, 3.0, 4.0)), grey(0.7), Vec3::Y * 1.5);
    let panel = add(&mut bare, Mesh::cuboid(Vec3::new(2.0, 2.0, 0.05)), grey(0.8), Vec3::new(0.0, 1.0, -1.0));
    let lamp = Light { mode: LightMode::Mixed, ..Light::new(LightKind::Point, 10.0) };
    bare.add(Object::light(lamp).at(Vec3::new(0.0, 1.5, 0.5)));
    let mut painted = bare.clone();
    painted.set_paint(panel, Some(PaintLayer::blank([Vec2::splat(0.5); 36].into(), [1, 1])));
    painted.paint_tile_mut(panel, [0, 0]).unwrap().fill([50_000, 2_000, 2_000, u16::MAX]);

    let [before, after] = [&bare, &painted].map(|scene| Baker::coarse(scene).finish().unwrap());
    let (fine, truth) = (Baked::draft(&bare), Baked::draft(&painted));
    let repainted = Baked::new(&painted, repaint(&fine.light, &before, &after));
    let restored = Baked::new(&bare, repaint(&repainted.light, &after, &before));
    let error = |one: &Baked, other: &Baked| {
        let pairs = one.all_around(Vec3::Y).zip(other.all_around(Vec3::Y));
        pairs.map(|(one, other)| (one - other).abs()).sum::<f32>() / other.all_around(Vec3::Y).sum::<f32>()
    };
    let errors = [error(&fine, &truth), error(&repainted, &truth), error(&restored, &fine)];
    assert!(errors[0] > 0.15 && errors[1] < 0.025 && errors[2] < 2e-3, "{errors:?}");
    assert_near(repainted.probe(Vec3::Y, Vec3::Y), truth.probe(Vec3::Y, Vec3::Y), 0.15);
    let reflected = |it: &Baked| it.light.reflections[0].reflections.surroundings().texels().iter().sum::<Vec3>().y;
    assert_near(reflected(&repainted), reflected(&truth), 0.03);
}
