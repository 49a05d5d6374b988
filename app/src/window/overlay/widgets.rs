//! Widgets that the panels share.

use super::words::tr;
use egui::{RichText, Slider, SliderClamping, Ui};
use std::ops::RangeInclusive;

/// A small, faint line of the project's own words.
pub fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(tr(text)).small().weak());
}

/// It changes its value only when it is worked. Left to itself, egui also rounds and clamps one that it merely shows.
pub fn named_slider<'a>(name: &str, value: &'a mut f32, range: RangeInclusive<f32>) -> Slider<'a> {
    Slider::new(value, range).clamping(SliderClamping::Edits).text(tr(name))
}
