//! The music sources that are remembered.

use super::Preferring;
use crate::{Event, Logins, MusicSource, Options};
use std::path::Path;

/// Past this many, the one added longest ago is forgotten.
const MOST: usize = 16;

impl Preferring {
    /// Puts a source first, so that it plays at the next start.
    pub fn remember(&mut self, source: &str, events: &mut Vec<Event>) {
        let source = source.trim();
        let whole = Path::new(source).exists().then(|| std::path::absolute(source).ok()).flatten();
        let source = whole.as_deref().and_then(Path::to_str).unwrap_or(source);
        let Some(kept) = without_secrets(source) else {
            return events.push(Event::notice("that address may hold a secret, so it is not remembered"));
        };
        if kept != source {
            events.push(Event::notice("the password is not saved; next time, set MOODROOM_SUBSONIC_PASSWORD"));
        }
        self.change(|preferences| {
            preferences.sources.retain(|other| *other != kept);
            preferences.sources.insert(0, kept);
            preferences.sources.truncate(MOST);
        });
    }

    /// The environment's logins are for the sources that the visit was given, or with none, for the first remembered
    /// server of each kind. A source that cannot be used is passed over.
    pub fn add_sources(&self, Options { sources, home, .. }: &mut Options, events: &mut Vec<Event>) {
        let were_given = !sources.is_empty();
        let mut logins = if were_given { Logins::default() } else { Logins::from_environment() };
        for source in &self.get().sources {
            let is = |kind: &str| source.trim().to_lowercase().starts_with(kind);
            let own = Logins {
                netease_cookie: logins.netease_cookie.take_if(|_| is("netease:")),
                subsonic_password: logins.subsonic_password.take_if(|_| is("subsonic:")),
            };
            match MusicSource::typed(Path::new(source), &own, home) {
                Ok(source) if sources.iter().all(|other| other.name() != source.name()) => sources.push(source),
                Err(problem) if !were_given => events.push(Event::notice(problem)),
                _ => {}
            }
        }
    }
}

/// A source as it may be written down, if it may. A Subsonic address loses its password. Any other login, and any
/// query, may be a secret that the address is no use without.
pub(super) fn without_secrets(source: &str) -> Option<String> {
    let kind = source.trim().split_once(':').map(|(kind, _)| kind.to_lowercase()).unwrap_or_default();
    if !matches!(kind.as_str(), "subsonic" | "netease" | "http" | "https") {
        return Some(source.into());
    }
    let Some((before, host)) = source.rsplit_once('@') else {
        return (!source.contains(['?', '#'])).then(|| source.into());
    };
    let address = before.split_once(':')?.1;
    let login = address.split_once("://").filter(|it| it.0.to_lowercase().trim().starts_with("http"));
    let login = login.filter(|(scheme, _)| !scheme.contains(':')).map_or(address, |(_, login)| login);
    let password = login.find(':').map_or("", |colon| &login[colon..]);
    let is_plain = kind == "subsonic" && !source.contains(['?', '#']);
    is_plain.then(|| format!("{}@{host}", &before[..before.len() - password.len()]))
}

#[test]
fn no_secret_is_written_down() {
    for (source, kept) in [
        ("subsonic:https://ann:sesame@host:4533/a", Some("subsonic:https://ann@host:4533/a")),
        ("Subsonic:ann:ses@me:/x://y@host", Some("Subsonic:ann@host")),
        ("subsonic:ann@host", Some("subsonic:ann@host")),
        ("subsonic:host:4533?u=ann&p=ses@me", None),
        ("netease:http://MUSIC_U=sesame@host", None),
        ("https://ann:sesame@host/radio.mp3", None),
        ("https://host/radio.mp3?token=sesame", None),
        ("netease:127.0.0.1:3000", Some("netease:127.0.0.1:3000")),
        ("C:/Music/me@home #1", Some("C:/Music/me@home #1")),
    ] {
        assert_eq!(without_secrets(source).as_deref(), kept);
    }
}
