//! The file's materials, and the properties of their shaders.

use super::{
    Declared,
    form::{Form, heading, swatch},
};
use crate::window::overlay::{widgets::note, words::tr};
use egui::{ComboBox, RichText, Ui};
use glam::{Vec3, Vec4};
use moodroom_assets::{
    Material, Property,
    scene_file::{Setting, Subject},
};
use moodroom_renderer::{PropertyInfo, PropertyKind};
use moodroom_studio::{Inspect, Inspector};

pub fn show(ui: &mut Ui, face: &Inspector, declared: &Declared, chosen: &mut String, orders: &mut Vec<Inspect>) {
    let find = |is_it: &dyn Fn(&Material) -> bool| face.materials.iter().find(|(_, material)| is_it(material));
    let shown = find(&|it| it.name == *chosen).or_else(|| find(&|it| it.shader.is_some())).or(face.materials.first());
    let Some((id, material)) = shown else {
        return note(ui, "This scene's file defines no materials.");
    };
    ComboBox::from_id_salt("material").width(ui.available_width()).selected_text(&material.name).show_ui(ui, |ui| {
        face.materials.iter().for_each(|(_, it)| _ = ui.selectable_value(chosen, it.name.clone(), &it.name));
    });

    let (color, name) = (material.base_color.truncate(), material.name.clone());
    let mut form = Form { ui, subject: Subject::Material(name.clone()), orders };
    form.color("colour", "color", color);
    form.slider("roughness", "roughness", material.roughness, 0.0..=1.0);
    form.slider("varnish", "clearcoat", material.clearcoat, 0.0..=1.0);
    form.slider("opacity", "opacity", material.base_color.w, 0.0..=1.0);
    form.brightness("glow", "glow", material.emissive.max_element() / color.max_element().max(f32::EPSILON), 1e5);
    form.flag("metal", "metal", material.metallic > 0.0);

    for (_, properties) in declared.iter().filter(|(other, properties)| other == id && !properties.is_empty()) {
        heading(ui, "Shader");
        let mut form = Form { ui, subject: Subject::Properties(name.clone()), orders };
        properties.iter().for_each(|info| property(&mut form, info, material.properties.get(&info.name)));
    }
}

fn property(form: &mut Form, info: &PropertyInfo, set: Option<&Property>) {
    let (field, label) = (&info.name, &info.name.replace('_', " "));
    let value = match set {
        Some(&Property::Number(number)) => Vec4::splat(number),
        Some(&Property::Vector(vector)) => vector,
        _ => info.default,
    };
    match (info.kind, info.range.clone()) {
        (PropertyKind::Number, Some(range)) => form.slider(label, field, value.x, range),
        (PropertyKind::Number, None) => form.numbers(label, field, &[value.x], 0.01),
        (PropertyKind::Vector(count), _) => form.numbers(label, field, &value.to_array()[..count], 0.01),
        (PropertyKind::Color(count), _) => {
            let setting = |color: Vec3| Setting::Numbers(color.extend(value.w).to_array()[..count].into());
            form.row(label, field, |ui| swatch(ui, value.truncate()).map(setting));
        }
        (PropertyKind::Texture | PropertyKind::ColorTexture, _) => form.row(label, field, |ui| {
            ui.weak(tr(if set.is_some() { "a texture" } else { "no texture" }));
            None
        }),
    }
    if !info.description.is_empty() {
        form.ui.add_space(-4.0);
        form.ui.label(RichText::new(&info.description).small().weak());
    }
}
