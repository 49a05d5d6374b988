//! Cameras, and the conversions between world, view, clip and screen space.

use crate::{Aabb, Scene};
use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};

/// Degrees from the bottom of the picture to its top, where nothing else says.
const DEFAULT_FOV: f32 = 45.0;

/// How view space, which looks down −z with y up, maps to the picture. Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// A symmetric lens with no far plane.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f32,
        /// Nearer things are cut away.
        near: f32,
    },
    /// A lens that need not be symmetric, such as one eye of a headset. It has no far plane.
    Frustum {
        /// The picture's lower left corner, one metre ahead.
        min: Vec2,
        /// The picture's upper right corner, one metre ahead.
        max: Vec2,
        /// Nearer things are cut away.
        near: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// How much the picture shows from bottom to top.
        height: f32,
        /// Nearer things are cut away. May be negative.
        near: f32,
        /// Farther things are cut away.
        far: f32,
    },
    /// The host's own `clip_from_view`, with depth from 0 to 1 in either direction.
    Matrix(Mat4),
}

impl Projection {
    /// The matrix for a picture `aspect` times as wide as it is high. Depth is reversed: 1 is near and 0 is far.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        match *self {
            Self::Perspective { fov, near } => {
                let max = Vec2::new(aspect, 1.0) * (fov.to_radians() / 2.0).tan();
                Self::Frustum { min: -max, max, near }.clip_from_view(aspect)
            }
            Self::Frustum { min, max, near } => {
                let (scale, shift) = (2.0 / (max - min), (max + min) / (max - min));
                Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, shift.extend(0.0).extend(-1.0), Vec4::Z * near)
            }
            Self::Orthographic { height, near, far } => {
                let scale = Vec3::new(2.0 / (height * aspect), 2.0 / height, 1.0 / (far - near));
                Mat4::from_translation(Vec3::Z * far * scale.z) * Mat4::from_scale(scale)
            }
            Self::Matrix(matrix) => {
                let depth_rises_toward_eye = matrix.z_axis.z * matrix.w_axis.w > matrix.w_axis.z * matrix.z_axis.w;
                let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
                if depth_rises_toward_eye { matrix } else { reverse * matrix }
            }
        }
    }
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands and how it is turned, with no scale.
    pub world_from_view: Affine3A,
    /// Its lens.
    pub projection: Projection,
}

impl Camera {
    /// An upright camera at `eye` that looks at `target`.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let near = (eye.distance(target) / 100.0).clamp(1e-6, 0.05);
        Self {
            world_from_view: Affine3A::from_mat3_translation(Mat3::from_cols(right, back.cross(right), back), eye),
            projection: Projection::Perspective { fov: DEFAULT_FOV, near },
        }
    }

    /// The scene's own first camera, or else one that shows the whole scene in a square or wider picture.
    pub fn framing(scene: &Scene) -> Self {
        scene.cameras().next().unwrap_or_else(|| Self::fitting(scene.bounds(), DEFAULT_FOV, 1.0))
    }

    /// A camera that shows all of `bounds`, from in front (+z), a little to the right and above.
    pub fn fitting(bounds: Aabb, fov: f32, aspect: f32) -> Self {
        const MARGIN: f32 = 1.08;
        let bounds = if bounds.is_empty() { Aabb::around([-Vec3::ONE, Vec3::ONE]) } else { bounds };
        let back = Vec3::new(0.3, 0.25, 1.0).normalize();
        let view_from_centre = Self::looking_at(back, Vec3::ZERO).world_from_view.matrix3.transpose();
        let slope = Vec2::new(aspect, 1.0) * (fov.to_radians() / 2.0).tan() / MARGIN;
        let distance_for = |corner: Vec3| {
            let corner = view_from_centre * (corner - bounds.centre());
            corner.z + (corner.truncate().abs() / slope).max_element()
        };
        let distance = bounds.corners().map(distance_for).into_iter().fold(1e-4, f32::max);
        Self::looking_at(bounds.centre() + back * distance, bounds.centre()).with_fov(fov)
    }

    /// The same camera with a symmetric lens of `fov` degrees from bottom to top.
    pub fn with_fov(self, fov: f32) -> Self {
        let near = match self.projection {
            Projection::Perspective { near, .. } | Projection::Frustum { near, .. } => near,
            _ => 0.01,
        };
        Self { projection: Projection::Perspective { fov, near }, ..self }
    }

    /// The same camera for a picture of `size` pixels, which loses nothing at the sides of what it shows at a width over
    /// height of `aspect`. A narrower picture shows more above and below. Only a symmetric lens is changed.
    pub fn keeping_width(self, aspect: f32, size: [u32; 2]) -> Self {
        let Projection::Perspective { fov, .. } = self.projection else { return self };
        let widening = (aspect * size[1] as f32 / size[0].max(1) as f32).max(1.0);
        self.with_fov(2.0 * ((fov / 2.0).to_radians().tan() * widening).atan().to_degrees())
    }

    /// Where the camera stands.
    pub fn eye(&self) -> Vec3 {
        self.world_from_view.translation.into()
    }

    /// The unit direction it looks in.
    pub fn forward(&self) -> Vec3 {
        (-self.world_from_view.matrix3.z_axis).into()
    }

    /// From world space to view space.
    pub fn view_from_world(&self) -> Affine3A {
        self.world_from_view.inverse()
    }

    /// This camera in front of a picture of `size` pixels.
    pub fn viewport(&self, size: [u32; 2]) -> Viewport {
        let size = Vec2::new(size[0] as f32, size[1] as f32).max(Vec2::ONE);
        let clip_from_view = self.projection.clip_from_view(size.x / size.y);
        Viewport { world_from_view: self.world_from_view, clip_from_view, size }
    }
}

/// A camera with a picture size. Screen space is in pixels from the top left corner, so the first pixel's centre is
/// (0.5, 0.5); its z is the depth buffer's, 1 at the near plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// From view space to world space.
    pub world_from_view: Affine3A,
    /// From view space to clip space.
    pub clip_from_view: Mat4,
    /// Width and height in pixels.
    pub size: Vec2,
}

impl Viewport {
    /// From world space to clip space.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.world_from_view.inverse()
    }

    /// Where a point in the world lies on the screen, unless it is behind the eye.
    pub fn screen_from_world(&self, point: Vec3) -> Option<Vec3> {
        let clip = self.clip_from_view * self.world_from_view.inverse().transform_point3(point).extend(1.0);
        let unit = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
        (clip.w > 0.0).then(|| (unit * self.size).extend(clip.z / clip.w))
    }

    /// The point in the world at a pixel and a depth.
    pub fn world_from_screen(&self, screen: Vec3) -> Vec3 {
        self.world_from_view.transform_point3(self.view_from_screen(screen))
    }

    /// The point in view space at a pixel and a depth.
    pub fn view_from_screen(&self, screen: Vec3) -> Vec3 {
        let centred = screen.truncate() / self.size * 2.0 - 1.0;
        self.clip_from_view.inverse().project_point3(Vec3::new(centred.x, -centred.y, screen.z))
    }

    /// The ray through a pixel, in world space, from the near plane.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let [near, farther] = [1.0, 0.5].map(|depth| self.view_from_screen(pixel.extend(depth)));
        Ray {
            origin: self.world_from_view.transform_point3(near),
            direction: self.world_from_view.transform_vector3(farther - near).normalize(),
        }
    }
}

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes; of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}
