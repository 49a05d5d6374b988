//! Scene files that ask for grass, water and swaying foliage.

mod grass;
mod shelter;
mod stereo;
mod water;

use glam::{Vec2, Vec3};
use moodroom_assets::{
    Camera, LoadOptions, Projection, Scene,
    scene_file::{SceneError, SceneFile},
};
use moodroom_renderer::{AntiAliasing, Channel, Gpu, Picture, Quality, Renderer, Settings, Statistics, View, wgpu};
use moodroom_scenery::Garden;
use std::{fs, sync::LazyLock};

const SIDE: u32 = 128;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// `points` is the text of `points.obj`.
fn read(body: &str, points: &str) -> Result<SceneFile, SceneError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("points.obj"), points).unwrap();
    fs::write(folder.path().join("garden.toml"), format!("version = 1\nsky.nits = [1, 1, 1]\n{body}")).unwrap();
    SceneFile::open(folder.path().join("garden.toml"), &LoadOptions::default())
}

fn grow(body: &str, points: &str) -> (Scene, Garden) {
    let file = read(body, points).unwrap();
    let mut scene = file.scene().clone();
    let garden = Garden::grow(&mut scene, file.marks());
    (scene, garden)
}

fn renderer(scene: &Scene) -> Renderer {
    let renderer = Renderer::with_quality(&GPU, scene, Quality { sun_shadow_size: 256, ..Quality::for_gpu(&GPU) });
    renderer.inspect(|renderer| assert_eq!(renderer.problems(), [])).unwrap()
}

fn settings() -> Settings {
    Settings { anti_aliasing: AntiAliasing::None, ambient_occlusion: false, ..Settings::default() }
}

fn still(renderer: &mut Renderer, camera: &Camera, channel: Channel) -> Picture {
    renderer.still(camera, [SIDE; 2], channel, settings()).unwrap()
}

fn statistics(renderer: &mut Renderer, camera: &Camera) -> Statistics {
    let (mut view, mut encoder) = (View::new(&GPU, settings()), GPU.device.create_command_encoder(&Default::default()));
    let target = GPU.target("test", [16; 2], wgpu::TextureFormat::Rgba8Unorm);
    renderer.draw(&mut encoder, &mut view, camera, &target).unwrap();
    GPU.queue.submit([encoder.finish()]);
    view.statistics()
}

/// Parallel rays, over a square of so many metres.
fn parallel(eye: Vec3, target: Vec3, height: f32) -> Camera {
    Camera { projection: Projection::Orthographic { height, near: 0.0, far: 100.0 }, ..Camera::looking_at(eye, target) }
}

#[test]
fn hanging_foliage_swings_downwind_and_keeps_its_shadow() {
    let (mut scene, garden) = grow(
        "objects = [{ sheet = [0.2, 2], material = 'frond' }]\nsun = { toward = [0, 1, 1], lux = 3 }\n\
         materials.frond = { sway = 0.2 }",
        "",
    );
    garden.blow(&mut scene, Vec2::X * 6.0, 0.0);
    let (mut renderer, camera) = (renderer(&scene), parallel(Vec3::Z, Vec3::ZERO, 2.0));
    let picture = still(&mut renderer, &camera, Channel::Albedo);
    let left_edge = |y| (0..SIDE).position(|x| picture.pixel(x, y).unwrap().x > 0.5).unwrap() as f32 / 64.0 - 1.0;
    assert!((left_edge(0) + 0.1).abs() < 0.02 && left_edge(SIDE - 1) > 0.0);

    assert!(statistics(&mut renderer, &camera).shadow_maps > 0);
    statistics(&mut renderer, &camera);
    renderer.set_time(1.0);
    assert_eq!(statistics(&mut renderer, &camera).shadow_maps, 0);
    assert!(still(&mut renderer, &camera, Channel::Albedo).pixels() != picture.pixels());
}

#[test]
fn a_prefab_that_is_an_ornament_is_seen_and_casts_shadows_but_is_no_shape() {
    let (scene, _) = grow(
        "objects = [{ plane = [4, 4] }, { prefab = 'roof', ornament = true }]\nsun = { toward = [1, 1, 0], lux = 30 }\n\
         prefabs.roof = [{ plane = [1, 1], at = [1, 1, 0], color = '#ff0000', seed = 1 }]",
        "",
    );
    assert_eq!((scene.shapes().count(), scene.bounds().max.y), (1, 0.0));
    let picture = still(&mut renderer(&scene), &parallel(Vec3::Y * 3.0, Vec3::ZERO, 4.0), Channel::Radiance);
    let [open, shaded, roof] = [1, 2, 3].map(|quarter| picture.pixel(quarter * SIDE / 4, SIDE / 2).unwrap());
    assert!(shaded.y < open.y / 4.0 && roof.x > 10.0 * roof.y, "{open} {shaded} {roof}");
}

#[test]
fn removing_it_leaves_the_scene_as_it_was() {
    let body = "objects = [{ plane = [4, 4], material = 'turf' }, { plane = [1, 1], material = 'pool' }]\n\
                materials = { turf.grass = {}, pool.water = {} }";
    let (file, (mut scene, garden)) = (read(body, "").unwrap(), grow(body, ""));
    assert!(!scene.materials().eq(file.scene().materials()));
    garden.remove(&mut scene);
    assert!(scene.objects().eq(file.scene().objects()) && scene.materials().eq(file.scene().materials()));
}

#[test]
fn slips_are_explained() {
    const CLOUD: &str = "grass.points = 'points.obj'";
    for (material, points, words) in [
        ("grass.densty = 3", "", "did you mean \"density\"?"),
        ("grass.density = 1e6", "", "from 1 to 2000"),
        ("grass = true", "", "table"),
        ("grass.flowers = ['#ffffff', '#ffffff', '#ffffff', '#ffffff']", "", "at most 3"),
        ("grass.wild = 9", "", "from 0.01 to 2"),
        ("water.clarity = 0", "", "from 0.01"),
        ("water = {}, sway = 1", "", "both `water` and `sway`"),
        ("grass.points = 'gone.obj'", "", "gone.obj"),
        ("grass.points = '../points.obj'", "", "outside the scene's folder"),
        (CLOUD, "# v 1 2 3\nvn 0 1 0\n", "points.obj: it has no points"),
        (CLOUD, "v 1 2 3\nv 1 2\n", "points.obj: line 2 needs three numbers"),
        (CLOUD, "v 1 nan 3\n", "line 1 needs three numbers"),
    ] {
        let error = read(&format!("materials.turf = {{ {material} }}"), points).unwrap_err().to_string();
        assert!(error.contains("garden.toml:3:") && error.contains(words), "{material}: {error}");
    }
}
