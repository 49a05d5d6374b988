//! What a headset asks of the picture: its encoding, depth, size and hidden area.

use super::*;
use moodroom_renderer::{Error, assets::linear_from_srgb8};
use wgpu::TextureFormat::{Depth16Unorm, Depth24PlusStencil8, Depth32Float, Rgba8Unorm, Rgba16Float};

/// The top left `size` pixels.
fn part(eye: &Eye, size: [u32; 2]) -> Eye {
    eye.chunks(SIZE[0] as usize).take(size[1] as usize).flat_map(|row| &row[..size[0] as usize]).copied().collect()
}

/// A white wall 2 m ahead of the first of the cameras and 4 m ahead of the second, in front of the lower half of each.
fn wall() -> (Scene, [Camera; 2]) {
    let mut scene = under_sky(0.25);
    add(&mut scene, Mesh::cuboid(vec3(20.0, 10.0, 1.0)), glowing(Vec3::ONE), vec3(0.0, -5.0, -0.5));
    let projection = Projection::Frustum { min: vec2(-1.0, -0.5), max: vec2(0.5, 0.5), near: 0.1 };
    (scene, [2.0, 4.0].map(|z| Camera { projection, ..Camera::looking_at(Vec3::Z * z, Vec3::ZERO) }))
}

#[test]
fn srgb_linear_and_float_targets_hold_the_same_light_and_dither_keeps_its_mean() {
    // Between two steps of both encodings, and dark, where a linear step is wide.
    const NITS: f32 = 5.3 / 255.0;
    let decoded: fn(f32) -> f32 = |encoded| linear_from_srgb8((encoded * 255.0).round() as u8);
    let cases = [
        (Rgba8UnormSrgb, true, decoded),
        (Rgba8Unorm, false, decoded),
        (Rgba8Unorm, true, |linear| linear),
        (Rgba16Float, true, |linear| linear),
    ];
    for mut rig in Rig::on_both_devices(&under_sky(NITS), Settings { dither: true, ..plain() }) {
        for (format, linear, light_of) in cases {
            for eye in rig.draw(&odd_eyes(HEAD), StereoTarget { linear, ..StereoTarget::new(&rig.layers(format)) }) {
                let mean = eye.iter().map(|pixel| light_of(pixel.y)).sum::<f32>() / eye.len() as f32;
                assert!((mean / NITS - 1.0).abs() < 0.01, "{mean} in {format:?}, linear: {linear}");
            }
        }
    }
}

#[test]
fn depth_is_near_over_distance_in_any_format() {
    let (scene, cameras) = wall();
    for mut rig in Rig::on_both_devices(&scene, plain()) {
        let color = rig.layers(Rgba8UnormSrgb);
        for format in [Depth32Float, Depth16Unorm, Depth24PlusStencil8] {
            let depth = rig.layers(format);
            rig.draw(&cameras, StereoTarget { depth: Some(&depth), size: [32, 24], ..StereoTarget::new(&color) });
            // The last cannot be read back.
            for (eye, distance) in (0..).zip([2.0, 4.0]).filter(|_| !format.has_stencil_aspect()) {
                let seen = part(&rig.read(&depth, eye), [32, 24]);
                let (sky, wall) = seen.split_at(seen.len() / 2);
                assert!(sky.iter().all(|depth| depth.x == 0.0), "{format:?}");
                assert!(wall.iter().all(|depth| (depth.x - 0.1 / distance).abs() < 2e-5), "{format:?}");
            }
        }
    }
}

#[test]
fn a_smaller_picture_is_that_of_a_smaller_target_and_keeps_the_views_textures() {
    const SMALL: [u32; 2] = [40, 30];
    let (scene, cameras) = (everything(), odd_eyes(HEAD));
    // The glow and frosted glass are finer in larger targets, so single pixels differ.
    let mean_difference =
        |a: &Eye, b: &Eye| a.iter().zip(b).map(|(a, b)| (a - b).abs().max_element()).sum::<f32>() / a.len() as f32;
    let settings = Settings { exposure: Exposure::Automatic { compensation: 0.0 }, ..every_pass(AntiAliasing::Fast) };
    let settings = Settings { bloom: Settings::default().bloom, ..settings };
    let mut rig = Rig::new(&MULTIVIEW, &scene, settings);
    let expected = rig.draw(&cameras, StereoTarget::new(&rig.gpu.stereo_target("small", SMALL, Rgba8UnormSrgb)));
    rig.stereo(&cameras);
    let depth = rig.view.depth(1).unwrap().clone();
    rig.view.cut();
    let seen = rig.draw(&cameras, StereoTarget { size: SMALL, ..StereoTarget::new(&rig.layers(Rgba8UnormSrgb)) });
    assert_eq!(rig.view.depth(1), Some(&depth));
    for (seen, expected) in seen.iter().zip(&expected) {
        let difference = mean_difference(&part(seen, SMALL), expected);
        assert!(difference < 0.005, "{difference}");
    }
}

#[test]
fn history_and_glow_stay_in_place_and_even_when_the_size_changes() {
    let ((scene, cameras), bloom) = (wall(), Bloom { threshold: 0.0, intensity: 0.5, scatter: 0.0 });
    let mut rig = Rig::new(&MULTIVIEW, &scene, Settings { anti_aliasing: AntiAliasing::Temporal, bloom, ..plain() });
    let color = rig.layers(Rgba16Float);
    for size in [SIZE, [32, 24], [48, 36], [32, 24], SIZE] {
        for eye in rig.draw(&cameras, StereoTarget { size, ..StereoTarget::new(&color) }) {
            let seen = part(&eye, size);
            let quarter = seen.len() / 4;
            seen[..quarter].iter().for_each(|sky| assert_near(sky.truncate(), 0.25, 0.02));
            seen[3 * quarter..].iter().for_each(|wall| assert_near(wall.truncate(), 1.0, 0.02));
        }
    }
}

#[test]
fn the_hidden_area_is_black_and_far_and_the_rest_is_as_without_it() {
    let (scene, cameras) = wall();
    let band = |from, to| [[from, -1.0], [to, -1.0], [to, 1.0], [from, -1.0], [from, 1.0], [to, 1.0]].map(Vec2::from);
    // The left eye's first 16 columns, and the right eye's last 32.
    let (left, right) = (band(-1.0, -0.625), [band(-0.25, 0.0), band(0.0, 0.5)].concat());
    for mut rig in Rig::on_both_devices(&scene, plain()) {
        let (whole, color, depth) = (rig.stereo(&cameras), rig.layers(Rgba8UnormSrgb), rig.layers(Depth32Float));
        let target = StereoTarget { hidden: [&left, &right], depth: Some(&depth), ..StereoTarget::new(&color) };
        let masked = rig.draw(&cameras, target);
        for (eye, columns) in [0..16, 32..64].into_iter().enumerate() {
            for (at, depth) in rig.read(&depth, eye as u32).into_iter().enumerate() {
                let is_hidden = columns.contains(&(at % SIZE[0] as usize));
                assert_eq!(masked[eye][at], if is_hidden { Vec4::ZERO } else { whole[eye][at] }, "{eye}, {at}");
                assert!(!is_hidden || depth.x == 0.0);
            }
        }
    }
}

#[test]
fn two_targets_and_two_views_of_layers_get_what_one_texture_does() {
    let cameras = odd_eyes(HEAD);
    let mut rig = Rig::new(&MULTIVIEW, &everything(), every_pass(AntiAliasing::Fast));
    let (expected, layers) = (rig.stereo(&cameras), rig.layers(Rgba8UnormSrgb));
    let apart = [0, 1].map(|_| rig.gpu.target("eye", SIZE, Rgba8UnormSrgb));
    let sliced = [0, 1].map(|base_array_layer| {
        let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
        layers.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            base_array_layer,
            array_layer_count,
            ..Default::default()
        })
    });
    for (targets, layers) in [(apart, [0, 0]), (sliced, [0, 1])] {
        rig.submit(|renderer, encoder, view| {
            renderer.draw_stereo(encoder, view, &cameras, targets.each_ref()).unwrap()
        });
        (0..2).for_each(|eye| assert_alike(&rig.read(targets[eye].texture(), layers[eye]), &expected[eye], eye));
    }
}

#[test]
fn targets_that_do_not_fit_are_errors() {
    let Rig { gpu, mut renderer, mut view } = Rig::new(&GPU, &under_sky(1.0), plain());
    let (color, flat) = (gpu.stereo_target("eyes", SIZE, Rgba8Unorm), gpu.target("eye", SIZE, Rgba8Unorm));
    let (small, whole) = (gpu.stereo_target("depth", [8, 8], Depth32Float), StereoTarget::new(&color));
    let faults = [
        (StereoTarget::new(flat.texture()), "two layers"),
        (StereoTarget { depth: Some(&color), ..whole }, "depth format"),
        (StereoTarget { depth: Some(&small), ..whole }, "colour texture's size"),
        (StereoTarget { size: [0, 8], ..whole }, "each side"),
        (StereoTarget { size: [8, SIZE[1] + 1], ..whole }, "each side"),
        (StereoTarget::new(&small), "Depth32Float"),
    ];
    for (target, cause) in faults {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let error: Error = renderer.draw_layers(&mut encoder, &mut view, &odd_eyes(HEAD), &target).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
