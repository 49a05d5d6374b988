//! What can go wrong with a server.

use std::{io, time::Duration};

/// A request that failed. It names the server by host and port alone, since the rest of an address may be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{server}: {fault}")]
pub struct Error {
    /// The host, and the port unless it is the usual one.
    pub server: String,
    /// What went wrong.
    pub fault: Fault,
}

/// Why a request failed. Any text in it is one short printable line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// [`go_offline`](crate::go_offline) was called.
    #[error("not contacted, because of --offline")]
    Offline,
    /// Text that is not an address that can be fetched.
    #[error("not a usable address: {0}")]
    BadAddress(String),
    /// No connection could be made, or it broke.
    #[error("{0}")]
    Unreachable(String),
    /// The server was silent, or too slow, for this long.
    #[error("timed out after {} s", .0.as_secs_f32())]
    TimedOut(Duration),
    /// The server sent audio more slowly than any can play.
    #[error("sends too slowly to play")]
    TooSlow,
    /// An HTTP status that is not a success.
    #[error("answered with HTTP status {0}")]
    Status(u16),
    /// A reply of more than this many bytes.
    #[error("sent a reply of more than {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// A reply that is not what was asked for.
    #[error("{0}")]
    BadReply(String),
    /// A music service said no, with this code of its own.
    #[error("{reason} (code {code})")]
    Refused {
        /// The service's number for it.
        code: i64,
        /// What it means, and what the service said.
        reason: String,
    },
    /// A login is missing, or cannot be sent safely.
    #[error("{0}")]
    Login(String),
    /// One track or playlist cannot be had, though others may be.
    #[error("{0}")]
    Unavailable(String),
}

impl Error {
    pub(crate) fn at(url: &url::Url, fault: Fault) -> Self {
        Self { server: crate::address::server_name(url), fault }
    }

    /// The same words, for a fault that spares the other tracks.
    pub(crate) fn for_one_track(self) -> Self {
        Self { fault: Fault::Unavailable(self.fault.to_string()), ..self }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
