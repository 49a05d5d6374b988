//! Shares a frame with a host that has its own device and passes. Drag to orbit, scroll to zoom.
//!
//! The host draws the stars, and the clouds into a texture that it lends. The renderer draws the planet and its moons
//! over the stars. Then the host draws the rings, against the renderer's depth.

#[path = "../kit/mod.rs"]
mod kit;

use anyhow::Result;
use kit::Orbit;
use moodroom_renderer::{
    Camera, Exposure, Gpu, Renderer, Scene, Settings, View,
    assets::{Image, ImageId, Material, Mesh, Object, Sky, Slot, Sun},
    glam::{Vec3, vec3},
};
use moodroom_window::{App, Frame, Window};
use wgpu::{BufferUsages, LoadOp, RenderPipeline, TextureFormat};

const TOWARD_SUN: Vec3 = vec3(-0.8, 0.36, 0.48);
const CLOUD_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

struct Host {
    renderer: Renderer,
    view: View,
    orbit: Orbit,
    cloud_texture: wgpu::TextureView,
    uniforms: wgpu::Buffer,
    clouds: Effect,
    stars: Effect,
    rings: Effect,
}

impl App for Host {
    type Error = anyhow::Error;

    /// Default limits, and no features.
    fn open_gpu(adapter: &wgpu::Adapter) -> Result<Gpu> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Gpu::new(&device, &queue))
    }

    fn new(gpu: &Gpu, _: &Window, format: TextureFormat) -> Result<Self> {
        let (scene, cloud_image) = planet()?;
        let cloud_texture = gpu.target("clouds", [512, 256], CLOUD_FORMAT);
        let mut renderer = Renderer::new(gpu, &scene)?;
        renderer.lend_texture(cloud_image, Some(&cloud_texture));
        renderer.update(&scene);

        let (size, usage) = (size_of::<[f32; 20]>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let uniforms =
            gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let shader = gpu.device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
        let effect = |entries, format, depth| Effect::new(&gpu.device, &shader, entries, format, depth, &uniforms);
        // The renderer's depth is reversed: nearer is greater.
        let against_the_scene = wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let settings = Settings { background: false, exposure: Exposure::Manual(1.0), ..Settings::default() };
        let eye = vec3(0.0, 1.9, 6.0);
        Ok(Self {
            renderer,
            view: View::new(gpu, Settings { ambient_occlusion: false, ..settings }),
            orbit: Orbit::new(Camera::looking_at(eye, Vec3::ZERO).with_fov(32.0), eye.length()),
            cloud_texture,
            clouds: effect(["whole_target", "clouds"], CLOUD_FORMAT, None),
            stars: effect(["whole_target", "stars"], format, None),
            rings: effect(["equator", "rings"], format, Some(against_the_scene)),
            uniforms,
        })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        self.orbit.follow(frame.events);
        let camera = self.orbit.camera();
        let uniforms = (camera.viewport(frame.size).clip_from_world(), TOWARD_SUN.extend(frame.seconds));
        frame.gpu.queue.write_buffer(
            &self.uniforms,
            0,
            &[bytemuck::bytes_of(&uniforms.0), bytemuck::bytes_of(&uniforms.1)].concat(),
        );

        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        self.clouds.draw(frame.pass(&self.cloud_texture, clear, None));
        self.stars.draw(frame.pass(frame.target, clear, None));
        self.renderer.draw(frame.encoder, &mut self.view, &camera, frame.target)?;
        self.rings.draw(frame.pass(frame.target, LoadOp::Load, self.view.depth(0)));
        Ok(())
    }
}

/// The scene, and the image that the host's texture is to stand in for.
fn planet() -> Result<(Scene, ImageId)> {
    let mut scene = Scene::new();
    let clouds = scene.add_image(Image::from_fn([1, 1], |_, _| [255; 4]));
    let gas = scene.add_material(Material::matte(Vec3::ONE).with_texture(Slot::BaseColor, clouds));
    let ice = scene.add_material(Material::matte(vec3(0.6, 0.7, 0.8)));
    let bodies = [(1.0, gas, Vec3::ZERO), (0.09, ice, vec3(-1.35, 0.75, 1.2)), (0.14, ice, vec3(2.3, 0.6, -1.5))];
    for (radius, material, position) in bodies {
        let mesh = scene.add_mesh(Mesh::sphere(radius, 96, 48))?;
        scene.add(Object::shape(mesh, material).at(position));
    }
    scene.set_sun(Sun::new(TOWARD_SUN, 3.5));
    scene.set_sky(Sky::Uniform(vec3(0.03, 0.035, 0.07)));
    Ok((scene, clouds))
}

/// One of the host's own pipelines, which draws a quad.
struct Effect(RenderPipeline, wgpu::BindGroup);

impl Effect {
    fn new(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        entries: [&str; 2],
        format: TextureFormat,
        depth_stencil: Option<wgpu::DepthStencilState>,
        uniforms: &wgpu::Buffer,
    ) -> Self {
        let [vertex, fragment] = entries.map(Some);
        let targets =
            &[Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..format.into() })];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        Self(pipeline, device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }))
    }

    fn draw(&self, mut pass: wgpu::RenderPass) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        pass.draw(0..4, 0..1);
    }
}

fn main() -> Result<()> {
    kit::run::<Host>("moodroom: host_pass")
}
