//! The inspector's sheet: saving and undoing at its head, and under that one of three pages.

mod form;
mod light;
mod materials;
mod things;

use super::{
    page::{ACCENT, INK, PAPER, RULE},
    words::tr,
};
use egui::{Align, Button, Frame, Label, Layout, RichText, Stroke, Ui, vec2};
use moodroom_assets::MaterialId;
use moodroom_renderer::PropertyInfo;
use moodroom_studio::{Action, Inspect, Inspector};

/// The properties that each custom material's shader declares.
pub type Declared = Vec<(MaterialId, Vec<PropertyInfo>)>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Things,
    Light,
    Materials,
}

/// Where the reader is in the sheet.
#[derive(Clone, Default)]
struct Bookmark {
    tab: Tab,
    search: String,
    material: String,
}

pub fn show(ui: &mut Ui, face: Option<&Inspector>, declared: &Declared, actions: &mut Vec<Action>) {
    let Some(face) = face else {
        ui.weak(tr("This scene was not read from a file."));
        return;
    };
    let (id, mut orders) = (egui::Id::unique("inspector"), Vec::new());
    let mut bookmark: Bookmark = ui.data_mut(|data| data.get_temp(id)).unwrap_or_default();
    head(ui, face, &mut orders);
    banners(ui, face, &mut orders);
    tabs(ui, &mut bookmark.tab);
    match bookmark.tab {
        Tab::Things => things::show(ui, face, &mut bookmark, &mut orders),
        Tab::Light => light::show(ui, face, &mut orders),
        Tab::Materials => materials::show(ui, face, declared, &mut bookmark.material, &mut orders),
    }
    // Each press on the sheet begins a new step to undo.
    let ends_gesture = ui.input(|input| input.pointer.any_pressed()) && ui.ui_contains_pointer();
    actions.extend(ends_gesture.then_some(Inspect::Settle).into_iter().chain(orders).map(Action::Inspect));
    ui.data_mut(|data| data.insert_temp(id, bookmark));
}

fn head(ui: &mut Ui, face: &Inspector, orders: &mut Vec<Inspect>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let is_saved = face.is_saved && !face.is_busy;
            let save = match is_saved {
                true => Button::new(tr("Saved")),
                false => Button::new(RichText::new(tr("Save")).color(PAPER)).fill(ACCENT),
            };
            for (button, can, key, order) in [
                (save.min_size(vec2(54.0, 0.0)), !is_saved, "Ctrl+S", Inspect::Save),
                (Button::new(tr("Redo")), face.can_redo, "Ctrl+Shift+Z", Inspect::Redo),
                (Button::new(tr("Undo")), face.can_undo, "Ctrl+Z", Inspect::Undo),
            ] {
                orders.extend(ui.add_enabled(can, button).on_hover_text(key).clicked().then_some(order));
            }
            let title = RichText::new(&face.title).small().weak();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if face.has_original {
                    let back = form::link(ui, &tr("Back to the original"));
                    orders.extend(back.then_some(Inspect::Original));
                } else {
                    ui.add(Label::new(title).truncate());
                }
            });
        });
    });
}

fn banners(ui: &mut Ui, face: &Inspector, orders: &mut Vec<Inspect>) {
    let banner = Frame::new().fill(PAPER.lerp_to_gamma(ACCENT, 0.13)).corner_radius(6).inner_margin(8);
    if let Some(fault) = &face.fault {
        banner.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(tr("The file is broken, so this is its last sound state.")).small().color(ACCENT));
            ui.small(fault);
        });
    }
    if face.has_aside {
        banner.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.small(tr("Unsaved edits were set aside. Restoring them replaces any later changes to the same files."));
            ui.horizontal(|ui| {
                orders.extend(ui.button(tr("Restore")).clicked().then_some(Inspect::Restore));
                orders.extend(form::link(ui, &tr("Discard")).then_some(Inspect::Discard));
            });
        });
    }
}

fn tabs(ui: &mut Ui, open: &mut Tab) {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let size = vec2(ui.available_width() / 3.0, 26.0);
        let mut under = egui::Rect::NOTHING;
        for (tab, name) in [(Tab::Things, "Things"), (Tab::Light, "Light"), (Tab::Materials, "Materials")] {
            let text = if tab == *open { RichText::new(tr(name)).color(INK) } else { RichText::new(tr(name)).weak() };
            let response = ui.add_sized(size, Button::new(text).frame(false));
            *open = if response.clicked() { tab } else { *open };
            under = if tab == *open { response.rect } else { under };
        }
        under
    });
    let (whole, y) = (row.response.rect, row.response.rect.bottom());
    ui.painter().hline(whole.x_range(), y, Stroke::new(1.0, RULE));
    ui.painter().hline(row.inner.x_range(), y, Stroke::new(2.0, ACCENT));
    ui.add_space(4.0);
}
