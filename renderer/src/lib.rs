//! A deferred wgpu renderer for glTF scenes, made to be embedded.
//!
//! ```
//! use moodroom_renderer::{Camera, Gpu, Renderer, Scene};
//! # use moodroom_renderer::assets::{Material, Mesh, Object};
//!
//! let mut scene = Scene::new(); // Or `Scene::load("room.glb")?`.
//! let (ball, plastic) = (scene.add_mesh(Mesh::sphere(1.0, 48, 24))?, scene.add_material(Material::default()));
//! scene.add(Object::shape(ball, plastic));
//!
//! let gpu = Gpu::headless()?;
//! let mut renderer = Renderer::new(&gpu, &scene)?;
//! let picture = renderer.picture(&Camera::framing(&scene), [160, 90])?;
//! assert_eq!(picture.size(), [160, 90]); // Or `picture.save("room.png")?`.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To draw into a window or a texture of your own, lend your device with [`Gpu::new`], keep a [`View`], and each
//! frame call [`Renderer::update`] and [`Renderer::draw`].

mod batches;
mod bindings;
mod custom;
mod defs;
mod error;
mod frame;
mod gpu;
#[cfg(test)]
mod layout_tests;
mod lights;
mod loss;
mod open_air;
mod passes;
mod picture;
mod pipelines;
mod renderer;
mod settings;
mod shaders;
mod spacers;
mod stage;
mod stereo;
mod stills;
mod timing;
mod unlit;
mod view;

pub use moodroom_assets::{self as assets, Camera, Grade, Scene, glam};
pub use wgpu;

pub use self::{
    custom::{PropertyInfo, PropertyKind, check_shader},
    error::{Error, Problem},
    gpu::Gpu,
    open_air::OpenAir,
    picture::{Channel, Picture},
    renderer::Renderer,
    settings::{AntiAliasing, Bloom, Exposure, Fog, Quality, Settings, ToneMapping},
    stereo::StereoTarget,
    timing::{PassTime, Statistics},
    view::View,
};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/benchmarking.md")]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/materials.md")]
struct Manual;
