use super::*;
use moodroom_assets::Sky;
use moodroom_scenery::Lamps;

const DEEP: Vec3 = Vec3::new(0.0, 0.0, 1.0);
const SLOPE: f32 = 0.25;

/// Blue water over a red bed, which comes up to the shore at x = 0.
fn pond(wind: Vec2, rain: f32, others: &str) -> Renderer {
    let bed = format!("{{ plane = [20, 20], turn = [0, 0, {}] }}", -SLOPE.atan().to_degrees());
    let water = "color = '#ff0000', roughness = 0.05, water = { deep = '#0000ff', clarity = 0.8 }";
    let objects = format!("objects = [{{ plane = [8, 8], material = 'pool' }}, {bed}, {others}]");
    let (mut scene, garden) = grow(&format!("{objects}\nmaterials.pool = {{ {water} }}"), "");
    garden.blow(&mut scene, wind, rain);
    renderer(&scene)
}

/// Shows x from 0 to `metres`.
fn from_above(metres: f32) -> Camera {
    parallel(Vec3::new(metres / 2.0, 5.0, 0.0), Vec3::X * metres / 2.0, metres)
}

#[test]
fn its_colour_deepens_by_beers_law() {
    let picture = still(&mut pond(Vec2::ZERO, 0.0, ""), &from_above(4.0), Channel::Albedo);
    for x in (12..SIDE - 2).step_by(8) {
        let depth = SLOPE * 4.0 * (x as f32 + 0.5) / SIDE as f32;
        let (seen, right) = (picture.pixel(x, 64).unwrap().truncate(), DEEP.lerp(Vec3::X, (-2.0 * depth / 0.8).exp()));
        assert!(seen.abs_diff_eq(right, 0.02), "{seen} at a depth of {depth}, not {right}");
    }
}

#[test]
fn a_thin_and_broken_line_of_foam_follows_the_shore() {
    let camera = parallel(Vec3::new(1.5, 5.0, 0.0), Vec3::X * 1.5, 3.0);
    let picture = still(&mut pond(Vec2::ZERO, 0.0, ""), &camera, Channel::Albedo);
    let rows = (0..SIDE).map(|y| Vec::from_iter((0..SIDE).filter(|&x| picture.pixel(x, y).unwrap().y > 0.05)));
    let rows = Vec::from_iter(rows.filter(|foam| !foam.is_empty()));
    assert!((SIDE / 5..SIDE * 9 / 10).contains(&(rows.len() as u32)), "{} rows have foam", rows.len());
    let metres = |pixels: u32| pixels as f32 * 3.0 / SIDE as f32;
    assert!(rows.iter().all(|foam| metres(foam.len() as u32) < 0.15 && metres(foam[foam.len() - 1]) < 0.3));
}

#[test]
fn it_is_level_in_a_calm_and_wind_or_rain_stirs_it() {
    let normals = |wind, rain, time| {
        let mut renderer = pond(wind, rain, "");
        renderer.set_time(time);
        still(&mut renderer, &from_above(2.0), Channel::Normal)
    };
    let steepest = |picture: &Picture| picture.pixels().iter().map(|it| it.x.hypot(it.z)).fold(0.0, f32::max);
    assert!(steepest(&normals(Vec2::ZERO, 0.0, 0.0)) < 1e-3 && steepest(&normals(Vec2::ZERO, 1.0, 0.0)) > 0.1);
    let [windy, later] = [0.0, 0.5].map(|time| normals(Vec2::X * 8.0, 0.0, time));
    assert!((0.03..0.3).contains(&steepest(&windy)) && windy.pixels() != later.pixels());
}

#[test]
fn it_mirrors_a_wall_where_a_mirror_would_and_the_sky_by_fresnels_law() {
    let wall = "{ box = [2, 1, 0.1], at = [2, 0, -4], color = '#00ff00' }";
    let (mut renderer, eye) = (pond(Vec2::ZERO, 0.0, wall), Vec3::new(2.0, 1.0, 4.0));
    let mut look = |target, channel| {
        let picture = still(&mut renderer, &Camera::looking_at(eye, target).with_fov(2.0), channel);
        picture.pixel(SIDE / 2, SIDE / 2).unwrap().y
    };
    let (in_its_image, above_it) = (Vec3::new(2.0, -0.5, -4.0), Vec3::new(2.0, -1.6, -4.0));
    assert!(look(in_its_image, Channel::Albedo) > 0.2 && look(above_it, Channel::Albedo) == 0.0);
    assert_eq!(look(Vec3::new(4.0, -0.5, -4.0), Channel::Albedo), 0.0);

    // Nothing is green but the sky, whose radiance is 1.
    let cosine = (eye - above_it).normalize().y;
    let (seen, schlick) = (look(above_it, Channel::Radiance), 0.02 + 0.98 * (1.0 - cosine).powi(5));
    assert!((seen - schlick).abs() < 0.02, "{seen}, not {schlick}");
}

/// Water that mirrors a white wall, in the dark but for what the `others` give.
fn by_night(wall: &str, others: &str) -> (Scene, Camera) {
    let wall = format!("{{ box = [2, 1, 0.1], at = [0, 0, -4], {wall} }}");
    let objects = format!("objects = [{{ plane = [8, 8], material = 'pool' }}, {wall}, {others}]");
    let materials = "materials = { pool.water.deep = '#000000', 'lantern paper'.glow = 100 }";
    let (mut scene, garden) = grow(&format!("{objects}\n{materials}"), "");
    garden.blow(&mut scene, Vec2::ZERO, 0.0);
    scene.set_sky(Sky::Uniform(Vec3::ZERO));
    (scene, Camera::looking_at(Vec3::new(0.0, 1.0, 4.0), Vec3::new(0.0, -0.5, -3.95)).with_fov(2.0))
}

#[test]
fn it_mirrors_what_glows_and_what_lamps_light_as_brightly_as_they_are_dimmed() {
    let lamp = "{ name = 'lamp', light = 'spot', intensity = 400, at = [0, 0.5, -1.95] }";
    let short_lamp = lamp.replace("400,", "400, range = 2.5,");
    for (wall, others, nits) in [
        ("material = 'lantern paper'", "", 100.0),
        ("material = 'lantern paper', ornament = true", "", 100.0),
        ("", lamp, 400.0 / 4.0 / std::f32::consts::PI),
        ("", short_lamp.as_str(), 400.0 / 4.0 / std::f32::consts::PI * (1.0 - 0.8_f32.powi(4)).powi(2)),
    ] {
        let ((mut scene, camera), mut lamps) = (by_night(wall, others), Lamps::default());
        let schlick = 0.02 + 0.98 * (1.0 + camera.forward().y).powi(5);
        for level in [1.0, 0.25] {
            lamps.dim(&mut scene, level);
            let seen = still(&mut renderer(&scene), &camera, Channel::Radiance).pixel(SIDE / 2, SIDE / 2).unwrap().y;
            assert!((seen / (nits * level * schlick) - 1.0).abs() < 0.15, "{wall}: {seen} at {level}");
        }
    }
}
