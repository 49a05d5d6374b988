//! Writes accessors and the primitives that are made of them.

use super::{Patch, as_index, items, remove};
use crate::{
    Aabb, Mesh, Topology,
    gltf::{
        accessor::{Component, Elements, Format, WIDTHS},
        error::{Result, invalid, lookup, require},
        geometry::Geometry,
        schema::DRACO,
    },
};
use bytemuck::{Pod, cast_slice};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
/// Each vertex of an attribute starts on a multiple of this many bytes.
const ALIGNMENT: usize = 4;

impl Format {
    /// Plain numbers, as many as fill a `T`.
    fn filling<T>(component: Component) -> Self {
        Self { component, width: size_of::<T>() / component.size(), normalized: false }
    }
}

impl Patch {
    /// Appends an accessor, which [`File::accessor`](crate::gltf::file::File::accessor) reads back. `T` is 1, 2, 3, 4
    /// or 16 of `component`, as `Vec2` is two of `F32`.
    pub fn add_accessor<T: Pod>(&mut self, component: Component, elements: &[T]) -> usize {
        let view = self.add_view(cast_slice(elements).to_vec());
        self.describe(view, Format::filling::<T>(component), elements.len())
    }

    fn describe(&mut self, view: usize, format: Format, count: usize) -> usize {
        let kind = WIDTHS.into_iter().find(|&(_, width)| width == format.width).map(|(name, _)| name);
        let component = format.component as u32;
        let mut accessor = json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
        if format.normalized {
            accessor["normalized"] = true.into();
        }
        self.push("accessors", accessor)
    }

    fn add_attribute(&mut self, Attribute { format, bytes, bounds }: Attribute) -> usize {
        let stride = format.size().next_multiple_of(ALIGNMENT);
        let count = bytes.len() / stride;
        let view = self.add_view(bytes);
        self.json["bufferViews"][view] = json!({"byteStride": stride, "target": VERTEX_BUFFER});
        let index = self.describe(view, format, count);
        if let Some(Aabb { min, max }) = bounds {
            let accessor = &mut self.json["accessors"][index];
            (accessor["min"], accessor["max"]) = (json!(min), json!(max));
        }
        index
    }

    fn add_attributes(&mut self, attributes: Attributes) -> Value {
        let named = attributes.into_iter().filter(|(_, attribute)| !attribute.bytes.is_empty());
        named.map(|(name, attribute)| (name, self.add_attribute(attribute).into())).collect::<Map<_, _>>().into()
    }

    fn add_indices(&mut self, indices: &[u32]) -> usize {
        // 65535 itself would restart a strip.
        let narrow = indices.iter().map(|&index| u16::try_from(index).ok().filter(|&index| index < u16::MAX));
        let accessor = match narrow.collect::<Option<Vec<_>>>() {
            Some(narrow) => self.add_accessor(Component::U16, &narrow),
            None => self.add_accessor(Component::U32, indices),
        };
        let view = items(&self.json["bufferViews"]).len() - 1;
        self.json["bufferViews"][view]["target"] = INDEX_BUFFER.into();
        accessor
    }

    fn assemble(&mut self, topology: Topology, indices: &[u32], own: Attributes, targets: Vec<Attributes>) -> Value {
        let mode = match topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        let mut primitive =
            json!({"attributes": self.add_attributes(own), "indices": self.add_indices(indices), "mode": mode});
        if !targets.is_empty() {
            primitive["targets"] = targets.into_iter().map(|target| self.add_attributes(target)).collect();
        }
        primitive
    }

    /// Appends a mesh's data, and returns the JSON of a primitive that draws it, with no material.
    pub fn add_primitive(&mut self, mesh: &Mesh) -> Value {
        let own = [
            ("POSITION", Attribute::positions(&mesh.positions)),
            ("NORMAL", Attribute::floats(&mesh.normals)),
            ("TANGENT", Attribute::floats(&mesh.tangents)),
            ("TEXCOORD_0", Attribute::floats(&mesh.uvs[0])),
            ("TEXCOORD_1", Attribute::floats(&mesh.uvs[1])),
            ("COLOR_0", Attribute::floats(&mesh.colors)),
            ("JOINTS_0", Attribute::plain(Component::U16, &mesh.joints)),
            ("WEIGHTS_0", Attribute::floats(&mesh.joint_weights)),
        ];
        let named = |(name, attribute): (&str, _)| (name.to_owned(), attribute);
        let targets = mesh.morph_targets.iter().map(|target| {
            let positions = ("POSITION", Attribute::positions(&target.positions));
            [
                positions,
                ("NORMAL", Attribute::floats(&target.normals)),
                ("TANGENT", Attribute::floats(&target.tangents)),
            ]
        });
        let targets = targets.map(|target| target.map(named).into()).collect();
        self.assemble(mesh.topology, &mesh.indices, own.map(named).into(), targets)
    }

    /// Gives a primitive the geometry of `new`, from [`Self::add_primitive`]. It keeps its material and its extras.
    pub fn replace_primitive(&mut self, mesh: usize, primitive: usize, mut new: Value) -> Result<()> {
        let old = self.item("meshes", mesh)?["primitives"].get_mut(primitive).filter(|old| old.is_object());
        let old = old.ok_or_else(|| invalid(format!("mesh {mesh} has no primitive {primitive}")))?;
        let accessors: Vec<_> = accessors_of(old).collect();
        let draco = old.get_mut("extensions").and_then(|extensions| remove(extensions, DRACO));
        for key in ["attributes", "indices", "mode", "targets"] {
            match remove(&mut new, key) {
                Some(value) => old[key] = value,
                None => drop(remove(old, key)),
            }
        }
        accessors.into_iter().for_each(|accessor| self.discard_accessor(accessor));
        draco.and_then(|draco| as_index(&draco["bufferView"])).into_iter().for_each(|view| self.discard_view(view));
        Ok(())
    }

    /// Gives one of the source's primitives one more `TEXCOORD_n`, and returns n. `uvs` has one for each index of the
    /// [`Mesh`] that it loads as. Vertices are split where they must be, and keep every attribute they had.
    ///
    /// It starts from the source, so a second call for the same primitive replaces the first.
    pub fn add_uv_set(&mut self, mesh: usize, primitive: usize, uvs: &[Vec2]) -> Result<usize> {
        let source = lookup(&lookup(&self.source.document.meshes, "mesh", mesh)?.primitives, "primitive", primitive)?;
        let geometry = Geometry::new(&self.source, source)?;
        let (topology, mut indices) = geometry.corners(geometry.attribute("POSITION")?.map_or(0, |all| all.count))?;
        require!(indices.len() == uvs.len(), "mesh {mesh} has {} corners for {} UVs", indices.len(), uvs.len());

        let (mut known, mut copied, mut new_uvs) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (index, &uv) in indices.iter_mut().zip(uvs) {
            *index = *known.entry((*index, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
                copied.push(*index);
                new_uvs.push(uv);
                copied.len() as u32 - 1
            });
        }
        let copy = |name: &String, elements: Result<Option<Elements>>| {
            let copy = |all: Elements| Ok((name.clone(), Attribute::copy(all.pick(&copied)?, name == "POSITION")?));
            elements.and_then(|elements| elements.map(copy).transpose()).transpose()
        };
        let own = source.attributes.keys().filter_map(|name| copy(name, geometry.attribute(name)));
        let mut own: Attributes = own.collect::<Result<_>>()?;
        let targets = source.targets.iter();
        let targets =
            targets.map(|target| target.keys().filter_map(|name| copy(name, geometry.offsets(target, name))).collect());
        let targets = targets.collect::<Result<_>>()?;

        let name = |set: usize| format!("TEXCOORD_{set}");
        let set = (0..).take_while(|&set| source.attributes.contains_key(&name(set))).count();
        own.push((name(set), Attribute::floats(&new_uvs)));
        let new = self.assemble(topology, &indices, own, targets);
        self.replace_primitive(mesh, primitive, new).map(|()| set)
    }
}

/// Every accessor that a primitive's JSON names.
pub(super) fn accessors_of(primitive: &Value) -> impl Iterator<Item = usize> {
    let sets = items(&primitive["targets"]).iter().chain([&primitive["attributes"]]);
    sets.filter_map(Value::as_object).flat_map(Map::values).chain([&primitive["indices"]]).filter_map(as_index)
}

type Attributes = Vec<(String, Attribute)>;

/// A value for each vertex, padded as glTF stores it.
struct Attribute {
    format: Format,
    bytes: Vec<u8>,
    /// Of positions, as stored.
    bounds: Option<Aabb>,
}

impl Attribute {
    fn plain<T: Pod>(component: Component, values: &[T]) -> Self {
        Self { format: Format::filling::<T>(component), bytes: cast_slice(values).to_vec(), bounds: None }
    }

    fn floats<T: Pod>(values: &[T]) -> Self {
        Self::plain(Component::F32, values)
    }

    fn positions(values: &[Vec3]) -> Self {
        Self { bounds: Some(Aabb::around(values.iter().copied())), ..Self::floats(values) }
    }

    fn copy(mut elements: Elements, is_position: bool) -> Result<Self> {
        let (format, mut bytes) = (elements.format, Vec::new());
        for element in elements.iter() {
            bytes.extend(element);
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        }
        elements.format.normalized = false;
        let bounds = is_position.then(|| elements.floats().map(Aabb::around)).transpose()?;
        Ok(Self { format, bytes, bounds })
    }
}
