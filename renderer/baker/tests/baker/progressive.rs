//! Previews, progress, cancelling, threads and caches.

use crate::*;
use moodroom_assets::{Light, LightKind, PaintLayer, TILE_SIDE};
use moodroom_baker::{BakeError, Baker, cache_key};
use std::sync::Arc;

/// A lit room, and a canvas on its floor.
fn studio() -> (Scene, ObjectId) {
    let mut scene = under(0.0);
    add(&mut scene, room(Vec3::splat(2.0)), grey(0.6), Vec3::ZERO);
    let canvas = add(&mut scene, square(1.8), grey(0.6), Vec3::Y * -0.9);
    scene.add(Object::light(Light::new(LightKind::Point, 5.0)));
    (scene, canvas)
}

fn paint_red(scene: &mut Scene, canvas: ObjectId) {
    let mesh = scene.placed(canvas).unwrap().mesh;
    let uvs = mesh.indices.iter().map(|&index| mesh.uvs[0][index as usize]).collect();
    let tiles = [([0, 0], Arc::new([[40_000, 0, 0, u16::MAX]; TILE_SIDE * TILE_SIDE]))].into_iter().collect();
    scene.set_paint(canvas, Some(PaintLayer { tiles, ..PaintLayer::blank(uvs, [1, 1]) }));
}

#[test]
fn the_last_light_is_the_same_with_previews_and_on_any_number_of_threads() {
    let (scene, canvas) = studio();
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let direct = pool(1).install(|| bake(&scene, Quality::Draft)).unwrap();

    let baker = Baker::new(&scene, Quality::Draft);
    let progress = baker.progress();
    let steps: Vec<_> = pool(5).install(|| baker.map(|light| (light.unwrap(), progress.fraction())).collect());
    let [(preview, early), (last, 1.0)] = &steps[..] else { panic!("not a preview and a whole") };
    assert!(*last == direct && *preview != direct);
    assert!((0.1..0.9).contains(early));
    assert!(Arc::ptr_eq(&preview.places[&canvas].uvs, &last.places[&canvas].uvs));
}

#[test]
fn a_large_scene_is_sketched_first_in_its_real_layout() {
    let mut scene = under(0.0);
    let hall = add(&mut scene, room(Vec3::splat(8.0)), Material { emissive: Vec3::ONE, ..grey(0.5) }, Vec3::ZERO);
    let mut baker = Baker::new(&scene, Quality::Good);
    let sketch = Baked::new(&scene, baker.next().unwrap().unwrap());
    sketch.all_around(Vec3::ZERO).for_each(|light| assert_near(light, 2.0, 0.1));
    assert!(baker.progress().fraction() < 0.1);
    assert!(Arc::ptr_eq(&sketch.light.places[&hall].uvs, &baker.next().unwrap().unwrap().places[&hall].uvs));
}

#[test]
fn a_cancelled_bake_ends_with_one_error() {
    let mut baker = Baker::new(&studio().0, Quality::Best);
    baker.progress().cancel();
    assert_eq!(baker.by_ref().map(Result::err).collect::<Vec<_>>(), [Some(BakeError::Cancelled)]);
    assert_eq!(baker.finish().err(), Some(BakeError::Cancelled));
}

#[test]
fn paint_makes_the_room_blush_from_the_first_preview() {
    let (mut scene, canvas) = studio();
    let (before, key) = (Arc::new(bake(&scene, Quality::Draft).unwrap()), cache_key(&scene, Quality::Draft));
    paint_red(&mut scene, canvas);
    assert_ne!(cache_key(&scene, Quality::Draft), key);

    let lights = Baker::new(&scene, Quality::Draft).starting_from(before.clone());
    let lights: Vec<_> = lights.map(|light| Baked::new(&scene, light.unwrap())).collect();
    let [preview, last] = [0, 1].map(|step| lights[step].seen(Vec3::ZERO, Vec3::X));
    assert!(last.x > 1.1 * last.y, "{last}");
    assert!(preview.abs_diff_eq(last, 0.03 * last.x), "{preview} for {last}");
    assert!(Arc::ptr_eq(&lights[0].light.places[&canvas].uvs, &before.places[&canvas].uvs));
    assert!(lights[1].light == bake(&scene, Quality::Draft).unwrap());
}

#[test]
fn cached_light_comes_back_and_a_damaged_cache_is_an_error() {
    let (scene, canvas) = studio();
    let baked = Baked::draft(&scene);
    let bytes = baked.light.to_bytes(&scene);
    let mut again = studio().0;
    assert_eq!(cache_key(&again, Quality::Draft), cache_key(&scene, Quality::Draft));
    let read = Baked::new(&again, BakedLight::from_bytes(&bytes, &again).unwrap());
    read.all_around(Vec3::ZERO).zip(baked.all_around(Vec3::ZERO)).for_each(|(read, own)| assert_near(read, own, 0.003));
    assert_eq!((&read.light.probes, read.light.lighting), (&baked.light.probes, baked.light.lighting));

    for at in [0, 17, 30, bytes.len() / 2, bytes.len() - 1] {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert!(
            BakedLight::from_bytes(&flipped, &again).is_err() && BakedLight::from_bytes(&bytes[..at], &again).is_err()
        );
    }
    again.edit(canvas, |canvas| canvas.transform.translation.x = 0.01);
    assert!(BakedLight::from_bytes(&bytes, &again).is_err());
    assert_ne!(cache_key(&again, Quality::Draft), cache_key(&scene, Quality::Draft));
}
