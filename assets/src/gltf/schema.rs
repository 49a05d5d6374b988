//! The parts of glTF's JSON that are read. Nothing here has been checked against anything else.

use super::error::{Result, invalid};
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use std::collections::BTreeMap;

/// An index, a count or a code. glTF lets it be written as `3.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        let refusal = || D::Error::custom(format!("expected a whole number from 0 up, not {number}"));
        is_whole.then_some(Self(number as usize)).ok_or_else(refusal)
    }
}

#[derive(Default, Deserialize)]
pub(super) struct Extensions(Option<BTreeMap<String, Value>>);

impl Extensions {
    /// The extension of this name, read as a `T`.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<Option<T>> {
        let value = self.0.as_ref().and_then(|all| all.get(name));
        value.map(T::deserialize).transpose().map_err(|cause| invalid(format!("{name}: {cause}")))
    }
}

/// Accessors by the name of the attribute that they hold.
pub(super) type Attributes = BTreeMap<String, Whole>;

/// Declares JSON objects whose every field may be left out.
macro_rules! objects {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $(pub $field: $type),* }
    )*};
}

objects! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        extensions: Extensions,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        cameras: Vec<Camera>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Value>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
    }
    Asset { version: String }
    Scene { nodes: Vec<Whole> }
    Node {
        name: Option<String>,
        children: Vec<Whole>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        camera: Option<Whole>,
        weights: Option<Vec<f32>>,
        extensions: Extensions,
    }
    Visibility { visible: Option<bool> }
    Instancing { attributes: Attributes }
    Camera { perspective: Option<Lens>, orthographic: Option<Lens> }
    Lens { yfov: f32, ymag: f32, znear: f32, zfar: f64 }
    Lights { lights: Vec<Light> }
    LightChoice { light: Whole }
    Light { r#type: String, color: Option<[f32; 3]>, intensity: Option<f32>, range: Option<f32>, spot: Cone }
    Cone { inner_cone_angle: f32, outer_cone_angle: Option<f32> }

    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        material: Option<Whole>,
        extensions: Extensions,
    }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }
    Variants { variants: Vec<Variant> }
    Variant { name: String }
    VariantMappings { mappings: Vec<VariantMapping> }
    VariantMapping { material: Whole, variants: Vec<Whole> }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Keyframes> }
    Channel { sampler: Whole, target: Target }
    Target { node: Option<Whole>, path: String }
    Keyframes { input: Whole, output: Whole, interpolation: Option<String> }

    TextureInfo { index: Whole, tex_coord: Whole, extensions: Extensions }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    Texture { source: Option<Whole>, sampler: Option<Whole>, extensions: Extensions }
    Sampler { mag_filter: Whole, wrap_s: Whole, wrap_t: Whole }
    Image { uri: Option<String>, buffer_view: Option<Whole> }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Whole, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: Whole, byte_offset: Whole, component_type: Whole }
    View { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, extensions: Extensions }
    Buffer { uri: Option<String>, byte_length: Whole, extensions: Extensions }
    Fallback { fallback: bool }
}

#[cfg(feature = "meshopt")]
objects! {
    CompressedView {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

pub(super) const BASISU: &str = "KHR_texture_basisu";
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LIGHTS: &str = "KHR_lights_punctual";
pub(super) const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const VARIANTS: &str = "KHR_materials_variants";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const WEBP: &str = "EXT_texture_webp";

/// The extensions that every build reads.
pub(super) const ALWAYS_SUPPORTED: &[&str] = &[
    INSTANCING,
    LIGHTS,
    TEXTURE_TRANSFORM,
    VARIANTS,
    VISIBILITY,
    WEBP,
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
];

/// The extensions that need a codec, with its cargo feature and whether that is on.
pub(super) const CODECS: [(&str, &str, bool); 4] = [
    (BASISU, "basisu", cfg!(feature = "basisu")),
    (DRACO, "draco", cfg!(feature = "draco")),
    (MESHOPT[0], "meshopt", cfg!(feature = "meshopt")),
    (MESHOPT[1], "meshopt", cfg!(feature = "meshopt")),
];
