//! The card that shows the painting's emotion.

use super::{
    layout::COLUMN,
    page::{CAPTION, FAINT_INK, INK, PADDING, Page, RULE, TITLE, capitalised},
};
use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use moodroom_ml::Emotion;
use moodroom_studio::{Mood, emotion_color};

const HEADING: f32 = 56.0;
const ROW: f32 = 18.0;
/// The room for a name on the left of a bar, and for a percentage on its right.
const LABELS: [f32; 2] = [80.0, 34.0];

/// Without its scores, it leaves more of the room to be seen.
pub fn card(page: &mut Page, corner: Pos2, mood: &Mood, with_scores: bool) {
    let rows: &[_] = if with_scores { &Emotion::ALL } else { &[] };
    let height = HEADING + ROW * rows.len() as f32 + if with_scores { 24.0 } else { 18.0 };
    let rect = Rect::from_min_size(corner, vec2(COLUMN, height));
    let (inside, chief) = (rect.shrink(PADDING), mood.emotion);
    let color = |emotion| {
        let [red, green, blue] = emotion_color(emotion);
        Color32::from_rgb(red, green, blue)
    };
    page.card(rect);
    page.text(inside.min, Align2::LEFT_TOP, "The room feels", CAPTION, FAINT_INK);
    let title = if chief == Emotion::Other { "Undecided".into() } else { capitalised(chief.name()) };
    page.text(inside.min + vec2(0.0, 16.0), Align2::LEFT_TOP, title, TITLE, color(chief).lerp_to_gamma(INK, 0.2));

    for (row, &emotion) in rows.iter().enumerate() {
        let (y, score) = (inside.top() + HEADING + ROW * (row as f32 + 0.5), mood.reading.score(emotion));
        let ink = if emotion == chief { INK } else { FAINT_INK };
        page.text(pos2(inside.left(), y), Align2::LEFT_CENTER, emotion, CAPTION, ink);
        page.text(pos2(inside.right(), y), Align2::RIGHT_CENTER, format!("{:.0}%", 100.0 * score), CAPTION, ink);
        let bar = Rect::from_x_y_ranges(inside.left() + LABELS[0]..=inside.right() - LABELS[1], y - 2.0..=y + 2.0);
        page.meter(bar, score, [RULE, color(emotion)]);
    }
}
