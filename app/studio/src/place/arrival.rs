//! Where a visitor starts in a scene that does not say.

use super::{rules, survey};
use crate::body::{Body, EYE_HEIGHT};
use glam::{Quat, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Area, Camera, Hit, NavOptions, Picker, Ray, Scene};
use std::{collections::BTreeSet, f32::consts::TAU};

/// Degrees from the bottom of the view to its top.
const FOV: f32 = 60.0;
/// The directions looked in from each place, and how many of them are in view at once.
const DIRECTIONS: usize = 32;
const IN_VIEW: usize = 7;
/// With something to see in this share of them, one is inside a place. High up, it takes the second share to be in
/// a room and not on a shelf.
const SURROUNDED: f32 = 0.8;
const SHUT_IN: f32 = 0.95;
/// The upward part of the normal of a floor that was built as one.
const LEVEL: f32 = 0.999;
/// A scene narrower than this many metres is a thing to look at, and not a place to be in.
const SMALLEST_PLACE: f32 = 2.0;
/// Metres of elbow room: less will not do, and more is no better.
const LEAST_ROOM: f32 = 0.3;
const ROOM_ENOUGH: f32 = 1.5;
const KNEE_HEIGHT: f32 = 0.5;
/// The slope of a look down at furniture.
const DIP: f32 = 0.3;

/// On the floor under the scene's own camera; or else at the best place to stand; or else outside, looking on.
pub(crate) fn find_start(scene: &Scene, picker: &Picker, unwalkable: &[Area]) -> Camera {
    let rules = rules(scene, unwalkable);
    let body = Body { picker, rules: &rules };
    let at_camera = scene.cameras().find_map(|camera| {
        let feet = body.floor_near(camera.eye().with_y(body.floor_under(camera.eye(), 2.0 * EYE_HEIGHT)?))?;
        body.fits(feet).then(|| standing(feet, camera.forward()))
    });
    let onlooker = || Camera::fitting(scene.bounds(), FOV, 1.0);
    at_camera.or_else(|| standing_place(scene, picker, unwalkable)).unwrap_or_else(onlooker)
}

/// The best place to stand, unless the scene is a thing and not a place.
pub(super) fn standing_place(scene: &Scene, picker: &Picker, unwalkable: &[Area]) -> Option<Camera> {
    let (bounds, rules) = (survey::heart(scene), NavOptions { radius: LEAST_ROOM, ..rules(scene, unwalkable) });
    if bounds.is_empty() || bounds.size().xz().max_element() < SMALLEST_PLACE {
        return None;
    }
    let body = Body { picker, rules: &rules };
    let floors = survey::columns(picker, bounds).flatten().filter(|hit| shows(scene, hit));
    let rated = floors.filter_map(|floor| rate(scene, &body, floor, bounds));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, camera)| camera)
}

fn standing(feet: Vec3, facing: Vec3) -> Camera {
    let eye = feet + Vec3::Y * EYE_HEIGHT;
    Camera::looking_at(eye, eye + facing * 5.0).with_fov(FOV)
}

/// How good a place is, and the view from there. It is good with elbow room, things to see all round, a long and
/// varied view and no storey below, and near the middle, since the edges of a model are often backstage.
fn rate(scene: &Scene, body: &Body, floor: Hit, bounds: Aabb) -> Option<(f32, Camera)> {
    let feet = body.floor_near(floor.position).filter(|&feet| body.fits(feet))?;
    let direction = |turn: usize| Quat::from_rotation_y(TAU * turn as f32 / DIRECTIONS as f32) * Vec3::NEG_Z;
    let look = |height: f32, dip: f32| -> [_; DIRECTIONS] {
        let (origin, dipped) = (feet + Vec3::Y * height, |turn| (direction(turn) - Vec3::Y * dip).normalize());
        std::array::from_fn(|turn| body.cast(Ray { origin, direction: dipped(turn) }, f32::INFINITY))
    };
    let share = |count: usize| count as f32 / DIRECTIONS as f32;
    let (level, low) = (look(EYE_HEIGHT, 0.0), look(KNEE_HEIGHT, 0.0));
    let hits: [_; DIRECTIONS] = std::array::from_fn(|turn| level[turn].or(low[turn]));
    // The backs of faces are the inside of something solid, or else the walls of a furnished room that show both sides.
    let fronts = share(hits.iter().flatten().filter(|hit| hit.front).count());
    let backs = share(hits.iter().flatten().count()) - fronts;
    let is_low = feet.y - bounds.min.y < bounds.size().xz().min_element() / 4.0;
    let is_furnished = low.iter().flatten().any(|hit| hit.front);
    let walled = |hits: &[Option<Hit>]| share(hits.iter().flatten().filter(|hit| shows(scene, hit)).count());
    // What a shelf holds may hide its open side from the eyes, so there the knees look too.
    let is_walled = if is_low { walled(&level) > SURROUNDED } else { walled(&level).min(walled(&low)) > SHUT_IN };
    let is_inside = is_furnished && floor.normal.y > LEVEL && is_walled;
    // On a ledge or a top, one would be standing on an exhibit.
    let has_floor = |&turn: &usize| body.floor_near(feet + direction(turn) * SMALLEST_PLACE / 2.0).is_some();
    let floors = share((0..DIRECTIONS).step_by(4).filter(has_floor).count() * 4);
    if !(is_inside && floors >= 0.25 || is_low && floors == 1.0 && backs < SURROUNDED) {
        return None;
    }

    let furniture = look(EYE_HEIGHT, DIP);
    let view_toward = |turn: usize| {
        let in_view = (0..IN_VIEW).map(|step| (turn + DIRECTIONS + step - IN_VIEW / 2) % DIRECTIONS);
        // A mean of square roots, so that one ray through a window does not turn the visitor to a wall.
        let roots: f32 = in_view.clone().filter_map(|turn| hits[turn]).map(|hit| hit.distance.sqrt()).sum();
        let things = in_view.flat_map(|turn| [level[turn], low[turn], furniture[turn]]).flatten().map(|hit| hit.object);
        (roots / IN_VIEW as f32).powi(2) * (BTreeSet::from_iter(things).len() as f32).sqrt()
    };
    let views = (0..DIRECTIONS).map(|turn| (view_toward(turn), direction(turn)));
    let to_middle = (0.0, (bounds.centre() - feet).with_y(0.0));
    let (view, facing) = views.fold(to_middle, |best, view| if view.0 > best.0 { view } else { best });

    let room = hits.iter().flatten().map(|hit| hit.distance).fold(ROOM_ENOUGH, f32::min) / ROOM_ENOUGH;
    let height = (feet.y - bounds.min.y) / bounds.size().y.max(EYE_HEIGHT);
    let outlying = ((feet - bounds.centre()) / bounds.size()).xz().abs().max_element();
    let rating = room + view / bounds.size().xz().length() + 2.0 * (fronts - backs - height - outlying);
    Some((rating, standing(feet, facing.normalize_or(Vec3::NEG_Z))))
}

/// Whether the side that was hit is drawn.
fn shows(scene: &Scene, hit: &Hit) -> bool {
    hit.front || scene.placed(hit.object).is_some_and(|placed| placed.material.double_sided)
}
