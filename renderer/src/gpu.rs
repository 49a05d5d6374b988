//! The device, and short ways to make things on it.

use crate::Error;
use glam::Vec4;
use half::{f16, slice::HalfFloatSliceExt};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

/// The format of every target that holds light.
pub(crate) const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
/// The format of every depth target.
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A wgpu device with its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Borrows the host's device. wgpu's default limits and no features are enough.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone() }
    }

    /// Opens the fastest GPU, with no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` are honoured.
    pub fn headless() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::open(&Self::adapter(&instance, None)?)
    }

    /// The fastest adapter that can present to `surface`, if one is given.
    pub fn adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter, Error> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        pollster::block_on(instance.request_adapter(&options)).map_err(Error::NoAdapter)
    }

    /// Opens an adapter as [`Self::descriptor`] says.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let descriptor = Self::descriptor(adapter.features(), adapter.limits());
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    /// What the renderer likes of an adapter that offers these features and limits, for a host that opens the device
    /// itself: all the limits, and multiview and timestamps if they are offered.
    pub fn descriptor(offered: wgpu::Features, limits: wgpu::Limits) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("moodroom"),
            required_features: offered & (wgpu::Features::MULTIVIEW | wgpu::Features::TIMESTAMP_QUERY),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    /// Whether two eyes share their draw calls. If not, they are drawn in turn.
    pub fn has_multiview(&self) -> bool {
        self.device.features().contains(wgpu::Features::MULTIVIEW) && self.device.limits().max_multiview_view_count >= 2
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<(), Error> {
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        self.guard(|| wait().map(drop).map_err(|cause| Error::Unfinished(cause.to_string())))
    }

    /// Passes a picture's size on if this device can draw it.
    pub fn check_size(&self, size: [u32; 2]) -> Result<[u32; 2], Error> {
        let most = self.device.limits().max_texture_dimension_2d;
        if size.iter().all(|side| (1..=most).contains(side)) { Ok(size) } else { Err(Error::Size { size, most }) }
    }

    /// A texture to draw into, sample and copy from.
    pub fn target(&self, label: &str, size: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        self.layered_target(label, [size[0], size[1], 1], format)
    }

    /// The same with a layer for each eye, for a [`StereoTarget`](crate::StereoTarget).
    pub fn stereo_target(&self, label: &str, size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
        self.layered_target(label, [size[0], size[1], 2], format).texture().clone()
    }

    pub(crate) fn layered_target(&self, label: &str, size: [u32; 3], format: TextureFormat) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        self.texture(label, size, 1, format, shape_for(size[2]), usage)
    }

    /// A texture that can be sampled, besides `usage`.
    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height, depth_or_array_layers]: [u32; 3],
        mip_level_count: u32,
        format: TextureFormat,
        shape: TextureViewDimension,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count,
            sample_count: 1,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() })
    }

    /// A texture with one mip, to be written from the CPU.
    pub(crate) fn table(
        &self,
        label: &str,
        size: [u32; 3],
        format: TextureFormat,
        shape: TextureViewDimension,
    ) -> wgpu::TextureView {
        self.texture(label, size, 1, format, shape, TextureUsages::COPY_DST)
    }

    /// Writes tightly packed texels to a box of one mip.
    pub(crate) fn write_texels<T: bytemuck::Pod>(
        &self,
        view: &wgpu::TextureView,
        mip_level: u32,
        at: [u32; 3],
        size: [u32; 3],
        texels: &[T],
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(texels);
        let ([x, y, z], [width, height, depth_or_array_layers]) = (at, size);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x, y, z },
                ..view.texture().as_image_copy()
            },
            bytes,
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some((bytes.len() / (height * depth_or_array_layers) as usize) as u32),
                rows_per_image: Some(height),
            },
            wgpu::Extent3d { width, height, depth_or_array_layers },
        );
    }

    /// Starts the writes so far, and frees the staging memory of those that are done. Without this, loading a scene
    /// would hold a second copy of it until the first frame.
    pub(crate) fn flush_uploads(&self) {
        self.queue.submit([]);
        _ = self.device.poll(wgpu::PollType::Poll);
    }

    /// A buffer that can be written from the CPU, besides `usage`.
    pub(crate) fn buffer(&self, label: &str, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Writes `items` to the start of `buffer`, which is first replaced by a larger one if it must be.
    pub(crate) fn refill<T: bytemuck::Pod>(&self, buffer: &mut wgpu::Buffer, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if buffer.size() < bytes.len() as u64 {
            *buffer = self.buffer("refilled", (bytes.len() * 3 / 2).next_multiple_of(16), buffer.usage());
        }
        if !bytes.is_empty() {
            self.queue.write_buffer(buffer, 0, bytes);
        }
    }
}

/// How a target with this many layers is viewed.
pub(crate) fn shape_for(layers: u32) -> TextureViewDimension {
    if layers > 1 { TextureViewDimension::D2Array } else { TextureViewDimension::D2 }
}

/// The width, height and layers of a view's whole texture.
pub(crate) fn size_of_array(view: &wgpu::TextureView) -> [u32; 3] {
    let wgpu::Extent3d { width, height, depth_or_array_layers } = view.texture().size();
    [width, height, depth_or_array_layers]
}

/// One mip of one layer, as a plain 2D view.
pub(crate) fn slice_of(view: &wgpu::TextureView, mip: u32, layer: u32) -> wgpu::TextureView {
    layers_of(view.texture(), mip, layer..layer + 1)
}

/// One mip of some layers.
pub(crate) fn layers_of(texture: &wgpu::Texture, mip: u32, layers: std::ops::Range<u32>) -> wgpu::TextureView {
    let count = layers.end - layers.start;
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(shape_for(count)),
        base_mip_level: mip,
        mip_level_count: Some(1),
        base_array_layer: layers.start,
        array_layer_count: Some(count),
        ..Default::default()
    })
}

/// Texels for the [`LIGHT`] format.
pub(crate) fn half_floats(texels: impl IntoIterator<Item = Vec4>) -> Vec<f16> {
    let floats: Vec<Vec4> = texels.into_iter().collect();
    let mut halves = vec![f16::ZERO; floats.len() * 4];
    halves.convert_from_f32_slice(bytemuck::cast_slice(&floats));
    halves
}

/// What to divide values up to `largest` by, so that they use the top of a half float's range.
pub(crate) fn half_float_scale(largest: f32) -> f32 {
    (largest.max(1e-20) / 16384.0).log2().ceil().exp2()
}
