//! The visitor's real room, and where things are in it.

use crate::{Error, runtime::STEREO};
use glam::{Affine3A, Quat, Vec2, Vec3};
use moodroom_renderer::{Camera, assets::Projection};
use moodroom_studio::Pose;
use openxr::{self as xr, ReferenceSpaceType as Kind, SpaceLocationFlags, ViewStateFlags};

/// In metres. Nearer things are cut away.
pub const NEAR: f32 = 0.03;
/// In metres: how far below the head the floor is taken to be, where the runtime does not know.
const USUAL_HEIGHT: f32 = 1.6;

/// A space with its floor at y = 0.
pub struct Stage {
    pub space: xr::Space,
    /// Until the head has been seen in `space`. A runtime may offer a stage that was never set up, and find nothing in it.
    spare: Option<xr::Space>,
    head: xr::Space,
}

impl Stage {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self, Error> {
        let offered = session.enumerate_reference_spaces()?;
        let kinds = [(Kind::STAGE, 0.0), (Kind::LOCAL_FLOOR, 0.0), (Kind::LOCAL, -USUAL_HEIGHT)];
        let mut spaces = kinds.into_iter().filter(|(kind, _)| offered.contains(kind)).map(|(kind, y)| {
            let floor = xr::Posef { position: xr::Vector3f { x: 0.0, y, z: 0.0 }, ..xr::Posef::IDENTITY };
            session.create_reference_space(kind, floor)
        });
        Ok(Self {
            space: spaces.next().ok_or(Error::Unsupported("a space to stand in"))??,
            spare: spaces.next().transpose()?,
            head: session.create_reference_space(Kind::VIEW, xr::Posef::IDENTITY)?,
        })
    }

    pub fn head(&mut self, time: xr::Time) -> Result<Option<Pose>, Error> {
        let head_in = |space| self.head.locate(space, time).map(known);
        let mut head = head_in(&self.space)?;
        if head.is_some() {
            self.spare = None;
        } else if let Some(spare) = &self.spare {
            head = head_in(spare)?;
            self.spare.take_if(|_| head.is_some()).into_iter().for_each(|spare| self.space = spare);
        }
        Ok(head)
    }

    pub fn eyes(&self, session: &xr::Session<xr::Vulkan>, time: xr::Time) -> Result<Option<[xr::View; 2]>, Error> {
        let (flags, views) = session.locate_views(STEREO, time, &self.space)?;
        let valid = ViewStateFlags::POSITION_VALID | ViewStateFlags::ORIENTATION_VALID;
        Ok(views.try_into().ok().filter(|_| flags.contains(valid)))
    }
}

/// The pose, unless the runtime has no idea of it.
pub fn known(found: xr::SpaceLocation) -> Option<Pose> {
    let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
    pose(found.pose).filter(|_| found.location_flags.contains(valid))
}

/// Tells whether a controller is out of sight. A runtime goes on guessing where that is, and a stroke would follow the
/// guess and then leap back across the painting.
#[derive(Default)]
pub struct Sighting {
    /// Never, for a controller that only senses how it is turned.
    was_tracked: bool,
}

impl Sighting {
    pub fn of(&mut self, found: xr::SpaceLocation) -> Option<Pose> {
        let is_tracked = found.location_flags.contains(SpaceLocationFlags::POSITION_TRACKED);
        self.was_tracked |= is_tracked;
        known(found).filter(|_| is_tracked || !self.was_tracked)
    }
}

/// There is none for an eye that sees nothing, as some runtimes report while they start.
pub fn camera(eye: &xr::View, world_from_stage: Affine3A) -> Option<Camera> {
    let min = Vec2::new(eye.fov.angle_left.tan(), eye.fov.angle_down.tan());
    let max = Vec2::new(eye.fov.angle_right.tan(), eye.fov.angle_up.tan());
    let world_from_view = world_from_stage * pose(eye.pose)?.matrix();
    min.cmplt(max).all().then_some(Camera { world_from_view, projection: Projection::Frustum { min, max, near: NEAR } })
}

fn pose(xr::Posef { orientation: turn, position }: xr::Posef) -> Option<Pose> {
    let position = Vec3::new(position.x, position.y, position.z);
    let orientation = Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize();
    (position.is_finite() && orientation.is_finite()).then_some(Pose { position, orientation })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eye([angle_left, angle_right, angle_up, angle_down]: [f32; 4]) -> xr::View {
        let pose = xr::Posef { position: xr::Vector3f { x: 0.5, y: 1.5, z: 0.0 }, ..xr::Posef::IDENTITY };
        xr::View { pose, fov: xr::Fovf { angle_left, angle_right, angle_up, angle_down } }
    }

    #[test]
    fn each_angle_of_a_lens_is_an_edge_of_the_picture() {
        let world_from_stage = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::X);
        let camera = camera(&eye([-0.7, 0.4, 0.5, -0.8]), world_from_stage).unwrap();
        let pixel = |x: f32, y: f32| {
            let on_stage = Vec3::new(0.5 + 2.0 * x.tan(), 1.5 + 2.0 * y.tan(), -2.0);
            camera.viewport([100, 200]).screen_from_world(world_from_stage.transform_point3(on_stage)).unwrap()
        };
        assert!(pixel(-0.7, 0.5).truncate().distance(Vec2::ZERO) < 0.01);
        assert!(pixel(0.4, -0.8).truncate().distance(Vec2::new(100.0, 200.0)) < 0.01);
    }

    #[test]
    fn a_guess_counts_only_for_a_controller_that_never_has_more() {
        let guessed = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        let (tracked, mut sighting) = (guessed | SpaceLocationFlags::POSITION_TRACKED, Sighting::default());
        let seen = [SpaceLocationFlags::EMPTY, guessed, tracked, guessed, tracked].map(|location_flags| {
            sighting.of(xr::SpaceLocation { location_flags, pose: xr::Posef::IDENTITY }).is_some()
        });
        assert_eq!(seen, [false, true, true, false, true]);
    }

    #[test]
    fn a_pose_or_a_lens_of_zeros_is_no_camera() {
        assert_eq!(camera(&eye([0.0; 4]), Affine3A::IDENTITY), None);
        let unturned = xr::View { pose: Default::default(), ..eye([-0.7, 0.4, 0.5, -0.8]) };
        assert_eq!(camera(&unturned, Affine3A::IDENTITY), None);
    }
}
