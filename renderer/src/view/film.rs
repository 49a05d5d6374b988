//! What one run of the passes draws on: one eye's picture or, by multiview, both eyes'.

use super::targets::Targets;
use crate::{
    Error, Fog, Gpu, Settings,
    lights::{Lights, Outlook},
    passes::{finish::Encoding, hidden::HiddenArea, post::PostUniform},
};
use glam::{DMat4, Mat4, UVec2, Vec2, Vec3, Vec4};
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
    pub place: Vec3,
    pub fog_density: f32,
    pub padding: [Vec4; 3],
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

/// What all of a frame's eyes share.
#[derive(Clone, Copy)]
pub struct Moment {
    /// What positions are relative to.
    pub origin: Vec3,
    pub size: [u32; 2],
    pub jitter: Option<Jitter>,
    pub time: f32,
    pub pre_exposure: f32,
    pub fog: Option<Fog>,
}

pub struct Film {
    pub targets: Targets,
    /// The pixels of the targets that this frame draws.
    pub size: [u32; 2],
    pub lights: Lights,
    /// An eye for each layer, then one for each shadow map that it draws.
    pub eyes: Vec<EyeUniform>,
    pub eye_buffer: wgpu::Buffer,
    pub post: wgpu::Buffer,
    pub hidden: HiddenArea,
    pub pre_exposure: f32,
    pub frames_drawn: usize,
    /// How many frames the temporal average holds.
    history: usize,
    last_size: [u32; 2],
    /// Each eye's, without jitter.
    clip_from_world: [DMat4; 2],
    last_clip_from_world: [DMat4; 2],
}

impl Film {
    /// `size` is the targets' width, height and layers.
    pub fn new(gpu: &Gpu, size: [u32; 3]) -> Self {
        Self {
            targets: Targets::new(gpu, size),
            size: [size[0], size[1]],
            lights: Lights::new(gpu),
            eyes: Vec::new(),
            eye_buffer: gpu.buffer("eyes", size_of::<EyeUniform>(), BufferUsages::UNIFORM),
            post: gpu.buffer("post", size_of::<PostUniform>(), BufferUsages::UNIFORM),
            hidden: HiddenArea::new(gpu),
            pre_exposure: 1.0,
            frames_drawn: 0,
            history: 0,
            last_size: [size[0], size[1]],
            clip_from_world: [DMat4::IDENTITY; 2],
            last_clip_from_world: [DMat4::IDENTITY; 2],
        }
    }

    pub fn layers(&self) -> usize {
        self.targets.depths.len()
    }

    /// Whether the picture leaves some of the targets unused.
    pub fn is_cropped(&self) -> bool {
        self.size != self.targets.size[..2]
    }

    pub fn forget_history(&mut self) {
        self.history = 0;
    }

    /// Starts a frame, with a camera for each layer.
    pub fn aim(&mut self, cameras: &[Camera], moment: Moment) -> Result<(), Error> {
        let Moment { origin, size, jitter, time, pre_exposure, fog } = moment;
        if pre_exposure != self.pre_exposure {
            self.forget_history();
        }
        (self.pre_exposure, self.size) = (pre_exposure, size);
        self.eyes.clear();
        for (camera, clip_from_world) in cameras.iter().zip(&mut self.clip_from_world) {
            let viewport = camera.viewport(size);
            let to_relative = DMat4::from_translation(-origin.as_dvec3());
            let view_from_relative = (to_relative * Mat4::from(camera.world_from_view).as_dmat4()).inverse();
            let steady = viewport.clip_from_view.as_dmat4() * view_from_relative;
            let shift = jitter.map_or(Vec2::ZERO, Jitter::pixels) * 2.0 / viewport.size;
            let clip_from_relative = DMat4::from_translation(shift.extend(0.0).as_dvec3()) * steady;
            let relative_from_clip = clip_from_relative.inverse();
            if !relative_from_clip.is_finite() {
                return Err(Error::Camera);
            }
            *clip_from_world = steady * to_relative;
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
                place: camera.eye() - origin,
                fog_density: fog.map_or(0.0, |fog| fog.density * (-fog.falloff * camera.eye().y).min(40.0).exp()),
                padding: [Vec4::ZERO; 3],
            });
        }
        Ok(())
    }

    /// Goes back to the size of the picture that the targets still hold, to show it again.
    pub fn keep_last_size(&mut self) {
        self.size = self.last_size;
        self.eyes.iter_mut().for_each(|eye| eye.picture_size = UVec2::from(self.size).as_vec2());
    }

    /// One for each layer.
    pub fn outlooks(&self) -> impl Iterator<Item = Outlook> {
        self.eyes[..self.layers()].iter().map(
            |&EyeUniform { clip_from_relative, position, forward, pre_exposure, .. }| Outlook {
                clip_from_relative,
                origin: position,
                forward,
                pre_exposure,
            },
        )
    }

    pub fn write(&mut self, gpu: &Gpu, settings: &Settings, encoding: Option<Encoding>) {
        let previous_clip_from_clip = [0, 1].map(|eye| match self.history {
            0 => Mat4::IDENTITY,
            _ => (self.last_clip_from_world[eye] * self.clip_from_world[eye].inverse()).as_mat4(),
        });
        let post = PostUniform::new(settings, encoding, previous_clip_from_clip, self.history, self.last_size);
        gpu.queue.write_buffer(&self.post, 0, bytemuck::bytes_of(&post));
        // Eyes are bound as many at a time as there are layers, so the last shadow map's needs one after it.
        self.eyes.extend_from_within(1..self.layers());
        gpu.refill(&mut self.eye_buffer, &self.eyes);
    }

    pub fn end_frame(&mut self, kept_history: bool) {
        (self.last_clip_from_world, self.last_size) = (self.clip_from_world, self.size);
        self.history = if kept_history { self.history + 1 } else { 0 };
        self.frames_drawn += 1;
    }
}
