//! One eye of a view.

use super::targets::Targets;
use crate::{
    Error, Gpu, Settings,
    lights::{Lights, Outlook},
    passes::post::PostUniform,
};
use glam::{DMat4, Mat4, Vec2, Vec3, Vec4};
use moodroom_assets::Camera;
use wgpu::BufferUsages;

/// As `eye.wgsl` describes, and padded to the stride that any device allows for dynamic offsets.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct EyeUniform {
    pub clip_from_relative: Mat4,
    pub relative_from_clip: Mat4,
    pub viewer: Vec4,
    pub position: Vec3,
    pub time: f32,
    pub forward: Vec3,
    pub pre_exposure: f32,
    pub picture_size: Vec2,
    pub noise_shift: f32,
    pub mip_bias: f32,
    pub stride: [Vec4; 4],
}

/// Which of the frames that are averaged this one is.
#[derive(Clone, Copy)]
pub struct Jitter(pub usize);

impl Jitter {
    /// The eight-queens pattern of 8x multisampling, in sixteenths of a pixel.
    pub const PATTERN: [[i8; 2]; 8] = [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];

    fn pixels(self) -> Vec2 {
        Vec2::from(Self::PATTERN[self.0 % Self::PATTERN.len()].map(f32::from)) / 16.0
    }
}

pub struct Layer {
    pub targets: Targets,
    pub lights: Lights,
    /// This layer's eye, then one for each shadow map that it draws.
    pub eyes: Vec<EyeUniform>,
    pub eye_buffer: wgpu::Buffer,
    pub post: wgpu::Buffer,
    pub pre_exposure: f32,
    pub frames_drawn: usize,
    /// How many frames the temporal average holds.
    history: usize,
    /// This frame's and the last one's, without jitter.
    clip_from_world: [DMat4; 2],
}

impl Layer {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            targets: Targets::new(gpu, size),
            lights: Lights::new(gpu),
            eyes: Vec::new(),
            eye_buffer: gpu.buffer("eyes", size_of::<EyeUniform>(), BufferUsages::UNIFORM),
            post: gpu.buffer("post", size_of::<PostUniform>(), BufferUsages::UNIFORM),
            pre_exposure: 1.0,
            frames_drawn: 0,
            history: 0,
            clip_from_world: [DMat4::IDENTITY; 2],
        }
    }

    pub fn forget_history(&mut self) {
        self.history = 0;
    }

    /// Starts a frame. Positions are relative to `origin`, which a view's layers share.
    pub fn aim(
        &mut self,
        camera: &Camera,
        origin: Vec3,
        jitter: Option<Jitter>,
        time: f32,
        pre_exposure: f32,
    ) -> Result<(), Error> {
        let viewport = camera.viewport(self.targets.size);
        let to_relative = DMat4::from_translation(-origin.as_dvec3());
        let view_from_relative = (to_relative * Mat4::from(camera.world_from_view).as_dmat4()).inverse();
        let steady = viewport.clip_from_view.as_dmat4() * view_from_relative;
        let shift = jitter.map_or(Vec2::ZERO, Jitter::pixels) * 2.0 / viewport.size;
        let clip_from_relative = DMat4::from_translation(shift.extend(0.0).as_dvec3()) * steady;
        let relative_from_clip = clip_from_relative.inverse();
        if !relative_from_clip.is_finite() {
            return Err(Error::Camera);
        }
        if pre_exposure != self.pre_exposure {
            self.forget_history();
        }
        (self.pre_exposure, self.clip_from_world[0]) = (pre_exposure, steady * to_relative);
        self.eyes.clear();
        self.eyes.push(EyeUniform {
            clip_from_relative: clip_from_relative.as_mat4(),
            relative_from_clip: relative_from_clip.as_mat4(),
            // The point that every ray passes through is the one of endless depth.
            viewer: relative_from_clip.z_axis.normalize().as_vec4(),
            position: origin,
            time,
            forward: camera.forward(),
            pre_exposure,
            picture_size: viewport.size,
            noise_shift: jitter.map_or(0.0, |Jitter(frame)| (frame % 8) as f32 / 8.0),
            mip_bias: -1.0,
            stride: [Vec4::ZERO; 4],
        });
        Ok(())
    }

    pub fn outlook(&self) -> Outlook {
        let EyeUniform { clip_from_relative, position: origin, forward, pre_exposure, .. } = self.eyes[0];
        Outlook { clip_from_relative, origin, forward, pre_exposure }
    }

    pub fn write(&mut self, gpu: &Gpu, settings: &Settings, format: Option<wgpu::TextureFormat>) {
        let [now, before] = self.clip_from_world;
        let previous_clip_from_clip =
            if self.history == 0 { Mat4::IDENTITY } else { (before * now.inverse()).as_mat4() };
        let post = PostUniform::new(settings, format, previous_clip_from_clip, self.history);
        gpu.queue.write_buffer(&self.post, 0, bytemuck::bytes_of(&post));
        gpu.refill(&mut self.eye_buffer, &self.eyes);
    }

    pub fn end_frame(&mut self, kept_history: bool) {
        self.clip_from_world[1] = self.clip_from_world[0];
        self.history = if kept_history { self.history + 1 } else { 0 };
        self.frames_drawn += 1;
    }
}
