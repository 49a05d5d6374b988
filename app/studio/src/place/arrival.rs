//! Where a visitor starts in a scene that does not say.

use super::{rules, survey};
use crate::body::{Body, EYE_HEIGHT};
use glam::{Quat, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Area, Camera, Picker, Ray, Scene};
use std::f32::consts::TAU;

/// Degrees from the bottom of the view to its top.
const FOV: f32 = 60.0;
/// The directions looked in from each place, and how many of them are in view at once.
const DIRECTIONS: usize = 32;
const IN_VIEW: usize = 7;
/// With something to see in this share of them, one is inside a place.
const SURROUNDED: f32 = 0.8;
/// A scene narrower than this many metres is a thing to look at, and not a place to be in.
const SMALLEST_PLACE: f32 = 2.0;
/// More elbow room than this many metres is no better.
const ROOM_ENOUGH: f32 = 1.5;
const KNEE_HEIGHT: f32 = 0.5;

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
    let (bounds, rules) = (survey::heart(scene), rules(scene, unwalkable));
    if bounds.is_empty() || bounds.size().xz().max_element() < SMALLEST_PLACE {
        return None;
    }
    let body = Body { picker, rules: &rules };
    let floors = survey::columns(picker, bounds).flatten().filter(|hit| hit.front);
    let places = floors.filter_map(|hit| body.floor_near(hit.position)).filter(|&feet| body.fits(feet));
    let rated = places.filter_map(|feet| Some((rate(&body, feet, bounds)?, feet)));
    rated.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, facing), feet)| standing(feet, facing))
}

fn standing(feet: Vec3, facing: Vec3) -> Camera {
    let eye = feet + Vec3::Y * EYE_HEIGHT;
    Camera::looking_at(eye, eye + facing * 5.0).with_fov(FOV)
}

/// How good a place is, and the way to face there. It is good with elbow room, things to see all round, a long view
/// and no storey below, and near the middle, since the edges of a model are often backstage.
fn rate(body: &Body, feet: Vec3, bounds: Aabb) -> Option<(f32, Vec3)> {
    let direction = |turn: usize| Quat::from_rotation_y(TAU * turn as f32 / DIRECTIONS as f32) * Vec3::NEG_Z;
    let hits: [_; DIRECTIONS] = std::array::from_fn(|turn| {
        let ray = |height: f32| Ray { origin: feet + Vec3::Y * height, direction: direction(turn) };
        [EYE_HEIGHT, KNEE_HEIGHT].into_iter().find_map(|height| body.cast(ray(height), f32::INFINITY))
    });
    let nearest = hits.iter().flatten().map(|hit| hit.distance).fold(ROOM_ENOUGH, f32::min);
    // The backs of faces are the inside of something solid.
    let seen = hits.iter().flatten().map(|hit| if hit.front { 1.0 } else { -1.0 }).sum::<f32>() / DIRECTIONS as f32;
    // On a ledge or a top, with nothing around, one would be standing on an exhibit.
    let has_floor = |turn: usize| body.floor_near(feet + direction(turn) * SMALLEST_PLACE / 2.0).is_some();
    let is_low = feet.y - bounds.min.y < bounds.size().xz().min_element() / 4.0;
    if !(seen > SURROUNDED || is_low && (0..DIRECTIONS).step_by(4).all(has_floor)) {
        return None;
    }
    // A mean of square roots across the view, so that one ray through a window does not turn the visitor to a wall.
    let depth_toward = |turn: usize| {
        let in_view = (0..IN_VIEW).filter_map(|step| hits[(turn + DIRECTIONS + step - IN_VIEW / 2) % DIRECTIONS]);
        (in_view.map(|hit| hit.distance.sqrt()).sum::<f32>() / IN_VIEW as f32).powi(2)
    };
    let views = (0..DIRECTIONS).map(|turn| (depth_toward(turn), direction(turn)));
    let to_middle = (0.0, (bounds.centre() - feet).with_y(0.0));
    let longest = views.fold(to_middle, |best, view| if view.0 > best.0 { view } else { best });

    let view = longest.0 / bounds.size().xz().length();
    let height = (feet.y - bounds.min.y) / bounds.size().y.max(EYE_HEIGHT);
    let outlying = ((feet - bounds.centre()) / bounds.size()).xz().abs().max_element();
    Some((nearest / ROOM_ENOUGH + 2.0 * seen + view - 2.0 * (height + outlying), longest.1.normalize_or(Vec3::NEG_Z)))
}
