//! A music service, as the player's provider.

use super::links::media;
use moodroom_audio::{Error, Media, Provider, Query, Track, Tracks};
use moodroom_net::{Fault, Service, Song};
use std::sync::Arc;

pub(super) struct Catalogue(pub Arc<dyn Service>);

impl Provider for Catalogue {
    fn name(&self) -> String {
        self.0.name()
    }

    /// A search shows all that it finds. Other lists leave out what is known not to play.
    fn tracks(&self, query: &Query) -> Tracks {
        let (songs, keeps_all) = match query {
            Query::Words(words) => (self.0.search(words), true),
            Query::Mood(mood) => (self.0.songs_for(mood.name()), false),
            Query::Playlist(id) => (self.0.playlist(id), false),
        };
        Box::new(songs.filter_map(move |song| match song {
            Ok(song) => (keeps_all || song.is_playable).then(|| Ok(track(song))),
            Err(error) => Some(Err(problem("the playlist", error))),
        }))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        let stream = self.0.open(&track.id).map_err(|error| problem(&track.title, error))?;
        Ok(media(stream).named_by_list())
    }

    fn cover(&self, track: &Track) -> Option<Vec<u8>> {
        self.0.cover(track.cover_id.as_ref()?).ok()
    }
}

fn track(song: Song) -> Track {
    let mut track = Track::new(song.id, song.title);
    (track.artist, track.album, track.duration, track.cover_id) = (song.artist, song.album, song.duration, song.cover);
    track
}

fn problem(title: &str, error: moodroom_net::Error) -> Error {
    match error.fault {
        Fault::Unavailable(_) => Error::Unavailable { title: title.into(), cause: error.to_string() },
        _ => Error::Provider(error.to_string()),
    }
}
