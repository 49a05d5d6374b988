//! The guide's card, above the hints or the palette.

use super::{
    layout::{GAP, Layout, MARGIN},
    page::{BODY, CAPTION, PADDING, PAPER, Page, ROUNDING, SMOKE, progress_on_smoke},
    words::tr,
};
use egui::{Align2, Vec2, pos2, vec2};
use moodroom_studio::GuideStep;

const WIDTH: f32 = 236.0;
const FOOT: f32 = 22.0;

/// It stands on the line y = `floor`.
pub fn card(page: &Page, layout: &Layout, step: GuideStep, floor: f32) {
    let words = match step {
        GuideStep::Look => "Welcome. Move the mouse to look around.",
        GuideStep::Walk => "Walk with W A S D, or click where you want to go.",
        GuideStep::Approach => "Walk up to the easel and press E, or press P to paint whatever you see.",
        GuideStep::Paint => "Choose a colour below, and drag to paint.",
        GuideStep::Listen => "The room answers your painting with music and light. Press Esc to step back and see.",
    };
    let text = page.paragraph(&tr(words), BODY, PAPER, WIDTH - 2.0 * PADDING, 4);
    let size = vec2(WIDTH, text.size().y + FOOT + 2.0 * GAP);
    let rect = Align2::LEFT_BOTTOM.anchor_size(pos2(layout.screen.left() + MARGIN, floor), size);
    let inside = rect.shrink2(vec2(PADDING, GAP));
    page.painter.rect_filled(rect, ROUNDING, SMOKE);
    page.painter.galley(inside.min, text, PAPER);
    let [to_come, done] = progress_on_smoke();
    for (index, other) in GuideStep::ALL.into_iter().enumerate() {
        let color = if other <= step { done } else { to_come };
        let first = inside.left_bottom() + vec2(3.0, -7.0);
        page.painter.circle_filled(first + Vec2::RIGHT * 11.0 * index as f32, 3.0, color);
    }
    page.text(inside.right_bottom(), Align2::RIGHT_BOTTOM, tr("Skip  Enter"), CAPTION, PAPER.gamma_multiply(0.75));
}
