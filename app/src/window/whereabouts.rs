//! Whether a window has been put away, which not every desktop says.

use winit::window::Window;

pub struct Whereabouts {
    /// A connection of its own to an X server, and the window's name there.
    #[cfg(target_os = "linux")]
    x11: Option<(x11rb::rust_connection::RustConnection, u32)>,
}

impl Whereabouts {
    pub fn of(_window: &Window) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            x11: moodroom_window::x11_id(_window).and_then(|id| Some((x11rb::connect(None).ok()?.0, id))),
        }
    }

    /// Minimised, or on another workspace. It asks the desktop, so it is for when a frame is due.
    pub fn is_put_away(&self, window: &Window) -> bool {
        #[cfg(target_os = "linux")]
        if let Some((server, id)) = &self.x11 {
            use x11rb::protocol::xproto::{ConnectionExt, MapState};
            let attributes = server.get_window_attributes(*id).ok().and_then(|answer| answer.reply().ok());
            if attributes.is_some_and(|it| it.map_state != MapState::VIEWABLE) {
                return true;
            }
        }
        window.is_minimized() == Some(true)
    }
}
