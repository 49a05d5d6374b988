//! The card that works the music player.

use super::{
    layout::COLUMN,
    page::{ACCENT, BODY, BUTTON_HEIGHT, CAPTION, FAINT_INK, INK, PADDING, Page},
};
use egui::{Color32, Pos2, Rect, Shape, Stroke, vec2};
use moodroom_audio::State;
use moodroom_studio::{Action, NowPlaying, Transport};

const BUTTONS: [(Transport, &str); 4] =
    [(Transport::Previous, "B"), (Transport::PlayOrPause, "Space"), (Transport::Stop, "X"), (Transport::Next, "N")];

pub fn card(page: &mut Page, corner: Pos2, music: &NowPlaying) -> Rect {
    let width = COLUMN - 2.0 * PADDING;
    let artist = music.track.as_ref().and_then(|track| track.artist.as_deref());
    let (status, status_color) = match music.state {
        _ if music.lacks_device => ("No sound device", ACCENT),
        State::Playing => (artist.unwrap_or("Now playing"), FAINT_INK),
        State::Paused => ("Paused", FAINT_INK),
        State::Stopped => ("Music", FAINT_INK),
    };
    let untitled = if music.state == State::Stopped { "Nothing playing" } else { "…" };
    let title = page.paragraph(music.track.as_ref().map_or(untitled, |track| &track.title), BODY + 1.0, INK, width, 1);

    let rect = Rect::from_min_size(corner, vec2(COLUMN, PADDING + 40.0 + BUTTON_HEIGHT + 7.0));
    let inside = rect.shrink(PADDING);
    page.card(rect);
    page.painter.galley(inside.min, page.paragraph(status, CAPTION, status_color, width, 1), INK);
    page.painter.galley(inside.min + vec2(0.0, 17.0), title, INK);
    let each = width / BUTTONS.len() as f32;
    for (index, (button, key)) in BUTTONS.into_iter().enumerate() {
        let face = page.button(inside.min + vec2(each * index as f32, 40.0), each, key, Action::Music(button));
        symbol(page, face, button, music.state == State::Playing);
    }
    rect
}

fn symbol(page: &Page, middle: Pos2, button: Transport, is_playing: bool) {
    let block = |x: f32, width: f32, color: Color32| {
        page.painter.rect_filled(Rect::from_center_size(middle + vec2(x, 0.0), vec2(width, 12.0)), 1, color);
    };
    let arrow = |base: f32, tip: f32, half_height: f32, color: Color32| {
        let half_height = half_height.copysign(tip - base);
        let corners = [vec2(base, -half_height), vec2(tip, 0.0), vec2(base, half_height)].map(|at| middle + at);
        page.painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    };
    match button {
        Transport::PlayOrPause if is_playing => [-3.5, 3.5].into_iter().for_each(|x| block(x, 4.0, ACCENT)),
        Transport::PlayOrPause => arrow(-5.0, 7.5, 7.5, ACCENT),
        Transport::Stop => block(0.0, 12.0, INK),
        Transport::Next | Transport::Previous => {
            let way = if button == Transport::Next { 1.0 } else { -1.0 };
            arrow(-6.0 * way, 4.0 * way, 6.0, INK);
            block(5.0 * way, 2.0, INK);
        }
    }
}
