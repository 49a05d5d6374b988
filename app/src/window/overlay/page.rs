//! The overlay's look: ink on cards of paper, and pale words on smoke.

use egui::{
    Align2, Color32, CursorIcon, FontId, Galley, Painter, Pos2, Rect, Sense, Shadow, Ui, Vec2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use moodroom_studio::Action;
use std::sync::Arc;

pub const PAPER: Color32 = Color32::from_rgb(248, 244, 236);
pub const RULE: Color32 = Color32::from_rgb(228, 220, 207);
pub const INK: Color32 = Color32::from_rgb(36, 30, 26);
pub const FAINT_INK: Color32 = Color32::from_rgb(98, 87, 76);
pub const ACCENT: Color32 = Color32::from_rgb(184, 80, 46);
pub const SMOKE: Color32 = Color32::from_rgba_premultiplied(22, 18, 15, 185);
pub const SHADOW: Shadow = Shadow { offset: [0, 3], blur: 14, spread: 0, color: Color32::from_black_alpha(56) };

/// Type sizes.
pub const CAPTION: f32 = 12.0;
pub const BODY: f32 = 14.0;
pub const LARGE: f32 = 17.0;
pub const TITLE: f32 = 26.0;

pub const PADDING: f32 = 14.0;
pub const ROUNDING: u8 = 10;
/// A button with its caption.
pub const BUTTON_HEIGHT: f32 = 48.0;

/// One frame of the overlay.
pub struct Page<'a> {
    ui: &'a mut Ui,
    pub painter: Painter,
    has_pointer: bool,
    /// Where a click is not meant for the scene.
    pub cards: Vec<Rect>,
    pub actions: Vec<Action>,
}

impl<'a> Page<'a> {
    pub fn new(ui: &'a mut Ui, has_pointer: bool) -> Self {
        Self { painter: ui.painter().clone(), ui, has_pointer, cards: Vec::new(), actions: Vec::new() }
    }

    pub fn set_cursor(&self, icon: CursorIcon) {
        self.ui.ctx().set_cursor_icon(icon);
    }

    /// Lays egui's own widgets out in `rect`. What they ask for goes in the list that they are given.
    pub fn widgets<R>(&mut self, name: &str, rect: Rect, add: impl FnOnce(&mut Ui, &mut Vec<Action>) -> R) -> R {
        let mut ui = self.ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
        let result = add(&mut ui, &mut self.actions);
        // A pop-up may reach past its card, and the click that closes it is not meant for the scene.
        self.cards.extend(egui::Popup::is_any_open(ui.ctx()).then_some(Rect::EVERYTHING));
        result
    }

    pub fn card(&mut self, rect: Rect) {
        self.painter.add(SHADOW.as_shape(rect, ROUNDING));
        self.painter.rect_filled(rect, ROUNDING, PAPER);
        self.cards.push(rect);
    }

    pub fn text(&self, at: Pos2, anchor: Align2, text: impl ToString, size: f32, color: Color32) -> Rect {
        self.painter.text(at, anchor, text, FontId::proportional(size), color)
    }

    /// Text that wraps at `width`, and ends in an ellipsis after `rows`.
    pub fn paragraph(&self, text: &str, size: f32, color: Color32, width: f32, rows: usize) -> Arc<Galley> {
        let mut job = LayoutJob::simple(text.into(), FontId::proportional(size), color, width);
        job.wrap = TextWrapping { max_width: width, max_rows: rows, break_anywhere: rows == 1, ..job.wrap };
        self.painter.layout_job(job)
    }

    /// A bar that is filled from the left.
    pub fn meter(&self, rect: Rect, share: f32, [empty, full]: [Color32; 2]) {
        let filled = Rect::from_min_size(rect.min, vec2((rect.width() * share).max(rect.height()), rect.height()));
        self.painter.rect_filled(rect, rect.height() / 2.0, empty);
        self.painter.rect_filled(filled, rect.height() / 2.0, full);
    }

    /// A button with its key written under it. Gives the middle of its face, for the caller to draw on.
    pub fn button(&mut self, corner: Pos2, width: f32, key: &str, action: Action) -> Pos2 {
        let rect = Rect::from_min_size(corner, vec2(width, BUTTON_HEIGHT));
        let response = self.ui.interact(rect, egui::Id::unique(format!("{action:?}")), Sense::click());
        if self.has_pointer && response.hovered() {
            self.painter.rect_filled(rect, ROUNDING / 2 + 1, RULE);
            self.set_cursor(CursorIcon::PointingHand);
        }
        self.actions.extend(response.clicked().then_some(action));
        self.text(rect.center_bottom() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, key, CAPTION, FAINT_INK);
        rect.center_top() + Vec2::DOWN * 17.0
    }
}

/// What is yet to come and what is done, as a bar or a row of dots shows them on smoke.
pub fn progress_on_smoke() -> [Color32; 2] {
    [Color32::from_white_alpha(50), ACCENT.lerp_to_gamma(PAPER, 0.45)]
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
