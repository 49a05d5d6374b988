//! What the keyer makes of a shot, alone and under each control.

use crate::{footage::*, is_near, key, keyer};
use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage, imageops};
use moodroom_video::{Backdrop, Controls, Error, Frame, Matte};
use std::time::Duration;

fn coverage(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

fn soft_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| (8..248).contains(&pixel[3])).count()
}

#[test]
fn a_screen_of_any_hue_is_cut_out_and_the_hair_kept() {
    let (mut keyer, mut random) = (keyer(), fastrand::Rng::with_seed(1));
    let others = [vec3(0.72, 0.74, 0.1), vec3(0.1, 0.65, 0.7), vec3(0.75, 0.15, 0.75), vec3(0.05, 0.3, 0.06)];
    for screen in [GREEN, BLUE].into_iter().chain(others) {
        let shirt = Vec3::splat(0.05 + 0.85 * random.f32());
        let shot = Shot { screen, shirt, shift: 80.0 * random.f32() - 40.0, noise: (0.012, random.u64(..)) };
        let (keyed, matte) = key(&mut keyer, shot.film(), Controls::default());
        assert!(matches!(matte, Matte::Keyed(_)) && shot.error(&keyed) < 4.5, "{screen}: {}", shot.error(&keyed));
        assert!((0..60).all(|x| (0..150).all(|y| keyed[(x, y)][3] == 0)) && keyed[CHEST][3] == 255, "{screen}");
    }
}

#[test]
fn a_garment_near_the_screens_hue_stays_solid_and_keeps_its_colour() {
    for (screen, shirt) in [(BLUE, vec3(0.48, 0.2, 0.7)), (GREEN, vec3(0.85, 0.8, 0.2)), (GREEN, vec3(0.1, 0.5, 0.5))] {
        let shot = Shot { screen, shirt, ..Shot::default() };
        let (plate, (keyed, _)) = (shot.film(), key(&mut keyer(), shot.film(), Controls::default()));
        assert!(is_near(keyed[CHEST].0, plate[CHEST].0, 5), "{:?} became {:?}", plate[CHEST], keyed[CHEST]);
    }
}

#[test]
fn a_grey_stripe_at_the_outline_of_a_strong_colour_stays_solid() {
    let mut plate = Shot { shirt: vec3(0.8, 0.35, 0.2), ..Shot::default() }.film();
    imageops::replace(&mut plate, &RgbaImage::from_pixel(40, 8, Rgba([150, 148, 140, 255])), 88, 320);
    let alpha = key(&mut keyer(), plate, Controls::default()).0[(100, 324)][3];
    assert!(alpha > 240, "{alpha}");
}

#[test]
fn heavy_spill_inside_the_subject_is_removed_and_makes_no_hole() {
    let mut plate = Shot { shirt: Vec3::splat(0.25), ..Shot::default() }.film();
    let patch = RgbaImage::from_pixel(30, 30, Rgba([60, 82, 62, 255]));
    imageops::replace(&mut plate, &patch, (CHEST.0 - 15).into(), (CHEST.1 - 15).into());
    let [red, green, blue, alpha] = key(&mut keyer(), plate, Controls::default()).0[CHEST].0;
    assert!(alpha == 255 && green <= red.max(blue) + 3, "{red} {green} {blue} {alpha}");
}

#[test]
fn footage_with_no_backdrop_or_with_its_own_alpha_is_left_as_it_is() {
    let mut random = fastrand::Rng::with_seed(2);
    let meadow =
        RgbaImage::from_fn(101, 75, |_, _| Rgba([random.u8(20..120), random.u8(90..200), random.u8(..80), 255]));
    let bars = RgbaImage::from_fn(140, 75, |x, _| {
        Rgba([2, 4, 1, 0].map(|bit| if (x / 20 + 1) & bit == bit { 255 } else { 9 }))
    });
    let sunset = RgbaImage::from_fn(64, 200, |_, y| Rgba([30, 210 - y as u8, 210, 255]));
    let walls = [Vec3::splat(0.8), vec3(0.7, 0.5, 0.35)].map(|screen| Shot { screen, ..Shot::default() }.film());
    let cut_out = RgbaImage::from_fn(33, 17, |x, _| Rgba([40, 180, 60, (x * 20).min(255) as u8]));
    let whole = [meadow, bars, sunset, RgbaImage::from_pixel(1, 1, Rgba([9, 9, 9, 255]))].into_iter().chain(walls);
    let mut keyer = keyer();
    for (picture, wanted) in whole.map(|picture| (picture, Matte::NoBackdrop)).chain([(cut_out, Matte::Own)]) {
        let (keyed, matte) = key(&mut keyer, picture.clone(), Controls::default());
        assert!(matte == wanted && keyed == picture, "{:?}: {matte:?}", picture.dimensions());
    }
}

/// `color` is given the height in the picture, from 0 at the top to 1, and a random number from 0 to 1.
fn view(color: impl Fn(f32, f32) -> Vec3) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(3);
    RgbaImage::from_fn(SIZE[0], SIZE[1], |_, y| {
        (color(y as f32 / SIZE[1] as f32, random.f32()).extend(1.0) * 255.0).as_u8vec4().to_array().into()
    })
}

fn lawn() -> RgbaImage {
    view(|down, random| if down < 0.45 { Vec3::splat(0.8) } else { vec3(0.3, 0.5, 0.22) * (0.85 + 0.3 * random) })
}

#[test]
fn skies_lawns_and_shirts_are_no_backdrops_and_poor_screens_are() {
    let sky = |top: Vec3, horizon| {
        view(move |down, _| if down < horizon { top.lerp(Vec3::ONE, 0.25 * down) } else { vec3(0.4, 0.38, 0.35) })
    };
    let shirt = Shot { screen: Vec3::splat(0.8), shirt: BLUE, shift: 110.0, ..Shot::default() }.film();
    let shirt = imageops::crop_imm(&shirt, 150, 40, 330, 320).to_image();
    let ordinary = [sky(vec3(0.2, 0.42, 0.8), 0.5), sky(vec3(0.48, 0.66, 0.9), 0.95), lawn(), shirt];
    for (index, picture) in ordinary.into_iter().enumerate() {
        assert_eq!(Backdrop::find(&picture.into()), None, "{index}");
    }

    let mut behind_a_desk = Shot::default().film();
    imageops::replace(&mut behind_a_desk, &RgbaImage::from_pixel(480, 170, Rgba([90, 85, 80, 255])), 0, 190);
    let mut in_a_wide_shot = view(|_, _| Vec3::splat(0.3));
    imageops::replace(&mut in_a_wide_shot, &*imageops::crop_imm(&Shot::default().film(), 60, 40, 360, 280), 60, 40);
    let pale = Shot { screen: vec3(0.42, 0.7, 0.46), ..Shot::default() };
    let grainy = Shot { screen: 0.5 * GREEN, noise: (0.04, 0), ..Shot::default() };
    let sky_blue = Shot { screen: vec3(0.2, 0.45, 0.8), shirt: vec3(0.25, 0.28, 0.4), ..Shot::default() };
    let screens = [behind_a_desk, in_a_wide_shot, pale.film(), grainy.film(), sky_blue.film()];
    for (index, picture) in screens.into_iter().enumerate() {
        assert!(Backdrop::find(&picture.into()).is_some(), "{index}");
    }
}

#[test]
fn a_cut_from_the_screen_to_a_lawn_leaves_the_lawn() {
    let mut keyer = keyer();
    let screen = Shot { screen: vec3(0.2, 0.66, 0.2), ..Shot::default() }.film();
    assert!(matches!(key(&mut keyer, screen, Controls::default()).1, Matte::Keyed(_)));
    assert_eq!(key(&mut keyer, lawn(), Controls::default()).1, Matte::NoBackdrop);
}

#[test]
fn a_still_subjects_matte_is_steadied_and_a_moving_one_leaves_no_trail() {
    let shot = |frame: u64, shift| Shot { noise: (0.03, frame), shift, ..Shot::default() };
    let timed = |frame, shift, step| Frame::from(shot(frame, shift).film()).at(Duration::from_millis(frame * step));
    let mut keyer = keyer();
    let mut flicker = |step| {
        let frames: Vec<_> =
            (0..4).map(|frame| key(&mut keyer, timed(frame, 0.0, step), Controls::default()).0).collect();
        frames[2].pixels().zip(frames[3].pixels()).map(|(one, other)| u32::from(one[3].abs_diff(other[3]))).sum::<u32>()
    };
    let (as_stills, as_video) = (flicker(1000), flicker(40));
    assert!(as_video * 3 < as_stills * 2, "{as_video} against {as_stills}");

    let [in_turn, alone] =
        [40, 0].map(|step| shot(4, 9.0).error(&key(&mut keyer, timed(4, 9.0, step), Controls::default()).0));
    assert!(in_turn < 1.05 * alone, "{in_turn} against {alone}");
}

#[test]
fn the_backdrop_is_held_when_the_subject_comes_close() {
    let (mut keyer, mut plate) = (keyer(), Shot::default().film());
    key(&mut keyer, plate.clone(), Controls::default());
    imageops::replace(&mut plate, &RgbaImage::from_pixel(440, 360, Rgba([30, 60, 190, 255])), 40, 0);
    let (keyed, _) = key(&mut keyer, plate, Controls::default());
    assert_eq!((keyed[(10, 100)][3], keyed[(300, 100)][3]), (0, 255));
}

#[test]
fn each_control_does_what_it_says() {
    let (mut keyer, plate, usual) = (keyer(), Shot::default().film(), Controls::default());
    let mut with = |controls| key(&mut keyer, plate.clone(), controls).0;
    let plain = with(usual);

    assert!(with(Controls { key: Backdrop::of_color([0, 255, 0]), ..usual }) == plain, "a rough colour is enough");
    assert!(with(Controls { keep_backdrop: true, ..usual }) == plate);
    let [red, _, blue, _] = plain[CHEST].0;
    assert!(is_near(with(Controls { tint: [255, 0, 128], ..usual })[CHEST].0, [red, 0, blue / 2, 255], 1));
    assert!(coverage(&with(Controls { cutoff: 0.4, ..usual })) < coverage(&plain) - 500.0);
    assert!(coverage(&with(Controls { color_feathering: 0.5, ..usual })) > coverage(&plain) + 500.0);
    assert!(soft_pixels(&with(Controls { sharpening: 0.8, ..usual })) < soft_pixels(&plain) / 2);
    let feathered = with(Controls { mask_feathering: 6.0, ..usual });
    assert!(
        soft_pixels(&feathered) > soft_pixels(&plain) + 3000 && (coverage(&feathered) - coverage(&plain)).abs() < 100.0
    );

    // Low down, the body's outline is nearly upright.
    let width = |picture: &RgbaImage| (0..SIZE[0]).filter(|&x| picture[(x, 358)][3] > 127).count() as i32;
    for shrink in [5, -5] {
        let lost = width(&plain) - width(&with(Controls { shrink: shrink as f32, ..usual }));
        assert!((lost - 2 * shrink).abs() <= 2, "{shrink}: {lost}");
    }
    let cropped = with(Controls { crop: [0.5, 0.0, 0.0, 0.25], ..usual });
    assert_eq!([(239, 130), (240, 130), (240, 269), (240, 270)].map(|at| cropped[at][3]), [0, 255, 255, 0]);
    let matte = with(Controls { show_matte: true, ..usual });
    assert!(matte.pixels().zip(plain.pixels()).all(|(grey, it)| is_near(grey.0, [it[3], it[3], it[3], 255], 1)));
}

#[test]
fn despill_can_be_turned_off_and_its_luminance_given_back() {
    let (mut keyer, plate) = (keyer(), Shot { shirt: vec3(0.5, 0.57, 0.5), noise: (0.0, 0), ..Shot::default() }.film());
    let mut chest = |despill, despill_luminance| {
        key(&mut keyer, plate.clone(), Controls { despill, despill_luminance, ..Controls::default() }).0[CHEST].0
    };
    let luma =
        |[red, green, blue, _]: [u8; 4]| Vec3::from([red, green, blue].map(f32::from)).dot(vec3(0.299, 0.587, 0.114));
    assert!(is_near(chest(0.0, 0.0), plate[CHEST].0, 1));
    assert!(
        luma(chest(1.0, 0.0)) < luma(plate[CHEST].0) - 6.0
            && (luma(chest(1.0, 1.0)) - luma(plate[CHEST].0)).abs() < 1.0
    );
}

#[test]
fn the_texture_has_mips_and_a_frame_past_the_limits_is_refused() {
    let mut keyer = keyer();
    let frame = imageops::crop_imm(&Shot::default().film(), 0, 0, 477, 359).to_image().into();
    keyer.begin(&frame);
    keyer.draw(&frame, &Controls::default()).unwrap();
    let texture = keyer.texture().unwrap().texture();
    assert_eq!((texture.width(), texture.height(), texture.mip_level_count()), (477, 359, 4));
    assert!(matches!(keyer.draw(&RgbaImage::new(8193, 1).into(), &Controls::default()), Err(Error::TooLarge { .. })));
}
