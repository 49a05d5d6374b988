//! The video's picture, for its panel and for the overlay.

use super::{layout::Layout, page::Page, video_panel::PREVIEW_HEIGHT};
use egui::{Align2, Color32, Context, Id, Pos2, Rect, TextureId, vec2};
use moodroom_renderer::Gpu;
use moodroom_studio::{Interface, Panel, Venue, VideoFace};
use wgpu::{BlendComponent, BlendFactor, BlendState, TextureFormat, TextureView, util};

/// egui wants sRGB values as they are stored.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

/// A copy of the keyed frame as egui draws pictures: premultiplied, and near the size that it is shown at.
#[derive(Default)]
pub struct Monitor {
    blitter: Option<util::TextureBlitter>,
    copy: Option<(TextureView, TextureId)>,
}

impl Monitor {
    /// `height` is in pixels, and `None` while the picture is not wanted.
    pub fn show(
        &mut self,
        gpu: &Gpu,
        renderer: &mut egui_wgpu::Renderer,
        keyed: Option<&TextureView>,
        height: Option<f32>,
    ) {
        let size = keyed.map(TextureView::texture).zip(height).map(|(keyed, height)| {
            let mip = (keyed.height() as f32 / height).log2() as u32;
            [keyed.width(), keyed.height()].map(|side| (side >> mip.min(8)).max(1))
        });
        let is_unfit =
            |(copy, _): &mut (TextureView, _)| Some([copy.texture().width(), copy.texture().height()]) != size;
        self.copy.take_if(is_unfit).inspect(|(_, id)| renderer.free_texture(id));
        let Some((keyed, size)) = keyed.zip(size) else { return };
        let (copy, _) = self.copy.get_or_insert_with(|| {
            let copy = gpu.target("video", size, FORMAT);
            let id = renderer.register_native_texture(&gpu.device, &copy, wgpu::FilterMode::Linear);
            (copy, id)
        });
        let color = BlendComponent { src_factor: BlendFactor::SrcAlpha, ..BlendComponent::REPLACE };
        let blitter = self.blitter.get_or_insert_with(|| {
            util::TextureBlitterBuilder::new(&gpu.device, FORMAT)
                .blend_state(BlendState { color, ..BlendState::REPLACE })
                .build()
        });
        let stored =
            keyed.texture().create_view(&wgpu::TextureViewDescriptor { format: Some(FORMAT), ..Default::default() });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        blitter.copy(&gpu.device, &mut encoder, &stored, copy);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Leaves the picture where [`picture`] finds it.
    pub fn publish(&self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::unique("video"), self.copy.as_ref().map(|(_, id)| *id)));
    }
}

/// How many pixels high the picture is drawn, if it is.
pub fn height(layout: &Layout, interface: &Interface) -> Option<f32> {
    let settings = interface.video.as_ref()?.settings;
    let overlay = (settings.venue == Venue::Overlay).then(|| settings.overlay_height * layout.screen.height());
    Some(overlay.or((interface.panel == Some(Panel::Video)).then_some(PREVIEW_HEIGHT))? * layout.pixels_per_point)
}

pub fn picture(context: &Context) -> Option<TextureId> {
    context.data(|data| data.get_temp(Id::unique("video")))?
}

/// In the lower right corner, under all else.
pub fn overlay(page: &Page, layout: &Layout, face: &VideoFace) {
    if let Some(picture) = picture(page.painter.ctx()).filter(|_| face.settings.venue == Venue::Overlay) {
        let height = (face.settings.overlay_height * layout.screen.height()).min(layout.screen.width() / face.aspect);
        let place = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(face.aspect, 1.0) * height, layout.screen);
        page.painter.image(picture, place, WHOLE, Color32::WHITE);
    }
}
