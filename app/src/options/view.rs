use super::{number, numbers};
use anyhow::{Result, ensure};
use glam::Vec3;
use moodroom_assets::{Camera, Projection, Scene};
use moodroom_renderer::{AntiAliasing, Exposure, Settings, ToneMapping};

/// Degrees, for a camera that the scene does not give.
const DEFAULT_FOV: f32 = 45.0;

/// Where a scene is seen from, and how the picture is finished.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "View")]
pub struct ViewOptions {
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Where the camera is. Without it, the scene's own camera is used, or the whole scene is framed.
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What it looks at; by default the scene's middle.
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<Vec3>,
    /// The vertical field of view.
    #[arg(long, value_name = "DEGREES", value_parser = fov)]
    fov: Option<f32>,
    /// Use parallel rays, over this many metres from bottom to top.
    #[arg(long, value_name = "HEIGHT", value_parser = positive, conflicts_with = "fov")]
    ortho: Option<f32>,
    /// Which of the scene's own cameras to use, from 0.
    #[arg(long, value_name = "N", conflicts_with = "eye")]
    camera: Option<usize>,
    /// Anti-aliasing [default: temporal for render, fast for bench].
    #[arg(long, value_enum, ignore_case = true)]
    aa: Option<Smoothing>,
    /// Stops brighter than the automatic exposure.
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, value_parser = number, allow_hyphen_values = true)]
    exposure: f32,
    /// The tone curve.
    #[arg(long, value_enum, default_value_t = Curve::Neutral, ignore_case = true)]
    tone: Curve,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Smoothing {
    None,
    Fast,
    Temporal,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Curve {
    Neutral,
    Aces,
    Agx,
}

impl ViewOptions {
    pub fn camera(&self, scene: &Scene) -> Result<Camera> {
        let bounds = scene.bounds();
        let own = scene.cameras().nth(self.camera.unwrap_or(0)).filter(|_| self.eye.is_none());
        ensure!(
            own.is_some() || self.camera.is_none(),
            "there is no such camera: --camera counts from 0, and the scene has {}",
            scene.cameras().count()
        );
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        let mut camera = own.unwrap_or_else(|| Camera::fitting(bounds, self.fov.unwrap_or(DEFAULT_FOV), aspect));
        if self.eye.is_some() || self.target.is_some() {
            let middle = if bounds.is_empty() { Vec3::ZERO } else { bounds.centre() };
            let (eye, target) = (self.eye.unwrap_or(camera.eye()), self.target.unwrap_or(middle));
            ensure!(eye != target, "--eye and --target are the same point");
            let aimed = Camera::looking_at(eye, target).with_fov(DEFAULT_FOV);
            camera = Camera { projection: own.unwrap_or(aimed).projection, ..aimed };
        }
        if let Some(height) = self.ortho {
            let far = bounds
                .corners()
                .iter()
                .map(|corner| corner.distance(camera.eye()))
                .filter(|far| far.is_finite())
                .fold(1e-3, f32::max);
            camera.projection = Projection::Orthographic { height, near: 0.0, far: 1.01 * far };
        }
        Ok(self.fov.map_or(camera, |fov| camera.with_fov(fov)))
    }

    pub fn settings(&self, usual: AntiAliasing) -> Settings {
        Settings {
            anti_aliasing: self.aa.map_or(usual, |smoothing| match smoothing {
                Smoothing::None => AntiAliasing::None,
                Smoothing::Fast => AntiAliasing::Fast,
                Smoothing::Temporal => AntiAliasing::Temporal,
            }),
            exposure: Exposure::Automatic { compensation: self.exposure.clamp(-30.0, 30.0) },
            tone_mapping: match self.tone {
                Curve::Neutral => ToneMapping::Neutral,
                Curve::Aces => ToneMapping::Aces,
                Curve::Agx => ToneMapping::AgX,
            },
            ..Settings::default()
        }
    }
}

/// Parses a picture's size.
pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |word: &str| word.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height in pixels, as in 1280x720")
}

fn point(text: &str) -> Result<Vec3, String> {
    numbers(text).map(Vec3::from)
}

fn positive(text: &str) -> Result<f32, String> {
    Some(number(text)?).filter(|&number| number > 0.0).ok_or("expected a number above 0".into())
}

fn fov(text: &str) -> Result<f32, String> {
    Some(positive(text)?).filter(|&degrees| degrees < 180.0).ok_or("expected less than 180 degrees".into())
}
