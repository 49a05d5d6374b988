//! The sheet of paper that holds the open panel. It is as tall as its contents, and scrolls past the window's height.

use super::{
    layout::{BAR, GAP, Layout, MARGIN, SHEET},
    page::{LARGE, PADDING, PAPER, Page, ROUNDING, SHADOW},
    words::tr,
};
use egui::{Align, Button, Frame, Margin, Rect, RichText, ScrollArea, Ui, Vec2, vec2};
use moodroom_studio::{Action, Panel};

/// The scroll bar lies in this much of the right margin, clear of the contents.
const GUTTER: f32 = 12.0;

pub fn show(page: &mut Page, layout: &Layout, panel: Panel, contents: impl FnOnce(&mut Ui, &mut Vec<Action>)) {
    let title = match panel {
        Panel::Music => "Music",
        Panel::Mood => "The reading",
        Panel::Video => "Video",
        Panel::Weather => "Weather",
        Panel::Inspector => "Inspector",
        Panel::Settings => "Settings",
    };
    let height = layout.screen.height() - 2.0 * MARGIN - BAR - GAP;
    let room = Rect::from_min_size(layout.screen.min + Vec2::splat(MARGIN), vec2(SHEET, height));
    let margin = Margin { right: (PADDING - GUTTER) as i8, ..PADDING.into() };
    let paper = Frame::new().fill(PAPER).corner_radius(ROUNDING).shadow(SHADOW).inner_margin(margin);
    let sheet = page.widgets(title, room, |ui, actions| {
        paper.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(tr(title)).size(LARGE));
                let close = ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(GUTTER);
                    ui.add(Button::new(RichText::new(tr("Close  Esc")).small().weak()).frame_when_inactive(false))
                });
                actions.extend(close.inner.clicked().then_some(Action::Toggle(panel)));
            });
            ScrollArea::vertical().auto_shrink([false, true]).animated(false).show(ui, |ui| {
                ui.set_max_width(ui.available_width() - GUTTER);
                contents(ui, actions);
            });
        })
    });
    page.cards.push(sheet.response.rect);
}
