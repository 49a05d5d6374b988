//! The lights that are lit when it gets dark.

use glam::Vec3;
use moodroom_assets::{Content, MaterialId, ObjectId, Scene};
use std::collections::HashMap;

const WORDS: [&str; 3] = ["lamp", "lantern", "bulb"];
/// A material with this property, such as water, is told the lamps' level by it.
pub const LEVEL: &str = "lamp_level";

/// Dims the lights and the glowing materials whose names have the word lamp, lantern or bulb. It remembers how bright
/// each is at full, and takes a value that someone else has set meanwhile as the new full.
#[derive(Clone, Debug, Default)]
pub struct Lamps {
    lights: HashMap<ObjectId, Dimmed<f32>>,
    glows: HashMap<MaterialId, Dimmed<Vec3>>,
    level: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Dimmed<T> {
    full: T,
    set: T,
}

impl<T: Copy + PartialEq + std::ops::Mul<f32, Output = T>> Dimmed<T> {
    fn new(known: Option<&Self>, now: T, level: f32) -> Self {
        let full = known.filter(|known| known.set == now).map_or(now, |known| known.full);
        Self { full, set: full * level }
    }
}

impl Lamps {
    /// Sets them to a `level` from 0 to 1. At 0 the lights are hidden, so that they cost nothing. One that was hidden
    /// by someone else stays so.
    pub fn dim(&mut self, scene: &mut Scene, level: f32) {
        for id in scene.lights().collect::<Vec<_>>() {
            let Some(object) = scene.object(id).filter(|object| is_lamp(&object.name)) else { continue };
            let known = self.lights.get(&id);
            let is_in_use = object.visible || known.is_some_and(|known| known.set == 0.0);
            let (&Content::Light(light), true) = (&object.content, is_in_use) else { continue };
            let dimmed = Dimmed::new(known, light.intensity, level);
            if (light.intensity, object.visible) != (dimmed.set, dimmed.set > 0.0) {
                let content = Content::Light(moodroom_assets::Light { intensity: dimmed.set, ..light });
                scene.edit(id, |object| (object.content, object.visible) = (content, dimmed.set > 0.0));
            }
            self.lights.insert(id, dimmed);
        }
        let glowing = scene.materials().filter(|(_, material)| is_lamp(&material.name));
        for (id, glow) in glowing.map(|(id, material)| (id, material.emissive)).collect::<Vec<_>>() {
            let dimmed = Dimmed::new(self.glows.get(&id), glow, level);
            if dimmed.set != glow {
                scene.edit_material(id, |material| material.emissive = dimmed.set);
            }
            self.glows.insert(id, dimmed);
        }
        let mirrors =
            scene.materials().filter(|(_, it)| it.properties.get(LEVEL).is_some_and(|now| *now != level.into()));
        for id in mirrors.map(|(id, _)| id).collect::<Vec<_>>() {
            scene.set_property(id, LEVEL, level);
        }
        self.level = Some(level);
    }

    /// Does something with the lamps at full, and dims them again. [Water](crate::Garden::grow) mirrors them as it
    /// finds them.
    pub fn while_lit<T>(&mut self, scene: &mut Scene, act: impl FnOnce(&mut Scene) -> T) -> T {
        let Some(level) = self.level else { return act(scene) };
        self.dim(scene, 1.0);
        let result = act(scene);
        self.dim(scene, level);
        result
    }
}

/// "Floor_Lamp.001" is one, and "clamp" is not.
fn is_lamp(name: &str) -> bool {
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| WORDS.iter().any(|lamp| word.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(lamp)))
}
