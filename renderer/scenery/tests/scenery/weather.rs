//! The sky, its drift, lamps and rain.

use glam::{Vec2, Vec3};
use moodroom_assets::{
    Camera, Content, Light, LightKind, Material, Mesh, Object, ObjectId, Picker, Scene, Sky, Sun, luminance,
};
use moodroom_renderer::{AntiAliasing, Channel, Gpu, Picture, Renderer, Settings};
use moodroom_scenery::{Climate, Daylight, Lamps, Precipitation, Weather};
use std::time::{Duration, Instant};

fn clear(hour: f32) -> Weather {
    Weather { hour, cloud: 0.0, ..Weather::default() }
}

fn block(scene: &mut Scene, size: [f32; 3], at: [f32; 3]) -> ObjectId {
    let mesh = scene.add_mesh(Mesh::cuboid(size.into())).unwrap();
    let material = scene.add_material(Material::matte(Vec3::splat(0.3)));
    scene.add(Object::shape(mesh, material).at(Vec3::from(at)))
}

/// A closed hut on a field, four metres square, with a skylight if one is asked for.
fn hut(has_skylight: bool) -> Scene {
    let mut scene = Scene::new();
    block(&mut scene, [100.0, 0.2, 100.0], [0.0, -0.1, 0.0]);
    for side in [-1.0, 1.0] {
        block(&mut scene, [0.2, 3.0, 4.0], [2.0 * side, 1.5, 0.0]);
        block(&mut scene, [4.0, 3.0, 0.2], [0.0, 1.5, 2.0 * side]);
        block(&mut scene, [if has_skylight { 1.6 } else { 2.8 }, 0.2, 4.2], [1.3 * side, 3.1, 0.0]);
    }
    scene
}

fn still(gpu: &Gpu, scene: &Scene, camera: &Camera, channel: Channel, settings: Settings) -> Picture {
    let mut renderer = Renderer::new(gpu, scene).unwrap();
    let settings = Settings { anti_aliasing: AntiAliasing::None, ambient_occlusion: false, ..settings };
    let picture = renderer.still(camera, [160, 120], channel, settings).unwrap();
    assert_eq!(renderer.problems(), []);
    picture
}

fn mean(picture: &Picture) -> f32 {
    picture.pixels().iter().map(|pixel| luminance(pixel.truncate())).sum::<f32>() / picture.pixels().len() as f32
}

/// The weather and the level of each step, with the first that was there already.
fn steps(climate: &mut Climate, seconds: f32) -> Vec<(Weather, f32)> {
    let (step, start) = (|light: &Daylight| (light.weather, luminance(light.level)), Instant::now());
    let mut steps = vec![step(climate.daylight())];
    while !climate.is_settled() {
        assert!(climate.update(seconds).is_none());
        // No time passes while a step is worked out.
        steps.push(loop {
            assert!(start.elapsed() < Duration::from_secs(300));
            std::thread::sleep(Duration::from_millis(1));
            if let Some(light) = climate.update(0.0) {
                break step(light);
            }
        });
    }
    steps
}

#[test]
fn a_drift_through_twilight_takes_its_time_however_few_steps_the_machine_makes() {
    for (seconds, hour) in [(0.1, 23.0), (0.5, 23.0), (0.25, 18.5), (0.5, 16.0)] {
        let mut climate = Climate::new(Weather::default());
        climate.drift_to(Some(clear(hour)), 6.0);
        let taken = (steps(&mut climate, seconds).len() - 1) as f32 * seconds;
        assert!((5.5..=7.0).contains(&taken), "{taken} s to {hour} in steps of {seconds} s");
    }
}

#[test]
fn the_sun_rises_in_the_east_at_six_and_stands_at_the_latitudes_complement_at_noon() {
    assert!(clear(6.0).toward_sun().abs_diff_eq(Vec3::X, 1e-5));
    assert!(clear(18.0).toward_sun().abs_diff_eq(Vec3::NEG_X, 1e-5));
    let noon = clear(12.0).toward_sun();
    assert!((noon.y.asin().to_degrees() - (90.0 - 41.1)).abs() < 1e-3 && noon.z > 0.0);
    let afternoon = Daylight::new(Weather::default()).sun;
    assert!(afternoon.toward.abs_diff_eq(Vec3::new(-0.78, 0.47, 0.41), 3e-3));
    assert!((luminance(afternoon.illuminance) - 30_000.0).abs() < 300.0);
}

#[test]
fn noon_is_blue_sunset_is_red_night_is_moonlit_and_an_overcast_day_has_no_sun() {
    let [noon, sunset, night] = [12.0, 17.8, 22.0].map(|hour| Daylight::new(clear(hour)));
    let (zenith, glow) = (noon.sky.radiance(Vec3::Y), sunset.sky.radiance(sunset.sun.toward));
    assert!(zenith.z > 2.0 * zenith.x && glow.x > 2.0 * glow.z, "{zenith} and {glow}");
    assert!(night.sun.toward == night.weather.toward_moon() && night.level.z > night.level.x);
    assert!(luminance(night.level) < luminance(noon.level) / 500.0);
    let overcast = Daylight::new(Weather { cloud: 1.0, ..clear(12.0) });
    assert!(luminance(overcast.sun.illuminance) < 1.0 && luminance(overcast.level) > 0.2 * luminance(noon.level));
}

#[test]
fn any_weather_gives_sound_light_and_the_hour_goes_the_shorter_way() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..24 {
        let mut any = || random.choice([0.0, 1.0, -3.0, f32::NAN, f32::INFINITY, 0.3, 0.7]).unwrap();
        let weather =
            Weather { cloud: any(), wind: any(), fog: any(), rain: any(), snow: any(), ..clear(any() * 25.0) };
        let Daylight { level, sun, fog, .. } = Daylight::new(weather);
        assert!([level, sun.illuminance, fog.color].iter().all(|it| it.is_finite() && it.min_element() > 0.0));
    }
    assert_eq!(clear(23.0).lerp(clear(3.0), 0.5).hour, 1.0);
}

#[test]
fn no_step_flashes_however_sudden_the_change_and_a_scene_gets_its_own_light_back() {
    let assert_gentle = |steps: &[(Weather, f32)], dark: f32| {
        for &[(from, before), (to, after)] in steps.array_windows() {
            let changes = Vec2::new((after + dark) / (before + dark), (to.lamps + 0.05) / (from.lamps + 0.05));
            assert!(changes.max(changes.recip()).max_element() < 1.1, "{changes} at {to:?}");
        }
    };
    let (mut climate, dusk) =
        (Climate::new(Weather { lamps: 0.3, ..clear(17.8) }), Weather { lamps: 1.0, ..clear(18.2) });
    climate.drift_to(Some(dusk), 0.0);
    let drift = steps(&mut climate, 1.0 / 30.0);
    assert!(drift.len() > 10 && drift.last().unwrap().0 == dusk);
    assert_gentle(&drift, 1.0);

    let mut scene = Scene::new();
    scene.set_daylight(Some(Sun::new(Vec3::Y, 2.0)), Some(Sky::Uniform(Vec3::ONE)));
    let mut climate = Climate::over(scene.lighting());
    for goal in [Some(Weather { cloud: 1.0, lamps: 1.0, ..clear(15.0) }), None] {
        climate.drift_to(goal, 0.0);
        assert_gentle(&steps(&mut climate, 1.0 / 30.0), 0.0);
        assert_eq!(climate.is_own(), goal.is_none());
    }
    assert!(climate.daylight().sun.illuminance.abs_diff_eq(Vec3::splat(2.0), 1e-4));
}

#[test]
fn lamps_go_by_their_names_and_come_back_as_bright_as_they_were_last_set() {
    let mut scene = Scene::new();
    let [lamp, clamp, hidden] = ["Floor_Lamp.001", "clamp", "lantern"]
        .map(|name| scene.add(Object::light(Light::new(LightKind::Point, 8.0)).named(name)));
    scene.edit(hidden, |light| light.visible = false);
    let bulb = scene.add_material(Material { name: "Bulbs".into(), emissive: Vec3::ONE, ..Material::default() });
    let shining = |scene: &Scene| scene.lighting().lamps.iter().map(|it| it.light.intensity).collect::<Vec<_>>();
    let mut lamps = Lamps::default();
    lamps.dim(&mut scene, 0.0);
    assert!(shining(&scene) == [8.0] && scene.object(clamp).unwrap().visible);
    lamps.dim(&mut scene, 0.5);
    assert!(shining(&scene) == [4.0, 8.0] && scene.material(bulb).unwrap().emissive == Vec3::splat(0.5));
    scene.edit(lamp, |lamp| lamp.content = Content::Light(Light::new(LightKind::Point, 20.0)));
    lamps.dim(&mut scene, 0.25);
    assert_eq!(shining(&scene), [5.0, 8.0]);
}

#[test]
fn rain_and_snow_are_seen_outside_a_hut_and_never_in_it() {
    let gpu = Gpu::headless().unwrap();
    let storm = Weather { rain: 1.0, snow: 1.0, wind: 1.0, ..Weather::default() };
    let shows = |has_skylight, eye: Vec3| {
        let (mut scene, camera) = (hut(has_skylight), Camera::looking_at(eye, eye + Vec3::new(0.0, -0.3, -1.0)));
        scene.set_sky(Sky::Uniform(Vec3::ONE));
        let dry = still(&gpu, &scene, &camera, Channel::Radiance, Settings::default());
        let picker = Picker::new(&scene);
        Precipitation::add_to(&mut scene, &picker, eye, &storm);
        dry.pixels() != still(&gpu, &scene, &camera, Channel::Radiance, Settings::default()).pixels()
    };
    let (inside, outside) = (Vec3::new(0.0, 1.6, 1.7), Vec3::new(0.0, 1.6, 8.0));
    assert_eq!([shows(false, inside), shows(true, inside), shows(false, outside)], [false, false, true]);
}

#[test]
fn night_stays_dark_under_automatic_exposure_and_snow_whitens_the_ground() {
    let gpu = Gpu::headless().unwrap();
    let picture = |weather, channel, snow| {
        let (mut scene, mut daylight) = (hut(false), Daylight::new(weather));
        daylight.open_air.snow = snow;
        daylight.shine_on(&mut scene);
        let camera = Camera::looking_at(Vec3::new(9.0, 2.0, 0.0), Vec3::new(11.0, 0.0, 0.0));
        mean(&still(&gpu, &scene, &camera, channel, daylight.seen_with(Settings::default())))
    };
    let [day, night] = [12.0, 22.0].map(|hour| picture(clear(hour), Channel::Final, 0.0));
    assert!(night < 0.6 * day && night > 0.05 * day, "{night} by night and {day} by day");
    let [bare, white] = [0.0, 1.0].map(|snow| picture(clear(12.0), Channel::Radiance, snow));
    assert!((white / bare - 0.88 / 0.3).abs() < 0.3, "{white} with snow and {bare} without");
}
