//! The ring on the floor where a walk will end.

use super::{
    layout::Layout,
    page::{ACCENT, PAPER, Page},
};
use egui::{Color32, Shape, Stroke};
use glam::{Quat, Vec2, Vec3};
use moodroom_assets::Viewport;
use std::f32::consts::TAU;

/// Metres.
const RADIUS: f32 = 0.22;
const CORNERS: u32 = 32;

/// In pixels. It has none unless all of it is before the eye.
pub fn outline(centre: Vec3, viewport: &Viewport) -> Option<Vec<Vec2>> {
    let corner = |index| centre + Quat::from_rotation_y(TAU * index as f32 / CORNERS as f32) * Vec3::X * RADIUS;
    (0..CORNERS).map(|index| Some(viewport.screen_from_world(corner(index))?.truncate())).collect()
}

pub fn draw(page: &Page, layout: &Layout, outline: &[Vec2]) {
    let points: Vec<_> = outline.iter().map(|&pixel| layout.point(pixel)).collect();
    page.painter.add(Shape::closed_line(points.clone(), Stroke::new(4.0, Color32::from_black_alpha(110))));
    page.painter.add(Shape::convex_polygon(points, ACCENT.gamma_multiply(0.55), Stroke::new(2.0, PAPER)));
}
