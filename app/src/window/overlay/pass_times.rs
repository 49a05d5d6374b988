//! What each pass of the last frame took.

use super::{
    layout::{COLUMN, GAP, Layout, MARGIN},
    page::{CAPTION, PADDING, PAPER, Page, ROUNDING, SMOKE, progress_on_smoke},
    words::tr,
};
use egui::{Align2, Color32, Rect, pos2, vec2};
use moodroom_renderer::PassTime;

const ROW: f32 = 16.0;
/// The room for a name on the left of a bar, and for a time on its right.
const LABELS: [f32; 2] = [78.0, 52.0];

#[derive(PartialEq)]
pub struct PassTimes {
    pub passes: Vec<PassTime>,
    /// The picture's, in pixels.
    pub size: [u32; 2],
}

/// Under the cards on the right, on the line y = `floor`.
pub fn card(page: &Page, layout: &Layout, PassTimes { passes, size: [width, height] }: &PassTimes, floor: f32) {
    let corner = pos2(layout.screen.right() - MARGIN, floor);
    let size = vec2(COLUMN, ROW * (passes.len().max(1) + 1) as f32 + 2.0 * GAP);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(corner, size);
    let inside = rect.shrink2(vec2(PADDING, GAP));
    page.painter.rect_filled(rect, ROUNDING, SMOKE);
    let row = |index: usize, name: String, ms: Option<f64>, color: Color32| {
        let y = inside.top() + ROW * (index as f32 + 0.5);
        page.text(pos2(inside.left(), y), Align2::LEFT_CENTER, name, CAPTION, color);
        let time = ms.map(|ms| format!("{ms:.*} ms", if ms < 10.0 { 2 } else { 1 })).unwrap_or_default();
        page.text(pos2(inside.right(), y), Align2::RIGHT_CENTER, time, CAPTION, color);
        Rect::from_x_y_ranges(inside.left() + LABELS[0]..=inside.right() - LABELS[1], y - 1.5..=y + 1.5)
    };
    let (total, faint) = (passes.iter().map(|pass| pass.ms).reduce(|a, b| a + b), PAPER.gamma_multiply(0.8));
    row(0, format!("{width} × {height}"), total, PAPER);
    if passes.is_empty() {
        row(1, tr("No times from the GPU"), None, faint);
    }
    for (index, pass) in passes.iter().enumerate() {
        let bar = row(index + 1, tr(pass.name), Some(pass.ms), faint);
        page.meter(bar, (pass.ms / total.unwrap_or_default().max(f64::EPSILON)) as f32, progress_on_smoke());
    }
}
