//! The card that works the music player.

use super::{
    layout::COLUMN,
    page::{ACCENT, BODY, BUTTON_HEIGHT, CAPTION, FAINT_INK, INK, PADDING, Page, RULE},
    words::tr,
};
use egui::{
    Align2, Color32, ColorImage, CursorIcon, Id, Pos2, Rect, Sense, Shape, Stroke, TextureHandle, Vec2, pos2, vec2,
};
use moodroom_audio::State;
use moodroom_studio::{Action, Cover, NowPlaying, Panel, Transport};
use std::time::Duration;

const WIDTH: f32 = COLUMN - 2.0 * PADDING;
const COVER: f32 = 36.0;
/// The top of each row, from the top of the first.
const SEEK_ROW: f32 = 39.0;
const BUTTON_ROW: f32 = 55.0;
const VOLUME_ROW: f32 = BUTTON_ROW + BUTTON_HEIGHT + 2.0;
const SLIDER_HEIGHT: f32 = 16.0;
/// The room for the words at each end of a slider.
const LABEL: f32 = 34.0;

pub fn card(page: &mut Page, corner: Pos2, music: &NowPlaying) -> Rect {
    let rect = Rect::from_min_size(corner, vec2(COLUMN, PADDING + VOLUME_ROW + SLIDER_HEIGHT + 9.0));
    let origin = corner + Vec2::splat(PADDING);
    page.card(rect);
    heading(page, origin, music);
    progress(page, origin + Vec2::DOWN * SEEK_ROW, music);
    buttons(page, origin + Vec2::DOWN * BUTTON_ROW, music.state == State::Playing);
    volume(page, origin + Vec2::DOWN * VOLUME_ROW, music);
    rect
}

fn heading(page: &mut Page, corner: Pos2, music: &NowPlaying) {
    let artist = music.track.as_ref().and_then(|track| track.artist.as_deref());
    let (status, status_color) = match music.state {
        _ if music.lacks_device && artist.is_none() => (tr("No sound device"), ACCENT),
        State::Playing => (artist.map_or_else(|| tr("Now playing"), String::from), FAINT_INK),
        State::Paused => (tr("Paused"), FAINT_INK),
        State::Stopped => (tr("Music"), FAINT_INK),
    };
    let untitled = tr(if music.state == State::Stopped { "Nothing playing" } else { "…" });
    let title = music.track.as_ref().map_or(&untitled, |track| &track.title);
    let indent = music.cover.as_ref().map_or(0.0, |picture| {
        cover(page, Rect::from_min_size(corner, Vec2::splat(COVER)), picture);
        COVER + 8.0
    });
    for (text, size, color, top) in [(&status, CAPTION, status_color, 0.0), (title, BODY + 1.0, INK, 17.0)] {
        page.painter.galley(corner + vec2(indent, top), page.paragraph(text, size, color, WIDTH - indent, 1), color);
    }
}

/// The texture is kept until the picture changes.
fn cover(page: &mut Page, rect: Rect, cover: &Cover) {
    page.widgets("cover", rect, |ui, _| {
        let kept = ui.data(|data| data.get_temp::<(Cover, TextureHandle)>(Id::unique("cover")));
        let (_, texture) = kept.filter(|(shown, _)| shown == cover).unwrap_or_else(|| {
            let picture = ColorImage::from_rgb([Cover::SIDE as usize; 2], &cover.rgb);
            let fresh = (cover.clone(), ui.ctx().load_texture("cover", picture, Default::default()));
            ui.data_mut(|data| data.insert_temp(Id::unique("cover"), fresh.clone()));
            fresh
        });
        egui::Image::new(&texture).corner_radius(4).paint_at(ui, rect);
    });
}

fn progress(page: &mut Page, corner: Pos2, music: &NowPlaying) {
    let (row, length) = (row_at(corner), music.track.as_ref().and_then(|track| track.duration));
    let rail = row.shrink2(vec2(LABEL, 0.0));
    let mut position = music.position;
    match length {
        Some(length) => {
            let slide = slider(page, "seek", rail, position.div_duration_f32(length), ACCENT);
            position = slide.map_or(position, |slide| length.mul_f64(slide.share.into()));
            let is_done = slide.is_some_and(|slide| slide.is_done);
            page.actions.extend(is_done.then_some(Action::Music(Transport::Seek(position))));
        }
        None => page.meter(thin(rail), 0.0, [RULE; 2]),
    }
    let end = length.map_or_else(|| "–:––".into(), clock);
    page.text(row.left_center(), Align2::LEFT_CENTER, clock(position), CAPTION - 1.0, FAINT_INK);
    page.text(row.right_center(), Align2::RIGHT_CENTER, end, CAPTION - 1.0, FAINT_INK);
}

fn volume(page: &mut Page, corner: Pos2, music: &NowPlaying) {
    let (row, percent) = (row_at(corner), music.volume);
    let slide = slider(page, "volume", row.shrink2(vec2(LABEL, 0.0)), f32::from(percent) / 100.0, FAINT_INK);
    let wanted = slide.map(|slide| (slide.share * 100.0).round() as u8).filter(|&wanted| wanted != percent);
    page.actions.extend(wanted.map(|wanted| Action::Music(Transport::Volume(wanted))));
    let middle = row.left_center() + vec2(12.0, 0.0);
    block(page, middle, vec2(-4.0, 0.0), vec2(4.0, 5.0), FAINT_INK);
    arrow(page, middle, [3.0, -5.0], 6.0, FAINT_INK);
    if music.lacks_device {
        page.painter.line_segment([middle + vec2(-8.0, 7.0), middle + vec2(6.0, -7.0)], Stroke::new(2.0, ACCENT));
    }
    page.text(row.right_center(), Align2::RIGHT_CENTER, format!("{percent}%"), CAPTION - 1.0, FAINT_INK);
}

fn buttons(page: &mut Page, corner: Pos2, is_playing: bool) {
    let buttons = [
        ("B", Action::Music(Transport::Previous)),
        ("Space", Action::Music(Transport::PlayOrPause)),
        ("X", Action::Music(Transport::Stop)),
        ("N", Action::Music(Transport::Next)),
        ("M", Action::Toggle(Panel::Music)),
    ];
    let (each, mut left) = (WIDTH / buttons.len() as f32, corner);
    let [previous, play, stop, next, browse] = buttons.map(|(key, action)| {
        left.x += each;
        page.button(left - vec2(each, 0.0), each, &tr(key), action)
    });
    for (middle, way) in [(previous, -1.0), (next, 1.0)] {
        arrow(page, middle, [-6.0 * way, 4.0 * way], 6.0, INK);
        block(page, middle, vec2(5.0 * way, 0.0), vec2(2.0, 12.0), INK);
    }
    if is_playing {
        [-3.5, 3.5].into_iter().for_each(|x| block(page, play, vec2(x, 0.0), vec2(4.0, 12.0), ACCENT));
    } else {
        arrow(page, play, [-5.0, 7.5], 7.5, ACCENT);
    }
    block(page, stop, Vec2::ZERO, Vec2::splat(12.0), INK);
    [-5.0, 0.0, 5.0].into_iter().for_each(|y| block(page, browse, vec2(0.0, y), vec2(14.0, 2.0), INK));
}

/// Where a slider is held, from 0 to 1.
#[derive(Clone, Copy)]
struct Slide {
    share: f32,
    /// Whether it was let go.
    is_done: bool,
}

fn slider(page: &mut Page, name: &str, rect: Rect, share: f32, color: Color32) -> Option<Slide> {
    let response = page.widgets(name, rect, |ui, _| ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG));
    let slide = response.interact_pointer_pos().map(|pointer| Slide {
        share: ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0),
        is_done: response.clicked() || response.drag_stopped(),
    });
    let share = slide.map_or(share.min(1.0), |slide| slide.share);
    page.meter(thin(rect), share, [RULE, color]);
    if response.hovered() || slide.is_some() {
        page.painter.circle_filled(pos2(rect.left() + share * rect.width(), rect.center().y), 5.0, color);
        page.set_cursor(CursorIcon::PointingHand);
    }
    slide
}

fn row_at(corner: Pos2) -> Rect {
    Rect::from_min_size(corner, vec2(WIDTH, SLIDER_HEIGHT))
}

fn thin(rect: Rect) -> Rect {
    Rect::from_center_size(rect.center(), vec2(rect.width(), 4.0))
}

fn block(page: &Page, middle: Pos2, offset: Vec2, size: Vec2, color: Color32) {
    page.painter.rect_filled(Rect::from_center_size(middle + offset, size), 1, color);
}

fn arrow(page: &Page, middle: Pos2, [base, tip]: [f32; 2], half_height: f32, color: Color32) {
    let half_height = half_height.copysign(tip - base);
    let corners = [vec2(base, -half_height), vec2(tip, 0.0), vec2(base, half_height)].map(|at| middle + at);
    page.painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
}

/// Minutes and seconds, or from an hour on hours and minutes.
pub fn clock(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}", seconds / 3600, seconds / 60 % 60),
    }
}
