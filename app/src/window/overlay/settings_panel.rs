//! The settings.

use super::{
    page::capitalised,
    widgets::{named_slider, note},
    words::tr,
};
use egui::{Align, Button, Label, Layout, RichText, Ui, vec2};
use moodroom_studio::{Action, Language, Panel, PictureQuality, Preferences};

/// Degrees: where the slider starts from, once the scene's own field of view is given up.
const USUAL_FIELD: f32 = 60.0;
const SLIDER_WIDTH: f32 = 120.0;

pub fn show(ui: &mut Ui, face: Option<&Preferences>, actions: &mut Vec<Action>) {
    let Some(face) = face else { return };
    let mut wanted = face.clone();
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    note(ui, "Language");
    let has_font = ui.fonts_mut(|fonts| fonts.has_glyphs(&Default::default(), "中文"));
    let chinese = if has_font { "中文" } else { "Chinese" };
    let languages = [
        (None, tr("Automatic")),
        (Some(Language::English), "English".into()),
        (Some(Language::Chinese), chinese.into()),
    ];
    choose(ui, &mut wanted.language, &languages);
    note(ui, "Picture quality");
    choose(ui, &mut wanted.quality, &PictureQuality::ALL.map(|it| (it, tr(capitalised(it.name())))));
    ui.separator();
    view(ui, &mut wanted);
    ui.separator();
    sources(ui, &mut wanted.sources, actions);
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        if ui.button(tr("Show the guide")).clicked() {
            wanted.guide_seen = false;
            actions.push(Action::Leave);
        }
        actions.extend(ui.button(tr("Pass times  F9")).clicked().then_some(Action::TimePasses));
    });
    note(ui, "F12 saves a screenshot.");
    actions.extend((wanted != *face).then_some(Action::Prefer(wanted)));
}

fn view(ui: &mut Ui, wanted: &mut Preferences) {
    let sensitivity =
        named_slider("Sensitivity", &mut wanted.sensitivity, Preferences::SENSITIVITIES).logarithmic(true);
    ui.add(sensitivity.max_decimals(2));
    let before = wanted.field_of_view.unwrap_or(USUAL_FIELD);
    let (mut degrees, mut is_own) = (before, wanted.field_of_view.is_none());
    let field = named_slider("Field of view", &mut degrees, Preferences::FIELDS_OF_VIEW).max_decimals(0).suffix("°");
    ui.add_enabled(!is_own, field);
    ui.checkbox(&mut is_own, tr("The scene's own field of view"));
    wanted.field_of_view = (!is_own).then_some(degrees);
    ui.checkbox(&mut wanted.invert_y, tr("Invert Y"));
}

fn sources(ui: &mut Ui, sources: &mut Vec<String>, actions: &mut Vec<Action>) {
    let row = |ui: &mut Ui, text: RichText, button: &str| {
        let from_right = |ui: &mut Ui| {
            let is_clicked = ui.button(tr(button)).clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
            is_clicked
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), from_right).inner).inner
    };
    let adds = row(ui, RichText::new(tr("Music sources to remember")).small().weak(), "Add");
    actions.extend(adds.then_some(Action::Toggle(Panel::Music)));
    sources.retain(|source| !row(ui, source.into(), "Forget"));
}

/// A row of buttons, of which one is down.
fn choose<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, choices: &[(T, String)]) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 2.0);
        let size = vec2(((ui.available_width() + 4.0) / choices.len() as f32 - 4.0).floor(), 22.0);
        for (choice, name) in choices {
            if ui.add_sized(size, Button::new(RichText::new(name).small()).selected(choice == chosen)).clicked() {
                *chosen = *choice;
            }
        }
    });
}

#[test]
fn showing_the_settings_changes_none() {
    let by_hand = Preferences { sensitivity: 0.125, field_of_view: Some(72.5), ..Preferences::default() };
    let mut actions = Vec::new();
    let mut output = egui::Context::default().run_ui(Default::default(), |ui| show(ui, Some(&by_hand), &mut actions));
    output.textures_delta.clear();
    assert_eq!(actions, []);
}
