//! egui's own widgets, in the overlay's ink and paper.

use super::page::{ACCENT, BODY, CAPTION, FAINT_INK, INK, LARGE, PAPER, ROUNDING, RULE, SHADOW};
use egui::{Color32, Context, FontId, Stroke, TextStyle, Theme, style::ScrollAnimation, vec2};

pub fn apply(context: &Context) {
    context.set_theme(Theme::Light);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, CAPTION),
            (TextStyle::Body, BODY - 1.0),
            (TextStyle::Button, BODY - 1.0),
            (TextStyle::Heading, LARGE),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        // Whatever moves by itself costs frames.
        (style.animation_time, style.scroll_animation) = (0.0, ScrollAnimation::none());
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(8.0, 6.0), vec2(8.0, 3.0));
        style.spacing.slider_rail_height = 4.0;

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) = (PAPER, PAPER, Color32::WHITE);
        (visuals.popup_shadow, visuals.weak_text_color, visuals.hyperlink_color) = (SHADOW, Some(FAINT_INK), ACCENT);
        (visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, ACCENT);
        visuals.selection.bg_fill = ACCENT.lerp_to_gamma(PAPER, 0.55);
        visuals.selection.stroke = Stroke::new(1.0, INK);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
        for (widget, darkness) in [
            (&mut widgets.noninteractive, 0.0),
            (&mut widgets.inactive, 0.0),
            (&mut widgets.hovered, 0.07),
            (&mut widgets.open, 0.07),
            (&mut widgets.active, 0.14),
        ] {
            let fill = RULE.lerp_to_gamma(INK, darkness);
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, INK);
            widget.corner_radius = (ROUNDING / 2).into();
        }
    });
}
