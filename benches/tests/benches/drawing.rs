use moodroom_assets::{Camera, Material, Mesh, Object, Scene, glam::Vec3};
use moodroom_benches::{Error, Report, Subject, Workload};
use moodroom_renderer::Gpu;
use std::time::Duration;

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
