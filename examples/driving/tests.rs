//! The simulator with no window: a scripted driver works it by the pointer and the keys, as a player does.

mod driver;

use crate::{
    attempt::Fault,
    bodywork,
    car::{Car, MAX_RPM, TRACK, WHEELBASE, WHEELS},
    engine, menu,
};
use driver::{Driver, LEGS, Leg};
use glam::{Vec2, Vec3, vec2, vec3};
use moodroom_assets::{Material, Mesh, Object, Picker, Scene};
use moodroom_audio::RATE;
use moodroom_renderer::{Channel, Gpu, Renderer, Settings};
use moodroom_window::{Input, KeyCode as Key};

const BAY: usize = 0;
const PARALLEL: usize = 1;
const HILL: usize = 2;

/// A car on an endless plain.
struct Rig(Car, Picker);

impl Rig {
    fn new(presses: &[Key]) -> Self {
        let plain = Picker::new(&Scene::new());
        let mut car = Car::parked(Vec2::ZERO, 0.0, &plain);
        presses.iter().for_each(|&key| car.press(key));
        Self(car, plain)
    }

    fn hold(&mut self, keys: &[Key], seconds: f32) -> &Car {
        let mut input = Input::default();
        keys.iter().for_each(|&key| input.set_key(key, true));
        (0..(seconds * 120.0) as u32).for_each(|_| self.0.drive(&input, &self.1, 1.0 / 120.0));
        &self.0
    }
}

#[test]
fn the_turning_circle_is_within_one_percent_of_the_formula() {
    // At speed the lock is less, so these are circles of three sizes, both ways and backward.
    let turns: [(Key, &[Key]); 5] = [
        (Key::Digit1, &[Key::KeyA]),
        (Key::Digit1, &[Key::KeyD]),
        (Key::KeyR, &[Key::KeyD]),
        (Key::Digit1, &[Key::KeyD, Key::KeyW]),
        (Key::Digit2, &[Key::KeyA, Key::KeyW]),
    ];
    for (gear, keys) in turns {
        let mut rig = Rig::new(&[gear, Key::Space]);
        let (inner, angles) = (usize::from(keys[0] == Key::KeyD), rig.hold(keys, 30.0).wheel_angles());
        let (alpha, beta) = (angles[1 - inner].abs(), angles[inner].abs());
        assert!(((1.0 / alpha.tan() - 1.0 / beta.tan()) / (TRACK / WHEELBASE) - 1.0).abs() < 1e-4);

        let path = Vec::from_iter((0..600).map(|_| rig.hold(keys, 0.05).on_map(WHEELS)[inner]));
        let diameter = path.iter().map(|point| point.distance(path[0])).fold(0.0, f32::max);
        let formula = (WHEELBASE / alpha.tan() - TRACK) / beta.cos();
        println!("measured {:.4} m, formula {formula:.4} m", diameter / 2.0);
        assert!((diameter / 2.0 / formula - 1.0).abs() < 0.01, "{gear:?} {keys:?}");
    }
}

#[test]
fn the_wheel_returns_to_the_centre_and_the_brakes_stop_the_car() {
    let mut rig = Rig::new(&[]);
    assert_eq!(rig.hold(&[Key::KeyW], 3.0).travelled, 0.0, "the handbrake holds it");
    rig.0.press(Key::Space);
    assert!(rig.hold(&[Key::KeyA], 2.0).steering > 0.99);
    assert_eq!(rig.hold(&[], 3.0).steering, 0.0);
    let first = rig.hold(&[Key::KeyW], 9.0).speed;
    rig.0.press(Key::KeyE);
    assert!(rig.hold(&[Key::KeyW], 9.0).speed > 1.5 * first);
    assert_eq!(rig.hold(&[Key::KeyS], 3.0).speed, 0.0);
}

#[test]
fn the_pitch_is_one_plus_the_share_of_the_revs() {
    const SECONDS: usize = 8;
    let loudest_tone = |car: &Car| {
        let (sound, mut frames) = (engine::sound(), vec![[0.0; 2]; SECONDS * RATE as usize]);
        engine::follow(&sound, car);
        sound.render(&mut frames);
        assert!(frames.as_flattened().iter().all(|sample| sample.abs() < 1.0));
        let fft = realfft::RealFftPlanner::new().plan_fft_forward(frames.len());
        let mut bins = fft.make_output_vec();
        fft.process(&mut Vec::from_iter(frames.iter().map(|frame| frame[0])), &mut bins).unwrap();
        (0..bins.len()).max_by(|&a, &b| bins[a].norm().total_cmp(&bins[b].norm())).unwrap() as f32 / SECONDS as f32
    };
    let at_rest = loudest_tone(&Car::default());
    for (gear, keys, seconds) in
        [(Key::KeyN, &[][..], 1.0), (Key::Digit1, &[Key::KeyW], 1.8), (Key::KeyN, &[Key::KeyW], 5.0)]
    {
        let mut rig = Rig::new(&[gear, Key::Space]);
        let car = rig.hold(keys, seconds);
        let (measured, formula) = (loudest_tone(car) / at_rest, 1.0 + car.rpm / MAX_RPM);
        println!("{:.0} rpm: measured {measured:.4}, formula {formula:.4}", car.rpm);
        assert!((measured / formula - 1.0).abs() < 0.002);
    }
}

#[test]
fn a_good_run_passes_each_course_on_a_fast_machine_and_a_slow_one() {
    let mut driver = Driver::for_exams();
    for dt in [1.0 / 60.0, 1.0 / 12.0] {
        driver.dt = dt;
        for (course, legs) in LEGS.into_iter().enumerate() {
            driver.start(course);
            legs.iter().for_each(|leg| driver.follow(leg));
            let card = driver.card();
            println!("{card:?}");
            assert_eq!([&card[0], &card[2]], ["PASSED: 100 points", "No faults"]);
        }
    }
}

#[test]
fn a_run_over_a_line_fails_each_course_for_that_reason() {
    let mut driver = Driver::for_exams();
    for course in 0..LEGS.len() {
        driver.start(course);
        driver.hold(&[Key::KeyA], 12.0);
        let card = driver.card();
        assert_eq!([&card[0], &card[2]], ["FAILED: 70 points", "Touched a line: −30"]);
        assert_eq!(driver.faults(), [Fault::Line]);
    }
}

#[test]
fn a_stop_costs_points_once_it_has_lasted_two_seconds() {
    let mut driver = Driver::for_exams();
    driver.start(BAY);
    for (stop, faults) in [(1.5, 0), (8.0, 1), (3.0, 2), (3.0, 3)] {
        driver.hold(&[], 1.5);
        driver.hold(&[Key::KeyS], stop);
        assert_eq!(driver.faults(), vec![Fault::Stop; faults]);
    }
    assert_eq!(driver.card()[2], "Stopped on the way, 3 times: −30");
}

#[test]
fn letting_the_handbrake_off_with_no_throttle_rolls_back() {
    let mut driver = Driver::for_exams();
    driver.start(HILL);
    driver.follow(&LEGS[HILL][0]);
    driver.hold(&[], 5.0);
    assert_eq!(driver.faults(), [], "the stop was asked for");
    driver.hold(&[Key::Space], 5.0);
    assert_eq!(driver.card()[2], "Rolled back, 2 times: −30");
}

#[test]
fn reversing_down_the_hill_for_a_run_at_it_is_rolling_back() {
    let mut driver = Driver::for_exams();
    driver.start(HILL);
    driver.follow(&LEGS[HILL][0]);
    driver.hold(&[Key::KeyR], 0.1);
    driver.hold(&[Key::Space], 5.0);
    assert_eq!(driver.card()[2], "Rolled back, 2 times: −30");
}

#[test]
fn a_driver_who_overshoots_on_the_hill_may_reverse_to_the_place() {
    let mut driver = Driver::for_exams();
    driver.start(HILL);
    driver.follow(&Leg(Key::Digit1, &[&[0.0, 24.0], &[0.0, 4.5]], false));
    driver.follow(&Leg(Key::KeyR, &[&[0.0, 4.0], &[0.0, 7.2]], true));
    assert_eq!((driver.school.attempt.tasks_done, driver.faults()), (1, vec![]));
}

#[test]
fn the_stop_before_reversing_is_free() {
    let mut driver = Driver::for_exams();
    for course in [BAY, PARALLEL] {
        driver.start(course);
        driver.follow(&LEGS[course][0]);
        driver.hold(&[Key::KeyS], 6.0);
        driver.follow(&LEGS[course][1]);
        assert_eq!(driver.card()[0], "PASSED: 100 points");
    }
}

#[test]
fn a_driver_may_reverse_before_the_outline_is_reached() {
    let mut driver = Driver::for_exams();
    driver.start(PARALLEL);
    driver.follow(&Leg(Key::Digit1, &[&[-13.5, 26.0], &[-13.5, 12.0]], false));
    assert_eq!(driver.school.attempt.tasks_done, 0);
    driver.hold(&[Key::KeyR], 1.0);
    assert_eq!(driver.school.attempt.tasks_done, 1);
}

#[test]
fn parking_nose_first_fails() {
    let mut driver = Driver::for_exams();
    driver.start(PARALLEL);
    driver.follow(&LEGS[PARALLEL][0]);
    // Only the direction is on trial, so it comes in through the end of a space with no lines.
    driver.school.attempt.course.lines.clear();
    driver.school.attempt.car = Car::parked(vec2(-10.45, 23.0), 0.0, &driver.school.yard.ground);
    driver.follow(&Leg(Key::Digit1, &[&[-10.45, 23.0], &[-10.45, 15.5]], true));
    let card = driver.card();
    assert_eq!([&card[0], &card[2]], ["FAILED: 70 points", "Went in forward: −30"]);
}

#[test]
fn a_cone_stops_the_car_and_costs_points_once() {
    let mut driver = Driver::new();
    driver.start(BAY);
    driver.school.attempt.car = Car::parked(vec2(-34.5, 1.0), 0.0, &driver.school.yard.ground);
    driver.school.attempt.course.lines.clear();
    driver.hold(&[], 0.1);
    driver.hold(&[Key::KeyR, Key::Space, Key::KeyW], 2.0);
    assert_eq!(driver.faults(), [Fault::Crash]);
}

#[test]
fn a_change_of_hour_leaves_the_result_card_up() {
    let mut driver = Driver::for_exams();
    driver.start(BAY);
    driver.hold(&[Key::KeyA], 12.0);
    driver.hold(&[Key::KeyH], 0.1);
    assert_eq!(driver.card()[0], "FAILED: 70 points");
}

#[test]
fn running_out_of_time_fails() {
    let mut driver = Driver::for_exams();
    driver.start(BAY);
    driver.hold(&[Key::KeyS], driver.school.attempt.course.seconds - 1.0);
    assert_eq!(driver.faults(), []);
    driver.hold(&[Key::KeyS], 2.0);
    assert_eq!(driver.card()[2], "Ran out of time: −30");
}

#[test]
fn practice_goes_on_after_a_fault_and_the_wall_stops_the_car() {
    let mut driver = Driver::new();
    driver.start(BAY);
    driver.hold(&[Key::KeyA], 2.0);
    driver.hold(&[Key::KeyW], 20.0);
    assert!([Fault::Line, Fault::Crash].iter().all(|it| driver.faults().contains(it)) && driver.school.menu.is_none());
    let at = driver.school.attempt.car.world_from_car.translation;
    assert!(at.x > -42.0 && at.z > -32.0 && driver.school.attempt.car.speed < 0.1, "{at}");

    driver.hold(&[Key::Escape], 0.1);
    assert!(driver.school.menu.is_some() && !driver.school.is_closed);
    driver.hold(&[], 0.1);
    driver.hold(&[Key::Escape], 0.1);
    assert!(driver.school.is_closed);
}

#[test]
fn the_night_lights_the_headlights() {
    let mut driver = Driver::new();
    let is_lit = |scene: &Scene| scene.object(scene.find("headlights").unwrap()).unwrap().visible;
    assert!(!is_lit(&driver.school.scene));
    while driver.school.elements.weather().hour < 20.0 {
        driver.click(menu::Choice::Hour);
    }
    assert!(is_lit(&driver.school.scene));
}

#[test]
fn the_driver_sees_what_is_behind_on_the_left_in_the_left_mirror() {
    const SIZE: [u32; 2] = [320, 200];
    let (mut driver, gpu) = (Driver::new(), Gpu::headless().unwrap());
    driver.start(BAY);
    driver.hold(&[Key::KeyC], 0.1);
    let (settings, school) = (driver.school.seen_with(Settings::default()), &mut driver.school);
    let (scene, viewport) = (&mut school.scene, school.camera.viewport(SIZE));
    let magenta = scene.add_material(Material { unlit: true, ..Material::matte(vec3(1.0, 0.0, 1.0)) });
    let post = scene.add_mesh(Mesh::cuboid(vec3(1.0, 3.0, 1.0))).unwrap();
    let behind = school.attempt.car.world_from_car.transform_point3(vec3(-2.8, 0.0, 3.0));
    scene.add(Object::shape(post, magenta).at(behind));

    let mut mirrors = bodywork::mirrors(&gpu, scene).unwrap();
    let (mut renderer, mut encoder) =
        (Renderer::new(&gpu, scene).unwrap(), gpu.device.create_command_encoder(&Default::default()));
    mirrors.iter_mut().for_each(|mirror| mirror.draw(&mut renderer, &mut encoder, scene, &viewport, settings).unwrap());
    gpu.queue.submit([encoder.finish()]);
    let picture = renderer.still(&school.camera, SIZE, Channel::Final, settings).unwrap().to_rgba8();
    assert_eq!(renderer.problems(), []);

    let glass = scene.world_from_object(scene.find("left mirror").unwrap()).unwrap().transform_point3(Vec3::ZERO);
    let middle = viewport.screen_from_world(glass).unwrap().x;
    let posts = picture.iter().enumerate().filter(|(_, [red, green, blue, _])| *red.min(blue) > 150 && *green < 80);
    let offsets = Vec::from_iter(posts.map(|(at, _)| (at % 320) as f32 - middle));
    assert!(offsets.len() > 10 && offsets.iter().all(|offset| (-20.0..3.0).contains(offset)), "{offsets:?}");
}
