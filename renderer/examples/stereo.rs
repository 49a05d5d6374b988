//! Draws a glTF file, or else three balls, for two eyes, and saves them side by side: `stereo [room.glb [eyes.png]]`.

use moodroom_renderer::{Gpu, Renderer, Settings, StereoTarget, View, assets::*, glam::*, wgpu};

/// Of each eye. A row is a multiple of 256 bytes, as a copy to a buffer needs.
const SIZE: [u32; 2] = [640, 704];
/// Metres between the eyes.
const SPACING: f32 = 0.064;

fn main() -> anyhow::Result<()> {
    let (file, png) = (std::env::args().nth(1), std::env::args().nth(2).unwrap_or("eyes.png".into()));
    let scene = file.as_ref().map_or_else(balls, |file| Ok(Scene::load(file)?))?;
    let head = if file.is_some() { Camera::framing(&scene) } else { Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z) };
    // A headset gives each eye's pose and lens. These see farther to the outside than toward the nose.
    let eyes = [-1.0, 1.0].map(|side| Camera {
        world_from_view: head.world_from_view * Affine3A::from_translation(Vec3::X * side * SPACING / 2.0),
        projection: Projection::Frustum {
            min: vec2(-0.5 + 0.03 * side, -0.55),
            max: vec2(0.5 + 0.03 * side, 0.55),
            near: 0.05,
        },
    });

    let gpu = Gpu::headless()?;
    let (mut renderer, mut view) = (Renderer::new(&gpu, &scene)?, View::new(&gpu, Settings::default()));
    let layers = gpu.stereo_target("eyes", SIZE, wgpu::TextureFormat::Rgba8UnormSrgb); // Or a swapchain image.
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.draw_layers(&mut encoder, &mut view, &eyes, &StereoTarget::new(&layers))?;
    println!("{} draws; multiview: {}", view.statistics().draws, gpu.has_multiview());
    Ok(side_by_side(&gpu, encoder, &layers)?.save(png)?)
}

fn balls() -> anyhow::Result<Scene> {
    let mut scene = Scene::new();
    for (color, x, distance) in [(Vec3::X, -0.2, 0.6), (Vec3::Y, 0.0, 1.5), (Vec3::Z, 0.25, 6.0)] {
        let (ball, paint) = (Mesh::sphere(0.09 * distance, 48, 24), Material::matte(color * 0.6 + 0.02));
        let ball = Object::shape(scene.add_mesh(ball)?, scene.add_material(paint));
        scene.add(ball.at(vec3(x, 0.0, -1.0) * distance));
    }
    Ok(scene)
}

/// Submits the frame, and reads it back.
fn side_by_side(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    layers: &wgpu::Texture,
) -> anyhow::Result<image::RgbaImage> {
    let (row, usage) = (4 * SIZE[0], wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let size = (2 * row * SIZE[1]).into();
    let buffer =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    for z in 0..2 {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: (z * row).into(),
            bytes_per_row: Some(2 * row),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: 0, z }, ..layers.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { depth_or_array_layers: 1, ..layers.size() },
        );
    }
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait()?;
    let mut picture = image::RgbaImage::new(2 * SIZE[0], SIZE[1]);
    picture.copy_from_slice(&buffer.get_mapped_range(..)?);
    Ok(picture)
}
