//! Paint from afar, and thick paint.

use crate::*;
use moodroom_renderer::assets::{MAX_RELIEF, PaintLayer, Sun, TILE_SIDE};
use std::{f32::consts::PI, ops::Range, sync::Arc};

const TILES: u16 = 24;
const TEXELS: usize = TILES as usize * TILE_SIDE;

/// A white floor that lies on a square of its layer, whose every texel `paint` gives.
fn painted_floor(island: Range<usize>, paint: impl Fn(usize, usize) -> [u16; 4]) -> (Scene, ObjectId) {
    let mut scene = under_sky(1.0);
    let floor = add_floor(&mut scene, lambertian());
    let mesh = scene.placed(floor).unwrap().mesh;
    let uv = |&index: &u32| (mesh.uvs[0][index as usize] * island.len() as f32 + island.start as f32) / TEXELS as f32;
    let mut layer = PaintLayer::blank(mesh.indices.iter().map(uv).collect(), [TILES; 2]);
    for at in (0..TILES).flat_map(|x| (0..TILES).map(move |y| [x, y])) {
        let [x, y] = at.map(|at| usize::from(at) * TILE_SIDE);
        layer.tiles.insert(at, Arc::new(std::array::from_fn(|i| paint(x + i % TILE_SIDE, y + i / TILE_SIDE))));
    }
    scene.set_paint(floor, Some(layer));
    (scene, floor)
}

#[test]
fn nothing_from_past_an_islands_gutter_shows_at_any_distance() {
    let (island, gutter) = (107..1429, 99..1437);
    let is_own = |x, y| gutter.contains(&x) && gutter.contains(&y);
    let (scene, _) = painted_floor(island, |x, y| if is_own(x, y) { [0, 0, 9000, 65535] } else { [65535; 4] });
    let mut renderer = renderer(&scene);
    for (height, shift) in [1.0, 2.0, 4.0, 9.0].into_iter().flat_map(|it| (0..5).map(move |shift| (it, shift))) {
        let corner = Vec3::new(2.0, 0.0, -2.0) + Vec3::ONE * height * shift as f32 / (5 * SIDE) as f32;
        let projection = Projection::Orthographic { height, near: 0.0, far: 20.0 };
        let camera = Camera { projection, ..Camera::looking_at(corner + Vec3::Y * 10.0, corner) };
        let picture = renderer.still(&camera, [SIDE; 2], Channel::Radiance, plain()).unwrap();
        let on_floor = Vec::from_iter(picture.pixels().iter().filter(|pixel| pixel.z < 0.99));
        assert!(on_floor.len() > 500 && on_floor.iter().all(|pixel| pixel.x < 0.002), "a seam {height} m high");
    }
}

#[test]
fn distant_stripes_blend_to_their_mean() {
    let (scene, _) = painted_floor(0..TEXELS, |x, _| [0, 0, 0, if x % 32 < 8 { 65535 } else { 0 }]);
    let picture = renderer(&scene).still(&from_above(), [23; 2], Channel::Radiance, plain()).unwrap();
    (3..20).for_each(|x| assert_near(picture.pixel(x, 11).unwrap().truncate(), 0.75, 0.01));
}

#[test]
fn thick_paint_is_lit_by_its_slope() {
    let (mut scene, floor) = painted_floor(0..TEXELS, |_, _| [65535; 4]);
    let toward_sun = Vec3::new(0.8, 0.5, -0.33).normalize();
    scene.set_sky(Sky::Uniform(Vec3::ZERO));
    scene.set_sun(Sun::new(toward_sun, PI));
    let mut renderer = renderer(&scene);
    let flat = middle(&refreshed(&mut renderer, &scene));

    // It rises along +x and falls along +z, the ways that the floor's columns and rows run.
    let (steps, at) = ([500, -300], [TILES / 2; 2]);
    let height = |i: usize| 20_000 + steps[0] * (i % TILE_SIDE) as i32 + steps[1] * (i / TILE_SIDE) as i32;
    *scene.relief_tile_mut(floor, at).unwrap() = std::array::from_fn(|i| height(i) as u16);
    let (texel, rise) = (4.0 / TEXELS as f32, steps.map(|steps| steps as f32 * MAX_RELIEF / 65535.0));
    let (normal, centre) = (Vec3::new(-rise[0], texel, -rise[1]).normalize(), Vec3::new(32.0, 0.0, 32.0) * texel);
    let close = Camera::looking_at(centre + Vec3::Y * 0.1, centre);
    renderer.update(&scene);
    let thick = middle(&renderer.still(&close, [SIDE; 2], Channel::Radiance, plain()).unwrap());
    assert_near(thick, flat * normal.dot(toward_sun) / toward_sun.y, 0.01);
    assert!(thick.x < 0.93 * flat.x);
}

#[test]
fn paint_that_was_laid_and_taken_off_bit_by_bit_looks_as_if_loaded_whole() {
    let (mut scene, floor) = painted_floor(0..TEXELS, |_, _| [0; 4]);
    scene.set_paint(floor, scene.paint(floor).map(|layer| PaintLayer::blank(layer.uvs.clone(), layer.size)));
    scene.set_sun(Sun::new(Vec3::new(0.8, 0.5, -0.33).normalize(), PI));
    let (mut follower, mut rng) = (renderer(&scene), fastrand::Rng::with_seed(5));
    for _ in 0..150 {
        let (at, level) = ([(); 2].map(|()| rng.u16(10..14)), rng.u16(..));
        let [columns, rows] = [(); 2].map(|()| rng.usize(..3) * 31..64 - rng.usize(..2) * 31);
        let texels = rows.flat_map(|row| columns.clone().map(move |column| row * TILE_SIDE + column));
        match rng.u8(..5) {
            0 => scene.remove_paint_tile(floor, at),
            1 => scene.remove_relief_tile(floor, at),
            2 => texels.for_each(|texel| scene.relief_tile_mut(floor, at).unwrap()[texel] = level / 8),
            _ => texels.for_each(|texel| scene.paint_tile_mut(floor, at).unwrap()[texel] = [level, 0, 0, 65535]),
        }
        follower.update(&scene);
    }
    let mut fresh = renderer(&scene);
    for height in [0.3, 0.8, 2.0, 6.0] {
        let projection = Projection::Orthographic { height, near: 0.0, far: 20.0 };
        let camera = Camera { projection, ..Camera::looking_at(Vec3::Y * 10.0, Vec3::ZERO) };
        let [followed, whole] =
            [&mut follower, &mut fresh].map(|it| it.still(&camera, [SIDE; 2], Channel::Radiance, plain()).unwrap());
        assert!(followed.pixels() == whole.pixels(), "{height} m high");
        assert!(whole.pixels().iter().any(|pixel| pixel.y < 0.5));
    }
}

#[test]
fn spared_paint_looks_the_same_from_afar_and_from_close_by_once_it_has_arrived() {
    let (mut scene, floor) = painted_floor(0..TEXELS, |x, y| [(x * y * 97) as u16, (x * 9000) as u16, 0, 65535]);
    *scene.relief_tile_mut(floor, [TILES / 2; 2]).unwrap() = std::array::from_fn(|i| (i * i % 3000) as u16);
    scene.set_sun(Sun::new(Vec3::ONE.normalize(), PI));
    let [mut whole, mut sparing] = [renderer(&scene), renderer(&Scene::new())];
    sparing.spread_uploads(true);
    sparing.update(&scene);
    for (height, is_near) in [(3.0, false), (1.6, true), (0.08, true)] {
        let camera = Camera::looking_at(Vec3::Y * height, Vec3::ZERO);
        let look = |it: &mut Renderer| it.still(&camera, [SIDE; 2], Channel::Radiance, plain()).unwrap();
        look(&mut sparing);
        assert_eq!(sparing.is_uploading(), is_near, "{height} m up");
        while sparing.is_uploading() {
            sparing.update(&scene);
            scene.paint_tile_mut(floor, [TILES / 2 - 1; 2]).unwrap().rotate_left(5);
        }
        [&mut whole, &mut sparing].into_iter().for_each(|it| it.update(&scene));
        let [seen, right] = [&mut sparing, &mut whole].map(look);
        assert!(seen.pixels().iter().zip(right.pixels()).all(|(a, b)| a.abs_diff_eq(*b, 0.01)), "{height} m up");
    }
}
