//! A SOURCE, as the command line and the browser take it.

use super::{catalogue::Catalogue, links::Links};
use crate::Home;
use moodroom_audio::{Error, Folder, Playlist, Source};
use moodroom_net::{Agent, Link, Netease, Service, Subsonic};
use std::{fmt, path::Path, sync::Arc};

/// Somewhere that music comes from. Making one contacts no server.
#[derive(Clone)]
pub struct MusicSource {
    source: Source,
    service: Option<Arc<dyn Service>>,
    is_remote: bool,
}

/// Logins for addresses that have none of their own.
#[derive(Default)]
pub struct Logins {
    /// `MUSIC_U=…`, or its bare value.
    pub netease_cookie: Option<String>,
    /// For the user that the address names.
    pub subsonic_password: Option<String>,
}

impl Logins {
    /// From `MOODROOM_NETEASE_COOKIE` and `MOODROOM_SUBSONIC_PASSWORD`.
    pub fn from_environment() -> Self {
        let read = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        Self { netease_cookie: read("MOODROOM_NETEASE_COOKIE"), subsonic_password: read("MOODROOM_SUBSONIC_PASSWORD") }
    }
}

impl MusicSource {
    /// Reads `composer`, a folder, a file, `netease:URL`, `subsonic:URL`, or the address of a stream or an M3U.
    /// An address that cannot be used is an [`Error::Provider`], which does not repeat it.
    pub fn parse(argument: &Path, logins: &Logins, home: &Home) -> Result<Self, Error> {
        let text = argument.to_str().filter(|_| !argument.exists()).unwrap_or_default().trim();
        let (kind, address) = text.split_once(':').unwrap_or_default();
        let agent = Agent::default();
        let server = match kind.to_lowercase().as_str() {
            "netease" => Netease::new(address, logins.netease_cookie.as_deref(), &agent).map(Self::serving),
            "subsonic" => Subsonic::new(address, logins.subsonic_password.as_deref(), &agent).map(Self::serving),
            "http" | "https" => Link::new(text, &agent).map(|link| Self::remote(Links::at(link, agent).into(), None)),
            // A missing file would be named, and this may hold a password.
            _ if text.contains("://") || (kind.len() > 1 && address.contains('@')) => {
                return Err(Error::Provider(
                    "an address must start with netease:, subsonic:, http:// or https://".into(),
                ));
            }
            _ => return Self::local(argument, agent, home),
        };
        server.map_err(|error| Error::Provider(error.to_string()))
    }

    /// The same, with no shell to put the user's folder in for `~`.
    pub(crate) fn typed(text: &Path, logins: &Logins, home: &Home) -> Result<Self, Error> {
        let in_home = text.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        Self::parse(in_home.as_deref().unwrap_or(text), logins, home)
    }

    fn local(path: &Path, agent: Agent, home: &Home) -> Result<Self, Error> {
        Ok(Self::from(match Source::from_argument(path)? {
            Source::Folder(folder) => Folder::new(folder).cached_in(home.cache.join("music")).into(),
            Source::File(file) if Playlist::is_one(&file) => {
                Playlist::new(file).with_streams(Arc::new(Links::anywhere(agent))).into()
            }
            source => source,
        }))
    }

    fn serving(service: impl Service + 'static) -> Self {
        let service = Arc::new(service);
        Self::remote(Catalogue(service.clone()).into(), Some(service))
    }

    fn remote(source: Source, service: Option<Arc<dyn Service>>) -> Self {
        Self { source, service, is_remote: true }
    }

    /// What a player takes.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The catalogue of a NetEase or Subsonic server.
    pub fn service(&self) -> Option<&dyn Service> {
        self.service.as_deref()
    }

    /// Whether it is a server or a stream.
    pub fn is_remote(&self) -> bool {
        self.is_remote
    }

    /// For people to read. It holds no secret.
    pub fn name(&self) -> String {
        self.source.provider().map_or_else(|| "The composer".into(), |provider| provider.name())
    }
}

impl From<Source> for MusicSource {
    fn from(source: Source) -> Self {
        Self { source, service: None, is_remote: false }
    }
}

impl fmt::Debug for MusicSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("MusicSource").field(&self.name()).finish()
    }
}
