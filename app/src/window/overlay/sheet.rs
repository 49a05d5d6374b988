//! The sheet of paper that holds the open panel. It is as tall as its contents, and scrolls past the window's height.

use super::{
    layout::{BAR, GAP, Layout, MARGIN, SHEET},
    page::{LARGE, PADDING, PAPER, Page, ROUNDING, SHADOW},
};
use egui::{Align, Button, Frame, Rect, RichText, ScrollArea, Ui, Vec2, vec2};
use moodroom_studio::{Action, Panel};

pub fn show(page: &mut Page, layout: &Layout, panel: Panel, contents: impl FnOnce(&mut Ui, &mut Vec<Action>)) {
    let title = match panel {
        Panel::Music => "Music",
        Panel::Mood => "The reading",
        Panel::Video => "Video",
        Panel::Inspector => "Inspector",
    };
    let height = layout.screen.height() - 2.0 * MARGIN - BAR - GAP;
    let room = Rect::from_min_size(layout.screen.min + Vec2::splat(MARGIN), vec2(SHEET, height));
    let paper = Frame::new().fill(PAPER).corner_radius(ROUNDING).shadow(SHADOW).inner_margin(PADDING);
    let sheet = page.widgets(title, room, |ui, actions| {
        paper.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(title).size(LARGE));
                let close = ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                    ui.add(Button::new(RichText::new("Close  Esc").small().weak()).frame_when_inactive(false))
                });
                actions.extend(close.inner.clicked().then_some(Action::Toggle(panel)));
            });
            ScrollArea::vertical().auto_shrink([false, true]).animated(false).show(ui, |ui| contents(ui, actions));
        })
    });
    page.cards.push(sheet.response.rect);
}
