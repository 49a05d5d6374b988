use crate::{Grade, OpenAir};
use glam::Vec3;

/// How one view turns a scene into a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How edges are smoothed.
    pub anti_aliasing: AntiAliasing,
    /// Darkens creases in scenes that have no baked light.
    pub ambient_occlusion: bool,
    /// Haze.
    pub fog: Option<Fog>,
    /// Clouds, sun, moon and stars, and snow and wet on the ground.
    pub open_air: Option<OpenAir>,
    /// The glow around bright things.
    pub bloom: Bloom,
    /// How bright the picture is.
    pub exposure: Exposure,
    /// How light is fitted into a display's range.
    pub tone_mapping: ToneMapping,
    /// Colour adjustments.
    pub grade: Grade,
    /// Hides banding in 8-bit targets.
    pub dither: bool,
    /// Whether the sky is drawn. If not, the picture is blended over what the target already holds.
    pub background: bool,
    /// Whether the sun's finest shadows follow this view. Turn it off for mirrors and other lesser views, which
    /// then share the main view's shadows at no cost.
    pub leads_shadows: bool,
    /// Whether a draw waits for shaders that are still compiling. If not, it shows the last picture again, which
    /// keeps a window responsive.
    pub wait_for_shaders: bool,
    /// Whether each pass is timed; see [`View::pass_times`](crate::View::pass_times).
    pub time_passes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            anti_aliasing: AntiAliasing::Fast,
            ambient_occlusion: true,
            fog: None,
            open_air: None,
            bloom: Bloom { threshold: 0.0, intensity: 0.04, scatter: 0.65 },
            exposure: Exposure::Automatic { compensation: 0.0 },
            tone_mapping: ToneMapping::Neutral,
            grade: Grade::default(),
            dither: true,
            background: true,
            leads_shadows: true,
            wait_for_shaders: true,
            time_passes: false,
        }
    }
}

impl Settings {
    /// The defaults that suit this GPU, for a moving picture. A software driver gets no ambient occlusion.
    pub fn for_gpu(gpu: &crate::Gpu) -> Self {
        Self { ambient_occlusion: !gpu.is_software(), ..Self::default() }
    }

    /// These settings without the passes that a phone's GPU cannot afford, as each moves the whole picture through
    /// its memory: ambient occlusion, bloom and temporal anti-aliasing, which becomes fast.
    pub fn for_mobile(self) -> Self {
        let is_temporal = self.anti_aliasing == AntiAliasing::Temporal;
        Self {
            anti_aliasing: if is_temporal { AntiAliasing::Fast } else { self.anti_aliasing },
            ambient_occlusion: false,
            bloom: Bloom { intensity: 0.0, ..self.bloom },
            ..self
        }
    }
}

/// How edges are smoothed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AntiAliasing {
    /// Not at all: one sample at each pixel's centre.
    None,
    /// From one frame alone, so it is safe for headsets.
    Fast,
    /// By averaging jittered frames. A still is the plain mean of eight.
    Temporal,
}

/// Haze that thins with height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// What far things fade to, in nits.
    pub color: Vec3,
    /// Extinction per metre at y = 0.
    pub density: f32,
    /// The density at height y is `density · exp(−falloff · y)`.
    pub falloff: f32,
}

/// The glow around bright things. It moves light and adds none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bloom {
    /// Only exposed light above this spreads; 1 is about white.
    pub threshold: f32,
    /// The share of that light which spreads. 0 skips the passes.
    pub intensity: f32,
    /// From 0, a tight glow, to 1, a wide one.
    pub scatter: f32,
}

/// How bright the picture is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    /// Metered from the picture: at once in a view's first frame, then over about a second.
    Automatic {
        /// Stops brighter than metered.
        compensation: f32,
    },
    /// Nits are multiplied by this before the tone curve.
    Manual(f32),
}

impl Exposure {
    /// A camera's exposure value at ISO 100, such as 15 for a sunny day.
    pub fn ev100(stops: f32) -> Self {
        Self::Manual(1.0 / (1.2 * stops.exp2()))
    }
}

/// How light is fitted into a display's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToneMapping {
    /// Khronos PBR Neutral, which keeps base colours true.
    Neutral,
    /// ACES, filmic and contrasty.
    Aces,
    /// AgX, which fades bright colours to white gracefully.
    AgX,
    /// None: light above 1 is clipped.
    Clip,
}

/// What a renderer spends on things that all its views share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quality {
    /// Texels along a side of each of the sun's shadow cascades, from 256 to 4096.
    pub sun_shadow_size: u32,
    /// The same for each shadow map of a lamp, from 64 to 2048. A narrow spot has one, and other lamps six.
    pub lamp_shadow_size: u32,
    /// Anisotropic filtering of textures, from 1 to 16.
    pub anisotropy: u16,
}

impl Quality {
    /// For a phone's GPU, as in a standalone headset. See also [`Settings::for_mobile`].
    pub const MOBILE: Self = Self { sun_shadow_size: 1024, lamp_shadow_size: 256, anisotropy: 2 };

    /// What suits this GPU. A software driver gets no anisotropic filtering, which would take most of its frame.
    pub fn for_gpu(gpu: &crate::Gpu) -> Self {
        Self { sun_shadow_size: 2048, lamp_shadow_size: 512, anisotropy: if gpu.is_software() { 1 } else { 8 } }
    }

    pub(crate) fn clamped(self) -> Self {
        Self {
            sun_shadow_size: self.sun_shadow_size.clamp(256, 4096),
            lamp_shadow_size: self.lamp_shadow_size.clamp(64, 2048),
            anisotropy: self.anisotropy.clamp(1, 16),
        }
    }
}
