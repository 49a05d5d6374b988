//! The painter's tools.

use super::{
    layout::{BAR, GAP, Layout, MARGIN},
    page::{ACCENT, BODY, BUTTON_HEIGHT, INK, Page, RULE},
};
use egui::{Align2, Color32, Pos2, Rgba, Stroke, Vec2, vec2};
use moodroom_studio::{Action, Palette};

/// A swatch's width, if there is room.
const SWATCH: f32 = 36.0;
/// Brushes past these have no key.
const KEYS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "-", "="];
/// Each tool's label, key, width and action.
const TOOLS: [(&str, &str, f32, Action); 6] = [
    ("Finer", "[", 46.0, Action::Widen(-1.0)),
    ("Wider", "]", 50.0, Action::Widen(1.0)),
    ("Undo", "Ctrl Z", 52.0, Action::Undo),
    ("Redo", "Ctrl Y", 52.0, Action::Redo),
    ("New", "Ctrl N", 52.0, Action::NewCanvas),
    ("Back", "Esc", 48.0, Action::Leave),
];

pub fn bar(page: &mut Page, layout: &Layout, palette: &Palette) {
    let inset = (BAR - BUTTON_HEIGHT) / 2.0;
    let (count, rest) = (palette.brushes.len() as f32, TOOLS.iter().map(|tool| tool.2).sum::<f32>() + 4.0 * GAP);
    let swatch = SWATCH.min((layout.screen.width() - 2.0 * MARGIN - rest) / count);
    let rect = Align2::CENTER_BOTTOM
        .anchor_size(layout.screen.center_bottom() + Vec2::UP * MARGIN, vec2(swatch * count + rest, BAR));
    page.card(rect);

    let mut corner = rect.min + vec2(GAP, inset);
    for (index, (_, color)) in palette.brushes.iter().enumerate() {
        let face = page.button(corner, swatch, KEYS.get(index).unwrap_or(&""), Action::TakeBrush(index));
        let (radius, color) = (0.29 * swatch, Rgba::from_rgb(color.x, color.y, color.z));
        page.painter.circle(face, radius, color, Stroke::new(1.0, Color32::from_black_alpha(40)));
        if index == palette.chosen {
            page.painter.circle_stroke(face, radius + 3.0, Stroke::new(1.5, INK));
        }
        corner.x += swatch;
    }
    page.painter.vline(corner.x + GAP, rect.shrink(GAP).y_range(), Stroke::new(1.0, RULE));
    corner.x += 2.0 * GAP;
    for (label, key, width, action) in TOOLS {
        let asks = action == Action::NewCanvas && palette.confirms_new_canvas;
        let (label, color) = if asks { ("Sure?", ACCENT) } else { (label, INK) };
        let face = page.button(corner, width, key, action);
        page.text(face, Align2::CENTER_CENTER, label, BODY, color);
        corner.x += width;
    }
}

/// Light on dark, so that it shows on any paint.
pub fn outline(page: &mut Page, pointer: Pos2, radius: f32) {
    if !page.cards.iter().any(|card| card.contains(pointer)) {
        page.painter.circle_stroke(pointer, radius, Stroke::new(2.5, Color32::from_black_alpha(110)));
        page.painter.circle_stroke(pointer, radius + 0.75, Stroke::new(1.0, Color32::from_white_alpha(230)));
        page.set_cursor(egui::CursorIcon::Crosshair);
    }
}
