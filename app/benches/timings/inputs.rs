//! Generated files, each in a folder that is also the program's home.

use anyhow::Result;
use glam::Vec3;
use moodroom_assets::{Material, Mesh, Object, Scene};
use serde_json::json;
use std::{fs, path::Path};

/// `yard.toml`: a wall in front of the visitor, and crates behind them on a floor that grows with their number.
pub fn yard(folder: &Path, crates: u32) -> Result<()> {
    let side = crates.isqrt() + 1;
    let one =
        |index| format!("{{ box = [0.4, 0.4, 0.4], at = [{}, 0, {}] }},\n", 2 * (index % side), 3 + 2 * (index / side));
    let text = format!(
        "version = 1
        start = {{ eye = [0, 1.6, 1.5], target = [0, 1.6, 0] }}
        objects = [
          {{ name = 'floor', plane = [{floor}, {floor}], at = [{side}, 0, {side}] }},
          {{ name = 'wall', box = [2.4, 2.4, 0.1], at = [0, 0, -0.05] }},
          {}]",
        String::from_iter((0..crates).map(one)),
        floor = 2 * side + 6,
    );
    Ok(fs::write(folder.join("yard.toml"), text)?)
}

/// `balls.glb`: each of about a thousand triangles, with vertices of its own.
pub fn balls(folder: &Path, count: u32) -> Result<()> {
    let mut scene = Scene::new();
    let material = scene.add_material(Material::default());
    for index in 0..count {
        let mesh = scene.add_mesh(Mesh::sphere(0.4 + index as f32 * 1e-5, 32, 16))?;
        scene.add(Object::shape(mesh, material).at(Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32)));
    }
    scene.export(&folder.join("balls.glb"))?;
    Ok(())
}

/// `strokes.json`: 40 cm long, on the yard's wall.
pub fn strokes(folder: &Path, count: u32) -> Result<()> {
    let stroke = |index: u32| {
        let [x, y] = [0.755, 0.570].map(|step| (step * index as f32).fract());
        json!({ "color": "#d03020", "radius": 0.03, "points": [[x - 0.7, y + 1.0, 0], [x - 0.3, y + 1.0, 0]] })
    };
    let strokes = Vec::from_iter((0..count).map(stroke));
    Ok(fs::write(folder.join("strokes.json"), json!({ "strokes": strokes }).to_string())?)
}

/// `shot.png`: a disc before a green screen.
pub fn shot(folder: &Path, pixels: u32) -> Result<()> {
    Ok(crate::green_screen::shot(pixels).save(folder.join("shot.png"))?)
}

/// `music/`: albums of twelve tracks, each `seconds` long.
pub fn music(folder: &Path, tracks: u32, seconds: u32) -> Result<()> {
    let format =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    for track in 0..tracks {
        let album = folder.join(format!("music/Album {}", track / 12));
        fs::create_dir_all(&album)?;
        let mut wav = hound::WavWriter::create(album.join(format!("Song {track}.wav")), format)?;
        (0..seconds * format.sample_rate).try_for_each(|frame| wav.write_sample((frame % 20 * 200) as i16))?;
        wav.finalize()?;
    }
    Ok(())
}
