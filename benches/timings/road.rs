//! Painting lines on the ground, and a sound that loops.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use glam::Vec2;
use moodroom_assets::{Material, Mesh, Object, Picker, Scene};
use moodroom_audio::{RATE, SoundLoop};
use moodroom_scenery::{GroundLine, RoadPaint};

pub const ALL: &[Feature] = &[
    Feature { name: "road/paint", small: (1000, "metres"), time: paint },
    Feature { name: "road/sound-loop", small: (1, "seconds"), time: sound_loop },
];

fn paint(metres: u32, watch: &mut Stopwatch) -> Result<()> {
    let mut scene = Scene::new();
    let (mesh, material) = (scene.add_mesh(Mesh::plane(Vec2::splat(1e3)))?, scene.add_material(Material::default()));
    scene.add(Object::shape(mesh, material));
    let lane = |x: u32| GroundLine::starting_at(Vec2::X * x as f32).to(Vec2::new(x as f32, 100.0));
    let (ground, lines) = (Picker::new(&scene), Vec::from_iter((0..metres / 100).map(lane)));
    while watch.wants_more() {
        watch.time(|| RoadPaint::default().paint(&mut scene.clone(), &ground, &lines));
    }
    Ok(())
}

fn sound_loop(seconds: u32, watch: &mut Stopwatch) -> Result<()> {
    let (sound, mut frames) = (SoundLoop::from_fn(0.5, f32::sin), vec![[0.0; 2]; (seconds * RATE) as usize]);
    sound.set_pitch(1.37);
    while watch.wants_more() {
        watch.time(|| sound.render(&mut frames));
    }
    Ok(())
}
