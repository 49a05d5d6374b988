//! Keeps large uploads from holding up a frame.

use super::Renderer;

impl Renderer {
    /// Lets new baked light take several calls of [`Self::update`] to arrive, if it has the layout and the lights of
    /// the old, as a bake's next preview has. Large layers of paint that come later go up at a quarter of their
    /// resolution, and in full over the updates after a view has come near. A host that then draws only after a change
    /// must ask [`Self::is_uploading`].
    pub fn spread_uploads(&mut self, spreads: bool) {
        (self.stage.baked.spreads, self.stage.paint.spares) = (spreads, spreads);
    }

    /// Whether the next [`Self::update`] brings more of what the scene already had at the last.
    pub fn is_uploading(&self) -> bool {
        self.stage.baked.is_uploading() || self.stage.paint.is_uploading()
    }
}
