//! How large the overlay is drawn, and the room that it leaves for the canvas. Lengths are in egui's points.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use moodroom_studio::Clearing;

pub const MARGIN: f32 = 16.0;
pub const GAP: f32 = 10.0;
/// The width of the cards on the right, and the height of the palette.
pub const COLUMN: f32 = 204.0;
pub const BAR: f32 = 96.0;
/// The width of a panel's sheet, on the left.
pub const SHEET: f32 = 300.0;
/// Around the canvas, so that the easel shows.
const CANVAS_MARGIN: f32 = 26.0;
/// The window that a point is a logical pixel in, and the least that everything fits in.
const USUAL: Vec2 = vec2(1280.0, 720.0);
const LEAST: Vec2 = vec2(730.0, 554.0);

pub struct Layout {
    pub screen: Rect,
    pub pixels_per_point: f32,
}

impl Default for Layout {
    fn default() -> Self {
        Self { screen: Rect::from_min_size(Pos2::ZERO, USUAL), pixels_per_point: 1.0 }
    }
}

impl Layout {
    /// The overlay follows the scale factor, grows a little with a large window, and shrinks only to fit.
    pub fn new([width, height]: [u32; 2], scale_factor: f32) -> Self {
        let pixels = vec2(width as f32, height as f32);
        let growth = (pixels / scale_factor / USUAL).min_elem().max(1.0).powf(0.6);
        let pixels_per_point = (scale_factor * growth).min((pixels / LEAST).min_elem()).max(0.25);
        Self { screen: Rect::from_min_size(Pos2::ZERO, pixels / pixels_per_point), pixels_per_point }
    }

    pub fn point(&self, pixel: glam::Vec2) -> Pos2 {
        pos2(pixel.x, pixel.y) / self.pixels_per_point
    }

    /// The top left corner of the cards on the right.
    pub fn column(&self) -> Pos2 {
        self.screen.right_top() + vec2(-MARGIN - COLUMN, MARGIN)
    }

    /// A wide window keeps the canvas in its middle, and a narrow one gives it all that is left of the cards.
    pub fn clearing(&self) -> Clearing {
        let (right, bottom) = (self.column().x, self.screen.bottom() - MARGIN - BAR);
        let left = (self.screen.width() - 1.5 * self.screen.height()).clamp(0.0, MARGIN + COLUMN);
        let free = Rect::from_min_max(pos2(left, MARGIN), pos2(right, bottom)).shrink(CANVAS_MARGIN);
        let in_view = |corner: Pos2| {
            let offset = (corner - self.screen.center()) / (self.screen.height() / 2.0);
            glam::Vec2::new(offset.x, -offset.y)
        };
        Clearing { min: in_view(free.left_bottom()), max: in_view(free.right_top()) }
    }
}

#[test]
fn every_window_fits_the_overlay_and_keeps_its_middle_clear() {
    for size in [[640, 480], [1280, 720], [720, 1280], [3840, 2160], [3440, 1440]] {
        for scale_factor in [1.0, 1.25, 2.0, 3.0] {
            let layout = Layout::new(size, scale_factor);
            assert!((layout.screen.size() - LEAST).min_elem() > -0.01 && layout.pixels_per_point > 0.85, "{size:?}");
            let Clearing { min, max } = layout.clearing();
            assert!(min.max_element() < -0.1 && max.min_element() > 0.1, "{size:?} at {scale_factor}");
        }
    }
}
