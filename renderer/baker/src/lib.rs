//! Path-traces a scene into lightmaps, light probes and reflection probes, on the CPU.
//!
//! It needs no settings and no UVs. [`bake`] does it all in one call; a [`Baker`] gives previews, progress and cancel.
//!
//! ```
//! use moodroom_assets::{Material, Mesh, Object, Scene, Sky, glam::Vec3};
//! use moodroom_baker::{Quality, bake};
//!
//! let mut scene = Scene::new();
//! let (mesh, chalk) = (scene.add_mesh(Mesh::cuboid(Vec3::ONE))?, scene.add_material(Material::matte(Vec3::ONE)));
//! let block = scene.add(Object::shape(mesh, chalk));
//! scene.set_sky(Sky::Uniform(Vec3::ONE));
//!
//! let light = bake(&scene, Quality::Draft)?;
//! assert!(light.places.contains_key(&block));
//! scene.set_baked_light(Some(light.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baker;
mod bounce;
mod denoise;
mod direct;
mod earlier;
mod gather;
mod grid;
mod guide;
mod key;
mod layout;
mod lightmaps;
mod links;
mod mending;
mod probes;
mod progress;
mod quality;
mod relight;
mod resample;
mod rooms;
mod samples;
mod sequence;
mod sight;
mod sources;
mod stage;
mod work;
mod world;

pub use self::{
    baker::{Baker, Statistics},
    key::cache_key,
    progress::Progress,
    quality::Quality,
    relight::{Mix, Relighting, repaint},
};
use moodroom_assets::{BakedLight, Scene, atlas::TooManyCharts};

/// Why a bake gave no light.
#[derive(Debug, thiserror::Error, PartialEq)]
pub enum BakeError {
    /// [`Progress::cancel`] was called.
    #[error("the bake was cancelled")]
    Cancelled,
    /// The scene is past a limit.
    #[error("the scene is too large: {count} {what}, where the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many the scene has.
        count: u64,
        /// How many it may have.
        limit: u64,
    },
    /// A mesh does not fit a lightmap.
    #[error(transparent)]
    Unwrap(#[from] TooManyCharts),
}

/// Bakes a scene's light.
pub fn bake(scene: &Scene, quality: Quality) -> Result<BakedLight, BakeError> {
    Baker::new(scene, quality).finish()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/baking.md")]
struct Manual;
