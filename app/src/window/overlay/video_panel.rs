//! The video's panel: its picture, its transport, where it shows, and the keyer's controls.

use super::{
    video::{WHOLE, picture},
    widgets::named_slider,
    words::tr,
};
use egui::{CollapsingHeader, Color32, CursorIcon, Label, Rect, Sense, Slider, Ui, Vec2, vec2};
use moodroom_studio::{Action, Venue, VideoAction, VideoFace, VideoSettings, VideoTool};
use moodroom_video::{Backdrop, Controls, Matte};
use std::{ops::RangeInclusive, time::Duration};

/// In points.
pub const PREVIEW_HEIGHT: f32 = 150.0;
const CHECK: f32 = 10.0;
const SLIDER_WIDTH: f32 = 92.0;

pub fn show(ui: &mut Ui, face: Option<&VideoFace>, actions: &mut Vec<Action>) {
    let Some(face) = face else {
        ui.label(tr("Drop a video, a GIF or a still on the window. Whoever was filmed before a green or blue screen will stand in the room."));
        return;
    };
    let (mut settings, mut asked) = (face.settings, Vec::new());
    ui.horizontal(|ui| {
        asked.extend(ui.button(tr("Remove")).clicked().then_some(VideoAction::Close));
        ui.add(Label::new(&face.name).truncate());
    });
    asked.extend(preview(ui, face));
    transport(ui, face, &mut settings, &mut asked);
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    ui.separator();
    key(ui, face.matte, &mut settings);
    CollapsingHeader::new(tr("Adjust the key")).show_unindented(ui, |ui| adjustments(ui, &mut settings.controls));
    ui.separator();
    staging(ui, &mut settings);
    actions.extend((settings != face.settings).then(|| Action::Video(VideoAction::Set(settings.into()))));
    actions.extend(asked.into_iter().map(Action::Video));
}

/// The keyed picture over checks, and the eyedropper's click on it.
fn preview(ui: &mut Ui, face: &VideoFace) -> Option<VideoAction> {
    let height = PREVIEW_HEIGHT.min(ui.available_width() / face.aspect);
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    let place = Rect::from_center_size(row.center(), vec2(face.aspect, 1.0) * height);
    let (painter, checks) = (ui.painter_at(place), (place.size() / CHECK).ceil());
    for (x, y) in (0..checks.y as u32).flat_map(|y| (0..checks.x as u32).map(move |x| (x, y))) {
        let check = Rect::from_min_size(place.min + vec2(x as f32, y as f32) * CHECK, Vec2::splat(CHECK));
        painter.rect_filled(check, 0, Color32::from_gray(if (x + y) % 2 == 0 { 150 } else { 185 }));
    }
    painter.image(picture(ui.ctx())?, place, WHOLE, Color32::WHITE);
    let response =
        (face.settings.tool == Some(VideoTool::Eyedropper)).then(|| response.on_hover_cursor(CursorIcon::Crosshair))?;
    let at = (response.interact_pointer_pos().filter(|&at| response.clicked() && place.contains(at))? - place.min)
        / place.size();
    Some(VideoAction::Pick(glam::vec2(at.x, at.y)))
}

fn transport(ui: &mut Ui, face: &VideoFace, settings: &mut VideoSettings, asked: &mut Vec<VideoAction>) {
    let Some((time, length)) = face.progress else { return };
    let (mut seconds, clock) =
        (time.as_secs_f64(), |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60));
    ui.spacing_mut().slider_width = ui.available_width();
    if ui.add(Slider::new(&mut seconds, 0.0..=length.as_secs_f64()).show_value(false).smart_aim(false)).changed() {
        asked.extend(Duration::try_from_secs_f64(seconds).map(VideoAction::Seek));
    }
    ui.horizontal(|ui| {
        let button = ui.button(tr(if face.is_playing { "Pause  K" } else { "Play  K" }));
        asked.extend(button.clicked().then_some(VideoAction::PlayOrPause));
        ui.checkbox(&mut settings.loops, tr("Loop"));
        ui.weak(format!("{} / {}", clock(time), clock(length)));
    });
}

fn key(ui: &mut Ui, matte: Option<Matte>, settings: &mut VideoSettings) {
    let found = if let Some(Matte::Keyed(backdrop)) = matte { Some(backdrop) } else { None };
    ui.horizontal(|ui| {
        let mut color = settings.controls.key.or(found).map_or([128; 3], |key| key.color());
        if ui.color_edit_button_srgb(&mut color).changed() {
            settings.controls.key = Backdrop::of_color(color).or(settings.controls.key);
        }
        tool(ui, settings, VideoTool::Eyedropper, "Eyedropper");
        ui.toggle_value(&mut settings.controls.show_matte, tr("Matte"));
        ui.toggle_value(&mut settings.controls.keep_backdrop, tr("Uncut"));
    });
    ui.small(tr(match (settings.tool, matte) {
        (Some(VideoTool::Eyedropper), _) => "Click the backdrop, above or on the figure.",
        (_, Some(Matte::Keyed(_))) if settings.controls.key.is_some() => "Keyed on your colour.",
        (_, Some(Matte::Keyed(_))) => "The backdrop was found.",
        (_, Some(Matte::Own)) => "It has its own alpha.",
        (_, Some(Matte::NoBackdrop)) => "No backdrop shows.",
        _ => "It shows whole.",
    }));
}

fn adjustments(ui: &mut Ui, controls: &mut Controls) {
    let (share, pixels) = (0.0..=1.0, 0.0..=Controls::WIDEST);
    let [left, top, right, bottom] = &mut controls.crop;
    for (value, range, name) in [
        (&mut controls.cutoff, &share, "Cutoff"),
        (&mut controls.color_feathering, &share, "Colour feathering"),
        (&mut controls.mask_feathering, &pixels, "Mask feathering"),
        (&mut controls.sharpening, &share, "Sharpening"),
        (&mut controls.shrink, &(-Controls::WIDEST..=Controls::WIDEST), "Shrink"),
        (&mut controls.despill, &share, "Despill"),
        (&mut controls.despill_luminance, &share, "Luminance back"),
        (left, &share, "Crop left"),
        (right, &share, "Crop right"),
        (top, &share, "Crop top"),
        (bottom, &share, "Crop bottom"),
    ] {
        slider(ui, value, range.clone(), name);
    }
    ui.horizontal(|ui| {
        ui.color_edit_button_srgb(&mut controls.tint);
        ui.label(tr("Tint"));
        if ui.button(tr("Back to automatic")).clicked() {
            *controls = Controls { show_matte: controls.show_matte, ..Controls::default() };
        }
    });
}

fn staging(ui: &mut Ui, settings: &mut VideoSettings) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut settings.venue, Venue::Figure, tr("Figure"));
        ui.selectable_value(&mut settings.venue, Venue::Overlay, tr("Overlay"));
        tool(ui, settings, VideoTool::Surface, "On a surface…");
    });
    match settings.venue {
        Venue::Figure => {
            ui.horizontal(|ui| {
                tool(ui, settings, VideoTool::Place, "Move…");
                ui.checkbox(&mut settings.faces_visitor, tr("Turns to face you"));
            });
            slider(ui, &mut settings.height, 0.2..=4.0, "Height, m");
            slider(ui, &mut settings.lift, -1.0..=2.0, "Over the floor, m");
        }
        Venue::Overlay => slider(ui, &mut settings.overlay_height, 0.1..=1.0, "Height"),
        Venue::Material(_) => {}
    }
    if matches!(settings.tool, Some(VideoTool::Place | VideoTool::Surface)) {
        ui.small(tr("Click in the room."));
    }
    slider(ui, &mut settings.volume, 0.0..=1.0, "Volume");
}

fn tool(ui: &mut Ui, settings: &mut VideoSettings, tool: VideoTool, name: &str) {
    let is_held = settings.tool == Some(tool);
    if ui.add(egui::Button::new(tr(name)).selected(is_held)).clicked() {
        settings.tool = (!is_held).then_some(tool);
    }
}

fn slider(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, name: &str) {
    ui.add(named_slider(name, value, range).max_decimals(2));
}
