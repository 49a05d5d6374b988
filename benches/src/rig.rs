//! A renderer, set up to draw a workload's frames as a program would.

use crate::{Frame, Span, Throughput, Workload};
use glam::{Affine3A, Mat3A, Quat, Vec3};
use moodroom_assets::{Camera, Scene, Sun};
use moodroom_renderer::{Error, Gpu, PassTime, Renderer, Settings, StereoTarget, View, wgpu};
use std::{collections::VecDeque, time::Instant};

const SUN_DEGREES_PER_FRAME: f32 = 0.5;
/// Metres between the eyes.
const EYE_SPACING: f32 = 0.064;

pub struct Rig<'a> {
    workload: &'a Workload,
    gpu: &'a Gpu,
    scene: Scene,
    camera: Camera,
    /// At frame 0, if it moves.
    sun: Option<Sun>,
    renderer: Renderer,
    pub view: View,
    target: Target,
}

enum Target {
    OneEye(wgpu::TextureView),
    TwoEyes(wgpu::Texture),
}

impl<'a> Rig<'a> {
    pub fn new(workload: &'a Workload, gpu: &'a Gpu, scene: Scene, camera: Camera) -> Result<Self, Error> {
        let size = gpu.check_size(workload.size)?;
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        Ok(Self {
            workload,
            gpu,
            camera,
            sun: scene.lighting().sun.filter(|_| workload.moving_sun),
            renderer: Renderer::new(gpu, &scene)?,
            view: View::new(gpu, Settings { time_passes: true, ..workload.settings }),
            target: match workload.stereo {
                true => Target::TwoEyes(gpu.stereo_target("bench", size, format)),
                false => Target::OneEye(gpu.target("bench", size, format)),
            },
            scene,
        })
    }

    /// Draws one frame and waits for it. Its start is counted from `epoch`.
    pub fn time(&mut self, number: u32, epoch: Instant) -> Result<Frame, Error> {
        let start = Instant::now();
        let ([updated, recorded, submitted], _) = self.submit(number)?;
        self.gpu.wait()?;
        let (done, statistics) = (Instant::now(), self.view.statistics());
        let ms = |from: Instant, to: Instant| (to - from).as_nanos() as f64 / 1e6;
        let span = |PassTime { name, start_ms, ms, draws, triangles }| Span {
            name: name.into(),
            start_ms,
            ms,
            draws,
            triangles,
        };
        Ok(Frame {
            start_ms: ms(epoch, start),
            ms: ms(start, done),
            update_ms: ms(start, updated),
            record_ms: ms(updated, recorded),
            submit_ms: ms(recorded, submitted),
            draws: statistics.draws,
            triangles: statistics.triangles,
            spans: self.view.pass_timeline().into_iter().map(span).collect(),
        })
    }

    /// Draws the frames again, and waits only when `in_flight` of them are unfinished.
    pub fn throughput(&mut self, in_flight: u32) -> Result<Throughput, Error> {
        self.time(0, Instant::now())?;
        let (start, frames, mut unfinished) = (Instant::now(), self.workload.frames.max(1), VecDeque::new());
        for number in 1..=frames {
            if unfinished.len() >= in_flight.max(1) as usize {
                let oldest = wgpu::PollType::Wait { submission_index: unfinished.pop_front(), timeout: None };
                self.gpu.device.poll(oldest).map_err(|cause| Error::Unfinished(cause.to_string()))?;
            }
            unfinished.push_back(self.submit(number)?.1);
        }
        self.gpu.wait()?;
        Ok(Throughput { in_flight, fps: f64::from(frames) / start.elapsed().as_secs_f64() })
    }

    /// Says when the update, the recording and the submission ended.
    fn submit(&mut self, number: u32) -> Result<([Instant; 3], wgpu::SubmissionIndex), Error> {
        if let Some(sun) = self.sun {
            let turn = Quat::from_rotation_y((SUN_DEGREES_PER_FRAME * number as f32).to_radians());
            self.scene.set_sun(Sun { toward: turn * sun.toward, ..sun });
        }
        let degrees = self.workload.orbit * number as f32 / self.workload.frames.max(1) as f32;
        let mut camera = self.camera;
        camera.world_from_view.matrix3 = Mat3A::from_rotation_y(degrees.to_radians()) * camera.world_from_view.matrix3;
        self.renderer.update(&self.scene);
        let updated = Instant::now();

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let Self { renderer, view, target, .. } = self;
        match target {
            Target::OneEye(target) => renderer.draw(&mut encoder, view, &camera, target)?,
            Target::TwoEyes(layers) => {
                renderer.draw_layers(&mut encoder, view, &eyes(camera), &StereoTarget::new(layers))?
            }
        }
        let recorded = Instant::now();
        let submission = self.gpu.queue.submit([encoder.finish()]);
        Ok(([updated, recorded, Instant::now()], submission))
    }
}

fn eyes(head: Camera) -> [Camera; 2] {
    [-0.5, 0.5].map(|side| Camera {
        world_from_view: head.world_from_view * Affine3A::from_translation(Vec3::X * side * EYE_SPACING),
        ..head
    })
}
