use moodroom_assets::{Camera, Light, LightKind, LightMode, Material, Mesh, Object, Scene, glam::Vec3};
use moodroom_benches::{Comparison, Error, Outcome, Report, Run, Subject, Workload};
use moodroom_renderer::{Gpu, Quality, Renderer, Settings, View, wgpu};
use serde_json::Value;
use std::{path::Path, time::Duration};

#[test]
fn a_real_run_counts_by_pass_and_leaves_out_a_skipped_one() {
    let (gpu, mut scene) = (Gpu::headless().unwrap(), Scene::new());
    let (cube, plastic) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap(), scene.add_material(Material::default()));
    scene.add(Object::shape(cube, plastic));
    let subject = Subject { name: "cube".into(), camera: Camera::framing(&scene), scene };
    let usual =
        Workload { size: [64, 36], frames: 3, warm_up: Duration::ZERO, moving_sun: true, ..Workload::default() };
    let run = |skip: &[&str], in_flight| {
        let skip = skip.iter().map(|&name| name.into()).collect();
        Workload { skip, in_flight, ..usual.clone() }.run(&gpu, subject.clone(), None)
    };

    let without_shadows = run(&["shadows"], Some(2)).unwrap();
    assert!(without_shadows.throughput.unwrap().fps > 0.0);
    assert!(without_shadows.frames.iter().all(|frame| (frame.draws, frame.triangles) == (1, 12)));
    let whole = run(&[], None).unwrap();
    assert!(whole.frames.iter().all(|frame| frame.triangles > 12));
    if Report::of(&whole).gpu_ms.is_none() {
        return;
    }
    for frame in &whole.frames {
        assert_eq!(frame.spans.iter().map(|span| span.triangles).sum::<u64>(), frame.triangles);
        assert!(frame.spans.iter().any(|span| span.name == "geometry" && span.triangles == 12));
    }
    assert!(Report::of(&without_shadows).passes.iter().all(|pass| pass.0 != "shadows"));
    assert!(matches!(run(&["blum"], None), Err(Error::NoSuchPass { known, .. }) if known.contains(&"bloom")));
}

#[test]
fn hundreds_of_shadow_passes_leave_the_rest_of_the_frame_timed() {
    let (gpu, mut scene) = (Gpu::headless().unwrap(), Scene::new());
    // On a software driver, each lamp's view of the ball takes a dozen rounds.
    let ball = scene.add_mesh(Mesh::sphere(0.1, 512, 200)).unwrap();
    let plastic = scene.add_material(Material::default());
    scene.add(Object::shape(ball, plastic));
    let (kind, mode) = (LightKind::Point, LightMode::Live);
    for lamp in 0..9 {
        let light = Light { kind, mode, color: Vec3::ONE, intensity: 1.0, range: 10.0, casts_shadow: true };
        scene.add(Object::light(light).at(Vec3::splat(1.0 + 0.1 * lamp as f32)));
    }
    let quality = Quality { sun_shadow_size: 64, lamp_shadow_size: 64, anisotropy: 1 };
    let mut renderer = Renderer::with_quality(&gpu, &scene, quality).unwrap();
    let mut view = View::new(&gpu, Settings { time_passes: true, ..Settings::default() });
    let target = gpu.target("test", [16, 16], wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.draw(&mut encoder, &mut view, &Camera::framing(&scene), &target).unwrap();
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();

    let passes = view.pass_times();
    if let Some(last) = passes.last() {
        assert_eq!(last.name, "finish");
        assert_eq!(passes.iter().map(|pass| pass.triangles).sum::<u64>(), view.statistics().triangles);
    }
}

#[test]
fn a_run_that_the_first_release_saved_opens_whole_and_compares_with_a_new_one() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/benches/released-run.json");
    let (old, mut again) = (Run::load(&file).unwrap(), Vec::new());
    old.write(&mut again).unwrap();
    let json = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    assert_eq!(json(&again), json(&std::fs::read(&file).unwrap()));

    let mut scene = Scene::new();
    let (cube, plastic) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE)).unwrap(), scene.add_material(Material::default()));
    scene.add(Object::shape(cube, plastic));
    let subject = Subject { name: old.scene.clone(), camera: Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO), scene };
    let workload = Workload { size: [64, 36], frames: 2, warm_up: Duration::ZERO, orbit: 10.0, ..Workload::default() };
    let new = Run { adapter: old.adapter.clone(), ..workload.run(&Gpu::headless().unwrap(), subject, None).unwrap() };
    let comparison = Comparison::new(&old, &new, Comparison::USUAL_THRESHOLD);
    assert_ne!(comparison.outcome, Outcome::NotComparable, "{comparison}");
}
