//! The keyer's manual controls.

use crate::Backdrop;

/// What a person can change about a key. The defaults leave it all to the keyer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    /// Keys the backdrop nearest to this one's hue, even in footage that has alpha. `None` finds the backdrop.
    pub key: Option<Backdrop>,
    /// An sRGB colour that multiplies the subject's.
    pub tint: [u8; 3],
    /// From 0 to 1: alpha below it becomes clear, which removes haze and shadows.
    pub cutoff: f32,
    /// From 0 to 1: how gradually colours turn from clear to solid. Less fills holes, and 0 cuts hard.
    pub color_feathering: f32,
    /// The radius of a blur of the matte, in pixels, up to [`Controls::WIDEST`].
    pub mask_feathering: f32,
    /// From 0 to 1: contrast added to the matte, after that blur.
    pub sharpening: f32,
    /// From 0 to 1: how much of the backdrop's light is taken off the subject.
    pub despill: f32,
    /// From 0 to 1: how much of the luminance that despill took is given back, as grey.
    pub despill_luminance: f32,
    /// Pixels taken off the subject's outline, up to [`Controls::WIDEST`]. Below 0, they are added.
    pub shrink: f32,
    /// The shares of the picture that are made clear at its left, top, right and bottom. Its size stays.
    pub crop: [f32; 4],
    /// Leaves the backdrop in, unless the footage has its own alpha.
    pub keep_backdrop: bool,
    /// Shows the matte, as an opaque grey picture.
    pub show_matte: bool,
}

impl Controls {
    /// The most pixels of feathering or shrinking.
    pub const WIDEST: f32 = 32.0;
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            key: None,
            tint: [255; 3],
            cutoff: 0.0,
            color_feathering: 1.0,
            mask_feathering: 0.0,
            sharpening: 0.0,
            despill: 1.0,
            despill_luminance: 0.4,
            shrink: 0.0,
            crop: [0.0; 4],
            keep_backdrop: false,
            show_matte: false,
        }
    }
}
