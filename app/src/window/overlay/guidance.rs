//! The crosshair, its prompt, the hints and the notices.

use super::{
    layout::{GAP, Layout, MARGIN, SHEET},
    page::{
        BODY, CAPTION, FAINT_INK, INK, LARGE, PADDING, PAPER, Page, ROUNDING, SMOKE, TITLE, capitalised,
        progress_on_smoke,
    },
    words::tr,
};
use egui::{Align2, Color32, Pos2, Rect, Stroke, Vec2, vec2};

const NOTICE_WIDTH: f32 = 340.0;
/// The height of the hints, and the least width of window that shows them all.
pub const HINTS: f32 = 33.0;
const ROOM_FOR_ALL_HINTS: f32 = 980.0;
const NOTICE_ROWS: usize = 6;

/// A piece of a line of guidance.
#[derive(Clone, Copy)]
enum Piece<'a> {
    Words(&'a str),
    Key(&'a str),
}

/// Covers the window until there is a scene to show.
pub fn curtain(page: &Page, layout: &Layout) {
    let middle = layout.screen.center();
    page.painter.rect_filled(layout.screen, 0, PAPER);
    page.text(middle, Align2::CENTER_BOTTOM, "moodroom", 1.5 * TITLE, INK);
    page.text(middle + Vec2::DOWN * GAP, Align2::CENTER_TOP, tr("Opening the shutters…"), BODY, FAINT_INK);
}

pub fn crosshair(page: &Page, layout: &Layout, prompt: Option<&str>) {
    let (middle, shade) = (layout.screen.center(), Color32::from_black_alpha(110));
    page.painter.circle_filled(middle, 3.2, shade);
    page.painter.circle_filled(middle, 2.0, PAPER);
    if let Some(action) = prompt {
        page.painter.circle_stroke(middle, 9.0, Stroke::new(3.5, shade));
        page.painter.circle_stroke(middle, 9.0, Stroke::new(1.5, PAPER));
        let pieces = [Piece::Words("Press"), Piece::Key("E"), Piece::Words(&format!("to {action}"))];
        line(page, middle + Vec2::DOWN * 34.0, Align2::CENTER_TOP, &pieces, LARGE);
    }
}

pub fn hints(page: &Page, layout: &Layout, is_mouse_free: bool) {
    use Piece::{Key, Words};
    let mouse =
        if is_mouse_free { [Key("Right click"), Words("look around")] } else { [Key("Esc"), Words("free the mouse")] };
    let is_narrow = layout.screen.width() < ROOM_FOR_ALL_HINTS;
    let walking = [Key("W A S D"), Key("Click"), Words("walk  "), Key("Shift"), Words("hurry  ")];
    let walking = if is_narrow { &[walking[0], walking[2]][..] } else { &walking };
    let pieces = [
        walking,
        &[Key("P"), Words("paint  "), Key("V"), Words("video  "), Key("Tab"), Words("edit  ")],
        if is_narrow { &[] } else { &[Key("T"), Words("weather  ")] },
        &[Key("F10"), Words("settings  ")],
        &mouse,
    ]
    .concat();
    line(page, layout.screen.left_bottom() + vec2(MARGIN, -MARGIN), Align2::LEFT_BOTTOM, &pieces, CAPTION + 1.0);
}

/// The bake's progress and the notices, down from the top left corner.
pub fn notices(page: &Page, layout: &Layout, is_beside_sheet: bool, bake: Option<u8>, notices: &[String]) {
    let (mut corner, padding) = (layout.screen.min + Vec2::splat(MARGIN), vec2(PADDING, GAP));
    corner.x += if is_beside_sheet { SHEET + GAP } else { 0.0 };
    if let Some(percent) = bake {
        let rect = Rect::from_min_size(corner, vec2(190.0, 44.0));
        let inside = rect.shrink2(padding);
        page.painter.rect_filled(rect, ROUNDING, SMOKE);
        page.text(inside.left_top(), Align2::LEFT_TOP, tr("Baking the light"), CAPTION + 1.0, PAPER);
        page.text(inside.right_top(), Align2::RIGHT_TOP, format!("{percent}%"), CAPTION + 1.0, PAPER);
        page.meter(inside.with_min_y(inside.bottom() - 3.0), f32::from(percent) / 100.0, progress_on_smoke());
        corner.y = rect.bottom() + GAP;
    }
    let width = NOTICE_WIDTH.min(layout.column().x - GAP - corner.x - 2.0 * padding.x);
    for notice in notices {
        let text = page.paragraph(&capitalised(&tr(notice)), CAPTION + 1.0, PAPER, width, NOTICE_ROWS);
        let rect = Rect::from_min_size(corner, text.size() + 2.0 * padding);
        page.painter.rect_filled(rect, ROUNDING, SMOKE);
        page.painter.galley(corner + padding, text, PAPER);
        corner.y = rect.bottom() + GAP;
    }
}

/// Words and key caps on a strip of smoke.
fn line(page: &Page, at: Pos2, anchor: Align2, pieces: &[Piece], size: f32) {
    let (space, cap_height) = (0.5 * size, 1.5 * size);
    let set = |piece: &Piece| {
        let (Piece::Words(text) | Piece::Key(text)) = *piece;
        let is_key = matches!(piece, Piece::Key(_));
        // Spaces at its end set a piece off from the next.
        let text = tr(text.trim_end()) + &text[text.trim_end().len()..];
        let text = page.paragraph(&text, size, if is_key { INK } else { PAPER }, f32::INFINITY, 1);
        let width = if is_key { cap_height.max(text.size().x + 2.0 * space) } else { text.size().x };
        (text, width, is_key)
    };
    let pieces: Vec<_> = pieces.iter().map(set).collect();
    let width: f32 = pieces.iter().map(|(_, width, _)| width + space).sum();
    let strip = anchor.anchor_size(at, vec2(width + 2.0 * space, cap_height + 2.0 * space));
    page.painter.rect_filled(strip, ROUNDING, SMOKE);
    let mut corner = strip.min + vec2(1.5 * space, space);
    for (text, width, is_key) in pieces {
        let place = Rect::from_min_size(corner, vec2(width, cap_height));
        if is_key {
            page.painter.rect_filled(place.translate(Vec2::DOWN * 1.5), ROUNDING / 2, PAPER.lerp_to_gamma(INK, 0.4));
            page.painter.rect_filled(place, ROUNDING / 2, PAPER);
        }
        page.painter.galley(place.center() - text.size() / 2.0, text, PAPER);
        corner.x += width + space;
    }
}
