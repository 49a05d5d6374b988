//! The parts of a Subsonic server's replies that matter here. Empty lists are left out.

use crate::service::{admit, duration};
use crate::text::{List, Word, items, line, printable, quote};
use crate::{Fault, Playlist, Song};
use serde::Deserialize;

pub const NOT_ALLOWED: i64 = 50;
pub const NOT_FOUND: i64 = 70;

#[derive(Deserialize)]
struct Envelope {
    #[serde(rename = "subsonic-response")]
    answer: Answer,
}

#[derive(Deserialize)]
pub struct Answer {
    status: String,
    error: Option<Refusal>,
    #[serde(alias = "searchResult3", alias = "randomSongs", alias = "playlist")]
    songs: Option<SongList>,
    playlists: Option<PlaylistList>,
    genres: Option<GenreList>,
}

#[derive(Default, Deserialize)]
struct Refusal {
    code: Option<i64>,
    message: Option<String>,
}

#[derive(Deserialize)]
struct SongList {
    #[serde(alias = "entry")]
    song: List<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    id: Option<Word>,
    title: Option<Word>,
    artist: Option<Word>,
    album: Option<Word>,
    duration: Option<f64>,
    cover_art: Option<Word>,
    is_video: Option<bool>,
}

#[derive(Deserialize)]
struct PlaylistList {
    playlist: List<PlaylistEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlaylistEntry {
    id: Option<Word>,
    name: Option<Word>,
    song_count: Option<u64>,
}

#[derive(Deserialize)]
struct GenreList {
    genre: List<Genre>,
}

#[derive(Deserialize)]
struct Genre {
    value: Option<Word>,
}

impl Answer {
    pub fn read(body: &[u8], secrets: &[String]) -> Result<Self, Fault> {
        admit(body)?;
        let foreign = |_| Fault::BadReply("did not answer as a Subsonic server does".into());
        let Envelope { answer } = serde_json::from_slice(body).map_err(foreign)?;
        if answer.status == "ok" {
            return Ok(answer);
        }
        let Refusal { code, message } = answer.error.unwrap_or_default();
        let reason = match (code, message) {
            (Some(40), _) => "wrong user name or password".into(),
            (_, Some(message)) => quote(&message, secrets),
            (_, None) => "refused".into(),
        };
        Err(Fault::Refused { code: code.unwrap_or(0), reason })
    }

    pub fn songs(self) -> Vec<Song> {
        let song = |entry: Entry| {
            let id = entry.id?.raw();
            Some(Song {
                title: line(entry.title).unwrap_or_else(|| printable(&id)),
                artist: line(entry.artist),
                album: line(entry.album),
                duration: duration(entry.duration),
                cover: entry.cover_art.map(Word::raw),
                is_playable: entry.is_video != Some(true),
                id,
            })
        };
        items(self.songs.and_then(|list| list.song)).filter_map(song).collect()
    }

    pub fn playlists(self) -> Vec<Playlist> {
        let playlist = |entry: PlaylistEntry| {
            let id = entry.id?.raw();
            Some(Playlist {
                name: line(entry.name).unwrap_or_else(|| printable(&id)),
                id,
                track_count: entry.song_count,
            })
        };
        items(self.playlists.and_then(|list| list.playlist)).filter_map(playlist).collect()
    }

    pub fn genres(self) -> Vec<String> {
        items(self.genres.and_then(|list| list.genre)).filter_map(|genre| Some(genre.value?.raw())).collect()
    }
}
