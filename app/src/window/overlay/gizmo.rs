//! What the inspector draws in the view: the corners of the thing that is picked, its arrows, and the lamps.

use super::{
    layout::Layout,
    page::{ACCENT, PAPER, Page},
};
use egui::{Color32, Shape, Stroke, emath::Rot2};
use glam::{BVec3, Vec2, Vec3};
use moodroom_assets::{Aabb, Camera};
use moodroom_studio::Inspector;

/// Of x, y and z.
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(206, 74, 56), Color32::from_rgb(84, 150, 76), Color32::from_rgb(62, 116, 198)];
const LAMPLIGHT: Color32 = Color32::from_rgb(255, 214, 120);
const SHADE: Color32 = Color32::from_black_alpha(90);
/// The share of each edge of the box that is drawn at either end.
const BRACKET: f32 = 0.2;

/// In pixels.
#[derive(Default, PartialEq)]
pub struct Gizmo {
    brackets: Vec<[Vec2; 2]>,
    arrows: Vec<(Color32, [Vec2; 2])>,
    lamps: Vec<Vec2>,
}

impl Gizmo {
    pub fn of(face: &Inspector, camera: &Camera, size: [u32; 2]) -> Self {
        let viewport = camera.viewport(size);
        let is_ahead = |point: Vec3| (point - camera.eye()).dot(camera.forward()) > 0.1;
        let pixel = |point: Vec3| Some(viewport.screen_from_world(point).filter(|_| is_ahead(point))?.truncate());
        let line = |from, to| Some([pixel(from)?, pixel(to)?]);
        let mut gizmo = Self { lamps: face.lamps.iter().copied().filter_map(pixel).collect(), ..Self::default() };
        let Some(selection) = &face.selection else { return gizmo };

        if let Some(Aabb { min, max }) = selection.bounds {
            let corner = |bits: u32| {
                let is_high = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
                selection.world_from_object.transform_point3(Vec3::select(is_high, max, min))
            };
            let ends = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (corner(from), corner(from ^ axis))));
            gizmo.brackets = ends.filter_map(|(from, to)| line(from, from.lerp(to, BRACKET))).collect();
        }
        let tip = |axis: Vec3| selection.pivot + axis * selection.arrow_length(camera.eye());
        let arrows = AXIS_COLORS.into_iter().zip(Vec3::AXES);
        gizmo.arrows = arrows.filter_map(|(color, axis)| Some((color, line(selection.pivot, tip(axis))?))).collect();
        gizmo
    }

    pub fn draw(&self, page: &Page, layout: &Layout) {
        let painter = &page.painter;
        let points = |ends: [Vec2; 2]| ends.map(|end| layout.point(end));
        for stroke in [Stroke::new(3.6, SHADE), Stroke::new(1.6, PAPER)] {
            self.brackets.iter().for_each(|&ends| _ = painter.line_segment(points(ends), stroke));
        }
        for &lamp in &self.lamps {
            painter.circle(layout.point(lamp), 7.5, SHADE, Stroke::new(1.2, LAMPLIGHT));
            painter.circle_filled(layout.point(lamp), 3.5, LAMPLIGHT);
        }
        for &(color, ends) in &self.arrows {
            let [foot, tip] = points(ends);
            let along = (tip - foot).normalized();
            let barb = |radians: f32| tip - Rot2::from_angle(radians) * along * 14.0;
            painter.line_segment([foot, tip - along * 8.0], Stroke::new(5.0, PAPER));
            painter.add(Shape::convex_polygon(vec![tip, barb(-0.42), barb(0.42)], color, Stroke::new(1.2, PAPER)));
            painter.line_segment([foot, tip - along * 8.0], Stroke::new(2.8, color));
        }
        if let Some(&(_, [foot, _])) = self.arrows.first() {
            painter.circle(layout.point(foot), 5.0, PAPER, Stroke::new(1.5, ACCENT));
        }
    }
}
