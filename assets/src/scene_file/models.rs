//! glTF models in a scene file, and the overrides of their nodes.

use super::{
    Usage,
    error::{Fault, Result},
    files::{Files, Stamp},
    library::Library,
    memo::Memo,
    part::{RANGES, Scale, rotation},
    value::{Field, Value},
};
use crate::{Content, LoadOptions, MaterialId, ObjectId, Scene};
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::{path::PathBuf, sync::Arc};

/// A model as it was loaded.
pub struct Loaded {
    pub scene: Arc<Scene>,
    /// What overrides call each object: its name, with `#2` for the second of that name, or `#1` for the first
    /// that has none.
    pub labels: Vec<(Arc<str>, ObjectId)>,
    pub triangles: f64,
    by_label: FxHashMap<Arc<str>, ObjectId>,
    /// Its buffers and images, as they stood before they were read.
    neighbours: Vec<(PathBuf, Stamp)>,
}

impl Loaded {
    pub fn load(name: &Value, options: &LoadOptions, files: &mut Files, memo: &Memo) -> Result<Arc<Self>> {
        let (path, stamp) = files.asset(name)?;
        let is_current = |it: &Arc<Self>| it.neighbours.iter().all(|(path, stamp)| files.stamp(path) == *stamp);
        let loaded = match memo.known((&path, stamp)).filter(is_current) {
            Some(known) => known,
            None => {
                let mut neighbours = Vec::new();
                let scene = Scene::load_noting(&path, options, |it| neighbours.push((it.into(), files.stamp(it))));
                Arc::new(Self::new(scene.map_err(Fault::new)?, neighbours))
            }
        };
        memo.keep((&path, stamp), loaded.clone());
        Ok(loaded)
    }

    fn new(scene: Scene, neighbours: Vec<(PathBuf, Stamp)>) -> Self {
        let mut namesakes = FxHashMap::<&str, usize>::default();
        let labels = Vec::from_iter(scene.objects().map(|(id, object)| {
            let (name, count) = (&object.name, namesakes.entry(&object.name).or_default());
            *count += 1;
            (if *count == 1 && !name.is_empty() { name.as_str().into() } else { format!("{name}#{count}").into() }, id)
        }));
        let triangles = scene.shapes().map(|placed| placed.mesh.triangles().len() as f64).sum();
        Self { by_label: labels.iter().cloned().collect(), labels, triangles, neighbours, scene: scene.into() }
    }

    pub fn find(&self, label: &str) -> Option<ObjectId> {
        self.by_label.get(label).copied()
    }

    /// For an override that names no node.
    pub fn miss(&self, change: &Field) -> Fault {
        Fault::unknown("node", &change.key, self.labels.iter().map(|(label, _)| &**label)).or_at(change.at)
    }
}

/// What can be overridden in a node. Each field that is given replaces the node's own.
#[derive(Deserialize)]
pub struct NodeChange {
    at: Option<Vec3>,
    turn: Option<Vec3>,
    scale: Option<Scale>,
    hidden: Option<bool>,
    movable: Option<bool>,
    material: Option<String>,
    intensity: Option<f32>,
    #[serde(rename = "use")]
    pub usage: Option<Usage>,
    #[serde(skip)]
    pub color: Option<(String, Vec3)>,
}

impl NodeChange {
    pub fn read(written: &Value, library: &Library) -> Result<Self> {
        written.check(RANGES)?;
        let change: Self = written.read_beside(&["color"])?;
        if let Some(material) = &change.material {
            library.materials.find("material", material).map_err(|fault| fault.or_at(written.spot_of("material")))?;
        }
        let color = |color: &Value| Ok((color.text().unwrap_or_default().into(), library.color(color)?));
        Ok(Self { color: written.get("color").map(color).transpose()?, ..change })
    }

    pub fn make(&self, scene: &mut Scene, id: ObjectId, materials: &FxHashMap<String, MaterialId>) {
        scene.edit(id, |object| {
            let transform = &mut object.transform;
            transform.translation = self.at.unwrap_or(transform.translation);
            transform.rotation = self.turn.map_or(transform.rotation, rotation);
            transform.scale = self.scale.map_or(transform.scale, |scale| scale.0);
            object.visible = self.hidden.map_or(object.visible, |hidden| !hidden);
            object.movable = self.movable.unwrap_or(object.movable) || self.usage == Some(Usage::Brush);
            if let Content::Light(light) = &mut object.content {
                light.intensity = self.intensity.unwrap_or(light.intensity);
                light.color = self.color.as_ref().map_or(light.color, |color| color.1);
            }
        });
        if let Some(material) = &self.material {
            dress(scene, id, materials[material]);
        }
    }
}

/// Gives a material to an object and all its descendants.
pub fn dress(scene: &mut Scene, root: ObjectId, material: MaterialId) {
    let edits = Vec::from_iter(family(scene, root).map(|id| (id, ())));
    scene.edit_each(edits, |object, ()| object.as_shape_mut().into_iter().for_each(|shape| shape.material = material));
}

/// An object and its descendants, each after its parent.
pub fn family(scene: &Scene, root: ObjectId) -> impl Iterator<Item = ObjectId> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || waiting.pop().inspect(|&id| waiting.extend(scene.children(id))))
}
