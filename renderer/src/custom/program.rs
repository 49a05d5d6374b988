//! One custom shader: checked, with its properties found by naga.

use super::nesting;
use crate::{
    Problem,
    defs::Defs,
    shaders::{self, Maps},
};
use glam::Vec4;
use moodroom_assets::{Material, Property};
use naga::{AddressSpace, Module, Span, TypeInner};
use std::{
    error::Error,
    ops::RangeInclusive,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

/// Where `custom.wgsl` binds its sampler. The user's own bindings are below it.
pub const SAMPLER_BINDING: u32 = 100;
const GROUP: u32 = 2;
/// What fits beside the scene's on any device.
const MOST_TEXTURES: usize = 6;

/// Something that a custom shader lets its materials set, through [`Material::properties`].
#[derive(Clone, Debug, PartialEq)]
pub struct PropertyInfo {
    /// As in the WGSL.
    pub name: String,
    /// What it holds.
    pub kind: PropertyKind,
    /// From `@default(…)`, or else zero. A texture that is not set is white.
    pub default: Vec4,
    /// From `@range(…)`. Each component is clamped to it.
    pub range: Option<RangeInclusive<f32>>,
    /// Its doc comment, without the tags.
    pub description: String,
}

/// What a property holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    /// An `f32`.
    Number,
    /// A vector of this many `f32`s.
    Vector(usize),
    /// The same, tagged `@color`.
    Color(usize),
    /// A `texture_2d<f32>` of linear data.
    Texture,
    /// The same, tagged `@color`: its image is sRGB.
    ColorTexture,
}

impl PropertyKind {
    fn components(self) -> usize {
        match self {
            Self::Number => 1,
            Self::Vector(count) | Self::Color(count) => count,
            Self::Texture | Self::ColorTexture => 0,
        }
    }

    fn takes(self, value: &Property) -> bool {
        matches!(
            (self.components(), value),
            (0, Property::Image(_)) | (1, Property::Number(_)) | (2.., Property::Vector(_))
        )
    }
}

#[derive(Debug)]
pub struct Program {
    id: u64,
    code: String,
    pub defs: Defs,
    /// Each with its byte offset in the uniform or, for a texture, its binding.
    properties: Vec<(PropertyInfo, u32)>,
    /// Its binding and size.
    uniform: Option<(u32, u32)>,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Program {}

impl std::hash::Hash for Program {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Where in the code something is wrong, and what.
type Fault = (Option<Span>, String);

impl Program {
    pub fn compile(code: &str, file: &Path) -> Result<Self, Problem> {
        let code = code.trim_start_matches('\u{feff}');
        Self::check(code).map_err(|(span, cause)| {
            let line = span
                .and_then(|span| code.get(..span.to_range()?.start))
                .map(|before| before.matches('\n').count() as u32 + 1);
            Problem::Shader { file: file.into(), line, cause }
        })
    }

    fn check(code: &str) -> Result<Self, Fault> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        if let Some(at) = nesting::too_deep_at(code) {
            let cause = format!("operators, brackets and `else` go more than {} deep; split it up", nesting::DEEPEST);
            return Err((Some(Span::new(at as u32, at as u32 + 1)), cause));
        }
        // The user's code comes first, so that places in it are places in their file.
        let alone = [code, shaders::INTERFACE.text, include_str!("../shading/custom.wgsl")].join("\n");
        let options = naga::front::wgsl::Options { parse_doc_comments: true, ..naga::front::wgsl::Options::new() };
        let module = naga::front::wgsl::Frontend::new_with_options(options).parse(&alone).map_err(|error| {
            let past_the_end = Span::new(code.trim_end().len() as u32, code.len() as u32);
            let spans: Vec<_> = error.labels().map(|(span, _)| span).collect();
            let own = spans.iter().find(|span| span.to_range().is_some_and(|range| range.start <= code.len()));
            (own.copied().or(spans.first().map(|_| past_the_end)), error.message().to_owned())
        })?;
        validate(&module)?;

        let stages = Defs::CUSTOM_VERTEX.when(has_function(&module, "vertex", &["Vertex"])?)
            | Defs::CUSTOM_SURFACE.when(has_function(&module, "surface", &["Point", "Surface"])?);
        if stages.is_empty() || !module.entry_points.is_empty() {
            return Err((None, "a material defines `fn vertex`, `fn surface` or both, and no entry points".into()));
        }
        let defs = stages | Defs::UVS | Defs::SECOND_UVS | Defs::POSITIONS | Defs::BUMPY;
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let mut program = Self { id, code: code.into(), defs, properties: Vec::new(), uniform: None };
        program.reflect(&module)?;

        // Some faults show only in a whole shader, such as derivatives in the vertex function.
        let whole = shaders::compose(shaders::MESH, defs | Defs::GEOMETRY, &Maps::default(), Some(&program));
        validate(&whole.map_err(|cause| (None, cause))?).map_err(|(_, cause)| (None, cause))?;
        Ok(program)
    }

    fn reflect(&mut self, module: &Module) -> Result<(), Fault> {
        let docs = module.doc_comments.as_deref();
        for (handle, global) in module.global_variables.iter() {
            let (Some(at), Some(name)) = (&global.binding, &global.name) else { continue };
            let fault = |cause: String| (Some(module.global_variables.get_span(handle)), cause);
            match &module.types[global.ty].inner {
                _ if name == "smooth_sampler" => {}
                _ if at.group != GROUP || at.binding >= SAMPLER_BINDING => {
                    return Err(fault(format!(
                        "`{name}` must be in group {GROUP}, at a binding below {SAMPLER_BINDING}"
                    )));
                }
                TypeInner::Struct { members, span }
                    if global.space == AddressSpace::Uniform && self.uniform.is_none() =>
                {
                    self.uniform = Some((at.binding, span.next_multiple_of(16)));
                    for (index, member) in members.iter().enumerate() {
                        let name = member.name.as_deref().unwrap_or_default();
                        let kind = match module.types[member.ty].inner {
                            TypeInner::Scalar(naga::Scalar::F32) => PropertyKind::Number,
                            TypeInner::Vector { size, scalar: naga::Scalar::F32 } => {
                                PropertyKind::Vector(size as usize)
                            }
                            _ => return Err(fault(format!("property `{name}` must be an f32 or a vector of them"))),
                        };
                        let comment = docs.and_then(|docs| docs.struct_members.get(&(global.ty, index)));
                        self.properties.push((describe(name, kind, comment).map_err(fault)?, member.offset));
                    }
                }
                TypeInner::Image {
                    dim: naga::ImageDimension::D2,
                    arrayed: false,
                    class: naga::ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false },
                } if self.textures().count() < MOST_TEXTURES => {
                    let comment = docs.and_then(|docs| docs.global_variables.get(&handle));
                    self.properties.push((describe(name, PropertyKind::Texture, comment).map_err(fault)?, at.binding));
                }
                _ => {
                    let allowed = format!("one uniform struct and up to {MOST_TEXTURES} of texture_2d<f32>");
                    return Err(fault(format!("cannot bind `{name}`: a material may have {allowed}")));
                }
            }
        }
        Ok(())
    }

    /// The code with its imports, to be put before the mesh shader.
    pub fn source(&self) -> String {
        format!(
            "#import moodroom::interface::{{Point, Surface, Vertex}}\n#import moodroom::custom::smooth_sampler\n{}\n",
            self.code
        )
    }

    pub fn properties(&self) -> impl Iterator<Item = &PropertyInfo> {
        self.properties.iter().map(|(info, _)| info)
    }

    /// Each texture's binding and name, and whether it is sRGB.
    pub fn textures(&self) -> impl Iterator<Item = (u32, &str, bool)> {
        let textures = self.properties.iter().filter(|(info, _)| info.kind.components() == 0);
        textures.map(|(info, binding)| (*binding, info.name.as_str(), info.kind == PropertyKind::ColorTexture))
    }

    /// The uniform's binding, and its bytes for a material.
    pub fn uniform(&self, material: &Material) -> Option<(u32, Vec<u8>)> {
        let (binding, size) = self.uniform?;
        let mut numbers = vec![0.0_f32; size as usize / 4];
        for (info, offset) in self.properties.iter().filter(|(info, _)| info.kind.components() > 0) {
            let value = match material.properties.get(&info.name).filter(|value| info.kind.takes(value)) {
                Some(&Property::Number(number)) => Vec4::splat(number),
                Some(&Property::Vector(vector)) => vector,
                _ => info.default,
            };
            let value =
                info.range.as_ref().map_or(value, |range| value.map(|part| part.clamp(*range.start(), *range.end())));
            let count = info.kind.components();
            numbers[*offset as usize / 4..][..count].copy_from_slice(&value.to_array()[..count]);
        }
        Some((binding, bytemuck::cast_slice(&numbers).to_vec()))
    }

    /// The properties that a material sets in vain.
    pub fn misfits(&self, material: &Material) -> impl Iterator<Item = Problem> {
        let fits = |name: &str, value| self.properties().any(|info| info.name == name && info.kind.takes(value));
        let misfits = material.properties.iter().filter(move |(name, value)| !fits(name, value));
        misfits.map(|(name, _)| Problem::Property { material: material.name.clone(), name: name.clone() })
    }
}

fn validate(module: &Module) -> Result<(), Fault> {
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
    validator.validate(module).map(drop).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        (error.spans().last().map(|&(span, _)| span), causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    })
}

/// Whether there is a function of this name. It must take `parameters`, and return the type of the last.
fn has_function(module: &Module, name: &str, parameters: &[&str]) -> Result<bool, Fault> {
    let Some((handle, function)) = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))
    else {
        return Ok(false);
    };
    let types =
        function.arguments.iter().map(|argument| argument.ty).chain(function.result.as_ref().map(|result| result.ty));
    let returned = parameters[parameters.len() - 1];
    if types.map(|ty| module.types[ty].name.as_deref()).eq(parameters.iter().copied().chain([returned]).map(Some)) {
        return Ok(true);
    }
    Err((
        Some(module.functions.get_span(handle)),
        format!("`{name}` must take ({}) and return {returned}", parameters.join(", ")),
    ))
}

/// Reads the tags `@color`, `@default(…)` and `@range(…)` from a doc comment.
fn describe(name: &str, kind: PropertyKind, comment: Option<&Vec<String>>) -> Result<PropertyInfo, String> {
    let lines: Vec<_> = comment.into_iter().flatten().map(|line| line.trim_start_matches('/').trim()).collect();
    let text = lines.join(" ");
    let mut pieces = text.split('@');
    let description = pieces.next().unwrap_or_default().trim().into();
    let mut info = PropertyInfo { name: name.into(), kind, default: Vec4::ZERO, range: None, description };
    for piece in pieces {
        let tag = piece.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let inside = piece[tag.len()..].trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let number = |word: &str| word.trim().parse().ok().filter(|number: &f32| number.is_finite());
        let numbers: Option<Vec<f32>> = inside.and_then(|(inside, _)| inside.split(',').map(number).collect());
        match (tag, numbers.as_deref(), kind) {
            ("color", _, PropertyKind::Vector(count @ 3..)) => info.kind = PropertyKind::Color(count),
            ("color", _, PropertyKind::Texture) => info.kind = PropertyKind::ColorTexture,
            ("default", Some(&[all]), _) => info.default = Vec4::splat(all),
            ("default", Some(parts), _) if parts.len() == kind.components() => {
                info.default.as_mut()[..parts.len()].copy_from_slice(parts)
            }
            ("range", Some(&[least, most]), _) if least <= most => info.range = Some(least..=most),
            _ => {
                return Err(format!(
                    "`@{}` does not suit `{name}`; the tags are @color, @default(…) and @range(least, most)",
                    piece.trim()
                ));
            }
        }
    }
    Ok(info)
}
