//! A plain address: a radio station, a file, or an M3U or PLS playlist of more addresses.

use crate::address::{is_http, server_name, shares_secrets};
use crate::stream::Opening;
use crate::{Agent, Error, Fault, Stream, parse_address, text::printable};
use percent_encoding::percent_decode_str;
use std::fmt;
use url::Url;

/// In bytes: some 50,000 entries.
const MAX_PLAYLIST: u64 = 8 << 20;

/// An address to play. Printed, it has neither its login nor its query.
#[derive(Clone)]
pub struct Link {
    agent: Agent,
    url: Url,
}

/// What a [`Link`] leads to.
pub enum Content {
    /// Something to decode.
    Audio(Stream),
    /// A list of more links.
    Playlist {
        /// The file as it came.
        text: Vec<u8>,
        /// What to [join](Link::join) its entries to.
        base: Link,
    },
}

impl Link {
    /// Contacts nothing.
    pub fn new(address: &str, agent: &Agent) -> Result<Self, Error> {
        Ok(Self { agent: agent.clone(), url: parse_address(address)? })
    }

    /// The host and port.
    pub fn server(&self) -> String {
        server_name(&self.url)
    }

    /// The file's name without its extension, or else the server's.
    pub fn title(&self) -> String {
        let file = self.url.path_segments().and_then(|mut parts| parts.rfind(|part| !part.is_empty()));
        let file = percent_decode_str(file.unwrap_or_default()).decode_utf8_lossy();
        let stem = printable(file.rsplit_once('.').map_or(&file, |(stem, _)| stem));
        if stem.is_empty() { self.server() } else { stem }
    }

    /// The whole address, login and all: for [`Link::new`], and never for people.
    pub fn secret_address(&self) -> &str {
        self.url.as_str()
    }

    /// An entry of the playlist at this address. It is never a local file, and has this login only on this server.
    pub fn join(&self, entry: &str) -> Result<Self, Error> {
        // In a playlist `#` is part of a file's name.
        let entry = if entry.contains("://") { entry.into() } else { entry.replace('#', "%23") };
        let url = self.url.join(entry.trim()).ok().filter(is_http);
        let unusable = || Error::at(&self.url, Fault::Unavailable("its playlist gives no HTTP address for it".into()));
        Ok(self.lead_to(url.ok_or_else(unusable)?))
    }

    fn lead_to(&self, mut url: Url) -> Self {
        if shares_secrets(&self.url, &url) && url.username().is_empty() && url.password().is_none() {
            _ = (url.set_username(self.url.username()), url.set_password(self.url.password()));
        }
        Self { agent: self.agent.clone(), url }
    }

    /// Asks for it, and returns when its first bytes have come.
    pub fn open(&self) -> Result<Content, Error> {
        let Self { agent, url } = self.clone();
        let fetch = move |offset| agent.get(&url).audio_from(offset).send()?.successful();
        let mut opening = Opening::of(fetch(0)?)?;
        if !is_playlist(&opening) {
            return Stream::new(opening, Box::new(fetch)).map(Content::Audio);
        }
        let text = opening.whole(MAX_PLAYLIST)?;
        if text.split(|&letter| letter == b'\n').any(|line| line.starts_with(b"#EXT-X-")) {
            return Err(opening.reply.error(Fault::Unavailable("HLS streams are not supported".into())));
        }
        Ok(Content::Playlist { text, base: self.lead_to(opening.reply.url) })
    }
}

/// A list of bare file names has no mark of its own, so its type or its name must tell.
fn is_playlist(opening: &Opening) -> bool {
    let kind = opening.reply.header("content-type").unwrap_or_default().to_lowercase();
    let path = opening.reply.url.path().to_lowercase();
    let is_said_to_be = kind.contains("mpegurl") || path.ends_with(".m3u") || path.ends_with(".m3u8");
    ["#EXTM3U", "[playlist]", "#EXTINF", "http://", "https://"].iter().any(|start| opening.starts_with(start))
        || (is_said_to_be && !opening.is_document() && opening.reply.header("icy-metaint").is_none())
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}://{}{}", self.url.scheme(), self.server(), self.url.path())
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Link({self})")
    }
}
