//! Mirrors, road paint, the flat overlay, flying buttons and the elements.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use moodroom_assets::{Camera, Light, LightKind, Material, Mesh, Object, ObjectId, Picker, Ray, Scene, Sky, Transform};
use moodroom_renderer::{AntiAliasing, Channel, Exposure, Gpu, Renderer, Settings, wgpu};
use moodroom_scenery::{
    Cell, Elements, GroundLine, Hud, Lettering, LookingGlass, Panel, RoadPaint, TextStyle, Weather,
};

fn add(scene: &mut Scene, mesh: Mesh, color: Vec3, at: impl Into<Transform>) -> ObjectId {
    let material = scene.add_material(Material { unlit: true, ..Material::matte(color) });
    let mesh = scene.add_mesh(mesh).unwrap();
    scene.add(Object::shape(mesh, material).at(at))
}

/// The middle of the pixels that are of a kind, and how many they are.
fn spot(pixels: &[[u8; 4]], width: usize, is_wanted: impl Fn([u8; 4]) -> bool) -> (Vec2, usize) {
    let wanted = pixels.iter().enumerate().filter(|it| is_wanted(*it.1));
    let places = Vec::from_iter(wanted.map(|(at, _)| vec2((at % width) as f32, (at / width) as f32) + 0.5));
    (places.iter().sum::<Vec2>() / places.len() as f32, places.len())
}

fn is_red([red, green, ..]: [u8; 4]) -> bool {
    red > 150 && green < 100
}

#[test]
fn a_mirror_shows_a_thing_where_optics_puts_its_image() {
    let gpu = Gpu::headless().unwrap();
    let camera = Camera::looking_at(vec3(0.3, 0.2, 2.0), Vec3::ZERO);
    let (viewport, settings) = (camera.viewport([160, 120]), Settings::default());
    let ball = vec3(0.9, 0.5, 4.0);
    for (degrees, scale, curvature) in [(0.0f32, 1.0, 0.0), (20.0, 1.0, 0.0), (-3.0, -1.0, 0.0), (0.0, 1.0, 0.2)] {
        let (mut scene, turn) = (Scene::new(), Quat::from_rotation_y(degrees.to_radians()));
        let sheet = Mesh::grid([1, 1], |uv| (vec3(2.4 * uv.x - 1.2, 0.7 - 1.4 * uv.y, 0.0), Vec3::Z));
        let place = Transform { rotation: turn, scale: vec3(scale, 1.0, 1.0), ..Transform::IDENTITY };
        let glass = add(&mut scene, sheet, Vec3::ONE, place);
        add(&mut scene, Mesh::sphere(0.3, 24, 12), Vec3::X, ball);
        add(
            &mut scene,
            Mesh::cuboid(vec3(3.0, 2.0, 0.1)),
            Vec3::Z,
            Affine3A::from_quat(turn) * Affine3A::from_translation(Vec3::Z * -0.1),
        );
        let mut glass = LookingGlass::new(&gpu, &mut scene, glass).unwrap().convex(curvature);
        let mut renderer = Renderer::new(&gpu, &scene).unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        glass.draw(&mut renderer, &mut encoder, &scene, &viewport, settings).unwrap();
        gpu.queue.submit([encoder.finish()]);

        let picture = renderer.still(&camera, [160, 120], Channel::Final, settings).unwrap().to_rgba8();
        let front = turn * Vec3::Z;
        let image = ball.reflect(front) / (1.0 + 2.0 * curvature * ball.dot(front));
        let (seen, wanted) = (spot(&picture, 160, is_red).0, viewport.screen_from_world(image).unwrap().truncate());
        assert!(seen.distance(wanted) < 1.0, "at {seen}, not {wanted}, for {degrees}°, {scale} and {curvature}");
    }
}

#[test]
fn only_a_shape_with_a_face_becomes_a_mirror() {
    let (gpu, mut scene) = (Gpu::headless().unwrap(), Scene::new());
    let level = add(&mut scene, Mesh::plane(Vec2::ONE), Vec3::ONE, Vec3::ZERO);
    let lamp = scene.add(Object::light(Light::new(LightKind::Point, 1.0)));
    assert!([level, lamp].into_iter().all(|object| LookingGlass::new(&gpu, &mut scene, object).is_none()));
}

#[test]
fn a_line_covers_its_true_share_of_each_row_however_thin_it_gets() {
    let (mut scene, gpu) = (Scene::new(), Gpu::headless().unwrap());
    scene.set_sky(Sky::Uniform(Vec3::ONE));
    add(&mut scene, Mesh::plane(Vec2::splat(400.0)), Vec3::ZERO, Vec3::Y);
    let (line, ground) = (GroundLine::starting_at(vec2(0.3, 0.0)).to(vec2(9.0, -100.0)), Picker::new(&scene));
    let paint = RoadPaint { color: Vec3::ONE, ..RoadPaint::default() };
    paint.paint(&mut scene, &ground, [&line]);
    let camera = Camera::looking_at(vec3(0.0, 7.0, 0.0), vec3(0.0, 1.0, -20.0)).with_fov(30.0);
    let settings =
        Settings { anti_aliasing: AntiAliasing::None, exposure: Exposure::Manual(1.0), ..Settings::default() };
    let light = Renderer::new(&gpu, &scene).unwrap().still(&camera, [160, 160], Channel::Radiance, settings).unwrap();

    let viewport = camera.viewport([160, 160]);
    let mut thinnest = f32::MAX;
    for (y, row) in light.pixels().chunks(160).enumerate().skip(14) {
        let ray = viewport.ray(vec2(80.0, y as f32 + 0.5));
        let middle = ray.at((1.0 - ray.origin.y) / ray.direction.y);
        let wide = viewport.screen_from_world(middle + Vec3::X * paint.width).unwrap().x - 80.0;
        let covered: f32 = row.iter().map(|pixel| pixel.y).sum();
        assert!((covered / wide - 1.0).abs() < 0.1, "row {y}: {covered} of {wide} pixels");
        thinnest = thinnest.min(wide);
    }
    assert!(thinnest < 0.5);
}

#[test]
fn arcs_turn_the_way_that_they_say_and_bad_lines_are_refused() {
    let read = |points: &[&[f32]]| GroundLine::try_from(Vec::from_iter(points.iter().map(|point| point.to_vec())));
    for (degrees, centre) in [(90.0, vec2(-4.0, 0.0)), (-90.0, vec2(0.0, -4.0)), (270.0, vec2(0.0, -4.0))] {
        let arc = read(&[&[0.0, 0.0], &[-4.0, -4.0, degrees]]).unwrap();
        assert!(arc.points().iter().all(|point| (point.distance(centre) - 4.0).abs() < 1e-3), "{degrees}");
    }
    assert_eq!(read(&[&[0.0, 0.0], &[0.0, 0.0], &[3.0, 0.0]]).unwrap().distance_to(vec2(6.0, 4.0)), 5.0);
    for bad in [&[][..], &[&[1.0][..]], &[&[0.0, 0.0, 90.0]], &[&[0.0, 0.0], &[f32::NAN, 0.0]]] {
        assert!(read(bad).is_err(), "{bad:?}");
    }
    let odd = [read(&[&[0.0, 0.0]]), read(&[&[0.0, 0.0], &[1e30, 0.0], &[1.0, 0.0, 720.0]])].map(Result::unwrap);
    let mut scene = Scene::new();
    RoadPaint::default().paint(&mut scene, &Picker::new(&Scene::new()), &odd);
    assert_eq!(scene.shapes().count(), 0, "paint is only drawn");
}

fn read_back(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Vec<[u8; 4]> {
    let (size, usage) = (texture.size(), wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let bytes = u64::from(4 * size.width * size.height);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: bytes,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();
    buffer.get_mapped_range(..).unwrap().as_chunks().0.to_vec()
}

#[test]
fn a_hud_keeps_to_its_corner_and_scales_with_any_screen() {
    let (gpu, format) = (Gpu::headless().unwrap(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut hud = Hud::new(&gpu, format, [256, 128]);
    for (size, scale) in [([256, 128], 1.0), ([1024, 256], 2.0), ([128, 400], 0.5)] {
        let (target, mut encoder) =
            (gpu.target("", size, format), gpu.device.create_command_encoder(&Default::default()));
        hud.begin(size);
        hud.plate(hud.anchor(1.0, 1.0) - vec2(40.0, 20.0), vec2(40.0, 20.0), 0.0, 0xff0000ff);
        hud.text(hud.anchor(0.5, 0.0) + vec2(0.0, 30.0), 0.5, 40.0, 0x00ff00ff, "HOH");
        hud.arc(vec2(30.0, 30.0), 20.0, [0.0, 180.0], 6.0, 0x0000ffff);
        hud.draw(&mut encoder, &target);
        let (pixels, width) = (read_back(&gpu, encoder, target.texture()), size[0] as usize);
        let corner = vec2(size[0] as f32, size[1] as f32);
        assert_eq!(spot(&pixels, width, is_red), (corner - vec2(40.0, 20.0) * scale, (800.0 * scale * scale) as usize));
        let [text, arc] = [1, 2].map(|channel| spot(&pixels, width, |pixel| pixel[channel] > 150).0);
        assert!(text.distance(vec2(corner.x / 2.0, 30.0 * scale)) < 4.0 * scale, "{text}");
        assert!(arc.distance(vec2(30.0 + 40.0 / std::f32::consts::PI, 30.0) * scale) < 1.0, "{arc}");
    }
}

#[test]
fn a_clicked_button_flies_toward_the_viewer_and_is_given_once() {
    let mut scene = Scene::new();
    let row = [Cell::Button(1, "Yes"), Cell::Button(2, "No")];
    let mut panel = Panel::new(&mut scene, &mut Lettering::new(), &[&row], 0.4, TextStyle::default());
    let (eye, button) = (vec3(0.1, 0.0, 1.0), panel.object_of(2).unwrap());
    let away = |scene: &Scene| eye.distance(scene.world_from_object(button).unwrap().translation.into());
    let (ray, at_rest) = (Some(Ray { origin: eye, direction: Vec3::NEG_Z }), away(&scene));
    let steps = Vec::from_iter((0..12).map(|step| (panel.point(&mut scene, ray, step < 2, 0.04), away(&scene))));
    assert!(steps[..8].is_sorted_by(|a, b| a.1 > b.1) && steps[7].1 < 0.5 * at_rest, "{steps:?}");
    assert_eq!(Vec::from_iter(steps.iter().filter(|step| step.0.is_some())), [&(Some(2), at_rest)]);
}

#[test]
fn the_elements_set_the_sun_the_lamps_and_the_fog_together() {
    let mut scene = Scene::new();
    let lamp = scene.add(Object::light(Light::new(LightKind::Point, 100.0)).named("lamp"));
    let mut elements = Elements::new(&mut scene, Weather::default().at_hour(12.0));
    let state = |scene: &Scene| (scene.daylight().0.unwrap().illuminance.y > 1e3, scene.object(lamp).unwrap().visible);
    assert_eq!(state(&scene), (true, false));
    elements.cut_to(&mut scene, Weather::default().at_hour(22.0));
    assert_eq!(state(&scene), (false, true));

    let (density, roofs) =
        (|it: &Elements| it.seen_with(Settings::default()).fog.unwrap().density, Picker::new(&scene));
    let (clear, wet) = (density(&elements), Weather { rain: 0.1, ..elements.weather() });
    elements.drift_to(wet, 0.1);
    let began = std::time::Instant::now();
    while elements.weather() != wet || scene.find("precipitation").is_none() {
        assert!(began.elapsed().as_secs() < 60, "it never rained");
        elements.update(&mut scene, &roofs, Vec3::Y, 0.1);
        std::thread::yield_now();
    }
    assert!(density(&elements) > clear);
}

#[test]
fn no_rain_falls_in_a_cabin() {
    let (gpu, camera) = (Gpu::headless().unwrap(), Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z));
    let wet_pixels = |dry_within: f32| {
        let mut scene = Scene::new();
        let open_sky = Picker::new(&scene);
        add(&mut scene, Mesh::cuboid(vec3(9.0, 9.0, 0.1)), Vec3::ZERO, Vec3::Z * -2.0);
        let mut elements = Elements::new(&mut scene, Weather::default()).dry_within(dry_within);
        elements.update(&mut scene, &open_sky, Vec3::ZERO, 0.1);
        elements.cut_to(&mut scene, Weather { rain: 1.0, ..Weather::default() });
        let began = std::time::Instant::now();
        while scene.find("precipitation").is_none() {
            assert!(began.elapsed().as_secs() < 60, "it never rained");
            elements.update(&mut scene, &open_sky, Vec3::ZERO, 0.0);
            std::thread::yield_now();
        }
        let picture = Renderer::new(&gpu, &scene).unwrap().picture(&camera, [160, 120]).unwrap().to_rgba8();
        picture.iter().filter(|pixel| pixel[1] > 8).count()
    };
    assert!(wet_pixels(0.0) > 20);
    assert_eq!(wet_pixels(3.0), 0);
}
