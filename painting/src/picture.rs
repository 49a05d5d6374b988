//! A painting as the mood model sees it: flat, upright and unlit.

mod close_up;

use crate::sheet::paint_on;
use glam::{Affine3A, IVec3, Mat3, UVec2, Vec2, Vec3, Vec4};
use image::RgbImage;
use moodroom_assets::{Aabb, BaseColor, Mesh, ObjectId, Placed, Scene, atlas::TexelTriangle, srgb8_from_linear};
use std::collections::BTreeMap;

/// Samples along each side of a pixel, in pictures up to `SMALL` pixels wide. Paint is far finer than those.
const SAMPLES: u32 = 2;
const SMALL: u32 = 512;
const MAX_SIDE: u32 = 4096;

/// A flat object seen head-on, with its paint over its base colour and no light on either.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// In sRGB. The object is stretched to fill it; where it does not, it is white.
    pub image: RgbImage,
    /// The mean cover of the paint on it, from 0 to 1.
    pub covered: f32,
}

impl Picture {
    /// Looks at the object's largest side, or at the opposite one if that has more paint. Up is the world's up, or
    /// −z for an object that lies flat. Each side of `size` is held to 1 to 4,096 pixels.
    ///
    /// Returns `None` if the object is not a visible surface.
    pub fn of(scene: &Scene, object: ObjectId, size: [u32; 2]) -> Option<Self> {
        Self::sized(scene, object, |_| size.into())
    }

    /// The same in the object's own proportions, with so many pixels along its longer side.
    pub fn fitting(scene: &Scene, object: ObjectId, longer_side: u32) -> Option<Self> {
        Self::sized(scene, object, |metres| in_proportion(metres, longer_side))
    }

    fn sized(scene: &Scene, object: ObjectId, pixels_for: impl Fn(Vec2) -> UVec2) -> Option<Self> {
        let placed = scene.placed(object)?;
        let faces = faces_of(placed.mesh, placed.world_from_object);
        let normal = main_normal(&faces)?;
        let views = [-normal, normal].into_iter().filter_map(|toward| HeadOn::new(&faces, toward));
        let size = |view: &HeadOn| pixels_for(view.size).clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        let sides = views.filter_map(|view| draw(scene, &placed, &view, size(&view)));
        sides.max_by(|a, b| a.covered.total_cmp(&b.covered))
    }
}

fn in_proportion(metres: Vec2, longer_side: u32) -> UVec2 {
    (metres / metres.max_element() * longer_side.min(MAX_SIDE) as f32).round().as_uvec2().max(UVec2::ONE)
}

#[derive(Clone)]
struct Face {
    triangle: usize,
    corners: [Vec3; 3],
    /// Out of its front, and twice as long as it is large.
    area: Vec3,
}

fn faces_of(mesh: &Mesh, world_from_object: Affine3A) -> Vec<Face> {
    let mirror = world_from_object.matrix3.determinant().signum();
    let face = |triangle| {
        let [a, b, c] = mesh.triangle_positions(triangle).map(|at| world_from_object.transform_vector3(at));
        Face { triangle, corners: [a, b, c], area: (b - a).cross(c - a) * mirror }
    };
    (0..mesh.triangles().len()).map(face).collect()
}

/// The way that the most area faces. Among equals, +z wins.
fn main_normal(faces: &[Face]) -> Option<Vec3> {
    const STEPS: f32 = 8.0;
    let mut areas = BTreeMap::<[i32; 3], Vec3>::new();
    for face in faces {
        let IVec3 { x, y, z } = (face.area.normalize_or_zero() * STEPS).round().as_ivec3();
        *areas.entry([z, y, x]).or_default() += face.area;
    }
    areas.into_values().max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()
}

/// One side of an object, seen upright from far away.
pub(crate) struct HeadOn {
    /// Its width and height in metres.
    pub size: Vec2,
    /// The triangles that face the viewer. A corner's x and y go from 0 at the top left to 1, and its z is nearness.
    pub faces: Vec<(usize, [Vec3; 3])>,
}

impl HeadOn {
    /// The largest side, or the opposite one if that is the side of the object's own +z.
    pub fn front(mesh: &Mesh, world_from_object: Affine3A) -> Option<Self> {
        let faces = faces_of(mesh, world_from_object);
        let normal = main_normal(&faces)?;
        let toward = normal * normal.dot(world_from_object.z_axis.into()).signum();
        Self::new(&faces, toward).or_else(|| Self::new(&faces, -toward))
    }

    fn new(faces: &[Face], toward: Vec3) -> Option<Self> {
        const LYING_FLAT: f32 = 0.999;
        let up = if toward.y.abs() < LYING_FLAT { Vec3::Y } else { Vec3::NEG_Z };
        let right = up.cross(toward).normalize();
        let view_from_world = Mat3::from_cols(right, right.cross(toward), toward).transpose();
        let facing = || faces.iter().filter(|face| face.area.dot(toward) > 0.01 * face.area.length());
        let bounds = Aabb::around(facing().flat_map(|face| face.corners).map(|corner| view_from_world * corner));
        let in_view = |corner: Vec3| (view_from_world * corner - bounds.min) / bounds.size().with_z(1.0);
        let faces = Vec::from_iter(facing().map(|face| (face.triangle, face.corners.map(in_view))));
        (!faces.is_empty()).then(|| Self { size: bounds.size().truncate(), faces })
    }
}

fn draw(scene: &Scene, placed: &Placed, view: &HeadOn, size: UVec2) -> Option<Picture> {
    let samples = if size.max_element() <= SMALL { SAMPLES } else { 1 };
    let grid = size * samples;
    // For each sample, the nearest face's depth, paint cover and colour.
    let mut seen = vec![(f32::NEG_INFINITY, 0.0, Vec3::ONE); grid.element_product() as usize];
    let layer = paint_on(scene, placed);
    let base_color = BaseColor::of(scene, placed.material);
    for &(triangle, corners) in &view.faces {
        for sample in TexelTriangle::new(corners.map(Vec3::truncate), grid.into()).texels(0.01) {
            let (nearest, depth) =
                (&mut seen[(sample.at[1] * grid.x + sample.at[0]) as usize], sample.blend(corners).z);
            if depth > nearest.0 {
                let paint = layer.map_or(Vec4::ZERO, |it| it.color_at(sample.blend(it.uvs.as_chunks().0[triangle])));
                let under = base_color.at(placed.mesh, triangle, sample.weights).truncate();
                *nearest = (depth, paint.w, paint.truncate() + under * (1.0 - paint.w));
            }
        }
    }

    let on_object = seen.iter().filter(|sample| sample.0.is_finite()).count();
    let image = RgbImage::from_fn(size.x, size.y, |x, y| {
        let rows = (0..samples).map(|row| ((y * samples + row) * grid.x + x * samples) as usize);
        let sum: Vec3 = rows.flat_map(|first| &seen[first..][..samples as usize]).map(|sample| sample.2).sum();
        (sum / (samples * samples) as f32).to_array().map(srgb8_from_linear).into()
    });
    let cover: f64 = seen.iter().map(|sample| f64::from(sample.1)).sum();
    (on_object > 0).then(|| Picture { image, covered: (cover / on_object as f64) as f32 })
}
