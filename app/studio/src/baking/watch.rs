//! Tells the changes that bear on baked light from those that do not.

use glam::Affine3A;
use moodroom_assets::{Change, Material, MaterialId, MeshId, ObjectId, Placed, Revision, Scene};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alteration {
    Paint,
    Edit,
}

/// What the baker sees of a shape that stands still.
#[derive(PartialEq)]
struct Fixture {
    mesh: MeshId,
    material: MaterialId,
    casts_shadow: bool,
    world_from_object: Affine3A,
}

impl Fixture {
    fn of(Placed { shape, world_from_object, .. }: Placed) -> Self {
        Self { mesh: shape.mesh, material: shape.material, casts_shadow: shape.casts_shadow, world_from_object }
    }
}

pub(super) struct Watch {
    revision: Revision,
    fixtures: HashMap<ObjectId, Fixture>,
    materials: HashMap<MaterialId, Material>,
    lighting: u64,
}

impl Watch {
    pub fn new(scene: &Scene) -> Self {
        Self {
            revision: scene.revision(),
            fixtures: scene.still_shapes().map(|placed| (placed.id, Fixture::of(placed))).collect(),
            materials: scene.materials().map(|(id, material)| (id, as_baked(material))).collect(),
            lighting: scene.lighting().fingerprint(),
        }
    }

    /// The graver of the alterations since the last look.
    pub fn follow(&mut self, scene: &Scene) -> Option<Alteration> {
        let Some(changes) = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision())) else {
            *self = Self::new(scene);
            return Some(Alteration::Edit);
        };
        let mut changes = changes.to_vec();
        changes.sort_unstable();
        changes.dedup();
        changes.into_iter().fold(None, |gravest, change| match change {
            Change::Paint(id) | Change::PaintTile(id, _) => {
                gravest.max(self.fixtures.contains_key(&id).then_some(Alteration::Paint))
            }
            _ => gravest.max(self.note(change, scene, gravest == Some(Alteration::Edit)).then_some(Alteration::Edit)),
        })
    }

    /// Says whether a change alters the light. If that `is_known`, no time goes on finding out.
    fn note(&mut self, change: Change, scene: &Scene, is_known: bool) -> bool {
        let is_used = |by: &dyn Fn(&Fixture) -> bool| is_known || self.fixtures.values().any(by);
        match change {
            Change::Object(id) => match scene.placed(id).filter(Placed::is_still) {
                Some(placed) => self.fixtures.insert(id, Fixture::of(placed)) != Some(Fixture::of(placed)),
                None => self.fixtures.remove(&id).is_some(),
            },
            Change::Material(id) => {
                let (old, new) = (self.materials.remove(&id), scene.material(id).map(as_baked));
                let alters = old != new && is_used(&|fixture| fixture.material == id);
                self.materials.extend(new.map(|material| (id, material)));
                alters
            }
            Change::Mesh(id) => is_used(&|fixture| fixture.mesh == id),
            Change::Image(id) => scene.materials().any(|(user, material)| {
                material.textures.values().any(|it| it.image == id) && is_used(&|fixture| fixture.material == user)
            }),
            Change::Lighting => std::mem::replace(&mut self.lighting, scene.lighting().fingerprint()) != self.lighting,
            _ => false,
        }
    }
}

/// The baker runs no custom shaders, whose properties may change on every frame.
fn as_baked(material: &Material) -> Material {
    Material { name: String::new(), shader: None, properties: Default::default(), ..material.clone() }
}
