//! An X server with no window manager, such as a kiosk's, gives no window the focus, and winit hears no keys without.

use std::error::Error;
use winit::{
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};
use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, InputFocus},
};

/// The window's name on its X server, if it is on one.
pub fn x11_id(window: &Window) -> Option<u32> {
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    Some(handle.window as u32)
}

/// Takes the focus for an X11 window that has just appeared, if no window has it. [`run`](crate::run) does so itself.
pub fn take_unclaimed_focus(window: &Window) {
    // Where this fails there is a window manager, or nothing more to try.
    _ = try_to_take(window);
}

fn try_to_take(window: &Window) -> Result<(), Box<dyn Error>> {
    let Some(id) = x11_id(window) else { return Ok(()) };
    let (server, screen) = x11rb::connect(None)?;
    let nobody = [x11rb::NONE, InputFocus::POINTER_ROOT.into(), server.setup().roots[screen].root];
    if nobody.contains(&server.get_input_focus()?.reply()?.focus) {
        server.set_input_focus(InputFocus::POINTER_ROOT, id, x11rb::CURRENT_TIME)?.check()?;
    }
    Ok(())
}
