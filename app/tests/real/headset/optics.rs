//! Where things appear in each eye, and in which colours.

use super::{
    monado::{EYE, Monado, with_monado},
    rig::{BETWEEN_EYES, HEAD},
};
use crate::{
    desktop::{Desktop, Screenshot},
    pulse::wait_until,
    visit::Visit,
};
use glam::{Quat, UVec2, Vec2, Vec3};
use moodroom_studio::Pose;
use std::{fs, ops::Range};

/// Monado's screen shows this many degrees across and down for each eye, whatever lenses the program is told of.
const FIELD: Vec2 = Vec2::new(85.0, 88.87);
const WINDOW: [u32; 2] = [640, 480];
/// Matte and evenly lit, with nothing but the wall in view, so that every lens meters the same exposure.
const WALL: &str = "version = 1
start = { eye = [0, 1.6, 0], target = [0, 1.6, -1], fov = 60 }
sun = { toward = [0, 0.2, 1], lux = 5000 }
sky = { nits = [0, 0, 0] }
materials = { matte = { roughness = 1 } }
objects = [
  { name = 'floor', plane = [1, 1] },
  { name = 'wall', sheet = [14, 14], at = [0, 1.6, -4], color = '#909090', material = 'matte', movable = true },
";

fn write_wall(monado: &Monado, things: impl IntoIterator<Item = (Vec3, f32, &'static str)>) {
    let line =
        |(at, side, color)| format!("{{ sheet = [{side}, {side}], at = {at}, color = '{color}', movable = true }},\n");
    fs::write(monado.home.join("wall.toml"), format!("{WALL}{}]", String::from_iter(things.into_iter().map(line))))
        .unwrap();
}

/// The pixel of Monado's screen that shows a point.
fn on_screen(point: Vec3, head: Pose, eye: u32) -> Vec2 {
    let seen = head.matrix().inverse().transform_point3(point) - Vec3::X * (eye as f32 - 0.5) * BETWEEN_EYES;
    let (size, reach) = (UVec2::from(EYE).as_vec2(), FIELD.map(|angle| (angle / 2.0).to_radians().tan()));
    size * (Vec2::new(eye as f32 + 0.5, 0.5) + 0.5 * Vec2::new(seen.x, -seen.y) / -seen.z / reach)
}

fn rgb(screenshot: &Screenshot, pixel: Vec2) -> [u8; 3] {
    let &[blue, green, red] = screenshot.pixel(pixel.as_uvec2().into()) else { unreachable!() };
    [red, green, blue]
}

/// The middle of the pixels in these columns where one channel is far the strongest.
fn middle(screenshot: &Screenshot, columns: Range<u32>, channel: usize) -> Vec2 {
    let pixels = columns.flat_map(|x| (0..EYE[1]).map(move |y| UVec2::new(x, y).as_vec2() + 0.5));
    let is_of_it = |&pixel: &Vec2| {
        let color = rgb(screenshot, pixel);
        (0..3).all(|other| other == channel || color[channel].saturating_sub(color[other]) > 80)
    };
    let found: Vec<Vec2> = pixels.filter(is_of_it).collect();
    found.iter().sum::<Vec2>() / found.len() as f32
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn each_eye_sees_things_where_its_place_and_its_lens_put_them() {
    with_monado("headset::optics::each_eye_sees_things_where_its_place_and_its_lens_put_them", |mut monado| {
        // Red is near, and the eyes see it 33 pixels apart. Green is far, and they see it 4 apart.
        let things = [(Vec3::new(-0.05, 1.7, -0.5), 0.04, "#ff0000"), (Vec3::new(0.8, 0.4, -3.9), 0.3, "#00ff00")];
        write_wall(&monado, things);
        let is_right = |monado: &Monado, head: Pose| {
            let screenshot = monado.screenshot();
            let pairs = [0, 1].into_iter().flat_map(|eye| [(eye, 0), (eye, 1)]).map(|(eye, thing)| {
                (middle(&screenshot, eye * EYE[0]..(eye + 1) * EYE[0], thing), on_screen(things[thing].0, head, eye))
            });
            let pairs: Vec<_> = pairs.collect();
            println!("seen and expected: {pairs:.1?}");
            pairs.iter().all(|(seen, expected)| seen.distance(*expected) < 1.5)
        };
        let mut visit = monado.visit(&mut monado.run("medium", &["wall.toml"]));
        wait_until("the parallax is right", || is_right(&monado, Pose::at(HEAD)));

        let turned = Pose { position: HEAD + Vec3::new(0.05, -0.03, 0.1), orientation: Quat::from_rotation_z(0.2) };
        monado.rig.head(turned).lenses([40.0, 25.0, 30.0, 45.0]).show(&mut visit);
        let beyond_the_lens = Vec2::new(EYE[0] as f32 - 60.0, EYE[1] as f32 / 2.0);
        wait_until("the picture is cropped", || rgb(&monado.screenshot(), beyond_the_lens).iter().all(|&it| it < 40));
        wait_until("nothing is out of place", || is_right(&monado, turned));
    });
}

#[test]
#[ignore = "needs Monado: ./dev test --real"]
fn the_eyes_and_the_mirror_have_the_desktop_s_colours_in_every_format() {
    with_monado("headset::optics::the_eyes_and_the_mirror_have_the_desktop_s_colours_in_every_format", |monado| {
        let patches = [(-1.6, "#303030"), (-1.1, "#c05030"), (-0.6, "#3070c0")]
            .map(|(x, color)| (Vec3::new(x, 1.6, -3.99), 0.4, color));
        write_wall(&monado, patches);
        let desktop = Desktop::start(WINDOW);
        let in_window = |focal_length: f32| {
            let (screenshot, centre) = (desktop.screenshot(), UVec2::from(WINDOW).as_vec2() / 2.0);
            patches.map(|(at, ..)| rgb(&screenshot, centre + Vec2::X * focal_length * at.x / -at.z))
        };
        let mut plain = monado.moodroom();
        plain.args(["run", "--events", "wall.toml"]).current_dir(&monado.home).env("DISPLAY", &desktop.display);
        let mut run = |format| monado.run("high", &["wall.toml", "--xr-format", format]);
        let runs = ["srgb", "float", "linear"].map(&mut run);
        let visit = Visit::of(&mut plain, "desktop");
        let truth = in_window(WINDOW[1] as f32 / 2.0 / 30_f32.to_radians().tan());
        visit.quit(&desktop);
        assert!(truth[0][0] > 15 && truth[1][0] > truth[1][2] + 60, "{truth:?}");

        // A gamma too many or too few is off by 40 or more.
        let is_true = |seen: [[u8; 3]; 3]| {
            println!("{seen:?} for {truth:?}");
            seen.as_flattened().iter().zip(truth.as_flattened()).all(|(seen, &truth)| seen.abs_diff(truth) <= 6)
        };
        for mut run in runs {
            let in_eye = |eye| patches.map(|(at, ..)| rgb(&monado.screenshot(), on_screen(at, Pose::at(HEAD), eye)));
            wait_until("the last visit has gone from view", || !is_true(in_eye(0)));
            let visit = monado.visit(run.env("DISPLAY", &desktop.display));
            wait_until("the eyes' colours are right", || is_true(in_eye(0)) && is_true(in_eye(1)));
            let focal_length = WINDOW[0] as f32 / 2.0 / (FIELD.x / 2.0).to_radians().tan();
            wait_until("the mirror's are", || is_true(in_window(focal_length)));
            visit.quit(&desktop);
        }
    });
}
