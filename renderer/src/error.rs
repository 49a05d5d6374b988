use std::path::PathBuf;

/// Why something could not be drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan, Metal or Direct3D 12 driver.
    #[error("found no GPU driver for Vulkan, Metal or Direct3D 12; on Debian, install mesa-vulkan-drivers")]
    NoAdapter(#[source] wgpu::RequestAdapterError),
    /// The driver would not open a device.
    #[error("cannot open the GPU")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// A lent device is below wgpu's default limits.
    #[error("the GPU device's limit {0} is {1}, and the renderer needs {2}")]
    Limit(&'static str, u32, u32),
    /// A picture is empty, or larger than the device allows.
    #[error("cannot draw {}x{} pixels: each side must be from 1 to {most}", size[0], size[1])]
    Size {
        /// What was asked for.
        size: [u32; 2],
        /// The device's limit.
        most: u32,
    },
    /// A target's format is not one for colour, or it was not made to be drawn to.
    #[error("cannot draw into this {0:?} texture: it needs RENDER_ATTACHMENT usage, one sample and a blendable format")]
    Target(wgpu::TextureFormat),
    /// The same for [`Renderer::draw_unlit`](crate::Renderer::draw_unlit), which takes only one format.
    #[error(
        "cannot draw unlit colours into this {0:?} texture: it needs RENDER_ATTACHMENT usage, one sample and the format {needed:?}",
        needed = crate::Renderer::UNLIT_FORMAT
    )]
    UnlitTarget(wgpu::TextureFormat),
    /// The parts of a [`StereoTarget`](crate::StereoTarget) do not fit.
    #[error("cannot draw two eyes: {0}")]
    StereoTarget(&'static str),
    /// A camera's numbers make no picture.
    #[error("the camera's place or lens is not usable")]
    Camera,
    /// The device is gone for good. Make a new [`Gpu`](crate::Gpu), renderer and view; the scene has all they need.
    #[error("the GPU was lost: its driver was reset, or it was unplugged or ran out of memory")]
    Lost,
    /// The GPU ran out of memory, or refused the work.
    #[error("the GPU did not finish the picture: {0}")]
    Unfinished(String),
    /// A picture could not be saved.
    #[error("cannot write {}: {cause}", path.display())]
    Save {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: std::io::Error,
    },
}

/// Something in the scene that cannot be drawn as asked. The rest is drawn all the same.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A custom shader cannot be read or compiled. Its materials draw in magenta until it is mended.
    #[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Shader {
        /// Its file, or `<code>`.
        file: PathBuf,
        /// Counted from 1.
        line: Option<u32>,
        /// What is wrong.
        cause: String,
    },
    /// A material sets a property that its shader does not have, or has with another type.
    #[error("material {material:?}: its shader has no property {name:?} of that type")]
    Property {
        /// The material's name.
        material: String,
        /// The property's name.
        name: String,
    },
    /// Something is past one of the device's limits, and is left out.
    #[error("{0} is too large for this GPU, and is not drawn")]
    TooLarge(String),
    /// The driver refused a pipeline, and what needs it is left out.
    #[error("cannot build a pipeline: {0}")]
    Pipeline(String),
}
