//! Brushes and strokes that paint on any mesh, with undo and a journal that loses nothing.
//!
//! A stroke is a line in the world, not in a texture. Every object that it reaches gets a
//! [`PaintLayer`](moodroom_assets::PaintLayer) with UVs of its own, and each texel is covered by how far its point on
//! the surface lies from that line. Nothing here needs a GPU.
//!
//! ```
//! use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec3};
//! use moodroom_painting::{Brush, Painter, Picture, Stroke};
//!
//! let mut scene = Scene::new();
//! let mesh = scene.add_mesh(Mesh::cuboid(Vec3::new(0.8, 0.6, 0.02)))?;
//! let white = scene.add_material(Material::matte(Vec3::ONE));
//! let canvas = scene.add(Object::shape(mesh, white));
//!
//! let mut painter = Painter::new(&scene);
//! let red = Brush { color: Vec3::X, radius: 0.03, ..Brush::default() };
//! painter.begin(&mut scene, Stroke { from: Some(Vec3::Z), ..Stroke::new(red) })?;
//! painter.extend(&mut scene, [Vec3::new(-0.2, 0.0, 0.01), Vec3::new(0.2, 0.1, 0.01)])?;
//! painter.finish(&scene);
//!
//! let covered = |scene: &Scene| Picture::of(scene, canvas, [224, 224]).map(|picture| picture.covered);
//! assert!(covered(&scene) > Some(0.03));
//! painter.undo(&mut scene);
//! assert_eq!(covered(&scene), Some(0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blend;
mod brush;
mod contact;
mod curve;
mod density;
mod hairs;
mod history;
mod identity;
mod journal;
mod marks;
mod noise;
mod painter;
mod picture;
mod pigment;
mod sheet;
mod sight;
mod strokes_file;
mod surface;
mod taper;
mod tool;
mod wet;

pub use self::{
    brush::{Brush, Point, Stroke, StrokeError},
    density::Density,
    journal::{Notice, SaveEvent, Unsaved},
    painter::{BatchError, MAX_TILES, PaintError, Painter, Restored, Unwrapping, paint_all},
    picture::Picture,
    pigment::mix_pigments,
    strokes_file::{StrokesFile, StrokesFileError},
    taper::Taper,
    tool::{Tool, pick_color},
};

#[cfg(doctest)]
#[doc = include_str!("../../docs/saving.md")]
struct Manual;
