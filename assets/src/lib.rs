//! Scenes as plain data: meshes, materials, lights, glTF in and out, unique UVs and ray queries.
//!
//! Nothing here needs a GPU or a window. Space is right-handed with Y up, in metres; light is linear, in lux,
//! candela and nits.
//!
//! ```
//! use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec3};
//!
//! let mut scene = Scene::new();
//! let mesh = scene.add_mesh(Mesh::sphere(0.5, 32, 16))?;
//! let red = scene.add_material(Material::matte(Vec3::new(0.8, 0.1, 0.1)));
//! let ball = scene.add(Object::shape(mesh, red));
//!
//! let before = scene.revision();
//! scene.edit(ball, |ball| ball.transform.translation.y = 0.5);
//! assert_eq!(scene.changes_since(before).map(<[_]>::len), Some(1));
//! # Ok::<(), moodroom_assets::MeshError>(())
//! ```

mod animation;
mod area;
#[cfg(feature = "unwrap")]
pub mod atlas;
mod baked;
mod bounds;
mod camera;
mod changes;
mod color;
mod deform;
mod gltf;
mod grading;
mod image;
mod light;
mod material;
mod mesh;
#[cfg(feature = "navigation")]
mod navigation;
mod object;
mod output;
mod packed;
mod paint;
mod picking;
mod reflections;
mod relight;
mod scene;
#[cfg(feature = "prefabs")]
pub mod scene_file;
mod shapes;
mod sky;
mod variants;

pub use glam;
pub use half::f16;

#[cfg(feature = "navigation")]
pub use self::navigation::{NavMesh, NavOptions};
pub use self::{
    animation::Animation,
    area::Area,
    baked::{BakedLight, Lightmap, LightmapPlace, ProbeGrid},
    bounds::Aabb,
    camera::{Camera, Projection, Ray, Viewport},
    changes::{Change, Revision},
    color::{linear_from_srgb, linear_from_srgb8, luminance, srgb_from_linear, srgb8_from_linear},
    gltf::{ExportError, LoadError, LoadFault, LoadOptions, Origin, SaveBakedError, SavePaintError},
    grading::{Grade, Grading},
    image::{Image, ImageError},
    light::{Lamp, Light, LightKind, LightMode, Lighting, Sun},
    material::{Alpha, CustomShader, Mapping, Material, Property, Sampler, Slot, Texture, Wrap},
    mesh::{CornerUvs, Mesh, MeshError, MorphTarget, Topology},
    object::{Content, Object, Ornament, Shape, Skin, Transform},
    output::{abandon_writing, write_atomically},
    packed::PackedColors,
    paint::{MAX_RELIEF, PaintLayer, PaintTile, ReliefTile, Slope, TILE_SIDE, TileAt},
    picking::{BaseColor, Capsule, Hit, Picker, PlacedTriangle},
    reflections::{CubeMap, ReflectionProbe, Reflections},
    relight::{Relight, Spot},
    scene::{ImageId, MaterialId, MeshId, MissingObject, ObjectId, Placed, Scene},
    sky::{Sky, SkyMap},
};

#[cfg(doctest)]
#[doc = include_str!("../../docs/gltf.md")]
#[cfg_attr(feature = "navigation", doc = include_str!("../../docs/walking.md"))]
struct Manual;
