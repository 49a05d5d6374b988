//! The panel that explains the reading, lets the painter overrule it, and tells of the models.

use super::{
    mood::{color, model_title},
    page::{INK, ROUNDING, capitalised},
    widgets::note,
    words::tr,
};
use egui::{Button, ColorImage, Image, ProgressBar, RichText, TextureHandle, TextureOptions, Ui, vec2};
use image::RgbImage;
use moodroom_ml::Emotion;
use moodroom_studio::{Action, Critique, Heat, Mood, MoodAction, Siglip};
use std::sync::Arc;

const CHOICES_IN_A_ROW: usize = 3;

pub fn show(ui: &mut Ui, mood: Option<&Mood>, critique: &Critique, actions: &mut Vec<Action>) {
    let mut asked = Vec::new();
    heat(ui, mood, &critique.heat, &mut asked);
    ui.separator();
    choices(ui, critique.overruled, &mut asked);
    ui.separator();
    model(ui, mood, critique, &mut asked);
    actions.extend(asked.into_iter().map(Action::Mood));
}

fn heat(ui: &mut Ui, mood: Option<&Mood>, heat: &Heat, asked: &mut Vec<MoodAction>) {
    let toggle = ui.checkbox(&mut (*heat != Heat::Hidden), tr("Show what led to the reading  (H)"));
    asked.extend(toggle.changed().then_some(MoodAction::Explain));
    match heat {
        Heat::Hidden => {}
        Heat::Awaited => {
            note(ui, if mood.is_some() { "Looking at each part in turn…" } else { "Paint something first." })
        }
        Heat::Shown(Emotion::Other, _) => note(ui, "There is too little paint to go by."),
        Heat::Shown(emotion, picture) => {
            let (texture, width) = (texture(ui, picture), ui.available_width());
            ui.add(Image::new(&texture).fit_to_exact_size(vec2(width, 0.75 * width)).corner_radius(ROUNDING / 2));
            note(ui, &format!("The brighter the glow, the less {emotion} is left when that part is wiped away."));
        }
    }
}

/// The picture goes to the GPU once.
fn texture(ui: &Ui, picture: &Arc<RgbImage>) -> TextureHandle {
    let id = egui::Id::unique("heat map");
    let kept: Option<(Arc<RgbImage>, TextureHandle)> = ui.data(|data| data.get_temp(id));
    kept.filter(|(kept, _)| Arc::ptr_eq(kept, picture)).map(|(_, texture)| texture).unwrap_or_else(|| {
        let pixels = ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], picture);
        let texture = ui.ctx().load_texture("heat map", pixels, TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, (picture.clone(), texture.clone())));
        texture
    })
}

fn choices(ui: &mut Ui, overruled: Option<Emotion>, asked: &mut Vec<MoodAction>) {
    ui.label(tr("The room's mood"));
    let emotions = Emotion::ALL.into_iter().filter(|&emotion| emotion != Emotion::Other);
    let choices: Vec<_> = [None].into_iter().chain(emotions.map(Some)).collect();
    let (count, gap) = (CHOICES_IN_A_ROW as f32, ui.spacing().item_spacing.x);
    let size = vec2(((ui.available_width() + gap) / count - gap).floor(), 22.0);
    for row in choices.chunks(CHOICES_IN_A_ROW) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &choice in row {
                let name = choice.map_or("As read".into(), |emotion| capitalised(emotion.name()));
                let ink = choice.map_or(INK, |emotion| color(emotion).lerp_to_gamma(INK, 0.55));
                let button = Button::new(RichText::new(tr(name)).small().color(ink)).selected(choice == overruled);
                asked.extend(ui.add_sized(size, button).clicked().then_some(MoodAction::Overrule(choice)));
            }
        });
    }
}

fn model(ui: &mut Ui, mood: Option<&Mood>, critique: &Critique, asked: &mut Vec<MoodAction>) {
    ui.label(tr(mood.map_or("The model".into(), |mood| format!("Read by {}", model_title(mood)))));
    match critique.siglip {
        Siglip::Offered { megabytes } => {
            note(ui, "The built-in model goes by colour and line. SigLIP also knows faces and things.");
            let yes = ui.button(tr(format!("Download {megabytes} MB from {}  (Y)", critique.hub)));
            asked.extend(yes.clicked().then_some(MoodAction::Download));
        }
        Siglip::Downloading { percent } => {
            ui.add(ProgressBar::new(f32::from(percent) / 100.0).text(format!("SigLIP, {percent}%")));
            asked.extend(ui.button(tr("Stop, and keep what has come")).clicked().then_some(MoodAction::StopDownload));
        }
        Siglip::NotOffered | Siglip::Here => {}
    }
    note(ui, "Your painting is read on this computer, and never leaves it.");
}
