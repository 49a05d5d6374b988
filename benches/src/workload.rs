//! What a run draws, and the loop that times it.

use crate::{
    Condition, Error, Run, extras,
    process::{Usage, peak_rss_mb},
    rig::Rig,
};
use glam::Vec3;
use moodroom_assets::{Aabb, Camera, Projection, Scene, Sky};
use moodroom_renderer::{Channel, Exposure, Gpu, Picture, Renderer, Settings};
use std::time::{Duration, Instant};

/// After the first, which compiles the shaders.
const FEWEST_WARM_UP_FRAMES: u32 = 2;

/// A scene, and where it is seen from.
#[derive(Clone, Debug)]
pub struct Subject {
    /// For reports.
    pub name: String,
    /// Without the workload's lights and spheres.
    pub scene: Scene,
    /// At frame 0.
    pub camera: Camera,
}

/// How a subject is drawn, and how it moves. Turns are about +y, anticlockwise from above.
#[derive(Clone, Debug)]
pub struct Workload {
    /// Of the picture, or of each eye's.
    pub size: [u32; 2],
    /// How many frames are timed.
    pub frames: u32,
    /// How many times they are drawn over. A comparison takes each frame's best, which sheds bursts of noise.
    pub laps: u32,
    /// How long frames are drawn before those, for clocks to rise and caches to fill. At least two are.
    pub warm_up: Duration,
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
    /// Passes that are kept from the GPU after the first frame.
    pub skip: Vec<String>,
    /// Measures throughput afterwards, with this many frames in flight.
    pub in_flight: Option<u32>,
    /// The view's settings.
    pub settings: Settings,
}

impl Default for Workload {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            frames: 30,
            laps: 1,
            warm_up: Duration::from_millis(250),
            orbit: 0.0,
            moving_sun: false,
            point_lights: 0,
            instances: 0,
            stereo: false,
            skip: Vec::new(),
            in_flight: None,
            settings: Settings { ambient_occlusion: false, ..Settings::default() },
        }
    }
}

impl Workload {
    /// Draws the frames, waiting for the GPU after each. `started` is when the process did, if this is its first run.
    pub fn run(&self, gpu: &Gpu, subject: Subject, started: Option<Instant>) -> Result<Run, Error> {
        gpu.guard(|| self.measure(gpu, subject, started))
    }

    fn measure(&self, gpu: &Gpu, subject: Subject, started: Option<Instant>) -> Result<Run, Error> {
        let conditions = self.conditions(gpu, &subject);
        let Subject { name, mut scene, camera } = subject;
        self.furnish(&mut scene);
        let mut rig = Rig::new(self, gpu, scene, camera)?;
        rig.time(0, Instant::now())?;
        let first_frame_s = started.map(|started| started.elapsed().as_secs_f64());

        self.check_skip(rig.view.pass_times().iter().map(|pass| pass.name).collect())?;
        rig.view.skip_passes(&self.skip);
        let (warming, mut warm_up_frames) = (Instant::now(), 0);
        while warm_up_frames < FEWEST_WARM_UP_FRAMES || warming.elapsed() < self.warm_up {
            rig.time(0, warming)?;
            warm_up_frames += 1;
        }

        let (usage, epoch) = (Usage::now(), Instant::now());
        let (laps, mut frames) = (self.laps.max(1), Vec::new());
        for lap in 0..laps {
            if lap > 0 {
                // The jump back to the start is not a frame of the run.
                rig.time(0, epoch)?;
            }
            for number in 1..=self.frames.max(1) {
                frames.push(rig.time(number, epoch)?);
            }
        }
        let contention = usage.and_then(|earlier| Usage::now()?.contention_since(&earlier));
        let peak_rss_mb = started.and_then(|_| peak_rss_mb());
        let gpu_bytes = gpu.device.generate_allocator_report().map(|report| report.total_allocated_bytes);
        let throughput = self.in_flight.map(|in_flight| rig.throughput(in_flight)).transpose()?;
        Ok(Run {
            scene: name,
            adapter: gpu.device.adapter_info().into(),
            conditions,
            warm_up_frames,
            first_frame_s,
            peak_rss_mb,
            gpu_memory_mb: gpu_bytes.map(|bytes| bytes as f64 / f64::from(1 << 20)),
            contention,
            throughput,
            laps,
            frames,
        })
    }

    /// What frame 0 shows with every pass on, to judge the quality that the times are for.
    pub fn picture(&self, gpu: &Gpu, Subject { mut scene, camera, .. }: Subject) -> Result<Picture, Error> {
        self.furnish(&mut scene);
        Ok(Renderer::new(gpu, &scene)?.still(&camera, self.size, Channel::Final, self.settings)?)
    }

    /// Without timestamps no pass is known, and any name is taken on trust.
    fn check_skip(&self, known: Vec<&'static str>) -> Result<(), Error> {
        match self.skip.iter().find(|name| !known.is_empty() && !known.contains(&name.as_str())) {
            Some(name) => Err(Error::NoSuchPass { name: name.clone(), known }),
            None => Ok(()),
        }
    }

    /// Adds the lights and spheres.
    fn furnish(&self, scene: &mut Scene) {
        if self.point_lights > 0 || self.instances > 0 {
            // Pinned, as added lamps would put out the daylight of a scene that has no lights of its own.
            let lighting = scene.lighting();
            lighting.sun.into_iter().for_each(|sun| scene.set_sun(sun));
            scene.set_sky(lighting.sky);
            let bounds = Some(scene.bounds())
                .filter(|bounds| !bounds.is_empty())
                .unwrap_or(Aabb::around([Vec3::NEG_ONE, Vec3::ONE]));
            extras::add_point_lights(scene, &bounds, self.point_lights);
            extras::add_spheres(scene, &bounds, self.instances);
        }
    }

    fn conditions(&self, gpu: &Gpu, Subject { scene, camera, .. }: &Subject) -> Vec<Condition> {
        let xyz = |Vec3 { x, y, z }: Vec3| format!("{:.3},{:.3},{:.3}", x + 0.0, y + 0.0, z + 0.0);
        let on = |is_on: bool| if is_on { "on" } else { "off" }.to_string();
        let meshes = scene.objects().filter_map(|(_, object)| scene.mesh(object.as_shape()?.mesh));
        let (shapes, triangles) = meshes.fold((0, 0), |sums, mesh| (sums.0 + 1, sums.1 + mesh.triangles().len()));
        let lens = match camera.projection {
            Projection::Perspective { fov, .. } => format!("{fov:.1} degrees"),
            other => format!("{other:?}"),
        };
        let mut motion = Vec::new();
        motion.extend((self.orbit != 0.0).then(|| format!("orbit of {} degrees", self.orbit)));
        motion.extend(self.moving_sun.then(|| "moving sun".to_string()));
        let motion = if motion.is_empty() {
            "none".into()
        } else {
            format!("{} over {} frames", motion.join(" and "), self.frames)
        };
        let (lighting, settings) = (scene.lighting(), &self.settings);
        let sky = match &lighting.sky {
            Sky::Uniform(_) => "uniform".into(),
            Sky::Map(map, _) => format!("{}x{} panorama", map.size()[0], map.size()[1]),
        };
        let baked = scene.baked_light().filter(|_| !scene.has_stale_baked_light());
        let lightmaps = baked.and_then(|baked| Some((baked.lightmaps.len(), baked.lightmaps.first()?.size)));
        let lightmaps = lightmaps.map_or("none".into(), |(count, [x, y])| format!("{count} of {x}x{y}"));

        let must_match = [
            ("size", format!("{}x{}{}", self.size[0], self.size[1], if self.stereo { " an eye" } else { "" })),
            ("content", format!("{shapes} shapes of {triangles} triangles")),
            ("camera", format!("at {}, toward {}, {lens}", xyz(camera.eye()), xyz(camera.forward()))),
            ("motion", motion),
        ];
        let may_differ = [
            ("sun", lighting.sun.map_or("none".into(), |sun| format!("toward {}", xyz(sun.toward)))),
            ("sky", sky),
            ("lamps", lighting.lamps.len().to_string()),
            ("baked light", on(baked.is_some())),
            ("lightmaps", lightmaps),
            ("point lights", self.point_lights.to_string()),
            ("instances", self.instances.to_string()),
            ("anti-aliasing", format!("{:?}", settings.anti_aliasing).to_lowercase()),
            ("ambient occlusion", on(settings.ambient_occlusion)),
            ("fog", on(settings.fog.is_some())),
            ("weather", on(settings.open_air.is_some())),
            ("bloom", on(settings.bloom.intensity > 0.0)),
            ("automatic exposure", on(matches!(settings.exposure, Exposure::Automatic { .. }))),
            ("tone curve", format!("{:?}", settings.tone_mapping).to_lowercase()),
            ("multiview", on(self.stereo && gpu.has_multiview())),
            ("skipped", if self.skip.is_empty() { "nothing".into() } else { self.skip.join(", ") }),
            ("version", env!("CARGO_PKG_VERSION").into()),
        ];
        let condition = |must_match| move |(name, value): (&str, _)| Condition { name: name.into(), value, must_match };
        must_match.map(condition(true)).into_iter().chain(may_differ.map(condition(false))).collect()
    }
}
