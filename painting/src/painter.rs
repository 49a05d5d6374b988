//! The hand that holds the brush: it paints, undoes and saves.

mod batch;
mod fill;
mod live;
mod printing;
mod saving;
mod sheets;
mod unwrapping;

use crate::{Density, Point, Stroke, StrokeError, history::History, identity::Identities, journal::Record};
pub use batch::{BatchError, paint_all};
use live::LiveStroke;
use moodroom_assets::{ObjectId, Picker, Scene, atlas::TooManyCharts};
pub use saving::Restored;
use saving::Saving;
use sheets::Sheets;
pub use unwrapping::Unwrapping;

/// The most tiles of paint that a scene may have: 512 MiB, or 67 m² at a texel a millimetre.
pub const MAX_TILES: usize = 16384;

/// Why paint could not be laid. The stroke that failed leaves no mark.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PaintError {
    /// The stroke itself is wrong.
    #[error(transparent)]
    Stroke(#[from] StrokeError),
    /// The object to prepare has no triangles to be seen.
    #[error("only a visible mesh of triangles takes paint")]
    NoSurface,
    /// An object cannot be laid out flat.
    #[error("cannot paint on {object:?}: {cause}")]
    Unwrap {
        /// Its name.
        object: String,
        /// What went wrong.
        cause: TooManyCharts,
    },
    /// The scene would have more than [`MAX_TILES`].
    #[error("no room for that stroke: a scene holds {MAX_TILES} tiles of paint (512 MiB); paint less, or erase some")]
    TooMuchPaint,
}

/// Paints one scene. Every method that takes a scene must be given that one.
///
/// A stroke sees the scene as it stood when the stroke began. Beginning another, undoing and redoing all finish it.
pub struct Painter {
    picker: Picker,
    /// What strokes pass through, and the scene without that as the stroke in hand sees it.
    intangibles: Vec<ObjectId>,
    tangible: Option<Picker>,
    sheets: Sheets,
    live: Option<LiveStroke>,
    history: History,
    identities: Identities,
    saving: Option<Saving>,
}

impl Painter {
    /// A painter who saves nothing until [`Self::keep_in`] is called.
    pub fn new(scene: &Scene) -> Self {
        Self::with_picker(Picker::new(scene))
    }

    /// The same, given a clone of a picker that the scene already has, so that no mesh's tree is built twice.
    pub fn with_picker(picker: Picker) -> Self {
        let (intangibles, sheets, history, identities) = Default::default();
        Self { picker, intangibles, tangible: None, sheets, live: None, history, identities, saving: None }
    }

    /// From the next stroke on, these objects and no others neither take paint nor keep it off what is behind them.
    pub fn pass_through(&mut self, objects: &[ObjectId]) {
        self.intangibles = objects.into();
    }

    /// Gives an object its layer now, so that the first stroke on it does not wait for one. Any other object gets the
    /// default density when a stroke first reaches it. An object that already has a layer keeps it.
    pub fn prepare(&mut self, scene: &mut Scene, object: ObjectId, density: Density) -> Result<(), PaintError> {
        self.catch_up(scene);
        self.sheets.planned.insert(object, density);
        if scene.paint(object).is_none() || !self.sheets.is_ready(scene, &self.picker, object) {
            self.sheets.lay_out(scene, &self.picker, object, None, density)?;
        }
        self.sheets.give_layer(scene, object);
        Ok(())
    }

    /// Paints a whole stroke, and says whether it left a mark.
    pub fn paint(&mut self, scene: &mut Scene, stroke: Stroke) -> Result<bool, PaintError> {
        self.touch_down(scene, stroke, true)?;
        Ok(self.finish(scene))
    }

    /// Touches the brush down, and paints the points that the stroke has so far.
    pub fn begin(&mut self, scene: &mut Scene, stroke: Stroke) -> Result<(), PaintError> {
        self.touch_down(scene, stroke, false)
    }

    fn touch_down(&mut self, scene: &mut Scene, mut stroke: Stroke, is_whole: bool) -> Result<(), PaintError> {
        self.catch_up(scene);
        self.await_repainting(scene);
        stroke.check()?;
        self.tangible = (!self.intangibles.is_empty()).then(|| {
            let tangible = scene.shapes().map(|placed| placed.id).filter(|id| !self.intangibles.contains(id));
            self.picker.rearranged(tangible.filter_map(|id| Some((id, self.picker.shape(id)?.1))))
        });
        let points = std::mem::take(&mut stroke.points);
        self.live.insert(LiveStroke::new(stroke, scene)).is_whole = is_whole;
        self.extend(scene, points)
    }

    /// Carries the stroke on through more points, at the cost of the texels that they touch. With no stroke begun it
    /// does nothing. An error ends the stroke and takes it back.
    pub fn extend<P: Into<Point>>(
        &mut self,
        scene: &mut Scene,
        points: impl IntoIterator<Item = P>,
    ) -> Result<(), PaintError> {
        let Some(live) = &mut self.live else { return Ok(()) };
        let picker = self.tangible.as_ref().unwrap_or(&self.picker);
        let outcome = live.extend(scene, picker, &mut self.sheets, points.into_iter().map(Into::into));
        outcome.inspect_err(|_| self.cancel(scene))
    }

    /// Lifts the brush, and says whether the stroke left a mark. One that did can be undone, and is on its way to disk.
    pub fn finish(&mut self, scene: &Scene) -> bool {
        let Some(live) = self.live.take() else { return false };
        let (id, changes) = (fastrand::u64(..), live.changes(scene));
        if changes.is_empty() {
            return false;
        }
        self.save_stroke(scene, id, live, &changes);
        self.history.push(id, changes);
        true
    }

    /// Takes back the stroke that is being made.
    pub fn cancel(&mut self, scene: &mut Scene) {
        if let Some(live) = self.live.take() {
            live.take_back(scene);
        }
    }

    /// Whether a stroke has been begun and not finished.
    pub fn is_painting(&self) -> bool {
        self.live.is_some()
    }

    /// Takes back the last stroke, if there is one.
    pub fn undo(&mut self, scene: &mut Scene) -> bool {
        self.finish(scene);
        self.await_repainting(scene);
        self.history.undo(scene).inspect(|&id| self.save(Record::Undo(id))).is_some() || self.undo_saved(scene)
    }

    /// Paints the last undone stroke again, if there is one.
    pub fn redo(&mut self, scene: &mut Scene) -> bool {
        self.finish(scene);
        self.await_repainting(scene);
        self.history.redo(scene).or_else(|| self.redo_saved(scene)).inspect(|&id| self.save(Record::Redo(id))).is_some()
    }

    fn catch_up(&mut self, scene: &Scene) {
        self.finish(scene);
        self.picker.follow(scene);
    }
}
