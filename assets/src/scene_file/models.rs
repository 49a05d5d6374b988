//! glTF models in a scene file, and the overrides of their nodes.

use super::{
    Usage,
    error::{Fault, Result},
    files::Files,
    library::Library,
    memo::Memo,
    part::{RANGES, Scale, rotation},
    value::{Field, Value},
};
use crate::{Content, LoadOptions, MaterialId, ObjectId, Scene};
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::Arc;

/// A model as it was loaded.
pub struct Loaded {
    pub scene: Arc<Scene>,
    /// What overrides call each object: its name, with `#2` for the second of that name, or `#1` for the first
    /// that has none.
    pub labels: Vec<(Arc<str>, ObjectId)>,
    by_label: FxHashMap<Arc<str>, ObjectId>,
}

impl Loaded {
    pub fn load(name: &Value, options: &LoadOptions, files: &mut Files, memo: &Memo) -> Result<Arc<Self>> {
        let (path, stamp) = files.asset(name)?;
        let beside = Vec::from_iter(
            memo.get((&path, stamp), || Ok(buffers_and_images(&path)))?.iter().map(|it| files.stamp(it)),
        );
        memo.get((&path, stamp, beside), || {
            let scene = Scene::load_with(&path, options).map_err(Fault::new)?;
            let mut namesakes = FxHashMap::<&str, usize>::default();
            let labels = Vec::from_iter(scene.objects().map(|(id, object)| {
                let (name, count) = (&object.name, namesakes.entry(&object.name).or_default());
                *count += 1;
                (
                    if *count == 1 && !name.is_empty() {
                        name.as_str().into()
                    } else {
                        format!("{name}#{count}").into()
                    },
                    id,
                )
            }));
            Ok(Self { by_label: labels.iter().cloned().collect(), labels, scene: scene.into() })
        })
    }

    pub fn node(&self, change: &Field) -> Result<ObjectId> {
        let unknown = || Fault::unknown("node", &change.key, self.labels.iter().map(|(label, _)| &**label));
        self.by_label.get(&change.key).copied().ok_or_else(|| unknown().or_at(change.at))
    }
}

/// The files beside a `.gltf` file that it names.
fn buffers_and_images(model: &std::path::Path) -> Vec<std::path::PathBuf> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Lists {
        buffers: Vec<Item>,
        images: Vec<Item>,
    }
    #[derive(Deserialize)]
    struct Item {
        uri: Option<String>,
    }
    let text = model
        .extension()
        .filter(|it| it.eq_ignore_ascii_case("gltf"))
        .and_then(|_| super::files::read_text(model).ok());
    let lists = text.and_then(|text| serde_json::from_str(text.trim_start_matches(super::files::BYTE_ORDER_MARK)).ok());
    let Lists { buffers, images } = lists.unwrap_or_default();
    let uris = buffers.into_iter().chain(images).filter_map(|item| item.uri).filter(|uri| !uri.starts_with("data:"));
    let name = |uri: String| percent_encoding::percent_decode_str(&uri).decode_utf8_lossy().replace('\\', "/");
    uris.map(|uri| model.with_file_name(name(uri))).collect()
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
    let mut waiting = vec![root];
    while let Some(id) = waiting.pop() {
        waiting.extend(scene.children(id));
        if scene.object(id).is_some_and(|object| object.as_shape().is_some()) {
            scene.edit(id, |object| object.as_shape_mut().into_iter().for_each(|shape| shape.material = material));
        }
    }
}
