//! Loading files that the tests make.

mod codecs;
mod files;
mod geometry;
mod materials;
mod mutation;
mod nodes;
mod refusals;

use base64::{Engine, engine::general_purpose::STANDARD};
use bytemuck::Pod;
use moodroom_assets::{LoadError, Material, Mesh, Scene, glam::Vec3};
use serde_json::{Value, json};
use std::io::Cursor;

pub const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];
/// The start of a picture that is 16,384 pixels a side.
pub const HUGE_AND_CUT_SHORT: &[u8] = b"GIF89a\0\x40\0\x40\x80\0\0\0\0\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02";
pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// A glTF file in the making. It starts as one node with one primitive.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new(positions: &[Vec3]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "model", "mesh": 0}],
            "meshes": [{"primitives": [{}]}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", "VEC3", F32, positions);
        file
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let index = self.json[list].as_array().map_or(0, Vec::len);
        self.json[list] = self.json[list].as_array().into_iter().flatten().cloned().chain([item]).collect();
        index
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data)});
        self.binary.extend(bytemuck::cast_slice::<_, u8>(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": data.len()}),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Sets an attribute of the primitive, and returns its accessor.
    pub fn attribute<T: Pod>(&mut self, name: &str, kind: &str, component: u32, data: &[T]) -> &mut Value {
        let accessor = self.accessor(kind, component, data);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    pub fn indices(&mut self, indices: &[u16]) {
        self.primitive()["indices"] = self.accessor("SCALAR", U16, indices).into();
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// Adds an image and a texture, and returns the JSON that a material names it by.
    pub fn texture(&mut self, encoded: &[u8]) -> Value {
        let view = self.view(encoded);
        let image = self.push("images", json!({"bufferView": view}));
        json!({"index": self.push("textures", json!({"source": image}))})
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let lengths = [2, 28 + json.len() + self.binary.len(), json.len(), self.binary.len()];
        let [version, whole, first, second] = lengths.map(|length| (length as u32).to_le_bytes());
        [&b"glTF"[..], &version, &whole, &first, b"JSON", &json, &second, b"BIN\0", &self.binary].concat()
    }

    /// As JSON text, with the buffer in a data URI.
    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] =
            format!("data:application/gltf-buffer;base64,{}", STANDARD.encode(&self.binary)).into();
        format!("{json:#}")
    }

    pub fn try_load(&self) -> Result<Scene, LoadError> {
        Scene::from_gltf_bytes(&self.glb())
    }

    pub fn load(&self) -> Scene {
        self.try_load().unwrap()
    }

    pub fn loaded_mesh(&self) -> Mesh {
        Mesh::clone(self.load().shapes().next().unwrap().mesh)
    }

    pub fn loaded_material(&self) -> Material {
        self.load().shapes().next().unwrap().material.clone()
    }
}

/// An image one texel high.
pub fn encode(texels: &[[u8; 4]], format: image::ImageFormat) -> Vec<u8> {
    let picture = image::RgbaImage::from_raw(texels.len() as u32, 1, texels.as_flattened().to_vec()).unwrap();
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format).unwrap();
    encoded.into_inner()
}

pub fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    encode(texels, image::ImageFormat::Png)
}

/// The image in a slot of the first shape's material.
pub fn texels(scene: &Scene, slot: moodroom_assets::Slot) -> &[[u8; 4]] {
    scene.image(scene.shapes().next().unwrap().material.textures[&slot].image).unwrap().texels()
}
