//! The sun's shadow cascades.
//!
//! They are squares around the eye, not slices of its view, so turning the camera leaves them valid. The widest covers
//! the whole scene. The others move only when the eye has strayed, and then by whole texels, so edges do not crawl.

use super::shadow_map::{ShadowMaps, Texels};
use crate::{Gpu, gpu::DEPTH};
use glam::{Affine3A, DMat4, DVec3, DVec4, Mat3, Vec2, Vec3, Vec4};
use moodroom_assets::{Aabb, Camera, Projection};

/// Half the width of the finest cascade, in metres, where the scene's size allows.
const FINEST: f32 = 5.0;
/// A cascade of less half width than this, in metres, is finer than the eye, unless it is one of the widest two.
const NEEDLESS: f32 = 0.75;
/// The share of a cascade's half width that the eye may stray from its centre.
const SLACK: f32 = 0.15;
/// As in `shadow.wgsl`.
const FADE: f32 = 0.1;
/// How far a lookup reaches from its point, in texels.
const KERNEL: f32 = 6.0;
const COUNT: usize = 4;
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
    /// From the widest, as far as any has been in use.
    pub maps: ShadowMaps,
    /// From the finest.
    cascades: Vec<Cascade>,
    sun_from_world: Mat3,
    /// What the maps hold, in world space and in the sun's.
    covered: (Aabb, Aabb),
    focus: Vec2,
    /// A point on the sun's side of the scene.
    pub front: Vec3,
    /// The sun is new or has turned since the last frame, so the maps may not outlive this one.
    is_fleeting: bool,
}

impl Cascades {
    pub fn new(gpu: &Gpu) -> Self {
        let (maps, covered) = (ShadowMaps::new(gpu, 1, 0, DEPTH), (Aabb::EMPTY, Aabb::EMPTY));
        Self {
            maps,
            cascades: Vec::new(),
            sun_from_world: Mat3::IDENTITY,
            covered,
            focus: Vec2::ZERO,
            front: Vec3::ZERO,
            is_fleeting: false,
        }
    }

    /// Whether each map is in use.
    pub fn in_use(&self) -> impl Iterator<Item = bool> {
        self.cascades.iter().rev().take(self.maps.maps.len()).map(|cascade| cascade.in_use)
    }

    /// Fits the cascades to the sun and the scene, and to the camera if one `leads`.
    pub fn fit(&mut self, gpu: &Gpu, size: u32, toward_sun: Option<Vec3>, scene: Aabb, leads: Option<&Camera>) {
        let Some(toward) = toward_sun.filter(|_| !scene.is_empty()).map(|toward| toward.normalize_or(Vec3::Y)) else {
            self.cascades.clear();
            return self.maps.resize(gpu, size, 0, DEPTH);
        };
        self.cover(scene);
        self.is_fleeting = self.cascades.is_empty() || toward != self.sun_from_world.row(2);
        let u = (Vec3::X - toward * toward.x).normalize_or(Vec3::Z);
        self.sun_from_world = Mat3::from_cols(u, toward.cross(u), toward).transpose();
        self.covered.1 = self.covered.0.transformed(&Affine3A::from_mat3(self.sun_from_world));
        self.front = self.covered.0.centre() + toward * 100.0 * self.covered.1.size().length();

        // Sized by the diagonal, so that only the widest changes as the sun turns.
        let radius = self.covered.0.size().length() / 2.0;
        let finest = FINEST.clamp(radius / 256.0, radius / 8.0);
        self.cascades.resize(COUNT, Cascade::default());

        let (focus, distance) = leads.map(|camera| attention(camera, &scene)).unzip();
        self.focus = focus.map_or(self.focus, |focus| (self.sun_from_world * focus).truncate());
        for (index, cascade) in self.cascades[..COUNT - 1].iter_mut().enumerate() {
            let half_width = finest * (radius / finest).powf(index as f32 / (COUNT - 1) as f32);
            if half_width != cascade.half_width
                || (self.focus - cascade.centre).abs().max_element() > SLACK * half_width
            {
                let texel = 2.0 * half_width / size as f32;
                (cascade.centre, cascade.half_width) = ((self.focus / texel).round() * texel, half_width);
            }
            let shows = half_width >= NEEDLESS || index + 2 >= COUNT;
            cascade.in_use = shows && distance.map_or(cascade.in_use, |distance| distance < 2.0 * half_width);
        }
        let whole = &self.covered.1;
        let half_width = whole.size().truncate().max_element() * (0.5 + KERNEL / size as f32);
        self.cascades[COUNT - 1] = Cascade { centre: whole.centre().truncate(), half_width, in_use: true };

        // Sixteen bits serve while their steps are well below the finest texel.
        let is_shallow = radius / finest * (size as f32) < 65536.0 / 2.0;
        let count = COUNT - self.cascades.iter().take_while(|cascade| !cascade.in_use).count();
        self.maps.resize(
            gpu,
            size,
            count.max(self.maps.maps.len()),
            if is_shallow { wgpu::TextureFormat::Depth16Unorm } else { DEPTH },
        );
        for (map, Cascade { centre, half_width, .. }) in self.maps.maps.iter_mut().zip(self.cascades.iter().rev()) {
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

    /// How far from the focus a cascade serves.
    fn reach(&self, cascade: &Cascade) -> f32 {
        if cascade.in_use { cascade.half_width * (1.0 - SLACK - 2.0 * KERNEL / self.maps.size() as f32) } else { 0.0 }
    }

    /// A box in the sun's space around all that the cameras can see of the scene, if the maps are fleeting.
    pub fn footprint(&self, cameras: &[Camera], size: [u32; 2]) -> Option<Aabb> {
        let corners = |camera: &Camera| {
            let (viewport, forward) = (camera.viewport(size), camera.forward());
            let farthest =
                self.covered.0.corners().map(|corner| corner.dot(forward)).into_iter().fold(f32::MIN, f32::max);
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
                let ray = viewport.ray(corner * viewport.size);
                [ray.origin, ray.at((farthest - ray.origin.dot(forward)).max(0.0) / ray.direction.dot(forward))]
            })
        };
        let points = cameras.iter().flat_map(corners).flatten();
        self.is_fleeting.then(|| Aabb::around(points.map(|point| self.sun_from_world * point)))
    }

    /// The texels of a map that a `footprint` reads, and those among them that a finer cascade makes needless.
    pub fn needed(&self, map: usize, footprint: &Aabb) -> (Texels, Option<Texels>) {
        let index = COUNT - 1 - map;
        let (cascade, size) = (&self.cascades[index], self.maps.size() as f32);
        let texel = |point: Vec2, margin: f32| {
            ((((point - cascade.centre) / cascade.half_width + 1.0) * size / 2.0) + margin)
                .clamp(Vec2::ZERO, Vec2::splat(size))
                .as_uvec2()
        };
        let reach = if index == COUNT - 1 { NO_LIMIT } else { self.reach(cascade) };
        let (low, high) =
            (footprint.min.truncate().max(self.focus - reach), footprint.max.truncate().min(self.focus + reach));
        let inner = index.checked_sub(1).map_or(0.0, |finer| self.reach(&self.cascades[finer]) * (1.0 - FADE));
        let hole = (texel(self.focus - inner, KERNEL), texel(self.focus + inner, -KERNEL));
        ((texel(low, -KERNEL), texel(high, KERNEL)), hole.0.cmplt(hole.1).all().then_some(hole))
    }

    pub fn uniform(&self, origin: Vec3) -> CascadesUniform {
        let eye = self.sun_from_world.as_dmat3() * origin.as_dvec3();
        let lanes = |lane: &dyn Fn(&Cascade) -> f64| {
            DVec4::from_array(std::array::from_fn(|index| self.cascades.get(index).map_or(0.0, lane))).as_vec4()
        };
        let uv_scale = |cascade: &Cascade| 0.5 / f64::from(cascade.half_width);
        let offset =
            |axis: usize| lanes(&|cascade| (eye[axis] - f64::from(cascade.centre[axis])) * uv_scale(cascade) + 0.5);
        let mut reaches = lanes(&|cascade| self.reach(cascade).into());
        reaches[COUNT - 1] = NO_LIMIT;
        let depth_scale = 1.0 / self.covered.1.size().z;
        CascadesUniform {
            axis_u: self.sun_from_world.row(0),
            depth_scale,
            axis_v: self.sun_from_world.row(1),
            depth_offset: (eye.z - f64::from(self.covered.1.min.z)) as f32 * depth_scale,
            uv_scales: lanes(&uv_scale),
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
