//! What is drawn over the scene, with egui.

pub mod gizmo;
mod guidance;
mod guide;
mod inspector_panel;
mod layout;
pub mod marker;
mod mood;
mod mood_panel;
mod music_panel;
mod page;
mod palette;
pub mod pass_times;
mod player;
mod settings_panel;
mod sheet;
mod theme;
mod video;
mod video_panel;
mod weather_panel;
mod widgets;
mod words;

use egui::{ViewportId, epaint::ClippedPrimitive};
use egui_system_font_provider::SystemFontProvider;
use glam::Vec2;
use layout::Layout;
use moodroom_renderer::Gpu;
use moodroom_studio::{Action, Clearing, Interface, Mode, Panel};
use page::Page;
use std::sync::Arc;
use winit::{event::WindowEvent, window::Window};

/// All that the overlay depends on. Lengths are in pixels.
#[derive(PartialEq)]
pub struct Shown {
    pub interface: Interface,
    /// Where the mouse points, unless it is captured or elsewhere.
    pub pointer: Option<Vec2>,
    /// The outline of the brush on what is under the pointer.
    pub brush_rim: Vec<Vec2>,
    /// The outline of the ring at the end of a walk.
    pub marker: Option<Vec<Vec2>>,
    /// What the inspector draws in the view, and the properties that it offers.
    pub gizmo: gizmo::Gizmo,
    pub declared: inspector_panel::Declared,
    pub pass_times: Option<pass_times::PassTimes>,
    /// Whether the scene has yet to be drawn.
    pub is_opening: bool,
}

pub struct Overlay {
    window: Arc<Window>,
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    monitor: video::Monitor,
    layout: Layout,
    /// What the last frame showed, unless another is needed anyway.
    shown: Option<Shown>,
    /// Where its cards lay, in points.
    cards: Vec<egui::Rect>,
}

impl Overlay {
    pub fn new(window: &Arc<Window>, gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (scale, side) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let context = egui::Context::default();
        theme::apply(&context);
        // Chinese, as in the names of tracks, comes from the system's fonts.
        context.add_font_provider(Arc::new(SystemFontProvider::new().with_locale(Some("zh-CN"))));
        let mut overlay = Self {
            input: egui_winit::State::new(context, ViewportId::ROOT, window, Some(scale), None, Some(side)),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            monitor: video::Monitor::default(),
            layout: Layout::default(),
            shown: None,
            cards: Vec::new(),
            window: window.clone(),
        };
        overlay.lay_out();
        overlay
    }

    /// The keys are the studio's, unless a field is being typed in.
    pub fn notice(&mut self, event: &WindowEvent, is_mouse_captured: bool) {
        match event {
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.lay_out(),
            WindowEvent::MouseInput { state, .. } if !(is_mouse_captured && state.is_pressed()) => self.shown = None,
            WindowEvent::Touch(_) => self.shown = None,
            WindowEvent::MouseWheel { .. } if !is_mouse_captured => self.shown = None,
            WindowEvent::KeyboardInput { .. } | WindowEvent::Ime(_) if self.is_typing() => self.shown = None,
            WindowEvent::CursorMoved { .. } if !is_mouse_captured => {}
            WindowEvent::CursorLeft { .. } | WindowEvent::ModifiersChanged(_) | WindowEvent::Focused(_) => {}
            _ => return,
        }
        _ = self.input.on_window_event(&self.window, event);
    }

    /// Takes the video's newest frame.
    pub fn show_video(&mut self, gpu: &Gpu, keyed: Option<&wgpu::TextureView>, interface: &Interface) {
        self.monitor.show(gpu, &mut self.renderer, keyed, video::height(&self.layout, interface));
        self.monitor.publish(self.input.egui_ctx());
    }

    pub fn is_typing(&self) -> bool {
        self.input.egui_ctx().text_edit_focused()
    }

    pub fn clearing(&self) -> Clearing {
        self.layout.clearing()
    }

    /// Whether a card lies under a pixel.
    pub fn covers(&self, pixel: Vec2) -> bool {
        self.cards.iter().any(|card| card.contains(self.layout.point(pixel)))
    }

    pub fn differs_from(&self, shown: &Shown) -> bool {
        self.shown.as_ref() != Some(shown)
    }

    /// Gives the buttons that were clicked.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        shown: Shown,
    ) -> Vec<Action> {
        let (context, mut actions) = (self.input.egui_ctx().clone(), Vec::new());
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            let mut page = Page::new(ui, shown.pointer.is_some());
            compose(&mut page, &self.layout, &shown);
            actions.append(&mut page.actions);
            self.cards = page.cards;
        });
        if shown.pointer.is_none() {
            // Any other icon would show a captured pointer again.
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.input.handle_platform_output(&self.window, output.platform_output);
        let is_settled = output.viewport_output.values().all(|viewport| !viewport.repaint_delay.is_zero());
        self.shown = is_settled.then_some(shown);

        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        self.paint(gpu, encoder, target, &context.tessellate(output.shapes, output.pixels_per_point));
        actions
    }

    fn lay_out(&mut self) {
        let (size, scale) = (self.window.inner_size(), self.window.scale_factor() as f32);
        if size.width > 0 && size.height > 0 {
            self.layout = Layout::new([size.width, size.height], scale);
            self.input.egui_ctx().options_mut(|options| options.zoom_factor = self.layout.pixels_per_point / scale);
        }
    }

    fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        meshes: &[ClippedPrimitive],
    ) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: self.layout.pixels_per_point };
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, meshes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), meshes, &screen);
    }
}

fn compose(page: &mut Page, layout: &Layout, shown: &Shown) {
    let Interface { mode, prompt, panel, palette, mood, music, bake, notices, inspector, .. } = &shown.interface;
    words::speak(shown.interface.language);
    if shown.is_opening {
        return guidance::curtain(page, layout);
    }
    shown.interface.video.iter().for_each(|face| video::overlay(page, layout, face));
    shown.marker.iter().for_each(|outline| marker::draw(page, layout, outline));
    shown.gizmo.draw(page, layout);
    let player = player::card(page, layout.column(), music);
    let (critique, with_scores) = (&shown.interface.critique, *mode == Mode::Painting || shown.pointer.is_some());
    mood::card(page, player.left_bottom() + egui::vec2(0.0, layout::GAP), mood.as_ref(), critique, with_scores);
    match mode {
        Mode::Painting => {
            palette::bar(page, layout, palette);
            shown.pointer.into_iter().for_each(|pointer| palette::outline(page, layout, pointer, &shown.brush_rim));
        }
        _ if panel.is_some() => {}
        _ => {
            guidance::crosshair(page, layout, prompt.as_deref());
            guidance::hints(page, layout, shown.pointer.is_some());
        }
    }
    let bar = if *mode == Mode::Painting { layout::BAR } else { guidance::HINTS };
    let floor = layout.screen.bottom() - layout::MARGIN - bar - layout::GAP;
    if let Some(step) = shown.interface.guide.filter(|_| panel.is_none()) {
        guide::card(page, layout, step, floor);
    }
    shown.pass_times.iter().for_each(|times| pass_times::card(page, layout, times, floor));
    if let Some(panel) = *panel {
        sheet::show(page, layout, panel, |ui, actions| match panel {
            Panel::Music => music_panel::show(ui, music, actions),
            Panel::Mood => mood_panel::show(ui, mood.as_ref(), critique, actions),
            Panel::Video => video_panel::show(ui, shown.interface.video.as_ref(), actions),
            Panel::Settings => settings_panel::show(ui, shown.interface.preferences.as_ref(), actions),
            Panel::Weather => shown.interface.weather.iter().for_each(|face| weather_panel::show(ui, face, actions)),
            Panel::Inspector => inspector_panel::show(ui, inspector.as_deref(), &shown.declared, actions),
        });
    }
    guidance::notices(page, layout, panel.is_some(), *bake, notices);
}
