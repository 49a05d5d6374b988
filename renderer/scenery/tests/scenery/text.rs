//! Labels and panels.

use glam::{Quat, Vec3, Vec4};
use moodroom_assets::{Camera, Content, Object, Picker, Ray, Scene, Transform};
use moodroom_renderer::{Gpu, Renderer};
use moodroom_scenery::{Cell, Label, Lettering, Panel, TextStyle};

fn menu(scene: &mut Scene) -> Panel<u8> {
    let rows = [&[Cell::Text(0, "Title")][..], &[Cell::Button(1, "Yes"), Cell::Button(2, "No")]];
    Panel::new(scene, &mut Lettering::new(), &rows, 0.4, TextStyle::default())
}

#[test]
fn a_label_reads_from_left_to_right_from_any_side() {
    let (mut scene, gpu) = (Scene::new(), Gpu::headless().unwrap());
    let style = TextStyle { height: 0.5, ink: Vec3::X, plate: Vec4::new(0.0, 1.0, 0.0, 1.0), ..TextStyle::default() };
    let label = Label::new(&mut scene, &mut Lettering::new(), "M   .", style);
    let mut renderer = Renderer::new(&gpu, &scene).unwrap();
    for eye in [Vec3::Z, Vec3::NEG_Z, Vec3::new(0.6, 0.8, 0.0)] {
        let camera = Camera::looking_at(2.0 * eye, Vec3::ZERO);
        label.face(&mut scene, Vec3::ZERO, &camera);
        renderer.update(&scene);
        let picture = renderer.picture(&camera, [128, 128]).unwrap().to_rgba8();
        let is_ink = |&(_, [red, green, _, _]): &(usize, &[u8; 4])| *red > 180 && *green < 100;
        let (left, right): (Vec<_>, Vec<_>) = picture.iter().enumerate().filter(is_ink).partition(|it| it.0 % 128 < 64);
        assert!(!right.is_empty() && left.len() > 4 * right.len(), "{} and {} from {eye}", left.len(), right.len());
    }
}

#[test]
fn text_is_only_drawn_and_at_rest_it_edits_nothing() {
    let (mut scene, mut lettering) = (Scene::new(), Lettering::new());
    let mut label = Label::new(&mut scene, &mut lettering, "Easel", TextStyle::default());
    let (mut panel, camera) = (menu(&mut scene), Camera::looking_at(Vec3::ONE, Vec3::ZERO));
    label.face(&mut scene, Vec3::X, &camera);
    assert!(scene.shapes().next().is_none() && Picker::new(&scene).is_empty());

    let before = scene.revision();
    label.face(&mut scene, Vec3::X, &camera);
    label.set_text(&mut scene, &mut lettering, "Easel");
    panel.hover(&mut scene, &[], 1.0);
    assert_eq!(scene.revision(), before);
    label.remove(&mut scene);
    panel.remove(&mut scene);
    assert_eq!((scene.objects().count(), scene.materials().count()), (0, 0));
}

#[test]
fn any_text_fits_its_plate() {
    let (mut lettering, style) = (Lettering::new(), TextStyle { width: Some(0.3), rows: 2, ..TextStyle::default() });
    let one_row = lettering.picture("a", &style).1;
    for text in ["", "\r\n\0", "夜曲 ♪", &"word ".repeat(100_000), &"\n.".repeat(1000)] {
        let size = lettering.picture(text, &style).1;
        assert!((size.x - 0.3).abs() < 1e-3 && size.y < 2.0 * one_row.y, "{size}");
    }
    assert!(lettering.can_write("Aβя") && !lettering.can_write("\u{10FFFD}"));
}

#[test]
fn a_ray_picks_the_button_that_it_points_at_wherever_the_panel_hangs() {
    let (mut scene, mut random) = (Scene::new(), fastrand::Rng::with_seed(1));
    let (panel, holder) = (menu(&mut scene), scene.add(Object::new(Content::Group)));
    scene.edit(panel.plate().object(), |plate| plate.parent = Some(holder));
    for _ in 0..50 {
        let mut any = || Vec3::new(random.f32(), random.f32(), random.f32()) * 6.0 - 3.0;
        let (at, eye, rotation) = (any(), any() + Vec3::X * 9.0, Quat::from_scaled_axis(any()));
        scene.edit(holder, |it| it.transform = Transform { translation: any(), rotation, scale: Vec3::splat(2.0) });
        panel.plate().turn_to(&mut scene, at, eye);
        for (key, button) in [(0, None), (1, Some(1)), (2, Some(2))] {
            let cell = Vec3::from(scene.world_from_object(panel.object_of(key).unwrap()).unwrap().translation);
            let ray = Ray { origin: eye, direction: (cell - eye).normalize() };
            let hit = panel.pick(&scene, ray).unwrap();
            assert!(hit.button == button && (hit.distance - eye.distance(cell)).abs() < 0.01);
            assert_eq!(panel.pick(&scene, Ray { origin: ray.at(40.0), direction: -ray.direction }), None);
            scene.edit(holder, |it| it.visible = false);
            assert_eq!(panel.pick(&scene, ray), None);
            scene.edit(holder, |it| it.visible = true);
        }
    }
}

#[test]
fn only_a_hovered_button_grows() {
    let mut scene = Scene::new();
    let mut panel = menu(&mut scene);
    let mut scales_after = |hovered: &[u8], dt| {
        panel.hover(&mut scene, hovered, dt);
        [0, 1, 2].map(|key| scene.object(panel.object_of(key).unwrap()).unwrap().transform.scale.x)
    };
    assert!((1.01..1.11).contains(&scales_after(&[1], 0.03)[1]));
    assert_eq!(scales_after(&[0, 1], 1.0), [1.0, 1.12, 1.0]);
    assert_eq!(scales_after(&[2], 1.0), [1.0, 1.0, 1.12]);
}
