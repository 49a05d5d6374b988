//! The card that shows the painting's emotion, which model read it, and the offer of a better one.

use super::{
    layout::COLUMN,
    page::{ACCENT, CAPTION, FAINT_INK, INK, PADDING, Page, RULE, TITLE, capitalised},
    words::tr,
};
use egui::{Align2, Button, Color32, Pos2, Rect, RichText, pos2, vec2};
use moodroom_ml::Emotion;
use moodroom_studio::{Action, Critique, Mood, MoodAction, Panel, Siglip, emotion_color};

const HEADING: f32 = 52.0;
const ROW: f32 = 16.0;
const LINK: f32 = 20.0;
/// The room for a name on the left of a bar, and for a percentage on its right.
const LABELS: [f32; 2] = [80.0, 34.0];

pub fn color(emotion: Emotion) -> Color32 {
    let [red, green, blue] = emotion_color(emotion);
    Color32::from_rgb(red, green, blue)
}

pub fn model_title(mood: &Mood) -> &str {
    match mood.reading.model.as_str() {
        "builtin" => "the built-in model",
        "siglip" => "SigLIP",
        file => file,
    }
}

/// Without its scores, it leaves more of the room to be seen.
pub fn card(page: &mut Page, corner: Pos2, mood: Option<&Mood>, critique: &Critique, with_scores: bool) {
    let chief = critique.overruled.or(mood.map(|mood| mood.emotion)).unwrap_or_default();
    let scores = mood.filter(|_| with_scores).map(|mood| &mood.reading);
    let scores_height = scores.map_or(0.0, |_| ROW * Emotion::ALL.len() as f32 + 4.0);
    let links = links(mood, critique);
    let height = PADDING + HEADING + scores_height + LINK * links.len() as f32 + 8.0;
    let rect = Rect::from_min_size(corner, vec2(COLUMN, height));
    let inside = rect.shrink(PADDING);
    page.card(rect);
    let caption = if critique.overruled.is_some() { "You chose" } else { "The room feels" };
    page.text(inside.min, Align2::LEFT_TOP, tr(caption), CAPTION, FAINT_INK);
    let title = if chief == Emotion::Other { "Undecided".into() } else { capitalised(chief.name()) };
    page.text(inside.min + vec2(0.0, 16.0), Align2::LEFT_TOP, tr(title), TITLE, color(chief).lerp_to_gamma(INK, 0.2));

    for (row, emotion) in Emotion::ALL.into_iter().enumerate() {
        let Some(score) = scores.map(|reading| reading.score(emotion)) else { break };
        let (y, ink) =
            (inside.top() + HEADING + ROW * (row as f32 + 0.5), if emotion == chief { INK } else { FAINT_INK });
        page.text(pos2(inside.left(), y), Align2::LEFT_CENTER, tr(emotion.name()), CAPTION, ink);
        page.text(pos2(inside.right(), y), Align2::RIGHT_CENTER, format!("{:.0}%", 100.0 * score), CAPTION, ink);
        let bar = Rect::from_x_y_ranges(inside.left() + LABELS[0]..=inside.right() - LABELS[1], y - 2.0..=y + 2.0);
        page.meter(bar, score, [RULE, color(emotion)]);
    }
    for (row, (text, key, ink, action)) in links.into_iter().enumerate() {
        let top = inside.top() + HEADING + scores_height + LINK * row as f32;
        let place = Rect::from_x_y_ranges(inside.x_range(), top..=top + LINK).expand2(vec2(8.0, 0.0));
        let button =
            Button::new(RichText::new(tr(text)).small().color(ink)).right_text(RichText::new(tr(key)).small().weak());
        page.widgets(key, place, |ui, actions| {
            let button = button.truncate().frame_when_inactive(false).min_size(place.size());
            actions.extend(ui.add(button).clicked().then_some(action));
        });
    }
}

/// The lines at the card's foot: words, key, ink, and what a click does.
fn links(mood: Option<&Mood>, critique: &Critique) -> Vec<(String, &'static str, Color32, Action)> {
    let speaker = mood.map_or("Nothing painted yet".into(), |mood| format!("Read by {}", model_title(mood)));
    let offer = match critique.siglip {
        Siglip::Offered { megabytes } => Some((format!("Get SigLIP, {megabytes} MB"), "Y", MoodAction::Download)),
        Siglip::Downloading { percent } => {
            Some((format!("Getting SigLIP, {percent}%"), "Stop", MoodAction::StopDownload))
        }
        Siglip::NotOffered | Siglip::Here => None,
    };
    let offer = offer.map(|(text, key, action)| (text, key, ACCENT, Action::Mood(action)));
    [(speaker, "O", FAINT_INK, Action::Toggle(Panel::Mood))].into_iter().chain(offer).collect()
}
