//! Rows of a label and a widget, each of which sets one field.

use crate::window::overlay::{
    gizmo::AXIS_COLORS,
    page::{ACCENT, capitalised},
    words::tr,
};
use egui::{Align, Button, DragValue, Label, Layout, RichText, Slider, SliderClamping, Stroke, Ui, vec2};
use glam::Vec3;
use moodroom_assets::scene_file::{Edit, Setting, Subject};
use moodroom_studio::Inspect;
use std::ops::RangeInclusive;

/// In points.
const LABEL: f32 = 76.0;
const NUMBER: f32 = 54.0;
pub const ROW: f32 = 22.0;
const GAP: f32 = 4.0;

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    pub subject: Subject,
    pub orders: &'a mut Vec<Inspect>,
}

impl Form<'_> {
    /// The widget gives a setting when it is changed.
    pub fn row(&mut self, label: &str, field: &str, widget: impl FnOnce(&mut Ui) -> Option<Setting>) {
        let row = self.ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            ui.spacing_mut().button_padding.x = 2.0;
            ui.allocate_ui_with_layout(vec2(LABEL, ROW), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_width(LABEL);
                ui.add(Label::new(RichText::new(capitalised(&tr(label))).weak()).truncate());
            });
            widget(ui)
        });
        self.orders.extend(row.inner.map(|it| Inspect::Edit(Edit::Set(self.subject.clone(), field.into(), it))));
    }

    pub fn slider(&mut self, label: &str, field: &str, value: f32, range: RangeInclusive<f32>) {
        self.row(label, field, |ui| slider(ui, value, range, false).map(Setting::Number));
    }

    /// For a light, which spans many powers of ten.
    pub fn brightness(&mut self, label: &str, field: &str, value: f32, most: f32) {
        self.row(label, field, |ui| slider(ui, value, 0.0..=most, true).map(Setting::Number));
    }

    /// One box for each number. `speed` is how much a point of dragging adds.
    pub fn numbers(&mut self, label: &str, field: &str, values: &[f32], speed: f32) {
        self.row(label, field, |ui| {
            let (mut values, mut has_changed) = (values.to_vec(), false);
            let (is_vector, count) = (values.len() == AXIS_COLORS.len(), values.len() as f32);
            let size = vec2((ui.available_width() + GAP) / count - GAP, ROW);
            for (axis, value) in values.iter_mut().enumerate() {
                let response = ui.add_sized(size, number(value).speed(speed));
                has_changed |= response.changed();
                if is_vector {
                    let rect = response.rect.shrink2(vec2(5.0, 0.5));
                    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.5, AXIS_COLORS[axis]));
                }
            }
            has_changed.then(|| if let [one] = values[..] { Setting::Number(one) } else { Setting::Numbers(values) })
        });
    }

    pub fn color(&mut self, label: &str, field: &str, color: Vec3) {
        self.row(label, field, |ui| swatch(ui, color).map(Setting::Color));
    }

    pub fn flag(&mut self, label: &str, field: &str, mut flag: bool) {
        self.row(label, field, |ui| ui.checkbox(&mut flag, "").changed().then_some(Setting::Flag(flag)));
    }
}

fn number(value: &mut f32) -> DragValue<'_> {
    let short = |number: f64, _| {
        let scale = if number.abs() < 100.0 { 1000.0 } else { 1.0 };
        ((number * scale).round() / scale + 0.0).to_string()
    };
    DragValue::new(value).custom_formatter(short).update_while_editing(false)
}

/// The new value, if it was changed. One that is typed may lie outside the range.
pub fn slider(ui: &mut Ui, mut value: f32, range: RangeInclusive<f32>, is_logarithmic: bool) -> Option<f32> {
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER - 2.0 * GAP;
    let speed = if is_logarithmic { value.max(1.0) } else { range.end() - range.start() } / 200.0;
    let rail = Slider::new(&mut value, range).show_value(false).logarithmic(is_logarithmic).smallest_positive(0.1);
    let has_slid = ui.add(rail.clamping(SliderClamping::Never)).changed();
    ui.add_space(GAP);
    (ui.add_sized(vec2(NUMBER, ROW), number(&mut value).speed(speed)).changed() || has_slid).then_some(value)
}

/// The new linear colour, if it was changed.
pub fn swatch(ui: &mut Ui, color: Vec3) -> Option<Vec3> {
    let mut channels = color.clamp(Vec3::ZERO, Vec3::ONE).to_array();
    ui.spacing_mut().interact_size = vec2(ui.available_width(), ROW - GAP);
    ui.color_edit_button_rgb(&mut channels).changed().then_some(channels.into())
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP);
    ui.label(RichText::new(tr(text).to_uppercase()).size(10.5).extra_letter_spacing(0.8).weak());
}

/// Whether it was clicked.
pub fn link(ui: &mut Ui, text: &str) -> bool {
    ui.add(Button::new(RichText::new(text).small().color(ACCENT)).frame(false).truncate()).clicked()
}
