//! The scene's colours with no light on them, as the colour picker and the mood model read them.

use moodroom_assets::Camera;
use moodroom_renderer::{Error, Gpu, Renderer, View};
use wgpu::{CommandEncoder, TextureUsages, TextureView, TextureViewDescriptor, util::TextureBlitter};

pub struct TrueColors {
    linear: TextureView,
    /// One texture: drawing to the first encodes sRGB, and the second reads it in the picture's own format.
    encoded: [TextureView; 2],
    blitters: [TextureBlitter; 2],
}

impl TrueColors {
    pub fn new(gpu: &Gpu, picture: &TextureView) -> Self {
        let format = picture.texture().format();
        let formats = [format.add_srgb_suffix(), format];
        let encoded = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("unlit scene in sRGB"),
            size: picture.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &formats,
        });
        let view = |format| encoded.create_view(&TextureViewDescriptor { format: Some(format), ..Default::default() });
        Self {
            linear: gpu.target("unlit scene", size_of(picture), Renderer::UNLIT_FORMAT),
            encoded: formats.map(view),
            blitters: formats.map(|format| TextureBlitter::new(&gpu.device, format)),
        }
    }

    pub fn fits(&self, picture: &TextureView) -> bool {
        size_of(&self.linear) == size_of(picture)
    }

    /// Leaves the picture as it was until the view's shaders are ready.
    pub fn draw(
        &self,
        (gpu, renderer, view): (&Gpu, &mut Renderer, &mut View),
        encoder: &mut CommandEncoder,
        camera: &Camera,
        picture: &TextureView,
    ) -> Result<(), Error> {
        renderer.draw_unlit(encoder, view, camera, &self.linear)?;
        if view.is_current() {
            self.blitters[0].copy(&gpu.device, encoder, &self.linear, &self.encoded[0]);
            self.blitters[1].copy(&gpu.device, encoder, &self.encoded[1], picture);
        }
        Ok(())
    }
}

fn size_of(target: &TextureView) -> [u32; 2] {
    [target.texture().width(), target.texture().height()]
}
