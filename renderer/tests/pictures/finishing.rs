//! The final pass against published formulas, and the passes that lead to it.

use crate::*;
use moodroom_renderer::{
    Grade,
    assets::{Image, Slot, Sun, linear_from_srgb, linear_from_srgb8, srgb_from_linear},
    glam::{Mat3, Quat},
};
use wgpu::TextureFormat;

const SAMPLES: [[f32; 3]; 6] = [[0.02; 3], [0.18; 3], [0.5, 0.2, 0.05], [0.1, 0.9, 1.4], [4.0, 0.3, 0.1], [12.0; 3]];

fn f16_from_bytes(pixel: &[u8]) -> Vec3 {
    Vec3::from([0, 2, 4].map(|at| half::f16::from_le_bytes([pixel[at], pixel[at + 1]]).into()))
}

/// What the final pass makes of each sample, as linear values in a float target.
fn check(settings: Settings, formula: impl Fn(Vec3) -> Vec3, tolerance: f32) {
    let mut scene = Scene::new();
    let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, settings));
    for light in SAMPLES.map(Vec3::from) {
        scene.set_sky(Sky::Uniform(light));
        renderer.update(&scene);
        let bytes = frame(&mut renderer, &mut view, &from_above(), TextureFormat::Rgba16Float);
        assert_near(f16_from_bytes(&bytes[..8]), formula(light).clamp(Vec3::ZERO, Vec3::ONE), tolerance);
    }
}

#[test]
fn pbr_neutral_matches_the_khronos_specification() {
    let formula = |color: Vec3| {
        let (fresnel, start, desaturation, least) = (0.04, 0.76, 0.15, color.min_element());
        let color = color - if least <= 2.0 * fresnel { least - least * least / (4.0 * fresnel) } else { fresnel };
        let peak = color.max_element();
        if peak <= start {
            return color;
        }
        let new_peak = 1.0 - (1.0 - start) * (1.0 - start) / (peak + 1.0 - 2.0 * start);
        let kept = 1.0 / (desaturation * (peak - new_peak) + 1.0);
        color * new_peak / peak * kept + new_peak * (1.0 - kept)
    };
    check(Settings { tone_mapping: ToneMapping::Neutral, ..plain() }, formula, 0.003);
}

#[test]
fn aces_matches_hills_fit() {
    let into = Mat3::from_cols_array(&[0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777]);
    let out =
        Mat3::from_cols_array(&[1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602]);
    let curve = |v: f32| (v * v + 0.024_578_6 * v - 0.000_090_537) / (0.983_729 * v * v + 0.432_951 * v + 0.238_081);
    check(Settings { tone_mapping: ToneMapping::Aces, ..plain() }, |color| out * (into * color).map(curve), 0.003);
}

/// The exact sigmoid, which the shader's polynomial approximates: slope 2 at middle grey, powers 3 and 3.25.
#[test]
fn agx_matches_sobotkas_curve() {
    let inset = Mat3::from_cols_array(&[
        0.842_479, 0.042_328, 0.042_376, 0.078_434, 0.878_469, 0.078_434, 0.079_224, 0.079_166, 0.879_143,
    ]);
    let curve = |light: f32| {
        let (x, pivot) = ((((light / 0.18).log2() + 10.0) / 16.5).clamp(0.0, 1.0), 10.0 / 16.5);
        let (span, power) = if x < pivot { (pivot, 3.0) } else { (1.0 - pivot, 3.25) };
        let scale = (0.5_f32.powf(-power) - f32::powf(2.0 * span, -power)).powf(-1.0 / power);
        0.5 + 2.0 * (x - pivot) / (1.0 + (2.0 * (x - pivot).abs() / scale).powf(power)).powf(1.0 / power)
    };
    let formula = |color: Vec3| (inset.inverse() * (inset * color).map(curve)).max(Vec3::ZERO).powf(2.2);
    check(Settings { tone_mapping: ToneMapping::AgX, ..plain() }, formula, 0.06);
}

#[test]
fn grading_is_the_asc_colour_decision_list() {
    let (lift, gamma, gain) = (Vec3::new(0.05, 0.0, -0.03), Vec3::new(0.8, 1.0, 1.4), Vec3::new(1.2, 0.9, 1.0));
    let formula = |color: Vec3| {
        let sloped = (color.min(Vec3::ONE).map(srgb_from_linear) * gain + lift).clamp(Vec3::ZERO, Vec3::ONE);
        let graded = Vec3::from([0, 1, 2].map(|channel| sloped[channel].powf(1.0 / gamma[channel])));
        let luma = graded.dot(Vec3::new(0.2126, 0.7152, 0.0722));
        (luma + 0.6 * (graded - luma)).map(linear_from_srgb)
    };
    check(
        Settings { grade: Grade { lift, gamma, gain, saturation: 0.6, ..Grade::default() }, ..plain() },
        formula,
        0.004,
    );
}

#[test]
fn white_balance_makes_d50_white_and_the_vignette_darkens_corners_alone() {
    let settings = Settings { grade: Grade { temperature: 5003.0, ..Grade::default() }, ..plain() };
    let d50 = Vec3::new(1.1764, 0.9757, 0.7218) * 0.5;
    let mut scene = Scene::new();
    scene.set_sky(Sky::Uniform(d50));
    assert_near(middle(&still(&scene, &from_above(), Channel::Final, settings)), 0.5, 0.015);

    let settings = Settings { grade: Grade { vignette: 0.5, ..Grade::default() }, ..plain() };
    let picture = still(&under_sky(1.0), &from_above(), Channel::Final, settings);
    assert_near(middle(&picture), 1.0, 0.005);
    assert_near(picture.pixel(0, 0).unwrap().truncate(), 0.53, 0.02);
}

fn sunny_balls() -> Scene {
    let mut scene = Scene::new();
    add_floor(&mut scene, Material::matte(Vec3::splat(0.5)));
    for (x, color) in [(-1.0, Vec3::X), (0.0, Vec3::splat(0.02)), (1.0, Vec3::ONE)] {
        add(
            &mut scene,
            Mesh::sphere(0.5, 24, 12),
            Material { roughness: 0.3, ..Material::matte(color) },
            Vec3::new(x, 0.5, 0.0),
        );
    }
    scene
}

#[test]
fn srgb_linear_and_float_targets_show_one_picture() {
    let scene = sunny_balls();
    let mut renderer = renderer(&scene);
    let mut draw =
        |format| frame(&mut renderer, &mut View::new(&GPU, Settings::default()), &Camera::framing(&scene), format);
    let (srgb, linear, float) =
        (draw(TextureFormat::Rgba8UnormSrgb), draw(TextureFormat::Bgra8Unorm), draw(TextureFormat::Rgba16Float));
    assert!(srgb.iter().any(|&byte| byte < 40) && srgb.iter().any(|&byte| (100..200).contains(&byte)));
    for ((srgb, linear), float) in srgb.chunks(4).zip(linear.chunks(4)).zip(float.chunks(8)) {
        let exact = f16_from_bytes(float).map(srgb_from_linear) * 255.0;
        for bytes in [[srgb[0], srgb[1], srgb[2]], [linear[2], linear[1], linear[0]]] {
            assert!(Vec3::from(bytes.map(f32::from)).abs_diff_eq(exact, 1.5), "{bytes:?} for {exact}");
        }
    }
}

#[test]
fn dither_keeps_the_mean_of_a_dark_value_between_two_steps() {
    let scene = under_sky(linear_from_srgb(10.4 / 255.0));
    let bytes = frame(
        &mut renderer(&scene),
        &mut View::new(&GPU, Settings { dither: true, ..plain() }),
        &from_above(),
        TextureFormat::Rgba8Unorm,
    );
    let mean = bytes.iter().step_by(4).map(|&byte| f32::from(byte)).sum::<f32>() / (SIDE * SIDE) as f32;
    assert!((mean - 10.4).abs() < 0.05, "{mean}");
}

#[test]
fn one_bad_pixel_leaves_the_rest_of_the_frame_alone() {
    let with_speck = |speck: Material, anti_aliasing| {
        let mut scene = sunny_balls();
        add(&mut scene, Mesh::plane(Vec2::splat(4.0 / SIDE as f32)), speck, Vec3::Y * 1.5);
        let (mut renderer, mut view) =
            (renderer(&scene), View::new(&GPU, Settings { anti_aliasing, ..Settings::default() }));
        frame(&mut renderer, &mut view, &from_above(), TextureFormat::Rgba8Unorm);
        frame(&mut renderer, &mut view, &from_above(), TextureFormat::Rgba8Unorm)
    };
    for anti_aliasing in [AntiAliasing::Fast, AntiAliasing::Temporal] {
        let clean = with_speck(glowing(Vec3::ZERO), anti_aliasing);
        let specks = [
            glowing(Vec3::NAN),
            Material { clearcoat: 1.0, base_color: Vec4::NAN, ..Material::default() },
            glowing(Vec3::INFINITY),
        ];
        for (speck, most) in specks.into_iter().zip([2, 2, 8]) {
            let differences = with_speck(speck, anti_aliasing).into_iter().zip(&clean).map(|(a, &b)| a.abs_diff(b));
            let far_from_it =
                differences.enumerate().filter(|(byte, _)| (*byte as u32 / 4 / SIDE).abs_diff(MIDDLE) > 12);
            let worst = far_from_it.map(|(_, difference)| difference).max().unwrap();
            assert!(worst <= most, "{worst} with {anti_aliasing:?}");
        }
    }
}

#[test]
fn automatic_exposure_is_right_in_the_first_frame_at_any_brightness_and_keeps_dark_things_dark() {
    let shown = |lux: f32, albedo: f32| {
        let mut scene = under_sky(0.0);
        add_floor(&mut scene, Material::matte(Vec3::splat(albedo)));
        scene.set_sun(Sun::new(Vec3::Y, lux));
        middle(&still(
            &scene,
            &from_above(),
            Channel::Final,
            Settings { exposure: Settings::default().exposure, ..plain() },
        ))
    };
    [0.003, 5.0, 100_000.0].into_iter().for_each(|lux| assert_near(shown(lux, 1.0), 0.85, 0.02));
    assert!(shown(5.0, 0.02).x < 0.25);
}

#[test]
fn bloom_moves_light_and_adds_none_and_spares_what_is_below_its_threshold() {
    let mut scene = under_sky(0.0);
    add(&mut scene, Mesh::plane(Vec2::splat(0.5)), glowing(Vec3::splat(0.9)), Vec3::ZERO);
    let bloomed = |threshold, intensity, scatter| {
        let settings = Settings { bloom: Bloom { threshold, intensity, scatter }, ..plain() };
        renderer(&scene).still(&from_above(), [128; 2], Channel::Final, settings).unwrap()
    };
    let total = |picture: &Picture| picture.pixels().iter().sum::<Vec4>().truncate();
    let (none, tight, wide) = (bloomed(0.0, 0.0, 0.0), bloomed(0.0, 0.5, 0.1), bloomed(0.0, 0.5, 0.9));
    [&tight, &wide].into_iter().for_each(|picture| assert_near(total(picture), total(&none), 0.02));
    assert!(at(&wide, 0.8, 0.0).x > 2.0 * at(&tight, 0.8, 0.0).x && at(&tight, 0.3, 0.0).x > 0.01);
    assert_eq!(largest_difference(&none, &bloomed(1.0, 0.5, 0.9)), 0.0);
}

#[test]
fn each_anti_aliasing_beats_none_and_a_still_beats_four_times_supersampling() {
    let mut scene = under_sky(0.0);
    for (turn, x) in [(0.1, -1.0), (0.9, 1.0)] {
        let bar = add(&mut scene, Mesh::plane(Vec2::new(0.6, 2.0)), glowing(Vec3::ONE), Vec3::X * x);
        scene.edit(bar, |bar| bar.transform.rotation = Quat::from_rotation_y(turn));
    }
    let mut renderer = renderer(&scene);
    let mut draw = |across: u32, anti_aliasing| {
        let picture = renderer
            .still(&from_above(), [SIDE * across; 2], Channel::Final, Settings { anti_aliasing, ..plain() })
            .unwrap();
        let sample = |pixel: u32, i: u32| {
            picture.pixel(pixel % SIDE * across + i % across, pixel / SIDE * across + i / across).unwrap().x
        };
        let mean = |pixel| (0..across * across).map(|i| sample(pixel, i)).sum::<f32>() / (across * across) as f32;
        (0..SIDE * SIDE).map(mean).collect::<Vec<_>>()
    };
    let truth = draw(12, AntiAliasing::None);
    let error = |picture: Vec<f32>| picture.iter().zip(&truth).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let [none, fast, averaged] =
        [AntiAliasing::None, AntiAliasing::Fast, AntiAliasing::Temporal].map(|mode| error(draw(1, mode)));
    let supersampled = error(draw(2, AntiAliasing::None));

    let mut view = View::new(&GPU, Settings { anti_aliasing: AntiAliasing::Temporal, ..plain() });
    let frames = [0; 16].map(|_| frame(&mut renderer, &mut view, &from_above(), TextureFormat::Rgba16Float));
    let live = error(frames[15].chunks(8).map(|pixel| f16_from_bytes(pixel).x).collect());
    assert!(
        fast < 0.7 * none && live < 0.5 * none && averaged < supersampled,
        "{none} {fast} {live} {averaged} {supersampled}"
    );
}

#[test]
fn temporal_anti_aliasing_stays_near_a_still_while_the_camera_or_a_ball_moves() {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    for (camera_step, ball_step) in [(0.043, 0.0), (0.0, 0.11), (0.043, 0.043)] {
        let mut scene = under_sky(0.0);
        let checks = scene.add_image(Image::from_fn([128; 2], |x, y| [if (x ^ y) & 8 == 0 { 255 } else { 0 }; 4]));
        add(
            &mut scene,
            Mesh::plane(Vec2::splat(8.0)),
            glowing(Vec3::Y).with_texture(Slot::Emissive, checks),
            Vec3::ZERO,
        );
        let ball = add(&mut scene, Mesh::sphere(0.4, 16, 8), glowing(Vec3::X), Vec3::new(-1.2, 1.0, 0.0));
        let settings = Settings { anti_aliasing: AntiAliasing::Temporal, ..plain() };
        let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, settings));
        let (mut camera, mut last) = (Camera::looking_at(Vec3::new(-0.5, 5.0, 1.0), Vec3::X * -0.5), Vec::new());
        for _ in 0..20 {
            camera.world_from_view.translation.x += camera_step;
            scene.edit(ball, |ball| ball.transform.translation.x += ball_step);
            renderer.update(&scene);
            last = frame(&mut renderer, &mut view, &camera, format);
        }
        let truth = renderer.still(&camera, [SIDE; 2], Channel::Final, settings).unwrap();
        let miss = |(seen, truth): (&[u8], &Vec4)| {
            (Vec2::from([seen[0], seen[1]].map(linear_from_srgb8)) - Vec2::new(truth.x, truth.y)).abs()
        };
        let mean = last.chunks(4).zip(truth.pixels()).map(miss).sum::<Vec2>() / (SIDE * SIDE) as f32;
        // Red is the ball, which covers 0.045 of the picture; green is the checked floor.
        assert!(mean.x < 0.015 && mean.y < 0.05, "{mean} at steps of {camera_step} and {ball_step}");
    }
}
