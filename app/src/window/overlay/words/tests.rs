//! No text of the interface lacks its Chinese.

use crate::window::overlay::{Shown, compose, layout::Layout, page::Page};
use moodroom_studio::{Action, Home, Input, Language, Options, Paint, Panel, Place, Studio};
use std::{fs, path::Path};

/// The names of keys, languages, units and products, which are the same in Chinese.
const NAMES: [&str; 11] = ["Ctrl", "Shift", "Esc", "Tab", "Enter", "English", "Chinese", "SigLIP", "mm", "ms", "MB"];

fn has_english(text: &str) -> bool {
    let is_english = |word: &str| word.len() > 1 && word != word.to_uppercase() && !NAMES.contains(&word);
    // An address is typed the same in any language.
    !text.contains("://") && text.split(|letter: char| !letter.is_ascii_alphabetic()).any(is_english)
}

/// The string literals of the code under a path, but for its tests.
fn literals(path: &Path) -> Vec<String> {
    if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| literals(&entry.unwrap().path())).collect();
    }
    let source = fs::read_to_string(path).unwrap();
    let code = source.lines().take_while(|line| !line.contains("#[test]") && !path.ends_with("tests.rs"));
    let code = code.filter(|line| !line.trim().starts_with("//"));
    code.flat_map(|line| line.split('"').skip(1).step_by(2).map(String::from)).collect()
}

#[test]
fn every_sentence_and_prompt_in_the_code_is_in_the_phrasebook() {
    let app = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut texts = literals(&app.join("src/window/overlay"));
    texts.retain(|text| text.starts_with(char::is_uppercase));
    texts.extend(["studio/src/studio/aiming.rs", "studio/src/signs.rs"].iter().flat_map(|it| literals(&app.join(it))));
    assert!(texts.len() > 100);
    let without_gaps = |text: &str| text.split(['{', '}']).step_by(2).collect::<Vec<_>>().join("1");
    texts.retain(|text| has_english(&Language::Chinese.translate(&without_gaps(text))));
    assert!(texts.is_empty(), "add these to chinese.toml: {texts:#?}");
}

fn drawn_texts(studio: &Studio, language: Language) -> Vec<String> {
    let mut shown = Shown {
        interface: studio.interface(),
        pointer: Some(glam::Vec2::ZERO),
        brush_rim: Vec::new(),
        marker: None,
        gizmo: Default::default(),
        declared: Vec::new(),
        pass_times: None,
        is_opening: false,
    };
    (shown.interface.language, shown.interface.notices) = (language, Vec::new());
    let mut output = egui::Context::default().run_ui(Default::default(), |ui| {
        compose(&mut Page::new(ui, true), &Layout::default(), &shown);
    });
    output.textures_delta.clear();
    let text = |shape| if let egui::Shape::Text(text) = shape { Some(text.galley.text().to_owned()) } else { None };
    output.shapes.into_iter().filter_map(|clipped| text(clipped.shape)).collect()
}

#[test]
fn in_chinese_no_card_or_panel_draws_english() {
    let folder = tempfile::tempdir().unwrap();
    let (file, home) = (folder.path().join("院子.toml"), Home::at(folder.path()));
    fs::write(&file, "version = 1\nobjects = [{ name = '地面', plane = [6, 6] }]").unwrap();
    let place = Place::open(Some(&file), &Default::default(), &home).unwrap();
    moodroom_net::go_offline();
    let mut studio = Studio::open(place, Options { bake: false, volume: 0.0, ..Options::new(home) });
    let panels = [Panel::Music, Panel::Mood, Panel::Video, Panel::Inspector, Panel::Weather, Panel::Settings]
        .map(Action::Toggle);
    for action in panels.into_iter().chain([Action::Leave, Action::Paint(Paint::InView)]) {
        studio.update(&Input { actions: vec![action], ..Input::default() }, 0.0);
        assert!(drawn_texts(&studio, Language::English).iter().filter(|text| has_english(text)).count() > 5);
        let mut english = drawn_texts(&studio, Language::Chinese);
        english.retain(|text| has_english(text) && !text.contains("院子"));
        assert!(english.is_empty(), "these need `tr`, or a line in chinese.toml: {english:#?}");
    }
}
