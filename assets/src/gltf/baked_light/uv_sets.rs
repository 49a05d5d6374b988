//! Lightmap UVs as `TEXCOORD_1`, where other engines look for them.

use crate::{
    CornerUvs, LightmapPlace, Origin,
    gltf::{
        error::{Result, invalid, lookup},
        file::File,
        geometry::Geometry,
        patch::Patch,
        schema::VARIANTS,
    },
};
use glam::Vec2;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::BTreeMap;

const LIGHTMAP_SET: &str = "TEXCOORD_1";

/// The UVs that a node needs, by primitive.
type Needs<'a> = BTreeMap<usize, &'a CornerUvs>;

/// Gives each node a mesh with its UVs, copying a mesh that nodes need laid out in different ways. Returns for each
/// place whether its UVs are there; those of a GPU instance that differs from its node's first are not.
pub(super) fn write(patch: &mut Patch, places: &[(Origin, &LightmapPlace)], was_baked: bool) -> Result<Vec<bool>> {
    let mut of_nodes = BTreeMap::<usize, Needs>::new();
    let mut add = |(origin, place): &(Origin, &'_ LightmapPlace), uvs| {
        of_nodes.entry(origin.node).or_default().entry(origin.primitive).or_insert(uvs).as_ptr() == place.uvs.as_ptr()
    };
    let in_meshes = places.iter().map(|entry| add(entry, &entry.1.uvs)).collect();

    // For each mesh, each way to lay it out, with the nodes that need that.
    let (mut of_meshes, mut known) = (BTreeMap::<usize, Vec<(Needs, Vec<usize>)>>::new(), FxHashMap::default());
    for (node, needs) in of_nodes {
        let mesh = mesh_of(&patch.source, node)?;
        let ways = of_meshes.entry(mesh).or_default();
        let key = (mesh, Vec::from_iter(needs.iter().map(|(&primitive, uvs)| (primitive, uvs.as_ptr()))));
        let way = *known.entry(key).or_insert_with(|| {
            ways.push((needs, Vec::new()));
            ways.len() - 1
        });
        ways[way].1.push(node);
    }

    let mut writer = Writer { patch, was_baked, moved_materials: FxHashMap::default() };
    for (mesh, ways) in of_meshes {
        let original = writer.patch.item("meshes", mesh)?.clone();
        for (way, (needs, nodes)) in ways.into_iter().enumerate().rev() {
            needs.into_iter().try_for_each(|(primitive, uvs)| writer.set_uvs(mesh, primitive, uvs))?;
            if way > 0 {
                let copy = std::mem::replace(writer.patch.item("meshes", mesh)?, original.clone());
                let copy = writer.patch.push("meshes", copy);
                nodes
                    .into_iter()
                    .try_for_each(|node| writer.patch.item("nodes", node).map(|node| node["mesh"] = copy.into()))?;
            }
        }
    }
    Ok(in_meshes)
}

struct Writer<'a> {
    patch: &'a mut Patch,
    was_baked: bool,
    /// The copy of a material that reads another set in place of the second.
    moved_materials: FxHashMap<(usize, usize), Option<usize>>,
}

impl Writer<'_> {
    fn set_uvs(&mut self, mesh: usize, primitive: usize, uvs: &CornerUvs) -> Result<()> {
        if read(&self.patch.source, mesh, primitive)?.is_some_and(|own| own == *uvs) {
            return Ok(());
        }
        let set = self.patch.add_uv_set(mesh, primitive, uvs)?;
        let mut json = self.patch.item("meshes", mesh)?["primitives"][primitive].take();
        let added = format!("TEXCOORD_{set}");
        let new = json["attributes"][&added].clone();
        // With no set before it, the new one serves as the first too: glTF allows no gap.
        let old = std::mem::replace(&mut json["attributes"][LIGHTMAP_SET], new);
        if set > 1 {
            let mut is_used = self.redirect(&mut json, set);
            let mappings = json.pointer_mut(&format!("/extensions/{VARIANTS}/mappings")).and_then(Value::as_array_mut);
            mappings.into_iter().flatten().for_each(|mapping| is_used |= self.redirect(mapping, set));
            if is_used || !self.was_baked {
                json["attributes"][&added] = old;
            } else {
                json["attributes"].as_object_mut().map(|attributes| attributes.shift_remove(&added));
                old.as_u64().into_iter().for_each(|accessor| self.patch.discard_accessor(accessor as usize));
            }
        }
        self.patch.item("meshes", mesh)?["primitives"][primitive] = json;
        Ok(())
    }

    /// If `user`'s material reads the second set, gives it a copy that reads `set`.
    fn redirect(&mut self, user: &mut Value, set: usize) -> bool {
        let Some(material) = user["material"].as_f64().map(|index| index as usize) else { return false };
        let copy = *self.moved_materials.entry((material, set)).or_insert_with(|| {
            let mut copy = self.patch.json["materials"][material].clone();
            renumber(&mut copy, set).then(|| self.patch.push("materials", copy))
        });
        copy.map(|copy| user["material"] = copy.into()).is_some()
    }
}

/// Changes every `"texCoord": 1`, and says whether there was one. The parser has already limited the depth.
fn renumber(json: &mut Value, set: usize) -> bool {
    let mut found = false;
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        if key == "texCoord" && value.as_f64() == Some(1.0) {
            (*value, found) = (set.into(), true);
        }
        found |= renumber(value, set);
    }
    found
}

/// Reads each primitive's lightmap UVs once, so that its instances share them.
pub(super) struct Reader<'a> {
    file: &'a File<'a>,
    known: FxHashMap<(usize, usize), CornerUvs>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, known: FxHashMap::default() }
    }

    pub fn uvs(&mut self, node: usize, primitive: usize) -> Result<CornerUvs> {
        let mesh = mesh_of(self.file, node)?;
        if let Some(uvs) = self.known.get(&(mesh, primitive)) {
            return Ok(uvs.clone());
        }
        let uvs = read(self.file, mesh, primitive)?
            .ok_or_else(|| invalid(format!("mesh {mesh} has lost its {LIGHTMAP_SET}")))?;
        Ok(self.known.entry((mesh, primitive)).or_insert(uvs).clone())
    }
}

fn mesh_of(file: &File, node: usize) -> Result<usize> {
    Ok(lookup(&file.document.nodes, "node", node)?.mesh.ok_or_else(|| invalid(format!("node {node} has no mesh")))?.0)
}

fn read(file: &File, mesh: usize, primitive: usize) -> Result<Option<CornerUvs>> {
    let primitive = lookup(&lookup(&file.document.meshes, "mesh", mesh)?.primitives, "primitive", primitive)?;
    if !primitive.attributes.contains_key(LIGHTMAP_SET) {
        return Ok(None);
    }
    let geometry = Geometry::new(file, primitive)?;
    let uvs: Vec<Vec2> = geometry.attribute(LIGHTMAP_SET)?.map_or(Ok(Vec::new()), |uvs| uvs.finite())?;
    let (_, corners) = geometry.corners(uvs.len())?;
    file.spend(corners.len(), size_of::<Vec2>())?;
    Ok(corners.into_iter().map(|index| uvs.get(index as usize).copied()).collect())
}
