//! Paint stays on its object, and in its scene, through what people do to scenes.

use super::*;
use glam::Quat;
use moodroom_assets::Transform;

/// Up and to the right of the middle of a wall at the origin.
const SPOT: Vec3 = Vec3::new(0.025, 0.075, 0.0);

fn scene_of(shapes: impl IntoIterator<Item = (&'static str, Mesh, Vec3)>) -> Scene {
    let mut scene = Scene::new();
    shapes.into_iter().for_each(|(name, mesh, at)| _ = add(&mut scene, name, mesh, at));
    scene
}

/// As an exporter might write a wall: in other triangles, with a shift in its vertices.
fn retriangulated(shift: Vec3) -> Mesh {
    Mesh::grid([3, 2], |uv| (Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 0.3 + shift, Vec3::Z))
}

/// The middle of the paint on each object that has any.
fn spots(scene: &Scene) -> Vec<Vec3> {
    let middle = |(id, _): (ObjectId, &PaintLayer)| {
        let sum: Vec4 = samples(scene, id).into_iter().map(|(at, paint)| at.extend(1.0) * paint.w).sum();
        (sum.w > 0.0).then(|| sum.truncate() / sum.w)
    };
    scene.paint_layers().filter_map(middle).collect()
}

#[track_caller]
fn assert_spot(scene: &Scene, at: Option<Vec3>) {
    let spots = spots(scene);
    assert!(spots.len() == at.iter().len() && spots.iter().zip(at).all(|(a, b)| a.distance(b) < 0.004), "{spots:?}");
}

fn paint_spot(scene: &mut Scene, painter: &mut Painter, at: Vec3) {
    assert!(painter.paint(scene, stroke(Vec3::X, 0.02, [at])).unwrap());
}

#[test]
fn paint_finds_its_object_after_every_kind_of_edit() {
    let (folder, plain, [x, y]) = (tempdir().unwrap(), || wall(0.3, 0.3), [Vec3::X, Vec3::Y]);
    let (mut scene, mut painter, _) = start(scene_of([("wall", plain(), x)]), folder.path());
    paint_spot(&mut scene, &mut painter, x + SPOT);
    drop(painter);
    for (shape, found) in [
        (("wall", plain(), y), Some(y)),
        (("renamed", plain(), x), Some(x)),
        (("renamed and moved", plain(), y), Some(y)),
        (("wall", retriangulated(Vec3::ZERO), y), Some(y)),
        (("wall", retriangulated(x), Vec3::ZERO), Some(x)),
        (("renamed", retriangulated(x), Vec3::ZERO), Some(x)),
        (("wall", wall(0.5, 0.4), x), Some(x)),
        (("door", wall(0.5, 0.4), x), None),
    ] {
        let (scene, _, restored) = start(scene_of([shape]), folder.path());
        assert_spot(&scene, found.map(|middle| middle + SPOT));
        assert_eq!(matches!(&restored.notices[..], [Notice::Unmatched(names)] if names == &["wall"]), found.is_none());
    }

    let mut wrapped = scene_of([("root", Mesh::cuboid(Vec3::ONE), y), ("wall", wall(0.5, 0.4), x)]);
    let root = wrapped.find("root");
    wrapped.edit(wrapped.find("wall").unwrap(), |wall| wall.parent = root);
    let (scene, _, restored) = start(wrapped, folder.path());
    assert_spot(&scene, Some(x + y + SPOT));
    assert!(matches!(restored.notices[..], [Notice::Reshaped(_)]));
}

#[test]
fn paint_never_jumps_to_a_twin() {
    let folder = tempdir().unwrap();
    let row = |places: &[f32]| scene_of(places.iter().map(|&x| ("", wall(0.3, 0.3), Vec3::X * x)));
    let (mut scene, mut painter, _) = start(row(&[0.0, 1.0, 2.0]), folder.path());
    paint_spot(&mut scene, &mut painter, Vec3::X + SPOT);
    drop(painter);
    for (places, found) in [
        (&[1.0, 2.0][..], Some(1.0)),
        (&[1.0, 2.0, 0.0], Some(1.0)),
        (&[5.0, 0.0, 1.0, 2.0], Some(1.0)),
        (&[0.0, 7.0, 2.0], Some(7.0)),
        (&[0.0, 2.0], None),
        (&[2.0], None),
    ] {
        assert_spot(&start(row(places), folder.path()).0, found.map(|x| Vec3::X * x + SPOT));
    }
}

#[test]
fn a_running_painter_follows_objects_that_are_moved_reshaped_removed_and_put_back() {
    let folder = tempdir().unwrap();
    let (mut scene, mut painter, _) = start(scene_of([("wall", wall(0.3, 0.3), Vec3::ZERO)]), folder.path());
    paint_spot(&mut scene, &mut painter, SPOT);
    let first = scene.find("wall").unwrap();
    scene.edit(first, |wall| wall.transform.translation = Vec3::Y);
    assert_eq!(painter.follow(&mut scene).strokes, 0, "a move repaints nothing");
    assert_spot(&scene, Some(Vec3::Y + SPOT));

    scene.set_mesh(scene.placed(first).unwrap().shape.mesh, wall(0.6, 0.4)).unwrap();
    assert!(matches!(painter.follow(&mut scene).notices[..], [Notice::Reshaped(_)]));
    assert_spot(&scene, Some(Vec3::Y + SPOT));

    scene.remove(first);
    assert!(matches!(painter.follow(&mut scene).notices[..], [Notice::Unmatched(_)]));
    add(&mut scene, "wall", wall(0.3, 0.3), Vec3::X);
    assert!(painter.follow(&mut scene).notices.is_empty());
    assert_spot(&scene, Some(Vec3::X + SPOT));
    assert!(painter.undo(&mut scene) && texels(&scene).is_empty());
}

#[test]
fn an_anchored_canvas_keeps_its_painting_whatever_is_built_around_it() {
    let folder = tempdir().unwrap();
    let open = |name, mesh, place: Transform| {
        let mut scene = scene_of([("canvas", Mesh::cuboid(Vec3::ONE), Vec3::splat(9.0)), (name, mesh, Vec3::ZERO)]);
        let (canvas, mut painter) = (scene.find(name).unwrap(), Painter::new(&scene));
        scene.edit(canvas, |canvas| canvas.transform = place);
        painter.anchor("canvas", canvas);
        assert!(painter.keep_in(&mut scene, folder.path()).notices.is_empty());
        (scene, painter)
    };
    let (mut scene, mut painter) = open("sheet", wall(0.3, 0.3), Transform::IDENTITY);
    paint_spot(&mut scene, &mut painter, SPOT);
    drop(painter);
    let place = Transform { translation: Vec3::ONE, rotation: Quat::from_rotation_y(1.0), scale: Vec3::ONE };
    assert_spot(&open("linen", wall(0.6, 0.6), place).0, Some(Vec3::ONE + place.rotation * SPOT * 2.0));
}

#[test]
fn a_scene_finds_its_own_paint_and_no_other() {
    let (home, ball) = (tempdir().unwrap(), |name, radius| (name, Mesh::sphere(radius, 8, 6), Vec3::Z));
    let room = || scene_of([("wall", wall(0.3, 0.3), Vec3::ZERO), ball("ball", 0.1), ball("pea", 0.01)]);
    let other = || scene_of([("wall", wall(0.4, 0.5), Vec3::ZERO), ball("moon", 0.2), ball("sun", 0.3)]);
    let open = |mut scene: Scene, name: &str| {
        let (file, mut painter) = (home.path().join(name), Painter::new(&scene));
        fs::write(&file, "").unwrap();
        let restored = painter.keep_on_shelf(&mut scene, file, home.path().join("shelf"));
        (scene, painter, restored)
    };
    drop(open(room(), "room.glb"));
    assert!(!home.path().join("shelf").exists(), "looking leaves no trace");
    let (mut painted, mut painter, _) = open(room(), "room.glb");
    paint_spot(&mut painted, &mut painter, SPOT);
    drop(painter);

    assert_eq!(open(other(), "other.glb").2.strokes, 0);
    assert!(
        matches!(open(other(), "room.glb").2, Restored { strokes: 0, notices, .. } if matches!(notices[..], [Notice::OtherScene(_)]))
    );
    assert_eq!(open(painted, "export.glb").2.strokes, 0, "an export holds its paint already");

    let (mut copy, mut painter, restored) = open(room(), "copy.glb");
    paint_spot(&mut copy, &mut painter, -SPOT);
    drop(painter);
    assert_eq!([restored.strokes, open(room(), "copy.glb").2.strokes, open(room(), "room.glb").2.strokes], [1, 2, 1]);

    let edited = || scene_of([("wall", retriangulated(Vec3::ZERO), Vec3::Y), ball("ball", 0.1), ball("new", 0.4)]);
    fs::remove_file(home.path().join("room.glb")).unwrap();
    assert_spot(&open(edited(), "moved.glb").0, Some(Vec3::Y + SPOT));
    assert_eq!(open(edited(), "moved.glb").2.strokes, 1);

    for folder in fs::read_dir(home.path().join("shelf")).unwrap() {
        fs::write(folder.unwrap().path().join("scene.json"), "damaged").unwrap();
    }
    assert_eq!(open(room(), "copy.glb").2.strokes, 2);
}
