//! Baked light and paint.

use crate::*;
use moodroom_renderer::assets::{
    Aabb, BakedLight, CornerUvs, Light, LightKind, Lightmap, LightmapPlace, PaintLayer, ProbeGrid, Sun, TILE_SIDE,
};
use std::{f32::consts::PI, sync::Arc};

fn own_uvs(scene: &Scene, id: ObjectId) -> CornerUvs {
    let mesh = scene.placed(id).unwrap().mesh;
    mesh.indices.iter().map(|&index| mesh.uvs[0][index as usize]).collect()
}

#[test]
fn each_light_counts_once_and_stale_light_not_at_all() {
    let mut scene = under_sky(5.0);
    let floor = add_floor(&mut scene, Material { emissive: Vec3::ZERO, ..lambertian() });
    scene.set_sun(Sun::new(Vec3::Y, PI));
    scene.add(Object::light(Light::new(LightKind::Point, 2.0 * PI)).at(Vec3::Y));
    let placed = scene.placed(floor).unwrap();
    let (uvs, mesh, world_from_object, material) =
        (own_uvs(&scene, floor), placed.shape.mesh, placed.world_from_object, placed.shape.material);
    let (lightmapped, probed) = (Vec3::new(0.5, 0.25, 0.125), Vec3::new(0.0, 3.0, 0.0));
    let lightmap = |light| Lightmap { size: [2, 1], light: vec![Vec3::ZERO, light].into(), slope: vec![[0; 4]; 2] };
    let place = LightmapPlace {
        lightmap: 1,
        uvs,
        scale: Vec2::splat(0.1),
        offset: Vec2::new(0.8, 0.5),
        mesh,
        world_from_object,
    };
    let probes = vec![[probed / 3.0, Vec3::ZERO, probed * 2.0 / 3.0, Vec3::ZERO]];
    scene.set_baked_light(Some(Arc::new(BakedLight {
        lighting: scene.lighting().fingerprint(),
        lightmaps: vec![lightmap(Vec3::ZERO), lightmap(lightmapped)],
        places: [(floor, place)].into_iter().collect(),
        probes: Some(ProbeGrid { bounds: Aabb::around([Vec3::NEG_ONE, Vec3::ONE]), size: [1; 3], probes }),
        reflections: Vec::new(),
    })));
    assert_near(middle(&still(&scene, &from_above(), Channel::Baked, plain())), lightmapped, 0.002);
    let mut renderer = renderer(&scene);
    assert_near(middle(&refreshed(&mut renderer, &scene)), lightmapped + 1.0, 0.005);
    scene.edit_material(material, |material| material.emissive = Vec3::Z);
    assert_near(middle(&refreshed(&mut renderer, &scene)), lightmapped + 1.0 + Vec3::Z, 0.005);
    scene.edit(floor, |floor| floor.transform.translation.x = 0.1);
    assert_near(middle(&refreshed(&mut renderer, &scene)), probed + 1.0 + Vec3::Z, 0.005);
    scene.set_sky(Sky::Uniform(Vec3::splat(4.0)));
    assert_near(middle(&refreshed(&mut renderer, &scene)), 4.0 + 1.0 + 2.0 + Vec3::Z, 0.005);
}

#[test]
fn metal_keeps_the_highlights_of_a_baked_lamp() {
    let mut scene = under_sky(0.0);
    add_floor(&mut scene, Material { metallic: 1.0, ..Material::default() });
    scene.add(Object::light(Light::new(LightKind::Point, 1.0)).at(Vec3::Y));
    let live = radiance(&scene, &from_above());
    scene.set_baked_light(Some(Arc::new(BakedLight {
        lighting: scene.lighting().fingerprint(),
        ..BakedLight::default()
    })));
    assert!(middle(&live).x > 1.0);
    assert_near(middle(&radiance(&scene, &from_above())), middle(&live), 0.001);
}

#[test]
fn paint_shows_where_it_was_put_with_no_line_between_tiles_near_or_far() {
    const TILES: u16 = 24;
    let mut scene = under_sky(1.0);
    let floor = add_floor(&mut scene, lambertian());
    scene.set_paint(floor, Some(PaintLayer::blank(own_uvs(&scene, floor), [TILES; 2])));
    let mut renderer = renderer(&scene);
    assert_near(middle(&refreshed(&mut renderer, &scene)), 1.0, 0.005);

    // Half-covering red on all but the right third, in two steps, so that the tiles outgrow their texture.
    for columns in [0..4, 4..16] {
        for at in columns.flat_map(|x| (0..TILES).map(move |y| [x, y])) {
            *scene.paint_tile_mut(floor, at).unwrap() = [[32768, 0, 0, 32768]; TILE_SIDE * TILE_SIDE];
        }
        renderer.update(&scene);
    }
    let (pink, far) = (Vec3::new(1.0, 0.5, 0.5), refreshed(&mut renderer, &scene));
    [-1.9, -1.0, 0.0, 0.5].into_iter().for_each(|x| assert_near(at(&far, x, 1.0), pink, 0.01));
    assert_near(at(&far, 0.9, 1.0), 1.0, 0.01);
    let over_a_corner = Camera::looking_at(Vec3::Y * 0.02, Vec3::ZERO);
    let near = renderer.still(&over_a_corner, [SIDE; 2], Channel::Albedo, plain()).unwrap();
    near.pixels().iter().for_each(|pixel| assert_near(pixel.truncate(), pink, 0.01));

    scene.set_paint(floor, None);
    assert_near(at(&refreshed(&mut renderer, &scene), -1.0, 0.0), 1.0, 0.005);
}
