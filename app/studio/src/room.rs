//! The built-in studio, made from the data files in `room/`.

mod assembly;
mod materials;
mod noise;
mod painting;
mod patterns;
mod plan;
mod shapes;
mod sky;
#[cfg(test)]
mod tests;

use glam::Vec3;
use moodroom_assets::{BakedLight, Camera, Content, Object, ObjectId, ProbeGrid, Scene};
use plan::{Layout, Library, PlanError};

const LAYOUT: &str = include_str!("../room/studio.toml");
const LIBRARY: [&str; 6] = [
    include_str!("../room/materials.toml"),
    include_str!("../room/paintings.toml"),
    include_str!("../room/building.toml"),
    include_str!("../room/furniture.toml"),
    include_str!("../room/props.toml"),
    include_str!("../room/plants.toml"),
];

/// The built-in studio, and the things in it that a visitor can use.
#[derive(Clone, Debug)]
pub struct Room {
    /// Everything in and around the room, with its sun and sky. No light is baked yet.
    pub scene: Scene,
    /// The visitor's eyes on arrival.
    pub start: Camera,
    /// A blank rectangle in its object's xy plane, which faces +z with y up.
    pub canvas: ObjectId,
    /// One for each colour.
    pub brushes: Vec<Brush>,
    /// The parent of the music player's parts.
    pub player: ObjectId,
    /// One light probe for the whole room. Without it the sky shines through the walls until there is a bake.
    pub rough_light: BakedLight,
}

/// A brush that is loaded with one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// The movable parent of its parts. The tip points toward its +y.
    pub object: ObjectId,
    /// The colour's name.
    pub name: String,
    /// Linear.
    pub color: Vec3,
}

impl Room {
    /// The painter's loft. It is the same on every run, and its objects' names are unique.
    pub fn studio() -> Self {
        Self::from_toml(LAYOUT, &LIBRARY).expect("the built-in room's data is sound")
    }

    fn from_toml(layout: &str, library: &[&str]) -> Result<Self, PlanError> {
        let (layout, library) = (toml::from_str::<Layout>(layout)?, Library::from_toml(library)?);
        let mut scene = Scene::new();
        for view in &layout.views {
            let Camera { world_from_view, projection } = view.camera();
            scene.add(Object::new(Content::Camera(projection)).named(&view.name).at(world_from_view));
        }
        scene.set_sun(layout.daylight.sun());
        scene.set_sky(layout.daylight.sky());
        assembly::furnish(&mut scene, &layout, &library)?;

        let find = |name: &str| scene.find(name).ok_or_else(|| PlanError::Unknown("object", name.into()));
        let brush = |name: &String| {
            Ok(Brush { object: find(&format!("{name} brush"))?, name: name.clone(), color: library.color(name)? })
        };
        let probes = Some(ProbeGrid { bounds: scene.bounds(), size: [1; 3], probes: vec![layout.rough_light] });
        Ok(Self {
            rough_light: BakedLight { lighting: scene.lighting().fingerprint(), probes, ..BakedLight::default() },
            start: layout.start.camera(),
            canvas: find("canvas")?,
            brushes: layout.brushes.iter().map(brush).collect::<Result<_, PlanError>>()?,
            player: find("record player")?,
            scene,
        })
    }
}
