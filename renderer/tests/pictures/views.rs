//! Projections, depth, several views, and what a host can get wrong.

use crate::{
    shadows::{add_roof, sunlit_floor},
    *,
};
use moodroom_renderer::{Error, glam::Mat4};
use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};

#[test]
fn every_projection_puts_things_where_the_viewport_says_with_their_shadows() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, Material::matte(Vec3::X));
    // From 0 at 0.5 m to 1 at 30 m, as a host that does not reverse depth has it.
    let hosts =
        Mat4::from_cols(Vec4::X * 2.0, Vec4::Y * 2.0, Vec4::new(0.0, 0.0, -30.0 / 29.5, -1.0), Vec4::Z * -15.0 / 29.5);
    let projections = [
        Projection::Perspective { fov: 50.0, near: 0.1 },
        Projection::Frustum { min: Vec2::new(-0.8, -0.3), max: Vec2::new(0.3, 0.6), near: 0.1 },
        Projection::Orthographic { height: 4.0, near: -1.0, far: 12.0 },
        Projection::Matrix(hosts),
    ];
    let mut renderer = renderer(&scene);
    for projection in projections {
        let camera = Camera { projection, ..Camera::looking_at(Vec3::new(-0.5, 5.0, 2.0), Vec3::ZERO) };
        let picture = renderer.still(&camera, [SIDE; 2], Channel::Radiance, plain()).unwrap();
        let metres = renderer.still(&camera, [SIDE; 2], Channel::Depth, plain()).unwrap();
        let mut view = View::new(&GPU, plain());
        frame(&mut renderer, &mut view, &camera, Rgba8Unorm);
        let depths: Vec<f32> = bytemuck::pod_collect_to_vec(&bytes_of(view.depth(0).unwrap()));
        for (point, expected) in [(Vec3::Y, Vec3::X), (Vec3::NEG_X, Vec3::ZERO), (Vec3::new(0.5, 0.0, 1.0), Vec3::ONE)]
        {
            let viewport = camera.viewport([SIDE; 2]);
            let pixel = viewport.screen_from_world(point).unwrap().truncate().as_uvec2();
            assert_eq!(picture.pixel(pixel.x, pixel.y).unwrap().truncate().round(), expected, "{projection:?}");
            let rebuilt =
                viewport.world_from_screen((pixel.as_vec2() + 0.5).extend(depths[(pixel.y * SIDE + pixel.x) as usize]));
            assert!((rebuilt.y - point.y).abs() < 0.002, "{rebuilt} for {point} with {projection:?}");
            assert_near(
                metres.pixel(pixel.x, pixel.y).unwrap().truncate(),
                (rebuilt - camera.eye()).dot(camera.forward()),
                0.001,
            );
        }
    }
}

#[test]
fn stereo_and_two_views_in_one_encoder_match_single_frames() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, Material { roughness: 0.3, ..Material::matte(Vec3::X) });
    let cameras = [-0.2, 0.2].map(|x| Camera::looking_at(Vec3::new(x, 4.0, 3.0), Vec3::X * x));
    let alone = cameras.map(|camera| frame(&mut renderer(&scene), &mut View::new(&GPU, plain()), &camera, Rgba8Unorm));
    assert_ne!(alone[0], alone[1]);

    let targets = [0; 4].map(|_| GPU.target("eye", [SIDE; 2], Rgba8Unorm));
    let (mut renderer, mut views) = (renderer(&scene), [0; 3].map(|_| View::new(&GPU, plain())));
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    renderer.draw_stereo(&mut encoder, &mut views[0], &cameras, [&targets[0], &targets[1]]).unwrap();
    renderer.draw(&mut encoder, &mut views[1], &cameras[0], &targets[2]).unwrap();
    renderer.draw(&mut encoder, &mut views[2], &cameras[1], &targets[3]).unwrap();
    GPU.queue.submit([encoder.finish()]);
    for (target, expected) in targets.iter().zip(alone.iter().cycle()) {
        let differing = bytes_of(target).iter().zip(expected).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(differing < 40, "{differing} bytes differ");
    }
}

#[test]
fn an_srgb_view_of_a_plain_texture_is_encoded_once() {
    let texture = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[Rgba8Unorm.add_srgb_suffix()],
    });
    let target = texture
        .create_view(&wgpu::TextureViewDescriptor { format: Some(Rgba8Unorm.add_srgb_suffix()), ..Default::default() });
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    renderer(&under_sky(0.18)).draw(&mut encoder, &mut View::new(&GPU, plain()), &from_above(), &target).unwrap();
    GPU.queue.submit([encoder.finish()]);
    assert_eq!(bytes_of(&target), [118, 118, 118, 255]);
}

#[test]
fn without_a_background_only_what_is_drawn_has_alpha() {
    let mut scene = under_sky(1.0);
    add(&mut scene, Mesh::plane(Vec2::ONE), lambertian(), Vec3::ZERO);
    for channel in [Channel::Final, Channel::Radiance] {
        let picture = still(&scene, &from_above(), channel, Settings { background: false, ..plain() });
        assert_eq!(
            [picture.pixel(0, 0), picture.pixel(MIDDLE, MIDDLE).map(Vec4::round)],
            [Some(Vec4::ZERO), Some(Vec4::ONE)]
        );
    }
}

#[test]
fn a_view_that_does_not_wait_for_shaders_catches_up() {
    let scene = sunlit_floor();
    let (mut renderer, mut view) = (renderer(&scene), View::new(&GPU, Settings { wait_for_shaders: false, ..plain() }));
    let caught_up = (0..100_000)
        .map(|_| (frame(&mut renderer, &mut view, &from_above(), Rgba8Unorm), view.is_current()))
        .find(|(_, current)| *current);
    assert!(caught_up.unwrap().0.iter().all(|&byte| byte > 250));
}

#[test]
fn and_keeps_its_last_picture_while_the_shader_of_a_new_grade_compiles() {
    let (mut renderer, mut view) = (renderer(&under_sky(1.0)), View::new(&GPU, plain()));
    let target = GPU.target("kept", [SIDE; 2], Rgba8Unorm);
    let mut darkest = |view: &mut View| {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        renderer.draw(&mut encoder, view, &from_above(), &target).unwrap();
        GPU.queue.submit([encoder.finish()]);
        bytes_of(&target).into_iter().min().unwrap()
    };
    assert!(darkest(&mut view) > 250);
    (view.settings.wait_for_shaders, view.settings.grade.saturation) = (false, 0.5);
    let caught_up = (0..100_000).any(|_| {
        assert!(darkest(&mut view) > 250);
        view.is_current()
    });
    assert!(caught_up);
}

#[test]
fn an_unlit_frame_is_the_albedo_still_whatever_the_anti_aliasing_and_takes_only_its_own_format() {
    let mut scene = sunlit_floor();
    add_roof(&mut scene, Material::matte(Vec3::X));
    let (mut renderer, camera) = (renderer(&scene), Camera::looking_at(Vec3::new(1.0, 4.0, 3.0), Vec3::ZERO));
    let albedo = renderer.still(&camera, [SIDE; 2], Channel::Albedo, plain()).unwrap();
    let mut view = View::new(&GPU, Settings { anti_aliasing: AntiAliasing::Temporal, ..plain() });
    let mut draw = |format| {
        let target = GPU.target("unlit", [SIDE; 2], format);
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        let drawn = renderer.draw_unlit(&mut encoder, &mut view, &camera, &target);
        GPU.queue.submit([encoder.finish()]);
        drawn.map(|()| bytemuck::pod_collect_to_vec::<u8, Vec4>(&bytes_of(&target)))
    };
    let refusal = draw(Rgba8Unorm).unwrap_err();
    assert!(matches!(refusal, Error::UnlitTarget(Rgba8Unorm)) && refusal.to_string().ends_with("Rgba32Float"));
    for _ in 0..3 {
        assert!(draw(Renderer::UNLIT_FORMAT).unwrap() == albedo.pixels());
    }
}

#[test]
fn bad_sizes_targets_cameras_and_file_names_are_errors() {
    let mut renderer = renderer(&sunlit_floor());
    for size in [[0, 5], [5, 1 << 20]] {
        assert!(matches!(renderer.picture(&from_above(), size), Err(Error::Size { .. })));
    }
    assert!(matches!(renderer.picture(&from_above().with_fov(0.0), [4, 4]), Err(Error::Camera)));
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let drawn = renderer.draw(
        &mut encoder,
        &mut View::new(&GPU, plain()),
        &from_above(),
        &GPU.target("depth", [4, 4], Depth32Float),
    );
    assert!(matches!(drawn, Err(Error::Target(Depth32Float))));

    let (picture, folder) = (renderer.picture(&from_above(), [1, 1]).unwrap(), tempfile::tempdir().unwrap());
    ["a.PNG", "b.exr"].iter().for_each(|name| picture.save(folder.path().join(name)).unwrap());
    for name in ["c.gif", "missing/d.png"] {
        assert!(picture.save(folder.path().join(name)).unwrap_err().to_string().contains(name));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
