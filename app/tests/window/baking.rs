//! What `moodroom bake` reads and says.

use crate::visit::moodroom;
use serde_json::json;
use std::fs;

#[test]
fn bake_reads_outside_files_if_allowed_and_says_what_it_made() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [0f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];
    fs::write(folder.path().join("corners.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    fs::create_dir(folder.path().join("scenes")).unwrap();
    let bake_file = |file: &str, options: &[&str]| {
        let arguments = ["bake", file, "-o", "a.glb", "--quality", "draft"];
        let output = moodroom(folder.path()).current_dir(&folder).args(arguments).args(options).output().unwrap();
        let [report, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() { Ok(report) } else { Err(errors) }
    };
    let bake = |mode: u32, options: &[&str]| {
        let scene = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "../corners.bin", "byteLength": 36}],
        });
        fs::write(folder.path().join("scenes/a.gltf"), scene.to_string()).unwrap();
        bake_file("scenes/a.gltf", options)
    };
    let (triangles, line_strip) = (4, 3);
    fs::write(folder.path().join("scenes/b.toml"), "version = 1\nobjects = [{ model = '../a.glb' }]").unwrap();
    for refusal in [bake(triangles, &[]), bake_file("scenes/b.toml", &[])].map(Result::unwrap_err) {
        assert!(refusal.contains("--allow-outside-files"), "{refusal}");
    }
    let report = bake(triangles, &["--allow-outside-files"]).unwrap();
    assert!(report.contains("texels"), "{report}");
    assert!(bake(line_strip, &["--allow-outside-files"]).unwrap().contains("no lightmaps"));
}
