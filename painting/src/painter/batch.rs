//! Strokes that are all known before the first is painted.

use crate::{
    PaintError, Painter, Stroke,
    density::{PLANNED_TEXELS, plan},
    history::History,
};
use moodroom_assets::{Picker, Scene};

/// A plan counts surface, but slivers and scraps are mostly gutter. If they overflow it, these shares of it are tried.
const SMALLER_PLANS: [f32; 3] = [1.0 / 4.0, 1.0 / 32.0, 1.0 / 256.0];

/// Why a list of strokes could not be painted.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("stroke {}: {cause}", index + 1)]
pub struct BatchError {
    /// The place in the list of the stroke that failed.
    pub index: usize,
    /// What went wrong.
    pub cause: PaintError,
}

/// Paints all of the strokes or none, and says of each whether it left a mark.
///
/// An object with no paint yet gets a density that matches its finest brush's formula within 2/255, and a lower one
/// only where that would not fit [`MAX_TILES`](crate::MAX_TILES).
pub fn paint_all(scene: &mut Scene, strokes: &[Stroke]) -> Result<Vec<bool>, BatchError> {
    for (index, stroke) in strokes.iter().enumerate() {
        stroke.check().map_err(|cause| BatchError { index, cause: cause.into() })?;
    }
    let picker = Picker::new(scene);
    let attempt = |share: f32| {
        let (mut draft, mut painter) = (scene.clone(), Painter::with_picker(picker.clone()));
        painter.sheets.planned = plan(&picker, strokes, PLANNED_TEXELS * share);
        let paint = |(index, stroke): (usize, &Stroke)| {
            // Nothing here is ever undone.
            painter.history = History::default();
            painter.paint(&mut draft, stroke.clone()).map_err(|cause| BatchError { index, cause })
        };
        let marks = strokes.iter().enumerate().map(paint).collect::<Result<Vec<_>, _>>()?;
        Ok((draft, marks))
    };
    let mut outcome = attempt(1.0);
    for share in SMALLER_PLANS {
        if let Err(BatchError { cause: PaintError::TooMuchPaint, .. }) = outcome {
            outcome = attempt(share);
        }
    }
    let (draft, marks) = outcome?;
    draft.paint_layers().for_each(|(id, layer)| scene.set_paint(id, Some(layer.clone())));
    Ok(marks)
}
