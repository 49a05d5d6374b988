//! The painter's tools: a row of marks and sliders, over a row of colours and commands.

mod marks;
mod mixer;

use super::{
    layout::{BAR, GAP, Layout, MARGIN},
    page::{ACCENT, CAPTION, FAINT_INK, INK, PAPER, Page, ROUNDING, RULE, SMOKE, capitalised},
    words::tr,
};
use crate::window::controls::TOOLS;
use egui::{
    Align, Align2, Button, Color32, CursorIcon, FontId, Id, Popup, PopupCloseBehavior, Pos2, Rect, RectAlign, Response,
    Rgba, Sense, Shape, Slider, Stroke, Ui, UiBuilder, Vec2, vec2,
};
use glam::Vec3;
use moodroom_studio::{Action, Paint, Palette};

const WIDTH: f32 = 698.0;
const INSET: Vec2 = vec2(10.0, 7.0);
const TOOL: Vec2 = vec2(49.0, 46.0);
const ROW: f32 = 30.0;
/// The room for the mixed colour, and for all the ready ones.
const WELL: f32 = 44.0;
const SWATCHES: f32 = 318.0;
/// Colours past these have no key.
const KEYS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "-", "="];

/// One frame of the bar.
struct Bar<'a> {
    palette: &'a Palette,
    actions: &'a mut Vec<Action>,
    /// What the pointer is on, and words for it.
    hint: Option<(Rect, String)>,
}

pub fn bar(page: &mut Page, layout: &Layout, palette: &Palette) {
    let rect = Align2::CENTER_BOTTOM.anchor_size(layout.screen.center_bottom() + Vec2::UP * MARGIN, vec2(WIDTH, BAR));
    page.card(rect);
    let inside = rect.shrink2(INSET);
    let (upper, lower) = (inside.with_max_y(inside.top() + TOOL.y), inside.with_min_y(inside.bottom() - ROW));
    page.painter.hline(inside.x_range(), upper.bottom().midpoint(lower.top()), Stroke::new(1.0, RULE));
    let hint = page.widgets("palette", inside, |ui, actions| {
        let mut bar = Bar { palette, actions, hint: None };
        let (tools, sliders) = upper.split_left_right_at_x(upper.left() + (TOOLS.len() + 1) as f32 * TOOL.x);
        let (colors, commands) = lower.split_left_right_at_x(lower.left() + WELL + SWATCHES);
        bar.tools(ui, tools);
        bar.sliders(ui, sliders.with_min_x(sliders.left() + 1.5 * GAP));
        bar.colors(ui, colors);
        let from_right = egui::Layout::right_to_left(Align::Center);
        bar.commands(&mut ui.new_child(UiBuilder::new().max_rect(commands).layout(from_right)));
        bar.hint.filter(|_| !Popup::is_any_open(ui.ctx()))
    });
    let warning = || (rect, format!("Not saved yet: {} waiting for the disk", palette.unsaved));
    if let Some((over, words)) = hint.as_ref().cloned().or((palette.unsaved > 0).then(warning)) {
        let text = page.paragraph(&tr(words), CAPTION + 1.0, PAPER, WIDTH, 1);
        let size = text.size() + vec2(2.0 * GAP, GAP);
        let middle = over.center().x.clamp(rect.left() + size.x / 2.0, rect.right() - size.x / 2.0);
        let strip = Align2::CENTER_BOTTOM.anchor_size(Pos2::new(middle, rect.top() - GAP / 2.0), size);
        page.painter.rect_filled(strip, ROUNDING, if hint.is_some() { SMOKE } else { ACCENT });
        page.painter.galley(strip.center() - text.size() / 2.0, text, PAPER);
    }
}

impl Bar<'_> {
    /// Says what a widget is for while the pointer is on it, and whether it was clicked.
    fn explain(&mut self, response: &Response, words: impl ToString) -> bool {
        if response.hovered() {
            response.ctx.set_cursor_icon(CursorIcon::PointingHand);
            self.hint = Some((response.rect, words.to_string()));
        }
        response.clicked()
    }

    fn tools(&mut self, ui: &Ui, row: Rect) {
        let (palette, painter) = (self.palette, ui.painter());
        // Pale paint would not show on paper.
        let paleness = (moodroom_assets::luminance(palette.color) - 0.5).max(0.0);
        let ink = shown(palette.color).lerp_to_gamma(INK, 0.6 * paleness);
        for (index, tool) in TOOLS.map(Some).into_iter().chain([None]).enumerate() {
            let rect = Rect::from_min_size(row.min + Vec2::RIGHT * TOOL.x * index as f32, TOOL - Vec2::X);
            let response = ui.interact(rect, Id::unique(("tool", index)), Sense::click());
            let is_chosen = tool == (!palette.is_picking).then_some(palette.tool);
            if is_chosen || response.hovered() {
                painter.rect_filled(rect, ROUNDING - 3, RULE.gamma_multiply(if is_chosen { 1.0 } else { 0.5 }));
            }
            marks::draw(painter, rect.center_top() + Vec2::DOWN * 16.5, tool, ink);
            let name = capitalised(tool.map_or("pick", |tool| tool.name()));
            let (font, color) = (FontId::proportional(CAPTION - 0.5), if is_chosen { INK } else { FAINT_INK });
            painter.text(rect.center_bottom() + Vec2::UP * 2.0, Align2::CENTER_BOTTOM, tr(&name), font, color);
            let words = tool
                .map_or("Pick a colour  ·  I, or the right button".into(), |_| format!("{name}  ·  F{}", index + 1));
            if self.explain(&response, words) {
                self.actions.push(Action::Paint(tool.map_or(Paint::Picker, Paint::Tool)));
            }
        }
    }

    fn sliders(&mut self, ui: &mut Ui, area: Rect) {
        let (mut radius, mut opacity) = (self.palette.radius, self.palette.opacity);
        let (upper, lower) = area.split_top_bottom_at_fraction(0.5);
        let size = Slider::new(&mut radius, Palette::RADII[0]..=Palette::RADII[1]).logarithmic(true);
        let response = slider(ui, upper, size, "Size", format!("{:.0} mm", 2000.0 * self.palette.radius));
        self.explain(&response, "Size  ·  [ and ]");
        self.actions.extend(
            (radius != self.palette.radius && response.changed()).then_some(Action::Paint(Paint::Radius(radius))),
        );
        let percent = format!("{:.0}%", 100.0 * self.palette.opacity);
        let response = slider(ui, lower, Slider::new(&mut opacity, 0.0..=1.0), "Opacity", percent);
        self.explain(&response, "Opacity  ·  Shift [ and Shift ]");
        self.actions.extend(response.changed().then_some(Action::Paint(Paint::Opacity(opacity))));
    }

    fn colors(&mut self, ui: &Ui, row: Rect) {
        let (palette, painter, edge) = (self.palette, ui.painter(), Stroke::new(1.0, Color32::from_black_alpha(40)));
        let well = Rect::from_min_size(row.min + vec2(2.0, 3.0), vec2(WELL - GAP, ROW - 6.0));
        painter.rect(well, ROUNDING - 3, shown(palette.color), edge, egui::StrokeKind::Inside);
        let mark = if moodroom_assets::luminance(palette.color) > 0.3 { INK } else { PAPER };
        let chevron = [vec2(-4.0, 2.0), vec2(0.0, -2.0), vec2(4.0, 2.0)].map(|corner| well.center() + corner);
        painter.add(Shape::line(chevron.into(), Stroke::new(1.5, mark)));
        let response = ui.interact(well, Id::unique("mixed colour"), Sense::click());
        self.explain(&response, "Mix any colour");
        let popup = Popup::from_toggle_button_response(&response).align(RectAlign::TOP_START).gap(TOOL.y + 2.0 * GAP);
        popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let mixed = mixer::show(ui, shown(palette.color)).map(|color| Rgba::from(color).to_array());
            self.actions.extend(mixed.map(|linear| Action::Paint(Paint::Color(Vec3::from_slice(&linear)))));
        });

        let width = SWATCHES / palette.brushes.len().max(KEYS.len()) as f32;
        for (index, (name, color)) in palette.brushes.iter().enumerate() {
            let rect = Rect::from_min_size(row.min + Vec2::RIGHT * (WELL + width * index as f32), vec2(width, ROW));
            let response = ui.interact(rect, Id::unique(("colour", index)), Sense::click());
            let radius = width * if response.hovered() { 0.39 } else { 0.35 };
            painter.circle(rect.center(), radius, shown(*color), edge);
            if *color == palette.color {
                painter.circle_stroke(rect.center(), 0.35 * width + 2.5, Stroke::new(1.5, INK));
            }
            let key = KEYS.get(index).map(|key| format!("  ·  {key}")).unwrap_or_default();
            if self.explain(&response, capitalised(name) + &key) {
                self.actions.push(Action::TakeBrush(index));
            }
        }
    }

    /// From right to left.
    fn commands(&mut self, ui: &mut Ui) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (1.0, vec2(7.0, 4.0));
        let (palette, quiet) = (self.palette, |label: &str| Button::new(tr(label)).frame_when_inactive(false));
        if self.explain(&ui.add(quiet("Done")), "Step back  ·  Esc") {
            self.actions.push(Action::Leave);
        }
        let response = ui.add(quiet(&format!("Canvas {}", palette.canvas[0])));
        self.explain(&response, "New and old canvases, and exports");
        Popup::menu(&response).align(RectAlign::TOP_END).gap(TOOL.y + 2.0 * GAP).show(|ui| self.canvases(ui));
        for (button, words, action) in [
            (
                Button::selectable(palette.shows_true_colors, tr("True colours")),
                "Colours with no light on them  ·  L",
                Action::Paint(Paint::TrueColors),
            ),
            (quiet("Redo"), "Redo  ·  Ctrl Shift Z", Action::Redo),
            (quiet("Undo"), "Undo  ·  Ctrl Z", Action::Undo),
        ] {
            let is_clicked = self.explain(&ui.add(button), words);
            self.actions.extend(is_clicked.then_some(action));
        }
    }

    fn canvases(&mut self, ui: &mut Ui) {
        let [place, count] = self.palette.canvas;
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        for (label, keys, is_possible, action) in [
            ("New canvas", "Ctrl N", true, Action::NewCanvas),
            ("Earlier canvas", "Ctrl [", place > 1, Action::Paint(Paint::Turn(-1))),
            ("Later canvas", "Ctrl ]", place < count, Action::Paint(Paint::Turn(1))),
            ("Fit the view", "Z", true, Action::Paint(Paint::Fit)),
            ("Export as PNG", "Ctrl E", self.palette.has_canvas, Action::Paint(Paint::ExportPicture)),
            ("Export the scene", "Ctrl Shift E", true, Action::Paint(Paint::ExportScene)),
        ] {
            let is_clicked = ui.add_enabled(is_possible, Button::new(tr(label)).shortcut_text(keys)).clicked();
            self.actions.extend(is_clicked.then_some(action));
        }
        ui.separator();
        ui.horizontal(|ui| (ui.add_space(8.0), ui.weak(tr("Drop a picture in to paint over it"))));
    }
}

fn slider(ui: &mut Ui, row: Rect, slider: Slider, name: &str, value: String) -> Response {
    const LABEL: f32 = 52.0;
    let font = FontId::proportional(CAPTION);
    ui.painter().text(row.left_center(), Align2::LEFT_CENTER, tr(name), font.clone(), FAINT_INK);
    ui.painter().text(row.right_center() + Vec2::LEFT * 2.0, Align2::RIGHT_CENTER, value, font, INK);
    let rail = row.shrink2(vec2(LABEL, 3.0));
    let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rail));
    (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (rail.width(), rail.height());
    ui.add(slider.show_value(false).handle_shape(egui::style::HandleShape::Circle))
}

fn shown(linear: Vec3) -> Color32 {
    Rgba::from_rgb(linear.x, linear.y, linear.z).into()
}

/// The brush's rim, in pixels. Light on dark, so that it shows on any paint.
pub fn outline(page: &mut Page, layout: &Layout, pointer: glam::Vec2, rim: &[glam::Vec2]) {
    if !page.cards.iter().any(|card| card.contains(layout.point(pointer))) {
        for stroke in
            [Stroke::new(2.5, Color32::from_black_alpha(110)), Stroke::new(1.0, Color32::from_white_alpha(230))]
        {
            page.painter.add(Shape::closed_line(rim.iter().map(|&pixel| layout.point(pixel)).collect(), stroke));
        }
        page.set_cursor(CursorIcon::Crosshair);
    }
}
