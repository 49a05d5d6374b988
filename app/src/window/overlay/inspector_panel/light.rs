//! The sun, and the grade.

use super::form::{Form, heading, slider};
use egui::Ui;
use glam::{Quat, Vec3};
use moodroom_assets::{
    Sun, luminance,
    scene_file::{Setting, Subject},
};
use moodroom_studio::{Inspect, Inspector};

pub fn show(ui: &mut Ui, face: &Inspector, orders: &mut Vec<Inspect>) {
    heading(ui, "Sun");
    let sun = face.sun.unwrap_or(Sun::new(Vec3::ONE, 0.0));
    // Degrees around from +z toward +x, and up from the horizon.
    let (bearing, height) = (sun.toward.x.atan2(sun.toward.z).to_degrees(), sun.toward.y.asin().to_degrees());
    let toward = |bearing: f32, height: f32| {
        let turn = Quat::from_rotation_y(bearing.to_radians()) * Quat::from_rotation_x(-height.to_radians());
        Setting::Numbers((turn * Vec3::Z).to_array().into())
    };
    let mut form = Form { ui, subject: Subject::Sun, orders };
    form.row("bearing", "toward", |ui| slider(ui, bearing.round(), -180.0..=180.0, false).map(|it| toward(it, height)));
    form.row("height", "toward", |ui| slider(ui, height.round(), 0.0..=89.0, false).map(|it| toward(bearing, it)));
    form.brightness("lux", "lux", luminance(sun.illuminance), 1.2e5);
    form.color(
        "colour",
        "color",
        Some(sun.illuminance / sun.illuminance.max_element()).filter(|it| it.is_finite()).unwrap_or(Vec3::ONE),
    );

    heading(ui, "Grading");
    let (mut form, grade) = (Form { ui, subject: Subject::Grade, orders }, face.grading.grade);
    form.slider("exposure", "exposure", face.grading.exposure, -3.0..=3.0);
    form.slider("warmth", "temperature", grade.temperature, 3000.0..=12000.0);
    form.slider("tint", "tint", grade.tint, -20.0..=20.0);
    form.slider("saturation", "saturation", grade.saturation, 0.0..=2.0);
    form.slider("vignette", "vignette", grade.vignette, 0.0..=1.0);
    for (field, channels) in [("lift", grade.lift), ("gamma", grade.gamma), ("gain", grade.gain)] {
        form.numbers(field, field, &channels.to_array(), 0.002);
    }
}
