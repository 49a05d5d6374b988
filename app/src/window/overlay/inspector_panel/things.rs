//! The list of things, and the fields, overrides and parts of the one that is picked.

use super::{
    Bookmark, Tab,
    form::{Form, ROW, heading, link},
};
use crate::window::overlay::{
    page::{ACCENT, LARGE, PAPER, RULE, capitalised},
    widgets::note,
    words::tr,
};
use egui::{Align, Button, Frame, Label, Layout, RichText, TextEdit, Ui, vec2};
use glam::Vec3;
use moodroom_assets::{
    LightKind,
    scene_file::{Address, Edit, Override, Subject},
};
use moodroom_studio::{Inspect, Inspector, Selection};

/// A longer list is cut short, and is narrowed by searching.
const MOST_ROWS: usize = 150;
/// A list is searchable from this many rows.
const LONG: usize = 12;

pub fn show(ui: &mut Ui, face: &Inspector, bookmark: &mut Bookmark, orders: &mut Vec<Inspect>) {
    let Some(selection @ Selection { entry, .. }) = &face.selection else {
        note(ui, "Click a thing to pick it, and drag it to move it.");
        return list(ui, &face.entries, &mut bookmark.search, orders);
    };
    let back = format!("‹ {}", capitalised(selection.holder.as_deref().unwrap_or(&tr("all things"))));
    orders.extend(link(ui, &back).then(|| Inspect::Select(entry.holder.clone())));
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(entry.kind).small().weak())
                .on_hover_text(entry.prefab.as_deref().unwrap_or(entry.kind));
            let name = Label::new(RichText::new(capitalised(&entry.name)).size(LARGE)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
    fields(Form { ui, subject: Subject::Entry(selection.address.clone()), orders }, selection);

    let is_own = |name: &&String| face.materials.iter().any(|(_, material)| material.name == **name);
    let materials = Vec::from_iter(selection.materials.iter().filter(is_own));
    if !materials.is_empty() {
        heading(ui, "Materials");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for name in materials.into_iter().filter(|name| ui.button(RichText::new(*name).small()).clicked()) {
                (bookmark.tab, bookmark.material) = (Tab::Materials, name.clone());
            }
        });
    }
    if !selection.overrides.is_empty() {
        heading(ui, "Overrides");
        selection.overrides.iter().take(MOST_ROWS).for_each(|change| override_card(ui, change, orders));
    }
    if !entry.inner.is_empty() {
        heading(ui, "Parts");
        list(ui, &entry.inner, &mut bookmark.search, orders);
    }
}

fn fields(mut form: Form, Selection { entry, .. }: &Selection) {
    form.numbers("place", "at", &entry.at.to_array(), 0.005);
    form.numbers("turn", "turn", &entry.turn.to_array(), 0.5);
    let is_even = entry.scale.abs_diff_eq(Vec3::splat(entry.scale.x), 1e-5);
    form.numbers("scale", "scale", &entry.scale.to_array()[..if is_even { 1 } else { 3 }], 0.005);
    if let Some(light) = entry.light {
        let unit = match light.kind {
            LightKind::Directional => "lux",
            LightKind::Point | LightKind::Spot { .. } => "candela",
            LightKind::Rectangle { .. } => "nits",
        };
        form.brightness(unit, "intensity", light.intensity, 1e5);
        if let (LightKind::Spot { inner, outer }, "light") = (light.kind, entry.kind) {
            form.numbers("cone", "cone", &[inner, outer].map(f32::to_degrees), 0.25);
        }
    }
    if entry.light.is_some() || !matches!(entry.kind, "model" | "node" | "mark" | "unwalkable") {
        form.color("colour", "color", entry.color.unwrap_or(Vec3::ONE));
    }
    form.flag("hidden", "hidden", entry.hidden);
}

fn override_card(ui: &mut Ui, change: &Override, orders: &mut Vec<Inspect>) {
    let card = Frame::new().fill(PAPER.lerp_to_gamma(RULE, 0.5)).corner_radius(6).inner_margin(vec2(10.0, 5.0));
    let card = card.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                orders.extend(link(ui, &tr("Revert")).then(|| Inspect::Edit(Edit::Revert(change.clone()))));
                orders.extend(
                    (change.can_apply && link(ui, &tr("Apply"))).then(|| Inspect::Edit(Edit::Apply(change.clone()))),
                );
                let path = Label::new(change.path.replace('/', " › ")).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(path));
            });
        });
        ui.add(Label::new(RichText::new(format!("{} = {}", change.field, change.value)).small().weak()).truncate());
    });
    let edge = card.response.rect.shrink2(vec2(0.0, 5.0));
    ui.painter().rect_filled(edge.with_max_x(edge.left() + 2.5), 1, ACCENT);
}

fn list(ui: &mut Ui, entries: &[(String, Address)], search: &mut String, orders: &mut Vec<Inspect>) {
    let mut wanted = String::new();
    if entries.len() > LONG {
        ui.add(TextEdit::singleline(search).hint_text(tr("Find by name")).desired_width(f32::INFINITY));
        wanted = search.to_lowercase();
    }
    let mut found = entries.iter().filter(|(name, _)| wanted.is_empty() || name.to_lowercase().contains(&wanted));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, address) in found.by_ref().take(MOST_ROWS) {
            let row = Button::new(capitalised(name)).right_text(RichText::new("›").weak()).frame_when_inactive(false);
            if ui.add(row.truncate().min_size(vec2(ui.available_width(), ROW))).clicked() {
                orders.push(Inspect::Select(Some(address.clone())));
                search.clear();
            }
        }
    });
    if let more @ 1.. = found.count() {
        note(ui, &format!("and {more} more"));
    }
}
