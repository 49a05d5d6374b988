//! Scattered copies, and the shapes of the open air.

use super::scene;
use glam::{Vec3, Vec3Swizzles};
use moodroom_assets::{Picker, Ray};

#[test]
fn scattered_copies_keep_to_their_path_and_their_sizes_and_face_along_it() {
    let scatter = "{ count = 40, along = [[0, 0, 0], [0, 4, 8]], spread = 0.5, sizes = [2, 3], spin = 0 }";
    let file =
        scene(&format!("objects = [{{ sphere = 0.1, seed = 1, at = [7, 0, 0], scatter = {scatter} }}]")).unwrap();
    let copies = Vec::from_iter(file.scene().shapes().map(|it| it.world_from_object));
    assert_eq!(copies.len(), 40);
    for copy in &copies {
        let (at, (size, turn, _)) = (Vec3::from(copy.translation), copy.to_scale_rotation_translation());
        assert!((at - Vec3::new(7.0, 0.0, 2.0 * at.y)).xz().length() <= 0.501 && (0.0..4.0).contains(&at.y), "{at}");
        assert!((1.999..3.001).contains(&size.x) && (turn * Vec3::X).abs_diff_eq(Vec3::Z, 1e-4));
    }
    assert!(copies.iter().any(|it| it.translation.x < 6.8) && copies.iter().any(|it| it.translation.x > 7.2));
}

#[test]
fn a_sweep_faces_up_and_has_its_sections_right_on_the_walkers_right() {
    let file = scene("objects = [{ sweep = [[0, 0, 0], [0, 0, -4]], section = [[-1, 0], [1, 2]] }]").unwrap();
    let hit = Picker::new(file.scene()).cast(Ray { origin: Vec3::new(0.5, 5.0, -1.0), direction: Vec3::NEG_Y }, 9.0);
    assert!(hit.is_some_and(|hit| hit.front && (hit.position.y - 1.5).abs() < 1e-5), "{hit:?}");
}

#[test]
fn a_lathe_with_an_arc_has_a_notch() {
    let file = scene("objects = [{ lathe = [[1, 0], [0, 0]], arc = 270 }]").unwrap();
    let picker = Picker::new(file.scene());
    let is_solid = |[x, z]: [f32; 2]| picker.is_occluded(Vec3::new(x, 1.0, z), Vec3::new(x, -1.0, z));
    assert_eq!([[0.4, 0.5], [0.4, -0.5], [-0.4, -0.5], [-0.4, 0.5]].map(is_solid), [true, true, true, false]);
}

#[test]
fn no_worn_boulder_folds_over() {
    for (seed, sides, worn) in (0..240).map(|it| (it, 6 + it % 30, [0.3, 0.6, 0.8, 0.9][it / 30 % 4])) {
        let part = format!("boulder = [0.9, 0.4, 0.7], sides = {sides}, rough = 0.8, worn = {worn}, seed = {seed}");
        let file = scene(&format!("objects = [{{ {part} }}]")).unwrap();
        let mesh = file.scene().shapes().next().unwrap().mesh;
        for triangle in 0..mesh.triangles().len() {
            let [a, b, c] = mesh.triangle_positions(triangle);
            // Seen from a point on its axis, all of a rock that does not fold faces away.
            assert!((b - a).cross(c - a).dot(a) > 0.0, "{part} folds at {a}");
        }
    }
}

#[test]
fn slips_are_explained() {
    for (part, words) in [
        ("sphere = 1, scatter = { count = 2, along = [] }", "needs a point"),
        ("sphere = 1, scatter = { count = 2, along = [[0, 0, 0]], sizes = [0, 1] }", "from 0.001"),
        ("scatter = { count = 1e9, along = [[0, 0, 0]] }", "from 0 to 1000000"),
        ("sphere = 1, repeat.count = 2, scatter = { count = 2, along = [[0, 0, 0]] }", "both"),
        ("sweep = [[0, 0, 0], [1, 0, 0]], section = [[0, 0]]", "at least two points"),
        ("boulder = [1, 1, 1], moss = 2", "from 0 to 1"),
    ] {
        let error = scene(&format!("objects = [{{ {part} }}]")).unwrap_err().to_string();
        assert!(error.contains("scene.toml:2:") && error.contains(words), "{part}: {error}");
    }
}
