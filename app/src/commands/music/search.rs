//! `moodroom music search`

use crate::terminal::{busy, print, tell};
use anyhow::{Context, Result};
use moodroom_audio::{Query, Track};
use moodroom_net::{Agent, Link, Playlist};
use moodroom_studio::MusicSource;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Search {
    /// What to look for. "" lists all of a folder, a playlist or a Subsonic server.
    #[arg(required = true)]
    words: Vec<String>,
    /// Where to look.
    #[arg(long, default_value = "composer")]
    source: PathBuf,
    /// List a server's playlists instead of its tracks.
    #[arg(long)]
    playlists: bool,
    /// List at most this many.
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZeroUsize>,
    /// Print a line of JSON for each.
    #[arg(long)]
    json: bool,
}

type Lines<'a> = Box<dyn Iterator<Item = Result<String>> + 'a>;

impl Search {
    pub fn run(self) -> Result<()> {
        busy("searching", || self.list())
    }

    fn list(&self) -> Result<()> {
        let (source, words) = (super::source(&self.source)?, self.words.join(" "));
        let mut count = 0;
        for line in self.lines(&source, &words)?.take(self.limit.map_or(usize::MAX, usize::from)) {
            if print(line?)?.is_break() {
                return Ok(());
            }
            count += 1;
        }
        if count == 0 {
            tell(format!("nothing was found for `{words}`"));
        }
        Ok(())
    }

    fn lines(&self, source: &MusicSource, words: &str) -> Result<Lines<'_>> {
        if self.playlists {
            let service = source.service().context("--playlists needs a netease: or subsonic: source")?;
            return Ok(Box::new(service.playlists(words)?.into_iter().map(|list| Ok(self.playlist_line(&list)))));
        }
        let provider = source.source().provider().context("the composer has no tracks to search; choose a --source")?;
        Ok(Box::new(provider.tracks(&Query::Words(words.into())).filter_map(|track| match track {
            Ok(track) => Some(Ok(self.track_line(&track))),
            Err(moodroom_audio::Error::NoTracks { .. }) => None,
            Err(failure) if failure.is_fatal() => Some(Err(failure.into())),
            Err(problem) => {
                tell(problem);
                None
            }
        })))
    }

    fn track_line(&self, track: &Track) -> String {
        let (id, seconds) = (without_secrets(&track.id), track.duration.map(|duration| duration.as_secs_f64()));
        if self.json {
            let Track { title, artist, album, .. } = track;
            return json!({ "id": id, "title": title, "artist": artist, "seconds": seconds, "album": album })
                .to_string();
        }
        let length = seconds.map(|seconds| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60));
        format!("{:>6}  {track}", length.unwrap_or_default())
    }

    fn playlist_line(&self, playlist: &Playlist) -> String {
        let Playlist { id, name, track_count, .. } = playlist;
        if self.json {
            return json!({ "id": id, "name": name, "tracks": track_count }).to_string();
        }
        let count = track_count.map(|count| format!(" ({count})"));
        format!("{:>12}  {name}{}", id.escape_debug().to_string(), count.unwrap_or_default())
    }
}

/// The id of a track on the web is its address.
fn without_secrets(id: &str) -> String {
    if id.contains("://") && !id.starts_with("file:") {
        Link::new(id, &Agent::default()).map(|link| link.to_string()).unwrap_or_default()
    } else {
        id.into()
    }
}
