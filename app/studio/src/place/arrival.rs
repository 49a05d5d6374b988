//! Where a visitor starts in a scene that does not say.

use crate::body::{Body, EYE_HEIGHT, STEP_UP};
use glam::{Quat, Vec3, Vec3Swizzles};
use moodroom_assets::{Aabb, Camera, Picker, Ray, Scene};
use std::f32::consts::TAU;

/// Degrees from the bottom of the view to its top.
const FOV: f32 = 60.0;
/// Places tried along each side of the scene, the surfaces tried at each, and the directions looked in.
const GRID: u32 = 17;
const LAYERS: usize = 12;
const DIRECTIONS: usize = 32;
/// How many of those directions are in view at once.
const IN_VIEW: usize = 7;
/// A scene narrower than this many metres is a thing to look at, and not a place to be in.
const SMALLEST_PLACE: f32 = 2.0;
/// More elbow room than this many metres is no better.
const ROOM_ENOUGH: f32 = 1.5;

/// On the floor under the scene's own camera; or else at the best place to stand; or else outside, looking on.
pub(crate) fn find_start(scene: &Scene, picker: &Picker) -> Camera {
    let (bounds, body) = (scene.bounds(), Body::new(picker));
    let at_camera = scene.cameras().find_map(|camera| {
        let feet = camera.eye().with_y(body.floor_under(camera.eye(), 2.0 * EYE_HEIGHT)?);
        body.fits(feet).then(|| standing(feet, camera.forward()))
    });
    at_camera.or_else(|| best_standing_place(&body, bounds)).unwrap_or_else(|| Camera::fitting(bounds, FOV, 1.0))
}

fn standing(feet: Vec3, facing: Vec3) -> Camera {
    let eye = feet + Vec3::Y * EYE_HEIGHT;
    Camera::looking_at(eye, eye + facing * 5.0).with_fov(FOV)
}

fn best_standing_place(body: &Body, bounds: Aabb) -> Option<Camera> {
    if bounds.is_empty() || bounds.size().xz().min_element() < SMALLEST_PLACE {
        return None;
    }
    let cell = |index: u32| Vec3::new((index % GRID) as f32 + 0.5, 0.0, (index / GRID) as f32 + 0.5) / GRID as f32;
    let columns = (0..GRID * GRID).map(|index| (bounds.min + cell(index) * bounds.size()).with_y(bounds.max.y + 1.0));
    let floors = columns.flat_map(|top| floors_under(body, top)).filter(|&feet| body.fits(feet));
    let rated = floors.map(|feet| (rate(body.picker, feet, bounds), feet));
    rated.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, facing), feet)| standing(feet, facing))
}

/// Each upward face in a column, from the top down.
fn floors_under(body: &Body, top: Vec3) -> impl Iterator<Item = Vec3> {
    let below = |origin| body.picker.cast(Ray { origin, direction: Vec3::NEG_Y }, f32::INFINITY);
    let hits = std::iter::successors(below(top), move |hit| below(hit.position - Vec3::Y * 0.01)).take(LAYERS);
    let is_floor = |feet: &Vec3| body.floor_under(feet + Vec3::Y * STEP_UP, 2.0 * STEP_UP).is_some();
    hits.filter(|hit| hit.front).map(|hit| hit.position).filter(is_floor)
}

/// How good a place is, and the way to face there. It is good with elbow room, things to see all round, a long view
/// and no storey below, and near the middle, since the edges of a model are often backstage.
fn rate(picker: &Picker, feet: Vec3, bounds: Aabb) -> (f32, Vec3) {
    let direction = |turn: usize| Quat::from_rotation_y(TAU * turn as f32 / DIRECTIONS as f32) * Vec3::NEG_Z;
    let hits: [_; DIRECTIONS] = std::array::from_fn(|turn| {
        let ray = |height: f32| Ray { origin: feet + Vec3::Y * height, direction: direction(turn) };
        [EYE_HEIGHT, 2.0 * STEP_UP].into_iter().find_map(|height| picker.cast(ray(height), f32::INFINITY))
    });
    let nearest = hits.iter().flatten().map(|hit| hit.distance).fold(ROOM_ENOUGH, f32::min);
    // The backs of faces are the inside of something solid.
    let seen = hits.iter().flatten().map(|hit| if hit.front { 1.0 } else { -1.0 }).sum::<f32>() / DIRECTIONS as f32;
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
    (nearest / ROOM_ENOUGH + 2.0 * seen + view - 2.0 * (height + outlying), longest.1.normalize_or(Vec3::NEG_Z))
}
