//! Base colours with no light on them, frame after frame.

use crate::{Error, Renderer, View, batches::INSPECTED, defs::Defs, renderer::Output};
use moodroom_assets::Camera;
use wgpu::{CommandEncoder, TextureFormat, TextureView};

impl Renderer {
    /// The format that [`Self::draw_unlit`] draws to.
    pub const UNLIT_FORMAT: TextureFormat = INSPECTED;

    /// Records a frame of linear base colours, paint included, into a target of [`Self::UNLIT_FORMAT`]. It is what
    /// [`Channel::Albedo`](crate::Channel::Albedo) shows in a still.
    pub fn draw_unlit(
        &mut self,
        encoder: &mut CommandEncoder,
        view: &mut View,
        camera: &Camera,
        target: &TextureView,
    ) -> Result<(), Error> {
        self.record(encoder, view, std::slice::from_ref(camera), Output::Inspected(Defs::SHOW_ALBEDO, target))
    }
}
