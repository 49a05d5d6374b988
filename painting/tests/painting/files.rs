//! Files of strokes, and painted glTF.

use crate::*;
use moodroom_assets::{BaseColor, LoadOptions, Picker, Ray};
use moodroom_painting::{Painter, StrokesFile};
use std::fs;
use tempfile::tempdir;

const CLEAN: &str = r##"{"strokes": [{"color": "#ff00ff", "radius": 0.03, "hardness": 0.25, "strength": 0.75,
"from": [0, 1.6, 2], "points": [[-0.2, 1.4, 0], [0.2, 1.5, 0, 0.6]]}]}"##;

fn read(bytes: impl AsRef<[u8]>) -> Result<StrokesFile, String> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("marks.json"), bytes).unwrap();
    StrokesFile::load(folder.path().join("marks.json")).map_err(|error| error.to_string())
}

#[test]
fn strokes_read_the_same_however_they_were_typed_and_saved() {
    let brush =
        Brush { color: Vec3::new(1.0, 0.0, 1.0), radius: 0.03, hardness: 0.25, strength: 0.75, ..Brush::default() };
    let points = vec![Vec3::new(-0.2, 1.4, 0.0).into(), Point { position: Vec3::new(0.2, 1.5, 0.0), pressure: 0.6 }];
    let truth = [Stroke { brush, from: Some(Vec3::new(0.0, 1.6, 2.0)), only: None, points }];
    let windows = format!("\u{feff}\n{CLEAN}\n\n").replace('\n', "\r\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let respelt = CLEAN.replace("#ff00ff", " F0f").replace("color", "colour").replace("0.03", r#""3e-2""#);
    for bytes in
        [Vec::from(CLEAN), windows.into_bytes(), utf16, CLEAN.to_uppercase().into_bytes(), respelt.into_bytes()]
    {
        assert_eq!(read(bytes).unwrap().strokes, truth);
    }
    assert!(read(CLEAN.replace("hardness", "hardnes")).unwrap().unknown_keys.contains("hardnes"));
}

#[test]
fn an_error_names_the_file_the_stroke_and_the_cause() {
    for (right, wrong, cause) in [
        ("0.03", "-1", "stroke 1: the radius is -1, but must be from 0.000001 to"),
        ("#ff00ff", "#ff00f", r##"stroke 1: `color` is "#ff00f", but must be a colour"##),
        ("0.6]", "60]", "stroke 1: the pressure of point 2 is 60"),
        ("1.4, 0]", "1.4]", "stroke 1: point 1 is [-0.2,1.4], but must be [x, y, z]"),
        ("1.4, 0]", "1e99, 0]", "stroke 1: a coordinate of point 1 is inf"),
        ("\"from\"", "\"tool\": \"mop\", \"from\"", "stroke 1: `tool` is \"mop\", but must be one of basic, round,"),
        ("]]}]", "]]}, {}]", "stroke 2: `color` is missing"),
        ("]]}]", "]]", "it is not JSON"),
    ] {
        let message = read(CLEAN.replace(right, wrong)).unwrap_err();
        assert!(message.contains(&format!("marks.json: {cause}")), "{message}");
    }
}

/// Two nodes that share one triangle, which faces +z. The second is mirrored and half the size.
const TRIANGLES: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
"nodes": [{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0, "scale": [-0.5, 0.5, 0.5]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;

fn paint_file(source: &std::path::Path, output: &std::path::Path, color: Vec3, height: f32) -> Scene {
    let mut scene = Scene::load(source).unwrap();
    let line = stroke(color, 0.03, [Vec3::new(-0.2, 0.1, 0.0), Vec3::new(0.2, height, 0.0)]);
    assert!(Painter::new(&scene).paint(&mut scene, line).unwrap());
    scene.save_painted(source, &LoadOptions::default(), output).unwrap();
    scene
}

#[test]
fn a_painted_file_reads_back_exactly_and_takes_more_paint() {
    let folder = tempdir().unwrap();
    let [source, output] = ["in.gltf", "out.glb"].map(|name| folder.path().join(name));
    fs::write(&source, TRIANGLES).unwrap();
    for (source, color) in [(&source, Vec3::X), (&output, Vec3::Y), (&output, Vec3::Z)] {
        let (painted, loaded) =
            (paint_file(source, &output, color, 0.1 + color.y * 0.2), Scene::load(&output).unwrap());
        assert_eq!((loaded.objects().count(), loaded.materials().count()), (2, 1));
        for name in ["a", "b"] {
            let [painted, loaded] = [&painted, &loaded].map(|scene| scene.paint(scene.find(name).unwrap()).unwrap());
            assert!(painted == loaded);
        }
    }
}

#[test]
fn a_viewer_that_knows_nothing_of_the_extension_shows_the_same_paint_once() {
    let folder = tempdir().unwrap();
    let [source, output] = ["in.gltf", "out.glb"].map(|name| folder.path().join(name));
    fs::write(&source, TRIANGLES).unwrap();
    paint_file(&source, &output, Vec3::X, 0.1);
    let painted = paint_file(&output, &output, Vec3::new(0.0, 0.5, 1.0), 0.3);
    let mut bytes = fs::read(&output).unwrap();
    while let Some(at) = bytes.windows(8).position(|word| word == b"MOODROOM") {
        bytes[at] = b'X';
    }
    let plain = Scene::from_gltf_bytes(&bytes).unwrap();
    assert_eq!((plain.shapes().count(), plain.paint_layers().count()), (4, 0));

    let picker = Picker::new(&plain);
    for (point, paint) in ["a", "b"].into_iter().flat_map(|name| samples(&painted, painted.find(name).unwrap())) {
        let hit = picker.cast(Ray { origin: point + Vec3::Z, direction: Vec3::NEG_Z }, 0.9999);
        let shown = hit.filter(|hit| hit.front).map_or(Vec4::ZERO, |hit| {
            let skin = plain.placed(hit.object).unwrap();
            let color = BaseColor::of(&plain, skin.material).at(skin.mesh, hit.triangle as usize, hit.barycentrics);
            color.with_w(1.0) * color.w
        });
        assert!(point.x.abs() < 1e-4 || shown.abs_diff_eq(paint, 0.02), "{shown} for {paint} at {point}");
    }
}

#[test]
fn too_many_strokes_are_refused_unread_and_a_look_alike_is_named() {
    assert!(
        read(format!(r#"{{"strokes": [{}"#, "{},".repeat(500_000))).unwrap_err().contains("more than 500000 objects")
    );
    assert!(read(CLEAN.replace(r#""from""#, "“from”")).unwrap_err().contains("U+201C"));
}
