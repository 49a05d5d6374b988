//! Flat text and gauges over a picture.

use crate::lettering::fonts;
use egui_wgpu::ScreenDescriptor;
use epaint::{
    ClippedShape, Color32, FontId, Pos2, Rect, Shape, Stroke, Tessellator, TextureId,
    text::{Fonts, TextOptions},
};
use glam::Vec2;
use moodroom_renderer::{Gpu, wgpu};

/// In degrees: the longest straight piece of an arc.
const PIECE: f32 = 4.0;

/// Text and gauges that lie flat over a picture, and are drawn sharp at its own resolution.
///
/// Lay them out once, in the units of a design size. On any screen they are scaled until that size just fits, and
/// [`Self::anchor`] ties them to its edges. Positions run right and down, and colours are sRGB `0xRRGGBBAA`.
///
/// ```
/// use moodroom_renderer::{Gpu, glam::vec2, wgpu::TextureFormat};
/// use moodroom_scenery::Hud;
///
/// let (gpu, format) = (Gpu::headless()?, TextureFormat::Rgba8Unorm);
/// let (mut hud, target) = (Hud::new(&gpu, format, [960, 600]), gpu.target("picture", [320, 200], format));
///
/// // Each frame, after the scene:
/// # let mut encoder = gpu.device.create_command_encoder(&Default::default());
/// hud.begin([320, 200]);
/// let corner = hud.anchor(1.0, 1.0);
/// hud.text(corner - vec2(20.0, 30.0), 1.0, 24.0, 0xffffffff, "42 km/h");
/// hud.draw(&mut encoder, &target);
/// # Ok::<(), moodroom_renderer::Error>(())
/// ```
pub struct Hud {
    gpu: Gpu,
    painter: egui_wgpu::Renderer,
    fonts: Fonts,
    design: Vec2,
    screen: ScreenDescriptor,
    shapes: Vec<Shape>,
}

impl Hud {
    /// For targets of an 8-bit `format`. The `design` size always fits on the screen.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, design: [u32; 2]) -> Self {
        Self {
            gpu: gpu.clone(),
            painter: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            fonts: fonts(),
            design: Vec2::from(design.map(|side| side.max(1) as f32)),
            screen: ScreenDescriptor { size_in_pixels: design.map(|side| side.max(1)), pixels_per_point: 1.0 },
            shapes: Vec::new(),
        }
    }

    /// Starts afresh, for a target of `size` pixels.
    pub fn begin(&mut self, size: [u32; 2]) {
        let size_in_pixels = size.map(|side| side.max(1));
        let pixels_per_point = (Vec2::from(size_in_pixels.map(|side| side as f32)) / self.design).min_element();
        self.screen = ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.fonts.begin_pass(TextOptions::default(), Default::default());
        self.shapes.clear();
    }

    /// The place at these shares of the screen's width and height: (0, 0) is its top left, and (1, 1) its bottom right.
    pub fn anchor(&self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y) * Vec2::from(self.screen.size_in_pixels.map(|side| side as f32)) / self.screen.pixels_per_point
    }

    /// Writes text whose type is `height` tall, level with `at`. With `align` 0 it starts there, with 0.5 it is
    /// centred, and with 1 it ends there.
    pub fn text(&mut self, at: Vec2, align: f32, height: f32, color: u32, text: &str) {
        if height > 0.0 && height <= self.design.y {
            let mut fonts = self.fonts.with_pixels_per_point(self.screen.pixels_per_point);
            let galley = fonts.layout_no_wrap(text.into(), FontId::proportional(height), ink(color));
            let corner = point(at) - galley.size() * epaint::vec2(align, 0.5);
            self.shapes.push(Shape::galley(corner, galley, ink(color)));
        }
    }

    /// Fills a rectangle whose corners are rounded by `radius`, up to 255. Half its side makes a square a disc.
    pub fn plate(&mut self, middle: Vec2, size: Vec2, radius: f32, color: u32) {
        let rect = Rect::from_center_size(point(middle), point(size).to_vec2());
        self.shapes.push(Shape::rect_filled(rect, radius, ink(color)));
    }

    /// Draws a line through the points.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, color: u32) {
        self.shapes.push(Shape::line(points.into_iter().map(point).collect(), Stroke::new(width, ink(color))));
    }

    /// Draws an arc between two bearings, in degrees clockwise from straight up.
    pub fn arc(&mut self, middle: Vec2, radius: f32, [from, to]: [f32; 2], width: f32, color: u32) {
        let sweep = (to - from).clamp(-360.0, 360.0);
        let pieces = (sweep.abs() / PIECE).ceil();
        let at = |piece: u32| middle + Self::bearing(from + sweep * piece as f32 / pieces) * radius;
        if pieces >= 1.0 {
            self.line((0..=pieces as u32).map(at), width, color);
        }
    }

    /// The unit direction so many degrees clockwise from straight up, as for a needle.
    pub fn bearing(degrees: f32) -> Vec2 {
        -Vec2::from_angle(degrees.to_radians()).perp()
    }

    /// Records all that was added since [`Self::begin`], over what the target holds. Draw it once in a submission.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let Gpu { device, queue } = &self.gpu;
        if let Some(letters) = self.fonts.font_image_delta() {
            self.painter.update_texture(device, queue, TextureId::default(), &letters);
        }
        let (atlas, scale) = (self.fonts.texture_atlas(), self.screen.pixels_per_point);
        let clip_rect = Rect::from_min_max(Pos2::ZERO, point(self.anchor(1.0, 1.0)));
        let shapes = self.shapes.drain(..).map(|shape| ClippedShape::new(clip_rect, shape)).collect();
        let mut tessellator = Tessellator::new(scale, Default::default(), atlas.resolution(), atlas.prepared_discs());
        let triangles = tessellator.tessellate_shapes(shapes);
        self.painter.update_buffers(device, queue, encoder, &triangles, &self.screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("hud"),
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &triangles, &self.screen);
    }
}

fn point(at: Vec2) -> Pos2 {
    Pos2::new(at.x, at.y)
}

fn ink(color: u32) -> Color32 {
    let [red, green, blue, alpha] = color.to_be_bytes();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
