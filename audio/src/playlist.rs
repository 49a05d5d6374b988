//! M3U and PLS playlists.

use crate::{Error, Media, Provider, Query, Track, Tracks, file, text};
use percent_encoding::percent_decode_str;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Room for over 100,000 entries.
const MAX_BYTES: u64 = 32 << 20;

/// An M3U or PLS file as a [`Provider`]. It plays in its own order, whatever the mood.
#[derive(Clone)]
pub struct Playlist {
    path: PathBuf,
    streams: Option<Arc<dyn Provider>>,
}

impl Playlist {
    /// The file is read when its tracks are asked for.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), streams: None }
    }

    /// Entries that are addresses are opened by `streams`, as tracks whose id is the address.
    pub fn with_streams(self, streams: Arc<dyn Provider>) -> Self {
        Self { streams: Some(streams), ..self }
    }

    /// Whether a file's name says that it is a playlist.
    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|own| ["m3u", "m3u8", "pls"].iter().any(|kind| own.eq_ignore_ascii_case(kind)))
    }

    /// A playlist's entries. Each id is the path or address as it was written.
    pub fn parse(bytes: &[u8]) -> Vec<Track> {
        let text = text::encoding(bytes).decode(bytes).0;
        let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).peekable();
        let is_pls = lines.next_if(|line| line.eq_ignore_ascii_case("[playlist]")).is_some();
        let (mut tracks, mut about) = (Vec::<Track>::new(), None);
        for line in lines {
            if is_pls {
                let value = |key| Some(after(line, key)?.split_once('=')?.1.trim());
                tracks.extend(value("File").map(entry));
                tracks.last_mut().zip(value("Title")).into_iter().for_each(|(track, name)| track.rename(name));
            } else if line.starts_with('#') {
                about = after(line, "#EXTINF:").and_then(|about| about.split_once(',')).or(about);
            } else {
                let mut track = entry(line);
                if let Some((seconds, name)) = about.take() {
                    track.rename(name);
                    let seconds = seconds.trim().parse().ok().filter(|&seconds| seconds > 0.0);
                    track.duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                }
                tracks.push(track);
            }
        }
        tracks
    }

    fn read(&self) -> io::Result<Vec<Track>> {
        let mut bytes = Vec::new();
        if std::fs::File::open(&self.path)?.take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
            return Err(io::Error::other(format!("a playlist is at most {} MB", MAX_BYTES >> 20)));
        }
        Ok(Self::parse(&bytes))
    }
}

impl Provider for Playlist {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn tracks(&self, query: &Query) -> Tracks {
        let (path, query) = (self.path.clone(), query.clone());
        let mut tracks = match self.read() {
            Ok(tracks) => tracks,
            Err(cause) => return Box::new([Err(Error::Provider(Error::Open { path, cause }.to_string()))].into_iter()),
        };
        if let Query::Words(words) = &query {
            tracks.retain(|track| text::has_words(&format!("{track} {}", track.id), words));
        }
        Box::new(tracks.into_iter().map(move |track| {
            let path = locate(&track.id, path.parent().unwrap_or(&path));
            Ok(file::described(Track { path, ..track }, &query))
        }))
    }

    fn open(&self, track: &Track) -> Result<Media, Error> {
        match (&track.path, &self.streams) {
            (Some(_), _) => file::open(track),
            (None, Some(streams)) => streams.open(track),
            (None, None) => {
                Err(Error::Unavailable { title: track.title.clone(), cause: "it is on the network".into() })
            }
        }
    }

    fn cover(&self, track: &Track) -> Option<Vec<u8>> {
        file::cover(track)
    }

    fn has_moods(&self) -> bool {
        false
    }
}

/// What follows `start`, which may be in any letter case.
fn after<'a>(line: &'a str, start: &str) -> Option<&'a str> {
    line.split_at_checked(start.len()).filter(|(own, _)| own.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// An entry, called by its file's name. An address's login and query are left out of that, as they may be secret.
fn entry(line: &str) -> Track {
    let id = line.trim_matches('"');
    let name = match id.split_once("://") {
        Some((_, rest)) => {
            let place = rest.rsplit('@').next().and_then(|rest| rest.split(['?', '#', ';']).next());
            percent_decode_str(place.unwrap_or_default()).decode_utf8_lossy()
        }
        None => id.into(),
    };
    let title = match name.trim_end_matches('/').rsplit_once(['/', '\\']) {
        None if id.contains("://") => name.trim_end_matches('/').into(),
        last => file::track(Path::new(last.map_or(&*name, |(_, last)| last))).title,
    };
    Track::new(id, title)
}

/// Where an entry is on this machine, unless it is on the network.
fn locate(entry: &str, folder: &Path) -> Option<PathBuf> {
    if let Some(address) = after(entry, "file://") {
        let path = percent_decode_str(after(address, "localhost").unwrap_or(address)).decode_utf8_lossy();
        let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
        return Some(folder.join(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path)));
    }
    let as_written = (!entry.contains("://")).then(|| folder.join(entry))?;
    Some(if entry.contains('\\') && !as_written.exists() { folder.join(entry.replace('\\', "/")) } else { as_written })
}
