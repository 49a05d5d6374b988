//! Draws small scenes whose right pictures are known, on a device with wgpu's default limits and no features.

mod custom;
mod editing;
mod finishing;
mod layers;
mod light;
mod loss;
mod materials;
mod paint;
mod relighting;
mod savings;
mod shadows;
mod stereo;
mod views;

use moodroom_renderer::{
    AntiAliasing, Bloom, Camera, Channel, Exposure, Gpu, Picture, Quality, Renderer, Scene, Settings, ToneMapping,
    View,
    assets::{Material, Mesh, Object, ObjectId, Projection, Sky},
    glam::{Vec2, Vec3, Vec4},
    wgpu,
};
use std::sync::LazyLock;

/// Odd, so that one pixel lies in the very middle.
const SIDE: u32 = 65;
const MIDDLE: u32 = SIDE / 2;

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = Gpu::adapter(&instance, None).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Gpu::new(&device, &queue)
});

/// Nits go to the target as they are.
fn plain() -> Settings {
    Settings {
        anti_aliasing: AntiAliasing::None,
        ambient_occlusion: false,
        bloom: Bloom { threshold: 0.0, intensity: 0.0, scatter: 0.0 },
        exposure: Exposure::Manual(1.0),
        tone_mapping: ToneMapping::Clip,
        dither: false,
        ..Settings::default()
    }
}

fn under_sky(radiance: f32) -> Scene {
    let mut scene = Scene::new();
    scene.set_sky(Sky::Uniform(Vec3::splat(radiance)));
    scene
}

fn add(scene: &mut Scene, mesh: Mesh, material: Material, at: Vec3) -> ObjectId {
    let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(material));
    scene.add(Object::shape(mesh, material).at(at))
}

fn add_floor(scene: &mut Scene, material: Material) -> ObjectId {
    add(scene, Mesh::plane(Vec2::splat(4.0)), material, Vec3::ZERO)
}

/// White, with no highlight at all.
fn lambertian() -> Material {
    Material { specular: 0.0, ..Material::matte(Vec3::ONE) }
}

fn glowing(emissive: Vec3) -> Material {
    Material { emissive, base_color: Vec4::W, ..lambertian() }
}

/// Shows the whole floor, with +x to the right and +z down.
fn from_above() -> Camera {
    let projection = Projection::Orthographic { height: 4.0, near: 0.0, far: 20.0 };
    Camera { projection, ..Camera::looking_at(Vec3::Y * 10.0, Vec3::ZERO) }
}

/// The pixel of a picture `from_above` that shows (x, z).
fn at(picture: &Picture, x: f32, z: f32) -> Vec3 {
    let [x, y] = [x, z].map(|metres| ((metres / 4.0 + 0.5) * picture.size()[0] as f32) as u32);
    picture.pixel(x, y).unwrap().truncate()
}

fn middle(picture: &Picture) -> Vec3 {
    picture.pixel(MIDDLE, MIDDLE).unwrap().truncate()
}

fn renderer(scene: &Scene) -> Renderer {
    Renderer::with_quality(&GPU, scene, Quality { sun_shadow_size: 512, lamp_shadow_size: 256, anisotropy: 1 }).unwrap()
}

fn still(scene: &Scene, camera: &Camera, channel: Channel, settings: Settings) -> Picture {
    let mut renderer = renderer(scene);
    let picture = renderer.still(camera, [SIDE; 2], channel, settings).unwrap();
    assert_eq!(renderer.problems(), []);
    picture
}

fn radiance(scene: &Scene, camera: &Camera) -> Picture {
    still(scene, camera, Channel::Radiance, plain())
}

/// Brings a renderer up to date, and looks from above.
fn refreshed(renderer: &mut Renderer, scene: &Scene) -> Picture {
    renderer.update(scene);
    renderer.still(&from_above(), [SIDE; 2], Channel::Radiance, plain()).unwrap()
}

/// One frame as a host would draw it, and the target's bytes.
fn frame(renderer: &mut Renderer, view: &mut View, camera: &Camera, format: wgpu::TextureFormat) -> Vec<u8> {
    let target = GPU.target("test", [SIDE; 2], format);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    renderer.draw(&mut encoder, view, camera, &target).unwrap();
    GPU.queue.submit([encoder.finish()]);
    bytes_of(&target)
}

fn bytes_of(view: &wgpu::TextureView) -> Vec<u8> {
    bytes_of_layer(&GPU, view.texture(), 0)
}

fn bytes_of_layer(gpu: &Gpu, texture: &wgpu::Texture, z: u32) -> Vec<u8> {
    let row = texture.width() * texture.format().block_copy_size(None).unwrap();
    let (stride, usage) = (row.next_multiple_of(256), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let size = (stride * texture.height()).into();
    let buffer =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: 0, z }, ..texture.as_image_copy() },
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() },
    );
    gpu.queue.submit([encoder.finish()]);
    let (mapped, wait) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| mapped.send(result).unwrap());
    gpu.wait().unwrap();
    wait.recv().unwrap().unwrap();
    buffer
        .get_mapped_range(..)
        .unwrap()
        .chunks(stride as usize)
        .flat_map(|padded| &padded[..row as usize])
        .copied()
        .collect()
}

/// Within a share of the expected value's largest channel, or of 0.01 if that is larger.
#[track_caller]
fn assert_near(seen: Vec3, expected: impl Into<Expected>, share: f32) {
    let Expected(expected) = expected.into();
    assert!(
        seen.abs_diff_eq(expected, share * expected.abs().max_element().max(0.01)),
        "saw {seen}, expected {expected}"
    );
}

struct Expected(Vec3);

impl From<f32> for Expected {
    fn from(grey: f32) -> Self {
        Self(Vec3::splat(grey))
    }
}

impl From<Vec3> for Expected {
    fn from(color: Vec3) -> Self {
        Self(color)
    }
}

fn largest_difference(a: &Picture, b: &Picture) -> f32 {
    a.pixels().iter().zip(b.pixels()).map(|(a, b)| (a - b).abs().max_element()).fold(0.0, f32::max)
}
