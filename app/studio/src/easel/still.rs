//! A picture on the canvas of a place that is only drawn.

use super::{CANVAS_TEXELS, errands::shrunk};
use crate::Place;
use moodroom_painting::{Density, PaintError, Painter};

impl Place {
    /// Lays a picture on the canvas, as a visitor can, but saves nothing. It fails if there is no canvas.
    pub fn lay_picture(&mut self, picture: image::DynamicImage) -> Result<(), PaintError> {
        let (canvas, mut painter) = (self.canvas.ok_or(PaintError::NoSurface)?, Painter::new(&self.scene));
        painter.prepare(&mut self.scene, canvas, Density::Across(CANVAS_TEXELS))?;
        painter.lay_picture(&mut self.scene, canvas, shrunk(picture)).map(drop)
    }
}
