//! Places that are read from files. The built-in studio is one, whose files are in `room/`.

#[cfg(test)]
mod tests;

use crate::{Home, Place, Seat};
use glam::Vec3;
use moodroom_assets::{
    Area, BakedLight, Camera, LoadOptions, ObjectId, ProbeGrid, Scene,
    scene_file::{Marks, SceneError, SceneFile, SceneSource, Texts, Usable, Usage},
};
use moodroom_scenery::Garden;
use std::path::Path;

const FILES: [(&str, &str); 10] = [
    ("studio.toml", include_str!("../room/studio.toml")),
    ("materials.toml", include_str!("../room/materials.toml")),
    ("paintings.toml", include_str!("../room/paintings.toml")),
    ("building.toml", include_str!("../room/building.toml")),
    ("furniture.toml", include_str!("../room/furniture.toml")),
    ("props.toml", include_str!("../room/props.toml")),
    ("plants.toml", include_str!("../room/plants.toml")),
    ("garden.toml", include_str!("../room/garden.toml")),
    ("garden-things.toml", include_str!("../room/garden-things.toml")),
    ("garden-plants.toml", include_str!("../room/garden-plants.toml")),
];
/// In the data folder: the edited copy of the studio, and the edits of models that were opened by themselves.
const ROOM_FOLDER: &str = "room";
const MODELS_FOLDER: &str = "scenes";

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
    /// The object on whose unit square finished paintings hang.
    pub gallery: ObjectId,
    /// Where one can sit down.
    pub seats: Vec<Seat>,
    /// Where one cannot walk.
    pub unwalkable: Vec<Area>,
    /// The grass and the water that are in `scene`.
    pub garden: Garden,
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
    /// The painter's loft, without any of the user's edits. It is the same on every run.
    pub fn studio() -> Self {
        let source = SceneSource::built_in(Path::new(ROOM_FOLDER), &FILES, &LoadOptions::default());
        let place = original(source).ok().map(Place::from);
        let room = place.and_then(|place| {
            Some(Self {
                scene: place.scene,
                start: place.start?,
                canvas: place.canvas?,
                brushes: place.brushes,
                player: place.player?,
                rough_light: place.rough_light?,
                gallery: place.gallery?,
                seats: place.seats,
                unwalkable: place.unwalkable,
                garden: place.garden,
            })
        });
        room.expect("the built-in room's files are sound")
    }
}

fn original(source: SceneSource) -> Result<SceneFile, SceneError> {
    let originals = source.originals().clone();
    source.open(&originals)
}

impl Place {
    /// Reads a scene file, a glTF model, or with no path the built-in studio. The last two come with the edits that
    /// were saved in `home`, unless those are broken.
    pub fn open(path: Option<&Path>, trust: &LoadOptions, home: &Home) -> Result<Self, SceneError> {
        let source = match path {
            Some(path) if SceneFile::is_named(path) => SceneSource::file(path, trust),
            Some(model) => SceneSource::around(model, &home.data.join(MODELS_FOLDER), trust),
            None => SceneSource::built_in(&home.data.join(ROOM_FOLDER), &FILES, trust),
        };
        let (file, fault) = match source.clone().open(&Texts::new()) {
            Ok(file) => (file, None),
            Err(fault) if source.originals().keys().any(|copy| copy.exists()) => (original(source)?, Some(fault)),
            Err(fault) => return Err(fault),
        };
        Ok(Self { file: path.map(Into::into), fault, ..file.into() })
    }

    /// What was passed over in reading it.
    pub fn warnings(&self) -> Vec<String> {
        let fault =
            self.fault.iter().map(|fault| format!("your edits cannot be used, so this is the original: {fault}"));
        let fault = fault.chain(self.garden.problems().iter().map(ToString::to_string));
        fault.chain(self.source.iter().flat_map(SceneFile::warnings).map(SceneError::to_string)).collect()
    }
}

impl From<SceneFile> for Place {
    fn from(file: SceneFile) -> Self {
        let (mut scene, marks) = (file.scene().clone(), file.marks());
        let garden = Garden::grow(&mut scene, marks);
        let rough_light = marks.rough_light.map(|probe| BakedLight {
            lighting: scene.lighting().fingerprint(),
            probes: Some(ProbeGrid { bounds: scene.bounds(), size: [1; 3], probes: vec![probe] }),
            ..BakedLight::default()
        });
        let Fittings { canvas, brushes, player, gallery, seats, unwalkable } = Fittings::of(marks, &scene, Some);
        let (start, source) = (marks.start, Some(file));
        Self {
            scene,
            start,
            canvas,
            brushes,
            player,
            gallery,
            rough_light,
            seats,
            unwalkable,
            source,
            garden,
            ..Self::default()
        }
    }
}

/// A file's marks, as the fields of a [`Place`] have them.
pub(crate) struct Fittings {
    pub canvas: Option<ObjectId>,
    pub brushes: Vec<Brush>,
    pub player: Option<ObjectId>,
    pub gallery: Option<ObjectId>,
    pub seats: Vec<Seat>,
    pub unwalkable: Vec<Area>,
}

impl Fittings {
    /// `find` gives the handle in `scene` for one of the file's.
    pub fn of(marks: &Marks, scene: &Scene, find: impl Fn(ObjectId) -> Option<ObjectId>) -> Self {
        let all = |usage| marks.usable.iter().filter(move |usable| usable.usage == usage);
        let brush = |Usable { body, color, .. }: &Usable| {
            let (object, (written, color)) = (find(*body)?, color.clone().unwrap_or(("black".into(), Vec3::ZERO)));
            let name =
                if written.starts_with('#') { scene.object(object)?.name.replace(" brush", "") } else { written };
            Some(Brush { object, name, color })
        };
        let seat = |seat: &Usable| {
            Some(Seat { object: find(seat.body)?, world_from_seat: scene.world_from_object(find(seat.object)?)? })
        };
        Self {
            canvas: all(Usage::Canvas).find_map(|canvas| find(canvas.object)),
            brushes: all(Usage::Brush).filter_map(brush).collect(),
            player: all(Usage::Player).find_map(|player| find(player.body)),
            gallery: all(Usage::Gallery).find_map(|gallery| find(gallery.object)),
            seats: all(Usage::Seat).filter_map(seat).collect(),
            unwalkable: marks.unwalkable.clone(),
        }
    }
}
