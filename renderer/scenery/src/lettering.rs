//! Text to a picture, on a plate with round corners.

use egui_system_font_provider::SystemFontProvider;
use epaint::{
    Color32, FontId, Galley,
    emath::Align,
    text::{FontDefinitions, Fonts, LayoutJob, TextOptions},
};
use glam::{IVec2, Vec2, Vec3, Vec4};
use moodroom_assets::{Image, srgb8_from_linear};
use std::sync::Arc;

/// Texels to the height of the type.
const EM: f32 = 48.0;
/// The same on a bare plate, which has only its corners to show.
const BARE_EM: f32 = 16.0;
/// In heights of the type: the room on each side of the text, the corners' radius, and the widest plate.
const PADDING: Vec2 = Vec2::new(0.6, 0.3);
const ROUNDING: f32 = 0.4;
const WIDEST: f32 = 40.0;
/// Longer text ends in an ellipsis.
const MOST_ROWS: usize = 24;
const MOST_LETTERS: usize = 2000;

/// How text looks in a scene. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The height of the type, in metres.
    pub height: f32,
    /// The letters' colour.
    pub ink: Vec3,
    /// The colour and alpha of the plate behind them.
    pub plate: Vec4,
    /// The plate's width in metres, at which text wraps. Left out, it fits the text. It is at most 40 heights.
    pub width: Option<f32>,
    /// Text that needs more rows than this, or than 24, ends in an ellipsis.
    pub rows: usize,
    /// Whether the scene's light falls on it, as on print. If not, it is as bright by night as by day.
    pub is_lit: bool,
}

impl Default for TextStyle {
    /// Dark letters 3 cm tall on paper, unlit.
    fn default() -> Self {
        let (ink, plate) = (Vec3::new(0.018, 0.013, 0.01), Vec4::new(0.94, 0.9, 0.84, 1.0));
        Self { height: 0.03, ink, plate, width: None, rows: MOST_ROWS, is_lit: false }
    }
}

/// The fonts that labels and panels are set in. Latin, Greek and Cyrillic are built in, and other scripts come from
/// the system. Make one and keep it.
pub struct Lettering(Fonts);

impl Default for Lettering {
    fn default() -> Self {
        Self::new()
    }
}

impl Lettering {
    /// Lists the system's fonts on another thread. Only text that needs one of them waits for that.
    pub fn new() -> Self {
        Self(fonts())
    }

    /// Whether some font has each of the letters. One that none has is drawn as a box.
    pub fn can_write(&mut self, text: &str) -> bool {
        self.0.has_glyphs(&FontId::proportional(EM), text)
    }

    /// The text, centred on its plate, and the size of that in metres.
    pub fn picture(&mut self, text: &str, style: &TextStyle) -> (Image, Vec2) {
        let width = style.width.map(|metres| (metres / style.height).min(WIDEST) * EM);
        let width = width.map(|texels| texels.max((2.0 * PADDING.x + 1.0) * EM));
        let galley = self.set(text, width.unwrap_or(WIDEST * EM) - 2.0 * PADDING.x * EM, style.rows);
        let fitting = Vec2::new(galley.size().x, galley.size().y) + 2.0 * PADDING * EM;
        let size = Vec2::new(width.unwrap_or(fitting.x), fitting.y).ceil();
        let coverage = self.coverage(&galley, size.as_ivec2());

        let image = print(size, EM, style, |x, y| coverage[(y * size.x as u32 + x) as usize]);
        (image, size / EM * style.height)
    }

    fn set(&mut self, text: &str, width: f32, rows: usize) -> Galley {
        let text = text.trim().chars().filter(|&letter| letter != '\r').take(MOST_LETTERS).collect();
        let mut job = LayoutJob::simple(text, FontId::proportional(EM), Color32::WHITE, width);
        (job.halign, job.wrap.max_rows, job.wrap.break_anywhere) = (Align::Center, rows.clamp(1, MOST_ROWS), rows <= 1);
        // It empties an atlas that is nearly full.
        self.0.begin_pass(TextOptions::default(), Default::default());
        self.0.layout_uncached(1.0, Arc::new(job))
    }

    /// How much of each texel the letters cover, row by row.
    fn coverage(&self, galley: &Galley, size: IVec2) -> Vec<u8> {
        let (atlas, mut coverage) = (self.0.texture_atlas().image(), vec![0; size.element_product() as usize]);
        let origin = epaint::vec2(size.x as f32, size.y as f32) / 2.0 - galley.rect.center().to_vec2();
        for (row, glyph) in galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let corner = (glyph.pos + glyph.uv_rect.offset + row.pos.to_vec2() + origin).round();
            let ([left, top], [right, bottom]) = (glyph.uv_rect.min, glyph.uv_rect.max);
            for (u, v) in (top..bottom).flat_map(|v| (left..right).map(move |u| (u, v))) {
                let at = IVec2::new(corner.x as i32 + i32::from(u - left), corner.y as i32 + i32::from(v - top));
                if at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all() {
                    let texel: &mut u8 = &mut coverage[(at.y * size.x + at.x) as usize];
                    *texel = texel.saturating_add(atlas[(usize::from(u), usize::from(v))].a());
                }
            }
        }
        coverage
    }
}

pub(crate) fn fonts() -> Fonts {
    let system = Arc::new(SystemFontProvider::new().with_locale(Some("zh-CN")));
    Fonts::new(TextOptions::default(), FontDefinitions::default()).with_font_providers(vec![system])
}

/// A bare plate of a size in metres.
pub(crate) fn plate(size: Vec2, style: &TextStyle) -> Image {
    print(((size / style.height).max(Vec2::ONE).min(Vec2::splat(WIDEST)) * BARE_EM).ceil(), BARE_EM, style, |_, _| 0)
}

/// `size` is in texels, and `em` of them make a height of the type.
fn print(size: Vec2, em: f32, style: &TextStyle, coverage: impl Fn(u32, u32) -> u8) -> Image {
    let shades: [[u8; 4]; 256] = std::array::from_fn(|level| shade(style, level as f32 / 255.0));
    Image::from_fn(size.as_uvec2().into(), |x, y| {
        let [red, green, blue, alpha] = shades[usize::from(coverage(x, y))];
        let from_middle = (Vec2::new(x as f32, y as f32) + 0.5 - size / 2.0).abs();
        let past_corner = (from_middle - size / 2.0 + ROUNDING * em).max(Vec2::ZERO).length() - ROUNDING * em;
        [red, green, blue, (f32::from(alpha) * (0.5 - past_corner).clamp(0.0, 1.0)) as u8]
    })
}

/// Ink over the plate, in sRGB with straight alpha. Where both are clear it has the ink's colour, so that filtering
/// leaves no fringe.
fn shade(style: &TextStyle, coverage: f32) -> [u8; 4] {
    let under = style.plate.w * (1.0 - coverage);
    let alpha = coverage + under;
    let color = if under > 0.0 { style.ink.lerp(style.plate.truncate(), under / alpha) } else { style.ink };
    let [red, green, blue] = color.to_array().map(srgb8_from_linear);
    [red, green, blue, (alpha * 255.0).round() as u8]
}
