//! Shows a glTF file as an image inside an egui app, beside its settings: `egui [room.glb]`.

mod kit;

use anyhow::Result;
use egui::{CentralPanel, Panel, Rect, Sense, Slider, Ui};
use kit::Orbit;
use moodroom_renderer::{Exposure, Gpu, Renderer, Settings, ToneMapping, View, glam::Vec2};
use moodroom_window::{App, Frame, Window};
use wgpu::{FilterMode, TextureFormat, TextureView};

/// egui expects sRGB values in a texture that does not decode them.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

struct Editor {
    renderer: Renderer,
    view: View,
    orbit: Orbit,
    /// What the renderer draws into, and egui's name for it.
    picture: (TextureView, egui::TextureId),
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// egui's textures that the last frame was the last to use.
    spent: Vec<egui::TextureId>,
}

impl App for Editor {
    type Error = anyhow::Error;

    fn new(gpu: &Gpu, window: &Window, format: TextureFormat) -> Result<Self> {
        let scene = kit::scene_or(kit::still_life)?;
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        let picture = gpu.target("picture", [1, 1], FORMAT);
        let id = painter.register_native_texture(&gpu.device, &picture, FilterMode::Nearest);
        Ok(Self {
            renderer: Renderer::new(gpu, &scene)?,
            view: View::new(gpu, Settings { time_passes: true, ..Settings::default() }),
            orbit: Orbit::around(&scene),
            picture: (picture, id),
            input: egui_winit::State::new(Default::default(), egui::ViewportId::ROOT, window, None, None, None),
            painter,
            spent: Vec::new(),
        })
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        for event in frame.events {
            _ = self.input.on_window_event(frame.window, event);
        }
        let mut area = Rect::ZERO;
        let output = self.input.egui_ctx().clone().run_ui(self.input.take_egui_input(frame.window), |ui| {
            Panel::left("settings").exact_size(240.0).resizable(false).show(ui, |ui| self.settings_ui(ui));
            area = CentralPanel::default().frame(egui::Frame::NONE).show(ui, |ui| self.picture_ui(ui)).inner;
        });

        let size =
            [area.width(), area.height()].map(|points| (points * output.pixels_per_point).round().max(1.0) as u32);
        let (picture, id) = &mut self.picture;
        if size != [picture.texture().width(), picture.texture().height()] {
            *picture = frame.gpu.target("picture", size, FORMAT);
            self.painter.update_egui_texture_from_wgpu_texture(&frame.gpu.device, picture, FilterMode::Nearest, *id);
        }
        self.renderer.draw(frame.encoder, &mut self.view, &self.orbit.camera(), picture)?;
        self.paint(frame, output);
        Ok(())
    }
}

impl Editor {
    fn settings_ui(&mut self, ui: &mut Ui) {
        let Settings { exposure, bloom, grade, tone_mapping, ambient_occlusion, .. } = &mut self.view.settings;
        ui.add_space(8.0);
        ui.heading("Picture");
        ui.add(Slider::new(&mut grade.saturation, 0.0..=2.0).text("saturation"));
        ui.add(Slider::new(&mut grade.temperature, 3000.0..=12000.0).integer().text("kelvin"));
        ui.add(Slider::new(&mut grade.vignette, 0.0..=1.0).text("vignette"));
        ui.add(Slider::new(&mut bloom.intensity, 0.0..=0.5).text("bloom"));
        if let Exposure::Automatic { compensation } = exposure {
            ui.add(Slider::new(compensation, -3.0..=3.0).text("stops"));
        }
        ui.horizontal(|ui| {
            for curve in [ToneMapping::Neutral, ToneMapping::Aces, ToneMapping::AgX, ToneMapping::Clip] {
                ui.selectable_value(tone_mapping, curve, format!("{curve:?}"));
            }
        });
        ui.checkbox(ambient_occlusion, "ambient occlusion");

        ui.separator();
        ui.heading("Frame");
        ui.monospace(format!("{:<10}{:>6}", "triangles", self.view.statistics().triangles));
        for pass in self.view.pass_times() {
            ui.monospace(format!("{:<10}{:>6.2} ms", pass.name, pass.ms));
        }
    }

    /// Fills the rest of the window with the picture, and returns where that is.
    fn picture_ui(&mut self, ui: &mut Ui) -> Rect {
        let image = ui.add(egui::Image::new((self.picture.1, ui.available_size())).sense(Sense::drag()));
        self.orbit.turn(Vec2::from_array(image.drag_delta().into()));
        if image.hovered() {
            self.orbit.zoom(ui.input(|input| input.smooth_scroll_delta().y));
        }
        image.rect
    }

    /// As in any program that uses egui-wgpu.
    fn paint(&mut self, frame: &mut Frame, mut output: egui::FullOutput) {
        let Gpu { device, queue } = frame.gpu;
        self.input.handle_platform_output(frame.window, output.platform_output);
        self.spent.drain(..).for_each(|id| self.painter.free_texture(&id));
        self.spent.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: frame.size, pixels_per_point: output.pixels_per_point };
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        queue.submit(self.painter.update_buffers(device, queue, frame.encoder, &shapes, &screen));
        let pass = frame.pass(frame.target, wgpu::LoadOp::Clear(wgpu::Color::BLACK), None);
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
    }
}

fn main() -> Result<()> {
    kit::run::<Editor>("moodroom: egui")
}
