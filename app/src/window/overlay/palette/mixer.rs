//! Any colour: a field of saturation and value, a strip of hues, and its six hex digits.

use crate::window::overlay::page::{INK, PAPER};
use egui::{Color32, Id, Mesh, Sense, Stroke, TextEdit, Ui, Vec2, ecolor::HsvaGamma, vec2};

const FIELD: Vec2 = vec2(216.0, 150.0);
const STRIP: Vec2 = vec2(216.0, 16.0);
/// Cells along each side of a gradient.
const CELLS: u32 = 18;

/// Gives the colour that was chosen, if another was.
pub fn show(ui: &mut Ui, color: Color32) -> Option<Color32> {
    // Grey has no hue and black no saturation, so both are remembered.
    let id = Id::unique("mixer");
    let kept = ui.data(|data| data.get_temp::<(HsvaGamma, String)>(id)).filter(|(hsv, _)| shade(*hsv) == color);
    let (mut hsv, mut digits) = kept.unwrap_or_else(|| (hsv_of(color), hex(color)));
    let before = hsv;

    let in_field = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..before };
    hsv = gradient(ui, FIELD, vec2(hsv.s, 1.0 - hsv.v), |at| shade(in_field(at))).map_or(hsv, in_field);
    let pure = |at: Vec2| shade(HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 });
    hsv.h = gradient(ui, STRIP, vec2(hsv.h, 0.5), pure).map_or(hsv.h, |at| at.x);
    if hsv != before {
        digits = hex(shade(hsv));
    }
    let field = TextEdit::singleline(&mut digits).desired_width(FIELD.x).align(egui::Align2::CENTER_CENTER);
    if ui.add(field).changed() {
        let typed = digits.trim().trim_start_matches('#');
        let typed = Color32::from_hex(&format!("#{typed}")).ok().filter(|_| matches!(typed.len(), 3 | 6));
        hsv = typed.map_or(hsv, hsv_of);
    }
    ui.data_mut(|data| data.insert_temp(id, (hsv, digits)));
    (hsv != before).then(|| shade(hsv))
}

/// Hue, saturation and value are of sRGB's own numbers, as in other painting programs.
fn shade(HsvaGamma { h, s, v, .. }: HsvaGamma) -> Color32 {
    let [r, g, b] = egui::ecolor::rgb_from_hsv((h, s, v)).map(|level| (level * 255.0).round() as u8);
    Color32::from_rgb(r, g, b)
}

fn hsv_of(color: Color32) -> HsvaGamma {
    let (h, s, v) = egui::ecolor::hsv_from_rgb([color.r(), color.g(), color.b()].map(|level| f32::from(level) / 255.0));
    HsvaGamma { h, s, v, a: 1.0 }
}

fn hex(color: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", color.r(), color.g(), color.b())
}

/// Places go from 0 at the top left to 1. Gives the one that the pointer has chosen.
fn gradient(ui: &mut Ui, size: Vec2, chosen: Vec2, color_at: impl Fn(Vec2) -> Color32) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let mut mesh = Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, index) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(rect.lerp_inside(at), color_at(at));
        if row < CELLS && column < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 1, index + CELLS + 2);
        }
    }
    ui.painter().add(mesh);
    let knob = rect.lerp_inside(chosen);
    ui.painter().circle(knob, 6.0, color_at(chosen), Stroke::new(2.0, PAPER));
    ui.painter().circle_stroke(knob, 8.0, Stroke::new(0.75, INK.gamma_multiply(0.5)));
    response.interact_pointer_pos().map(|pointer| (rect.clamp(pointer) - rect.min) / size)
}

#[test]
fn every_colour_survives_the_mixer() {
    for number in (0..1 << 24).step_by(4099) {
        let [_, r, g, b] = u32::to_be_bytes(number);
        assert_eq!(shade(hsv_of(Color32::from_rgb(r, g, b))), Color32::from_rgb(r, g, b));
    }
}
