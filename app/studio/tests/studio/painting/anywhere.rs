//! The painter's view and tools, at the easel and away from it.

use super::*;
use moodroom_assets::Picker;
use moodroom_painting::pick_color;
use moodroom_studio::Room;

fn paint(studio: &mut Studio, paint: Paint) -> Vec<Event> {
    act(studio, [Action::Paint(paint)])
}

fn toward(studio: &Studio, target: Vec3) -> Ray {
    let origin = studio.aiming_camera().eye();
    Ray { origin, direction: (target - origin).normalize() }
}

/// The unlit colour of the surface at a point, seen from just in front of it.
fn color_at(scene: &Scene, point: Vec3) -> Vec3 {
    let ray = Ray { origin: point + Vec3::Z * 0.005, direction: Vec3::NEG_Z };
    pick_color(scene, &Picker::new(scene).cast(ray, 0.01).unwrap()).unwrap()
}

fn exported(studio: &mut Studio, export: Paint) -> String {
    let mut events = paint(studio, export);
    events.extend(studio.close());
    let file = events.iter().find_map(|it| if let Event::Exported { file } = it { Some(file.clone()) } else { None });
    file.unwrap_or_else(|| panic!("{events:?}"))
}

#[test]
fn one_key_paints_a_far_wall_and_what_stands_before_it_but_not_what_that_hides() {
    let home = tempfile::tempdir().unwrap();
    let gallery =
        || Place { canvas: None, brushes: Vec::new(), file: Some(home.path().join("gallery.toml")), ..place() };
    let mut studio = Studio::open(gallery(), options(home.path()));
    [Paint::InView, Paint::Tool(Tool::Basic), Paint::Color(Vec3::Y)]
        .into_iter()
        .for_each(|it| _ = paint(&mut studio, it));
    let [left, hidden, right] = [-0.9, 0.0, 0.9].map(|x| Vec3::new(x, 1.6, -2.9995));
    let stroke = [Action::Press(toward(&studio, left)), Action::Drag(toward(&studio, right)), Action::Lift];
    assert!(act(&mut studio, stroke).contains(&Event::Stroke));
    let in_front = Vec3::new(0.0, 1.6, -1.99);
    let check = |scene: &Scene| {
        let colors = [left, left.with_x(-0.7), in_front, right, hidden].map(|point| color_at(scene, point).x);
        assert_eq!(colors, [0.0, 0.0, 0.0, 0.0, 0.8]);
    };
    check(studio.scene());
    check(&Scene::load(exported(&mut studio, Paint::ExportScene)).unwrap());
    check(Studio::open(gallery(), options(home.path())).scene());
    assert_eq!(picture(&at_the_easel(home.path())).covered, 0.0, "the studio's own paint is kept apart");
}

#[test]
fn zooming_holds_what_is_under_the_pointer_and_the_outline_lies_on_the_surface() {
    let home = tempfile::tempdir().unwrap();
    for (gaze, target) in
        [(CANVAS, CANVAS + Vec3::new(0.3, 0.2, 0.01)), (Vec3::new(-1.0, 0.0, -2.0), Vec3::new(-0.8, 0.0, -2.2))]
    {
        let mut studio = Studio::open(place(), options(home.path()));
        look_at(&mut studio, gaze);
        paint(&mut studio, Paint::InView);
        walk(&mut studio, Vec2::ZERO, 1);
        let pixel = |studio: &Studio, at| studio.camera().viewport([1000; 2]).screen_from_world(at).unwrap().truncate();
        let (fitted, before, ray) =
            (studio.camera(), [target, gaze].map(|at| pixel(&studio, at)), toward(&studio, target));
        paint(&mut studio, Paint::Zoom(3.0, ray));
        let after = [target, gaze].map(|at| pixel(&studio, at));
        assert!(after[0].distance(before[0]) < 20.0, "{before:?} {after:?}");
        assert!((after[0].distance(after[1]) / before[0].distance(before[1]) - 3.0).abs() < 0.1);
        paint(&mut studio, Paint::Pan(Vec2::new(0.0, 0.1)));
        assert!((after[0].y - pixel(&studio, target).y - 50.0).abs() < 2.0);

        let (rim, radius) = (studio.brush_outline(toward(&studio, target)), studio.interface().palette.radius);
        let normal = if gaze == CANVAS { Vec3::Z } else { Vec3::Y };
        let is_on_rim =
            |at: &Vec3| (at.distance(target) - radius).abs() < 1e-4 && (at - target).dot(normal).abs() < 1e-4;
        assert!(rim.len() > 20 && rim.iter().all(is_on_rim));
        paint(&mut studio, Paint::Fit);
        assert_eq!(studio.camera(), fitted);
    }
}

#[test]
fn pressure_and_opacity_thin_the_paint_and_the_picker_reads_it_unlit() {
    let home = tempfile::tempdir().unwrap();
    let mut studio = at_the_easel(home.path());
    let on_canvas = |x: f32| CANVAS + Vec3::new(x, 0.0, 0.01);
    paint(&mut studio, Paint::Pen { pressure: Some(0.5), seconds: 0.0 });
    act(
        &mut studio,
        [stroke(&[[-0.2, 0.0]]), vec![Action::Paint(Paint::Opacity(0.25))], stroke(&[[0.2, 0.0]])].concat(),
    );
    for (x, cover) in [(-0.2, 0.5), (-0.185, 0.0), (0.215, 0.25)] {
        assert!(color_at(studio.scene(), on_canvas(x)).abs_diff_eq(Vec3::splat(0.8).lerp(Vec3::X, cover), 1e-3), "{x}");
    }
    let ray = toward(&studio, on_canvas(-0.2));
    let events = act(&mut studio, [Action::Paint(Paint::Picker), Action::Press(ray), Action::Drag(ray), Action::Lift]);
    assert!(
        events.contains(&Event::Color { color: "#f3aaaa".into() }) && !events.contains(&Event::Stroke),
        "{events:?}"
    );
}

#[test]
fn a_picture_comes_back_out_as_it_went_in_and_a_bad_one_is_named() {
    let home = tempfile::tempdir().unwrap();
    let (mut studio, file) = (at_the_easel(home.path()), home.path().join("Photo.PNG"));
    std::fs::write(&file, "not a picture").unwrap();
    act_until(&mut studio, [Action::Open(file.clone())], |event| has_notice(std::slice::from_ref(event), "Photo.PNG"));

    let color = |x: u32, y: u32| image::Rgb([(x * 255 / 400) as u8, (y * 255 / 300) as u8, 90]);
    image::RgbImage::from_fn(400, 300, color).save(&file).unwrap();
    act_until(&mut studio, [Action::Open(file)], |event| matches!(event, Event::Imported { .. }));
    let out = image::open(exported(&mut studio, Paint::ExportPicture)).unwrap().into_rgb8();
    assert_eq!(out.dimensions(), (2731, 2048));
    for (x, y, pixel) in out.enumerate_pixels().step_by(97) {
        let original = color(x * 400 / 2731, y * 300 / 2048);
        assert!((0..3).all(|channel| pixel[channel].abs_diff(original[channel]) <= 1), "{x}, {y}");
    }
}

/// The first release painted a red line across the canvas, a blue one down it, and a green one that it undid.
#[test]
fn the_first_releases_painting_is_on_the_built_in_canvas_and_in_the_rooms_export() {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("paintings")).unwrap();
    std::fs::write(home.path().join("paintings/canvas-0001.1.journal"), include_str!("released.journal")).unwrap();
    let mut studio = Studio::open(Room::studio(), options(home.path()));
    assert!(!has_notice(&act(&mut studio, []), "paint"));
    let check = |scene: &Scene| {
        let (canvas, _) = scene.paint_layers().next().unwrap();
        let image = Picture::of(scene, canvas, [100, 75]).unwrap().image;
        assert_eq!([image[(30, 34)].0, image[(51, 20)].0], [[0xd1, 0x20, 0x1c], [0x16, 0x33, 0x9a]]);
        assert!(image[(28, 54)].0.iter().all(|&level| level > 200));
    };
    check(studio.scene());
    check(&Scene::load(exported(&mut studio, Paint::ExportScene)).unwrap());
}

#[test]
fn the_built_in_canvas_has_2048_texels_up_its_front_and_more_across() {
    let home = tempfile::tempdir().unwrap();
    let room = Room::studio();
    let canvas = room.canvas;
    let studio = Studio::open(room, options(home.path()));
    let (mesh, layer) = (studio.scene().placed(canvas).unwrap().mesh, studio.scene().paint(canvas).unwrap());
    let (size, mut low, mut high) = (Vec2::from(layer.size.map(f32::from)) * 64.0, Vec2::MAX, Vec2::MIN);
    for (triangle, uvs) in layer.uvs.chunks(3).enumerate() {
        let [a, b, c] = mesh.triangle_positions(triangle);
        if (b - a).cross(c - a).normalize().z > 0.999 {
            uvs.iter().for_each(|uv| (low, high) = (low.min(uv * size), high.max(uv * size)));
        }
    }
    let texels = (high - low).round();
    assert!(texels.min_element() >= 2048.0 && texels.max_element() >= 2730.0, "{texels}");
}

/// Saves so many strokes that an undo paints the rest again in the background, and gives the share that they cover.
fn paint_long_ago(home: &tempfile::TempDir) -> f32 {
    let mut studio = at_the_easel(home.path());
    paint(&mut studio, Paint::Radius(0.005));
    let dabs = (0..120).flat_map(|step| stroke(&[[(step % 12) as f32 * 0.03, (step / 12) as f32 * 0.03]]));
    act(&mut studio, dabs);
    let whole = picture(&studio).covered;
    drop(studio);
    // The next start leaves one snapshot, of all the strokes.
    let files = std::fs::read_dir(home.path().join("paintings")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|it| it.extension().is_some_and(|it| it == "snapshot"))
        .for_each(|it| std::fs::remove_file(it).unwrap());
    drop(at_the_easel(home.path()));
    whole
}

#[test]
fn a_canvas_that_is_being_redrawn_is_not_hung_until_it_is_whole() {
    let home = tempfile::tempdir().unwrap();
    paint_long_ago(&home);
    let mut studio = gallery::enter(home.path());
    let in_view = || Action::Paint(Paint::InView);
    let events = act(&mut studio, [in_view(), Action::Undo, in_view(), Action::Use]);
    assert!(!events.contains(&Event::Cleared) && has_notice(&events, "redrawn"), "{events:?}");
    let start = Instant::now();
    while !act(&mut studio, [Action::Use]).contains(&Event::Cleared) {
        assert!(start.elapsed() < Duration::from_secs(300), "it was never hung");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn an_undo_far_into_the_past_holds_up_no_frame_and_says_why_the_brush_waits() {
    let home = tempfile::tempdir().unwrap();
    let whole = paint_long_ago(&home);
    let mut studio = at_the_easel(home.path());
    let events = act(&mut studio, [vec![Action::Undo], stroke(&[[-0.2, 0.0]])].concat());
    assert!(events.contains(&Event::Undo) && !events.contains(&Event::Stroke) && has_notice(&events, "redrawn"));
    wait_for(&mut studio, is_mood);
    assert!((0.9 * whole..whole).contains(&picture(&studio).covered));
}
