//! A swapchain's images, as wgpu textures with a layer for each eye.

use crate::{Error, formats::Named};
use moodroom_renderer::Gpu;
use openxr::{self as xr, SwapchainUsageFlags as Flags};
use wgpu::{TextureUsages, TextureUses};

const EYES: u32 = 2;

/// What an image is used for, as OpenXR, wgpu and wgpu's Vulkan layer each say it.
struct Purpose {
    usage_flags: Flags,
    usage: TextureUsages,
    uses: TextureUses,
    /// The state in which the runtime lends it, and expects it back.
    attachment: TextureUses,
}

impl Purpose {
    /// Colour is sampled too, for the mirror.
    fn of(format: wgpu::TextureFormat) -> Self {
        if format.has_depth_aspect() {
            let (usage, attachment) = (TextureUsages::RENDER_ATTACHMENT, TextureUses::DEPTH_STENCIL_WRITE);
            return Self { usage_flags: Flags::DEPTH_STENCIL_ATTACHMENT, usage, uses: attachment, attachment };
        }
        Self {
            usage_flags: Flags::COLOR_ATTACHMENT | Flags::SAMPLED,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            uses: TextureUses::COLOR_TARGET | TextureUses::RESOURCE,
            attachment: TextureUses::COLOR_TARGET,
        }
    }
}

pub struct Images {
    gpu: Gpu,
    swapchain: xr::Swapchain<xr::Vulkan>,
    textures: Vec<wgpu::Texture>,
    /// The part of each that was last drawn into.
    used: Vec<[u32; 2]>,
    attachment: TextureUses,
    borrowed: Option<usize>,
}

impl Images {
    /// `gpu` is the one that the session draws with.
    pub fn new(session: &xr::Session<xr::Vulkan>, gpu: &Gpu, size: [u32; 2], format: Named) -> Result<Self, Error> {
        let ([width, height], (raw_format, format)) = (gpu.check_size(size)?, format);
        let Purpose { usage_flags, usage, uses, attachment } = Purpose::of(format);
        let swapchain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags,
            format: raw_format.as_raw().cast_unsigned(),
            sample_count: 1,
            width,
            height,
            face_count: 1,
            array_size: EYES,
            mip_count: 1,
        })?;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("eyes"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: EYES },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        // SAFETY: the runtime made the image on this device as described, and `drop` destroys the texture first.
        let adopt = |image| unsafe { super::vulkan::adopt(&gpu.device, image, &descriptor, uses) };
        let textures = swapchain.enumerate_images()?.into_iter().map(adopt).collect::<Option<_>>();
        let textures: Vec<_> = textures.ok_or_else(|| Error::gpu("the device is not Vulkan's"))?;
        Ok(Self { gpu: gpu.clone(), swapchain, used: vec![size; textures.len()], textures, attachment, borrowed: None })
    }

    /// The image to draw into. It stays the same until it is released.
    pub fn borrow(&mut self) -> Result<wgpu::Texture, Error> {
        let index = match self.borrowed {
            Some(index) => index,
            None => {
                let index = self.swapchain.acquire_image()?;
                self.swapchain.wait_image(xr::Duration::INFINITE)?;
                *self.borrowed.insert(index as usize)
            }
        };
        Ok(self.textures[index].clone())
    }

    /// Blackens the borrowed colour image if it holds a picture of another size. A runtime that turns a picture, or
    /// shows more than its field of view, reads past its edge.
    pub fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder, size: [u32; 2]) {
        let Some(index) = self.borrowed.filter(|&it| std::mem::replace(&mut self.used[it], size) != size) else {
            return;
        };
        for eye in 0..EYES {
            let view = &layer_of(&self.textures[index], eye);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("make room"),
                color_attachments: &[Some(target)],
                ..Default::default()
            });
        }
    }

    /// Puts the borrowed image back in the state that it came in. Record this last, and submit it before the release.
    pub fn tidy(&self, encoder: &mut wgpu::CommandEncoder) {
        let texture = self.borrowed.map(|index| &self.textures[index]);
        let transition =
            texture.map(|texture| wgpu::TextureTransition { texture, selector: None, state: self.attachment });
        encoder.transition_resources(std::iter::empty(), transition.into_iter());
    }

    /// Makes the borrowed image the one that the runtime shows.
    pub fn release(&mut self) -> Result<(), Error> {
        Ok(self.borrowed.take().map_or(Ok(()), |_| self.swapchain.release_image())?)
    }

    /// The top left corner of one eye's layer.
    pub fn part(&self, eye: usize, [width, height]: [u32; 2]) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: width.cast_signed(), height: height.cast_signed() };
        let rectangle = xr::Rect2Di { offset: Default::default(), extent };
        xr::SwapchainSubImage::new().swapchain(&self.swapchain).image_array_index(eye as u32).image_rect(rectangle)
    }
}

/// One eye's part of an image.
pub fn layer_of(image: &wgpu::Texture, eye: u32) -> wgpu::TextureView {
    image.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: eye,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

impl Drop for Images {
    /// Whoever still holds one of the textures can no longer reach its image.
    fn drop(&mut self) {
        self.textures.iter().for_each(wgpu::Texture::destroy);
        _ = self.gpu.wait();
    }
}
