//! Where the painter looks from: square before the canvas, or from where they stood. Zooming changes only the lens, so
//! the eye never passes through anything.

use crate::Clearing;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use moodroom_assets::{Camera, ObjectId, Ray, Scene};
use std::f32::consts::FRAC_PI_2;

const MOST_ZOOM: f32 = 16.0;
/// A ray that meets the canvas's plane further off than this many metres paints nothing.
const FARTHEST: f32 = 20.0;
/// How far up or down the painter may look, in radians.
const STEEPEST: f32 = 0.99 * FRAC_PI_2;

/// A canvas's front.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub object: ObjectId,
    /// With no scale, and its origin in the middle.
    world_from_face: Affine3A,
    pub size: Vec2,
}

impl Face {
    pub fn of(scene: &Scene, object: ObjectId) -> Option<Self> {
        let placed = scene.placed(object)?;
        let (bounds, (scale, turn, _)) =
            (placed.mesh.bounds(), placed.world_from_object.to_scale_rotation_translation());
        let middle = placed.world_from_object.transform_point3(bounds.centre().with_z(bounds.max.z));
        let (world_from_face, size) = (Affine3A::from_rotation_translation(turn, middle), bounds.size() * scale.abs());
        (world_from_face.is_finite() && size.x * size.y > 0.0).then_some(Self {
            object,
            world_from_face,
            size: size.truncate(),
        })
    }

    pub fn middle(&self) -> Vec3 {
        self.world_from_face.translation.into()
    }

    pub fn normal(&self) -> Vec3 {
        self.world_from_face.z_axis.into()
    }

    /// Where a ray meets its plane, so that a stroke may run on and off its edges.
    pub fn point_under(&self, ray: Ray) -> Option<Vec3> {
        let to_middle = self.middle() - ray.origin;
        let distance = to_middle.dot(self.normal()) / ray.direction.dot(self.normal());
        (0.0..FARTHEST).contains(&distance).then(|| ray.at(distance))
    }
}

/// What the view is when the painter is not at work.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub world_from_view: Affine3A,
    /// In degrees.
    pub fov: f32,
    pub clearing: Clearing,
}

impl Standing {
    fn half_height(&self) -> f32 {
        (self.fov.to_radians() / 2.0).tan()
    }
}

pub(super) struct Stance {
    /// The canvas, if the painter is at it.
    pub face: Option<Face>,
    zoom: f32,
    /// How far the middle of the view has moved right and up, in metres for each metre from the eye.
    shift: Vec2,
}

impl Stance {
    pub fn new(face: Option<Face>) -> Self {
        Self { face, zoom: 1.0, shift: Vec2::ZERO }
    }

    /// The view, and its field in degrees.
    pub fn view(&self, standing: &Standing) -> (Affine3A, f32) {
        let fov = 2.0 * (standing.half_height() / self.zoom).atan().to_degrees();
        let Some(face) = &self.face else {
            let (_, turn, eye) = standing.world_from_view.to_scale_rotation_translation();
            let (yaw, pitch, _) = turn.to_euler(EulerRot::YXZ);
            let pitch = (pitch + self.shift.y).clamp(-STEEPEST, STEEPEST);
            let turn = Quat::from_euler(EulerRot::YXZ, yaw - self.shift.x, pitch, 0.0);
            return (Affine3A::from_rotation_translation(turn, eye), fov);
        };
        let eye = fitting_eye(face, standing);
        (face.world_from_face * Affine3A::from_translation(eye + self.shift.extend(0.0) * eye.z), fov)
    }

    /// What lies along `ray` stays where it is in `camera`'s picture.
    pub fn zoom(&mut self, factor: f32, ray: Ray, camera: &Camera, standing: &Standing) {
        let toward = camera.view_from_world().transform_vector3(ray.direction);
        let (offset, zoom) = (toward.truncate() / -toward.z, (self.zoom * factor).clamp(1.0, MOST_ZOOM));
        if zoom.is_finite() && offset.is_finite() {
            let after = offset * self.zoom / zoom;
            self.shift +=
                if self.face.is_some() { offset - after } else { offset.map(f32::atan) - after.map(f32::atan) };
            self.zoom = zoom;
            self.keep_near(standing);
        }
    }

    /// In halves of the view's height.
    pub fn pan(&mut self, drag: Vec2, standing: &Standing) {
        if drag.is_finite() {
            self.shift -= drag * standing.half_height() / self.zoom;
            self.keep_near(standing);
        }
    }

    /// Zooming out brings the canvas back to where it fits.
    fn keep_near(&mut self, standing: &Standing) {
        let Some(face) = &self.face else {
            self.shift.y = self.shift.y.clamp(-2.0 * STEEPEST, 2.0 * STEEPEST);
            return;
        };
        let eye = fitting_eye(face, standing);
        let slack = (face.size / 2.0 + eye.truncate().abs()) / eye.z * (1.0 - self.zoom.powi(-2));
        self.shift = self.shift.clamp(-slack, slack);
    }
}

/// Where, in a face's space, an eye sees it fill the clearing.
fn fitting_eye(face: &Face, standing: &Standing) -> Vec3 {
    let Clearing { min, max } = standing.clearing;
    let metres_per_unit = (face.size / (max - min).max(Vec2::splat(0.1))).max_element();
    (-min.midpoint(max)).extend(standing.half_height().recip()) * metres_per_unit
}
