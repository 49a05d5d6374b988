//! Skins over cross-sections.

use super::scene;
use glam::Vec3;
use moodroom_assets::{Picker, Ray};

#[test]
fn a_loft_faces_outward_and_smoothing_cuts_its_corners() {
    let ridge = "[[[-1, 0, -2], [0, 1, -2], [1, 0, -2]], [[-1, 0, 2], [0, 1, 2], [1, 0, 2]]]";
    for (smooth, height) in [(0, 0.95), (1, 0.75)] {
        let file = scene(&format!("objects = [{{ loft = {ridge}, smooth = {smooth} }}]")).unwrap();
        let down = Ray { origin: Vec3::new(0.05, 2.0, 0.3), direction: Vec3::NEG_Y };
        let hit = Picker::new(file.scene()).cast(down, 9.0).unwrap();
        assert!(hit.front && (hit.position.y - height).abs() < 1e-5, "{hit:?}");
        assert!(file.scene().bounds().size().with_y(0.0).abs_diff_eq(Vec3::new(2.0, 0.0, 4.0), 1e-5));
    }
}

#[test]
fn a_loft_needs_a_whole_net_of_points() {
    let two = "[[0, 0, 0], [1, 0, 0]]";
    for loft in ["[]".into(), format!("[{two}]"), format!("[{two}, [[0, 0, 1]]]"), "[[], []]".into()] {
        let error = scene(&format!("objects = [{{ loft = {loft} }}]")).unwrap_err().to_string();
        assert!(error.contains("scene.toml:2:") && error.contains("two sections"), "{error}");
    }
}
