//! Each tool's button shows the kind of mark that it makes.

use crate::window::overlay::page::{FAINT_INK, INK, PAPER};
use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use moodroom_painting::Tool;
use std::f32::consts::{PI, TAU};

/// Half of a mark's length and of its swing, in points.
const REACH: f32 = 14.0;
const SWING: f32 = 4.5;
const STEPS: u16 = 40;

/// `None` is the colour picker.
pub fn draw(painter: &Painter, middle: Pos2, tool: Option<Tool>, color: Color32) {
    let along = |share: f32| middle + vec2(REACH * (2.0 * share - 1.0), -SWING * (TAU * share).sin());
    let shares = || (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    let line = |offset: f32, end: f32| Vec::from_iter(shares().map(|share| along(share * end) + vec2(0.0, offset)));
    let dabs = |radius: &dyn Fn(f32) -> f32, color: &dyn Fn(f32) -> Color32| {
        shares().for_each(|share| _ = painter.circle_filled(along(share), radius(share), color(share)));
    };
    let polygon = |corners: &[(f32, f32)], fill: Color32| {
        let corners = corners.iter().map(|&corner| middle + corner.into()).collect();
        painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.2, INK)));
    };
    match tool {
        Some(Tool::Round) => dabs(&|share| 1.0 + 3.2 * (PI * share.powf(0.7)).sin(), &|_| color),
        Some(Tool::Bristle) => {
            for (offset, end) in [(-4.2, 0.82), (-2.1, 1.0), (0.0, 0.9), (2.1, 0.97), (4.2, 0.74)] {
                painter.add(Shape::line(line(offset, end), Stroke::new(1.3, color)));
            }
        }
        Some(Tool::Wash) => {
            for (x, y, radius) in [(-7.0, 0.5, 8.0), (1.5, -1.0, 9.0), (9.0, 2.5, 6.0)] {
                let rim = Stroke::new(0.8, color.gamma_multiply(0.45));
                painter.circle(middle + vec2(x, y), radius, color.gamma_multiply(0.25), rim);
            }
        }
        Some(Tool::Spray) => {
            const GOLDEN_ANGLE: f32 = 2.399_963;
            for drop in (0..52_u8).map(f32::from) {
                let (way, out) = (egui::Vec2::angled(drop * GOLDEN_ANGLE), (drop / 52.0).powf(0.75));
                painter.circle_filled(middle + way * out * vec2(REACH, 10.0), 1.15 - 0.55 * out, color);
            }
        }
        Some(Tool::Basic) => dabs(&|_| 2.2, &|_| color),
        Some(Tool::Smudge) => {
            let fading = |share: f32| FAINT_INK.gamma_multiply(0.03 + 0.4 * (1.0 - share).powi(4));
            dabs(&|share| 4.5 - 1.5 * share, &fading);
        }
        Some(Tool::Eraser) => {
            polygon(&[(-11.0, 3.0), (-5.5, -2.0), (2.5, 6.0), (-0.5, 9.0), (-5.0, 9.0)], PAPER);
            polygon(&[(-5.5, -2.0), (2.5, -10.0), (10.5, -2.0), (2.5, 6.0)], FAINT_INK.lerp_to_gamma(PAPER, 0.55));
        }
        Some(Tool::Fill) => {
            polygon(&[(-11.0, 0.0), (-2.0, -9.0), (7.0, 0.0), (-2.0, 9.0)], PAPER);
            polygon(&[(-11.0, 0.0), (7.0, 0.0), (-2.0, 9.0)], color);
            painter.circle_filled(middle + vec2(10.5, 6.0), 2.6, color);
        }
        None => {
            polygon(&[(-9.0, 9.0), (-8.0, 4.5), (1.0, -4.5), (4.5, -1.0), (-4.5, 8.0)], color);
            painter.line_segment([middle + vec2(-1.0, -6.5), middle + vec2(6.5, 1.0)], Stroke::new(2.0, INK));
            painter.line_segment([middle + vec2(3.0, -3.0), middle + vec2(6.5, -6.5)], Stroke::new(5.5, INK));
            painter.circle_filled(middle + vec2(6.5, -6.5), 2.75, INK);
        }
    }
}
