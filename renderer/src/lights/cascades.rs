//! The sun's shadow cascades.
//!
//! They are squares around the eye, not slices of its view, so turning the camera leaves them valid. The widest covers
//! the whole scene. The others move only when the eye has strayed, and then by whole texels, so edges do not crawl.

use super::shadow_map::ShadowMaps;
use crate::Gpu;
use glam::{Affine3A, DMat4, DVec3, DVec4, Mat3, Vec2, Vec3, Vec4};
use moodroom_assets::{Aabb, Camera, Projection};

/// Half the width of the finest cascade, in metres, where the scene's size allows.
const FINEST: f32 = 5.0;
/// The share of a cascade's half width that the eye may stray from its centre.
const SLACK: f32 = 0.15;
const NO_LIMIT: f32 = 1e30;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct CascadesUniform {
    pub axis_u: Vec3,
    pub depth_scale: f32,
    pub axis_v: Vec3,
    pub depth_offset: f32,
    pub uv_scales: Vec4,
    pub u_offsets: Vec4,
    pub v_offsets: Vec4,
    pub reaches: Vec4,
    pub focus: Vec2,
    pub resolution: f32,
    pub padding: f32,
}

/// In the sun's space, whose z points toward the sun.
#[derive(Clone, Copy, Default)]
struct Cascade {
    centre: Vec2,
    half_width: f32,
    /// The eye is near enough to the scene for its detail to show.
    in_use: bool,
}

pub struct Cascades {
    pub maps: ShadowMaps,
    cascades: Vec<Cascade>,
    sun_from_world: Mat3,
    /// What the maps hold, in world space and in the sun's.
    covered: (Aabb, Aabb),
    focus: Vec2,
    /// A point on the sun's side of the scene.
    pub front: Vec3,
}

impl Cascades {
    pub fn new(gpu: &Gpu) -> Self {
        let (maps, covered) = (ShadowMaps::new(gpu, 1, 0), (Aabb::EMPTY, Aabb::EMPTY));
        Self {
            maps,
            cascades: Vec::new(),
            sun_from_world: Mat3::IDENTITY,
            covered,
            focus: Vec2::ZERO,
            front: Vec3::ZERO,
        }
    }

    /// Whether each map is in use.
    pub fn in_use(&self) -> impl Iterator<Item = bool> {
        self.cascades.iter().map(|cascade| cascade.in_use)
    }

    /// Fits the cascades to the sun and the scene, and to the camera if one `leads`.
    pub fn fit(&mut self, gpu: &Gpu, size: u32, toward_sun: Option<Vec3>, scene: Aabb, leads: Option<&Camera>) {
        let Some(toward) = toward_sun.filter(|_| !scene.is_empty()).map(|toward| toward.normalize_or(Vec3::Y)) else {
            self.cascades.clear();
            return self.maps.resize(gpu, size, 0);
        };
        self.cover(scene);
        let u = (Vec3::X - toward * toward.x).normalize_or(Vec3::Z);
        self.sun_from_world = Mat3::from_cols(u, toward.cross(u), toward).transpose();
        self.covered.1 = self.covered.0.transformed(&Affine3A::from_mat3(self.sun_from_world));
        self.front = self.covered.0.centre() + toward * 100.0 * self.covered.1.size().length();

        // Sized by the diagonal, so that only the widest changes as the sun turns.
        let radius = self.covered.0.size().length() / 2.0;
        let finest = FINEST.clamp(radius / 256.0, radius / 4.5);
        let count = if radius / finest <= 6.0 { 3 } else { 4 };
        self.cascades.resize(count, Cascade::default());
        self.maps.resize(gpu, size, count);

        let (focus, distance) = leads.map(|camera| attention(camera, &scene)).unzip();
        self.focus = focus.map_or(self.focus, |focus| (self.sun_from_world * focus).truncate());
        for (index, cascade) in self.cascades[..count - 1].iter_mut().enumerate() {
            let half_width = finest * (radius / finest).powf(index as f32 / (count - 1) as f32);
            if half_width != cascade.half_width
                || (self.focus - cascade.centre).abs().max_element() > SLACK * half_width
            {
                let texel = 2.0 * half_width / size as f32;
                (cascade.centre, cascade.half_width) = ((self.focus / texel).round() * texel, half_width);
            }
            cascade.in_use = distance.map_or(cascade.in_use, |distance| distance < 2.0 * half_width);
        }
        let whole = &self.covered.1;
        let half_width = whole.size().truncate().max_element() * (0.5 + 6.0 / size as f32);
        self.cascades[count - 1] = Cascade { centre: whole.centre().truncate(), half_width, in_use: true };

        for (map, Cascade { centre, half_width, .. }) in self.maps.maps.iter_mut().zip(&self.cascades) {
            let scale = 1.0 / DVec3::from(Vec3::new(*half_width, -half_width, whole.size().z));
            let clip_from_sun =
                DMat4::from_scale(scale) * DMat4::from_translation(-DVec3::from(centre.extend(whole.min.z)));
            map.aim(clip_from_sun * DMat4::from_mat3(self.sun_from_world.as_dmat3()), f32::INFINITY);
        }
    }

    /// Covers the scene, with room to spare once it has been seen to grow.
    fn cover(&mut self, scene: Aabb) {
        let (covered, diagonal) = (&mut self.covered.0, scene.size().length().max(1e-6));
        if covered.is_empty() || covered.size().length() > 2.0 * diagonal {
            *covered = scene.grown(0.005 * diagonal);
        } else if covered.union(scene) != *covered {
            *covered = scene.grown(0.05 * diagonal);
        }
    }

    pub fn uniform(&self, origin: Vec3) -> CascadesUniform {
        let eye = self.sun_from_world.as_dmat3() * origin.as_dvec3();
        let lanes = |unused: f64, lane: &dyn Fn(&Cascade) -> f64| {
            DVec4::from_array(std::array::from_fn(|index| self.cascades.get(index).map_or(unused, lane))).as_vec4()
        };
        let uv_scale = |cascade: &Cascade| 0.5 / f64::from(cascade.half_width);
        let offset = |axis: usize| {
            lanes(0.0, &|cascade| (eye[axis] - f64::from(cascade.centre[axis])) * uv_scale(cascade) + 0.5)
        };
        let served = 1.0 - SLACK - 12.0 / self.maps.size() as f32;
        let mut reaches =
            lanes(NO_LIMIT.into(), &|cascade| if cascade.in_use { (cascade.half_width * served).into() } else { 0.0 });
        reaches[self.cascades.len().saturating_sub(1)] = NO_LIMIT;
        let depth_scale = 1.0 / self.covered.1.size().z;
        CascadesUniform {
            axis_u: self.sun_from_world.row(0),
            depth_scale,
            axis_v: self.sun_from_world.row(1),
            depth_offset: (eye.z - f64::from(self.covered.1.min.z)) as f32 * depth_scale,
            uv_scales: lanes(1.0, &uv_scale),
            u_offsets: offset(0),
            v_offsets: offset(1),
            reaches,
            focus: (self.focus.as_dvec2() - eye.truncate()).as_vec2(),
            resolution: self.maps.size() as f32,
            padding: 0.0,
        }
    }
}

/// The point of the scene that a camera sees in most detail, and how far away it seems to be.
fn attention(camera: &Camera, scene: &Aabb) -> (Vec3, f32) {
    let eye = camera.eye();
    if let Projection::Orthographic { height, .. } = camera.projection {
        return (eye + camera.forward() * camera.forward().dot(scene.centre() - eye), height);
    }
    let nearest = eye.clamp(scene.min, scene.max);
    (nearest, nearest.distance(eye))
}
