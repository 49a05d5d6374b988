//! Every WGSL file, and how one specialised module is composed from them.

use crate::{custom::Program, defs::Defs};
use moodroom_assets::{Mapping, Slot};
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue};
use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
};

/// A WGSL file with entry points.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    pub path: &'static str,
    pub text: &'static str,
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for Shader {}

impl std::hash::Hash for Shader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

/// The file at a path relative to the caller's.
macro_rules! shader {
    ($path:literal) => {
        $crate::shaders::Shader { path: $path, text: include_str!($path) }
    };
}
pub(crate) use shader;

/// Draws meshes in every pass.
pub const MESH: Shader = shader!("shading/entry.wgsl");
pub const INTERFACE: Shader = shader!("shading/interface.wgsl");

/// What shaders may import, as `moodroom::` and the file's stem. Each comes after those it imports.
const LIBRARY: [Shader; 24] = [
    INTERFACE,
    shader!("shading/eye.wgsl"),
    shader!("shading/film.wgsl"),
    shader!("shading/screen.wgsl"),
    shader!("shading/scene.wgsl"),
    shader!("shading/mapping.wgsl"),
    shader!("shading/material.wgsl"),
    shader!("shading/mesh.wgsl"),
    shader!("shading/paint.wgsl"),
    shader!("shading/baked.wgsl"),
    shader!("shading/gbuffer.wgsl"),
    shader!("shading/deferred.wgsl"),
    shader!("shading/brdf.wgsl"),
    shader!("shading/shadow.wgsl"),
    shader!("shading/lamps.wgsl"),
    shader!("shading/open_air.wgsl"),
    shader!("shading/lighting.wgsl"),
    shader!("shading/post.wgsl"),
    shader!("shading/tone.wgsl"),
    shader!("shading/edges.wgsl"),
    shader!("shading/custom.wgsl"),
    shader!("passes/geometry.wgsl"),
    shader!("passes/forward.wgsl"),
    shader!("passes/inspect.wgsl"),
];

/// Added to every shader that has no vertex stage of its own.
const COVER_SCREEN: &str = "
@vertex
fn moodroom_vertex(corner: moodroom::screen::Corner) -> moodroom::screen::Screen {
    return moodroom::screen::cover_screen(corner);
}";

/// Each texture slot, in the order of its bindings, with its name in `material.wgsl`.
pub const SLOTS: [(Slot, &str); 14] = [
    (Slot::BaseColor, "BASE_COLOR_MAP"),
    (Slot::MetallicRoughness, "METALLIC_ROUGHNESS_MAP"),
    (Slot::Normal, "NORMAL_MAP"),
    (Slot::Emissive, "EMISSIVE_MAP"),
    (Slot::Occlusion, "OCCLUSION_MAP"),
    (Slot::Transmission, "TRANSMISSION_MAP"),
    (Slot::Thickness, "THICKNESS_MAP"),
    (Slot::Clearcoat, "CLEARCOAT_MAP"),
    (Slot::ClearcoatRoughness, "CLEARCOAT_ROUGHNESS_MAP"),
    (Slot::ClearcoatNormal, "CLEARCOAT_NORMAL_MAP"),
    (Slot::SheenColor, "SHEEN_COLOR_MAP"),
    (Slot::SheenRoughness, "SHEEN_ROUGHNESS_MAP"),
    (Slot::Specular, "SPECULAR_MAP"),
    (Slot::SpecularColor, "SPECULAR_COLOR_MAP"),
];

/// How each slot's texture is mapped, if it has one.
pub type Maps = [Option<Mapping>; SLOTS.len()];

static COMPOSER: LazyLock<Mutex<Composer>> = LazyLock::new(|| Mutex::new(library()));

/// Every shader waits for the library, so it is read while the scene is uploaded.
pub fn read_library_ahead() {
    rayon::spawn(|| _ = LazyLock::force(&COMPOSER));
}

/// Resolves a shader's imports and switches, with a custom material's code if there is one.
pub fn compose(shader: Shader, defs: Defs, maps: &Maps, program: Option<&Program>) -> Result<naga::Module, String> {
    let switches = defs.iter_names().map(|(name, _)| (name.to_owned(), ShaderDefValue::Bool(true)));
    let mappings = SLOTS
        .iter()
        .zip(maps)
        .filter_map(|((_, name), &map)| Some((name.to_string(), ShaderDefValue::UInt(map? as u32))));
    let custom = program.map(Program::source).unwrap_or_default();
    let needs_vertex_stage = !shader.text.contains("@vertex") && !shader.text.contains("@compute");
    let source = [custom.as_str(), shader.text, if needs_vertex_stage { COVER_SCREEN } else { "" }].concat();
    let shader_defs: HashMap<_, _> = switches.chain(mappings).collect();

    let mut composer = COMPOSER.lock().unwrap_or_else(PoisonError::into_inner);
    let descriptor =
        NagaModuleDescriptor { source: &source, file_path: shader.path, shader_defs, ..Default::default() };
    composer.make_naga_module(descriptor).map_err(|error| error.emit_to_string(&composer))
}

/// What built-in shaders may use.
pub fn capabilities() -> naga::valid::Capabilities {
    naga::valid::Capabilities::default() | naga::valid::Capabilities::MULTIVIEW
}

fn library() -> Composer {
    // wgpu validates what comes out, so doing it here too would only cost time.
    let mut composer = Composer::non_validating().with_capabilities(capabilities());
    for Shader { path, text } in LIBRARY {
        let stem = path.rsplit(['/', '.']).nth(1).unwrap_or(path);
        let as_name = Some(format!("moodroom::{stem}"));
        let module = ComposableModuleDescriptor { source: text, file_path: path, as_name, ..Default::default() };
        if let Err(error) = composer.add_composable_module(module).map(drop) {
            unreachable!("a built-in shader is broken: {}", error.emit_to_string(&composer));
        }
    }
    composer
}
