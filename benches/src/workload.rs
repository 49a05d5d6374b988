use crate::{
    Report, extras,
    report::{Sample, peak_rss_mb},
};
use glam::{Affine3A, Mat3A, Quat, Vec3};
use moodroom_assets::{Aabb, Camera, Scene, Sun};
use moodroom_renderer::{Error, Gpu, Renderer, Settings, View, wgpu::TextureFormat};
use std::time::Instant;

const WARM_UP_FRAMES: u32 = 2;
const SUN_DEGREES_PER_FRAME: f32 = 0.5;
/// Metres between the eyes.
const EYE_SPACING: f32 = 0.064;

/// What is drawn, and how it moves. Turns are about +y, anticlockwise from above.
#[derive(Clone, Debug)]
pub struct Workload {
    /// Of the picture, or of each eye's.
    pub size: [u32; 2],
    /// How many frames are timed.
    pub frames: u32,
    /// Degrees that the gaze has turned by the last frame.
    pub orbit: f32,
    /// Turns the sun half a degree each frame, so that no shadow can be kept.
    pub moving_sun: bool,
    /// How many coloured, unshadowed lights are scattered through the scene.
    pub point_lights: u32,
    /// How many small spheres are.
    pub instances: u32,
    /// Draws two eyes.
    pub stereo: bool,
    /// The view's settings.
    pub settings: Settings,
}

impl Default for Workload {
    fn default() -> Self {
        let settings = Settings { ambient_occlusion: false, ..Settings::default() };
        Self {
            size: [1280, 720],
            frames: 30,
            orbit: 0.0,
            moving_sun: false,
            point_lights: 0,
            instances: 0,
            stereo: false,
            settings,
        }
    }
}

impl Workload {
    /// Draws the frames as a program would, waiting for the GPU after each. `started` is when the process did.
    pub fn run(&self, gpu: &Gpu, camera: Camera, mut scene: Scene, started: Instant) -> Result<Report, Error> {
        let sun = self.furnish(&mut scene);
        let mut renderer = Renderer::new(gpu, &scene)?;
        let mut view = View::new(gpu, Settings { time_passes: true, ..self.settings });
        let size = gpu.check_size(self.size)?;
        let targets: Vec<_> =
            (0..=u8::from(self.stereo)).map(|_| gpu.target("bench", size, TextureFormat::Rgba8UnormSrgb)).collect();

        let mut draw = |frame: u32| {
            let start = Instant::now();
            if let Some(sun) = sun.filter(|_| self.moving_sun) {
                let turn = Quat::from_rotation_y((SUN_DEGREES_PER_FRAME * frame as f32).to_radians());
                scene.set_sun(Sun { toward: turn * sun.toward, ..sun });
            }
            let mut camera = camera;
            let turn = Mat3A::from_rotation_y((self.orbit * frame as f32 / self.frames.max(1) as f32).to_radians());
            camera.world_from_view.matrix3 = turn * camera.world_from_view.matrix3;

            renderer.update(&scene);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            match targets.as_slice() {
                [left, right] => renderer.draw_stereo(&mut encoder, &mut view, &eyes(camera), [left, right])?,
                targets => renderer.draw(&mut encoder, &mut view, &camera, &targets[0])?,
            }
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()?;
            Ok(Sample {
                ms: start.elapsed().as_secs_f64() * 1e3,
                passes: view.pass_times(),
                statistics: view.statistics(),
            })
        };
        draw(0)?;
        let first_frame_s = started.elapsed().as_secs_f64();
        (0..WARM_UP_FRAMES).try_for_each(|_| draw(0).map(drop))?;
        let samples = (1..=self.frames.max(1)).map(draw).collect::<Result<Vec<_>, Error>>()?;
        Ok(Report::new(gpu.device.adapter_info().name, &samples, first_frame_s, peak_rss_mb()))
    }

    /// Adds the lights and spheres, and returns the sun.
    fn furnish(&self, scene: &mut Scene) -> Option<Sun> {
        // Pinned, as added lamps would put out the daylight of a scene that has no lights of its own.
        let lighting = scene.lighting();
        if self.point_lights > 0 || self.instances > 0 {
            lighting.sun.into_iter().for_each(|sun| scene.set_sun(sun));
            scene.set_sky(lighting.sky);
            let bounds = Some(scene.bounds())
                .filter(|bounds| !bounds.is_empty())
                .unwrap_or(Aabb::around([Vec3::NEG_ONE, Vec3::ONE]));
            extras::add_point_lights(scene, &bounds, self.point_lights);
            extras::add_spheres(scene, &bounds, self.instances);
        }
        lighting.sun
    }
}

fn eyes(head: Camera) -> [Camera; 2] {
    [-0.5, 0.5].map(|side| Camera {
        world_from_view: head.world_from_view * Affine3A::from_translation(Vec3::X * side * EYE_SPACING),
        ..head
    })
}
