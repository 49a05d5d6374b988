//! A device that is lost.

use crate::*;
use moodroom_renderer::Error;

#[test]
fn every_call_says_that_the_device_is_lost_and_the_scene_is_drawn_the_same_on_a_new_one() {
    let (mut scene, gpu, camera) = (shadows::sunlit_floor(), Gpu::headless().unwrap(), from_above());
    let (mut lost, mut view) = (Renderer::new(&gpu, &scene).unwrap(), View::new(&gpu, plain()));
    let target = gpu.target("test", [SIDE; 2], wgpu::TextureFormat::Rgba8Unorm);
    let before = refreshed(&mut lost, &scene);
    assert!(!gpu.is_lost());

    gpu.device.destroy();
    add(&mut scene, Mesh::cuboid(Vec3::splat(0.2)), glowing(Vec3::X), Vec3::Y * 0.1);
    lost.update(&scene);
    let encoder = &mut gpu.device.create_command_encoder(&Default::default());
    assert!(matches!(lost.draw(encoder, &mut view, &camera, &target), Err(Error::Lost)));
    assert!(matches!(lost.picture(&camera, [SIDE; 2]), Err(Error::Lost)));
    assert!(matches!(Renderer::new(&gpu, &scene), Err(Error::Lost)));
    assert!(matches!(gpu.wait(), Err(Error::Lost)));

    let after = refreshed(&mut Renderer::new(&Gpu::headless().unwrap(), &scene).unwrap(), &scene);
    assert_near(middle(&after), Vec3::X, 0.01);
    assert_near(at(&after, 1.5, 1.5), at(&before, 1.5, 1.5), 0.01);
}

#[test]
fn a_panic_becomes_an_error_only_if_the_device_is_lost() {
    let gpu = Gpu::headless().unwrap();
    let fail = || gpu.guard(|| -> Result<(), Error> { panic!("the host's own fault") });
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(fail)).is_err());

    let outcome = gpu.guard(|| -> Result<_, Error> {
        gpu.device.destroy();
        let filled =
            wgpu::util::BufferInitDescriptor { label: None, contents: &[0; 4], usage: wgpu::BufferUsages::UNIFORM };
        Ok(wgpu::util::DeviceExt::create_buffer_init(&gpu.device, &filled))
    });
    assert!(matches!(outcome, Err(Error::Lost)));
}
