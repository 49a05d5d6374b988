use crate::assert_near;
use moodroom_assets::{
    Aabb, Camera, Content, Object, Projection, Scene, Transform,
    glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4},
};

const SIZE: [u32; 2] = [400, 200];
const NEAR: f32 = 0.5;
const FAR: f32 = 50.0;

/// Every kind of lens, each of which shows 4 m by 2 m at a distance of 1 m.
fn lenses() -> Vec<Projection> {
    // Depth is `(slope · z + offset) / w`.
    let host = |w: [f32; 2], slope: f32, offset: f32| {
        let [z_axis, w_axis] = [Vec4::new(0.0, 0.0, slope, w[0]), Vec4::new(0.0, 0.0, offset, w[1])];
        Projection::Matrix(Mat4::from_cols(Vec4::X / 2.0, Vec4::Y, z_axis, w_axis))
    };
    let (perspective, parallel, span) = ([-1.0, 0.0], [0.0, 1.0], FAR - NEAR);
    vec![
        Projection::Perspective { fov: 90.0, near: NEAR },
        Projection::Frustum { min: Vec2::new(-2.0, -1.0), max: Vec2::new(2.0, 1.0), near: NEAR },
        Projection::Orthographic { height: 2.0, near: NEAR, far: FAR },
        host(perspective, -FAR / span, -FAR * NEAR / span),
        host(perspective, NEAR / span, FAR * NEAR / span),
        host(perspective, -1.0, -NEAR),
        host(perspective, 0.0, NEAR),
        host(parallel, -1.0 / span, -NEAR / span),
        host(parallel, 1.0 / span, FAR / span),
    ]
}

#[test]
fn every_lens_has_reversed_depth_and_the_same_frame() {
    for projection in lenses() {
        let viewport = Camera { world_from_view: Affine3A::IDENTITY, projection }.viewport(SIZE);
        let screen = |x, y, distance: f32| viewport.screen_from_world(Vec3::new(x, y, -distance)).unwrap();
        assert_near!(screen(0.0, 0.0, NEAR), Vec3::new(200.0, 100.0, 1.0));
        assert_near!(screen(-2.0, 1.0, 1.0).truncate(), Vec2::ZERO, 1e-3);
        assert_near!(screen(1.0, -1.0, 1.0).truncate(), Vec2::new(300.0, 200.0), 1e-3);
        assert!(screen(0.0, 0.0, FAR).z.abs() < 0.011, "{projection:?}");
    }
}

#[test]
fn points_survive_a_trip_to_the_screen_and_lie_on_their_pixels_ray() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || Vec3::from_array(std::array::from_fn(|_| random.f32() * 2.0 - 1.0));
    let off_axis = Projection::Frustum { min: Vec2::new(-1.3, -0.4), max: Vec2::new(0.6, 0.9), near: NEAR };
    for projection in lenses().into_iter().chain([off_axis]) {
        for _ in 0..100 {
            let camera = Camera { projection, ..Camera::looking_at(point().normalize() * 5.0, point()) };
            let (viewport, world) = (camera.viewport(SIZE), point());
            let screen = viewport.screen_from_world(world).unwrap();
            assert_near!(viewport.world_from_screen(screen), world, 1e-3);
            assert_near!(viewport.clip_from_world().project_point3(world).zzz(), screen.zzz(), 1e-4);
            let ray = viewport.ray(screen.truncate());
            assert_near!(ray.at(ray.origin.distance(world)), world, 1e-3);
            assert!((camera.view_from_world().transform_point3(ray.origin).z + NEAR).abs() < 1e-3);
        }
    }
}

#[test]
fn an_off_axis_lens_puts_its_corners_at_the_pictures() {
    let (min, max) = (Vec2::new(-1.3, -0.4), Vec2::new(0.6, 0.9));
    let camera =
        Camera { world_from_view: Affine3A::IDENTITY, projection: Projection::Frustum { min, max, near: NEAR } };
    let screen = |point| camera.viewport(SIZE).screen_from_world(point).map(Vec3::truncate);
    assert_near!(screen(min.extend(-1.0) * 3.0).unwrap(), Vec2::new(0.0, 200.0), 1e-3);
    assert_near!(screen(max.extend(-1.0) * 3.0).unwrap(), Vec2::new(400.0, 0.0), 1e-3);
    assert_eq!(screen(Vec3::Z), None);
}

#[test]
fn a_worked_example_goes_from_object_to_world_to_view() {
    let mut scene = Scene::new();
    let (translation, rotation) = (Vec3::new(5.0, 0.0, -25.0), Quat::from_rotation_y(-150f32.to_radians()));
    let object =
        scene.add(Object::new(Content::Group).at(Transform { translation, rotation, scale: Vec3::splat(2.0) }));
    let world = scene.world_from_object(object).unwrap().transform_point3(Vec3::new(0.0, 2.0, -4.0));
    assert_near!(world, Vec3::new(9.0, 4.0, -18.072), 1e-3);

    let pitched =
        Affine3A::from_rotation_translation(Quat::from_rotation_x(-30f32.to_radians()), Vec3::new(0.0, 10.0, 10.0));
    scene.add(Object::new(Content::Camera(lenses()[0])).at(pitched));
    assert_near!(Camera::framing(&scene).view_from_world().transform_point3(world), Vec3::new(9.0, 8.84, -27.31), 5e-3);
}

#[test]
fn a_fitted_camera_shows_every_corner_at_any_scale() {
    for (size, aspect) in [(Vec3::splat(1e-3), 1), (Vec3::new(9e3, 1e3, 1.0), 2), (Vec3::new(0.1, 0.1, 50.0), 1)] {
        let bounds = Aabb::around([size, size * 2.0]);
        let viewport = Camera::fitting(bounds, 45.0, aspect as f32).viewport([100 * aspect, 100]);
        let in_picture = Aabb::around([Vec3::ZERO, viewport.size.extend(1.0)]);
        for corner in bounds.corners() {
            assert!(in_picture.contains(viewport.screen_from_world(corner).unwrap()), "{size}");
        }
    }
}

#[test]
fn a_camera_that_keeps_its_width_loses_nothing_in_a_picture_of_any_shape() {
    let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO).with_fov(90.0);
    for (size, corner) in [([200, 100], [200.0, 0.0]), ([100, 300], [100.0, 125.0]), ([400, 100], [300.0, 0.0])] {
        let seen = camera.keeping_width(2.0, size).viewport(size).screen_from_world(Vec3::new(2.0, 1.0, 0.0)).unwrap();
        assert!(seen.xy().abs_diff_eq(corner.into(), 1e-2), "{size:?}: {seen}");
    }
}
