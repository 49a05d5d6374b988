//! Unique UVs at an even density, and the way back from a texel to the surface. Lightmaps and paint share this.
//!
//! [`Charts`] cuts a mesh into flat pieces, [`Charts::lay_out`] packs them into a [`Layout`], [`Pages`] puts many
//! layouts into atlases, and a [`TexelTriangle`] lists the texels that one triangle touches.
//!
//! ```
//! use moodroom_assets::atlas::{Charts, Spacing};
//! use moodroom_assets::{Mesh, glam::{Affine3A, Vec3}};
//!
//! let mesh = Mesh::cuboid(Vec3::ONE);
//! let spacing = Spacing { gutter: 2, max_side: 65536, side_step: 64 };
//! let layout = Charts::new(&mesh, &Affine3A::IDENTITY).lay_out(|_| 100.0, spacing)?;
//!
//! for texel in layout.triangle(0).texels(spacing.reach()) {
//!     let point = texel.blend(mesh.triangle_positions(0));
//!     assert!((point.abs().max_element() - 0.5).abs() < 1e-5);
//! }
//! # Ok::<(), moodroom_assets::atlas::TooManyCharts>(())
//! ```

mod charts;
mod layout;
mod outline;
mod packing;
mod surface;
#[cfg(test)]
mod tests;
mod texels;

pub use self::{
    charts::{Chart, Charts},
    layout::{Layout, Spacing, TooManyCharts},
    packing::{Pages, Spot},
    texels::{Texel, TexelTriangle},
};
