//! Drags files onto the window as a file manager does, by the XDND protocol.

use crate::desktop::Desktop;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use std::{error::Error, os::unix::ffi::OsStrExt, path::Path, sync::mpsc, time::Duration};
use x11rb::{
    COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
            SelectionNotifyEvent, WindowClass,
        },
    },
    wrapper::ConnectionExt as _,
};

const VERSION: u32 = 5;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.');
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndSelection, XdndActionCopy, XdndEnter, XdndPosition, XdndStatus, XdndDrop, XdndFinished,
        UriList: b"text/uri-list",
    }
}

impl Desktop {
    /// Returns once the program has taken the files, which must exist.
    pub fn drop_files(&self, paths: &[&Path]) {
        let uri = |path: &&Path| {
            let path = path.canonicalize().expect("only a file that exists can be dragged");
            format!("file://{}\r\n", percent_encode(path.as_os_str().as_bytes(), ESCAPED))
        };
        let (display, uris, (sender, outcome)) =
            (self.display.clone(), paths.iter().map(uri).collect(), mpsc::channel());
        std::thread::spawn(move || sender.send(offer(&display, uris).map_err(|cause| cause.to_string())));
        outcome.recv_timeout(PATIENCE).expect("the window never finished the drop").unwrap();
    }
}

fn offer(display: &str, uris: String) -> Result<(), Box<dyn Error>> {
    let (server, screen) = x11rb::connect(Some(display))?;
    let (root, atoms) = (server.setup().roots[screen].root, Atoms::new(&server)?.reply()?);
    let takes_drops = |window: &u32| {
        let property = server.get_property(false, *window, atoms.XdndAware, AtomEnum::ANY, 0, 1);
        property.ok().and_then(|it| it.reply().ok()).is_some_and(|it| it.type_ != NONE)
    };
    let target = server.query_tree(root)?.reply()?.children.into_iter().find(takes_drops);
    let (source, target) = (server.generate_id()?, target.ok_or("no window takes drops")?);
    let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_ONLY);
    server.create_window(depth, source, root, 0, 0, 1, 1, 0, class, COPY_FROM_PARENT, &Default::default())?;
    server.set_selection_owner(source, atoms.XdndSelection, CURRENT_TIME)?;

    let tell = |kind: u32, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, kind, [source, a, b, c, d]);
        server.send_event(false, target, EventMask::NO_EVENT, message).and_then(|_| server.flush())
    };
    tell(atoms.XdndEnter, [VERSION << 24, atoms.UriList, NONE, NONE])?;
    tell(atoms.XdndPosition, [0, 0, CURRENT_TIME, atoms.XdndActionCopy])?;
    loop {
        match server.wait_for_event()? {
            // winit asks for the names while the files hover, and must have them by the time that they fall.
            Event::SelectionRequest(asked) => {
                let (requestor, property) = (asked.requestor, asked.property);
                server.change_property8(PropMode::REPLACE, requestor, property, asked.target, uris.as_bytes())?;
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: asked.time,
                    selection: asked.selection,
                    target: asked.target,
                    requestor,
                    property,
                };
                server.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
                tell(atoms.XdndDrop, [0, CURRENT_TIME, 0, 0])?;
            }
            Event::ClientMessage(it) if it.type_ == atoms.XdndStatus && it.data.as_data32()[1] & 1 == 0 => {
                return Err("the window refused the drop".into());
            }
            Event::ClientMessage(it) if it.type_ == atoms.XdndFinished => return Ok(()),
            Event::Error(error) => return Err(format!("{error:?}").into()),
            _ => {}
        }
    }
}
