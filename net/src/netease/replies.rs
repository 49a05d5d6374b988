//! The parts of NetEase's replies that matter here. Any field may be missing or null.

use crate::service::{COVER_SIZE, duration};
use crate::text::{List, Word, items, line, quote};
use crate::{Fault, Playlist, Song, parse_address};
use serde::Deserialize;
use std::collections::HashSet;
use std::time::Duration;
use url::Url;

/// How long to leave NetEase alone when it says so.
const RATE_LIMIT_PAUSE: Duration = Duration::from_secs(30);
const BLOCK_PAUSE: Duration = Duration::from_secs(15 * 60);

#[derive(Deserialize)]
pub struct Verdict {
    code: i64,
    msg: Option<serde_json::Value>,
    message: Option<serde_json::Value>,
    abroad: Option<bool>,
    result: Option<Shape>,
}

/// Outside China a search's result is a string of hex.
#[derive(Deserialize)]
#[serde(untagged)]
enum Shape {
    Cipher(#[expect(dead_code, reason = "only its type matters")] String),
    Plain(serde::de::IgnoredAny),
}

impl Verdict {
    pub fn fault(self, secrets: &[String]) -> Option<Fault> {
        let meaning = match self.code {
            200 if self.abroad == Some(true) && matches!(self.result, Some(Shape::Cipher(_))) => {
                return Some(Fault::BadReply("NetEase does not answer searches from outside China".into()));
            }
            200 => return None,
            301 => "NetEase needs a login cookie for this",
            -460 | -462 => "NetEase blocks this address, or wants to check for a human",
            405 | 406 => "NetEase has had too many requests; try again in a minute",
            404 => "NetEase has no such thing",
            502 => "NetEase cannot be reached from the server, or is at fault",
            _ => "NetEase refused",
        };
        let said =
            [self.msg, self.message].into_iter().flatten().filter_map(|said| Some(quote(said.as_str()?, secrets)));
        let reason =
            said.max_by_key(String::len).filter(|said| !said.is_empty()).map(|said| format!("{meaning}: {said}"));
        Some(Fault::Refused { code: self.code, reason: reason.unwrap_or(meaning.into()) })
    }

    pub fn pause(&self) -> Option<Duration> {
        match self.code {
            405 | 406 => Some(RATE_LIMIT_PAUSE),
            -460 | -462 => Some(BLOCK_PAUSE),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
pub struct Found<T> {
    pub result: Option<T>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SongPage {
    songs: List<Entry>,
    privileges: List<Privilege>,
    pub song_count: Option<usize>,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<Word>,
    name: Option<Word>,
    #[serde(rename = "ar")]
    artists: List<Named>,
    #[serde(rename = "al")]
    album: Option<Named>,
    #[serde(rename = "dt")]
    milliseconds: Option<f64>,
    privilege: Option<Privilege>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Named {
    name: Option<Word>,
    pic_url: Option<String>,
}

#[derive(Deserialize)]
struct Privilege {
    id: Option<Word>,
    /// Below 0, the song is withdrawn.
    #[serde(rename = "st")]
    status: Option<f64>,
    #[serde(rename = "pl")]
    playable_bit_rate: Option<f64>,
}

impl Privilege {
    fn forbids(&self) -> bool {
        self.status.is_some_and(|status| status < 0.0) || self.playable_bit_rate == Some(0.0)
    }
}

impl SongPage {
    pub fn songs(self) -> Vec<Song> {
        let forbidden: HashSet<_> =
            items(self.privileges).filter(Privilege::forbids).filter_map(|it| line(it.id)).collect();
        let song = |entry: Entry| {
            let (id, album) = (line(entry.id)?, entry.album.unwrap_or_default());
            let artists: Vec<_> = items(entry.artists).filter_map(|artist| line(artist.name)).collect();
            Some(Song {
                title: line(entry.name).unwrap_or_else(|| id.clone()),
                artist: line(Some(Word::Text(artists.join(", ")))),
                album: line(album.name),
                duration: duration(entry.milliseconds.map(|milliseconds| milliseconds / 1000.0)),
                cover: album.pic_url.and_then(|address| small_cover(&address)),
                is_playable: !forbidden.contains(&id) && !entry.privilege.is_some_and(|own| own.forbids()),
                id,
            })
        };
        items(self.songs).filter_map(song).collect()
    }
}

fn small_cover(address: &str) -> Option<String> {
    let mut url = parse_address(address).ok()?;
    url.query_pairs_mut().append_pair("param", &format!("{COVER_SIZE}y{COVER_SIZE}"));
    Some(url.into())
}

#[derive(Default, Deserialize)]
pub struct PlaylistPage {
    playlists: List<PlaylistEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlaylistEntry {
    id: Option<Word>,
    name: Option<Word>,
    track_count: Option<u64>,
}

impl PlaylistPage {
    pub fn playlists(self) -> Vec<Playlist> {
        let playlist = |entry: PlaylistEntry| {
            let id = line(entry.id)?;
            Some(Playlist { name: line(entry.name).unwrap_or_else(|| id.clone()), id, track_count: entry.track_count })
        };
        items(self.playlists).filter_map(playlist).collect()
    }
}

#[derive(Default, Deserialize)]
pub struct HotSearches {
    hots: List<HotSearch>,
}

#[derive(Deserialize)]
struct HotSearch {
    first: Option<Word>,
}

impl HotSearches {
    pub fn words(self) -> Vec<String> {
        items(self.hots).filter_map(|hot| line(hot.first)).collect()
    }
}

#[derive(Deserialize)]
pub struct Addresses {
    data: List<AddressEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AddressEntry {
    id: Option<Word>,
    url: Option<String>,
    free_trial_info: Option<Trial>,
}

/// In seconds.
#[derive(Deserialize)]
struct Trial {
    start: Option<f64>,
    end: Option<f64>,
}

#[derive(Clone)]
pub struct Address {
    pub url: Url,
    pub excerpt: Option<Duration>,
}

impl Addresses {
    pub fn of(self, id: &str) -> Result<Address, &'static str> {
        let entry =
            items(self.data).find_map(|entry| (line(entry.id)? == id).then_some((entry.url, entry.free_trial_info)));
        let (url, trial) = entry.unwrap_or_default();
        let url = url.filter(|url| !url.is_empty()).ok_or("NetEase has no audio of it for this user")?;
        Ok(Address {
            url: parse_address(&url).map_err(|_| "its audio is not at an HTTP address")?,
            excerpt: trial.and_then(|trial| duration(Some(trial.end? - trial.start.unwrap_or(0.0)))),
        })
    }
}
