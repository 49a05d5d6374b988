use crate::*;
use glam::Quat;
use moodroom_painting::{Painter, Picture};
use std::f32::consts::PI;

#[test]
fn the_painted_side_is_seen_upright_and_unmirrored_however_the_canvas_stands() {
    for (turn, mirror) in [(0.0, 1.0), (2.0, 1.0), (PI, 1.0), (0.7, -1.0)] {
        let mut scene = Scene::new();
        let id = add(&mut scene, "canvas", Mesh::cuboid(Vec3::new(0.4, 0.2, 0.02)), Vec3::ZERO);
        let rotation = Quat::from_rotation_y(turn) * Quat::from_rotation_x(-0.2);
        scene.edit(id, |canvas| (canvas.transform.rotation, canvas.transform.scale.x) = (rotation, mirror));
        scene.edit_material(scene.placed(id).unwrap().shape.material, |it| {
            it.base_color = Vec4::new(0.18, 0.18, 1.0, 1.0)
        });
        let mut top_left = stroke(Vec3::X, 0.04, [rotation * Vec3::new(-0.1, 0.05, 0.01)]);
        (top_left.brush.hardness, top_left.from) = (1.0, Some(rotation * Vec3::Z));
        Painter::new(&scene).paint(&mut scene, top_left).unwrap();

        let Picture { image, covered } = Picture::of(&scene.clone(), id, [64, 48]).unwrap();
        assert_eq!(image[(16, 12)].0, [255, 0, 0]);
        assert_eq!([(48, 12), (16, 36), (0, 0), (63, 47)].map(|at| image[at].0), [[118, 118, 255]; 4]);
        assert!((covered - PI * 0.04 * 0.04 / 0.08).abs() < 0.002, "{covered}");
    }
}

#[test]
fn a_close_up_faces_a_doodle_on_the_narrow_end_of_a_large_block() {
    let mut scene = Scene::new();
    let id = add(&mut scene, "block", Mesh::cuboid(Vec3::new(12.0, 4.0, 3.0)), Vec3::ZERO);
    let mut painter = Painter::new(&scene);
    for (color, z) in [(Vec3::X, 1.0), (Vec3::Z, 0.6)] {
        painter.paint(&mut scene, stroke(color, 0.15, [Vec3::new(6.0, 1.0, z)])).unwrap();
    }
    let Picture { image, covered } = Picture::close_up(&scene, id, 100).unwrap();
    let middle = image.height() / 2;
    assert_eq!([image[(27, middle)].0, image[(73, middle)].0], [[255, 0, 0], [0, 0, 255]]);
    assert!(covered > 0.12 && (45..65).contains(&image.height()), "{covered} of {:?}", image.dimensions());
}
