//! What the painter has in hand, and what a shell may ask of it and show of it.

use glam::{Vec2, Vec3};
use moodroom_assets::{Ray, linear_from_srgb8, srgb8_from_linear};
use moodroom_painting::{Brush, Tool};

/// The brush's usual radius in metres, and the ratio of one step to the next.
const USUAL_RADIUS: f32 = 0.024;
const SIZE_STEP: f32 = 1.3;
const LEAST_OPACITY: f32 = 0.05;
/// How far a fill spreads, in metres: over all of a canvas.
const FILL_REACH: f32 = 1.5;
const BASIC_HARDNESS: f32 = 0.75;
/// For a place with no brushes of its own, in sRGB.
const PAINTS: [(&str, u32); 12] = [
    ("red", 0xd1201c),
    ("orange", 0xf27412),
    ("yellow", 0xf7cd1c),
    ("green", 0x2a9140),
    ("light blue", 0x62b4ea),
    ("deep blue", 0x16339a),
    ("violet", 0x70309f),
    ("pink", 0xf283ae),
    ("black", 0x18181a),
    ("white", 0xf6f4ee),
    ("brown", 0x6b4423),
    ("olive", 0x76792a),
];

/// Something that a painter does, besides making strokes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// Starts painting whatever is in view, near or far, or else stops.
    InView,
    /// Shows colours with no light on them, or as they are lit again.
    TrueColors,
    /// Takes up a tool.
    Tool(Tool),
    /// Takes up the colour picker for one touch.
    Picker,
    /// Takes the unlit colour that a ray in world space meets.
    Sample(Ray),
    /// Loads the brush with a linear colour.
    Color(Vec3),
    /// Sets the brush's radius in metres.
    Radius(f32),
    /// Sets its opacity, from 0 to 1.
    Opacity(f32),
    /// Adds to its opacity.
    Thicken(f32),
    /// Says how the next `Press` or `Drag` was made. With no pressure, speed tapers the stroke.
    Pen {
        /// From 0 to 1.
        pressure: Option<f32>,
        /// When, on any clock.
        seconds: f64,
    },
    /// Magnifies the view by a factor, about a ray in world space.
    Zoom(f32, Ray),
    /// Drags the view: x to the right and y up, in halves of its height.
    Pan(Vec2),
    /// Undoes all zooming and panning.
    Fit,
    /// Goes this many canvases on, or back.
    Turn(i32),
    /// Writes the canvas as a PNG. In a place with no canvas it writes the scene.
    ExportPicture,
    /// Writes the painted scene as a `.glb`.
    ExportScene,
}

/// The painter's tools.
#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    /// Each ready colour's name and linear value.
    pub brushes: Vec<(String, Vec3)>,
    /// The linear colour that paints.
    pub color: Vec3,
    /// The tool that paints.
    pub tool: Tool,
    /// Whether the colour picker is in its place for now.
    pub is_picking: bool,
    /// In metres.
    pub radius: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether colours are shown with no light on them.
    pub shows_true_colors: bool,
    /// The canvas's place among all that there are, from 1, and how many that is.
    pub canvas: [usize; 2],
    /// Whether the place has a canvas to export as a picture.
    pub has_canvas: bool,
    /// How many changes wait in memory because the disk will not take them.
    pub unsaved: usize,
}

impl Palette {
    /// The least and the greatest radius, in metres.
    pub const RADII: [f32; 2] = [0.001, 0.15];

    pub(super) fn new(mut brushes: Vec<(String, Vec3)>) -> Self {
        if brushes.is_empty() {
            let linear = |[_, rgb @ ..]: [u8; 4]| Vec3::from(rgb.map(linear_from_srgb8));
            brushes.extend(PAINTS.map(|(name, srgb)| (name.into(), linear(srgb.to_be_bytes()))));
        }
        Self {
            color: brushes[0].1,
            brushes,
            tool: Tool::Round,
            is_picking: false,
            radius: USUAL_RADIUS,
            opacity: 1.0,
            shows_true_colors: false,
            canvas: [1, 1],
            has_canvas: false,
            unsaved: 0,
        }
    }

    /// In sRGB, as `#rrggbb`.
    pub(crate) fn color_code(&self) -> String {
        let [red, green, blue] = self.color.to_array().map(srgb8_from_linear);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// That of a ready colour, or else the code.
    pub(crate) fn color_name(&self) -> String {
        let ready = self.brushes.iter().find(|(_, color)| *color == self.color);
        ready.map_or_else(|| self.color_code(), |(name, _)| name.clone())
    }

    pub(super) fn brush(&self) -> Brush {
        let mut brush = self.tool.brush(self.color, if self.tool == Tool::Fill { FILL_REACH } else { self.radius });
        brush.strength *= self.opacity;
        if self.tool == Tool::Basic {
            brush.hardness = BASIC_HARDNESS;
        }
        brush
    }

    /// Whoever reaches for a colour wants to lay it.
    pub(super) fn load(&mut self, color: Vec3) {
        if color.is_finite() {
            self.color = color.clamp(Vec3::ZERO, Vec3::ONE);
            self.tool = if self.tool.has_color() { self.tool } else { Tool::Round };
        }
    }

    pub(super) fn widen(&mut self, steps: f32) {
        self.set_radius(self.radius * SIZE_STEP.powf(steps));
    }

    pub(super) fn set_radius(&mut self, radius: f32) {
        self.radius = if radius.is_nan() { self.radius } else { radius.clamp(Self::RADII[0], Self::RADII[1]) };
    }

    pub(super) fn set_opacity(&mut self, opacity: f32) {
        self.opacity = if opacity.is_nan() { self.opacity } else { opacity.clamp(LEAST_OPACITY, 1.0) };
    }
}
