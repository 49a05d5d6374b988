//! Baked light that changes while it is shown.

use crate::*;
use moodroom_renderer::assets::{BakedLight, Lightmap, LightmapPlace, Relight, Spot, f16, glam::Vec4};
use std::sync::Arc;

/// The lightmap's side. It takes several bands to upload.
const TEXELS: u32 = 512;

fn baked_floor(light: Vec3) -> (Scene, BakedLight) {
    let mut scene = under_sky(0.0);
    let floor = add_floor(&mut scene, lambertian());
    let placed = scene.placed(floor).unwrap();
    let place = LightmapPlace {
        lightmap: 1,
        uvs: placed.mesh.indices.iter().map(|&index| placed.mesh.uvs[0][index as usize]).collect(),
        scale: Vec2::ONE,
        offset: Vec2::ZERO,
        mesh: placed.shape.mesh,
        world_from_object: placed.world_from_object,
    };
    let (lighting, places) = (scene.lighting().fingerprint(), [(floor, place)].into_iter().collect());
    let baked = BakedLight { lighting, lightmaps: lightmaps(light), places, ..BakedLight::default() };
    scene.set_baked_light(Some(baked.clone().into()));
    (scene, baked)
}

fn lightmaps(light: Vec3) -> Vec<Lightmap> {
    let count = (TEXELS * TEXELS) as usize;
    [Vec3::ZERO, light]
        .map(|it| Lightmap { size: [TEXELS; 2], light: vec![it; count].into(), slope: vec![[0; 4]; count] })
        .into()
}

#[test]
fn the_gpu_relights_as_the_cpu_does_and_gives_the_bake_back() {
    let (light, mut random) = (Vec3::new(2.0, 1.0, 0.5), fastrand::Rng::with_seed(1));
    let (mut scene, baked) = baked_floor(light);
    // More coarse texels than a row of their texture holds. Some are too dark to explain the fine ones.
    let ratios = (0..100 * 50).map(|_| [(); 4].map(|()| f16::from_f32(0.1 + random.f32()))).collect();
    let spot = |texel: u32| match Vec2::new((texel % TEXELS) as f32, (texel / TEXELS) as f32) / 64.0 {
        at if at.x > 5.0 => Spot::NOWHERE,
        at => Spot::new((at.y as u32 + 36) * 100 + at.x as u32 + 92, at.fract()),
    };
    let relight = Relight {
        spots: vec![Vec::from_iter((0..TEXELS * TEXELS).map(spot)); 2].into(),
        ratios,
        unit: Vec4::new(1.0, 2.0, 3.0, 0.5),
        width: 100,
        floor: 0.1,
        typical: Vec3::splat(0.7),
        low: Vec3::splat(0.2),
        brightest: 4.0,
        probes: None,
        reflections: Vec::new(),
    };
    let mut by_cpu = scene.clone();
    by_cpu.set_baked_light(Some(BakedLight { lighting: baked.lighting, ..relight.applied_to(&baked) }.into()));
    let mut renderer = renderer(&scene);
    scene.set_relight(Some(relight.into()));
    let (seen, truth) = (refreshed(&mut renderer, &scene), radiance(&by_cpu, &from_above()));
    for (seen, truth) in seen.pixels().iter().zip(truth.pixels()) {
        assert!((seen - truth).abs().max_element() <= 0.01 * truth.truncate().max_element(), "{seen} for {truth}");
    }
    assert!(!middle(&seen).abs_diff_eq(light, 0.1));
    scene.set_relight(None);
    assert_near(middle(&refreshed(&mut renderer, &scene)), light, 0.005);
}

#[test]
fn a_bake_like_the_last_arrives_band_by_band_and_another_at_once() {
    let (mut scene, baked) = baked_floor(Vec3::ONE);
    let mut renderer = renderer(&scene);
    renderer.spread_uploads(true);
    for (light, is_alike) in [(1.5, true), (0.2, true), (1e4, false), (1e-7, false)] {
        let light = Vec3::splat(light);
        scene.set_baked_light(Some(Arc::new(BakedLight { lightmaps: lightmaps(light), ..baked.clone() })));
        renderer.update(&scene);
        assert_eq!(renderer.is_uploading(), is_alike);
        (0..7).for_each(|_| renderer.update(&scene));
        assert!(!renderer.is_uploading());
        assert_near(middle(&renderer.still(&from_above(), [SIDE; 2], Channel::Baked, plain()).unwrap()), light, 0.005);
    }
}
